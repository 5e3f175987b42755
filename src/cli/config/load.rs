//! Loads the catalog and the configuration, each of which needs the other.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::lookup::{Configuration, holds_within};
use super::migrations::Migrations;
use super::options::Options;
use crate::catalog::Catalog;
use crate::io::paths::{current_folder, resolved};

/// Loads the configuration that holds at `roots`, and runs `explore`, which may meet more of it.
///
/// A `kubelift.toml` can name migration files, which change the catalog that everything so far was read with.
/// It all starts over then, until no more are named.
pub fn load<T>(
    migrations: &[PathBuf],
    flags: &Options,
    roots: &[PathBuf],
    mut explore: impl FnMut(&Configuration) -> T,
) -> Result<(Configuration, T), String> {
    let mut migrations = Migrations {
        of_flags: migrations
            .iter()
            .map(|path| resolved(path).unwrap_or_else(|_| path.clone()))
            .collect(),
        of_files: BTreeSet::new(),
    };
    loop {
        let configuration = Configuration::new(migrations.clone(), flags.clone())?;
        for root in roots {
            configuration.visit(root);
        }
        if must_start_over(&configuration, roots, &mut migrations)? {
            continue;
        }
        let explored = explore(&configuration);
        if !must_start_over(&configuration, roots, &mut migrations)? {
            return Ok((configuration, explored));
        }
    }
}

/// The catalog, with the migrations that the configuration of the current folder names.
pub fn load_here(migrations: &[PathBuf]) -> Result<Catalog, String> {
    let (configuration, ()) = load(migrations, &Options::default(), &[current_folder()], |_| ())?;
    Ok(configuration.catalog)
}

/// Adds the migration files that the configuration names. Its mistakes count only if there are no new ones,
/// since those may define the rule or the add-on that seemed unknown.
fn must_start_over(
    configuration: &Configuration,
    roots: &[PathBuf],
    migrations: &mut Migrations,
) -> Result<bool, String> {
    let mut has_news = false;
    for (file, named) in configuration.named_migrations() {
        if named.is_subset(&migrations.of_files) {
            continue;
        }
        let mut widened = migrations.clone();
        widened.of_files.extend(named);
        // The migrations of a folder that nobody asked about do not stop the run.
        if holds_within(&file, roots) || widened.catalog().is_ok() {
            *migrations = widened;
            has_news = true;
        }
    }
    match configuration.first_problem(roots) {
        Some(problem) if !has_news => Err(problem),
        _ => Ok(has_news),
    }
}
