//! Autoscalers whose target has no API group.

use serde_json::json;

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening, glance};
use crate::catalog::Version;
use crate::diagnostic::Proposal;
use crate::rules::trigger::Term;
use crate::syntax::yaml::Place;

const EXAMPLE: &str = "\
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef:
    kind: Deployment
    name: web
  maxReplicas: 4
";

pub static RULE: Tightening = Tightening {
    id: "validation/scale-target",
    summary: "An autoscaler's `scaleTargetRef` names no API group, which 1.34 refuses.",
    details: &[
        "Only a ReplicationController has none. The fix is unsafe, since such an autoscaler never found its \
         target.",
    ],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/blob/master/pkg/registry/autoscaling/horizontalpodautoscaler/strategy.go",
    since: Version::kubernetes(34),
    triggers: &[
        &[
            Term::Key("scaleTargetRef"),
            Term::Kind("HorizontalPodAutoscaler"),
            Term::Lacks {
                anchor: "kind",
                key: "apiVersion",
            },
        ],
        &[
            Term::Key("scaleTargetRef"),
            Term::Kind("HorizontalPodAutoscaler"),
            glance("apiVersion", |key| key.may_be(lacks_group)),
        ],
    ],
    searches: &[
        Search::Object(&["HorizontalPodAutoscaler"], |subject| Vec::from_iter(check(subject))),
        Search::Object(&["HorizontalPodAutoscaler"], search_described_objects),
    ],
};

fn lacks_group(api: &str) -> bool {
    api.starts_with('/') || api.matches('/').count() != 1
}

/// These may be of the core group.
fn search_described_objects(subject: &Subject) -> Vec<Refusal> {
    let versions = subject.texts(subject.object.node, "spec.metrics[].object.describedObject.apiVersion");
    let malformed = versions.into_iter().filter(|(_, api)| api.matches('/').count() > 1);
    malformed
        .map(|(node, api)| Refusal::new(node, format!("has `{api}` for a metric's `apiVersion`")))
        .collect()
}

fn check(subject: &Subject) -> Option<Refusal> {
    let tree = subject.tree;
    let target = tree.at(subject.object.node, "spec.scaleTargetRef")?;
    let kind_node = tree.get(target, "kind")?;
    let kind = subject
        .text(kind_node)
        .filter(|kind| *kind != "ReplicationController")?;
    let node = match tree.get(target, "apiVersion") {
        Some(api) if subject.text(api).is_some_and(lacks_group) && subject.stand_together(api, kind_node) => api,
        None if subject.lacks(target, "apiVersion") => kind_node,
        _ => return None,
    };
    let refusal =
        Refusal::new(node, format!("names no API group for the {kind} in `scaleTargetRef`")).sparing_existing();
    if !matches!(kind, "Deployment" | "ReplicaSet" | "StatefulSet") {
        return Some(refusal.advising("Write its `apiVersion` in full."));
    }
    let proposal =
        Proposal::safe().unsafe_because("With `apps/v1` the autoscaler finds its target, and starts to scale it.");
    Some(refusal.mended_by(proposal, move |tree| {
        tree.set(target, "apiVersion", &json!("apps/v1"), Place::Before("kind"));
    }))
}
