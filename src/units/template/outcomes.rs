//! What templates make of API versions where no view shows it: in a comparison, a function or part of a line.
//! A fix that changes a version where it is defined must leave all of that as it was.

use std::cell::RefCell;
use std::collections::BTreeSet;

use hashbrown::HashMap;

/// By the source of each action.
#[derive(Default)]
pub struct Outcomes(RefCell<HashMap<String, BTreeSet<String>>>);

impl Outcomes {
    pub fn note(&self, action: &str, outcome: &str) {
        self.0
            .borrow_mut()
            .entry_ref(action)
            .or_default()
            .insert(outcome.to_owned());
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// An action that only one of them has is one that a fix has changed, and the views show it.
    pub fn agree_with(&self, other: &Self) -> bool {
        let (own, other) = (self.0.borrow(), other.0.borrow());
        own.iter()
            .all(|(action, outcomes)| other.get(action).is_none_or(|others| others == outcomes))
    }
}
