//! The words that all formats share. Only this module reads a finding's message.

use std::borrow::Cow;

use crate::finding::{Finding, Fix, Held, Severity};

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

pub fn severity(finding: &Finding) -> &'static str {
    match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

/// What happens, and then the advice.
pub fn message(finding: &Finding) -> &str {
    &finding.message
}

/// What happens: the message's first sentence.
pub fn headline(finding: &Finding) -> &str {
    let message = message(finding);
    for (stop, _) in message.match_indices(". ") {
        // A full stop follows a word. In `{{ include "name" . }}` a dot follows a space.
        if !message[..stop].ends_with(' ') {
            return &message[..=stop];
        }
    }
    message
}

/// What to do about it; may be empty.
pub fn advice(finding: &Finding) -> &str {
    message(finding)[headline(finding).len()..].trim()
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
pub fn remedy(finding: &Finding) -> Cow<'static, str> {
    if finding.fix == Fix::None {
        "no automatic fix".into()
    } else if finding.held.upgrade {
        "fix held back until the upgrade".into()
    } else if let Some(flags) = awaited_flags(finding.held) {
        format!("fix with {flags}").into()
    } else {
        "fix available".into()
    }
}
