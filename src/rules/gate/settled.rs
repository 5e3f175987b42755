//! Gates that can no longer be switched: removed ones and locked ones. The fix is the same for both.

use crate::catalog::{Dated, GateDefault, GateSet, GateState, OLDEST, Stage, Version};
use crate::diagnostic::{Finding, Proposal};
use crate::rules::args::argument::sparing_actions;
use crate::rules::args::argument::{ArgumentChange, ArgumentFix};
use crate::rules::args::gate::{Gate, ReviewedGate};
use crate::rules::context::Context;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::sources;
use crate::settings::Target;

const REMOVED_EXAMPLE: &str = "\
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
featureGates:
  EphemeralContainers: true
  RotateKubeletServerCertificate: true
";

pub static REMOVED: Rule = Rule {
    id: "gate/removed",
    summary: "A feature gate was removed, and an unknown gate stops the start.",
    details: &[
        "Deleting it is safe if it states what the target does anyway, and unsafe otherwise. An emptied flag or map \
         goes with its last entry.",
    ],
    example: Some(REMOVED_EXAMPLE),
    sources: &["https://kubernetes.io/docs/reference/command-line-tools-reference/feature-gates-removed/"],
    applies_from: OLDEST,
    triggers: Triggers::OfHolders,
    checks: &[Check::Gate(check_removed)],
};

const LOCKED_EXAMPLE: &str = "\
kube-apiserver --feature-gates=DynamicResourceAllocation=false --v=2
";

pub static LOCKED: Rule = Rule {
    id: "gate/locked",
    summary: "A feature gate is locked, so setting it the other way stops the start.",
    details: &["Set to its locked value, it is only deprecated, and deleting it is safe."],
    example: Some(LOCKED_EXAMPLE),
    sources: &[sources::FEATURE_GATES],
    applies_from: OLDEST,
    triggers: Triggers::OfHolders,
    checks: &[Check::Gate(check_locked)],
};

const HARMLESS: &str = "Deleting it changes nothing.";

fn check_removed(cx: &mut Context, reviewed: &ReviewedGate) -> Option<ArgumentFix> {
    let state = reviewed.history.on(cx.settings.target)?;
    if state.entry.stage != Stage::Removed {
        return None;
    }
    let name = &reviewed.gate.name;
    let release = state.release;
    let headline = format!("The feature gate `{name}` was removed in {release}, and an unknown gate stops the start.");
    let finding = Finding::error(REMOVED.id, reviewed.site(), headline).since(release);
    offer(cx, reviewed, state, finding)
}

fn check_locked(cx: &mut Context, reviewed: &ReviewedGate) -> Option<ArgumentFix> {
    let target = cx.settings.target;
    let state = reviewed.history.on(target)?;
    if state.entry.stage == Stage::Removed {
        return None;
    }
    let is_locked = |since: &Version| reviewed.emulated.is_none_or(|emulated| *since <= emulated);
    let since = reviewed.history.locked_since(target).filter(is_locked)?;
    let is_set_on = reviewed.gate.value?;
    let default = reviewed.history.default_on(target)?;
    let locked = format!(
        "The feature gate `{}` is locked {} since {since}",
        reviewed.gate.name,
        on_or_off(default)
    );
    let finding = if is_set_on == default.is_on {
        Finding::deprecation(LOCKED.id, reviewed.site(), format!("{locked} and will be removed."))
    } else {
        let headline = format!("{locked}, and setting it otherwise stops the start.");
        Finding::error(LOCKED.id, reviewed.site(), headline)
    };
    offer(cx, reviewed, state, finding.since(since))
}

fn on_or_off(default: GateDefault) -> &'static str {
    if default.is_on { "on" } else { "off" }
}

fn offer(cx: &mut Context, reviewed: &ReviewedGate, state: Dated<&GateState>, finding: Finding) -> Option<ArgumentFix> {
    let default = reviewed.history.default_on(cx.settings.target)?;
    let deletion = match &state.entry.merged_into {
        Some(successor) if is_on_in_the_end(reviewed) && reviewed.setting(successor).is_none() => {
            let proposal = Proposal::safe()
                .remarking(format!("It is now part of `{successor}`."))
                .holding_from(state.release);
            return ArgumentFix::offer(cx, finding, proposal, ArgumentChange::Rename(successor.clone()));
        }
        Some(successor) => propose_merged_deletion(cx.target(), reviewed, successor, state.release),
        None => propose_deletion(cx.settings.target, reviewed, state.entry, default),
    };
    let mut proposal = sparing_actions(deletion, &reviewed.gate.written);
    if reviewed.emulated.is_some() && proposal.holds_from > reviewed.emulated {
        proposal.add_doubt("On the release that `--emulated-version` names, the gate has another default.");
    }
    ArgumentFix::offer(cx, finding, proposal, ArgumentChange::Remove)
}

fn propose_deletion(target: Version, reviewed: &ReviewedGate, state: &GateState, default: GateDefault) -> Proposal {
    let mut proposal = Proposal::safe();
    let has_changed = default.since > OLDEST && Some(default.since) > reviewed.history.introduced();
    if has_changed {
        proposal.holds_from = Some(default.since);
    }
    let mut of_stages = ["AllAlpha", "AllBeta"]
        .into_iter()
        .filter_map(|name| reviewed.setting(name));
    if of_stages.any(|all| all.value != reviewed.gate.value) {
        proposal.holds_from = proposal
            .holds_from
            .max(reviewed.history.settled_since(target).or(Some(target)));
    }
    if reviewed.gate.value == Some(default.is_on) {
        let differs =
            |other: &Gate| other.fixed_name() == Some(&reviewed.gate.name) && other.value != reviewed.gate.value;
        let mut earlier = reviewed
            .all
            .iter()
            .take_while(|other| !std::ptr::eq(*other, reviewed.gate));
        if earlier.any(differs) {
            return proposal.unsafe_because("It overrides an earlier setting of the gate, which must go with it.");
        }
        return proposal.remarking(HARMLESS);
    }
    proposal.add_doubt(format!("Without it, the feature is {}.", on_or_off(default)));
    if let Some(note) = &state.note {
        proposal.add_doubt(note.clone());
    }
    proposal
}

/// Whether it is switched on, and no later setting of it says otherwise.
fn is_on_in_the_end(reviewed: &ReviewedGate) -> bool {
    let last = reviewed.setting(&reviewed.gate.name);
    reviewed.gate.value == Some(true) && last.is_some_and(|last| last.value == Some(true))
}

/// For a gate whose feature became part of another's in `release`.
fn propose_merged_deletion(target: Target, reviewed: &ReviewedGate, successor: &str, release: Version) -> Proposal {
    let now = format!("It is now part of `{successor}`");
    let brings_successor = |other: &Gate| {
        let history = target.catalog.gate(GateSet::Components, &other.name);
        let state = history.on(target.settings.target);
        other.value != Some(false) && state.is_some_and(|state| state.entry.merged_into.as_deref() == Some(successor))
    };
    let successor_is_on = reviewed.is_on(target, successor);
    let successor_stays_off = successor_is_on == Some(false) && !reviewed.all.iter().any(brings_successor);
    let proposal = Proposal::safe();
    match reviewed.gate.value {
        Some(true) if is_on_in_the_end(reviewed) && successor_is_on == Some(true) => {
            proposal.remarking(format!("{now}, which is on.")).holding_from(release)
        }
        Some(false) if successor_stays_off => proposal.remarking(HARMLESS),
        Some(false) => proposal.unsafe_because(format!("{now}, and is on whenever that one is.")),
        _ => proposal.manual_because(format!("{now}; decide whether that one is on.")),
    }
}
