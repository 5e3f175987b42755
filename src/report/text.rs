//! The report for a person at a terminal.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::{Located, located, printable, summary};
use crate::finding::Severity;
use crate::run::{Mode, Report};
use crate::syntax::text;

/// With more findings than this, each gets one line, and a count by rule follows.
const MAX_DETAILED: usize = 200;
/// How much of a long line is shown on either side of a finding.
const REACH: usize = 120;

pub fn write(out: &mut dyn Write, report: &Report, mode: Mode, coloured: bool) -> io::Result<()> {
    // A diff is its own account of what it fixes.
    let shown = || located(report).filter(|found| mode != Mode::Diff || !found.finding.applied);
    if shown().count() <= MAX_DETAILED {
        let renderer = if coloured {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        shown().try_for_each(|found| writeln!(out, "{}\n", detailed(&renderer, found)))?;
    } else {
        shown().try_for_each(|found| brief(out, found, coloured))?;
        writeln!(out)?;
        statistics(out, report)?;
        writeln!(
            out,
            "Select fewer rules or paths to see each finding with its source line and advice."
        )?;
    }
    write_summary(out, report, mode)
}

pub fn write_summary(out: &mut dyn Write, report: &Report, mode: Mode) -> io::Result<()> {
    summary::sentences(report, mode)
        .iter()
        .try_for_each(|sentence| writeln!(out, "{}", printable(sentence)))
}

pub fn statistics(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let rows = summary::statistics(report);
    if !rows.is_empty() {
        writeln!(out, "findings  errors  fixable  rule")?;
    }
    rows.iter().try_for_each(|(rule, [all, errors, fixable])| {
        writeln!(out, "{all:8}  {errors:6}  {fixable:7}  {}", printable(rule))
    })?;
    if rows.is_empty() { Ok(()) } else { writeln!(out) }
}

fn brief(
    out: &mut dyn Write,
    Located {
        file,
        finding,
        line,
        column,
    }: Located,
    coloured: bool,
) -> io::Result<()> {
    let colour = if finding.severity == Severity::Error {
        AnsiColor::BrightRed
    } else {
        AnsiColor::Yellow
    };
    let style = if coloured {
        colour.on_default().bold()
    } else {
        Style::new()
    };
    let (name, rule, headline) = (
        printable(&file.name),
        printable(&finding.rule),
        printable(finding.headline()),
    );
    writeln!(
        out,
        "{name}:{line}:{column}: {style}{}[{rule}]{style:#} {headline} ({})",
        finding.severity.word(),
        finding.remedy()
    )
}

fn detailed(
    renderer: &Renderer,
    Located {
        file,
        finding,
        line,
        column,
    }: Located,
) -> String {
    let (source, name) = (file.text.as_str(), printable(&file.name));
    let level = if finding.severity == Severity::Error {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let mut group = Group::with_title(
        level
            .primary_title(printable(finding.headline()))
            .id(printable(&finding.rule)),
    );
    let at = source.floor_char_boundary(finding.span.start);
    let shown = text::line_start(source, at)..text::line_end(source, at).max(at);
    // The column is worked out from the text shown, so a line that must be cut at its start is left out.
    group = if finding.confidential || at - shown.start > 8 * REACH {
        group.element(Origin::path(name).line(line).char_column(column))
    } else {
        let end = source.floor_char_boundary(shown.end.min(at + REACH));
        let is_blank = finding.span.is_empty() || finding.span.end > shown.end;
        let marked = at..if is_blank {
            end
        } else {
            source.floor_char_boundary(finding.span.end).min(end)
        };
        let parts = [shown.start..at, marked.clone(), marked.end..end].map(|part| printable(&source[part]));
        let annotation = AnnotationKind::Primary
            .span(parts[0].len()..parts[0].len() + parts[1].len())
            .label(finding.remedy());
        group.element(
            Snippet::source(parts.concat())
                .line_start(line)
                .path(name)
                .annotation(annotation),
        )
    };
    let advice = finding.message[finding.headline().len()..].trim();
    renderer.render(&[group.elements((!advice.is_empty()).then(|| Level::NOTE.message(printable(advice))))])
}
