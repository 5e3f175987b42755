//! `plan`: the findings arranged along an upgrade, one minor at a time.

use std::collections::BTreeMap;

use serde::Serialize;

use super::results::{Located, Report};
use super::scopes::Scopes;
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

/// How kubelift was run, which the plan's commands must repeat.
pub struct Invocation {
    /// The flags that choose the rules, as words.
    pub flags: Vec<String>,
    pub paths: Vec<String>,
    /// A command's `--target` beats the configuration, so it must only be given the files of one target.
    pub scopes: Scopes,
}

impl Invocation {
    /// The words that end a command for the files of a target.
    fn arguments(&self, target: Version) -> Vec<&str> {
        let mut words: Vec<&String> = self.flags.iter().collect();
        match self.scopes.get(&target) {
            Some(scope) => words.extend(scope),
            None => words.extend(&self.paths),
        }
        words.into_iter().map(String::as_str).collect()
    }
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
    /// The rest of the command's words.
    pub arguments: Vec<&'r str>,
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
    /// That of its file.
    target: Version,
}

/// Arranges the findings of a check between `from` and the newest of its targets.
pub fn plan<'r>(
    catalog: &'r Catalog,
    report: &'r Report,
    invocation: &'r Invocation,
    from: Version,
) -> UpgradePlan<'r> {
    let target = report.targets.last().copied().unwrap_or(from);
    let mut slots: BTreeMap<Slot, Vec<Located>> = BTreeMap::new();
    for found in report.located() {
        let mut slot = slot_of(found.diagnostic, from, found.file.target.unwrap_or(target));
        if !invocation.scopes.is_empty() && waits_for_an_overlay(found) {
            slot.timing = Timing::ByHand;
        }
        slots.entry(slot).or_default().push(found);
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
            stage.tasks.push(task(slot, findings, invocation, from));
        }
    }
    UpgradePlan {
        report,
        from,
        target,
        stages,
    }
}

/// Whether a fix suits its own file today, and is held back for an overlay on an older Kubernetes. A command's flags
/// would hide that overlay's version.
fn waits_for_an_overlay(found: Located) -> bool {
    let holds_from = found.diagnostic.proposal.holds_from;
    let suits_own_file = found.file.from.is_none() || holds_from <= found.file.from;
    suits_own_file && found.diagnostic.held().is_some_and(|held| held.upgrade)
}

fn slot_of(diagnostic: &Diagnostic, from: Version, target: Version) -> Slot {
    let slot = |upgrade_to, timing| Slot {
        upgrade_to,
        timing,
        target,
    };
    let due = match diagnostic.finding.since {
        Some(since) if since.min(target) > from => Some(since.min(target)),
        _ => None,
    };
    if diagnostic.proposal.applicability() != Applicability::Safe {
        return slot(due, Timing::ByHand);
    }
    let Some(holds_from) = diagnostic
        .proposal
        .holds_from
        .filter(|holds_from| (*holds_from).min(target) > from)
    else {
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

fn task<'r>(slot: Slot, findings: Vec<Located<'r>>, invocation: &'r Invocation, from: Version) -> PlanTask<'r> {
    let target = slot.target;
    let from = from.min(target);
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
        arguments: invocation.arguments(target),
    }
}
