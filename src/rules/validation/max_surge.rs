//! DaemonSets that roll both ways at once.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening, glance};
use crate::catalog::Version;
use crate::rules::emptied::drop_if_empty;
use crate::rules::trigger::Term;
use crate::syntax::yaml::Id;

const EXAMPLE: &str = "\
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: web
spec:
  updateStrategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example.com/web:1
";

pub static RULE: Tightening = Tightening {
    id: "validation/max-surge",
    summary: "A DaemonSet has a `maxSurge` while `maxUnavailable` is not 0, which 1.22 refuses.",
    details: &["Older servers dropped `maxSurge`, so the fix deletes it. `maxUnavailable` is 1 unless it is set."],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/apps/validation/validation.go",
    since: Version::kubernetes(22),
    triggers: &[&[
        glance("maxSurge", |key| key.may_be(|value| value != "0")),
        Term::Kind("DaemonSet"),
    ]],
    searches: &[Search::Object(&["DaemonSet"], search)],
};

fn search(subject: &Subject) -> Vec<Refusal> {
    Vec::from_iter(check(subject))
}

fn check(subject: &Subject) -> Option<Refusal> {
    let tree = subject.tree;
    let strategy = tree.at(subject.object.node, "spec.updateStrategy")?;
    let rolling = tree.get(strategy, "rollingUpdate")?;
    let surge = tree
        .get(rolling, "maxSurge")
        .filter(|node| is_positive(subject, *node))?;
    let is_rolling = match tree.get(strategy, "type") {
        Some(node) => subject.text(node) == Some("RollingUpdate"),
        None => subject.lacks(strategy, "type") && subject.object.api != "extensions/v1beta1",
    };
    let takes_pods_down = match tree.get(rolling, "maxUnavailable") {
        Some(node) => is_positive(subject, node) && subject.stand_together(node, surge),
        None => subject.lacks(rolling, "maxUnavailable"),
    };
    if !is_rolling || !takes_pods_down {
        return None;
    }
    let refusal = Refusal::new(surge, "has a `maxSurge` while `maxUnavailable` is not 0")
        .advising("Older servers dropped `maxSurge`; to use it, set `maxUnavailable: 0`.");
    Some(refusal.mended_by(subject.safe_fix(), move |tree| {
        tree.take(rolling, "maxSurge");
        drop_if_empty(tree, strategy, "rollingUpdate");
    }))
}

/// Whether it is a number or a percentage above 0.
fn is_positive(subject: &Subject, node: Id) -> bool {
    let number = subject
        .canonical(node)
        .and_then(|text| text.trim_end_matches('%').parse::<u32>().ok());
    number.is_some_and(|number| number > 0)
}
