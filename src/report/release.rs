//! The report of `kubelift release`, written release by release so that it is never held whole.

use std::io::{self, Write};

use super::diff::{DiffPrinter, LineOffsets};
use super::json::JsonFinding;
use super::terminal::{Colour, printable};
use super::words;
use crate::app::results::{FileReport, Mode};
use crate::catalog::Version;
use crate::release::repair::Repair;
use crate::release::{Blocked, Summary};
use crate::syntax::yaml::{self, Tree};

/// Each object of a document as its version, kind and name.
fn outline(document: &str) -> Vec<String> {
    let Ok(tree) = Tree::parse(document) else {
        return Vec::new();
    };
    crate::rules::find_objects(&tree)
        .objects
        .iter()
        .map(|(object, _)| format!("{} {}\n", object.api, object.label()))
        .collect()
}

/// The changed documents of a part, before and after, each with the number of lines above it.
///
/// Changed lines may hold anything where an object goes, where several share a document, or where one is written
/// on a single line. Such a document is shown in outline.
fn changed_documents(part: &FileReport) -> Vec<((usize, usize), String, String)> {
    let Some(patched) = &part.patched else {
        return Vec::new();
    };
    let (mut changed, mut lines) = (Vec::new(), (0, 0));
    for (old, new) in yaml::documents(&part.text)
        .map(|span| &part.text[span])
        .zip(yaml::documents(patched).map(|span| &patched[span]))
    {
        if old != new {
            let (before, after) = (outline(old), outline(new));
            let is_plain =
                before.len() == 1 && after.len() == 1 && Tree::parse(old).is_ok_and(|tree| !tree.is_flow(tree.root()));
            changed.push(if is_plain {
                (lines, old.to_owned(), new.to_owned())
            } else {
                (lines, before.concat(), after.concat())
            });
        }
        lines = (lines.0 + old.lines().count(), lines.1 + new.lines().count());
    }
    changed
}

pub fn diff(out: &mut dyn Write, repair: &Repair, colour: Colour) -> io::Result<()> {
    for part in repair
        .revisions
        .iter()
        .flat_map(|revision| &revision.parts)
        .filter(|part| part.patched.is_some())
    {
        DiffPrinter {
            context_lines: 0,
            colour,
        }
        .write_header(out, &part.name)?;
        // Lines around a change can hold values, so there is no context.
        for (offsets, old, new) in changed_documents(part) {
            DiffPrinter {
                context_lines: 0,
                colour,
            }
            .write_hunks(
                out,
                old.as_bytes(),
                new.as_bytes(),
                LineOffsets {
                    old: offsets.0,
                    new: offsets.1,
                },
            )?;
        }
    }
    Ok(())
}

fn obstruction(blocked: &Blocked, target: Version) -> String {
    let operation = blocked.to_revision.map_or(blocked.operation.to_owned(), |revision| {
        format!("rollback to revision {revision}")
    });
    let (when, remedy) = match (blocked.after_upgrade, blocked.repairable_now) {
        (false, repairable) => (
            "is blocked".to_owned(),
            if repairable {
                "; `kubelift release fix` repairs it"
            } else {
                ""
            },
        ),
        (true, repairable) => (
            format!("will be blocked on {target}"),
            if repairable {
                "; it can be repaired now"
            } else {
                "; it cannot be repaired yet, or not without an option"
            },
        ),
    };
    format!(
        "{operation} {when} by revision {}: {}{remedy}",
        blocked.revision, blocked.cause
    )
}

pub fn text(out: &mut dyn Write, repair: &Repair, mode: Mode, target: Version) -> io::Result<()> {
    let summary = &repair.summary;
    let mut lines: Vec<String> = summary
        .blocked
        .iter()
        .map(|blocked| obstruction(blocked, target))
        .collect();
    if !summary.repaired.is_empty() {
        let revisions = summary
            .repaired
            .iter()
            .map(u64::to_string)
            .collect::<Vec<_>>()
            .join(", ");
        lines.push(format!(
            "{} {revisions}",
            if mode == Mode::Fix {
                "repaired revisions:"
            } else {
                "revisions to repair:"
            }
        ));
    }
    // Most revisions hold the same objects, so each finding is told once.
    let mut findings: Vec<String> = Vec::new();
    for finding in repair
        .revisions
        .iter()
        .rev()
        .flat_map(|revision| &revision.parts)
        .flat_map(|part| &part.findings)
    {
        let label = if mode == Mode::Fix && finding.applied {
            "fixed"
        } else {
            words::severity(finding)
        };
        findings.extend(
            Some(format!("{label}[{}] {}", finding.rule, finding.message)).filter(|line| !findings.contains(line)),
        );
    }
    lines.extend(
        findings
            .into_iter()
            .chain(summary.advice.iter().map(|advice| format!("note: {advice}"))),
    );
    if !lines.is_empty() {
        writeln!(
            out,
            "{}",
            printable(&format!(
                "{}/{} (revision {}, {})",
                summary.namespace, summary.name, summary.revision, summary.status
            ))
        )?;
    }
    lines.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))
}

/// Writes one JSON document: the findings as they come, and the summaries at the end.
#[derive(Default)]
pub struct Json {
    summaries: Vec<String>,
    has_findings: bool,
}

impl Json {
    pub fn open(out: &mut dyn Write, cluster: &str, target: Version) -> io::Result<Self> {
        write!(
            out,
            r#"{{"target":"{target}","cluster":{},"findings":["#,
            serde_json::Value::from(cluster)
        )
        .map(|()| Self::default())
    }

    pub fn add(&mut self, out: &mut dyn Write, repair: &Repair, mode: Mode) -> io::Result<()> {
        let parts = repair.revisions.iter().flat_map(|revision| &revision.parts);
        for found in parts
            .flat_map(FileReport::located)
            .filter(|found| mode != Mode::Fix || !found.finding.applied)
        {
            write!(
                out,
                "{}{}",
                if std::mem::replace(&mut self.has_findings, true) {
                    ","
                } else {
                    ""
                },
                serde_json::to_string(&JsonFinding::from(found))?
            )?;
        }
        self.summaries.push(serde_json::to_string::<Summary>(&repair.summary)?);
        Ok(())
    }

    pub fn close(self, out: &mut dyn Write, backup: Option<&std::path::Path>) -> io::Result<()> {
        let backup = serde_json::Value::from(backup.map(|path| path.to_string_lossy()));
        writeln!(
            out,
            r#"],"releases_read":{},"backup":{backup},"releases":[{}]}}"#,
            self.summaries.len(),
            self.summaries.join(",")
        )
    }
}
