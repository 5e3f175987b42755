//! A `serviceName` that is not a DNS label.

use crate::catalog::Version;
use crate::diagnostic::{Finding, Site};
use crate::rules::context::Context;
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::sources;
use crate::rules::trigger::{Term, is_dns_label};
use crate::syntax::stand_in;
use crate::syntax::yaml::Tree;

const EXAMPLE: &str = "\
apiVersion: apps/v1
kind: StatefulSet
spec:
  serviceName: db.internal
";

pub static RULE: Rule = Rule {
    id: "field/statefulset-service-name",
    summary: "A StatefulSet's `serviceName` is not a DNS label, so from 1.33 it cannot be created.",
    details: &[],
    example: Some(EXAMPLE),
    sources: &[sources::RELEASE_NOTES_1_33],
    applies_from: Version::kubernetes(33),
    triggers: Triggers::Any(&[
        &[Term::KeyWithOddName("serviceName"), Term::Kind("StatefulSet")],
        &[Term::Kind("StatefulSet"), Term::Key("serviceName"), Term::Text("None")],
    ]),
    checks: &[Check::BuiltIn(check)],
};

fn check(cx: &mut Context, tree: &mut Tree, object: &Object) {
    if object.kind != "StatefulSet" {
        return;
    }
    let Some(node) = tree.at(object.node, "spec.serviceName") else {
        return;
    };
    let Some(name) = tree.str(node) else { return };
    if name.is_empty() || is_dns_label(name.as_bytes()) || stand_in::is_dynamic(name) {
        return;
    }
    let headline = format!(
        "{} has the `serviceName` `{name}`, which is not a DNS label, so from 1.33 it cannot be created.",
        object.label()
    );
    let finding = Finding::error(RULE.id, Site::of(tree, node), headline).since(RULE.applies_from);
    cx.report(finding.advising("The field is immutable: create the StatefulSet anew with a valid name."));
}
