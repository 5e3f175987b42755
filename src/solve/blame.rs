//! Finds which of a fault's suspects is to blame, by trying again without some of them.

use hashbrown::HashSet;

use crate::diagnostic::{Applicability, DiagnosticId, Objections, Reason};
use crate::units::{Blame, Fault, Store, Unit, apply_and_prove};

pub(super) const UNTRIED: Reason = Reason::fixed(
    Applicability::Manual,
    "So many fixes before it cannot be written that this one was not tried: make those by hand, and run kubelift again.",
);

/// A bisection. A later proposal may build on an earlier one, so each trial keeps the first so many.
struct Search<'f> {
    fault: &'f mut Fault,
    /// With this many suspects the fault does not show.
    innocent: usize,
    /// With this many it does.
    failing: usize,
}

impl Search<'_> {
    fn is_over(&self) -> bool {
        self.failing - self.innocent <= 1
    }

    fn middle(&self) -> usize {
        self.innocent.midpoint(self.failing)
    }
}

/// Narrows each fault that blames one of its suspects to the first with which it shows. All are searched at once.
/// Returns, for each search, the suspects after the culprit, of which nothing is known.
pub(super) fn narrow(
    unit: &dyn Unit,
    store: &Store,
    objections: &Objections,
    faults: &mut [Fault],
) -> Vec<Vec<DiagnosticId>> {
    let mut searches: Vec<Search> = Vec::new();
    for fault in faults {
        if fault.blame == Blame::OneOfThem && fault.suspects.len() > 1 {
            let failing = fault.suspects.len();
            searches.push(Search {
                fault,
                innocent: 0,
                failing,
            });
        }
    }
    while !searches.iter().all(Search::is_over) {
        let mut trial = objections.clone();
        for search in searches.iter().filter(|search| !search.is_over()) {
            for suspect in &search.fault.suspects[search.middle()..] {
                trial.leave_out(suspect.clone());
            }
        }
        // Leaving proposals out may break a tie, which is beside the point here.
        let faults = apply_and_prove(unit, store, &unit.propose(&trial), &trial)
            .err()
            .unwrap_or_default();
        let blamed: HashSet<&DiagnosticId> = faults.iter().flat_map(|fault| fault.suspects.iter()).collect();
        for search in searches.iter_mut().filter(|search| !search.is_over()) {
            let middle = search.middle();
            if search.fault.suspects[..middle]
                .iter()
                .any(|suspect| blamed.contains(suspect))
            {
                search.failing = middle;
            } else {
                search.innocent = middle;
            }
        }
    }
    let mut untried = Vec::new();
    for Search { fault, innocent, .. } in searches {
        untried.push(fault.suspects[innocent + 1..].to_vec());
        fault.suspects = [fault.suspects[innocent].clone()].into();
    }
    untried
}
