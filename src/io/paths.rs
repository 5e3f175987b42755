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
