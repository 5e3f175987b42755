//! Objects that move together: each waits for whatever another waits for, and stays if another does.

use hashbrown::HashMap;

use crate::diagnostic::{Applicability, Decision, Diagnostic, DiagnosticId, Held, Objections, Position, Reason};
use crate::units::{Draft, Tie};

/// A proposal that promises more than the other members of its tie allow.
pub(super) struct Restraint {
    id: DiagnosticId,
    reason: Reason,
    held: Held,
}

impl Restraint {
    /// Returns whether that is news.
    pub fn add_to(self, objections: &mut Objections) -> bool {
        let has_new_reason = objections.add(self.id.clone(), self.reason);
        let has_new_hold = objections.hold(self.id, self.held);
        has_new_reason || has_new_hold
    }
}

pub(super) fn restraints(draft: &Draft) -> Vec<Restraint> {
    if draft.ties.is_empty() {
        return Vec::new();
    }
    let mut by_position: HashMap<Position, Vec<&Diagnostic>> = HashMap::new();
    for diagnostic in &draft.diagnostics {
        by_position.entry(diagnostic.position()).or_default().push(diagnostic);
    }
    let diagnostics_of = |member: &Position| by_position.get(member).map_or(&[][..], Vec::as_slice);
    let mut restraints = Vec::new();
    for Tie { members, reason } in &draft.ties {
        let of_all = members.iter().try_fold(Held::default(), |held, member| {
            Some(held.union(wait_of_object(diagnostics_of(member))?))
        });
        let applicability = match of_all {
            None => Applicability::Manual,
            Some(held) if held.is_unsafe => Applicability::Unsafe,
            Some(_) => Applicability::Safe,
        };
        for diagnostic in members.iter().flat_map(diagnostics_of) {
            let promises_too_much =
                wait_of(diagnostic).is_some_and(|own| of_all.is_none_or(|all| own.union(all) != own));
            if promises_too_much {
                restraints.push(Restraint {
                    id: diagnostic.id(),
                    reason: Reason::new(applicability, *reason),
                    held: of_all.unwrap_or_default(),
                });
            }
        }
    }
    restraints
}

/// What a fix waits for, which may be nothing; `None` if there is no fix.
fn wait_of(diagnostic: &Diagnostic) -> Option<Held> {
    match diagnostic.decision {
        Decision::Accepted => Some(Held::default()),
        Decision::Held(held) => Some(held),
        Decision::NoFix => None,
    }
}

/// The same for the object that these diagnostics are about. One that is silenced has none, and so stays.
fn wait_of_object(diagnostics: &[&Diagnostic]) -> Option<Held> {
    if diagnostics.iter().any(|diagnostic| diagnostic.is_accepted()) {
        return Some(Held::default());
    }
    diagnostics.iter().find_map(|diagnostic| diagnostic.held())
}
