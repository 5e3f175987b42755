//! What is known against proposals, beyond what their rules could see.

use std::sync::LazyLock;

use hashbrown::{HashMap, HashSet};

use super::decision::{DiagnosticId, Held};
use super::proposal::Reason;

/// It only grows, which is why the solver ends.
#[derive(Clone, Debug, Default)]
pub struct Objections {
    reasons: HashMap<DiagnosticId, Vec<Reason>>,
    /// What a proposal waits for because another does.
    holds: HashMap<DiagnosticId, Held>,
    /// Diagnostics that are left out altogether, as if their rules had found nothing.
    left_out: HashSet<DiagnosticId>,
}

impl Objections {
    pub fn none() -> &'static Self {
        static NONE: LazyLock<Objections> = LazyLock::new(Objections::default);
        &NONE
    }

    pub fn is_empty(&self) -> bool {
        self.reasons.is_empty() && self.holds.is_empty() && self.left_out.is_empty()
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

    /// Returns whether that is news for any of them.
    pub fn add_all(&mut self, ids: &[DiagnosticId], reason: &Reason) -> bool {
        let mut is_news = false;
        for id in ids {
            is_news |= self.add(id.clone(), reason.clone());
        }
        is_news
    }

    /// Returns whether that is news.
    pub fn hold(&mut self, id: DiagnosticId, held: Held) -> bool {
        let known = self.holds.entry(id).or_default();
        let before = *known;
        *known = before.union(held);
        *known != before
    }

    pub fn holding(&self, id: &DiagnosticId) -> Held {
        self.holds.get(id).copied().unwrap_or_default()
    }

    /// Returns whether that is news.
    pub fn leave_out(&mut self, id: DiagnosticId) -> bool {
        self.left_out.insert(id)
    }

    pub fn against(&self, id: &DiagnosticId) -> &[Reason] {
        self.reasons.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn leaves_out(&self, id: &DiagnosticId) -> bool {
        self.left_out.contains(id)
    }
}
