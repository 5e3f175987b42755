//! The tables of which files each script reaches without naming them one by one.

use std::path::PathBuf;
use std::sync::OnceLock;

use hashbrown::HashMap;

use super::globs::Globs;
use crate::syntax::shell::Glob;
use crate::units::readers::Transfer;

#[derive(Clone)]
pub(super) struct FileSet {
    /// The number of the file that reads it.
    pub reader: usize,
    /// The name under which that file knows it.
    pub name: String,
    /// Its files are surely meant, so a lesser doubt counts against them too.
    pub is_sure: bool,
}

pub(super) struct SetAbroad {
    pub set: FileSet,
    pub glob: Glob,
    /// The repository's files that may be taken there.
    pub arrivals: OnceLock<Globs<()>>,
}

pub(super) struct Sets {
    pub at_home: Globs<FileSet>,
    pub abroad: Vec<SetAbroad>,
    /// Each with the number of its file.
    pub transfers: OnceLock<Vec<(usize, Transfer)>>,
}

/// By a term, some of the files that look for it in a text of unknown origin.
pub(super) type Seekers = HashMap<String, Vec<PathBuf>>;

/// What one path of one command stands for.
pub(super) struct Deployed {
    /// The number of the file that has the command.
    pub script: usize,
    pub destination: String,
    /// Its files are applied together, and not one that a variable picks.
    pub takes_all: bool,
    /// It builds nothing of them.
    pub is_plain: bool,
    pub is_built_by_kubectl: bool,
    pub files: Vec<Glob>,
}

impl Deployed {
    /// Whether one script puts the files of both in the same place.
    pub fn goes_with(&self, other: &Self) -> bool {
        self.script == other.script
            && self.destination == other.destination
            && (self.takes_all || self.files != other.files)
    }
}

pub(super) struct Deployments {
    pub all: Vec<Deployed>,
    pub numbers: Globs<usize>,
}

impl Deployments {
    pub fn of_path(&self, path: &Glob) -> impl Iterator<Item = &Deployed> {
        self.numbers.matching(path).map(|number| &self.all[*number])
    }
}

pub(super) struct Kustomization {
    pub path: PathBuf,
    pub links: OnceLock<Links>,
}

/// Where the paths of a kustomization lead.
#[derive(Default)]
pub(super) struct Links {
    /// The files that are not below its own folder.
    pub outside: Vec<Glob>,
    /// The folders of other kustomizations.
    pub layers: Vec<PathBuf>,
}

/// Which files may end up at an inlet of a build. Each inlet is known by its number.
pub(super) struct Feeds {
    /// By the start of its file's name, up to the first dot.
    pub by_stem: HashMap<String, Vec<usize>>,
    /// By its folder.
    pub bundles: HashMap<PathBuf, usize>,
    /// The files that a script copies or renders to each.
    pub by_source: Globs<usize>,
}
