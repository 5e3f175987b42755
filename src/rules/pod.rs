//! Pods and pod templates.

use super::args::container::ContainerArguments;
use super::limits::Limit;
use super::objects::Object;
use super::scope::Scope;
use super::select::select;
use crate::syntax::yaml::{Id, Tree};

const TEMPLATE_PATHS: [&[&str]; 5] = [
    &["spec", "template"],
    &["spec", "jobTemplate", "spec", "template"],
    &["template"],
    &["spec", "podTemplate"],
    &["spec", "jobTargetRef", "template"],
];
/// Many kinds have a `template`; one of these in its `spec` shows that it is a pod's.
const POD_SPEC_KEYS: [&str; 4] = ["containers", "volumes", "tolerations", "nodeSelector"];

/// Whether the kubelet reads a Pod from a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StaticPod {
    /// It stands where the kubelet looks for them.
    Certain,
    /// It runs a component on the host's network, as an ordinary Pod may too.
    Likely,
    No,
}

/// A Pod, or a template for one.
pub struct PodTemplate<'o> {
    /// The map that holds its `metadata` and `spec`.
    pub node: Id,
    pub object: &'o Object,
    pub is_static: StaticPod,
}

impl<'o> PodTemplate<'o> {
    pub fn all_in(tree: &Tree, object: &'o Object, scope: &Scope) -> Vec<Self> {
        if object.kind == "Pod" {
            let node = object.node;
            let is_static = is_static(tree, node, scope);
            return vec![Self {
                node,
                object,
                is_static,
            }];
        }
        let is_pod_spec = |spec: Id| POD_SPEC_KEYS.iter().any(|key| tree.get(spec, key).is_some());
        TEMPLATE_PATHS
            .iter()
            .filter_map(|path| tree.below(object.node, path))
            .filter(|template| tree.get(*template, "spec").is_some_and(is_pod_spec))
            .map(|node| Self {
                node,
                object,
                is_static: StaticPod::No,
            })
            .collect()
    }

    /// What holds back a fix to it.
    pub fn limit(&self) -> Limit {
        match self.object.kind.as_str() {
            "Job" => Limit::ImmutableJob,
            "Pod" if self.is_static == StaticPod::No => Limit::ImmutablePod,
            _ => Limit::RestartsPods,
        }
    }

    /// The same for a component's own arguments. The upgrade restarts the component anyway, and a bare Pod that runs
    /// one is a static Pod, wherever its file lies, unless it shows that it comes through the API server.
    pub fn limit_of_arguments(&self, tree: &Tree) -> Option<Limit> {
        if self.object.kind == "Job" {
            return Some(Limit::ImmutableJob);
        }
        if self.object.kind != "Pod" || self.is_static == StaticPod::Certain {
            return None;
        }
        let of_volumes = ["configMap", "secret", "projected"].map(|source| format!("spec.volumes[].{source}"));
        let mut paths = of_volumes
            .iter()
            .map(String::as_str)
            .chain(["spec.serviceAccountName", "spec.serviceAccount"]);
        let is_of_api = paths.any(|path| !select(tree, self.node, path).is_empty());
        match (is_of_api, self.is_static) {
            (false, _) => None,
            (true, StaticPod::No) => Some(Limit::ImmutablePod),
            (true, _) => Some(Limit::PodOfApi),
        }
    }

    pub fn containers(&self, tree: &Tree) -> Vec<Id> {
        containers(tree, self.node)
    }
}

fn containers(tree: &Tree, pod: Id) -> Vec<Id> {
    let mut containers = Vec::new();
    let Some(spec) = tree.get(pod, "spec") else {
        return containers;
    };
    for key in ["initContainers", "containers"] {
        if let Some(list) = tree.get(spec, key).filter(|list| tree.is_list(*list)) {
            containers.extend(tree.slots(list).iter().map(|slot| tree.value(*slot)));
        }
    }
    containers
}

fn is_static(tree: &Tree, pod: Id, scope: &Scope) -> StaticPod {
    // Talos keeps them under `machine.pods`.
    if scope.holds_static_pods || tree.keys_above(pod).starts_with(&["machine", "pods"]) {
        return StaticPod::Certain;
    }
    let is_on_host = tree.at(pod, "spec.hostNetwork").and_then(|flag| tree.bool(flag)) == Some(true);
    let runs_component = |container: Id| ContainerArguments::read(tree, container).is_some();
    if is_on_host && containers(tree, pod).into_iter().any(runs_component) {
        StaticPod::Likely
    } else {
        StaticPod::No
    }
}
