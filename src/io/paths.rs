//! Making paths comparable.

use std::io;
use std::path::{Path, PathBuf};

/// The path with symlinks resolved, without the prefix that Windows puts before such a path.
pub fn resolved(path: &Path) -> io::Result<PathBuf> {
    let path = path.canonicalize()?;
    match path.to_str().and_then(|text| text.strip_prefix(r"\\?\")) {
        Some(rest) if !rest.starts_with("UNC") => Ok(PathBuf::from(rest)),
        _ => Ok(path),
    }
}

/// The current folder, resolved; empty if it is gone.
pub fn current_folder() -> PathBuf {
    resolved(Path::new(".")).unwrap_or_default()
}

/// The top of the Git repository that holds a path.
pub fn repository(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The URLs of the remotes of the Git repository that holds a path. There are none if Git's settings cannot be read.
pub fn remotes(path: &Path) -> Vec<String> {
    let settings = repository(path).and_then(|top| std::fs::read_to_string(top.join(".git/config")).ok());
    let entries = settings.iter().flat_map(|settings| settings.lines());
    let urls = entries
        .filter_map(|line| line.split_once('='))
        .filter(|(key, _)| key.trim() == "url");
    urls.map(|(_, url)| url.trim().to_owned()).collect()
}
