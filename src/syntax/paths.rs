//! Paths as text.

use std::path::{Component, Path, PathBuf};

/// Resolves `.` and `..` without asking the file system.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                result.pop();
            }
            other => result.push(other),
        }
    }
    result
}

/// What follows the last slash.
pub fn base_name(path: &str) -> &str {
    memchr::memrchr(b'/', path.as_bytes()).map_or(path, |slash| &path[slash + 1..])
}

/// Those of a Git repository, the name first. The host is left out, since SSH and HTTPS often have one each.
/// Azure has `_git` before the name in one of them.
pub fn owner_and_name(url: &str) -> impl Iterator<Item = String> {
    let parts = url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']);
    parts.filter(|part| *part != "_git").take(2).map(str::to_lowercase)
}

/// The last part of a path. Empty if that is no text.
pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
