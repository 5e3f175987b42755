//! Finds the nearest `kubelift.toml` above each file. A flag beats the environment, which beats the file.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};

use hashbrown::HashMap;

use super::file::{ConfigFile, FILE_NAME};
use super::migrations::Migrations;
use super::options::Options;
use crate::app::profile::{Configured, Profile, Profiles, new_profile};
use crate::catalog::Catalog;
use crate::settings::Settings;

/// Files are read as a walk meets them, on any thread, so their mistakes are gathered to be told afterwards.
pub struct Configuration {
    pub catalog: Catalog,
    /// What the catalog was loaded from.
    loaded: Migrations,
    flags: Options,
    /// Where there is no file. It is made only if needed, as its prefilter takes a while to build.
    bare_profile: OnceLock<Arc<Profile>>,
    nearest_by_folder: RwLock<HashMap<OsString, Option<Arc<CachedFile>>>>,
    problems: Mutex<BTreeSet<String>>,
    /// The migration files and folders that the files read so far name.
    migrations: Mutex<BTreeSet<PathBuf>>,
}

struct CachedFile {
    file: ConfigFile,
    /// For each set of overrides that some file matches.
    profiles: Mutex<HashMap<Vec<usize>, Arc<Profile>>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Configuration {
    pub(super) fn new(loaded: Migrations, flags: Options) -> Result<Self, String> {
        let configuration = Self {
            catalog: loaded.catalog()?,
            loaded,
            flags,
            bare_profile: OnceLock::new(),
            nearest_by_folder: RwLock::default(),
            problems: Mutex::default(),
            migrations: Mutex::default(),
        };
        // A mistake in the flags is told even if no file is found.
        configuration.settings(None, &[]);
        Ok(configuration)
    }

    /// Reads the file that holds at a path, for its mistakes and the migration files that it names.
    pub(super) fn visit(&self, path: &Path) {
        let folder = if path.is_dir() {
            path
        } else {
            path.parent().unwrap_or(path)
        };
        self.nearest(folder);
    }

    pub(super) fn named_migrations(&self) -> BTreeSet<PathBuf> {
        locked(&self.migrations).clone()
    }

    pub(super) fn first_problem(&self) -> Option<String> {
        locked(&self.problems).first().cloned()
    }

    fn nearest(&self, folder: &Path) -> Option<Arc<CachedFile>> {
        let cache = &self.nearest_by_folder;
        if let Some(known) = cache
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(folder.as_os_str())
        {
            return known.clone();
        }
        let found = if folder.join(FILE_NAME).is_file() {
            self.read_file_in(folder)
        } else {
            folder.parent().and_then(|parent| self.nearest(parent))
        };
        // If another thread was faster, its result stands, so that all share one set of profiles.
        let mut cache = cache.write().unwrap_or_else(PoisonError::into_inner);
        cache.entry(folder.into()).or_insert(found).clone()
    }

    fn read_file_in(&self, folder: &Path) -> Option<Arc<CachedFile>> {
        let path = folder.join(FILE_NAME);
        let file = match ConfigFile::read(&path) {
            Ok(file) => file,
            Err(problem) => {
                locked(&self.problems).insert(format!("{}: {problem}", path.display()));
                return None;
            }
        };
        locked(&self.migrations).extend(file.migrations());
        // A mistake in an override is told even if no file matches it today.
        for index in 0..file.options.overrides.len() {
            self.settings(Some(&file), &[index]);
        }
        Some(Arc::new(CachedFile {
            file,
            profiles: Mutex::default(),
        }))
    }

    fn profile(&self, file: Option<&ConfigFile>, overrides: &[usize]) -> Arc<Profile> {
        let mut settings = self.settings(file, overrides);
        // The run has one catalog, so what another folder's migrations add to it is switched off here.
        let own = file.into_iter().flat_map(ConfigFile::migrations).collect();
        match self.loaded.foreign_rules(&self.catalog, &own) {
            Ok(rules) => settings.ignore.extend(rules),
            Err(problem) => {
                locked(&self.problems).insert(problem);
            }
        }
        new_profile(&self.catalog, settings, self.flags.prefiltering)
    }

    /// Adds up a file, some of its overrides, and the flags. A mistake in them is noted.
    fn settings(&self, file: Option<&ConfigFile>, overrides: &[usize]) -> Settings {
        let mut settings = Settings {
            target_is_chosen: false,
            ..Settings::new(self.catalog.newest_kubernetes())
        };
        if let Err(problem) = self.apply(file, overrides, &mut settings) {
            locked(&self.problems).insert(problem);
        }
        settings
    }

    fn apply(&self, file: Option<&ConfigFile>, overrides: &[usize], settings: &mut Settings) -> Result<(), String> {
        if let Some(file) = file {
            let in_file = |problem| format!("{}: {problem}", file.path.display());
            file.options.apply(&self.catalog, settings).map_err(in_file)?;
            for index in overrides {
                let options = &file.options.overrides[*index];
                options.apply(&self.catalog, settings).map_err(in_file)?;
            }
        }
        self.flags.apply(&self.catalog, settings)?;
        let target = settings.target;
        if let Some(from) = settings.from
            && from > target
        {
            return Err(format!("`from` is {from}, which is newer than the target, {target}"));
        }
        Ok(())
    }
}

impl Profiles for Configuration {
    fn for_file(&self, path: &Path) -> Configured {
        let Some(cached) = path.parent().and_then(|folder| self.nearest(folder)) else {
            return Configured {
                profile: self.bare_profile.get_or_init(|| self.profile(None, &[])).clone(),
                is_excluded: false,
            };
        };
        let file = &cached.file;
        let overrides = file.overrides_for(path);
        let profile = locked(&cached.profiles)
            .entry(overrides)
            .or_insert_with_key(|overrides| self.profile(Some(file), overrides))
            .clone();
        Configured {
            profile,
            is_excluded: file.excludes(path),
        }
    }
}
