//! From the paths that kustomizations name to the files of a run.

use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use super::layer::{Link, LinkOrigin};
use crate::diagnostic::FileId;
use crate::units::source::Source;

pub const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub fn is_kustomization(name: &str) -> bool {
    NAMES.contains(&name)
}

/// What must be asked of the file system to follow a link.
pub trait Folders {
    fn exists(&self, path: &Path) -> bool;
    fn is_folder(&self, path: &Path) -> bool;
    /// The path with symlinks resolved.
    fn resolved(&self, path: &Path) -> Option<PathBuf>;
    /// The URLs of the remotes of the Git repository that holds a folder.
    fn remotes(&self, folder: &Path) -> Vec<String>;
    /// The path as the output shows it.
    fn display(&self, path: &Path) -> String;
}

pub struct FileIndex<'i> {
    pub folders: &'i dyn Folders,
    files: HashMap<PathBuf, FileId>,
}

impl<'i> FileIndex<'i> {
    pub fn new(folders: &'i dyn Folders, sources: &[Source]) -> Self {
        let files = sources
            .iter()
            .enumerate()
            .map(|(index, source)| (source.path.clone(), FileId(index)));
        Self {
            folders,
            files: files.collect(),
        }
    }

    pub fn add(&mut self, path: PathBuf, file: FileId) {
        self.files.insert(path, file);
    }

    fn kustomization_in(&self, folder: &Path) -> Option<FileId> {
        NAMES
            .iter()
            .find_map(|name| self.files.get(&folder.join(name)))
            .copied()
    }

    /// The file that a path names, or the kustomization of the folder that it names.
    pub fn file(&self, path: &Path) -> Option<FileId> {
        let direct = |path: &Path| self.files.get(path).copied().or_else(|| self.kustomization_in(path));
        direct(path).or_else(|| direct(&self.folders.resolved(path)?))
    }

    /// The files that a link brings in.
    pub fn files(&self, link: &Link) -> Vec<FileId> {
        match self.file(&link.path) {
            Some(file) => vec![file],
            None if matches!(link.origin, LinkOrigin::DeployedFolder) => self.files_below(&link.path),
            None => Vec::new(),
        }
    }

    /// The files that a Flux or Argo CD object applies from a folder that has no kustomization.
    fn files_below(&self, folder: &Path) -> Vec<FileId> {
        let mut files = Vec::new();
        for (path, file) in self.files.iter().filter(|(path, _)| path.starts_with(folder)) {
            let is_manifest = path
                .extension()
                .is_some_and(|ending| ending == "yaml" || ending == "yml");
            let mut folders_between = path.ancestors().skip(1).take_while(|inner| *inner != folder);
            if is_manifest && folders_between.all(|inner| self.kustomization_in(inner).is_none_or(|own| own == *file)) {
                files.push(*file);
            }
        }
        files.sort_unstable();
        files
    }
}
