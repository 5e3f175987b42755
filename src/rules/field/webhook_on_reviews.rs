//! Admission webhooks for requests that no longer reach them.

use crate::catalog::Version;
use crate::diagnostic::{Finding, Site};
use crate::rules::context::Context;
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::select::select;
use crate::rules::sources;
use crate::rules::trigger::Term;
use crate::syntax::yaml::Tree;

const EXAMPLE: &str = "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
webhooks:
  - clientConfig: {url: \"https://example.com\"}
    rules: [{resources: [tokenreviews]}]
";

pub static RULE: Rule = Rule {
    id: "field/webhook-on-reviews",
    summary: "An admission webhook intercepts token or access reviews, for which 1.37 no longer calls it.",
    details: &[],
    example: Some(EXAMPLE),
    sources: &[sources::RELEASE_NOTES_1_37],
    applies_from: Version::kubernetes(37),
    triggers: Triggers::Any(&[&[Term::Key("webhooks"), Term::Text("reviews")]]),
    checks: &[Check::BuiltIn(check)],
};

fn check(cx: &mut Context, tree: &mut Tree, object: &Object) {
    if !matches!(
        object.kind.as_str(),
        "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration"
    ) {
        return;
    }
    for resource in select(tree, object.node, "webhooks[].rules[].resources[]") {
        let Some(name) = tree.str(resource).filter(|name| is_review(name)) else {
            continue;
        };
        let headline = format!(
            "{} intercepts `{name}`, but from 1.37 admission webhooks are not called for token and access reviews.",
            object.label()
        );
        cx.report(Finding::warning(RULE.id, Site::of(tree, resource), headline).since(RULE.applies_from));
    }
}

fn is_review(resource: &str) -> bool {
    matches!(
        resource,
        "tokenreviews" | "selfsubjectreviews" | "selfsubjectrulesreviews"
    ) || resource.ends_with("subjectaccessreviews")
}
