//! What the rules make of one document.

use super::draft::{Fault, Tie};
use crate::rules::Review;
use crate::syntax::yaml::Tree;

/// A document as the rules left it.
pub struct Reviewed<'t> {
    pub tree: Tree<'t>,
    pub review: Review,
    /// These come from the texts inside its strings, and from its aliases.
    pub faults: Vec<Fault>,
    pub ties: Vec<Tie>,
}
