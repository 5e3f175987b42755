//! One argument of a component, and what is to become of it.

use super::entries::{self, ValueEntry};
use crate::catalog::Component;
use crate::diagnostic::{Finding, Proposal, Site};
use crate::rules::context::{Accepted, Context};
use crate::syntax::action;
use crate::syntax::text::Span;
use crate::syntax::yaml::{Id, Tree};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArgumentChange {
    Remove,
    Rename(String),
    /// The new text of each comma-separated entry of its value, or `None` for one that goes.
    Entries(Vec<Option<String>>),
}

/// A change that is still to be written, and the proposals that call for it.
#[derive(Clone, Debug)]
pub struct ArgumentFix {
    pub change: ArgumentChange,
    pub owners: Vec<Accepted>,
}

impl ArgumentFix {
    /// Hands in a finding whose fix is `change`. `None` unless it is accepted.
    pub fn offer(cx: &mut Context, finding: Finding, proposal: Proposal, change: ArgumentChange) -> Option<Self> {
        let owners = vec![cx.offer(finding, proposal)?];
        Some(Self { change, owners })
    }
}

#[derive(Clone, Debug)]
pub struct Argument {
    /// With dashes for underscores, and none in front.
    pub name: String,
    pub value: Option<String>,
    pub span: Span,
    /// The node that names it; `None` in a script.
    pub node: Option<Id>,
    /// Where the value starts, if it stands in the text as it is.
    pub value_start: Option<usize>,
    pub fix: Option<ArgumentFix>,
}

impl Argument {
    pub fn new(name: &str, value: Option<&str>, span: Span, node: Option<Id>) -> Self {
        Self {
            name: name.trim_start_matches('-').replace('_', "-"),
            value: value.map(str::to_owned),
            span,
            node,
            value_start: None,
            fix: None,
        }
    }

    pub fn entries(&self) -> Vec<ValueEntry<'_>> {
        let mut entries = Vec::new();
        let mut offset = 0;
        for text in entries::split(self.value.as_deref().unwrap_or_default()) {
            let start = offset + text.len() - text.trim_start().len();
            let span = match self.value_start {
                Some(base) => base + start..base + start + text.trim().len(),
                None => self.span.clone(),
            };
            entries.push(ValueEntry { text, span });
            offset += text.len() + 1;
        }
        entries
    }
}

/// The fix that leaves a comma-separated value with these entries. An emptied flag goes with its last entry.
pub fn set_entries(entries: Vec<Option<String>>, owners: Vec<Accepted>) -> Option<ArgumentFix> {
    if owners.is_empty() {
        return None;
    }
    let change = if entries.iter().flatten().all(|entry| entry.trim().is_empty()) {
        ArgumentChange::Remove
    } else {
        ArgumentChange::Entries(entries)
    };
    Some(ArgumentFix { change, owners })
}

/// An argument, as a check sees it.
pub struct ReviewedArgument<'a> {
    pub component: Component,
    pub argument: &'a Argument,
    /// All of the component's arguments, this one included.
    pub all: &'a [Argument],
    /// `None` in a script.
    pub tree: Option<&'a Tree<'a>>,
}

impl ReviewedArgument<'_> {
    pub fn site(&self) -> Site {
        let Argument { node, name, span, .. } = self.argument;
        site(self.tree, *node, name, span.clone())
    }
}

/// In a document the field is that of `node`; in a script it is the flag.
pub(super) fn site(tree: Option<&Tree>, node: Option<Id>, flag: &str, span: Span) -> Site {
    let field = match (tree, node) {
        (Some(tree), Some(node)) => Site::of(tree, node).field,
        _ => format!("--{flag}"),
    };
    Site { span, field }
}

/// Leaves no fix if deleting `text` would break the template that it stands in.
pub fn sparing_actions(proposal: Proposal, text: &str) -> Proposal {
    if action::is_self_contained(text) {
        return proposal;
    }
    proposal.manual_because("Its value holds a template's own logic, so it must be deleted by hand.")
}

/// Reads a value as Go's `ParseBool` does.
pub fn parse_bool(written: &str) -> Option<bool> {
    match written {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}
