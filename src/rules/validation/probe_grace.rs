//! Grace periods that a probe cannot have.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening, glance, has_scalar};
use crate::catalog::Version;
use crate::rules::pod::PodTemplate;
use crate::rules::trigger::Term;

const EXAMPLE: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example.com/web:1
          livenessProbe:
            tcpSocket: {port: 80}
            terminationGracePeriodSeconds: 0
";

const GRACE: &str = "terminationGracePeriodSeconds";

pub static RULE: Tightening = Tightening {
    id: "validation/probe-grace",
    summary: "A probe has a grace period of 0, which 1.25 refuses, or a readiness probe has one at all, which 1.21 \
        does.",
    details: &["Older servers dropped the field, so the fix deletes it."],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/core/validation/validation.go",
    since: Version::kubernetes(21),
    triggers: &[
        &[
            Term::Lacks {
                anchor: GRACE,
                key: "containers",
            },
            glance(GRACE, has_scalar),
            Term::Key("containers"),
        ],
        &[
            Term::Lacks {
                anchor: GRACE,
                key: "containers",
            },
            glance(GRACE, has_scalar),
            Term::Key("initContainers"),
        ],
    ],
    searches: &[Search::Pod(search)],
};

fn search(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    let tree = subject.tree;
    let mut refusals = Vec::new();
    for container in pod.containers(tree) {
        for name in ["livenessProbe", "startupProbe", "readinessProbe"] {
            let Some(probe) = tree.get(container, name) else {
                continue;
            };
            let [(node, seconds)] = subject.texts(probe, GRACE)[..] else {
                continue;
            };
            let since = if name == "readinessProbe" {
                21
            } else if tree.integer(node).is_some_and(|seconds| seconds <= 0) {
                25
            } else {
                continue;
            };
            let refusal = Refusal::new(node, format!("gives a `{name}` a grace period of {seconds}")).since(since);
            refusals.push(refusal.mended_by(subject.safe_fix(), move |tree| {
                tree.take(probe, GRACE);
            }));
        }
    }
    refusals
}
