//! The paths that a text names, and which files each may lead to.

use std::path::{Path, PathBuf};

use crate::syntax::paths::normalized;
use crate::units::kustomize::Folders;

/// The words of a text that may be paths. One that starts with a slash may have had a variable before it.
pub(super) fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    let is_in_path = |c: char| c.is_alphanumeric() || "/._-+*$".contains(c);
    let words = text.split(move |c| !is_in_path(c));
    words.filter(|word| word.contains(['.', '/']) && !word.ends_with(['.', '/']))
}

/// Where a path leads that a file in `folder` names. That is a whole path if it can be told, and else how the path of
/// any file that it may mean ends. Either may end in a glob such as `*.yaml`.
pub(super) fn resolve(written: &str, folder: &Path, folders: &dyn Folders) -> PathBuf {
    let parts: Vec<&str> = written.split('/').collect();
    let (name, way) = parts.split_last().unwrap_or((&written, &[]));
    let is_unknown = |part: &&str| part.is_empty() || part.contains(['$', '*']);
    let first_known = way.iter().rposition(is_unknown).map_or(0, |at| at + 1);
    let known: PathBuf = parts[first_known..].iter().collect();
    let is_glob = name.starts_with('*');
    let exists = |path: &PathBuf| match path.parent() {
        Some(folder) if is_glob => folders.is_folder(folder),
        _ => folders.exists(path),
    };
    // A script runs in its own folder or in one above, and a leading variable mostly names one of those.
    let mut nearby = folder.ancestors().map(|base| normalized(&base.join(&known)));
    let is_computed = first_known > 1 || first_known == 1 && parts.len() == 2;
    match nearby.find(exists) {
        Some(path) if !is_computed || is_glob => path,
        // A file that is installed somewhere keeps only its name.
        _ if is_installed(written) => PathBuf::from(name),
        _ => normalized(&known),
    }
}

fn is_installed(path: &str) -> bool {
    const FOLDERS: [&str; 8] = ["/etc/", "/var/", "/opt/", "/srv/", "/tmp/", "/usr/", "/root/", "/home/"];
    FOLDERS.iter().any(|folder| path.starts_with(folder))
}

/// A whole path, and each of its ends.
pub(super) fn ends_of(path: &Path) -> impl Iterator<Item = &Path> {
    path.ancestors()
        .skip(1)
        .filter_map(|above| path.strip_prefix(above).ok())
        .chain([path])
}
