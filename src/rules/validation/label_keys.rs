//! `matchLabelKeys` that clash with the rest of their term.

use hashbrown::HashSet;

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening};
use crate::catalog::Version;
use crate::rules::emptied::drop_if_empty;
use crate::rules::pod::PodTemplate;
use crate::rules::select::select;
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Tree};

const EXAMPLE: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels: {app: web}
          matchLabelKeys: [app]
  containers:
    - name: web
      image: example.com/web:1
";

const MATCH: &str = "matchLabelKeys";
const MISMATCH: &str = "mismatchLabelKeys";

pub static RULE: Tightening = Tightening {
    id: "validation/label-keys",
    summary: "A label of the pod stands both in `matchLabelKeys` and in the selector beside it, which 1.27 refuses in \
        a spread constraint and 1.31 in an affinity.",
    details: &[
        "A server may take such a template, and then refuses its pods. An affinity also needs a `labelSelector` beside \
         its keys, and takes no key in both `matchLabelKeys` and `mismatchLabelKeys`.",
    ],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/core/validation/validation.go",
    since: Version::kubernetes(27),
    triggers: &[&[Term::KeyWithList(MATCH)], &[Term::KeyWithList(MISMATCH)]],
    searches: &[Search::Pod(search)],
};

fn search(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    let tree = subject.tree;
    let mut refusals = Vec::new();
    for constraint in tree.items_at(pod.node, "spec.topologySpreadConstraints") {
        refusals.extend(overlaps(subject, pod, constraint));
    }
    let mut terms = select(
        tree,
        pod.node,
        "spec.affinity.*.requiredDuringSchedulingIgnoredDuringExecution[]",
    );
    terms.extend(select(tree, pod.node, "spec.affinity.*.*[].podAffinityTerm"));
    for term in terms {
        let found = overlaps(subject, pod, term)
            .into_iter()
            .chain(contradictions(subject, term));
        refusals.extend(found.map(|refusal| refusal.since(31)));
    }
    refusals
}

fn overlaps(subject: &Subject, pod: &PodTemplate, term: Id) -> Vec<Refusal> {
    let tree = subject.tree;
    let (Some(list), Some(labels)) = (tree.get(term, MATCH), tree.at(pod.node, "metadata.labels")) else {
        return Vec::new();
    };
    let match_labels = tree.at(term, "labelSelector.matchLabels");
    let expressions = subject.texts(term, "labelSelector.matchExpressions[].key");
    let mut refusals = Vec::new();
    for &slot in tree.slots(list) {
        let node = tree.value(slot);
        let Some(key) = subject.text(node) else { continue };
        let Some(label) = tree.get(labels, key) else { continue };
        let selected = match_labels.and_then(|map| tree.get(map, key));
        let in_expression = || expressions.iter().find(|(_, own)| *own == key).map(|(own, _)| *own);
        if !selected
            .or_else(in_expression)
            .is_some_and(|other| subject.stand_together(node, other))
        {
            continue;
        }
        let refusal = Refusal::new(node, format!("has `{key}` both in `{MATCH}` and in its selector"));
        let only_repeats = selected.is_some_and(|value| tree.str(value) == tree.str(label));
        refusals.push(if only_repeats {
            refusal.mended_by(subject.safe_fix(), move |tree: &mut Tree| {
                tree.remove_slot(list, slot);
                drop_if_empty(tree, term, MATCH);
            })
        } else {
            refusal.advising("Keep one of the two.")
        });
    }
    refusals
}

fn contradictions(subject: &Subject, term: Id) -> Vec<Refusal> {
    let matched = subject.texts(term, "matchLabelKeys[]");
    let mismatched = subject.texts(term, "mismatchLabelKeys[]");
    if let Some(&(node, _)) = matched.first().or(mismatched.first())
        && subject.lacks(term, "labelSelector")
    {
        return vec![Refusal::new(node, "has label keys with no `labelSelector`")];
    }
    let Some(&(first, _)) = matched.first() else {
        return Vec::new();
    };
    let matched: HashSet<&str> = matched.into_iter().map(|(_, key)| key).collect();
    let mut refusals = Vec::new();
    for (node, key) in mismatched {
        if matched.contains(key) && subject.stand_together(node, first) {
            refusals.push(Refusal::new(
                node,
                format!("has `{key}` both in `{MATCH}` and in `{MISMATCH}`"),
            ));
        }
    }
    refusals
}
