//! A finding with its proposal, and what is to become of that.

use std::borrow::Cow;

use serde::Serialize;

use super::finding::{Finding, RuleId};
use super::proposal::Proposal;

/// One file of a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub usize);

impl FileId {
    /// That of a unit which has one text.
    pub const ONLY: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub file: FileId,
    pub offset: usize,
}

/// Names a diagnostic in every attempt on the same text, and in every view of a template.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DiagnosticId {
    pub position: Position,
    pub rule: RuleId,
}

/// What a fix waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Held {
    /// `--unsafe-fixes`.
    #[serde(rename = "unsafe")]
    pub is_unsafe: bool,
    /// `--deprecated`.
    pub deprecated: bool,
    /// A version after the one that `--from` names.
    pub upgrade: bool,
}

impl Held {
    pub fn union(self, other: Self) -> Self {
        Self {
            is_unsafe: self.is_unsafe || other.is_unsafe,
            deprecated: self.deprecated || other.deprecated,
            upgrade: self.upgrade || other.upgrade,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// `fix` makes it.
    Accepted,
    Held(Held),
    NoFix,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub file: FileId,
    pub finding: Finding,
    pub proposal: Proposal,
    pub decision: Decision,
}

impl Diagnostic {
    pub fn position(&self) -> Position {
        Position {
            file: self.file,
            offset: self.finding.site.span.start,
        }
    }

    pub fn id(&self) -> DiagnosticId {
        DiagnosticId {
            position: self.position(),
            rule: self.finding.rule.clone(),
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.decision == Decision::Accepted
    }

    pub fn held(&self) -> Option<Held> {
        match self.decision {
            Decision::Held(held) => Some(held),
            Decision::Accepted | Decision::NoFix => None,
        }
    }

    /// What follows the headline: the finding's advice, then the proposal's reasons.
    pub fn details(&self) -> impl Iterator<Item = &str> {
        let advice = self.finding.advice.iter().map(String::as_str);
        let reasons = self.proposal.reasons.iter().map(|reason| reason.text.trim_end());
        advice.chain(reasons).filter(|sentence| !sentence.is_empty())
    }

    /// The headline and the details, as one paragraph.
    pub fn message(&self) -> Cow<'_, str> {
        let mut message = Cow::from(&self.finding.headline);
        for sentence in self.details() {
            message.to_mut().extend([" ", sentence]);
        }
        message
    }
}
