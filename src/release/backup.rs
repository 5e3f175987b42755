//! Backups of release records: a plain Kubernetes `List` that only its owner can read.

use std::collections::BTreeMap;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::Value;
use tempfile::NamedTempFile;

use super::Release;
use super::record::{Store, Stored};
use super::repair::freed_status;

/// `kubelift/backups` in the user's state folder.
pub fn default_folder() -> Option<PathBuf> {
    let named = |name: &str| {
        std::env::var_os(name)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    let state = named("XDG_STATE_HOME").or_else(|| named("LOCALAPPDATA")).or_else(|| {
        Some(
            std::env::home_dir()
                .filter(|home| home.is_absolute())?
                .join(".local")
                .join("state"),
        )
    })?;
    Some(state.join("kubelift").join("backups"))
}

/// A backup being written. It gets its name only once it is whole.
pub struct Backup {
    file: BufWriter<NamedTempFile>,
    is_empty: bool,
}

impl Backup {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let mut builder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let seconds = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .map_or(0, |since| since.as_secs());
        // A temporary file is made for its owner alone.
        let mut file = BufWriter::new(
            tempfile::Builder::new()
                .prefix(&format!("releases-{seconds}-"))
                .suffix(".partial")
                .tempfile_in(folder)?,
        );
        file.write_all(br#"{"apiVersion": "v1", "kind": "List", "items": ["#)?;
        Ok(Self { file, is_empty: true })
    }

    /// Adds every revision, so that `restore` can tell whether Helm has touched the release since.
    pub fn add(&mut self, release: &Release) -> io::Result<()> {
        release.revisions.iter().try_for_each(|stored| {
            write!(
                self.file,
                "{}\n{}",
                if std::mem::take(&mut self.is_empty) { "" } else { "," },
                stored.object
            )
        })
    }

    pub fn finish(mut self) -> io::Result<PathBuf> {
        self.file.write_all(b"\n]}\n")?;
        let file = self.file.into_inner()?;
        file.as_file().sync_all()?;
        let path = file.path().with_extension("json");
        file.persist_noclobber(&path)?;
        Ok(path)
    }
}

pub fn read(path: &Path) -> Result<Vec<Release>, String> {
    let file = std::fs::File::open(path).map_err(|error| error.to_string())?;
    let mut list: Value = serde_json::from_reader(BufReader::new(file))
        .map_err(|error| format!("it is not JSON at line {}", error.line()))?;
    let mut releases: BTreeMap<(&str, String, String), Vec<Stored>> = BTreeMap::new();
    for object in list
        .get_mut("items")
        .and_then(Value::as_array_mut)
        .map(std::mem::take)
        .ok_or("it is not a Kubernetes List")?
    {
        let stored = Store::ALL
            .into_iter()
            .find(|store| object["kind"] == store.kind())
            .map(|store| Stored { store, object });
        let stored = stored
            .filter(|stored| stored.label("owner") == "helm" && !stored.payload().is_empty())
            .ok_or("it holds something other than Helm's records")?;
        releases
            .entry((
                stored.store.kind(),
                stored.metadata("namespace").to_owned(),
                stored.label("name").to_owned(),
            ))
            .or_default()
            .push(stored);
    }
    Ok(releases
        .into_iter()
        .map(|((_, namespace, name), revisions)| Release {
            namespace,
            name,
            revisions,
        })
        .collect())
}

/// The writes that put a release back as it was saved. Fails if Helm has changed it since.
pub fn restoration(saved: &Release, live: &Release) -> Result<Vec<Stored>, String> {
    let is_same = |(old, now): (&Stored, &Stored)| {
        let was_freed = [true, false]
            .into_iter()
            .any(|has_deployed| freed_status(old.label("status"), has_deployed) == Some(now.label("status")));
        old.metadata("uid") == now.metadata("uid")
            && old.label("modifiedAt") == now.label("modifiedAt")
            && (old.label("status") == now.label("status") || was_freed)
    };
    let pairs = || saved.revisions.iter().zip(&live.revisions);
    if saved.revisions.len() != live.revisions.len() || !pairs().all(is_same) {
        return Err("Helm has changed the release since the backup was made, or this is another cluster, so it is left as it is".to_owned());
    }
    Ok(pairs()
        .filter(|(old, now)| old.payload() != now.payload())
        .map(|(old, now)| now.with_contents_of(old))
        .collect())
}
