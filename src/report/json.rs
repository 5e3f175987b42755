//! `--format json`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::json;

use super::summary;
use super::terminal::{is_active, is_printable};
use crate::app::results::{Located, Report};
use crate::catalog::Version;
use crate::diagnostic::{Applicability, Diagnostic, Held, ObjectName, Severity};

#[derive(Serialize)]
pub struct JsonFinding<'r> {
    rule: &'r str,
    path: &'r str,
    line: usize,
    column: usize,
    severity: Severity,
    fix: Applicability,
    message: Cow<'r, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    object: Option<&'r ObjectName>,
    #[serde(skip_serializing_if = "str::is_empty")]
    field: &'r str,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<Version>,
    #[serde(skip_serializing_if = "Option::is_none")]
    holds_from: Option<Version>,
    #[serde(skip_serializing_if = "Option::is_none")]
    held_back: Option<Held>,
}

impl<'r> JsonFinding<'r> {
    pub fn new(diagnostic: &'r Diagnostic, path: &'r str, line: usize, column: usize) -> Self {
        let has_fix = diagnostic.proposal.applicability() != Applicability::Manual;
        Self {
            rule: &diagnostic.finding.rule,
            path,
            line,
            column,
            severity: diagnostic.finding.severity,
            fix: diagnostic.proposal.applicability(),
            message: diagnostic.message(),
            object: diagnostic.finding.object.as_deref(),
            field: &diagnostic.finding.site.field,
            since: diagnostic.finding.since,
            holds_from: if has_fix { diagnostic.proposal.holds_from } else { None },
            held_back: diagnostic.held(),
        }
    }
}

impl<'r> From<Located<'r>> for JsonFinding<'r> {
    fn from(found: Located<'r>) -> Self {
        Self::new(found.diagnostic, &found.file.name, found.line, found.column)
    }
}

/// Serialises a report's findings one by one, with no list of them in memory.
pub struct AllFindings<'r>(pub &'r Report);

impl Serialize for AllFindings<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.located().map(JsonFinding::from))
    }
}

#[derive(Serialize)]
struct JsonReport<'r> {
    target: Option<&'r Version>,
    targets: &'r BTreeSet<Version>,
    findings: AllFindings<'r>,
    files_read: usize,
    fixed: usize,
    files_changed: Vec<&'r str>,
    holds_from: Option<Version>,
    not_looked_into: &'r BTreeMap<&'static str, usize>,
    problems: &'r [String],
}

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let document = JsonReport {
        target: report.targets.last(),
        targets: &report.targets,
        findings: AllFindings(report),
        files_read: report.files_read,
        fixed: report.fix_count(),
        files_changed: report.changed_files().map(|file| file.name.as_str()).collect(),
        holds_from: report.holds_from(),
        not_looked_into: &report.notes.unseen,
        problems: &report.problems,
    };
    write_line(out, &document)
}

pub fn write_statistics(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let document = json!({
        "target": report.targets.last(),
        "statistics": summary::statistics(report),
        "problems": report.problems,
    });
    write_line(out, &document)
}

/// Writes a value as one line of JSON.
pub fn write_line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // The serializer makes many tiny writes, which a concrete buffer takes without a call through the trait.
    let mut buffered = io::BufWriter::with_capacity(1 << 16, out);
    write_value(&mut buffered, value)?;
    writeln!(buffered)?;
    buffered.flush()
}

pub fn write_value(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Printable))?)
}

/// Escapes the characters that could steer a terminal and that JSON allows raw.
struct Printable;

impl serde_json::ser::Formatter for Printable {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if is_printable(fragment) {
            return out.write_all(fragment.as_bytes());
        }
        for c in fragment.chars() {
            if is_active(c) {
                write!(out, "\\u{:04x}", u32::from(c))?;
            } else {
                write!(out, "{c}")?;
            }
        }
        Ok(())
    }
}
