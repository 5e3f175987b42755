//! kubeadm's configuration: the move to v1beta4, and the arguments and gates that it holds.

use serde_json::json;

use crate::catalog::Version;
use crate::catalog::{Component, GateSet, Stage};
use crate::finding::{Finding, Fix};
use crate::rules::api::rewrite::{Attempt, Rewrite};
use crate::rules::args::{gates, yaml as args};
use crate::rules::{Context, KubeadmFile};
use crate::syntax::yaml::{Id, Place, Tree, Type};

pub const TIMEOUT: &str = "timeoutForControlPlane";
const ECDSA: &str = "PublicKeysECDSA";
const CONTROL_PLANE: [(&str, Component); 3] = [
    ("apiServer", Component::ApiServer),
    ("controllerManager", Component::ControllerManager),
    ("scheduler", Component::Scheduler),
];

impl KubeadmFile {
    /// Notes what one document of the file has to tell the others.
    pub fn read(&mut self, tree: &Tree) {
        match tree.str_at(tree.root(), "kind") {
            Some("InitConfiguration" | "JoinConfiguration") => self.has_node_configuration = true,
            Some("ClusterConfiguration") => self.control_plane_timeout = changed_timeout(tree, tree.root()),
            _ => {}
        }
    }
}

/// The control plane's timeout, unless it is the default that both versions have.
fn changed_timeout(tree: &Tree, cluster: Id) -> Option<String> {
    let timeout = tree.get(tree.get(cluster, "apiServer")?, TIMEOUT)?;
    tree.str(timeout)
        .filter(|timeout| !matches!(*timeout, "4m" | "4m0s" | "240s"))
        .map(str::to_owned)
}

pub fn rewrite(rw: &mut Rewrite) -> Attempt {
    let object = rw.object;
    for (path, key) in [
        ("apiServer", "extraArgs"),
        ("controllerManager", "extraArgs"),
        ("scheduler", "extraArgs"),
        ("etcd.local", "extraArgs"),
        ("nodeRegistration", "kubeletExtraArgs"),
    ] {
        let Some(slot) = rw.tree.at(object, path).and_then(|holder| rw.tree.slot(holder, key)) else {
            continue;
        };
        for entry in rw.tree.entries(rw.tree.value(slot)) {
            // A value must be a string; kubeadm refuses `v: 2`.
            let value = rw.tree.value(entry);
            if rw.tree.scalar_type(value).is_some_and(|kind| kind != Type::String) {
                let text = rw.tree.str(value).unwrap_or_default().to_owned();
                let string = rw.tree.new_string(&text);
                rw.tree.set_value(entry, string);
            }
        }
        rw.map_to_list(slot, "name", "value")?;
    }
    if rw.kind == "ClusterConfiguration" {
        if changed_timeout(rw.tree, object).is_some() && (!rw.scope.kubeadm.has_node_configuration || rw.finishing) {
            rw.review(format!(
                "`apiServer.{TIMEOUT}` is now `timeouts.controlPlaneComponentHealthCheck` of the InitConfiguration or \
                 JoinConfiguration; the fix drops it, so set it there."
            ));
        }
        if rw
            .tree
            .get(object, "apiServer")
            .is_some_and(|server| rw.tree.slot(server, TIMEOUT).is_some())
        {
            args::remove_entry(rw.tree, object, "apiServer", TIMEOUT);
        }
        return Ok(());
    }
    rw.relocate(object, &["discovery", "timeout"], &["timeouts", "discovery"])?;
    match rw.scope.kubeadm.control_plane_timeout.clone().filter(|_| !rw.finishing) {
        Some(timeout) => rw.default(
            object,
            &["timeouts", "controlPlaneComponentHealthCheck"],
            &json!(timeout),
            Place::End,
        ),
        None => Ok(()),
    }
}

/// `has_algorithm` if this version of the configuration has `encryptionAlgorithm`.
pub fn check_cluster(cx: &mut Context, tree: &mut Tree, cluster: Id, has_algorithm: bool) {
    for (name, component) in CONTROL_PLANE {
        let Some(section) = tree.get(cluster, name) else {
            continue;
        };
        let mark = tree.mark();
        flex_volumes(cx, tree, section, component);
        args::check_extra_args(cx, tree, component, section, "extraArgs");
        if tree.mark() != mark {
            args::drop_if_empty(tree, cluster, name);
        }
    }
    key_algorithm(cx, tree, cluster, has_algorithm);
    gates::check_map(cx, tree, cluster, GateSet::Kubeadm, &[ECDSA]);
}

pub fn check_node(cx: &mut Context, tree: &mut Tree, node: Id) {
    let Some(registration) = tree.get(node, "nodeRegistration") else {
        return;
    };
    let mark = tree.mark();
    args::check_extra_args(cx, tree, Component::Kubelet, registration, "kubeletExtraArgs");
    if tree.mark() != mark {
        args::drop_if_empty(tree, node, "nodeRegistration");
    }
}

/// Either value of the gate overrode the field, so deleting only the gate could switch the keys' type.
fn key_algorithm(cx: &mut Context, tree: &mut Tree, cluster: Id, has_algorithm: bool) {
    let Some(slot) = tree
        .get(cluster, "featureGates")
        .and_then(|gates| tree.slot(gates, ECDSA))
    else {
        return;
    };
    let Some((release, state)) = cx.catalog.gate(GateSet::Kubeadm, ECDSA).on(cx.target()) else {
        return;
    };
    let (span, value) = (tree.span(tree.key_node(slot)), tree.bool(tree.value(slot)));
    let algorithm = if value == Some(false) { "RSA-2048" } else { "ECDSA-P256" };
    let message = |fate| {
        format!(
            "kubeadm's feature gate `{ECDSA}` was {fate} in {release}; v1beta4 says `encryptionAlgorithm: {algorithm}` instead."
        )
    };
    let finding = match state.stage {
        Stage::Removed => Finding::error("gate/removed", span, message("removed")),
        Stage::Deprecated if has_algorithm => {
            Finding::deprecation("kubeadm/key-algorithm", span, message("deprecated"))
        }
        _ => return,
    };
    let is_default = value == Some(false) && tree.get(cluster, "encryptionAlgorithm").is_none();
    let fix = if value.is_some() && (has_algorithm || is_default) {
        Fix::Safe
    } else {
        Fix::None
    };
    if cx.offer(
        finding
            .since(release)
            .with_fix(fix)
            .holds_from(has_algorithm.then_some(Version::kubernetes(31))),
    ) {
        if has_algorithm {
            tree.set(
                cluster,
                "encryptionAlgorithm",
                &json!(algorithm),
                Place::Before("featureGates"),
            );
        }
        args::remove_entry(tree, cluster, "featureGates", ECDSA);
    }
}

fn flex_volumes(cx: &mut Context, tree: &Tree, section: Id, component: Component) {
    const FLAG: &str = "flex-volume-plugin-dir";
    let Some(arguments) = tree
        .get(section, "extraArgs")
        .filter(|_| component == Component::ControllerManager && cx.reaches(36))
    else {
        return;
    };
    let listed = tree
        .items(arguments)
        .into_iter()
        .find(|item| tree.str_at(*item, "name") == Some(FLAG));
    let Some(folder) = tree
        .get(arguments, FLAG)
        .or(listed.and_then(|item| tree.get(item, "value")))
    else {
        return;
    };
    if tree
        .items_at(section, "extraVolumes")
        .into_iter()
        .all(|volume| tree.str_at(volume, "mountPath") != tree.str(folder))
    {
        let message = "From 1.36, kubeadm no longer mounts the FlexVolume folder into the controller manager; add it to `extraVolumes`, and use an image that can run the drivers.";
        cx.offer(Finding::warning("kubeadm/flex-volume", tree.span(folder), message).since(Version::kubernetes(36)));
    }
}
