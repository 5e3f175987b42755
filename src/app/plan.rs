//! `plan`: the findings arranged along an upgrade, one minor at a time.

use std::collections::BTreeMap;

use serde::Serialize;

use super::results::{Located, Report};
use crate::catalog::{Catalog, Version};
use crate::diagnostic::{Applicability, Diagnostic};

/// When a fix is made, relative to its stage's upgrade. A stage lists its tasks in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Timing {
    Today,
    Before,
    ByHand,
    With,
    After,
}

pub struct UpgradePlan<'r> {
    pub report: &'r Report,
    pub from: Version,
    pub target: Version,
    pub stages: Vec<PlanStage<'r>>,
}

pub struct PlanStage<'r> {
    /// `None` for what comes before any upgrade.
    pub upgrade_to: Option<Version>,
    pub tasks: Vec<PlanTask<'r>>,
    pub gates_turned_on: Vec<DefaultGate<'r>>,
    /// Changes that no file can show.
    pub notes: Vec<&'r str>,
}

pub struct DefaultGate<'r> {
    pub name: &'r str,
    /// Whether the files set it.
    pub is_set: bool,
}

pub struct PlanTask<'r> {
    pub timing: Timing,
    pub findings: Vec<Located<'r>>,
    pub command: Option<PlanCommand>,
    /// The command takes `--deprecated`.
    pub has_deprecations: bool,
}

/// The run of kubelift that does a task, or helps with it.
#[derive(Clone, Copy)]
pub enum PlanCommand {
    Fix { from: Version, target: Version },
    UnsafeDiff { target: Version },
}

/// Where in the plan a finding goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    upgrade_to: Option<Version>,
    timing: Timing,
}

/// Arranges the findings of a check between `from` and the newest of its targets.
pub fn plan<'r>(catalog: &'r Catalog, report: &'r Report, from: Version) -> UpgradePlan<'r> {
    let target = report.targets.last().copied().unwrap_or(from);
    let mut slots: BTreeMap<Slot, Vec<Located>> = BTreeMap::new();
    for found in report.located() {
        slots
            .entry(slot_of(found.diagnostic, from, target))
            .or_default()
            .push(found);
    }
    let mut stages = vec![PlanStage {
        upgrade_to: None,
        tasks: Vec::new(),
        gates_turned_on: Vec::new(),
        notes: Vec::new(),
    }];
    for minor in from.through(target).skip(1) {
        stages.push(upgrade(catalog, report, minor));
    }
    for (slot, findings) in slots {
        if let Some(stage) = stages.iter_mut().find(|stage| stage.upgrade_to == slot.upgrade_to) {
            stage.tasks.push(task(slot, findings, from, target));
        }
    }
    UpgradePlan {
        report,
        from,
        target,
        stages,
    }
}

fn slot_of(diagnostic: &Diagnostic, from: Version, target: Version) -> Slot {
    let slot = |upgrade_to, timing| Slot { upgrade_to, timing };
    let due = match diagnostic.finding.since {
        Some(since) if since > from => Some(since.min(target)),
        _ => None,
    };
    if diagnostic.proposal.applicability() != Applicability::Safe {
        return slot(due, Timing::ByHand);
    }
    let Some(holds_from) = diagnostic.proposal.holds_from.filter(|holds_from| *holds_from > from) else {
        return slot(None, Timing::Today);
    };
    let earliest = holds_from.min(target);
    if diagnostic.finding.is_deprecation {
        return slot(Some(earliest), Timing::After);
    }
    match due {
        Some(due) if holds_from < due => slot(Some(due), Timing::Before),
        Some(due) => slot(Some(due), Timing::With),
        None => slot(Some(earliest), Timing::With),
    }
}

/// The stage of one minor, as yet without tasks.
fn upgrade<'r>(catalog: &'r Catalog, report: &Report, minor: Version) -> PlanStage<'r> {
    let gate = |name: &'r str| DefaultGate {
        name,
        is_set: report.notes.gates.contains(name),
    };
    let passes = catalog.kubernetes().filter(|pass| pass.release == minor);
    PlanStage {
        upgrade_to: Some(minor),
        tasks: Vec::new(),
        gates_turned_on: catalog.gates_turned_on(minor).into_iter().map(gate).collect(),
        notes: passes.flat_map(|pass| &pass.notes).map(String::as_str).collect(),
    }
}

fn task(slot: Slot, findings: Vec<Located<'_>>, from: Version, target: Version) -> PlanTask<'_> {
    let minor = slot.upgrade_to.unwrap_or(from);
    let fix = |from, target| Some(PlanCommand::Fix { from, target });
    let has_unsafe_fixes = findings
        .iter()
        .any(|found| found.diagnostic.proposal.applicability() == Applicability::Unsafe);
    let command = match slot.timing {
        Timing::Today => fix(from, target),
        Timing::Before => fix(minor.previous(), minor),
        Timing::With => fix(minor, minor),
        Timing::After => fix(minor, target),
        Timing::ByHand if has_unsafe_fixes => Some(PlanCommand::UnsafeDiff { target: minor }),
        Timing::ByHand => None,
    };
    PlanTask {
        timing: slot.timing,
        has_deprecations: findings.iter().any(|found| found.diagnostic.finding.is_deprecation),
        findings,
        command,
    }
}
