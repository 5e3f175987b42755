//! Metric targets that do not say which sort they are.

use serde_json::json;

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening};
use crate::catalog::OLDEST;
use crate::diagnostic::Proposal;
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Place, Tree};

const EXAMPLE: &str = "\
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: memory
        target:
          averageValue: 500Mi
";

pub static RULE: Tightening = Tightening {
    id: "validation/metric-target",
    summary: "An autoscaler's metric has a `target` with no `type`.",
    details: &["autoscaling/v2beta1 told the type from the field that was set, and so does the fix."],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/autoscaling/validation/validation.go",
    since: OLDEST,
    triggers: &[
        &[
            Term::Kind("HorizontalPodAutoscaler"),
            Term::Lacks {
                anchor: "averageUtilization",
                key: "type",
            },
        ],
        &[
            Term::Kind("HorizontalPodAutoscaler"),
            Term::Lacks {
                anchor: "averageValue",
                key: "type",
            },
        ],
        &[
            Term::Kind("HorizontalPodAutoscaler"),
            Term::Lacks {
                anchor: "value",
                key: "type",
            },
        ],
    ],
    searches: &[Search::Object(&["HorizontalPodAutoscaler"], search)],
};

/// Each field of a target, with the type that reads it.
const TYPES: [(&str, &str); 3] = [
    ("averageUtilization", "Utilization"),
    ("averageValue", "AverageValue"),
    ("value", "Value"),
];

fn search(subject: &Subject) -> Vec<Refusal> {
    let tree = subject.tree;
    let mut refusals = Vec::new();
    for source in subject.select("spec.metrics[].*") {
        // A target of the old shape may be the one that counts, which is for `api/half-migrated` to say.
        let is_old_target = |slot: &Id| tree.key(*slot).starts_with("target") && tree.key(*slot) != "target";
        let Some(target) = tree
            .get(source, "target")
            .filter(|_| !tree.entries(source).iter().any(is_old_target))
        else {
            continue;
        };
        let mut set = TYPES
            .iter()
            .filter_map(|(key, name)| Some((tree.slot(target, key)?, *key, *name)));
        let Some((slot, key, name)) = set.next().filter(|_| subject.item_lacks(target, "type")) else {
            continue;
        };
        let refusal = Refusal::new(tree.key_node(slot), "has a metric target with no `type`");
        if set.next().is_some() {
            refusals.push(refusal.advising("It sets several values; name the type of the one that counts."));
            continue;
        }
        let add_type = move |tree: &mut Tree| tree.set(target, "type", &json!(name), Place::Before(key));
        refusals.push(refusal.mended_by(Proposal::safe(), add_type));
    }
    refusals
}
