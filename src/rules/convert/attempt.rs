//! The outcome of a rewrite.

use crate::diagnostic::Proposal;

/// Why something cannot be rewritten, as a sentence for its proposal.
#[derive(Debug)]
pub struct Blocked(pub String);

pub type Attempt<T = ()> = Result<T, Blocked>;

pub fn blocked<T>(why: impl Into<String>) -> Attempt<T> {
    Err(Blocked(why.into()))
}

/// The proposal that a rewrite has gathered. If it was blocked, only the reason for that still matters.
pub fn settle(outcome: Attempt, gathered: Proposal) -> Proposal {
    match outcome {
        Ok(()) => gathered,
        Err(Blocked(why)) => Proposal::safe().manual_because(why),
    }
}
