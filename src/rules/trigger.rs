//! What a document's text must hold before a rule can find anything in it.
//!
//! A trigger may fire in vain, which costs a parse. It must never stay silent on a document in which its rule
//! finds something: a test compares every fixture and mutant with and without the prefilter.

use super::glance::Glance;

/// Something that can be seen in a text without parsing it, however it is quoted or escaped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term<'t> {
    /// An API version with a group, such as `apps/v1`.
    Version(&'t str),
    /// The value of a `kind` key, or the same with `List` after it.
    Kind(&'t str),
    Key(&'t str),
    /// A key whose value is not a scalar on the same line.
    KeyWithCollection(&'t str),
    /// A key whose value may be a list: it is no map that starts on the next line, as in a schema.
    KeyWithList(&'t str),
    /// Any text of four bytes or more.
    Text(&'t str),
    /// As `Text`, where it does not end a longer word: `apiextensions` does not hold `extensions`.
    Word(&'t str),
    /// A map that has the key `anchor` and may have `key` too.
    Beside {
        anchor: &'t str,
        key: &'t str,
    },
    /// A map that has the key `anchor` and may lack a value for `key`.
    Lacks {
        anchor: &'t str,
        key: &'t str,
    },
    /// A key in the map, or in an item of the list, that is the value of `parent`.
    Under {
        parent: &'t str,
        key: &'t str,
    },
    /// A key at which a closer look cannot rule a finding out.
    Glance {
        key: &'t str,
        glance: Glance,
    },
    /// A version and a kind that only Kubernetes could serve, and that no release serves together.
    UnknownKind,
}

/// Fires on a document that holds all of its terms. The rarest goes first.
pub type Trigger<'t> = Vec<Term<'t>>;

/// Whether a byte can stand in the key of a term.
#[inline]
pub fn is_in_name(byte: u8) -> bool {
    // The prefilter asks this of each byte of each key.
    const TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0_u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}
