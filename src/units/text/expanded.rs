//! A here-document of YAML as the shell hands it on.
//!
//! A fix is made in the text as it is written. It is safe if, for each value that the script gives a variable, filling
//! in the fixed text gives what fixing the filled-in text gives. What is still unknown must only fill in a scalar.

use hashbrown::HashSet;
use serde_json::Value;

use super::known_values::{Filled, KnownValues};
use super::places;
use crate::diagnostic::{Applicability, Decision, Diagnostic, Proposal, Reason, Severity};
use crate::rules::{Scope, SourceMap};
use crate::syntax::text::Span;
use crate::syntax::yaml::{self, Tree};
use crate::units::reviewer::{EmbeddedDraft, Reviewer};

const DEPENDS_ON_VALUE: Reason = Reason::fixed(
    Applicability::Unsafe,
    "With a value that the script gives a variable in this text, the fix would have to be another.",
);
const IN_VALUE: &str = "It stands in the value of a variable, so change it where that is set.";

struct FilledSource<'f> {
    outer: &'f dyn SourceMap,
    filled: &'f Filled,
}

impl SourceMap for FilledSource<'_> {
    fn span_in_file(&self, span: &Span) -> Span {
        self.outer.span_in_file(&self.filled.source_of(span))
    }

    fn text_in_file(&self, text: String) -> String {
        self.outer.text_in_file(text)
    }
}

pub(super) struct Expanded<'e> {
    pub reviewer: &'e Reviewer<'e>,
    pub source_map: &'e dyn SourceMap,
    pub scope: &'e Scope,
    pub known: &'e KnownValues,
    pub text: &'e str,
    /// What has been taken off each of its lines.
    pub indentation: &'e str,
}

impl Expanded<'_> {
    /// `draft` is that of the text as it is written, and gets the errors that only a value shows. Returns what speaks
    /// against its edits.
    pub fn review(&self, draft: &mut EmbeddedDraft) -> Option<Reason> {
        let mut objection = None;
        for (way, old) in self.known.fillings(self.text, self.indentation) {
            let source_map = FilledSource {
                outer: self.source_map,
                filled: &old,
            };
            let of_filled = old
                .has_values()
                .then(|| self.reviewer.embedded(&old.text, &source_map, self.scope));
            if let Some(edited) = draft.edited.as_ref().filter(|_| objection.is_none()) {
                let new = self.known.fill(edited, self.indentation, way).text;
                let meant = of_filled.as_ref().map(|own| own.edited.as_ref().unwrap_or(&old.text));
                objection = only_in(&old.text, &new)
                    .find_map(places::doubt_of_expansions)
                    .or_else(|| {
                        let is_as_meant = meant.is_none_or(|meant| reads_as(&old.text, &new, meant));
                        (!is_as_meant).then_some(DEPENDS_ON_VALUE)
                    });
            }
            if let Some(of_filled) = of_filled {
                add_errors_of_values(&mut draft.diagnostics, of_filled.diagnostics);
            }
        }
        objection
    }
}

fn documents(text: &str) -> impl Iterator<Item = &str> {
    yaml::documents(text).map(|span| &text[span])
}

/// The documents of a text that another lacks.
fn only_in<'t>(text: &'t str, other: &'t str) -> impl Iterator<Item = &'t str> {
    let others: HashSet<&str> = documents(other).collect();
    documents(text).filter(move |document| !others.contains(document))
}

/// Whether each document that has changed from `old` to `new` is one of `meant`.
fn reads_as(old: &str, new: &str, meant: &str) -> bool {
    let data = |document: &str| -> Option<Value> {
        let tree = Tree::parse(document).ok()?;
        tree.data(tree.root())
    };
    let differing = only_in(meant, new).filter_map(data);
    let meant_data: HashSet<String> = differing.map(|data| data.to_string()).collect();
    let same: HashSet<&str> = documents(meant).collect();
    only_in(new, old).all(|document| {
        same.contains(document) || data(document).is_some_and(|data| meant_data.contains(&data.to_string()))
    })
}

fn add_errors_of_values(all: &mut Vec<Diagnostic>, of_filled: Vec<Diagnostic>) {
    let mut told: HashSet<_> = all.iter().map(|one| one.finding.headline.clone()).collect();
    for mut diagnostic in of_filled {
        let finding = &diagnostic.finding;
        let is_of_argument = ["flag/", "gate/"].iter().any(|family| finding.rule.starts_with(family));
        if is_of_argument && finding.severity == Severity::Error && told.insert(finding.headline.clone()) {
            diagnostic.proposal = Proposal::none().manual_because(IN_VALUE);
            diagnostic.decision = Decision::NoFix;
            all.push(diagnostic);
        }
    }
}
