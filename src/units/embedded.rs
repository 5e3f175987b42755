//! A manifest, a configuration or a script inside a string or a here-document.

use super::profile::Goal;
use super::proof::apply_and_prove;
use super::reviewer::{EmbeddedDraft, Reviewer};
use super::store::{Store, Text};
use super::text::{Syntax, TextModel, TextUnit};
use super::unit::Unit;
use crate::diagnostic::{FileId, Reason};
use crate::rules::Scope;

/// Makes one attempt. Its faults go up with the outer unit's, and the solver tries again from the top.
pub fn read_embedded(outer: Reviewer, text: &str, scope: &Scope) -> EmbeddedDraft {
    let store = Store::new(vec![Text::new(text.to_owned())]);
    let mut reviewer: Reviewer = outer;
    // The edited text goes back into a scalar, which may not be able to hold it.
    reviewer.environment.goal = Goal::NewTexts;
    // A comment in it can speak for one of its documents, which the file around it does not have.
    let own_comments = store[FileId::ONLY]
        .suppressions()
        .placed(|span| outer.source_map.span_in_file(span));
    if !own_comments.is_empty() {
        reviewer.policy.suppressions = &own_comments;
        reviewer.policy.outer = Some(&outer.policy);
    }
    let model = TextModel::new(
        reviewer.environment,
        reviewer.profile,
        &store,
        FileId::ONLY,
        Syntax::guess(text),
    );
    let mut scope = scope.clone();
    scope.restrict(store[FileId::ONLY].why_frozen().map(Reason::manual));
    let unit = TextUnit { reviewer, scope, model };
    let objections = outer.policy.objections;
    let draft = unit.propose(objections);
    let (edited_text, faults) = match apply_and_prove(&unit, &store, &draft, objections) {
        Ok(edited) => (
            edited.map(|edited| edited.store[FileId::ONLY].as_str().to_owned()),
            Vec::new(),
        ),
        Err(faults) => (None, faults),
    };
    EmbeddedDraft {
        diagnostics: draft.diagnostics,
        notes: draft.notes,
        faults,
        ties: draft.ties,
        edits: draft.edits,
        edited: edited_text,
    }
}
