//! `--format json`.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::{Located, located, summary};
use crate::catalog::Version;
use crate::finding::{Finding, Fix, Held, Severity};
use crate::run::Report;

#[derive(Serialize)]
pub struct JsonFinding<'r> {
    rule: &'r str,
    path: &'r str,
    line: usize,
    column: usize,
    severity: Severity,
    fix: Fix,
    message: &'r str,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<Version>,
    #[serde(skip_serializing_if = "Option::is_none")]
    holds_from: Option<Version>,
    #[serde(skip_serializing_if = "Option::is_none")]
    held_back: Option<Held>,
}

impl<'r> From<Located<'r>> for JsonFinding<'r> {
    fn from(
        Located {
            file,
            finding,
            line,
            column,
        }: Located<'r>,
    ) -> Self {
        let Finding {
            rule,
            severity,
            fix,
            message,
            since,
            holds_from,
            held,
            ..
        } = finding;
        let (holds_from, held_back) = (holds_from.filter(|_| *fix != Fix::None), held.any().then_some(*held));
        Self {
            rule,
            path: &file.name,
            line,
            column,
            severity: *severity,
            fix: *fix,
            message,
            since: *since,
            holds_from,
            held_back,
        }
    }
}

fn findings<S: Serializer>(report: &&Report, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(located(report).map(JsonFinding::from))
}

#[derive(Serialize)]
struct Document<'r> {
    target: Option<&'r Version>,
    targets: &'r std::collections::BTreeSet<Version>,
    #[serde(serialize_with = "findings")]
    findings: &'r Report,
    files_read: usize,
    fixed: usize,
    files_changed: Vec<&'r str>,
    holds_from: Option<&'r Version>,
    not_looked_into: &'r std::collections::BTreeMap<&'static str, usize>,
    problems: &'r [String],
}

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let fixes = || report.files.iter().flat_map(|file| &file.fixed);
    let document = Document {
        target: report.targets.last(),
        targets: &report.targets,
        findings: report,
        files_read: report.read,
        fixed: fixes().count(),
        files_changed: report
            .files
            .iter()
            .filter(|file| file.is_changed)
            .map(|file| file.name.as_str())
            .collect(),
        holds_from: fixes().flatten().max(),
        not_looked_into: &report.notes.unseen,
        problems: &report.problems,
    };
    line(out, &document)
}

pub fn write_statistics(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let row = |(rule, [findings, errors, fixable]): (&str, [usize; 3])| serde_json::json!({"rule": rule, "findings": findings, "errors": errors, "fixable": fixable});
    line(
        out,
        &serde_json::json!({"target": report.targets.last(), "statistics": summary::statistics(report).into_iter().map(row).collect::<Vec<_>>()}),
    )
}

/// Writes a value as one line of JSON.
pub fn line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // The serializer makes many tiny writes, which a concrete buffer takes without a call through the trait.
    let mut buffered = io::BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut buffered, value)?;
    writeln!(buffered)?;
    buffered.flush()
}
