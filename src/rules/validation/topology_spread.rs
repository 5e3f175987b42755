//! Spread constraints that older servers did not look into.

use super::refusal::Refusal;
use super::selectors::{odd_labels, odd_values};
use super::subject::Subject;
use super::tightening::{Search, Tightening, glance, has_scalar};
use crate::catalog::Version;
use crate::rules::glance::{KeyInText, Seen};
use crate::rules::lines::Line;
use crate::rules::names::{is_label_key, is_label_value};
use crate::rules::pod::PodTemplate;
use crate::rules::trigger::Term;
use crate::syntax::stand_in;

const EXAMPLE: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: DoNotSchedule
      labelSelector:
        matchLabels: {app: web shop}
  containers:
    - name: web
      image: example.com/web:1
";

const CONSTRAINTS: &str = "topologySpreadConstraints";

pub static RULE: Tightening = Tightening {
    id: "validation/topology-spread",
    summary: "A topology spread constraint has an invalid selector, or a field that it cannot use, which 1.27 \
        refuses.",
    details: &["`minDomains` needs `DoNotSchedule`, and `matchLabelKeys` needs a `labelSelector`."],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/pull/111802",
    since: Version::kubernetes(27),
    triggers: &[
        &[glance(CONSTRAINTS, may_have_odd_label)],
        &[
            Term::KeyWithList(CONSTRAINTS),
            glance("minDomains", has_scalar),
            Term::Text("ScheduleAnyway"),
        ],
        &[
            Term::KeyWithList("matchLabelKeys"),
            Term::Lacks {
                anchor: "matchLabelKeys",
                key: "labelSelector",
            },
        ],
    ],
    searches: &[Search::Pod(search)],
};

/// Every other value in a constraint has the form of a label's value too.
fn may_have_odd_label(key: KeyInText) -> bool {
    let is_odd = |line: Line| match (line.key(), KeyInText::on(key.text, &line)) {
        (Some("topologyKey"), _) => false,
        (Some("key"), Some(entry)) => entry.may_be(|name| !is_label_key(name)),
        (Some(name), Some(entry)) => {
            let is_flow = matches!(entry.value(), Seen::Flow(inside) if !inside.is_empty());
            is_flow || !is_label_key(name) || entry.may_be(|value| !is_label_value(value))
        }
        _ => !is_label_value(line.content.trim_end()) && !stand_in::is_dynamic(line.content),
    };
    match key.value() {
        Seen::Block => {
            key.lines_inside().next().is_some_and(|line| line.opens_item()) && key.lines_inside().any(is_odd)
        }
        Seen::Flow(inside) => !inside.is_empty(),
        Seen::Scalar(_) | Seen::Dynamic => false,
        Seen::Unknown => true,
    }
}

fn search(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    let tree = subject.tree;
    let mut refusals = Vec::new();
    for constraint in tree.items_at(pod.node, "spec.topologySpreadConstraints") {
        if let Some(selector) = tree.get(constraint, "labelSelector") {
            refusals.extend(odd_values(subject, constraint, "labelSelector"));
            refusals.extend(odd_labels(subject, selector));
        }
        if let Some(&(node, _)) = subject.texts(constraint, "minDomains").first()
            && let [(mode, "ScheduleAnyway")] = subject.texts(constraint, "whenUnsatisfiable")[..]
            && subject.stand_together(node, mode)
        {
            refusals.push(Refusal::new(node, "has `minDomains` with `ScheduleAnyway`"));
        }
        if let Some(&key) = tree.items_at(constraint, "matchLabelKeys").first()
            && subject.lacks(constraint, "labelSelector")
        {
            refusals.push(Refusal::new(key, "has `matchLabelKeys` with no `labelSelector`"));
        }
    }
    refusals
}
