//! What is noted while a template is evaluated with every arm taken, to answer questions about it later.

use hashbrown::{HashMap, HashSet};

use crate::diagnostic::Position;
use crate::rules::Stability;
use crate::syntax::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    /// All that counts is whether the value is empty.
    Tested,
    /// It is printed, compared or handed to a function.
    Used,
}

/// One look at the values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Read {
    /// The keys below `.Values`; `""` stands for any item or entry.
    pub path: Vec<String>,
    pub usage: Usage,
    /// The action or block of the template itself that leads to it, through however many named templates.
    pub site: Span,
}

/// What one action that prints depends on, wherever it was reached from.
#[derive(Clone, Copy, Debug, Default)]
pub struct ActionFacts {
    pub stability: Stability,
    /// If it reads a variable: where the last of them was last assigned. `$` counts as assigned at the start.
    pub last_assignment: Option<usize>,
}

/// All that one template reads.
pub type Trace = HashSet<Read>;

/// By the start of each action.
pub type Facts = HashMap<Position, ActionFacts>;
