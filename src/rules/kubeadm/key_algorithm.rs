//! Either value of the gate overrode the field, so deleting only the gate could switch the keys' type.

use serde_json::json;

use crate::catalog::{Dated, GateSet, OLDEST, Stage, Version};
use crate::diagnostic::{Finding, Proposal, Site};
use crate::rules::args::gate::ECDSA_GATE;
use crate::rules::context::Context;
use crate::rules::emptied::drop_if_empty;
use crate::rules::gate::settled::REMOVED;
use crate::rules::objects::KubeadmCluster;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::sources;
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Place, Tree};

pub static RULE: Rule = Rule {
    id: "kubeadm/key-algorithm",
    summary: "kubeadm's gate `PublicKeysECDSA` is deprecated for the field `encryptionAlgorithm`.",
    details: &[
        "Either value of the gate overrides the field, so the fix sets the field too. From 1.37 this is \
         `gate/removed`.",
    ],
    example: None,
    sources: &[sources::RELEASE_NOTES_1_37],
    applies_from: OLDEST,
    triggers: Triggers::Any(&[&[Term::Text(ECDSA_GATE)]]),
    checks: &[Check::KubeadmCluster(check)],
};

const FIELD: &str = "encryptionAlgorithm";

fn check(cx: &mut Context, tree: &mut Tree, KubeadmCluster { node, has_algorithm }: KubeadmCluster) {
    let Some(gates) = tree.get(node, "featureGates") else {
        return;
    };
    let Some(slot) = tree.slot(gates, ECDSA_GATE) else {
        return;
    };
    let history = cx.catalog.gate(GateSet::Kubeadm, ECDSA_GATE);
    let Some(Dated { release, entry: state }) = history.on(cx.settings.target) else {
        return;
    };
    let is_on = tree.bool(tree.value(slot));
    let algorithm = if is_on == Some(false) { "RSA-2048" } else { "ECDSA-P256" };
    let site = Site::of(tree, tree.key_node(slot));
    let headline = |fate: &str| {
        let instead = format!("v1beta4 says `{FIELD}: {algorithm}` instead");
        format!("kubeadm's feature gate `{ECDSA_GATE}` was {fate} in {release}; {instead}.")
    };
    let finding = match state.stage {
        Stage::Removed => Finding::error(REMOVED.id, site, headline("removed")),
        Stage::Deprecated if has_algorithm => Finding::deprecation(RULE.id, site, headline("deprecated")),
        _ => return,
    };
    let states_default = is_on == Some(false) && tree.get(node, FIELD).is_none();
    let can_move = is_on.is_some() && (has_algorithm || states_default);
    let mut proposal = if can_move { Proposal::safe() } else { Proposal::none() };
    if has_algorithm {
        proposal.holds_from = Some(Version::kubernetes(31));
        tree.set(node, FIELD, &json!(algorithm), Place::Before("featureGates"));
    }
    tree.take(gates, ECDSA_GATE);
    drop_if_empty(tree, node, "featureGates");
    cx.propose(tree, finding.since(release), proposal);
}
