//! Containers that use a claim which their pod does not declare.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening};
use crate::catalog::Version;
use crate::rules::pod::PodTemplate;
use crate::rules::trigger::Term;

const EXAMPLE: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: example.com/web:1
      resources:
        claims:
          - name: gpu
";

pub static RULE: Tightening = Tightening {
    id: "validation/resource-claim",
    summary: "A container names a claim that is not among the pod's `resourceClaims`, which 1.34 refuses.",
    details: &["Older servers dropped both fields unless `DynamicResourceAllocation` was switched on."],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/core/validation/validation.go",
    since: Version::kubernetes(34),
    triggers: &[&[Term::KeyWithList("claims"), Term::Key("resources")]],
    searches: &[Search::Pod(search)],
};

fn search(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    let containers = pod.containers(subject.tree).into_iter();
    let used: Vec<_> = containers
        .flat_map(|container| subject.texts(container, "resources.claims[].name"))
        .collect();
    let spec = subject.tree.get(pod.node, "spec").filter(|_| !used.is_empty());
    let Some(declared) = spec.and_then(|spec| subject.all_names(spec, "resourceClaims", "name")) else {
        return Vec::new();
    };
    let undeclared = used.into_iter().filter(|(_, name)| !declared.contains(name));
    undeclared
        .map(|(node, name)| {
            Refusal::new(
                node,
                format!("uses the claim `{name}` without declaring it in `resourceClaims`"),
            )
        })
        .collect()
}
