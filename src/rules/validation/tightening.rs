//! One rule of this family.

use super::refusal::Refusal;
use super::subject::Subject;
use crate::catalog::Version;
use crate::rules::glance::{Glance, KeyInText};
use crate::rules::pod::PodTemplate;
use crate::rules::trigger::Term;

pub struct Tightening {
    pub id: &'static str,
    pub summary: &'static str,
    pub details: &'static [&'static str],
    /// A complete object, which real servers judge.
    pub example: &'static str,
    pub source: &'static str,
    /// The first release that refuses any of it.
    pub since: Version,
    pub triggers: &'static [&'static [Term<'static>]],
    pub searches: &'static [Search],
}

/// A search changes nothing, so a move can ask beforehand what the target would say of its result.
#[derive(Clone, Copy)]
pub enum Search {
    /// In a built-in object of one of these kinds.
    Object(&'static [&'static str], fn(&Subject) -> Vec<Refusal>),
    Pod(fn(&Subject, &PodTemplate) -> Vec<Refusal>),
}

pub const fn glance(key: &str, may_find: fn(KeyInText) -> bool) -> Term<'_> {
    Term::Glance {
        key,
        glance: Glance(may_find),
    }
}

/// For a switch that is not plainly off.
pub fn may_be_true(key: KeyInText) -> bool {
    key.may_be(|value| value != "false")
}

/// For a field that is set in an object, and not described in a schema.
pub fn has_scalar(key: KeyInText) -> bool {
    key.may_be(|_| true)
}
