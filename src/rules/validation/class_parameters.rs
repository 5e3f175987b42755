//! Parameters of an IngressClass whose namespace and scope disagree.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening};
use crate::catalog::Version;
use crate::rules::trigger::Term;

const EXAMPLE: &str = "\
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: edge
spec:
  controller: example.com/edge
  parameters:
    kind: ConfigMap
    name: edge
    namespace: edge
";

pub static RULE: Tightening = Tightening {
    id: "validation/class-parameters",
    summary: "An IngressClass's `parameters` have one of `namespace` and `scope: Namespace` without the other, which \
        1.22 refuses.",
    details: &["Older servers dropped both fields. What was meant is not clear, so there is no fix."],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/networking/validation/validation.go",
    since: Version::kubernetes(22),
    triggers: &[&[Term::Kind("IngressClass"), Term::Key("parameters")]],
    searches: &[Search::Object(&["IngressClass"], |subject| {
        Vec::from_iter(check(subject))
    })],
};

fn check(subject: &Subject) -> Option<Refusal> {
    let tree = subject.tree;
    let parameters = tree.at(subject.object.node, "spec.parameters")?;
    let scope = tree.get(parameters, "scope");
    let Some(namespace) = tree.get(parameters, "namespace") else {
        let scope = scope.filter(|scope| subject.text(*scope) == Some("Namespace"))?;
        let refusal = Refusal::new(scope, "has parameters with `scope: Namespace` and no `namespace`");
        return subject.lacks(parameters, "namespace").then_some(refusal);
    };
    let is_for_cluster = match scope {
        Some(scope) => subject.text(scope) == Some("Cluster") && subject.stand_together(namespace, scope),
        None => subject.lacks(parameters, "scope"),
    };
    let refusal = Refusal::new(namespace, "has parameters with a `namespace` and the scope Cluster");
    is_for_cluster.then(|| refusal.advising("Write `scope: Namespace`, or delete the namespace."))
}
