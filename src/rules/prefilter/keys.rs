//! The keys of a text that has not been parsed, however they are quoted or escaped.

use hashbrown::HashMap;

use crate::rules::trigger::is_in_name;

pub(super) type Table<T> = HashMap<Box<[u8]>, T>;

/// A colon, with the name in front of it.
#[derive(Clone, Copy)]
pub(super) struct Key<'t> {
    pub name: &'t [u8],
    /// Where the name starts.
    pub offset: usize,
    /// All that follows the colon.
    rest: &'t [u8],
}

fn is_padding(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'\\' | b' ' | b'\t')
}

pub(super) fn keys(bytes: &[u8]) -> impl Iterator<Item = Key<'_>> {
    memchr::memchr_iter(b':', bytes).map(|colon| key_before(bytes, colon))
}

/// Those of [`keys`] that have this name, found without reading the others.
pub(super) fn keys_named<'t>(bytes: &'t [u8], name: &'t str) -> impl Iterator<Item = Key<'t>> {
    memchr::memmem::find_iter(bytes, name).filter_map(|start| {
        let rest = unpadded(&bytes[start + name.len()..]);
        if !rest.starts_with(b":") {
            return None;
        }
        let key = key_before(bytes, bytes.len() - rest.len());
        (key.name == name.as_bytes()).then_some(key)
    })
}

fn key_before(bytes: &[u8], colon: usize) -> Key<'_> {
    let after_last = |index: Option<usize>| index.map_or(0, |last| last + 1);
    let end = after_last(bytes[..colon].iter().rposition(|byte| !is_padding(*byte)));
    let mut offset = after_last(bytes[..end].iter().rposition(|byte| !is_in_name(*byte)));
    // In an escaped string, the `n` of a `\n` is no part of the name after it.
    if offset > 0 && bytes[offset - 1] == b'\\' {
        offset = (offset + 1).min(end);
    }
    Key {
        name: &bytes[offset..end],
        offset,
        rest: &bytes[colon + 1..],
    }
}

fn unpadded(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().position(|byte| !is_padding(*byte)).unwrap_or(bytes.len())..]
}

impl<'t> Key<'t> {
    /// The name that is its value. `None` if an anchor, an alias, a tag or a comment stands in the way.
    pub fn name_of_value(&self) -> Option<&'t [u8]> {
        self.word_of_value(is_in_name)
    }

    /// The same, for a value that may have a slash.
    pub fn version_of_value(&self) -> Option<&'t [u8]> {
        self.word_of_value(|byte| is_in_name(byte) || byte == b'/')
    }

    fn word_of_value(&self, is_in_word: impl Fn(u8) -> bool) -> Option<&'t [u8]> {
        let value = unpadded(unpadded(self.rest).trim_ascii_start());
        if matches!(value.first(), Some(b'&' | b'*' | b'!' | b'#' | b'>' | b'|')) {
            return None;
        }
        Some(&value[..value.iter().position(|byte| !is_in_word(*byte)).unwrap_or(value.len())])
    }

    /// Whether nothing follows it on its line, and a word starts the next.
    pub fn has_block_map(&self) -> bool {
        let next_line = self.rest.strip_prefix(b"\n").or(self.rest.strip_prefix(b"\r\n"));
        next_line.is_some_and(|line| line.trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic))
    }

    /// Whether its value is surely a scalar that starts on its line.
    pub fn has_scalar(&self) -> bool {
        let first = self.rest.iter().find(|byte| !matches!(byte, b' ' | b'\t'));
        !matches!(
            first,
            None | Some(b'\n' | b'\r' | b'\\' | b'{' | b'[' | b'&' | b'*' | b'!' | b'#')
        )
    }
}
