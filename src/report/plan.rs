//! The output of `kubelift plan`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::json::{self, AllFindings, JsonFinding};
use super::terminal::printable;
use super::{markdown, summary, words};
use crate::app::plan::{PlanCommand, PlanStage, PlanTask, Timing, UpgradePlan};
use crate::app::results::{Located, Mode};
use crate::catalog::Version;
use crate::diagnostic::Severity;
use crate::syntax::shell;

/// How many places of one rule a list names before it only counts them.
const MAX_PLACES: usize = 5;

/// What starts each sort of line, and how text from files is made safe.
struct Markup {
    title: &'static str,
    heading: &'static str,
    item: &'static str,
    inner_item: &'static str,
    escape: fn(&str) -> String,
}

const PLAIN: Markup = Markup {
    title: "",
    heading: "",
    item: "  ",
    inner_item: "    ",
    escape: |text| printable(text).into_owned(),
};

const MARKDOWN: Markup = Markup {
    title: "# ",
    heading: "## ",
    item: "- ",
    inner_item: "  - ",
    escape: markdown::with_code,
};

pub fn write_text(out: &mut dyn Write, plan: &UpgradePlan) -> io::Result<()> {
    write(out, plan, &PLAIN)
}

pub fn write_markdown(out: &mut dyn Write, plan: &UpgradePlan) -> io::Result<()> {
    write(out, plan, &MARKDOWN)
}

fn write(out: &mut dyn Write, plan: &UpgradePlan, markup: &Markup) -> io::Result<()> {
    let Markup {
        title,
        heading,
        item,
        inner_item,
        escape,
    } = markup;
    writeln!(out, "{title}Upgrade plan: Kubernetes {} to {}", plan.from, plan.target)?;
    for stage in &plan.stages {
        match stage.upgrade_to {
            Some(minor) => writeln!(out, "\n{heading}{} to {minor}", minor.previous())?,
            None if stage.tasks.is_empty() => continue,
            None => writeln!(out, "\n{heading}Now")?,
        }
        for task in &stage.tasks {
            let title = task_title(task.timing, stage.upgrade_to.unwrap_or(plan.from));
            writeln!(out, "{item}{title} ({}):", task.findings.len())?;
            for line in finding_lines(task) {
                writeln!(out, "{inner_item}{}", escape(&line))?;
            }
            if let Some(command) = command_line(task) {
                writeln!(out, "{inner_item}Run {}", escape(&format!("`{command}`")))?;
            }
        }
        if !stage.gates_turned_on.is_empty() {
            writeln!(out, "{item}Gates that come on by default: {}.", gate_list(stage))?;
        }
        if !stage.notes.is_empty() {
            writeln!(out, "{item}Changes that no file can show:")?;
        }
        for note in &stage.notes {
            writeln!(out, "{inner_item}{}", escape(note))?;
        }
    }
    writeln!(out, "\n{}", escape(&summary::totals(plan.report, Mode::Check)))?;
    if let Some(sentence) = summary::not_looked_into(plan.report) {
        writeln!(out, "{}", escape(&sentence))?;
    }
    Ok(())
}

fn task_title(timing: Timing, minor: Version) -> String {
    match timing {
        Timing::Today => format!("Can be fixed today, on {minor}"),
        Timing::Before => format!("Must be fixed before the upgrade, once on {}", minor.previous()),
        Timing::With => format!("Must be fixed with the upgrade: the result only holds from {minor}"),
        Timing::After => "Can only be fixed after the upgrade".to_owned(),
        Timing::ByHand => "Needs a person".to_owned(),
    }
}

fn gate_list(stage: &PlanStage) -> String {
    let mut gates = Vec::new();
    for gate in &stage.gates_turned_on {
        let remark = if gate.is_set { " (set in these files)" } else { "" };
        gates.push(format!("{}{remark}", gate.name));
    }
    gates.join(", ")
}

/// Errors first, rule by rule. What a person must do is spelled out; what `fix` does is only placed.
fn finding_lines(task: &PlanTask) -> Vec<String> {
    let mut findings = task.findings.clone();
    findings.sort_by_key(|found| {
        (
            found.diagnostic.finding.severity != Severity::Error,
            &found.diagnostic.finding.rule,
        )
    });
    let is_alike = |a: &Located, b: &Located| {
        a.diagnostic.finding.rule == b.diagnostic.finding.rule
            && a.diagnostic.finding.severity == b.diagnostic.finding.severity
    };
    let place = |found: &Located| format!("{}:{}", found.file.name, found.line);
    let mut lines = Vec::new();
    for alike in findings.chunk_by(is_alike) {
        let label = format!(
            "{}[{}]",
            words::severity(alike[0].diagnostic),
            alike[0].diagnostic.finding.rule
        );
        let (named, rest) = alike.split_at(alike.len().min(MAX_PLACES));
        if task.timing == Timing::ByHand {
            for found in named {
                lines.push(format!(
                    "{}: {label} {}",
                    place(found),
                    found.diagnostic.finding.headline
                ));
            }
            if !rest.is_empty() {
                lines.push(format!("and {} more of {label}", rest.len()));
            }
        } else {
            let mut places: Vec<String> = named.iter().map(place).collect();
            if !rest.is_empty() {
                places.push(format!("and {} more", rest.len()));
            }
            lines.push(format!("{label}: {}", places.join(", ")));
        }
    }
    lines
}

fn command_line(task: &PlanTask) -> Option<String> {
    let mut line = match task.command? {
        PlanCommand::Fix { from, target } => format!("kubelift fix --from {from} --target {target}"),
        PlanCommand::UnsafeDiff { target } => format!("kubelift diff --target {target} --unsafe-fixes"),
    };
    if task.has_deprecations {
        line.push_str(" --deprecated");
    }
    for argument in &task.arguments {
        line.push(' ');
        line.push_str(&shell::quoted(argument));
    }
    Some(line)
}

#[derive(Serialize)]
struct JsonPlan<'r> {
    from: Version,
    target: Version,
    stages: Vec<JsonStage<'r>>,
    findings: AllFindings<'r>,
    not_looked_into: &'r BTreeMap<&'static str, usize>,
    problems: &'r [String],
}

#[derive(Serialize)]
struct JsonStage<'r> {
    upgrade_to: Option<Version>,
    tasks: Vec<JsonTask<'r>>,
    gates_on_by_default: Vec<JsonGate<'r>>,
    notes: &'r [&'r str],
}

#[derive(Serialize)]
struct JsonTask<'r> {
    when: Timing,
    command: Option<String>,
    findings: Vec<JsonFinding<'r>>,
}

#[derive(Serialize)]
struct JsonGate<'r> {
    name: &'r str,
    set: bool,
}

pub fn write_json(out: &mut dyn Write, plan: &UpgradePlan) -> io::Result<()> {
    let document = JsonPlan {
        from: plan.from,
        target: plan.target,
        stages: plan.stages.iter().map(json_stage).collect(),
        findings: AllFindings(plan.report),
        not_looked_into: &plan.report.notes.unseen,
        problems: &plan.report.problems,
    };
    json::write_line(out, &document)
}

fn json_stage<'r>(stage: &'r PlanStage) -> JsonStage<'r> {
    let tasks = stage.tasks.iter().map(|task| JsonTask {
        when: task.timing,
        command: command_line(task),
        findings: task.findings.iter().copied().map(JsonFinding::from).collect(),
    });
    let gates = stage.gates_turned_on.iter().map(|gate| JsonGate {
        name: gate.name,
        set: gate.is_set,
    });
    JsonStage {
        upgrade_to: stage.upgrade_to,
        tasks: tasks.collect(),
        gates_on_by_default: gates.collect(),
        notes: &stage.notes,
    }
}
