//! A unit some of whose fixes are held back for a reason that lies outside it.

use crate::diagnostic::{Applicability, Diagnostic, Objections, Reason};
use crate::units::{Draft, Edited, Fault, OpenUnit, Store, Unit};

pub type Limit<'l> = &'l dyn Fn(&Diagnostic) -> Option<Reason>;

pub struct LimitedFiles<'l> {
    pub files: &'l dyn OpenUnit,
    pub limit: Limit<'l>,
}

impl OpenUnit for LimitedFiles<'_> {
    fn open<'u>(&'u self, store: &'u Store) -> Box<dyn Unit + 'u> {
        Box::new(LimitedUnit {
            unit: self.files.open(store),
            limit: self.limit,
        })
    }
}

struct LimitedUnit<'u> {
    unit: Box<dyn Unit + 'u>,
    limit: Limit<'u>,
}

impl Unit for LimitedUnit<'_> {
    fn objections(&self) -> Objections {
        let mut objections = self.unit.objections();
        for diagnostic in self.unit.propose(&objections).diagnostics {
            if diagnostic.proposal.applicability() != Applicability::Manual
                && let Some(reason) = (self.limit)(&diagnostic)
            {
                objections.add(diagnostic.id(), reason);
            }
        }
        objections
    }

    fn propose(&self, objections: &Objections) -> Draft {
        self.unit.propose(objections)
    }

    /// Withdrawing one proposal can bring up another.
    fn prove(&self, draft: &Draft, edited: &Edited) -> Vec<Fault> {
        let accepted = draft.diagnostics.iter().filter(|diagnostic| diagnostic.is_accepted());
        let fault = |diagnostic: &Diagnostic| Some(Fault::of_fix(diagnostic.id(), (self.limit)(diagnostic)?));
        let mut faults: Vec<Fault> = accepted.filter_map(fault).collect();
        faults.extend(self.unit.prove(draft, edited));
        faults
    }
}
