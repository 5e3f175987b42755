//! What is known against proposals, beyond what their rules could see.

use hashbrown::{HashMap, HashSet};

use super::decision::DiagnosticId;
use super::proposal::Reason;

/// It only grows, which is why the solver ends.
#[derive(Clone, Debug, Default)]
pub struct Objections {
    reasons: HashMap<DiagnosticId, Vec<Reason>>,
    /// Diagnostics that are left out altogether, as if their rules had found nothing.
    dropped: HashSet<DiagnosticId>,
}

impl Objections {
    pub fn is_empty(&self) -> bool {
        self.reasons.is_empty() && self.dropped.is_empty()
    }

    /// Returns whether that is news.
    pub fn add(&mut self, id: DiagnosticId, reason: Reason) -> bool {
        let known = self.reasons.entry(id).or_default();
        let is_news = !known.contains(&reason);
        if is_news {
            known.push(reason);
        }
        is_news
    }

    /// Returns whether that is news.
    pub fn leave_out(&mut self, id: DiagnosticId) -> bool {
        self.dropped.insert(id)
    }

    pub fn against(&self, id: &DiagnosticId) -> &[Reason] {
        self.reasons.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn leaves_out(&self, id: &DiagnosticId) -> bool {
        self.dropped.contains(id)
    }
}
