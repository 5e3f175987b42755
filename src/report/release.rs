//! The report of `kubelift release`, written release by release so that it is never held whole.

use std::io::{self, Write};
use std::path::Path;

use super::diff::{DiffPrinter, DiffReader, LineOffsets};
use super::json::{JsonFinding, write_value};
use super::terminal::{Colour, printable};
use super::words::{self, count};
use crate::app::release::Tally;
use crate::app::results::Mode;
use crate::catalog::Version;
use crate::release::excerpt;
use crate::release::outcome::{BlockedCommand, HelmCommand, Repair};
use crate::release::stored::ReleaseId;
use crate::syntax::text::Locator;
use crate::syntax::yaml;

pub fn write_diff(out: &mut dyn Write, repair: &Repair, colour: Colour) -> io::Result<()> {
    // Lines around a change can hold values, so there is no context.
    let printer = DiffPrinter {
        context_lines: 0,
        reader: DiffReader::Person(colour),
    };
    for part in repair.parts() {
        let Some(new_text) = &part.new_text else { continue };
        printer.write_header(out, part.name.as_bytes())?;
        let mut offsets = LineOffsets::default();
        for (old, new) in documents(&part.text).zip(documents(new_text)) {
            if old != new {
                let shown = excerpt::of_change(old, new);
                printer.write_hunks(out, shown.old.as_bytes(), shown.new.as_bytes(), offsets)?;
            }
            offsets.old += old.lines().count();
            offsets.new += new.lines().count();
        }
    }
    Ok(())
}

fn documents(text: &str) -> impl Iterator<Item = &str> {
    yaml::documents(text).map(|span| &text[span])
}

/// Writes nothing for a release of which there is nothing to say.
pub fn write_text(out: &mut dyn Write, repair: &Repair, mode: Mode, target: Version) -> io::Result<()> {
    let summary = &repair.summary;
    let mut lines = Vec::new();
    for blocked in &summary.blocked {
        lines.push(blocked_line(blocked, target));
    }
    if !summary.repaired.is_empty() {
        let label = match mode {
            Mode::Fix => "repaired revisions",
            Mode::Check | Mode::Diff => "revisions to repair",
        };
        let numbers: Vec<String> = summary.repaired.iter().map(u64::to_string).collect();
        lines.push(format!("{label}: {}", numbers.join(", ")));
    }
    lines.extend(finding_lines(repair, mode));
    for advice in &summary.advice {
        lines.push(format!("note: {advice}"));
    }
    if lines.is_empty() {
        return Ok(());
    }
    let heading = format!(
        "{}/{} (revision {}, {})",
        summary.namespace, summary.name, summary.revision, summary.status
    );
    writeln!(out, "{}", printable(&heading))?;
    for line in lines {
        writeln!(out, "  {}", printable(&line))?;
    }
    Ok(())
}

fn blocked_line(blocked: &BlockedCommand, target: Version) -> String {
    let command = match (blocked.command, blocked.to_revision) {
        (HelmCommand::Upgrade, _) => "upgrade".to_owned(),
        (HelmCommand::Uninstall, _) => "uninstall".to_owned(),
        (HelmCommand::Rollback, None) => "rollback".to_owned(),
        (HelmCommand::Rollback, Some(revision)) => format!("rollback to revision {revision}"),
    };
    let state = if blocked.after_upgrade {
        format!("will be blocked on {target}")
    } else {
        "is blocked".to_owned()
    };
    let remedy = match (blocked.after_upgrade, blocked.repairable_now) {
        (false, true) => "; `kubelift release fix` repairs it",
        (false, false) => "",
        (true, true) => "; it can be repaired now",
        (true, false) => "; it cannot be repaired yet, or not without an option",
    };
    format!(
        "{command} {state} by revision {}: {}{remedy}",
        blocked.revision, blocked.cause
    )
}

/// Most revisions hold the same objects, so each finding is told once, those of the newest first.
fn finding_lines(repair: &Repair, mode: Mode) -> Vec<String> {
    let parts = repair.revisions.iter().rev().flat_map(|revision| &revision.parts);
    let mut lines = Vec::new();
    for diagnostic in parts.flat_map(|part| &part.diagnostics) {
        let label = if mode == Mode::Fix && diagnostic.is_accepted() {
            "fixed"
        } else {
            words::severity(diagnostic)
        };
        let line = format!("{label}[{}] {}", diagnostic.finding.rule, diagnostic.message());
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines
}

pub fn write_summary(out: &mut dyn Write, tally: &Tally, mode: Mode, target: Version) -> io::Result<()> {
    let done = if mode == Mode::Fix { "repaired" } else { "to repair" };
    let advice = if tally.read == 0 {
        " That is no all-clear: Argo CD keeps no records, and a release is only seen in its own namespace."
    } else if tally.repaired > 0 {
        " The charts need converting too: `kubelift fix`."
    } else {
        ""
    };
    writeln!(
        out,
        "Target: Kubernetes {target}. Read {}: {} {done}, {} blocked.{advice}",
        count(tally.read, "release"),
        tally.repaired,
        tally.blocked
    )
}

pub fn write_restored(out: &mut dyn Write, release: &ReleaseId, revisions: usize) -> io::Result<()> {
    let label = release.label();
    writeln!(out, "{}: restored {}.", printable(&label), count(revisions, "revision"))
}

fn json_text(value: &impl serde::Serialize) -> io::Result<String> {
    let mut bytes = Vec::new();
    write_value(&mut bytes, value)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// Writes one JSON document: the findings as they come, and the summaries at the end.
#[derive(Default)]
pub struct JsonWriter {
    summaries: Vec<String>,
    has_findings: bool,
    problems: Vec<String>,
}

impl JsonWriter {
    pub fn open(out: &mut dyn Write, cluster: &str, target: Version) -> io::Result<Self> {
        let cluster = json_text(&cluster)?;
        write!(out, r#"{{"target":"{target}","cluster":{cluster},"findings":["#)?;
        Ok(Self::default())
    }

    pub fn add(&mut self, out: &mut dyn Write, repair: &Repair, mode: Mode) -> io::Result<()> {
        for part in repair.parts() {
            let mut locator = Locator::new(&part.text);
            for diagnostic in &part.diagnostics {
                if mode == Mode::Fix && diagnostic.is_accepted() {
                    continue;
                }
                let (line, column) = locator.locate(diagnostic.finding.site.span.start);
                let json = json_text(&JsonFinding::new(diagnostic, &part.name, line, column))?;
                let separator = if self.has_findings { "," } else { "" };
                self.has_findings = true;
                write!(out, "{separator}{json}")?;
            }
        }
        self.summaries.push(json_text(&repair.summary)?);
        Ok(())
    }

    pub fn add_problem(&mut self, message: &str) {
        self.problems.push(message.to_owned());
    }

    pub fn close(self, out: &mut dyn Write, backup: Option<&Path>) -> io::Result<()> {
        let backup = json_text(&backup.map(Path::to_string_lossy))?;
        let problems = json_text(&self.problems)?;
        writeln!(
            out,
            r#"],"releases_read":{},"backup":{backup},"releases":[{}],"problems":{problems}}}"#,
            self.summaries.len(),
            self.summaries.join(",")
        )
    }
}
