//! Cluster configuration: finds the places that hold a component's arguments and gates.

pub mod kind;
pub mod kubeadm;
pub mod scheduler;

use super::api::Route;
use super::args::{gates, script, yaml as args};
use super::{Context, Object, REPLACES_MACHINES, Trigger, field, pod_specs, select};
use crate::catalog::{Component, FieldPath, GateSet};
use crate::finding::{Finding, Fix};
use crate::syntax::yaml::{Id, Place, Tree};

pub const TRIGGERS: &[Trigger] = &[
    "featureGates:",
    "extraArgs:",
    "kubeletExtraArgs:",
    "kind=KubeletConfiguration",
    "kind=KubeProxyConfiguration",
    "kind=KubeSchedulerConfiguration",
    "kind.x-k8s.io",
    "kops.k8s.io",
    "kops/v1alpha2",
    "machine: extraConfig:",
    "cluster: proxy: mode:",
];

/// Whether changing an object of this version has a controller replace machines.
pub fn replaces_machines(api: &str) -> bool {
    api.contains("cluster.x-k8s.io/")
        || api.starts_with("kops")
        || api.starts_with("machineconfiguration.openshift.io/")
}

pub fn check(cx: &mut Context, tree: &mut Tree, object: &Object) {
    let node = object.node;
    match (object.group(), object.kind.as_str()) {
        ("kubeadm.k8s.io" | "", "ClusterConfiguration") => {
            kubeadm::check_cluster(cx, tree, node, object.api.ends_with("v1beta4"))
        }
        ("kubeadm.k8s.io" | "", "InitConfiguration" | "JoinConfiguration") => kubeadm::check_node(cx, tree, node),
        ("kubelet.config.k8s.io" | "", "KubeletConfiguration")
        | ("kubeproxy.config.k8s.io" | "", "KubeProxyConfiguration") => {
            gates::check_map(cx, tree, node, GateSet::Components, &[]);
        }
        ("kind.x-k8s.io" | "kind.sigs.k8s.io", "Cluster") => kind::check(cx, tree, node),
        ("bootstrap.cluster.x-k8s.io" | "controlplane.cluster.x-k8s.io", kind) if kind.starts_with("Kubeadm") => {
            cx.limited(Some(REPLACES_MACHINES), |cx| cluster_api(cx, tree, node));
        }
        ("kops.k8s.io" | "kops", _) => cx.limited(Some(REPLACES_MACHINES), |cx| kops(cx, tree, node)),
        ("", "Config") => kubeconfig(cx, tree, node),
        ("", kind) if object.api == "v1alpha1" => talos_document(cx, tree, node, kind),
        _ => {}
    }
    for pod in pod_specs(tree, object) {
        for container in [
            tree.items_at(pod, "spec.initContainers"),
            tree.items_at(pod, "spec.containers"),
        ]
        .concat()
        {
            args::check_container(cx, tree, container);
        }
    }
}

/// Documents with no `kind`: k3s, RKE2 and Talos.
pub fn check_untyped(cx: &mut Context, tree: &mut Tree, root: Id) {
    for key in tree
        .entries(root)
        .into_iter()
        .map(|slot| tree.key(slot).to_owned())
        .collect::<Vec<_>>()
    {
        if let Some(component) = script::component_of_k3s_key(&key) {
            args::check_bare_list(cx, tree, component, root, &key);
        }
    }
    let is_talos = |key: &str| matches!(key, "version" | "debug" | "persist" | "machine" | "cluster");
    if !tree.entries(root).into_iter().all(|slot| is_talos(tree.key(slot))) {
        return;
    }
    let sections = [
        ("cluster.apiServer", Component::ApiServer),
        ("cluster.controllerManager", Component::ControllerManager),
        ("cluster.scheduler", Component::Scheduler),
        ("cluster.proxy", Component::Proxy),
        ("machine.kubelet", Component::Kubelet),
    ];
    for (section, component) in sections
        .into_iter()
        .filter_map(|(path, component)| Some((tree.at(root, path)?, component)))
        .collect::<Vec<_>>()
    {
        let (mark, slot) = (tree.mark(), tree.parent(section));
        talos_section(cx, tree, section, component);
        if tree.mark() != mark {
            args::drop_if_empty(tree, section, "extraConfig");
            let key = tree.key(slot).to_owned();
            args::drop_if_empty(tree, tree.parent(slot), &key);
        }
    }
}

fn talos_document(cx: &mut Context, tree: &mut Tree, node: Id, kind: &str) {
    let kinds = [
        "KubeAPIServerConfig",
        "KubeControllerManagerConfig",
        "KubeSchedulerConfig",
        "KubeProxyConfig",
        "KubeletConfig",
    ];
    if let Some((_, component)) = kinds.into_iter().zip(Component::ALL).find(|(own, _)| *own == kind) {
        talos_section(cx, tree, node, component);
    }
}

fn talos_section(cx: &mut Context, tree: &mut Tree, section: Id, component: Component) {
    args::check_extra_args(cx, tree, component, section, "extraArgs");
    let (body, kind) = match component {
        Component::Kubelet => (
            tree.get(section, "extraConfig").or(tree.get(section, "config")),
            "KubeletConfiguration",
        ),
        Component::Proxy => (tree.get(section, "config").or(Some(section)), "KubeProxyConfiguration"),
        _ => return,
    };
    // A body that names its kind is found and checked as an object.
    if let Some(body) = body.filter(|body| *body == section || tree.get(*body, "kind").is_none()) {
        gates::check_map(cx, tree, body, GateSet::Components, &[]);
        field::check_data(cx, tree, body, kind, kind);
    }
}

/// Cluster API turns these into whichever kubeadm version a machine needs, so their shape is left alone.
fn cluster_api(cx: &mut Context, tree: &mut Tree, node: Id) {
    let places = [
        "spec",
        "spec.template.spec",
        "spec.kubeadmConfigSpec",
        "spec.template.spec.kubeadmConfigSpec",
    ];
    for spec in places
        .into_iter()
        .filter_map(|path| tree.at(node, path))
        .collect::<Vec<_>>()
    {
        if let Some(cluster) = tree.get(spec, "clusterConfiguration") {
            kubeadm::check_cluster(cx, tree, cluster, false);
        }
        for machine in [tree.get(spec, "initConfiguration"), tree.get(spec, "joinConfiguration")]
            .into_iter()
            .flatten()
        {
            kubeadm::check_node(cx, tree, machine);
        }
    }
}

/// The flag that a kOps field stands for: `nonMasqueradeCIDR` is `non-masquerade-cidr`.
fn kops_flag(field: &str) -> String {
    match field {
        "networkPluginName" => return "network-plugin".to_owned(),
        "appendAdmissionPlugins" => return "enable-admission-plugins".to_owned(),
        _ => {}
    }
    let mut flag = String::new();
    for (previous, letter) in std::iter::once('-').chain(field.chars()).zip(field.chars()) {
        if letter.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            flag.push('-');
        }
        flag.push(letter.to_ascii_lowercase());
    }
    flag
}

fn kops(cx: &mut Context, tree: &mut Tree, node: Id) {
    let sections = [
        "kubeAPIServer",
        "kubeControllerManager",
        "kubeScheduler",
        "kubeProxy",
        "kubelet",
    ]
    .into_iter()
    .zip(Component::ALL);
    for (name, component) in sections.chain([
        ("masterKubelet", Component::Kubelet),
        ("controlPlaneKubelet", Component::Kubelet),
    ]) {
        let Some((spec, section)) = tree
            .get(node, "spec")
            .and_then(|spec| Some((spec, tree.get(spec, name)?)))
        else {
            continue;
        };
        let mark = tree.mark();
        args::check_fields(cx, tree, component, section, kops_flag);
        gates::check_map(cx, tree, section, GateSet::Components, &[]);
        if tree.mark() != mark {
            args::drop_if_empty(tree, spec, name);
        }
    }
}

/// A kubeconfig names the version in which its credential plugin answers.
fn kubeconfig(cx: &mut Context, tree: &mut Tree, node: Id) {
    for exec in select(tree, node, &FieldPath::of("users[].user.exec").0) {
        let Some((version, api)) = tree
            .get(exec, "apiVersion")
            .and_then(|version| Some((version, tree.str(version)?)))
        else {
            continue;
        };
        let Some(route) = Route::find(cx.catalog, cx.settings, api, "ExecCredential") else {
            continue;
        };
        let finding = route.finding(
            &route.from.entry.rule,
            tree.span(version),
            "A credential plugin is called with",
        );
        let doubt = "The plugin must answer in the version that the kubeconfig names, and the client's version decides, not the cluster's.";
        let finding = if route.hops.is_empty() {
            finding
        } else {
            finding.with_fix(Fix::Safe).demoted(Fix::Unsafe, doubt)
        };
        if cx.offer(Finding {
            confidential: true,
            ..finding
        }) {
            tree.set_text(version, &route.to_api);
            if route.to_api.ends_with("/v1") && tree.get(exec, "interactiveMode").is_none() {
                tree.set(
                    exec,
                    "interactiveMode",
                    &"IfAvailable".into(),
                    Place::After("apiVersion"),
                );
            }
        }
    }
}
