//! One attempt: propose, apply, prove.

use hashbrown::HashMap;

use crate::diagnostic::{Applicability, Diagnostic, Objections, Position, Reason};
use crate::units::{Draft, Edited, Fault, Store, Tie, Unit, accepted};

pub(super) struct Attempt {
    pub draft: Draft,
    /// `None` if it has no edits, or did not get as far as making them.
    pub edited: Option<Edited>,
    /// Those of the first step that had any.
    pub faults: Vec<Fault>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The draft may become the result.
    Result,
    /// Proposals are left out to see what the proof says then. That may break a tie, which is beside the point.
    Trial,
}

pub(super) fn attempt(unit: &dyn Unit, store: &Store, objections: &Objections, purpose: Purpose) -> Attempt {
    let mut draft = unit.propose(objections);
    let mut faults = std::mem::take(&mut draft.faults);
    // A doubt that its proposals already carry is no fault: they were accepted in spite of it.
    faults.retain(|fault| fault.reason.applicability == Applicability::Manual || is_news(fault, objections));
    if faults.is_empty() && purpose == Purpose::Result {
        faults = broken_ties(&draft, objections);
    }
    let has_unasked = purpose == Purpose::Result && !draft.unasked.is_empty();
    if !faults.is_empty() || has_unasked || draft.edits.is_empty() {
        return Attempt {
            draft,
            edited: None,
            faults,
        };
    }
    match Edited::new(store, &draft.edits) {
        Ok(edited) => Attempt {
            faults: unit.prove(&draft, &edited),
            edited: Some(edited),
            draft,
        },
        Err(faults) => Attempt {
            draft,
            edited: None,
            faults,
        },
    }
}

fn is_news(fault: &Fault, objections: &Objections) -> bool {
    fault
        .suspects
        .iter()
        .any(|suspect| !objections.against(suspect).contains(&fault.reason))
}

/// Finds fault with the members of a tie that would move without the others.
fn broken_ties(draft: &Draft, objections: &Objections) -> Vec<Fault> {
    if draft.ties.is_empty() {
        return Vec::new();
    }
    let mut by_position: HashMap<Position, Vec<&Diagnostic>> = HashMap::new();
    for diagnostic in &draft.diagnostics {
        by_position.entry(diagnostic.position()).or_default().push(diagnostic);
    }
    let mut faults = Vec::new();
    for Tie { members, reason } in &draft.ties {
        let diagnostics_of = |member: &Position| by_position.get(member).map_or(&[][..], Vec::as_slice);
        let worst_left = members
            .iter()
            .filter_map(|member| why_it_stays(diagnostics_of(member)))
            .max();
        let moving = accepted(members.iter().flat_map(diagnostics_of).copied());
        if let Some(applicability) = worst_left
            && !moving.is_empty()
        {
            let mut fault = Fault::of_all(&moving, Reason::new(applicability, *reason));
            // They moved in spite of that doubt, so only taking their fix away holds them back.
            if !is_news(&fault, objections) {
                fault.reason.applicability = Applicability::Manual;
            }
            faults.push(fault);
        }
    }
    faults
}

/// `None` if the object that these diagnostics are about moves.
fn why_it_stays(diagnostics: &[&Diagnostic]) -> Option<Applicability> {
    if diagnostics.iter().any(|diagnostic| diagnostic.is_accepted()) {
        return None;
    }
    let waits_for_consent = diagnostics
        .iter()
        .any(|diagnostic| diagnostic.held().is_some_and(|held| held.is_unsafe));
    Some(if waits_for_consent {
        Applicability::Unsafe
    } else {
        Applicability::Manual
    })
}
