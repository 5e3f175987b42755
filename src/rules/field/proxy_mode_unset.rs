//! kube-proxy with no mode, in its configuration or on its command line.

use serde_json::json;

use crate::catalog::{Component, Version};
use crate::diagnostic::{Finding, Proposal, Site};
use crate::rules::args::container::ContainerArguments;
use crate::rules::context::Context;
use crate::rules::objects::Object;
use crate::rules::pod::PodTemplate;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::scope::Shape;
use crate::rules::sources;
use crate::rules::trigger::Term;
use crate::syntax::stand_in::{self, Lookup, Sight};
use crate::syntax::yaml::{Id, Place, Tree};

const EXAMPLE: &str = "\
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
clusterCIDR: 10.244.0.0/16
";

pub static RULE: Rule = Rule {
    id: "field/proxy-mode-unset",
    summary: "kube-proxy is given no mode, which is deprecated since 1.37.",
    details: &["The fix writes today's default on Linux. A configuration for Windows is left alone."],
    example: Some(EXAMPLE),
    sources: &[sources::RELEASE_NOTES_1_37],
    applies_from: Version::kubernetes(37),
    triggers: Triggers::Any(&[
        &[Term::Kind("KubeProxyConfiguration")],
        &[Term::Text("kube-proxy")],
        &[Term::Text("hyperkube")],
    ]),
    checks: &[Check::BuiltIn(check_configuration), Check::Pod(check_pod)],
};

const IN_CONFIGURATION: &str = "KubeProxyConfiguration leaves `mode` unset, which is deprecated since 1.37; on Linux, \
    write today's default, `iptables`.";

fn check_configuration(cx: &mut Context, tree: &mut Tree, object: &Object) {
    if object.kind != "KubeProxyConfiguration" {
        return;
    }
    let node = object.node;
    let is_set = |path: &str| tree.str_at(node, path).is_some_and(|value| !value.is_empty());
    let is_for_windows = is_set("winkernel.networkName") || is_set("winkernel.sourceVip");
    let is_unset = match tree.lookup(node, "mode") {
        Lookup::Present(mode) => tree.str(mode) == Some(""),
        Lookup::Absent => cx.scope.shape == Shape::Whole,
        Lookup::Unknown => false,
    };
    if is_for_windows || !is_unset {
        return;
    }
    let shown = tree.get(node, "mode").or(tree.get(node, "kind")).unwrap_or(node);
    let site = Site {
        span: tree.span(shown),
        field: "mode".to_owned(),
    };
    let finding = Finding::deprecation(RULE.id, site, IN_CONFIGURATION).since(RULE.applies_from);
    tree.set(node, "mode", &json!("iptables"), Place::After("kind"));
    cx.propose(tree, finding, Proposal::safe());
}

fn check_pod(cx: &mut Context, tree: &mut Tree, pod: &PodTemplate) {
    if cx.scope.shape != Shape::Whole {
        return;
    }
    for container in pod.containers(tree) {
        if !runs_proxy_without_mode(tree, container) {
            continue;
        }
        let headline = format!(
            "{} runs kube-proxy with no mode, which is deprecated since 1.37; on Linux, pass today's default, \
             `--proxy-mode=iptables`.",
            pod.object.label()
        );
        let slot = tree.slot(container, "command").or(tree.slot(container, "image"));
        let site = Site::of(tree, slot.map_or(container, |slot| tree.key_node(slot)));
        cx.report(Finding::deprecation(RULE.id, site, headline).since(RULE.applies_from));
    }
}

fn runs_proxy_without_mode(tree: &Tree, container: Id) -> bool {
    let Some(ContainerArguments {
        component: Component::Proxy,
        words,
    }) = ContainerArguments::read(tree, container)
    else {
        return false;
    };
    let is_open = |key: &str| tree.get(container, key).is_some_and(|list| tree.is_open(list));
    let mut texts = words.iter().filter_map(|word| tree.str(word.node));
    !is_open("command") && !is_open("args") && !texts.any(may_set_mode)
}

fn may_set_mode(word: &str) -> bool {
    let is_unknown = !word.starts_with('-') && stand_in::is_dynamic(word);
    is_unknown
        || ["--config", "--proxy-mode", "--proxy_mode"]
            .iter()
            .any(|flag| word.starts_with(flag))
}
