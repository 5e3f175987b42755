//! One thing that a server refuses.

use crate::catalog::Version;
use crate::diagnostic::Proposal;
use crate::syntax::yaml::{Id, Tree};

pub struct Refusal {
    pub node: Id,
    /// What follows the object's name, such as "has a dot in its name".
    pub problem: String,
    /// Where it is later than its rule's.
    pub since: Option<Version>,
    pub advice: &'static str,
    /// The server still takes updates of an object that has it already.
    pub spares_existing: bool,
    pub mend: Option<Mend>,
}

pub struct Mend {
    pub proposal: Proposal,
    pub change: Box<dyn FnOnce(&mut Tree)>,
}

impl Refusal {
    pub fn new(node: Id, problem: impl Into<String>) -> Self {
        Self {
            node,
            problem: problem.into(),
            since: None,
            advice: "",
            spares_existing: false,
            mend: None,
        }
    }

    pub fn since(self, minor: u16) -> Self {
        let since = Some(Version::kubernetes(minor));
        Self { since, ..self }
    }

    pub fn advising(self, advice: &'static str) -> Self {
        Self { advice, ..self }
    }

    pub fn sparing_existing(self) -> Self {
        Self {
            spares_existing: true,
            ..self
        }
    }

    pub fn mended_by(self, proposal: Proposal, change: impl FnOnce(&mut Tree) + 'static) -> Self {
        let change = Box::new(change);
        let mend = Some(Mend { proposal, change });
        Self { mend, ..self }
    }
}
