//! Deletion costs that are no number.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening, glance};
use crate::catalog::Version;
use crate::rules::pod::PodTemplate;

const EXAMPLE: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations:
    controller.kubernetes.io/pod-deletion-cost: high
spec:
  containers:
    - name: web
      image: example.com/web:1
";

const ANNOTATION: &str = "controller.kubernetes.io/pod-deletion-cost";

pub static RULE: Tightening = Tightening {
    id: "validation/deletion-cost",
    summary: "A pod's deletion cost is no plain 32-bit integer, which 1.22 refuses.",
    details: &[],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/blob/master/pkg/api/pod/util.go",
    since: Version::kubernetes(22),
    triggers: &[&[glance("pod-deletion-cost", |key| key.may_be(|cost| !is_cost(cost)))]],
    searches: &[Search::Pod(|subject, pod| Vec::from_iter(check(subject, pod)))],
};

fn check(subject: &Subject, pod: &PodTemplate) -> Option<Refusal> {
    let annotations = subject.tree.at(pod.node, "metadata.annotations")?;
    let node = subject.tree.get(annotations, ANNOTATION)?;
    let cost = subject.text(node).filter(|cost| !is_cost(cost))?;
    let refusal = Refusal::new(node, format!("has the deletion cost `{cost}`"));
    Some(
        refusal
            .advising("Write a 32-bit integer, with no plus sign or leading zero.")
            .sparing_existing(),
    )
}

fn is_cost(cost: &str) -> bool {
    cost.parse::<i32>().is_ok() && (cost == "0" || !cost.starts_with(['+', '0']))
}
