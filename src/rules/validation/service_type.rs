//! Fields of a Service that its type does not take.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening, glance, has_scalar};
use crate::catalog::Version;
use crate::rules::glance::KeyInText;
use crate::rules::trigger::Term;
use crate::syntax::yaml::Id;

const EXAMPLE: &str = "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: NodePort
  allocateLoadBalancerNodePorts: true
  ports:
    - port: 80
";

const CLASS: &str = "loadBalancerClass";
const NODE_PORTS: &str = "allocateLoadBalancerNodePorts";

pub static RULE: Tightening = Tightening {
    id: "validation/service-type",
    summary: "A Service has a field that its `type` does not take.",
    details: &[
        "From 1.22 only a LoadBalancer takes `loadBalancerClass` and `allocateLoadBalancerNodePorts`. From 1.21 an \
         ExternalName takes neither `ipFamilies` nor `ipFamilyPolicy`. Older servers dropped them, so the fix \
         deletes them.",
    ],
    example: EXAMPLE,
    source: "https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/core/validation/validation.go",
    since: Version::kubernetes(21),
    triggers: &[
        &[
            Term::Lacks {
                anchor: CLASS,
                key: "type",
            },
            glance(CLASS, has_scalar),
            Term::Kind("Service"),
        ],
        &[
            Term::Lacks {
                anchor: NODE_PORTS,
                key: "type",
            },
            glance(NODE_PORTS, has_scalar),
            Term::Kind("Service"),
        ],
        &[
            glance(CLASS, has_scalar),
            glance("type", may_be_other_type),
            Term::Kind("Service"),
        ],
        &[
            glance(NODE_PORTS, has_scalar),
            glance("type", may_be_other_type),
            Term::Kind("Service"),
        ],
        &[
            Term::Key("ipFamilies"),
            glance("type", may_be_external_name),
            Term::Kind("Service"),
        ],
        &[
            Term::Key("ipFamilyPolicy"),
            glance("type", may_be_external_name),
            Term::Kind("Service"),
        ],
    ],
    searches: &[Search::Object(&["Service"], search)],
};

const OTHER_TYPES: [&str; 3] = ["ClusterIP", "NodePort", "ExternalName"];

fn may_be_other_type(key: KeyInText) -> bool {
    key.may_be(|name| OTHER_TYPES.contains(&name))
}

fn may_be_external_name(key: KeyInText) -> bool {
    key.may_be(|name| name == "ExternalName")
}

fn search(subject: &Subject) -> Vec<Refusal> {
    let tree = subject.tree;
    let Some(spec) = tree.get(subject.object.node, "spec") else {
        return Vec::new();
    };
    let written = tree.get(spec, "type");
    let service_type = match written {
        Some(node) => subject.text(node).unwrap_or_default(),
        None if subject.lacks(spec, "type") => "ClusterIP",
        None => "",
    };
    let mut forbidden = Vec::new();
    if OTHER_TYPES.contains(&service_type) {
        forbidden.extend([(CLASS, 22), (NODE_PORTS, 22)]);
    }
    if service_type == "ExternalName" {
        forbidden.extend([("ipFamilies", 21), ("ipFamilyPolicy", 21)]);
    }
    let mut refusals = Vec::new();
    for (key, since) in forbidden {
        let is_set = |value: &Id| subject.text(*value).is_some() || !tree.slots(*value).is_empty();
        let Some(value) = tree.get(spec, key).filter(is_set) else {
            continue;
        };
        let name = tree.slot(spec, key).map_or(value, |slot| tree.key_node(slot));
        if written.is_none_or(|written| subject.stand_together(name, written)) {
            let refusal = Refusal::new(name, format!("has `{key}` with the type {service_type}")).since(since);
            refusals.push(refusal.mended_by(subject.safe_fix(), move |tree| {
                tree.take(spec, key);
            }));
        }
    }
    refusals
}
