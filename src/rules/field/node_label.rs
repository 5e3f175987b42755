//! Node labels that were renamed.

use super::node_selectors::{RenamedLabel, Renaming};
use crate::catalog::OLDEST;
use crate::rules::context::Context;
use crate::rules::objects::Object;
use crate::rules::pod::PodTemplate;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::trigger::Term;
use crate::syntax::yaml::Tree;

const EXAMPLE: &str = "\
apiVersion: apps/v1
kind: Deployment
spec:
  template:
    spec:
      nodeSelector:
        beta.kubernetes.io/os: linux
";

pub static RULE: Rule = Rule {
    id: "field/node-label",
    summary: "A selector names a deprecated `beta.kubernetes.io` or `failure-domain` node label.",
    details: &[],
    example: Some(EXAMPLE),
    sources: &["https://github.com/kubernetes/kubernetes/pull/96033"],
    applies_from: OLDEST,
    triggers: Triggers::Any(&[
        &[Term::Text("beta.kubernetes.io/os")],
        &[Term::Text("beta.kubernetes.io/arch")],
        &[Term::Text("beta.kubernetes.io/instance-type")],
        &[Term::Text("failure-domain.beta.kubernetes.io/")],
    ]),
    checks: &[
        Check::Pod(check_pod),
        Check::BuiltIn(check_storage),
        Check::Object(check_custom_resource),
    ],
};

static RENAMING: Renaming = Renaming {
    labels: &[
        RenamedLabel::new("beta.kubernetes.io/os", "kubernetes.io/os", 14),
        RenamedLabel::new("beta.kubernetes.io/arch", "kubernetes.io/arch", 14),
        RenamedLabel::new(
            "beta.kubernetes.io/instance-type",
            "node.kubernetes.io/instance-type",
            17,
        ),
        RenamedLabel::new(
            "failure-domain.beta.kubernetes.io/zone",
            "topology.kubernetes.io/zone",
            17,
        ),
        RenamedLabel::new(
            "failure-domain.beta.kubernetes.io/region",
            "topology.kubernetes.io/region",
            17,
        ),
    ],
    finding: |_, label, object, site| label.deprecation(RULE.id, object, site),
};

fn check_pod(cx: &mut Context, tree: &mut Tree, pod: &PodTemplate) {
    RENAMING.check_pod(cx, tree, pod);
}

fn check_storage(cx: &mut Context, tree: &mut Tree, object: &Object) {
    RENAMING.check_storage(cx, tree, object);
}

fn check_custom_resource(cx: &mut Context, tree: &mut Tree, object: &Object) {
    // Most objects that are parsed name none of the labels, and need no walk.
    if tree.text()[tree.span(object.node)].contains("beta.kubernetes.io") {
        RENAMING.check_custom_resource(cx, tree, object);
    }
}
