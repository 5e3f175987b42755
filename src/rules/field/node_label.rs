//! Node labels and taints that were renamed.

use serde_json::json;

use crate::catalog::{OLDEST, Version};
use crate::diagnostic::{Applicability, Finding, Proposal, Reason, Site};
use crate::rules::context::Context;
use crate::rules::objects::Object;
use crate::rules::pod::PodTemplate;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Place, Tree};

const NODE_LABEL_EXAMPLE: &str = "\
apiVersion: apps/v1
kind: Deployment
spec:
  template:
    spec:
      nodeSelector:
        beta.kubernetes.io/os: linux
";

pub static NODE_LABEL: Rule = Rule {
    id: "field/node-label",
    summary: "A selector names a deprecated `beta.kubernetes.io` or `failure-domain` node label.",
    details: &[],
    example: Some(NODE_LABEL_EXAMPLE),
    sources: &["https://github.com/kubernetes/kubernetes/pull/96033"],
    applies_from: OLDEST,
    triggers: Triggers::Any(&[
        &[Term::Text("beta.kubernetes.io/os")],
        &[Term::Text("beta.kubernetes.io/arch")],
        &[Term::Text("beta.kubernetes.io/instance-type")],
        &[Term::Text("failure-domain.beta.kubernetes.io/")],
    ]),
    checks: &[Check::Pod(check_pod), Check::BuiltIn(check_storage)],
};

const MASTER_ROLE_EXAMPLE: &str = "\
apiVersion: apps/v1
kind: DaemonSet
spec:
  template:
    spec:
      tolerations:
        - key: node-role.kubernetes.io/master
          effect: NoSchedule
";

/// The checks of [`NODE_LABEL`] find the role where it is a label.
pub static MASTER_ROLE: Rule = Rule {
    id: "field/master-role",
    summary: "A pod selects or tolerates control-plane nodes by the `master` role, which kubeadm replaced in 1.24.",
    details: &[],
    example: Some(MASTER_ROLE_EXAMPLE),
    sources: &["https://github.com/kubernetes/kubernetes/pull/107533"],
    applies_from: Version::kubernetes(20),
    triggers: Triggers::Any(&[&[Term::Text(MASTER)]]),
    checks: &[Check::Pod(check_tolerations)],
};

const MASTER: &str = "node-role.kubernetes.io/master";
const CONTROL_PLANE: &str = "node-role.kubernetes.io/control-plane";
/// The release in which kubeadm went over to the new role.
const MASTER_REPLACED: Version = Version::kubernetes(24);

struct RenamedLabel {
    old: &'static str,
    new: &'static str,
    /// The release from which nodes carry both.
    since: Version,
}

const fn renamed(old: &'static str, new: &'static str, minor: u16) -> RenamedLabel {
    RenamedLabel {
        old,
        new,
        since: Version::kubernetes(minor),
    }
}

const LABELS: [RenamedLabel; 6] = [
    renamed("beta.kubernetes.io/os", "kubernetes.io/os", 14),
    renamed("beta.kubernetes.io/arch", "kubernetes.io/arch", 14),
    renamed(
        "beta.kubernetes.io/instance-type",
        "node.kubernetes.io/instance-type",
        17,
    ),
    renamed(
        "failure-domain.beta.kubernetes.io/zone",
        "topology.kubernetes.io/zone",
        17,
    ),
    renamed(
        "failure-domain.beta.kubernetes.io/region",
        "topology.kubernetes.io/region",
        17,
    ),
    renamed(MASTER, CONTROL_PLANE, 20),
];

fn check_pod(cx: &mut Context, tree: &mut Tree, pod: &PodTemplate) {
    let mut names = Vec::new();
    if let Some(selector) = tree.at(pod.node, "spec.nodeSelector") {
        names.extend(tree.entries(selector).into_iter().map(|slot| tree.key_node(slot)));
    }
    for path in ["spec.affinity", "spec.topologySpreadConstraints"] {
        if let Some(section) = tree.at(pod.node, path) {
            names.extend(label_names(tree, section));
        }
    }
    check_labels(cx, tree, pod.object, &names);
}

fn check_storage(cx: &mut Context, tree: &mut Tree, object: &Object) {
    if !matches!(object.kind.as_str(), "StorageClass" | "PersistentVolume") {
        return;
    }
    let topologies = tree.get(object.node, "allowedTopologies");
    if let Some(section) = topologies.or(tree.at(object.node, "spec.nodeAffinity")) {
        let names = label_names(tree, section);
        let limit = Reason::new(Applicability::Unsafe, "The storage driver must know the new label.");
        cx.limited(Some(limit), |cx| check_labels(cx, tree, object, &names));
    }
}

/// The scalars below `section` that name a node label.
fn label_names(tree: &Tree, section: Id) -> Vec<Id> {
    let mut names = Vec::new();
    tree.walk(section, &mut |slot| {
        if matches!(tree.key(slot), "key" | "topologyKey") {
            names.push(tree.value(slot));
        }
        // That one selects pods.
        tree.key(slot) != "labelSelector"
    });
    names
}

fn check_labels(cx: &mut Context, tree: &mut Tree, object: &Object, names: &[Id]) {
    for label in LABELS.iter().filter(|label| label.since <= cx.settings.target) {
        // Naming both is how a manifest serves old and new clusters alike.
        if names.iter().any(|name| tree.str(*name) == Some(label.new)) {
            continue;
        }
        let old_names: Vec<Id> = names
            .iter()
            .copied()
            .filter(|name| tree.str(*name) == Some(label.old))
            .collect();
        for name in old_names {
            let finding = label.finding(cx, object, Site::of(tree, name));
            let mut proposal = Proposal::safe();
            if label.since > OLDEST {
                proposal.holds_from = Some(label.since);
            }
            tree.set_text(name, label.new);
            cx.propose(tree, finding, proposal);
        }
    }
}

impl RenamedLabel {
    fn finding(&self, cx: &Context, object: &Object, site: Site) -> Finding {
        let Self { old, new, since } = *self;
        let subject = object.label();
        if old == MASTER && cx.settings.target >= MASTER_REPLACED {
            let headline =
                format!("{subject} selects nodes by `{old}`, which kubeadm takes off them in 1.24; use `{new}`.");
            return Finding::warning(MASTER_ROLE.id, site, headline).since(MASTER_REPLACED);
        }
        let rule = if old == MASTER { &MASTER_ROLE } else { &NODE_LABEL };
        let headline = format!("{subject} uses the node label `{old}`, deprecated since {since}; use `{new}`.");
        Finding::deprecation(rule.id, site, headline).since(since)
    }
}

/// kubeadm's control-plane nodes now carry a taint that a toleration of the old one does not cover.
fn check_tolerations(cx: &mut Context, tree: &mut Tree, pod: &PodTemplate) {
    let Some(list) = tree.at(pod.node, "spec.tolerations") else {
        return;
    };
    let items = tree.items(list);
    let Some(index) = items.iter().position(|item| tree.str_at(*item, "key") == Some(MASTER)) else {
        return;
    };
    let is_covered = items.iter().any(|item| covers_control_plane(tree, *item));
    if cx.settings.target < MASTER_REPLACED || tree.is_open(list) || is_covered {
        return;
    }
    let headline = format!(
        "{} tolerates `{MASTER}`, but from 1.24 kubeadm taints those nodes `{CONTROL_PLANE}`; tolerate that too.",
        pod.object.label()
    );
    let site = Site::of(tree, tree.get(items[index], "key").unwrap_or(list));
    let finding = Finding::warning(MASTER_ROLE.id, site, headline).since(MASTER_REPLACED);
    let Some(copy) = tree.copy(tree.slots(list)[index]) else {
        return cx.report(finding);
    };
    tree.set(tree.value(copy), "key", &json!(CONTROL_PLANE), Place::End);
    tree.insert(list, copy, Place::Index(index + 1));
    cx.propose(tree, finding, Proposal::safe());
}

fn covers_control_plane(tree: &Tree, toleration: Id) -> bool {
    match tree.str_at(toleration, "key").unwrap_or_default() {
        "" => tree
            .str_at(toleration, "effect")
            .is_none_or(|effect| effect == "NoSchedule"),
        key => key == CONTROL_PLANE,
    }
}
