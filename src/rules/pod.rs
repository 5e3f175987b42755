//! Pods and pod templates.

use super::args::container::ContainerArguments;
use super::objects::Object;
use super::scope::Scope;
use crate::syntax::yaml::{Id, Tree};

const TEMPLATE_PATHS: [&str; 5] = [
    "spec.template",
    "spec.jobTemplate.spec.template",
    "template",
    "spec.podTemplate",
    "spec.jobTargetRef.template",
];
/// Many kinds have a `template`; one of these in its `spec` shows that it is a pod's.
const POD_SPEC_KEYS: [&str; 4] = ["containers", "volumes", "tolerations", "nodeSelector"];

/// A Pod, or a template for one.
pub struct PodTemplate<'o> {
    /// The map that holds its `metadata` and `spec`.
    pub node: Id,
    pub object: &'o Object,
    /// The kubelet reads it from a file.
    pub is_static: bool,
}

impl<'o> PodTemplate<'o> {
    pub fn all_in(tree: &Tree, object: &'o Object, scope: &Scope) -> Vec<Self> {
        if object.kind == "Pod" {
            let node = object.node;
            let is_static = scope.holds_static_pods || looks_static(tree, node);
            return vec![Self {
                node,
                object,
                is_static,
            }];
        }
        let is_pod_spec = |spec: Id| POD_SPEC_KEYS.iter().any(|key| tree.get(spec, key).is_some());
        TEMPLATE_PATHS
            .iter()
            .filter_map(|path| tree.at(object.node, path))
            .filter(|template| tree.get(*template, "spec").is_some_and(is_pod_spec))
            .map(|node| Self {
                node,
                object,
                is_static: false,
            })
            .collect()
    }

    pub fn containers(&self, tree: &Tree) -> Vec<Id> {
        containers(tree, self.node)
    }
}

fn containers(tree: &Tree, pod: Id) -> Vec<Id> {
    let mut containers = tree.items_at(pod, "spec.initContainers");
    containers.extend(tree.items_at(pod, "spec.containers"));
    containers
}

/// Whether a Pod is among Talos's static ones, or runs the control plane on the host's network.
fn looks_static(tree: &Tree, pod: Id) -> bool {
    if tree.keys_above(pod).starts_with(&["machine", "pods"]) {
        return true;
    }
    let is_on_host = tree.at(pod, "spec.hostNetwork").and_then(|flag| tree.bool(flag)) == Some(true);
    let runs_component = |container: Id| ContainerArguments::read(tree, container).is_some();
    is_on_host && containers(tree, pod).into_iter().any(runs_component)
}
