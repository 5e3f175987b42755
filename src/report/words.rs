//! The words that all formats share.

use std::borrow::Cow;

use crate::diagnostic::{Decision, Diagnostic, Held, Severity};

/// A number with its noun: "1 file", "2 files", "3 entries".
pub fn count(number: usize, noun: &str) -> String {
    if number == 1 {
        format!("1 {noun}")
    } else if let Some(stem) = noun.strip_suffix('y') {
        format!("{number} {stem}ies")
    } else {
        format!("{number} {noun}s")
    }
}

pub fn severity(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

/// The flags that a fix waits for.
pub fn awaited_flags(held: Held) -> Option<&'static str> {
    match (held.deprecated, held.is_unsafe) {
        (true, true) => Some("--deprecated --unsafe-fixes"),
        (true, false) => Some("--deprecated"),
        (false, true) => Some("--unsafe-fixes"),
        (false, false) => None,
    }
}

/// What it takes to fix a finding, in a few words.
pub fn remedy(diagnostic: &Diagnostic) -> Cow<'static, str> {
    match diagnostic.decision {
        Decision::NoFix => "no automatic fix".into(),
        Decision::Accepted => "fix available".into(),
        Decision::Held(held) => match awaited_flags(held) {
            Some(flags) if !held.upgrade => format!("fix with {flags}").into(),
            _ => "fix held back until the upgrade".into(),
        },
    }
}
