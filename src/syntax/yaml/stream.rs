//! What can be read from a stream of documents without parsing them.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::de::IgnoredAny;

use crate::syntax::text::{self, Span};

/// Splits a stream as kubectl does, so that each document is skipped, parsed or refused by itself.
pub fn documents(text: &str) -> impl Iterator<Item = Span> {
    let content = text.trim_ascii_start();
    let is_json = content.starts_with('{') && !content.starts_with("{{");
    let json_ends = if is_json { json_ends(text) } else { Vec::new() };
    let yaml = if json_ends.is_empty() { text } else { "" };
    let ends = lines_that_may_end(yaml, is_json)
        .into_iter()
        .filter_map(move |line| document_end(text, line, is_json))
        .chain(json_ends)
        .chain([text.len()]);
    let mut start = 0;
    let spans = ends.map(move |end| {
        let span = start..end;
        start = end;
        span.start + unparsed_start(&text[span])..end
    });
    spans.filter(|span| !span.is_empty())
}

/// The start of each line that begins as a marker does, or as another JSON object. Searching for these is much
/// faster than looking at every line.
fn lines_that_may_end(text: &str, is_json: bool) -> Vec<usize> {
    static STARTS: LazyLock<[Finder; 3]> = LazyLock::new(|| ["\n---", "\n...", "\n{"].map(Finder::new));
    let [starts, ends, objects] = &*STARTS;
    let finders = [starts, ends].into_iter().chain(is_json.then_some(objects));
    let newlines = finders.flat_map(|finder| finder.find_iter(text.as_bytes()));
    let mut lines: Vec<usize> = newlines.map(|newline| newline + 1).collect();
    lines.sort_unstable();
    lines
}

/// How much of a document's start is part of no document, since a parser would take it for text.
fn unparsed_start(document: &str) -> usize {
    const BYTE_ORDER_MARK: &str = "\u{FEFF}";
    if !document.starts_with("---") {
        return 0;
    }
    // Files that were joined keep their marks, and kubectl gives each to the parser without the marker above it.
    let second_line = text::next_line(document, 0);
    let after_marker = document["---".len()..second_line].trim_ascii_start();
    if document[second_line..].starts_with(BYTE_ORDER_MARK)
        && (after_marker.is_empty() || after_marker.starts_with('#'))
    {
        return second_line + BYTE_ORDER_MARK.len();
    }
    if document.starts_with("---#") { "---".len() } else { 0 }
}

/// Where a document ends, if the line that starts at `line` ends one.
fn document_end(text: &str, line: usize, is_json: bool) -> Option<usize> {
    let rest = &text.as_bytes()[line..];
    let is_marker = |marker: &[u8]| rest.starts_with(marker) && rest.get(3).is_none_or(u8::is_ascii_whitespace);
    match rest.first()? {
        b'-' if is_marker(b"---") || rest.starts_with(b"---#") => Some(line),
        b'.' if is_marker(b"...") => Some(text::next_line(text, line)),
        // Objects that are only JSON once they are rendered.
        b'{' if is_json && text[..line].trim_end().ends_with('}') => Some(line),
        _ => None,
    }
}

/// If the text is JSON objects back to back, where each but the last ends: on its last line, or after it.
fn json_ends(text: &str) -> Vec<usize> {
    let is_seam = |brace: usize| text[brace + 1..].trim_ascii_start().starts_with('{');
    if !memchr::memchr_iter(b'}', text.as_bytes()).any(is_seam) {
        return Vec::new();
    }
    let mut ends = Vec::new();
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    while let Some(value) = values.next() {
        if value.is_err() {
            return Vec::new();
        }
        let rest = &text[values.byte_offset()..];
        let gap = &rest[..rest.len() - rest.trim_ascii_start().len()];
        ends.push(values.byte_offset() + gap.rfind('\n').map_or(0, |newline| newline + 1));
    }
    ends.pop();
    ends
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

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<&str> {
        documents(text).map(|span| &text[span]).collect()
    }

    #[test]
    fn a_comment_may_touch_its_marker() {
        assert_eq!(split("a: 1\n---# c\nb: 2\n"), ["a: 1\n", "# c\nb: 2\n"]);
    }

    #[test]
    fn a_byte_order_mark_after_a_marker_is_part_of_no_document() {
        assert_eq!(split("a: 1\n---\r\n\u{FEFF}b: 2\n"), ["a: 1\n", "b: 2\n"]);
    }

    #[test]
    fn json_objects_follow_each_other_in_any_layout() {
        assert_eq!(
            split("\n{}{}\n {\"a\": \"}{\"}\n"),
            ["\n{}", "{}\n", " {\"a\": \"}{\"}\n"]
        );
        assert_eq!(split("{a: 1}\n{b: 2}\n"), ["{a: 1}\n", "{b: 2}\n"]);
    }
}
