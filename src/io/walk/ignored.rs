//! What Git ignores: that which a pattern matches and the index does not list.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::io::git::{self, Index};

pub const IGNORE_FILE: &str = ".gitignore";

/// The patterns of a file, for the paths below `folder`. As in Git, a line that is no pattern is skipped.
pub fn patterns(folder: &Path, file: &Path) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    builder.add(file);
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

struct Repository {
    top: PathBuf,
    /// It is read when a pattern first matches something of interest.
    index: OnceLock<Result<Index, String>>,
}

/// What holds in one folder.
#[derive(Clone, Default)]
pub struct Ignored {
    /// The innermost come last.
    patterns: Vec<Arc<Gitignore>>,
    repository: Option<Arc<Repository>>,
    /// The folder itself is matched, and so is all that it holds.
    pub matches_all: bool,
}

impl Ignored {
    /// No pattern from above a repository counts inside it.
    pub fn at_top_of_repository(top: &Path) -> Self {
        let mut ignored = Self {
            repository: Some(Arc::new(Repository {
                top: top.to_owned(),
                index: OnceLock::new(),
            })),
            ..Self::default()
        };
        ignored.add(top, &git::exclude_file(top));
        ignored
    }

    pub fn add(&mut self, folder: &Path, file: &Path) {
        let patterns = patterns(folder, file);
        if !patterns.is_empty() {
            self.patterns.push(Arc::new(patterns));
        }
    }

    pub fn matches(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.patterns.iter().rev().map(|own| own.matched(path, is_folder));
        self.matches_all
            || verdicts
                .find(|verdict| !verdict.is_none())
                .is_some_and(|verdict| verdict.is_ignore())
    }

    pub fn is_tracked(&self, path: &Path) -> Result<bool, String> {
        let Some(repository) = &self.repository else {
            return Ok(false);
        };
        let index = repository.index.get_or_init(|| Index::read(&repository.top));
        let index = index.as_ref().map_err(String::clone)?;
        Ok(path
            .strip_prefix(&repository.top)
            .is_ok_and(|inner| index.tracks(inner)))
    }
}
