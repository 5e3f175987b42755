//! Walking folders.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};

use super::{names, paths};

fn is_taken(entry: &DirEntry) -> bool {
    if entry.path_is_symlink() {
        return names::is_linked_kustomization(entry.path());
    }
    entry.file_type().is_some_and(|kind| kind.is_file()) && names::is_taken(entry.path())
}

/// Something that a walk could not look at.
pub struct WalkError {
    pub message: String,
    /// The folder that could not be listed, if that is what failed.
    pub folder: Option<PathBuf>,
}

impl From<ignore::Error> for WalkError {
    fn from(error: ignore::Error) -> Self {
        Self {
            message: format!("cannot read {error}"),
            folder: path_of(&error).filter(|path| !path.is_file()).map(Path::to_owned),
        }
    }
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}

/// Calls `visit`, on several threads, for each file below `folder` that a walk takes and Git does not ignore.
/// `visit` is lent its thread's buffer to read into. The results come in no particular order.
pub fn in_parallel<T, F>(folder: &Path, visit: F) -> mpsc::IntoIter<Result<T, WalkError>>
where
    T: Send,
    F: Fn(&Path, &mut Vec<u8>) -> T + Sync,
{
    let mut builder = WalkBuilder::new(folder);
    // Outside a repository `.gitignore` counts too; inside one, none from above it does.
    builder
        .hidden(false)
        .ignore(false)
        .git_global(false)
        .require_git(paths::repository(folder).is_some())
        .filter_entry(|entry| entry.file_name() != ".git");
    let (sender, receiver) = mpsc::channel();
    let visit = &visit;
    builder.build_parallel().run(|| {
        let sender = sender.clone();
        let mut buffer = Vec::new();
        Box::new(move |entry| {
            let result = match entry {
                Ok(entry) if is_taken(&entry) => Ok(visit(entry.path(), &mut buffer)),
                Ok(_) => return WalkState::Continue,
                Err(error) => Err(WalkError::from(error)),
            };
            match sender.send(result) {
                Ok(()) => WalkState::Continue,
                Err(_) => WalkState::Quit,
            }
        })
    });
    receiver.into_iter()
}

/// Every file at or below a path, hidden and ignored ones too, in order.
pub fn all_files(path: &Path) -> Result<Vec<PathBuf>, String> {
    path.metadata().map_err(|error| error.to_string())?;
    let entries = WalkBuilder::new(path)
        .standard_filters(false)
        .sort_by_file_path(Path::cmp)
        .build();
    let mut files = Vec::new();
    for entry in entries {
        let file = entry.map_err(|error| error.to_string())?.into_path();
        if file.is_file() {
            files.push(file);
        }
    }
    Ok(files)
}
