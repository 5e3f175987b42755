//! Output: one module a format. Each writes to whatever it is given.

pub mod diff;
pub mod github;
pub mod json;
pub mod markdown;
pub mod plan;
pub mod release;
pub mod rules;
pub mod sarif;
pub mod summary;
pub mod text;

use std::borrow::Cow;

use crate::finding::{Finding, Fix, Severity};
use crate::run::{FileReport, Report};
use crate::syntax::text::Locator;

/// A finding with its file and its one-based line and column.
#[derive(Clone, Copy)]
pub struct Located<'r> {
    pub file: &'r FileReport,
    pub finding: &'r Finding,
    pub line: usize,
    pub column: usize,
}

pub fn located(report: &Report) -> impl Iterator<Item = Located<'_>> {
    report.files.iter().flat_map(located_in)
}

fn located_in(file: &FileReport) -> impl Iterator<Item = Located<'_>> {
    let mut locator = Locator::new(&file.text);
    file.findings.iter().map(move |finding| {
        let (line, column) = locator.locate(finding.span.start);
        Located {
            file,
            finding,
            line,
            column,
        }
    })
}

/// Text from a file, made unable to move a terminal's cursor or to reorder what it shows.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_active =
        |c: char| c.is_control() && c != '\t' || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_active) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if is_active(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

impl Severity {
    pub fn word(self) -> &'static str {
        if self == Self::Error { "error" } else { "warning" }
    }
}

impl Finding {
    /// What it takes to fix it, in a few words.
    pub fn remedy(&self) -> &'static str {
        match (self.fix, self.held.is_unsafe, self.held.deprecated) {
            (Fix::None, ..) => "no automatic fix",
            _ if self.held.upgrade => "fix held back until the upgrade",
            (_, true, true) => "fix with --deprecated --unsafe-fixes",
            (_, true, false) => "fix with --unsafe-fixes",
            (_, false, true) => "fix with --deprecated",
            (_, false, false) => "fix available",
        }
    }

    /// The message's first sentence: what happens, without the advice.
    pub fn headline(&self) -> &str {
        // A full stop follows a word. In `{{ include "name" . }}` a dot follows a space.
        let mut stops = self.message.match_indices(". ").map(|(end, _)| end);
        stops
            .find(|end| !self.message[..*end].ends_with(' '))
            .map_or(&self.message, |end| &self.message[..=end])
    }
}
