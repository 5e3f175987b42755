//! The old and the new annotation for topology-aware routing, at odds.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening};
use crate::catalog::Version;
use crate::rules::trigger::Term;

const EXAMPLE: &str = "\
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations:
    service.kubernetes.io/topology-aware-hints: auto
    service.kubernetes.io/topology-mode: Auto
spec:
  ports:
    - port: 80
";

const OLD: &str = "service.kubernetes.io/topology-aware-hints";
const NEW: &str = "service.kubernetes.io/topology-mode";

pub static RULE: Tightening = Tightening {
    id: "validation/topology-annotations",
    summary: "A Service's two topology annotations differ, if only in case, which 1.27 refuses.",
    details: &["Older servers read only `topology-aware-hints`, so the fix gives its value to `topology-mode`."],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/pull/116522",
    since: Version::kubernetes(27),
    triggers: &[&[Term::Text(OLD), Term::Text(NEW)]],
    searches: &[Search::Object(&["Service"], |subject| Vec::from_iter(check(subject)))],
};

fn check(subject: &Subject) -> Option<Refusal> {
    let tree = subject.tree;
    let annotations = tree.at(subject.object.node, "metadata.annotations")?;
    let (old, new) = (tree.get(annotations, OLD)?, tree.get(annotations, NEW)?);
    let (hints, mode) = (subject.text(old)?.to_owned(), subject.text(new)?);
    if hints == mode || !subject.stand_together(old, new) {
        return None;
    }
    let mut proposal = subject.safe_fix();
    if !hints.eq_ignore_ascii_case(mode) {
        proposal.add_doubt("The old annotation's value wins, as it did.");
    }
    let refusal = Refusal::new(
        new,
        format!("has `topology-mode: {mode}` beside `topology-aware-hints: {hints}`"),
    );
    Some(refusal.mended_by(proposal, move |tree| tree.set_text(new, &hints)))
}
