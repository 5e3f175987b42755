//! Proves that edits leave the lines that comments silence as the user meant them.

use super::draft::{Draft, Fault, OwnedEdit, Owners};
use super::edited::Edited;
use super::store::Store;
use crate::diagnostic::{Applicability, DiagnosticId, Reason};

const REACHES_SILENCED: Reason = Reason::fixed(
    Applicability::Manual,
    "The fix would change text in which a comment silences this rule.",
);
const STRANDS_COMMENT: Reason = Reason::fixed(
    Applicability::Manual,
    "The fix would leave a `kubelift: ignore` comment to silence another line; take the comment out first.",
);

pub fn prove_silences(store: &Store, draft: &Draft, edited: &Edited) -> Vec<Fault> {
    let mut faults = Vec::new();
    for OwnedEdit { file, edit, owners } in &draft.edits {
        let suppressions = store[*file].suppressions();
        if suppressions.is_empty() {
            continue;
        }
        let is_silenced = |owner: &&DiagnosticId| suppressions.silences_any_of(&owner.rule, &edit.span);
        let silenced: Owners = owners.iter().filter(is_silenced).cloned().collect();
        if !silenced.is_empty() {
            faults.push(Fault::of_one(&silenced, REACHES_SILENCED));
        }
        for index in suppressions.lines_over(&edit.span) {
            let line = &suppressions.lines()[index];
            let after = edited.store[*file].suppressions().lines().get(index);
            let end = edited.span_after(*file, &line.span).end;
            if after.is_some_and(|after| after.span.start >= end && !after.span.is_empty()) {
                faults.push(Fault::of_one(owners, STRANDS_COMMENT));
            }
        }
    }
    faults
}
