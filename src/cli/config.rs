//! `kubelift.toml`, and the settings that it, the environment and the flags add up to for each file.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

use super::args::Files;
use crate::catalog::Version;
use crate::catalog::{Catalog, KUBERNETES, OLDEST};
use crate::engine::Profile;
use crate::files::{Content, Profiles, normalized};
use crate::rules::docs;
use crate::settings::Settings;
use crate::syntax::text;

const FILE_NAME: &str = "kubelift.toml";
const KEYS: [&str; 11] = [
    "target",
    "targets",
    "from",
    "select",
    "ignore",
    "deprecated",
    "unsafe-fixes",
    "exclude",
    "migrations",
    "overrides",
    "paths",
];

/// Settings from one place. What it leaves unsaid comes from the place below.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", default)]
pub struct Layer {
    target: Option<String>,
    targets: BTreeMap<String, String>,
    from: Option<String>,
    select: Option<Vec<String>>,
    ignore: Option<Vec<String>>,
    deprecated: Option<bool>,
    unsafe_fixes: Option<bool>,
    exclude: Vec<String>,
    migrations: Vec<PathBuf>,
    overrides: Vec<Layer>,
    /// In an override: the files that it is for.
    paths: Vec<String>,
}

impl Layer {
    /// The flags, over the environment.
    pub fn of_flags(files: &Files) -> Self {
        let mut layer = Self {
            from: files.from.clone(),
            select: files.common.select.clone(),
            ignore: files.common.ignore.clone(),
            ..Self::default()
        };
        (layer.deprecated, layer.unsafe_fixes) = (files.deprecated.then_some(true), files.unsafe_fixes.then_some(true));
        let environment = std::env::var("KUBELIFT_TARGET").unwrap_or_default();
        for target in environment
            .split([',', ' '])
            .filter(|target| !target.is_empty())
            .chain(files.common.target.iter().map(String::as_str))
        {
            match target.split_once('=') {
                Some((name, version)) if name != KUBERNETES => {
                    drop(layer.targets.insert(name.to_owned(), version.to_owned()))
                }
                named => layer.target = Some(named.map_or(target, |(_, version)| version).to_owned()),
            }
        }
        layer
    }

    /// Puts what this layer says into `settings`.
    pub fn apply(&self, catalog: &Catalog, settings: &mut Settings) -> Result<(), String> {
        let newest = catalog.newest_kubernetes();
        let kubernetes = |text: &String, oldest: Version| match if text == "latest" { newest } else { text.parse()? } {
            version if (oldest..=newest).contains(&version) => Ok(version),
            version => Err(format!(
                "this kubelift knows Kubernetes {OLDEST} to {newest}, not {version}"
            )),
        };
        if let Some(target) = &self.target {
            (settings.target, settings.target_is_chosen) = (kubernetes(target, OLDEST)?, true);
        }
        settings.from = self
            .from
            .as_ref()
            .map(|from| kubernetes(from, Version::kubernetes(9)))
            .transpose()?
            .or(settings.from);
        for (name, version) in &self.targets {
            let Some(newest) = catalog.newest(name).filter(|_| name != KUBERNETES) else {
                let known: BTreeSet<&str> = catalog
                    .passes()
                    .iter()
                    .map(|pass| pass.product.as_str())
                    .filter(|product| *product != KUBERNETES)
                    .collect();
                return Err(format!(
                    "there is no add-on `{name}`; kubelift knows {}",
                    known.into_iter().collect::<Vec<_>>().join(", ")
                ));
            };
            settings.addons.insert(
                name.clone(),
                if version == "latest" { newest } else { version.parse()? },
            );
        }
        let selectors: Vec<&String> = self.select.iter().chain(&self.ignore).flatten().collect();
        if !selectors.is_empty() {
            let rules = docs::all(catalog);
            selectors
                .into_iter()
                .try_for_each(|selector| docs::check_selector(&rules, selector))?;
        }
        settings.select = self.select.clone().unwrap_or(std::mem::take(&mut settings.select));
        settings.ignore = self.ignore.clone().unwrap_or(std::mem::take(&mut settings.ignore));
        settings.deprecated = self.deprecated.unwrap_or(settings.deprecated);
        settings.unsafe_fixes = self.unsafe_fixes.unwrap_or(settings.unsafe_fixes);
        Ok(())
    }
}

/// One `kubelift.toml`.
struct File {
    path: PathBuf,
    layer: Layer,
    exclude: Gitignore,
    overrides: Vec<Gitignore>,
    /// For each set of overrides that some file matches.
    profiles: Mutex<HashMap<Vec<bool>, Arc<Profile>>>,
}

fn parse(source: &str) -> Result<Layer, String> {
    let layer: Layer = toml::from_str(source).map_err(|error| {
        let line = error
            .span()
            .map_or(1, |span| text::Locator::new(source).locate(span.start).0);
        match error
            .message()
            .strip_prefix("unknown field `")
            .and_then(|rest| rest.split('`').next())
        {
            Some(key) => format!(
                "line {line}: there is no key `{key}`{}",
                text::nearest(key, KEYS)
                    .map(|near| format!("; did you mean `{near}`?"))
                    .unwrap_or_default()
            ),
            None if error.message().contains("floating point") => {
                format!("line {line}: write a version in quotes, as \"1.30\": without them it is the number 1.3")
            }
            None => format!("line {line}: {}", error.message()),
        }
    })?;
    let is_misplaced = |inner: &Layer| {
        inner.paths.is_empty()
            || !inner.overrides.is_empty()
            || !inner.exclude.is_empty()
            || !inner.migrations.is_empty()
    };
    if !layer.paths.is_empty() || layer.overrides.iter().any(is_misplaced) {
        return Err(
            "each `[[overrides]]` needs `paths`, which stands nowhere else, and takes no `exclude` or `migrations`"
                .into(),
        );
    }
    Ok(layer)
}

impl File {
    fn read(path: PathBuf) -> Result<Self, String> {
        let layer = parse(&Content::read(&path).map_err(|error| error.to_string())?.text)?;
        let matcher = |patterns: &[String]| {
            let mut builder = GitignoreBuilder::new(path.parent().unwrap_or(&path));
            patterns
                .iter()
                .try_for_each(|pattern| builder.add_line(None, pattern.trim_start_matches("./")).map(drop))
                .and_then(|()| builder.build())
                .map_err(|error| error.to_string())
        };
        let overrides = layer
            .overrides
            .iter()
            .map(|inner| matcher(&inner.paths))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            exclude: matcher(&layer.exclude)?,
            overrides,
            layer,
            path,
            profiles: Mutex::default(),
        })
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Finds the nearest `kubelift.toml` above each file. A flag beats the environment, which beats the file.
pub struct Configuration<'c> {
    catalog: &'c Catalog,
    flags: Layer,
    /// The settings where there is no file, and their profile once one is needed.
    bare: (Settings, OnceLock<Arc<Profile>>),
    nearest: RwLock<HashMap<std::ffi::OsString, Option<Arc<File>>>>,
    pub problems: Mutex<BTreeSet<String>>,
    /// The migration files and folders that the files read so far name.
    pub migrations: Mutex<BTreeSet<PathBuf>>,
}

impl<'c> Configuration<'c> {
    pub fn new(catalog: &'c Catalog, flags: Layer) -> Self {
        let configuration = Self {
            catalog,
            flags,
            bare: (Settings::new(OLDEST), OnceLock::new()),
            nearest: RwLock::default(),
            problems: Mutex::default(),
            migrations: Mutex::default(),
        };
        Self {
            bare: (configuration.settings(&[], None), OnceLock::new()),
            ..configuration
        }
    }

    fn settings(&self, layers: &[&Layer], file: Option<&Path>) -> Settings {
        let mut settings = Settings {
            target_is_chosen: false,
            ..Settings::new(self.catalog.newest_kubernetes())
        };
        let in_file = |problem: String| format!("{}: {problem}", file.unwrap_or(Path::new("")).display());
        let outcome = layers
            .iter()
            .try_for_each(|layer| layer.apply(self.catalog, &mut settings))
            .map_err(in_file)
            .and_then(|()| self.flags.apply(self.catalog, &mut settings));
        let is_backwards = settings
            .from
            .filter(|from| *from > settings.target)
            .map(|from| format!("`from` is {from}, which is newer than the target, {}", settings.target));
        locked(&self.problems).extend(outcome.err().or(is_backwards));
        settings
    }

    fn nearest(&self, folder: &Path) -> Option<Arc<File>> {
        if let Some(known) = self
            .nearest
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(folder.as_os_str())
        {
            return known.clone();
        }
        let path = folder.join(FILE_NAME);
        let found = match path.is_file().then(|| File::read(path.clone())) {
            Some(Ok(file)) => {
                locked(&self.migrations).extend(
                    file.layer
                        .migrations
                        .iter()
                        .map(|named| normalized(&folder.join(named))),
                );
                // A mistake in an override is told even if no file matches it today.
                file.layer
                    .overrides
                    .iter()
                    .for_each(|inner| drop(self.settings(&[&file.layer, inner], Some(&path))));
                Some(Arc::new(file))
            }
            Some(Err(problem)) => {
                locked(&self.problems).insert(format!("{}: {problem}", path.display()));
                None
            }
            None => folder.parent().and_then(|parent| self.nearest(parent)),
        };
        self.nearest
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(folder.into())
            .or_insert(found)
            .clone()
    }

    /// Whether the configuration names migration files beyond these. Otherwise, the first mistake in it.
    pub fn verdict(&self, loaded: &mut BTreeSet<PathBuf>) -> Result<bool, String> {
        let before = loaded.len();
        loaded.extend(locked(&self.migrations).iter().cloned());
        if loaded.len() > before {
            return Ok(true);
        }
        locked(&self.problems).first().cloned().map_or(Ok(false), Err)
    }

    /// Reads the configuration that holds at a path, for the migration files that it names.
    pub fn visit(&self, path: &Path) {
        self.nearest(if path.is_dir() {
            path
        } else {
            path.parent().unwrap_or(path)
        });
    }
}

impl Profiles for Configuration<'_> {
    fn profile(&self, path: &Path) -> (Arc<Profile>, bool) {
        let Some(file) = path.parent().and_then(|folder| self.nearest(folder)) else {
            return (
                self.bare
                    .1
                    .get_or_init(|| Arc::new(Profile::new(self.catalog, self.bare.0.clone())))
                    .clone(),
                false,
            );
        };
        let matches = |matcher: &Gitignore| matcher.matched_path_or_any_parents(path, false).is_ignore();
        let profile = locked(&file.profiles)
            .entry(file.overrides.iter().map(matches).collect())
            .or_insert_with_key(|matched| {
                let overrides = file
                    .layer
                    .overrides
                    .iter()
                    .zip(matched)
                    .filter(|(_, matched)| **matched)
                    .map(|(layer, _)| layer);
                Arc::new(Profile::new(
                    self.catalog,
                    self.settings(
                        &std::iter::once(&file.layer).chain(overrides).collect::<Vec<_>>(),
                        Some(&file.path),
                    ),
                ))
            })
            .clone();
        (profile, matches(&file.exclude))
    }
}

/// Loads the built-in passes, and the migration files at these paths.
pub fn load_catalog(paths: &BTreeSet<PathBuf>) -> Result<Catalog, String> {
    let mut texts = Vec::new();
    for path in paths {
        let unreadable =
            |error: &dyn std::fmt::Display| format!("cannot read the migrations at {}: {error}", path.display());
        path.metadata().map_err(|error| unreadable(&error))?;
        for entry in ignore::WalkBuilder::new(path)
            .standard_filters(false)
            .sort_by_file_path(Path::cmp)
            .build()
        {
            let file = entry.map_err(|error| unreadable(&error))?.into_path();
            if file.is_file()
                && (file == *path
                    || file
                        .extension()
                        .is_some_and(|ending| ending == "yaml" || ending == "yml"))
            {
                texts.push((
                    file.display().to_string(),
                    Content::read(&file).map_err(|error| unreadable(&error))?.text,
                ));
            }
        }
    }
    texts.sort();
    texts.dedup();
    Catalog::load(&texts).map_err(|error| error.to_string())
}
