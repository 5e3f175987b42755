//! The report for a person at a terminal.

use std::io::{self, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::summary::{self, RuleCounts};
use super::terminal::{Colour, printable};
use super::words;

use crate::app::results::{Located, Mode, Report};
use crate::credentials::masked;
use crate::diagnostic::Severity;
use crate::syntax::text;

/// With more findings than this, each gets one line, and a count by rule follows.
const MAX_DETAILED: usize = 200;
/// How much of a long line is shown after the start of a finding.
const MAX_AFTER: usize = 120;
/// The column is worked out from the text shown, so a line that would have to be cut at its start is left out.
const MAX_BEFORE: usize = 8 * MAX_AFTER;

pub fn write(out: &mut dyn Write, report: &Report, mode: Mode, colour: Colour) -> io::Result<()> {
    // A diff is its own account of what it fixes.
    let shown = || report.located().filter(|found| !found.is_in_diff());
    if shown().count() <= MAX_DETAILED {
        let renderer = match colour {
            Colour::On => Renderer::styled(),
            Colour::Off => Renderer::plain(),
        };
        for found in shown() {
            writeln!(out, "{}\n", detailed(&renderer, found))?;
        }
    } else {
        for found in shown() {
            write_brief(out, found, colour)?;
        }
        writeln!(out)?;
        write_table(out, report)?;
        writeln!(
            out,
            "Select fewer rules or paths to see each finding with its source line and advice."
        )?;
    }
    write_summary(out, report, mode)
}

pub fn write_statistics(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    write_table(out, report)?;
    write_summary(out, report, Mode::Check)
}

fn write_summary(out: &mut dyn Write, report: &Report, mode: Mode) -> io::Result<()> {
    for sentence in summary::sentences(report, mode) {
        writeln!(out, "{}", printable(&sentence))?;
    }
    Ok(())
}

fn write_table(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let rows = summary::statistics(report);
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out, "findings  errors  fixable  rule")?;
    for row in rows {
        let RuleCounts {
            findings,
            errors,
            fixable,
            ..
        } = row;
        writeln!(out, "{findings:8}  {errors:6}  {fixable:7}  {}", printable(row.rule))?;
    }
    writeln!(out)
}

fn write_brief(out: &mut dyn Write, found: Located, colour: Colour) -> io::Result<()> {
    let diagnostic = found.diagnostic;
    let style = match (colour, diagnostic.finding.severity) {
        (Colour::Off, _) => Style::new(),
        (Colour::On, Severity::Error) => AnsiColor::BrightRed.on_default().bold(),
        (Colour::On, Severity::Warning) => AnsiColor::Yellow.on_default().bold(),
    };
    writeln!(
        out,
        "{}:{}:{}: {style}{}[{}]{style:#} {} ({})",
        printable(&found.file.name),
        found.line,
        found.column,
        words::severity(diagnostic),
        printable(&diagnostic.finding.rule),
        printable(&diagnostic.finding.headline),
        words::remedy(diagnostic)
    )
}

fn detailed(renderer: &Renderer, found: Located) -> String {
    let diagnostic = found.diagnostic;
    let level = match diagnostic.finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let title = level
        .primary_title(printable(&diagnostic.finding.headline))
        .id(printable(&diagnostic.finding.rule));
    let name = printable(&found.file.name);
    let mut group = Group::with_title(title);
    group = match excerpt(found) {
        Some(Excerpt { line, marked }) => {
            let annotation = AnnotationKind::Primary.span(marked).label(words::remedy(diagnostic));
            let snippet = Snippet::source(line).line_start(found.line).path(name);
            group.element(snippet.annotation(annotation))
        }
        None => group.element(Origin::path(name).line(found.line).char_column(found.column)),
    };
    let advice = diagnostic.details().collect::<Vec<_>>().join(" ");
    if !advice.is_empty() {
        group = group.element(Level::NOTE.message(printable(&advice).into_owned()));
    }
    renderer.render(&[group])
}

/// The source line of a finding, made printable.
struct Excerpt {
    line: String,
    marked: Range<usize>,
}

/// `None` if the line must not or cannot be shown.
fn excerpt(found: Located) -> Option<Excerpt> {
    let source = found.file.text.as_str();
    let span = &found.diagnostic.finding.site.span;
    let mark_start = source.floor_char_boundary(span.start);
    let line_start = text::line_start(source, mark_start);
    if found.diagnostic.finding.is_confidential || mark_start - line_start > MAX_BEFORE {
        return None;
    }
    let line_end = text::line_end(source, mark_start).max(mark_start);
    let shown_end = source.floor_char_boundary(line_end.min(mark_start + MAX_AFTER));
    let mark_end = if span.is_empty() || span.end > line_end {
        shown_end
    } else {
        source.floor_char_boundary(span.end).min(shown_end)
    };
    let shown = |span| printable(&masked(source, span)).into_owned();
    let before = shown(line_start..mark_start);
    let marked = shown(mark_start..mark_end);
    let after = shown(mark_end..shown_end);
    Some(Excerpt {
        line: format!("{before}{marked}{after}"),
        marked: before.len()..before.len() + marked.len(),
    })
}
