//! What can be read from a stream of documents without parsing them.

use crate::syntax::text::{self, Span};

/// Splits a stream as kubectl does, so that each document is skipped, parsed or refused by itself.
pub fn documents(text: &str) -> impl Iterator<Item = Span> {
    let line_starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1);
    let ends = line_starts
        .filter_map(|line| document_end(text, line))
        .chain([text.len()]);
    let mut start = 0;
    let spans = ends.map(move |end| {
        let span = start..end;
        start = end;
        span
    });
    spans.filter(|span| !span.is_empty())
}

/// Where a document ends, if the line that starts at `line` ends one.
fn document_end(text: &str, line: usize) -> Option<usize> {
    let rest = &text.as_bytes()[line..];
    let is_marker = |marker: &[u8]| rest.starts_with(marker) && rest.get(3).is_none_or(u8::is_ascii_whitespace);
    let is_json = || text.starts_with('{') && !text.starts_with("{{");
    match rest.first()? {
        b'-' if is_marker(b"---") => Some(line),
        b'.' if is_marker(b"...") => Some(text::next_line(text, line)),
        // kubectl also takes JSON objects back to back.
        b'{' if is_json() && text[..line].trim_end().ends_with('}') => Some(line),
        _ => None,
    }
}

/// The value of a document's top-level key, without parsing it. `None` unless it is written in the usual way.
pub fn plain_value<'t>(document: &'t str, key: &str) -> Option<&'t str> {
    let mut found = None;
    for at in memchr::memmem::find_iter(document.as_bytes(), key) {
        if at > 0 && document.as_bytes()[at - 1] != b'\n' {
            continue;
        }
        let Some(value) = document[at + key.len()..text::line_end(document, at)].strip_prefix(':') else {
            continue;
        };
        let value = value.trim().trim_matches(['"', '\'']);
        if found.is_some() || value.is_empty() || value.contains([' ', '#', '*']) {
            return None;
        }
        found = Some(value);
    }
    found
}
