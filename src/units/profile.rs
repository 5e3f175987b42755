//! What holds for a whole run, and what for one file.

use std::sync::Arc;

use crate::catalog::Catalog;
use crate::diagnostic::FileId;
use crate::rules::{self, Definitions, Prefilter, Readers};
use crate::settings::{Settings, Target};

/// Settings with the prefilter that goes with them.
#[derive(Clone, Debug)]
pub struct Profile {
    pub settings: Settings,
    pub prefilter: Arc<Prefilter>,
}

impl Profile {
    pub fn new(catalog: &Catalog, settings: Settings) -> Self {
        Self::with_prefilter(catalog, settings, |prefilter| prefilter)
    }

    /// One under which every document is parsed.
    pub fn unfiltered(catalog: &Catalog, settings: Settings) -> Self {
        Self::with_prefilter(catalog, settings, Prefilter::switched_off)
    }

    fn with_prefilter(catalog: &Catalog, settings: Settings, finish: fn(Prefilter) -> Prefilter) -> Self {
        let prefilter = finish(Prefilter::new(&rules::triggers(Target {
            catalog,
            settings: &settings,
        })));
        Self {
            settings,
            prefilter: Arc::new(prefilter),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// What is wrong with the texts as they are, and what would be fixed. Nobody will use the edits, so those of a
    /// plain document are only made if that could fail.
    Diagnostics,
    /// That, and the texts with the fixes made.
    NewTexts,
}

#[derive(Clone, Copy)]
pub struct Environment<'e> {
    pub catalog: &'e Catalog,
    pub definitions: &'e Definitions,
    /// `None` where there is no repository.
    pub readers: Option<&'e dyn Readers>,
    pub goal: Goal,
    /// Whether other files read one. They judge its fixes by the edits, so even a check must make those.
    pub is_watched: &'e (dyn Fn(FileId) -> bool + Sync),
}
