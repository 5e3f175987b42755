//! Loads the catalog and the configuration, each of which needs the other.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::lookup::Configuration;
use super::options::Options;
use crate::catalog::Catalog;
use crate::io::paths::current_folder;
use crate::io::read::read_content;
use crate::io::walk;

/// Loads the configuration that holds at `roots`, and runs `explore`, which may meet more of it.
///
/// A `kubelift.toml` can name migration files, which change the catalog that everything so far was read with.
/// It all starts over then, until no more are named.
pub fn load<T>(
    mut migrations: BTreeSet<PathBuf>,
    flags: &Options,
    roots: &[PathBuf],
    mut explore: impl FnMut(&Configuration) -> T,
) -> Result<(Configuration, T), String> {
    loop {
        let configuration = Configuration::new(load_catalog(&migrations)?, flags.clone());
        for root in roots {
            configuration.visit(root);
        }
        if must_start_over(&configuration, &mut migrations)? {
            continue;
        }
        let explored = explore(&configuration);
        if !must_start_over(&configuration, &mut migrations)? {
            return Ok((configuration, explored));
        }
    }
}

/// The catalog, with the migrations that the configuration of the current folder names.
pub fn load_here(migrations: BTreeSet<PathBuf>) -> Result<Catalog, String> {
    let (configuration, ()) = load(migrations, &Options::default(), &[current_folder()], |_| ())?;
    Ok(configuration.catalog)
}

/// Adds the migration files that the configuration names. Its mistakes count only if there are no new ones,
/// since those may define the rule or the add-on that seemed unknown.
fn must_start_over(configuration: &Configuration, migrations: &mut BTreeSet<PathBuf>) -> Result<bool, String> {
    let named = configuration.named_migrations();
    if !named.is_subset(migrations) {
        migrations.extend(named);
        return Ok(true);
    }
    match configuration.first_problem() {
        Some(problem) => Err(problem),
        None => Ok(false),
    }
}

/// Loads the built-in passes, and the migration files at these paths.
fn load_catalog(paths: &BTreeSet<PathBuf>) -> Result<Catalog, String> {
    let mut texts = Vec::new();
    for path in paths {
        let unreadable = |why: String| format!("cannot read the migrations at {}: {why}", path.display());
        for file in walk::all_files(path).map_err(unreadable)? {
            if file == *path || is_yaml(&file) {
                let content = read_content(&file).map_err(|error| unreadable(error.to_string()))?;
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
