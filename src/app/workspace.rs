//! Where a run looks, and where it may write.

use std::io;
use std::path::{Path, PathBuf};

use crate::io::paths::{current_folder, remotes, repository, resolved};
use crate::units::kustomize::Folders;

pub struct Workspace {
    pub current_folder: PathBuf,
    /// The paths that the user gave, resolved.
    pub roots: Vec<PathBuf>,
    /// Where files may be changed: each path's repository, or the path itself.
    bounds: Vec<PathBuf>,
    /// What is wrong with any of the paths given.
    pub problems: Vec<String>,
}

impl Workspace {
    pub fn new(paths: &[PathBuf]) -> Self {
        let mut workspace = Self {
            current_folder: current_folder(),
            roots: Vec::new(),
            bounds: Vec::new(),
            problems: Vec::new(),
        };
        for path in paths {
            match workspace.root_of(path) {
                Ok(root) => {
                    workspace.bounds.push(workspace.bound_of(path, &root));
                    workspace.roots.push(root);
                }
                Err(error) => {
                    let problem = format!("cannot read {}: {error}", path.display());
                    workspace.problems.push(problem);
                }
            }
        }
        workspace.roots.sort();
        workspace.roots.dedup();
        workspace.bounds.sort();
        workspace.bounds.dedup();
        workspace
    }

    fn root_of(&self, path: &Path) -> io::Result<PathBuf> {
        match resolved(path) {
            // A pipe from `<(...)` has no path of its own to resolve to.
            Err(_) if path.exists() => Ok(self.current_folder.join(path)),
            result => result,
        }
    }

    fn bound_of(&self, path: &Path, root: &Path) -> PathBuf {
        // A symlink belongs to the repository that holds it, wherever it leads.
        if path.is_symlink()
            && let Some(parent) = path.parent()
            && let Ok(folder) = resolved(&self.current_folder.join(parent))
            && let Some(repository) = repository(&folder)
        {
            return repository.to_owned();
        }
        repository(root).unwrap_or(root).to_owned()
    }

    pub fn is_in_bounds(&self, path: &Path) -> bool {
        self.bounds.iter().any(|bound| path.starts_with(bound))
    }

    /// A path as the output shows it: from the current folder where that is near, with forward slashes.
    pub fn display(&self, path: &Path) -> String {
        let relative = self.relative(path);
        let shown = relative.as_deref().unwrap_or(path).to_string_lossy();
        if cfg!(windows) {
            shown.replace('\\', "/")
        } else {
            shown.into_owned()
        }
    }

    pub fn cannot_read(&self, path: &Path, cause: &io::Error) -> String {
        format!("cannot read {}: {cause}", self.display(path))
    }

    /// The way from the current folder to a path, unless it climbs out of bounds.
    fn relative(&self, path: &Path) -> Option<PathBuf> {
        for (levels_up, base) in self.current_folder.ancestors().enumerate() {
            if let Ok(rest) = path.strip_prefix(base)
                && (levels_up == 0 || self.is_in_bounds(base))
            {
                return Some(Path::new(&"../".repeat(levels_up)).join(rest));
            }
        }
        None
    }
}

impl Folders for Workspace {
    fn remotes(&self, folder: &Path) -> Vec<String> {
        remotes(folder)
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn resolved(&self, path: &Path) -> Option<PathBuf> {
        resolved(path).ok()
    }

    fn display(&self, path: &Path) -> String {
        Self::display(self, path)
    }
}
