//! Links of a kustomization that lead nowhere. Only a kustomize tree can see them.

use crate::catalog::OLDEST;
use crate::diagnostic::{Finding, Site};
use crate::rules::rule::{Rule, Triggers};
use crate::syntax::text::Span;

pub static RULE: Rule = Rule {
    id: "file/broken-reference",
    summary: "A kustomization names a file that does not exist, or leads back to itself.",
    details: &[],
    example: None,
    sources: &["https://kubectl.docs.kubernetes.io/references/kustomize/kustomization/resource/"],
    applies_from: OLDEST,
    triggers: Triggers::None,
    checks: &[],
};

pub fn missing(span: Span, written: &str) -> Finding {
    finding(span, written, "does not exist")
}

pub fn circular(span: Span, written: &str) -> Finding {
    finding(span, written, "leads back here")
}

fn finding(span: Span, written: &str, problem: &str) -> Finding {
    let headline =
        format!("`{written}` {problem}, so kustomize cannot build this, and what it would bring in was not checked.");
    Finding::warning(RULE.id, Site::text(span), headline)
}
