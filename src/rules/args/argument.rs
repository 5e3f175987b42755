//! One argument of a component, and what is to become of it.

use super::entries::{self, ValueEntry};
use crate::catalog::Component;
use crate::diagnostic::{Finding, Proposal, Site};
use crate::rules::context::{Accepted, Context};
use crate::rules::limits::Limit;
use crate::rules::marker::has_format_verb;
use crate::rules::scope::Shape;
use crate::syntax::action;
use crate::syntax::stand_in::{EFFECT, STATEMENT, VARIABLE};
use crate::syntax::text::Span;
use crate::syntax::yaml::{Id, Tree};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArgumentChange {
    Remove,
    Rename(String),
    /// The word after a switch becomes its value.
    Join,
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
    /// Where each entry of its value stands; empty if that is not known.
    entry_spans: Vec<Span>,
    /// The best that a fix can be for this argument alone.
    pub limit: Option<Limit>,
    /// k3s or RKE2 adds it to the arguments that it sets itself, and to those of its other files.
    pub is_of_k3s: bool,
    /// A field of a tool stands for it, and is reviewed without the component's other arguments.
    pub is_field: bool,
    /// The word after it, if that is no flag and no value of one.
    pub stray: Option<Stray>,
    /// The same for those that are surely given together. Others may be for another command, or another arm of an `if`.
    pub list: usize,
    pub fix: Option<ArgumentFix>,
}

#[derive(Clone, Debug)]
pub enum Stray {
    /// As in `--switch false`, which turns the switch on. It goes wherever the switch goes.
    MeantAsValue(bool),
    Other,
}

impl Argument {
    pub fn new(name: &str, value: Option<&str>, span: Span, node: Option<Id>) -> Self {
        Self {
            name: name.trim_start_matches('-').replace('_', "-"),
            value: value.map(str::to_owned),
            span,
            node,
            entry_spans: Vec::new(),
            limit: None,
            is_of_k3s: false,
            is_field: false,
            stray: None,
            list: 0,
            fix: None,
        }
    }

    /// `place` says where a part of the value stands.
    pub fn place_entries(&mut self, place: impl Fn(Span) -> Span) {
        let mut offset = 0;
        for text in entries::split(self.value.as_deref().unwrap_or_default()) {
            let start = offset + text.len() - text.trim_start().len();
            self.entry_spans.push(place(start..start + text.trim().len()));
            offset += text.len() + 1;
        }
    }

    pub fn entries(&self) -> Vec<ValueEntry<'_>> {
        let texts = entries::split(self.value.as_deref().unwrap_or_default());
        let spans = self.entry_spans.iter().chain(std::iter::repeat(&self.span)).cloned();
        let entries = texts.into_iter().zip(spans);
        entries.map(|(text, span)| ValueEntry { text, span }).collect()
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
    /// The one of this name that counts, which is the last.
    pub fn last(&self, name: &str) -> Option<&Argument> {
        self.all.iter().rfind(|other| other.name == name)
    }

    /// Whether a variable, a patch or another file may give the component more flags.
    pub fn may_have_unseen_flags(&self, cx: &Context) -> bool {
        let scope = &cx.scope;
        let is_part = scope.shape != Shape::Whole || scope.is_patched || scope.may_be_patch || self.argument.is_of_k3s;
        let is_doubt = |limit: &Limit| *limit != Limit::ReplacesMachines;
        is_part || self.tree.is_none() || cx.template.is_some() || scope.limits.iter().any(is_doubt)
    }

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

/// Leaves no fix if deleting `text` would break the template that it stands in, or lose what an expansion does.
pub fn sparing_actions(proposal: Proposal, text: &str) -> Proposal {
    if text.contains(EFFECT) {
        return proposal.manual_because(
            "Its value runs a command, sets a variable or stands for several words, so it must be deleted by hand.",
        );
    }
    if action::is_self_contained(text) && !text.contains(STATEMENT) {
        return if ends_in_loose_variable(text) {
            proposal.unsafe_because("The variable at its end may hold further arguments, which would go with it.")
        } else if has_format_verb(text) {
            proposal.unsafe_because("If `printf` fills its value in, that argument must go too.")
        } else {
            proposal
        };
    }
    proposal.manual_because("Its value holds a template's own logic, so it must be deleted by hand.")
}

/// As in `2m$EXTRA`, where the value is whole without the variable; in `/var/log/$NAME` it is not.
fn ends_in_loose_variable(text: &str) -> bool {
    let before = text.strip_suffix(VARIABLE).unwrap_or_default();
    !before.is_empty() && !before.ends_with(['/', ':', '.', '-', '_', '='])
}

/// Reads a value as Go's `ParseBool` does.
pub fn parse_bool(written: &str) -> Option<bool> {
    match written {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}
