//! Where the value that follows a name starts and ends, in YAML, JSON or shell, without parsing any of them.

use crate::syntax::text::{self, Span};
use crate::syntax::yaml::indented;

const QUOTES: [char; 2] = ['"', '\''];

/// What ties a value to its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Joint {
    Equals,
    Colon,
    /// It is the next word of a command, or the next item of a list.
    Blank,
}

/// The joint after the name that ends at `name_end`, and where it ends.
pub fn joint_after(text: &str, name_end: usize) -> (Joint, usize) {
    let rest = text[name_end..].trim_start_matches(['"', '\'', '\\']);
    let offset_of = |rest: &str| text.len() - rest.len();
    let unpadded = rest.trim_start_matches([' ', '\t']);
    match unpadded.as_bytes() {
        [b'=', ..] => (Joint::Equals, offset_of(unpadded) + 1),
        [b':', ..] => (Joint::Colon, offset_of(unpadded) + 1),
        _ => (Joint::Blank, offset_of(rest)),
    }
}

/// The value from `start` on. `None` if there is none, or it only says where the credential is.
pub fn value(text: &str, joint: Joint, start: usize) -> Option<Span> {
    let rest = match joint {
        Joint::Equals if text[..start].ends_with(" =") => text[start..].trim_start_matches(' '),
        Joint::Equals => &text[start..],
        Joint::Colon => after_colon(&text[start..])?,
        Joint::Blank => next_word(&text[start..])?,
    };
    let length = match joint {
        _ if rest.trim_start_matches(QUOTES).starts_with("{{") => return None,
        Joint::Colon => yaml_length(rest),
        Joint::Equals | Joint::Blank => word_length(rest),
    };
    let key_line = &text[text::line_start(text, start)..start];
    let start = text.len() - rest.len();
    let inner = rest[..length].trim_matches(['"', '\'', '\\']);
    let first = inner.split(',').next().unwrap_or_default();
    let is_harmless = inner.is_empty() || ["true", "false", "null"].contains(&first) || is_variable(inner);
    if is_harmless {
        return None;
    }
    let mut end = start + length;
    // A scalar goes on in the lines that are indented more than its key.
    if joint == Joint::Colon && end == text::line_end(text, start) {
        let below = indented::lines_below(text, text::next_line(text, end), indented::depth_of_key(key_line));
        if !below.is_empty() {
            end = below.end;
        }
    }
    Some(start..end)
}

fn is_variable(value: &str) -> bool {
    let name = value
        .strip_prefix('$')
        .map(|name| name.trim_matches(['{', '}', '(', ')']));
    name.is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_'))
}

/// A scalar may start on the next line. A block map there has names of its own.
fn after_colon(rest: &str) -> Option<&str> {
    let rest = rest.trim_start_matches([' ', '\t']);
    let header = rest.lines().next().unwrap_or_default();
    let is_block = rest.starts_with(['|', '>']) && indented::opens_block_scalar(&format!(": {header}"));
    if !is_block && !header.is_empty() && !header.starts_with('#') {
        return Some(rest);
    }
    let mut below = text::lines(rest).skip(1);
    let (offset, line) = below.find(|(_, line)| is_block && !line.trim().is_empty() || indented::has_content(line))?;
    let is_entry = line.ends_with(':') || line.contains(": ");
    (is_block || !is_entry).then(|| rest[offset..].trim_start_matches([' ', '\t']))
}

fn next_word(rest: &str) -> Option<&str> {
    let word = rest.trim_start_matches([' ', '\t', ',', '\r', '\n']);
    let word = word
        .strip_prefix("\\\n")
        .or(word.strip_prefix("\\\r\n"))
        .map_or(word, str::trim_start);
    let word = word.strip_prefix("- ").map_or(word, str::trim_start);
    let is_flag = word.trim_start_matches(QUOTES).starts_with("--");
    (word.len() < rest.len() && !is_flag).then_some(word)
}

/// The length of the quoted text at the start, whose quotes may be escaped. An open quote ends with its line.
fn quoted_length(rest: &str) -> Option<usize> {
    let escapes = rest.len() - rest.trim_start_matches('\\').len();
    let quote = *rest.as_bytes().get(escapes).filter(|byte| b"\"'".contains(byte))?;
    let mut backslashes = 0;
    for (at, byte) in rest.bytes().enumerate().skip(escapes + 1) {
        if byte == b'\n' {
            return Some(at);
        }
        let is_escaped = quote == b'"' && backslashes % (2 * escapes + 2) != escapes;
        if byte == quote && !is_escaped {
            return Some(at + 1);
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    Some(rest.len())
}

/// Whether the text starts with a quote that closes a string around the name.
fn closes_string(rest: &[u8]) -> bool {
    match rest {
        [b'"' | b'\''] => true,
        [b'"' | b'\'', next, ..] => next.is_ascii_whitespace() || b",]}".contains(next),
        _ => false,
    }
}

fn word_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let mut at = quoted_length(rest).unwrap_or(0);
    while at < bytes.len() && !bytes[at].is_ascii_whitespace() && !closes_string(&bytes[at..]) {
        at += match bytes[at..] {
            [b'"' | b'\'', ..] => quoted_length(&rest[at..]).unwrap_or(1),
            [b'\\', b' ', ..] => 2,
            _ => 1,
        };
    }
    at
}

fn yaml_length(rest: &str) -> usize {
    if let Some(mut length) = quoted_length(rest) {
        // Between single quotes, two stand for one.
        while rest[length..].starts_with('\'') {
            length += quoted_length(&rest[length..]).unwrap_or(1);
        }
        return length;
    }
    let bytes = rest.as_bytes();
    let is_collection = rest.starts_with(['{', '[']);
    let mut depth = 0_usize;
    let mut at = 0;
    while at < bytes.len() && !matches!(bytes[at], b'\r' | b'\n') {
        match bytes[at] {
            b'"' if is_collection => at += quoted_length(&rest[at..]).unwrap_or(1) - 1,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if is_collection && depth == 1 => return at + 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    at
}
