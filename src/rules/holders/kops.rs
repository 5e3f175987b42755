//! kOps, whose fields stand for flags.

use crate::catalog::{Component, GateSet};
use crate::rules::args::yaml::{Section, review_gate_map};
use crate::rules::checks::Checks;
use crate::rules::context::Context;
use crate::rules::emptied::drop_if_emptied_since;
use crate::syntax::yaml::{Id, Tree};

pub fn review(cx: &mut Context, tree: &mut Tree, checks: &'static Checks, object: Id) {
    let Some(spec) = tree.get(object, "spec") else { return };
    let mut review_section = |key: &str, component: Component| {
        let Some(node) = tree.get(spec, key) else { return };
        let start = cx.checkpoint();
        Section {
            node,
            component,
            checks,
        }
        .review_fields(cx, tree, flag_of);
        review_gate_map(cx, tree, checks, node, GateSet::Components);
        drop_if_emptied_since(cx, tree, spec, key, start);
    };
    review_section("kubeAPIServer", Component::ApiServer);
    review_section("kubeControllerManager", Component::ControllerManager);
    review_section("kubeScheduler", Component::Scheduler);
    review_section("kubeProxy", Component::Proxy);
    review_section("kubelet", Component::Kubelet);
    review_section("masterKubelet", Component::Kubelet);
    review_section("controlPlaneKubelet", Component::Kubelet);
}

/// The flag that a field stands for: `nonMasqueradeCIDR` is `non-masquerade-cidr`.
fn flag_of(field: &str) -> String {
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
