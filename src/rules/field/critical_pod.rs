//! The annotation that marked a pod critical, before there were priority classes.

use serde_json::json;

use crate::catalog::Version;
use crate::diagnostic::{Finding, Proposal, Site};
use crate::rules::context::Context;
use crate::rules::emptied::drop_if_empty;
use crate::rules::pod::PodTemplate;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::scope::Shape;
use crate::rules::trigger::Term;
use crate::syntax::stand_in::{Lookup, Sight};
use crate::syntax::yaml::{Place, Tree};

const EXAMPLE: &str = "\
apiVersion: apps/v1
kind: DaemonSet
spec:
  template:
    metadata:
      annotations:
        scheduler.alpha.kubernetes.io/critical-pod: \"\"
    spec:
      containers:
        - name: agent
";

pub static RULE: Rule = Rule {
    id: "field/critical-pod",
    summary: "A pod is marked critical by an annotation that does nothing since 1.16, and has no priority class.",
    details: &[],
    example: Some(EXAMPLE),
    sources: &["https://github.com/kubernetes/kubernetes/pull/80342"],
    applies_from: Version::kubernetes(16),
    triggers: Triggers::Any(&[&[Term::Text(ANNOTATION)]]),
    checks: &[Check::Pod(check)],
};

const ANNOTATION: &str = "scheduler.alpha.kubernetes.io/critical-pod";
const CLASS: &str = "system-cluster-critical";

fn check(cx: &mut Context, tree: &mut Tree, pod: &PodTemplate) {
    let Some(metadata) = tree.get(pod.node, "metadata") else {
        return;
    };
    let Some(annotations) = tree.get(metadata, "annotations") else {
        return;
    };
    let Some(slot) = tree.slot(annotations, ANNOTATION) else {
        return;
    };
    let Some(spec) = tree.get(pod.node, "spec") else { return };
    if cx.scope.shape != Shape::Whole || tree.lookup(spec, "priorityClassName") != Lookup::Absent {
        return;
    }
    let headline = format!(
        "{} is marked critical by an annotation that does nothing since 1.16; use `priorityClassName: {CLASS}`.",
        pod.object.label()
    );
    let site = Site::of(tree, tree.key_node(slot));
    let finding = Finding::deprecation(RULE.id, site, headline).since(RULE.applies_from);
    tree.take(annotations, ANNOTATION);
    drop_if_empty(tree, metadata, "annotations");
    tree.set(spec, "priorityClassName", &json!(CLASS), Place::Before("containers"));
    cx.propose(tree, finding, Proposal::safe());
}
