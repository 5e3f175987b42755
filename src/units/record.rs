//! The manifest of a Helm release record, or one of its hooks.

use super::draft::Draft;
use super::profile::{Environment, Profile};
use super::store::Store;
use super::text::{Documents, TextModel};
use super::unit::Unit;
use super::whole_file::file_reviewer;
use crate::diagnostic::{FileId, Objections, Suppressions};
use crate::rules::{Scope, Shape};

pub struct RecordManifest<'r> {
    pub environment: Environment<'r>,
    pub profile: &'r Profile,
    /// It holds the one text.
    pub store: &'r Store,
    /// The starts of the documents that Helm cannot look up. No trigger knows of a kind that a server has lost.
    pub unserved: &'r [usize],
}

impl Documents<'_> for &RecordManifest<'_> {
    fn scope(&self, _start: usize) -> Scope {
        Scope {
            shape: Shape::Record,
            is_from_helm: true,
            ..Scope::default()
        }
    }

    fn insists_on(&self, start: usize) -> bool {
        self.unserved.binary_search(&start).is_ok()
    }
}

impl Unit for RecordManifest<'_> {
    fn propose(&self, objections: &Objections) -> Draft {
        // A record must end up readable, whatever the chart's comments say.
        let no_comments = Suppressions::default();
        let mut reviewer = file_reviewer(self.environment, self.profile, self.store, FileId::ONLY, objections);
        reviewer.policy.suppressions = &no_comments;
        let mut draft = Draft::default();
        let mut documents = self;
        TextModel::rendered(self.store, FileId::ONLY).propose(&reviewer, &mut documents, &mut draft);
        draft
    }
}
