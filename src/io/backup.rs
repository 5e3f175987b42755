//! Backups of release records: a plain Kubernetes `List` that only its owner can read.

use std::collections::BTreeMap;
use std::fs::{DirBuilder, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::Value;
use tempfile::NamedTempFile;

use crate::release::stored::{Driver, Release, ReleaseId, Stored};

/// `kubelift/backups` in the user's state folder.
pub fn default_folder() -> Option<PathBuf> {
    Some(state_folder()?.join("kubelift").join("backups"))
}

fn state_folder() -> Option<PathBuf> {
    for variable in ["XDG_STATE_HOME", "LOCALAPPDATA"] {
        if let Some(folder) = std::env::var_os(variable).map(PathBuf::from)
            && folder.is_absolute()
        {
            return Some(folder);
        }
    }
    let home = std::env::home_dir().filter(|home| home.is_absolute())?;
    Some(home.join(".local").join("state"))
}

/// A backup being written. It gets its name only once it is whole.
pub struct Backup {
    file: BufWriter<NamedTempFile>,
    is_empty: bool,
}

impl Backup {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let seconds = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .map_or(0, |since| since.as_secs());
        // A temporary file is made for its owner alone.
        let file = tempfile::Builder::new()
            .prefix(&format!("releases-{seconds}-"))
            .suffix(".partial")
            .tempfile_in(folder)?;
        let mut file = BufWriter::new(file);
        file.write_all(br#"{"apiVersion": "v1", "kind": "List", "items": ["#)?;
        Ok(Self { file, is_empty: true })
    }

    /// Adds every revision, so that `restore` can tell whether Helm has touched the release since.
    pub fn add(&mut self, release: &Release) -> io::Result<()> {
        for stored in &release.revisions {
            let separator = if self.is_empty { "" } else { "," };
            write!(self.file, "{separator}\n{}", stored.object)?;
            self.is_empty = false;
        }
        Ok(())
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
    let file = File::open(path).map_err(|error| error.to_string())?;
    let mut list: Value = serde_json::from_reader(BufReader::new(file))
        .map_err(|error| format!("it is not JSON at line {}", error.line()))?;
    let Some(Value::Array(items)) = list.get_mut("items").map(Value::take) else {
        return Err("it is not a Kubernetes List".to_owned());
    };
    let mut releases: BTreeMap<ReleaseId, Vec<Stored>> = BTreeMap::new();
    for object in items {
        let stored = helm_record(object).ok_or("it holds something other than Helm's records")?;
        releases.entry(stored.release_id()).or_default().push(stored);
    }
    let releases = releases.into_iter().map(|(id, revisions)| Release { id, revisions });
    Ok(releases.collect())
}

fn helm_record(object: Value) -> Option<Stored> {
    let driver = Driver::ALL.into_iter().find(|driver| object["kind"] == driver.kind())?;
    let stored = Stored { driver, object };
    let is_helms = stored.label("owner") == "helm" && !stored.payload().is_empty();
    is_helms.then_some(stored)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::release::restore;

    /// Written by kubelift 0.1, for two releases that Helm 3 installed on Kubernetes 1.21.
    fn sample() -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/released/0.1/backup.json")
    }

    /// The release as the server has it after a repair.
    fn repaired(saved: &Release) -> Release {
        let mut live = saved.clone();
        for stored in &mut live.revisions {
            let json = stored.decode().unwrap().replace("policy/v1beta1", "policy/v1");
            *stored = stored.with_record(&json).unwrap();
            stored.object["metadata"]["resourceVersion"] = "900".into();
        }
        live
    }

    #[test]
    fn a_backup_of_the_released_format_opens_and_restores() {
        let releases = read(&sample()).unwrap();
        let outline = |release: &Release| (release.id.driver, release.id.label(), release.revisions.len());
        assert_eq!(
            releases.iter().map(outline).collect::<Vec<_>>(),
            [
                (Driver::ConfigMaps, "kube-public/api".to_owned(), 1),
                (Driver::Secrets, "default/web".to_owned(), 2)
            ]
        );
        for saved in &releases {
            let writes = restore::writes(saved, &repaired(saved)).unwrap();
            assert_eq!(writes.len(), saved.revisions.len());
            for (write, original) in writes.iter().zip(&saved.revisions) {
                assert_eq!(write.payload(), original.payload());
                assert_eq!(write.metadata("resourceVersion"), "900");
            }
            assert!(restore::writes(saved, saved).unwrap().is_empty());
        }
    }

    #[test]
    fn a_release_that_helm_changed_since_is_not_restored() {
        let saved = read(&sample()).unwrap().remove(0);
        let mut live = repaired(&saved);
        live.revisions[0].set_status("superseded");
        assert!(restore::writes(&saved, &live).is_err());
    }

    #[test]
    fn a_backup_is_still_written_in_the_released_format() {
        let folder = tempfile::tempdir().unwrap();
        let mut backup = Backup::create(folder.path()).unwrap();
        // A run lists Secrets first.
        for release in read(&sample()).unwrap().iter().rev() {
            backup.add(release).unwrap();
        }
        let written = std::fs::read_to_string(backup.finish().unwrap()).unwrap();
        assert_eq!(written, std::fs::read_to_string(sample()).unwrap());
    }
}
