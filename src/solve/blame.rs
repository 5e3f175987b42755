//! Finds which of a fault's suspects is to blame, by trying again without some of them.

use hashbrown::HashSet;

use super::attempt::{Purpose, attempt};
use crate::diagnostic::{DiagnosticId, Objections};
use crate::units::{Blame, Fault, Store, Unit};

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
pub(super) fn narrow(unit: &dyn Unit, store: &Store, objections: &Objections, faults: &mut [Fault]) {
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
        let faults = attempt(unit, store, &trial, Purpose::Trial).faults;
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
    for Search { fault, innocent, .. } in searches {
        fault.suspects = [fault.suspects[innocent].clone()].into();
    }
}
