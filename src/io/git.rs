//! What kubelift reads of a Git repository's own files. It never runs Git.

use std::fs;
use std::path::{Path, PathBuf};

use gix_hash::Kind;

/// The top of the Git repository that holds a path.
pub fn repository(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The repository that has the one at `top` as a submodule, at whatever depth, or else `top`.
pub fn outermost_superproject(mut top: &Path) -> &Path {
    while let Some(outer) = top.parent().and_then(repository)
        && let Ok(inner) = top.strip_prefix(outer)
        && Index::read(outer).is_ok_and(|index| index.tracks(inner))
    {
        top = outer;
    }
    top
}

/// The URLs of the remotes of the Git repository that holds a path. There are none if Git's settings cannot be read.
pub fn remotes(path: &Path) -> Vec<String> {
    repository(path).map(|top| settings(top, "url")).unwrap_or_default()
}

/// The file with the patterns that this clone ignores beside those in `.gitignore`.
pub fn exclude_file(top: &Path) -> PathBuf {
    shared_folder(top).join("info/exclude")
}

/// Where a checkout keeps its index. In a worktree or a submodule, `.git` is a file that says where.
fn own_folder(top: &Path) -> PathBuf {
    let entry = top.join(".git");
    let pointer = fs::read_to_string(&entry).unwrap_or_default();
    match pointer.strip_prefix("gitdir:") {
        Some(folder) => top.join(folder.trim()),
        None => entry,
    }
}

/// Where the worktrees of a repository keep what they share.
fn shared_folder(top: &Path) -> PathBuf {
    let own = own_folder(top);
    match fs::read_to_string(own.join("commondir")) {
        Ok(folder) => own.join(folder.trim()),
        Err(_) => own,
    }
}

/// The values of a key, in whichever section.
fn settings(top: &Path, key: &str) -> Vec<String> {
    let text = fs::read_to_string(shared_folder(top).join("config")).unwrap_or_default();
    let entries = text.lines().filter_map(|line| line.split_once('='));
    let values = entries.filter(|(own, _)| own.trim().eq_ignore_ascii_case(key));
    values.map(|(_, value)| value.trim().to_owned()).collect()
}

/// The files that Git tracks.
pub struct Index(gix_index::File);

impl Index {
    /// That of a repository with no file yet is empty.
    pub fn read(top: &Path) -> Result<Self, String> {
        let hash = if settings(top, "objectformat") == ["sha256"] {
            Kind::Sha256
        } else {
            Kind::Sha1
        };
        let path = own_folder(top).join("index");
        let options = gix_index::decode::Options {
            thread_limit: Some(1),
            alloc_limit_bytes: Some(1 << 30),
            ..Default::default()
        };
        let skips_checksum = true;
        match gix_index::File::at_or_default(&path, hash, skips_checksum, options) {
            Ok(file) => Ok(Self(file)),
            Err(error) => Err(format!("cannot read {}: {error}", path.display())),
        }
    }

    /// Whether a path from the repository's top is a tracked file, a submodule, or a folder that holds either.
    pub fn tracks(&self, path: &Path) -> bool {
        let parts: Vec<&[u8]> = path.iter().map(|part| part.as_encoded_bytes()).collect();
        let mut name = parts.join(&b'/');
        if self.first_from(&name) == name {
            return true;
        }
        name.push(b'/');
        self.first_from(&name).starts_with(&name)
    }

    /// The first tracked path that does not sort before `name`.
    fn first_from(&self, name: &[u8]) -> &[u8] {
        let entries = self.0.entries();
        let first = entries.partition_point(|entry| entry.path(&self.0)[..] < *name);
        entries.get(first).map_or(&[], |entry| entry.path(&self.0))
    }
}
