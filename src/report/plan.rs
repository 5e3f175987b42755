//! `kubelift plan`: the findings arranged along an upgrade, one minor at a time.

use std::io::{self, Write};

use serde::Serialize;

use super::json::{self, JsonFinding};
use super::{Located, located, markdown, printable, summary};
use crate::catalog::Catalog;
use crate::catalog::Version;
use crate::finding::{Finding, Fix, Severity};
use crate::run::{Mode, Report};

/// How many places of one rule a list names before it only counts them.
const MAX_PLACES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum When {
    Today,
    Before,
    With,
    After,
    ByHand,
}

struct Task<'r> {
    when: When,
    title: String,
    command: Option<String>,
    findings: Vec<Located<'r>>,
}

struct Stage<'r> {
    /// The minor to upgrade to; `None` for what comes before any upgrade.
    minor: Option<Version>,
    tasks: Vec<Task<'r>>,
    /// Gates that come on by default, and whether these files set each.
    gates: Vec<(&'r str, bool)>,
    notes: Vec<&'r str>,
}

pub struct Plan<'r> {
    report: &'r Report,
    from: Version,
    target: Version,
    stages: Vec<Stage<'r>>,
}

/// The upgrade that a finding belongs to, if any, and when its fix is to be made.
fn schedule(finding: &Finding, from: Version, target: Version) -> (Option<Version>, When) {
    let due = finding
        .since
        .filter(|since| *since > from)
        .map(|since| since.min(target));
    let holds_from = finding.holds_from.filter(|holds_from| *holds_from > from);
    match (finding.fix, holds_from, due) {
        (Fix::Unsafe | Fix::None, ..) => (due, When::ByHand),
        (Fix::Safe, None, _) => (None, When::Today),
        (Fix::Safe, Some(holds_from), _) if finding.deprecated => (Some(holds_from.min(target)), When::After),
        (Fix::Safe, Some(holds_from), Some(due)) if holds_from < due => (Some(due), When::Before),
        (Fix::Safe, Some(holds_from), due) => (due.or(Some(holds_from.min(target))), When::With),
    }
}

impl<'r> Plan<'r> {
    /// `paths` is the rest of each command that the plan gives.
    pub fn new(catalog: &'r Catalog, report: &'r Report, from: Version, target: Version, paths: &str) -> Self {
        let scheduled: Vec<_> = located(report)
            .map(|found| (schedule(found.finding, from, target), found))
            .collect();
        let task = |minor: Option<Version>, when: When| {
            let findings: Vec<Located> = scheduled
                .iter()
                .filter(|(slot, _)| *slot == (minor, when))
                .map(|(_, found)| *found)
                .collect();
            let deprecated = if findings.iter().any(|found| found.finding.deprecated) {
                " --deprecated"
            } else {
                ""
            };
            let fix = |from: Version, to: Version| {
                Some(format!("kubelift fix --from {from} --target {to}{deprecated}{paths}"))
            };
            let to = minor.unwrap_or(from);
            let (title, command) = match when {
                When::Today => (format!("Can be fixed today, on {from}"), fix(from, target)),
                When::Before => (
                    format!("Must be fixed before the upgrade, once on {}", to.previous()),
                    fix(to.previous(), to),
                ),
                When::With => (
                    format!("Must be fixed with the upgrade: the result only holds from {to}"),
                    fix(to, to),
                ),
                When::After => ("Can only be fixed after the upgrade".to_owned(), fix(to, target)),
                When::ByHand => (
                    "Needs a person".to_owned(),
                    findings
                        .iter()
                        .any(|found| found.finding.fix == Fix::Unsafe)
                        .then(|| format!("kubelift diff --target {to} --unsafe-fixes{deprecated}{paths}")),
                ),
            };
            (!findings.is_empty()).then_some(Task {
                when,
                title,
                command,
                findings,
            })
        };
        let stage = |minor: Option<Version>| Stage {
            minor,
            tasks: [When::Today, When::Before, When::ByHand, When::With, When::After]
                .into_iter()
                .filter_map(|when| task(minor, when))
                .collect(),
            gates: minor
                .map(|minor| catalog.gates_turned_on(minor))
                .unwrap_or_default()
                .into_iter()
                .map(|gate| (gate, report.notes.gates.contains(gate)))
                .collect(),
            notes: catalog
                .kubernetes()
                .filter(|pass| Some(pass.release) == minor)
                .flat_map(|pass| &pass.notes)
                .map(String::as_str)
                .collect(),
        };
        Self {
            report,
            from,
            target,
            stages: std::iter::once(None)
                .chain(from.through(target).skip(1).map(Some))
                .map(stage)
                .collect(),
        }
    }

    /// Writes plain text, or with `as_markdown`, Markdown.
    pub fn write(&self, out: &mut dyn Write, as_markdown: bool) -> io::Result<()> {
        let text = |text: &str| {
            if as_markdown {
                markdown::with_code(text)
            } else {
                printable(text).into_owned()
            }
        };
        let (heading, item, inner) = if as_markdown {
            ("## ", "- ", "  - ")
        } else {
            ("", "  ", "    ")
        };
        writeln!(
            out,
            "{}Upgrade plan: Kubernetes {} to {}",
            heading.trim_start_matches('#').replace(' ', "# "),
            self.from,
            self.target
        )?;
        for stage in self
            .stages
            .iter()
            .filter(|stage| stage.minor.is_some() || !stage.tasks.is_empty())
        {
            writeln!(
                out,
                "\n{heading}{}",
                stage
                    .minor
                    .map_or("Now".to_owned(), |minor| format!("{} to {minor}", minor.previous()))
            )?;
            for task in &stage.tasks {
                writeln!(out, "{item}{} ({}):", task.title, task.findings.len())?;
                task.lines()
                    .iter()
                    .try_for_each(|line| writeln!(out, "{inner}{}", text(line)))?;
                task.command
                    .iter()
                    .try_for_each(|command| writeln!(out, "{inner}Run {}", text(&format!("`{command}`"))))?;
            }
            if !stage.gates.is_empty() {
                let gates: Vec<String> = stage
                    .gates
                    .iter()
                    .map(|(gate, is_set)| format!("{gate}{}", if *is_set { " (set in these files)" } else { "" }))
                    .collect();
                writeln!(out, "{item}Gates that come on by default: {}.", gates.join(", "))?;
            }
            if !stage.notes.is_empty() {
                writeln!(out, "{item}Changes that no file can show:")?;
                stage
                    .notes
                    .iter()
                    .try_for_each(|note| writeln!(out, "{inner}{}", text(note)))?;
            }
        }
        writeln!(out)?;
        let closing = summary::sentences(self.report, Mode::Check)
            .into_iter()
            .filter(|line| line.starts_with("Target") || line.starts_with("Not looked"));
        closing
            .into_iter()
            .try_for_each(|line| writeln!(out, "{}", text(&line)))
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let findings = |findings: &[Located<'r>]| {
            findings
                .iter()
                .map(|found| JsonFinding::from(*found))
                .collect::<Vec<_>>()
        };
        let stage = |stage: &Stage<'r>| {
            let tasks: Vec<_> = stage.tasks.iter().map(|task| serde_json::json!({"when": task.when, "command": task.command, "findings": findings(&task.findings)})).collect();
            let gates: Vec<_> = stage
                .gates
                .iter()
                .map(|(name, is_set)| serde_json::json!({"name": name, "set": is_set}))
                .collect();
            serde_json::json!({"upgrade_to": stage.minor, "tasks": tasks, "gates_on_by_default": gates, "notes": stage.notes})
        };
        let stages: Vec<_> = self.stages.iter().map(stage).collect();
        let all = findings(&located(self.report).collect::<Vec<_>>());
        json::line(
            out,
            &serde_json::json!({"from": self.from, "target": self.target, "stages": stages, "findings": all, "not_looked_into": self.report.notes.unseen}),
        )
    }
}

impl Task<'_> {
    /// Errors first, rule by rule. What a person must do is spelled out; what `fix` does is only placed.
    fn lines(&self) -> Vec<String> {
        let mut findings = self.findings.clone();
        findings.sort_by_key(|found| (found.finding.severity != Severity::Error, &found.finding.rule));
        let mut lines = Vec::new();
        for same in
            findings.chunk_by(|a, b| (&a.finding.rule, a.finding.severity) == (&b.finding.rule, b.finding.severity))
        {
            let label = format!("{}[{}]", same[0].finding.severity.word(), same[0].finding.rule);
            let places = same
                .iter()
                .take(MAX_PLACES)
                .map(|found| (format!("{}:{}", found.file.name, found.line), found.finding));
            let more = same
                .len()
                .checked_sub(MAX_PLACES)
                .filter(|more| *more > 0)
                .map(|more| format!("and {more} more"));
            if self.when == When::ByHand {
                lines.extend(
                    places
                        .map(|(place, finding)| format!("{place}: {label} {}", finding.headline()))
                        .chain(more.map(|more| format!("{more} of {label}"))),
                );
            } else {
                lines.push(format!(
                    "{label}: {}",
                    places
                        .map(|(place, _)| place)
                        .chain(more)
                        .collect::<Vec<_>>()
                        .join(", ")
                ));
            }
        }
        lines
    }
}
