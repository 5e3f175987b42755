//! Runs the rules over a record's manifest or one of its hooks.

use std::sync::Arc;

use super::inventory::Listed;
use crate::catalog::{Catalog, Discovery};
use crate::diagnostic::{Diagnostic, FileId};
use crate::rules::Definitions;
use crate::settings::Settings;
use crate::solve::{Settled, settle};
use crate::units::{Environment, Goal, Profile, RecordManifest, Store, Text};

/// What becomes of an object whose kind the server lacks in every version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MissingKinds {
    #[default]
    Keep,
    Drop,
}

#[derive(Default)]
pub struct ConvertedPart {
    /// In order.
    pub diagnostics: Vec<Diagnostic>,
    pub new_text: Option<String>,
}

pub struct RecordConverter<'c> {
    catalog: &'c Catalog,
    profile: Profile,
}

impl<'c> RecordConverter<'c> {
    pub fn new(
        catalog: &'c Catalog,
        mut settings: Settings,
        server: Arc<Discovery>,
        missing_kinds: MissingKinds,
    ) -> Self {
        settings.server = Some(server);
        settings.drop_missing_kinds = missing_kinds == MissingKinds::Drop;
        Self {
            catalog,
            profile: Profile::new(catalog, settings),
        }
    }

    /// `obstacles` are the objects of the text that Helm cannot look up, today or on the target. `None` if
    /// kubelift contradicts itself.
    pub fn part(&self, manifest: &str, obstacles: &[Listed]) -> Option<ConvertedPart> {
        let store = Store::new(vec![Text::new(manifest.to_owned())]);
        let unit = RecordManifest {
            environment: Environment {
                catalog: self.catalog,
                definitions: &Definitions::default(),
                readers: None,
                goal: Goal::NewTexts,
                is_watched: &|_| false,
            },
            profile: &self.profile,
            store: &store,
            unserved: &obstacles.iter().map(|object| object.document.start).collect::<Vec<_>>(),
        };
        let Settled { draft, edited } = settle(&unit, &store)?;
        let mut diagnostics = draft.diagnostics;
        diagnostics.sort_by_key(Diagnostic::position);
        let new_text = edited.map(|edited| edited.store[FileId::ONLY].as_str().to_owned());
        Some(ConvertedPart { diagnostics, new_text })
    }
}
