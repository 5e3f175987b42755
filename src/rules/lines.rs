//! The lines of a text that has not been parsed.

use crate::syntax::{stand_in, text};

/// A line of a block collection.
pub struct Line<'t> {
    pub start: usize,
    pub indentation: usize,
    /// Where its content starts, past any dashes.
    pub column: usize,
    pub content: &'t str,
}

impl<'t> Line<'t> {
    pub fn at(text: &'t str, start: usize) -> Self {
        let line = &text[start..text::line_end(text, start)];
        let mut content = line.trim_ascii_start();
        let indentation = line.len() - content.len();
        while let Some(item) = content.strip_prefix("- ") {
            content = item.trim_ascii_start();
        }
        let column = line.len() - content.len();
        Self {
            start,
            indentation,
            column,
            content,
        }
    }

    pub fn is_comment(&self) -> bool {
        self.content.starts_with('#')
    }

    /// Whether it says nothing of the structure.
    pub fn is_blank(&self) -> bool {
        self.indentation == self.column
            && match self.content.as_bytes() {
                [] | [b'#', ..] | [b'{', b'{', ..] => true,
                [first, ..] => !first.is_ascii() && self.is_unknown(),
            }
    }

    /// Whether it holds nothing but placeholders.
    fn is_unknown(&self) -> bool {
        self.content.chars().all(|c| c == ' ' || stand_in::is_unknown(c))
    }

    pub fn opens_item(&self) -> bool {
        self.column > self.indentation
    }

    /// The key of its entry, if that is a name without quotes.
    pub fn key(&self) -> Option<&'t str> {
        let is_in_key = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_' | b'/');
        let (key, rest) = self
            .content
            .split_at(self.content.bytes().position(|byte| !is_in_key(byte))?);
        let value = rest.strip_prefix(':')?;
        (!key.is_empty() && (value.is_empty() || value.starts_with([' ', '\t', '\r']))).then_some(key)
    }

    /// What follows the colon, if the line is an entry for `key`.
    pub fn value_of(&self, key: &str) -> Option<&'t str> {
        let rest = self.content.trim_start_matches(['"', '\'']).strip_prefix(key)?;
        let value = rest.trim_start_matches(['"', '\'', ' ']).strip_prefix(':')?;
        let is_key = value.is_empty() || value.starts_with([' ', '\t']) || self.content.starts_with('"');
        is_key.then_some(value.trim_ascii())
    }
}

pub fn lines_below(text: &str, start: usize) -> impl Iterator<Item = Line<'_>> {
    let starts = memchr::memchr_iter(b'\n', &text.as_bytes()[start..]);
    starts.map(move |newline| Line::at(text, start + newline + 1))
}

/// Those of [`lines_below`] that are indented by at most `column` spaces, found without reading the others.
pub fn outer_lines_below(text: &str, start: usize, column: usize) -> impl Iterator<Item = Line<'_>> {
    let bytes = text.as_bytes();
    let is_deeper = move |start: usize| {
        let margin = bytes.get(start..=start + column);
        margin.is_some_and(|margin| margin.iter().all(|byte| *byte == b' '))
    };
    let starts = memchr::memchr_iter(b'\n', &bytes[start..]).map(move |newline| start + newline + 1);
    starts
        .filter(move |start| !is_deeper(*start))
        .map(|start| Line::at(text, start))
}

/// The lines that hold a word, found without reading the others.
pub fn lines_with<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = Line<'t>> {
    let finder = memchr::memmem::Finder::new(word);
    let mut from = 0;
    std::iter::from_fn(move || {
        let found = from + finder.find(&text.as_bytes()[from..])?;
        from = text::next_line(text, found);
        Some(Line::at(text, text::line_start(text, found)))
    })
}

pub fn lines_above(text: &str, start: usize) -> impl Iterator<Item = Line<'_>> {
    let above = |start: &usize| Some(text::line_start(text, start.checked_sub(1)?));
    std::iter::successors(above(&start), above).map(|start| Line::at(text, start))
}
