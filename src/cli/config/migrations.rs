//! The migration files of a run, and the folders for which each holds.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use crate::catalog::Catalog;
use crate::io::read::read_content;
use crate::io::walk;
use crate::rules::docs;

/// Paths of migration files, or of folders of them.
#[derive(Clone, Default)]
pub struct Migrations {
    /// Those of `--migrations`, which hold everywhere.
    pub of_flags: BTreeSet<PathBuf>,
    /// Those that any `kubelift.toml` names.
    pub of_files: BTreeSet<PathBuf>,
}

impl Migrations {
    pub fn catalog(&self) -> Result<Catalog, String> {
        load_catalog(&self.of_flags | &self.of_files)
    }

    /// The rules of the run's `catalog` that would not exist if only `own` and those of the flags were loaded.
    pub fn foreign_rules(&self, catalog: &Catalog, own: &BTreeSet<PathBuf>) -> Result<Vec<String>, String> {
        if self.of_files.is_subset(own) {
            return Ok(Vec::new());
        }
        let own_catalog = load_catalog(&self.of_flags | own)?;
        let [all, own] = [catalog, &own_catalog].map(|catalog| BTreeSet::from_iter(docs::ids(catalog)));
        Ok(all.difference(&own).map(|id| (*id).to_owned()).collect())
    }
}

/// Loads the built-in passes, and the migration files at these paths.
fn load_catalog(paths: BTreeSet<PathBuf>) -> Result<Catalog, String> {
    let mut texts = Vec::new();
    for path in &paths {
        let unreadable = |why: io::Error| format!("cannot read the migrations at {}: {why}", path.display());
        for file in walk::all_files(path).map_err(unreadable)? {
            if file == *path || is_yaml(&file) {
                let content = read_content(&file).map_err(unreadable)?;
                texts.push((file.display().to_string(), content.text.as_str().to_owned()));
            }
        }
    }
    texts.sort();
    texts.dedup();
    Catalog::load(&texts).map_err(|error| error.to_string())
}

fn is_yaml(file: &Path) -> bool {
    file.extension()
        .is_some_and(|ending| ending == "yaml" || ending == "yml")
}
