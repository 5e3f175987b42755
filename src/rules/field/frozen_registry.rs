//! Images from k8s.gcr.io.

use crate::catalog::Version;
use crate::diagnostic::{Finding, Proposal, Site};
use crate::rules::context::Context;
use crate::rules::objects::Object;
use crate::rules::pod::PodTemplate;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Tree};

/// The docs show it before and after its fix, and a test makes sure that the rule reports it.
const EXAMPLE: &str = "\
apiVersion: apps/v1
kind: Deployment
spec:
  template:
    spec:
      containers:
        - image: k8s.gcr.io/pause:3.9
";

pub static RULE: Rule = Rule {
    id: "field/frozen-registry",
    summary: "An image comes from k8s.gcr.io, which is frozen.",
    details: &[],
    example: Some(EXAMPLE),
    sources: &["https://github.com/kubernetes/kubernetes/pull/109938"],
    applies_from: Version::kubernetes(25),
    // A document that does not hold this text is not parsed for this rule.
    triggers: Triggers::Any(&[&[Term::Text(OLD)]]),
    // The driver finds these places, and knows what holds a fix back in each: in a pod template, it is unsafe.
    checks: &[Check::Pod(check_pod), Check::BuiltIn(check_kubeadm)],
};

const OLD: &str = "k8s.gcr.io";
const NEW: &str = "registry.k8s.io";

fn check_pod(cx: &mut Context, tree: &mut Tree, pod: &PodTemplate) {
    for container in pod.containers(tree) {
        if let Some(image) = tree.get(container, "image") {
            check_image(cx, tree, pod.object, image, Proposal::safe());
        }
    }
}

fn check_kubeadm(cx: &mut Context, tree: &mut Tree, object: &Object) {
    if object.kind == "ClusterConfiguration"
        && let Some(repository) = tree.get(object.node, "imageRepository")
    {
        let proposal = Proposal::safe().unsafe_because("Nodes must be able to pull from the new registry.");
        check_image(cx, tree, object, repository, proposal);
    }
}

fn check_image(cx: &mut Context, tree: &mut Tree, object: &Object, image: Id, proposal: Proposal) {
    let Some(path) = tree.str(image).and_then(|text| text.strip_prefix(OLD)) else {
        return;
    };
    if !path.is_empty() && !path.starts_with('/') {
        return;
    }
    let label = object.label();
    let headline = format!("{label} pulls from {OLD}, which is frozen and gets no new images; use {NEW}.");
    let finding = Finding::deprecation(RULE.id, Site::of(tree, image), headline).since(RULE.applies_from);
    // A fix is made in the tree and then proposed, which takes it back unless it is accepted.
    tree.set_text(image, &format!("{NEW}{path}"));
    cx.propose(tree, finding, proposal);
}
