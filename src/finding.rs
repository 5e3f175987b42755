//! What a rule reports.

use serde::Serialize;

use crate::catalog::Version;
use crate::syntax::text::Span;

pub const NOT_ANALYSED: &str = "file/not-analysed";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

/// Ordered from best to worst, so that the worst of several parts is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fix {
    Safe,
    Unsafe,
    None,
}

/// Why a fix that exists was not made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Held {
    /// It waits for `--unsafe-fixes`.
    #[serde(rename = "unsafe")]
    pub is_unsafe: bool,
    /// It waits for `--deprecated`.
    pub deprecated: bool,
    /// It does not hold on the version that `--from` names.
    pub upgrade: bool,
}

impl Held {
    pub fn any(self) -> bool {
        self.is_unsafe || self.deprecated || self.upgrade
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: String,
    pub span: Span,
    pub severity: Severity,
    pub fix: Fix,
    pub message: String,
    /// The Kubernetes release in which it breaks, is deprecated or behaves differently.
    pub since: Option<Version>,
    /// The oldest Kubernetes on which the fix's result is read and means the same.
    pub holds_from: Option<Version>,
    /// It still works on the target, so fixing it takes `--deprecated`.
    pub deprecated: bool,
    pub held: Held,
    /// The fix is among the edits.
    pub applied: bool,
    /// It is about a fix, so it is still told once the fix has been made.
    pub outlives_fix: bool,
    /// The text around it may hold credentials, and must not be shown.
    pub confidential: bool,
    /// A subject and what is said of it. The finding stands only if another says something else of that subject.
    pub only_if_disputed: Option<(String, String)>,
}

impl Finding {
    pub fn new(rule: &str, severity: Severity, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule: rule.to_owned(),
            span,
            severity,
            fix: Fix::None,
            message: message.into(),
            since: None,
            holds_from: None,
            deprecated: false,
            held: Held::default(),
            applied: false,
            outlives_fix: false,
            confidential: false,
            only_if_disputed: None,
        }
    }

    pub fn error(rule: &str, span: Span, message: impl Into<String>) -> Self {
        Self::new(rule, Severity::Error, span, message)
    }

    /// Something that behaves differently on the target.
    pub fn warning(rule: &str, span: Span, message: impl Into<String>) -> Self {
        Self::new(rule, Severity::Warning, span, message)
    }

    pub fn deprecation(rule: &str, span: Span, message: impl Into<String>) -> Self {
        Self {
            deprecated: true,
            ..Self::warning(rule, span, message)
        }
    }

    pub fn since(self, release: impl Into<Option<Version>>) -> Self {
        Self {
            since: release.into(),
            ..self
        }
    }

    pub fn holds_from(self, release: impl Into<Option<Version>>) -> Self {
        Self {
            holds_from: release.into().max(self.holds_from),
            ..self
        }
    }

    pub fn with_fix(self, fix: Fix) -> Self {
        Self { fix, ..self }
    }

    /// Adds a sentence to the message.
    pub fn noting(mut self, note: Option<&str>) -> Self {
        if let Some(note) = note.filter(|note| !note.is_empty() && !self.message.contains(note)) {
            self.message.push(' ');
            self.message.push_str(note.trim_end());
        }
        self
    }

    /// Makes the fix no better than `fix`, and says why. A finding that has no fix stays as it is.
    pub fn demoted(self, fix: Fix, why: &str) -> Self {
        if self.fix == Fix::None {
            self
        } else {
            Self {
                fix: fix.max(self.fix),
                ..self
            }
            .noting(Some(why))
        }
    }
}
