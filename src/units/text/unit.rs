//! One text as a unit: a plain file, or a text inside another.

use super::model::TextModel;
use crate::diagnostic::Objections;
use crate::rules::Scope;
use crate::units::draft::{Draft, Fault};
use crate::units::edited::Edited;
use crate::units::reviewer::Reviewer;
use crate::units::unit::Unit;

pub struct TextUnit<'t> {
    /// Each attempt gives it objections of its own.
    pub reviewer: Reviewer<'t>,
    pub scope: Scope,
    pub model: TextModel<'t>,
}

impl Unit for TextUnit<'_> {
    fn propose(&self, objections: &Objections) -> Draft {
        let mut reviewer: Reviewer = self.reviewer;
        reviewer.policy.objections = objections;
        let mut draft = Draft::default();
        self.model.propose(&reviewer, &mut self.scope.clone(), &mut draft);
        draft
    }

    fn prove(&self, draft: &Draft, edited: &Edited) -> Vec<Fault> {
        self.model.prove(draft, edited)
    }
}
