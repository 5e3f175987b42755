//! An old API version, and the way on from it.

use super::pass::{ApiEntry, Pass};
use super::version::Version;

/// The list of a pass in which an entry stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Removed,
    Deprecated,
    Superseded,
}

impl Standing {
    pub(super) const ALL: [Self; 3] = [Self::Removed, Self::Deprecated, Self::Superseded];

    /// The key of its list in a migration file.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Removed => "removed",
            Self::Deprecated => "deprecated",
            Self::Superseded => "superseded",
        }
    }

    pub(super) fn entries_in(self, pass: &Pass) -> &[ApiEntry] {
        match self {
            Self::Removed => &pass.removed,
            Self::Deprecated => &pass.deprecated,
            Self::Superseded => &pass.superseded,
        }
    }
}

/// An API entry, with what its place in a pass says of it.
#[derive(Clone, Copy, Debug)]
pub struct Api<'c> {
    pub pass: &'c Pass,
    pub entry: &'c ApiEntry,
    pub standing: Standing,
}

/// The move of one kind from one version to the next.
#[derive(Clone, Copy, Debug)]
pub struct Hop<'c> {
    /// The entry to apply.
    pub from: Api<'c>,
    pub to_api: &'c str,
    pub to_kind: &'c str,
}

impl<'c> Api<'c> {
    pub fn removed(&self) -> Option<Version> {
        (self.standing == Standing::Removed).then_some(self.pass.release)
    }

    pub fn deprecated(&self) -> Option<Version> {
        if self.standing == Standing::Deprecated {
            Some(self.pass.release)
        } else {
            self.entry.deprecated
        }
    }

    /// The entry's own copy of a kind's name, which lives as long as the catalog.
    pub fn kind(&self, kind: &str) -> Option<&'c str> {
        self.entry.kinds.iter().map(String::as_str).find(|own| *own == kind)
    }

    pub fn has_kind(&self, kind: &str) -> bool {
        self.kind(kind).is_some()
    }

    /// Where an object of `kind` goes next.
    pub fn hop(&self, kind: &str) -> Option<Hop<'c>> {
        let kind = self.kind(kind)?;
        Some(Hop {
            from: *self,
            to_api: self.entry.to.as_deref()?,
            to_kind: self.entry.to_kind.as_deref().unwrap_or(kind),
        })
    }

    pub fn source(&self) -> &'c str {
        self.entry.source.as_deref().unwrap_or(&self.pass.source)
    }
}
