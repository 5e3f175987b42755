//! Feature gates that the target has removed, has locked, does not have yet, or needs.

use super::{Change, sparing_actions};
use crate::catalog::Version;
use crate::catalog::{GateSet, GateState, OLDEST, Stage};
use crate::finding::{Finding, Fix};
use crate::rules::{Context, Shape};
use crate::syntax::text::Span;
use crate::syntax::yaml::{Id, Tree};

pub struct Gate {
    pub name: String,
    /// `None` if a template or a variable decides.
    pub value: Option<bool>,
    /// The value as it is written.
    written: String,
    pub span: Span,
    pub change: Change,
}

impl Gate {
    /// Reads the value as Go's `ParseBool` does.
    pub fn new(name: &str, value: &str, span: Span) -> Self {
        let written = value.to_owned();
        let value = match value {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
            "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
            _ => None,
        };
        Self {
            name: name.to_owned(),
            value,
            written,
            span,
            change: Change::Keep,
        }
    }
}

/// Reviews the map of gates under `featureGates`, but for those named in `except`. An emptied map goes.
pub fn check_map(cx: &mut Context, tree: &mut Tree, holder: Id, set: GateSet, except: &[&str]) {
    let Some(map) = tree.get(holder, "featureGates") else {
        return;
    };
    let slots: Vec<Id> = tree
        .entries(map)
        .into_iter()
        .filter(|slot| !except.contains(&tree.key(*slot)))
        .collect();
    let read = |slot: &Id| {
        let gate = Gate::new(
            tree.key(*slot),
            tree.str(tree.value(*slot)).unwrap_or_default(),
            tree.span(tree.key_node(*slot)),
        );
        Gate {
            value: tree.bool(tree.value(*slot)).or(gate.value),
            ..gate
        }
    };
    let mut gates: Vec<Gate> = slots.iter().map(read).collect();
    review(cx, set, &mut gates);
    for (slot, gate) in slots.into_iter().zip(gates) {
        match gate.change {
            Change::Remove => super::yaml::remove_entry(tree, holder, "featureGates", &gate.name),
            Change::Rename(new) => tree.rename(slot, &new),
            _ => {}
        }
    }
}

fn on_or_off(value: bool) -> &'static str {
    if value { "on" } else { "off" }
}

fn setting(gates: &[Gate], name: &str) -> Option<Option<bool>> {
    let is_named = |gate: &&Gate| match &gate.change {
        Change::Rename(new) => new == name,
        change => gate.name == name && *change != Change::Remove,
    };
    gates.iter().rfind(is_named).map(|gate| gate.value)
}

pub fn review(cx: &mut Context, set: GateSet, gates: &mut [Gate]) {
    let target = cx.target();
    for index in 0..gates.len() {
        let gate = &gates[index];
        let (history, name, span) = (cx.catalog.gate(set, &gate.name), gate.name.clone(), gate.span.clone());
        let Some(introduced) = history.introduced() else {
            continue;
        };
        cx.notes.gates.insert(name.clone());
        let (Some((release, state)), Some((default, same_since))) = (history.on(target), history.default_on(target))
        else {
            if introduced > target {
                cx.offer(Finding::error(
                    "gate/not-yet-known",
                    span,
                    format!(
                        "The feature gate `{name}` only exists from {introduced}, and an unknown gate stops the start."
                    ),
                ));
            }
            continue;
        };
        let (states_default, does) = (gate.value == Some(default), on_or_off(default));
        let finding = if state.stage == Stage::Removed {
            Finding::error(
                "gate/removed",
                span,
                format!("The feature gate `{name}` was removed in {release}, and an unknown gate stops the start."),
            )
            .since(release)
        } else if let Some(locked) = history.locked_since(target).filter(|_| gate.value.is_some()) {
            match states_default {
                true => Finding::deprecation("gate/locked", span, format!("The feature gate `{name}` is locked {does} since {locked} and will be removed.")),
                false => Finding::error("gate/locked", span, format!("The feature gate `{name}` is locked {does} since {locked}, and setting it otherwise stops the start.")),
            }
            .since(locked)
        } else {
            dependencies(cx, gates, index);
            continue;
        };
        let finding = finding.with_fix(Fix::Safe);
        let (finding, change) = match &state.merged_into {
            Some(successor) => merged(finding, gates, gate, successor, release),
            None => (
                deletion(finding, states_default, does, state)
                    .holds_from(Some(same_since).filter(|since| *since > introduced.max(OLDEST))),
                Change::Remove,
            ),
        };
        let finding = if change == Change::Remove {
            sparing_actions(finding, &gate.written)
        } else {
            finding
        };
        if cx.offer(finding) {
            gates[index].change = change;
        }
    }
}

fn deletion(finding: Finding, states_default: bool, does: &str, state: &GateState) -> Finding {
    if states_default {
        return finding.noting(Some("Deleting it changes nothing."));
    }
    finding
        .demoted(Fix::Unsafe, &format!("Without it, the feature is {does}."))
        .noting(state.note.as_deref())
}

fn merged(finding: Finding, gates: &[Gate], gate: &Gate, successor: &str, release: Version) -> (Finding, Change) {
    let now = format!("It is now part of `{successor}`");
    match (gate.value, setting(gates, successor)) {
        (Some(true), None) => (
            finding.noting(Some(&format!("{now}."))).holds_from(release),
            Change::Rename(successor.to_owned()),
        ),
        (Some(true), Some(Some(true))) => (
            finding
                .noting(Some(&format!("{now}, which is on.")))
                .holds_from(release),
            Change::Remove,
        ),
        (Some(false), Some(Some(true))) => (
            finding.noting(Some(&format!("{now}, and can no longer be switched off alone."))),
            Change::Remove,
        ),
        (Some(false), _) => (finding.noting(Some("Deleting it changes nothing.")), Change::Remove),
        _ => (
            finding.demoted(Fix::None, &format!("{now}; decide whether that one is on.")),
            Change::Keep,
        ),
    }
}

/// From 1.35, a component refuses to start with a gate on while one that it needs is off.
fn dependencies(cx: &mut Context, gates: &[Gate], index: usize) {
    let (catalog, target, gate) = (cx.catalog, cx.target(), &gates[index]);
    let history = |name: &str| catalog.gate(GateSet::Components, name);
    let is_on = |name: &str| {
        let (_, state) = history(name)
            .on(target)
            .filter(|(_, state)| state.stage != Stage::Removed)?;
        let by_stage = match state.stage {
            Stage::Alpha => setting(gates, "AllAlpha"),
            Stage::Beta => setting(gates, "AllBeta"),
            _ => None,
        };
        setting(gates, name).or(by_stage).unwrap_or(Some(state.default))
    };
    let clashes: Vec<(Version, &str)> = match gate.value {
        Some(false) => {
            let since = |user: &str| {
                history(user)
                    .needs(target)
                    .find(|(_, needed)| *needed == gate.name)
                    .map(|(since, _)| since)
            };
            catalog
                .gates_needing(&gate.name)
                .into_iter()
                .filter(|user| is_on(user) == Some(true))
                .filter_map(|user| Some((since(user)?, user)))
                .collect()
        }
        // A gate that is set to false reports the clash itself, and a patch does not show all that is set.
        Some(true) if cx.scope.shape == Shape::Whole => history(&gate.name)
            .needs(target)
            .filter(|(_, needed)| setting(gates, needed).is_none() && is_on(needed) == Some(false))
            .collect(),
        _ => Vec::new(),
    };
    let Some(since) = clashes.iter().map(|(since, _)| *since).min() else {
        return;
    };
    let others = clashes
        .iter()
        .map(|(_, name)| format!("`{name}`"))
        .collect::<Vec<_>>()
        .join(", ");
    let message = match gate.value {
        Some(false) => format!(
            "The feature gate `{}` is off but needed by {others}, which stops the start; switch it on, or those off.",
            gate.name
        ),
        _ => format!(
            "The feature gate `{}` needs {others}, which is off by default; that stops the start, so switch it on too.",
            gate.name
        ),
    };
    cx.offer(Finding::error("gate/dependency", gate.span.clone(), message).since(since));
}
