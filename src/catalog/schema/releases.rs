//! The releases that have something.

use crate::catalog::version::Version;

/// A run of Kubernetes releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Releases {
    pub first: Version,
    /// `None` if the newest release still has it.
    pub last: Option<Version>,
}

impl Releases {
    pub const ALL: Self = Self {
        first: Version::kubernetes(0),
        last: None,
    };

    /// Reads minors, as in `16-21` and `22-`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (first, last) = text.split_once('-')?;
        Some(Self {
            first: Version::kubernetes(first.parse().ok()?),
            last: last.parse().ok().map(Version::kubernetes),
        })
    }

    pub fn contains(self, release: Version) -> bool {
        self.nearest(release) == release
    }

    /// The one of these releases that is closest to `release`.
    pub fn nearest(self, release: Version) -> Version {
        release.min(self.last.unwrap_or(release)).max(self.first)
    }

    /// These, the others, and any in between.
    pub(super) fn spanning(self, other: Self) -> Self {
        Self {
            first: self.first.min(other.first),
            last: self.last.zip(other.last).map(|(own, other)| own.max(other)),
        }
    }
}
