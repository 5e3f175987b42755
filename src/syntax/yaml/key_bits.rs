//! A quick way to tell that a map lacks a key. Most of the rules' lookups find nothing.

/// One bit for each key of a map, which other keys may share.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct KeyBits(u32);

impl KeyBits {
    /// For a map whose keys are not counted.
    pub const ANY: Self = Self(u32::MAX);

    pub fn of(key: &str) -> Self {
        let bytes = key.as_bytes();
        let first = bytes.first().map_or(0, |byte| usize::from(*byte));
        let last = bytes.last().map_or(0, |byte| usize::from(*byte));
        Self(1 << ((bytes.len() * 5 + first * 3 + last) % 32))
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn may_hold(self, key: &str) -> bool {
        self.0 & Self::of(key).0 != 0
    }
}
