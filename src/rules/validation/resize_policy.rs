//! Containers that ask to be restarted for a resize, and cannot be.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening};
use crate::catalog::Version;
use crate::rules::pod::PodTemplate;
use crate::rules::trigger::Term;
use crate::syntax::yaml::Id;

const EXAMPLE: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  restartPolicy: Never
  containers:
    - name: web
      image: example.com/web:1
      resizePolicy:
        - {resourceName: memory, restartPolicy: RestartContainer}
";

pub static RULE: Tightening = Tightening {
    id: "validation/resize-policy",
    summary: "A container that is never restarted has the resize policy `RestartContainer`.",
    details: &[
        "1.33 refuses it in a pod whose `restartPolicy` is Never, and 1.36 in an init container that is no \
         sidecar.",
    ],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/core/validation/validation.go",
    since: Version::kubernetes(33),
    triggers: &[&[Term::KeyWithList("resizePolicy"), Term::Text("RestartContainer")]],
    searches: &[Search::Pod(search)],
};

const ADVICE: &str = "Write `NotRequired`, or delete the entry.";

fn search(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    let tree = subject.tree;
    let mut refusals = Vec::new();
    if let [(never, "Never")] = subject.texts(pod.node, "spec.restartPolicy")[..] {
        for container in tree.items_at(pod.node, "spec.containers") {
            for node in restarts(subject, container).filter(|node| subject.stand_together(*node, never)) {
                let problem = "has the resize policy `RestartContainer` with `restartPolicy: Never`";
                refusals.push(Refusal::new(node, problem).advising(ADVICE));
            }
        }
    }
    for container in tree.items_at(pod.node, "spec.initContainers") {
        for node in restarts(subject, container).filter(|_| subject.lacks(container, "restartPolicy")) {
            let refusal = Refusal::new(node, "has the resize policy `RestartContainer` in an init container");
            refusals.push(refusal.since(36).advising(ADVICE).sparing_existing());
        }
    }
    refusals
}

fn restarts(subject: &Subject, container: Id) -> impl Iterator<Item = Id> {
    let policies = subject.texts(container, "resizePolicy[].restartPolicy").into_iter();
    policies.filter_map(|(node, policy)| (policy == "RestartContainer").then_some(node))
}
