//! Node labels and taints that were renamed.

use serde_json::json;

use crate::catalog::Version;
use crate::finding::{Finding, Fix};
use crate::rules::Context;
use crate::syntax::yaml::{Id, Place, Tree};

const MASTER: &str = "node-role.kubernetes.io/master";
const CONTROL_PLANE: &str = "node-role.kubernetes.io/control-plane";
/// The old label, the new one, and the minor from which nodes carry both.
const LABELS: [(&str, &str, u16); 6] = [
    ("beta.kubernetes.io/os", "kubernetes.io/os", 14),
    ("beta.kubernetes.io/arch", "kubernetes.io/arch", 14),
    (
        "beta.kubernetes.io/instance-type",
        "node.kubernetes.io/instance-type",
        17,
    ),
    (
        "failure-domain.beta.kubernetes.io/zone",
        "topology.kubernetes.io/zone",
        17,
    ),
    (
        "failure-domain.beta.kubernetes.io/region",
        "topology.kubernetes.io/region",
        17,
    ),
    (MASTER, CONTROL_PLANE, 20),
];

pub fn check(cx: &mut Context, tree: &mut Tree, pod: Id, subject: &str) {
    let Some(spec) = tree.get(pod, "spec") else { return };
    let mut names: Vec<Id> = tree
        .get(spec, "nodeSelector")
        .map(|selector| tree.entries(selector))
        .unwrap_or_default()
        .into_iter()
        .map(|slot| tree.key_node(slot))
        .collect();
    for section in ["affinity", "topologySpreadConstraints"]
        .into_iter()
        .filter_map(|key| tree.get(spec, key))
    {
        names.extend(label_names(tree, section));
    }
    check_labels(cx, tree, &names, subject);
    tolerations(cx, tree, spec, subject);
}

/// The scalars below `section` that name a node label.
pub fn label_names(tree: &Tree, section: Id) -> Vec<Id> {
    let mut names = Vec::new();
    tree.walk(section, &mut |slot| {
        names.extend(matches!(tree.key(slot), "key" | "topologyKey").then(|| tree.value(slot)));
        // That one selects pods.
        tree.key(slot) != "labelSelector"
    });
    names
}

pub fn check_labels(cx: &mut Context, tree: &mut Tree, names: &[Id], subject: &str) {
    let written: Vec<String> = names
        .iter()
        .map(|name| tree.str(*name).unwrap_or_default().to_owned())
        .collect();
    for (&name, text) in names.iter().zip(&written) {
        let Some((old, new, minor)) = LABELS
            .into_iter()
            .find(|(old, _, minor)| old == text && cx.reaches(*minor))
        else {
            continue;
        };
        // Naming both is how a manifest serves old and new clusters alike.
        if written.iter().any(|other| other == new) {
            continue;
        }
        let (span, both) = (tree.span(name), Version::kubernetes(minor));
        let finding = match old {
            MASTER if cx.reaches(24) => {
                let message =
                    format!("{subject} selects nodes by `{old}`, which kubeadm takes off them in 1.24; use `{new}`.");
                Finding::warning("field/master-role", span, message).since(Version::kubernetes(24))
            }
            _ => {
                let rule = if old == MASTER {
                    "field/master-role"
                } else {
                    "field/node-label"
                };
                Finding::deprecation(
                    rule,
                    span,
                    format!("{subject} uses the node label `{old}`, deprecated since {both}; use `{new}`."),
                )
                .since(both)
            }
        };
        if cx.offer(finding.with_fix(Fix::Safe).holds_from((minor > 16).then_some(both))) {
            tree.set_text(name, new);
        }
    }
}

/// From 1.24, kubeadm's control-plane nodes carry a taint that a toleration of the old one does not cover.
fn tolerations(cx: &mut Context, tree: &mut Tree, spec: Id, subject: &str) {
    let Some(list) = tree
        .get(spec, "tolerations")
        .filter(|list| cx.reaches(24) && !tree.is_open(*list))
    else {
        return;
    };
    let items = tree.items(list);
    let covers_new = |item: &Id| match tree.str_at(*item, "key").filter(|key| !key.is_empty()) {
        Some(key) => key == CONTROL_PLANE,
        None => tree.str_at(*item, "effect").is_none_or(|effect| effect == "NoSchedule"),
    };
    let Some(index) = items
        .iter()
        .position(|item| tree.str_at(*item, "key") == Some(MASTER))
        .filter(|_| !items.iter().any(covers_new))
    else {
        return;
    };
    let message = format!(
        "{subject} tolerates `{MASTER}`, but from 1.24 kubeadm taints those nodes `{CONTROL_PLANE}`; tolerate that too."
    );
    let span = tree.span(tree.get(items[index], "key").unwrap_or(list));
    if cx.offer(
        Finding::warning("field/master-role", span, message)
            .since(Version::kubernetes(24))
            .with_fix(Fix::Safe),
    ) && let Some(copy) = tree.copy(tree.slots(list)[index])
    {
        tree.set(tree.value(copy), "key", &json!(CONTROL_PLANE), Place::End);
        tree.insert(list, copy, Place::Index(index + 1));
    }
}
