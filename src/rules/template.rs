//! What a rule can ask about the template behind a view. Spans and offsets are the document's own.

use crate::syntax::text::Span;
use crate::syntax::yaml::{Id, Tree};

/// What is known of the text that the actions of a scalar print.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Printed {
    /// One action, which puts quotes around it. A guard can test what is inside them.
    Quoted,
    /// One action, which prints an integer.
    Integer,
    /// One action, which a guard can test.
    Testable,
    Unknown,
}

/// Whether printed text changes from one version of the chart or the app to the next, or from install to install.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stability {
    #[default]
    Stable,
    /// It comes from a named template or a variable that is out of sight.
    Unknown,
    Varies,
}

/// What the chart's default values put in a hole.
#[derive(Clone, Debug, Default)]
pub struct Filling {
    /// The keys that it sets, if it is a map.
    pub keys: Vec<String>,
    /// It holds no scalar.
    pub is_empty: bool,
}

pub trait Template {
    fn printed(&self, scalar: &str) -> Printed;

    fn stability(&self, span: &Span) -> Stability;

    /// Whether a copy of `span`, put in front of the key at `offset`, would print the same whenever either is printed.
    fn can_be_copied(&self, span: &Span, offset: usize) -> bool;

    /// Whether `span` comes from a named template that prints more entries for other values.
    fn may_have_unseen_siblings(&self, span: &Span) -> bool;

    /// Whether, for some values, the template prints `other` but not `span`.
    fn is_optional(&self, span: &Span, other: &Span) -> bool;

    /// Whether an arm that this view does not take writes `key` into this map.
    fn another_arm_writes(&self, tree: &Tree, map: Id, key: &str) -> bool;

    /// `None` for a hole that is not filled from the chart's values.
    fn filling(&self, hole: usize) -> Option<Filling>;
}
