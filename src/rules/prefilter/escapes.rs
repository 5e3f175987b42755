//! Escapes in quoted strings that can hide a name, as in `batch\/v1beta1`.

use crate::rules::trigger::is_in_name;

/// An escape, from its backslash on.
struct Escape {
    length: usize,
    /// `None` for a line break inside a word.
    character: Option<char>,
}

fn escape_at(text: &str, at: usize) -> Option<Escape> {
    let rest = &text[at + 1..];
    let digits = match rest.as_bytes().first()? {
        b'/' => {
            return Some(Escape {
                length: 2,
                character: Some('/'),
            });
        }
        b'\n' | b'\r' if text[..at].ends_with(|c: char| c.is_ascii_graphic()) => {
            return Some(Escape {
                length: 1 + rest.len() - rest.trim_ascii_start().len(),
                character: None,
            });
        }
        b'x' => 2,
        b'u' => 4,
        b'U' => 8,
        _ => return None,
    };
    let byte = u8::from_str_radix(rest.get(1..=digits)?, 16).ok()?;
    (is_in_name(byte) || b"./".contains(&byte)).then_some(Escape {
        length: 2 + digits,
        character: Some(char::from(byte)),
    })
}

/// The text with those escapes resolved; `None` if it has none, as nearly all do.
pub(super) fn resolved(text: &str) -> Option<String> {
    let mut result = String::new();
    let mut cursor = 0;
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if let Some(escape) = escape_at(text, at) {
            // In a string inside a string, the backslash is escaped too.
            result.push_str(text[cursor..at].trim_end_matches('\\'));
            result.extend(escape.character);
            cursor = at + escape.length;
        }
    }
    (cursor > 0).then(|| result + &text[cursor..])
}
