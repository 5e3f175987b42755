//! Scalars: their types as Kubernetes reads them (YAML 1.1), their quoting, and where their characters stand.

use crate::syntax::text::{self, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Single,
    Double,
    Literal,
    Folded,
    /// A string whose quoting the printer chooses.
    Auto,
}

impl Style {
    pub(super) fn is_quoted(self) -> bool {
        matches!(self, Self::Single | Self::Double)
    }

    pub(super) fn is_block(self) -> bool {
        matches!(self, Self::Literal | Self::Folded)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Null,
    Bool,
    Number,
    String,
}

pub(super) fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" | "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "false" | "False" | "FALSE" | "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

pub(super) fn integer(text: &str) -> Option<i64> {
    let digits = text.replace('_', "");
    let unsigned = digits.strip_prefix(['-', '+']).unwrap_or(&digits);
    let prefixes = [("0x", 16), ("0b", 2), ("0o", 8), ("0", 8)];
    let prefixed = prefixes
        .iter()
        .find_map(|(prefix, radix)| i64::from_str_radix(unsigned.strip_prefix(prefix)?, *radix).ok());
    let magnitude = prefixed.or_else(|| unsigned.parse().ok())?;
    if digits.starts_with('-') {
        magnitude.checked_neg()
    } else {
        Some(magnitude)
    }
}

pub(super) fn plain_type(text: &str) -> Type {
    let numeric = || {
        let lower = text.to_ascii_lowercase();
        let float = !lower.contains(['i', 'n']) && text.replace('_', "").parse::<f64>().is_ok();
        float || integer(text).is_some() || matches!(lower.trim_start_matches(['-', '+']), ".inf" | ".nan")
    };
    match text {
        _ if is_null(text) => Type::Null,
        _ if boolean(text).is_some() => Type::Bool,
        _ if text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+' | '.')) && numeric() => {
            Type::Number
        }
        _ => Type::String,
    }
}

/// Whether `text` is read back as the same string when written without quotes in a block.
pub(super) fn stays_plain(text: &str) -> bool {
    let indicator = text.starts_with(|c| ",[]{}#&*!|>'\"%@` ".contains(c))
        || text.starts_with(['-', '?', ':']) && text[1..].chars().next().is_none_or(char::is_whitespace)
        || text.starts_with("---");
    let breaks =
        text.contains(": ") || text.contains(" #") || text.ends_with([':', ' ']) || text.contains(char::is_control);
    !indicator && !breaks && plain_type(text) == Type::String
}

/// Whether `text` needs quotes in a flow collection, whatever it needs in a block.
pub(super) fn breaks_flow(text: &str) -> bool {
    text.contains([',', '[', ']', '{', '}'])
}

/// The scalar on one line, in `style` if that can carry it.
pub(super) fn render(text: &str, style: Style, in_flow: bool) -> String {
    let breaks_flow = in_flow && breaks_flow(text);
    match style {
        Style::Plain if text.is_empty() => "null".to_owned(),
        Style::Plain if !breaks_flow && !text.contains('\n') => text.to_owned(),
        Style::Auto if !breaks_flow && stays_plain(text) => text.to_owned(),
        Style::Single if !text.contains(char::is_control) => format!("'{}'", escape(text, Style::Single)),
        _ => format!("\"{}\"", escape(text, Style::Double)),
    }
}

/// `text` as it is written inside a scalar of this style.
pub(super) fn escape(text: &str, style: Style) -> String {
    match style {
        Style::Single => text.replace('\'', "''"),
        Style::Double => {
            let quoted = serde_json::Value::from(text).to_string();
            quoted[1..quoted.len() - 1].to_owned()
        }
        _ => text.to_owned(),
    }
}

/// For each byte of `value`, and for its end, the offset in `source` that it was read from.
///
/// Exact for everything but blanks, which folding and indentation blur.
pub(super) fn offsets(source: &str, span: Span, value: &str, style: Style) -> Vec<u32> {
    let raw = source.as_bytes();
    let (mut at, end) = match style {
        Style::Single | Style::Double if span.len() >= 2 => (span.start + 1, span.end - 1),
        Style::Literal | Style::Folded => (text::next_line(source, span.start).min(span.end), span.end),
        _ => (span.start, span.end),
    };
    let escape_at = |at: usize| (style == Style::Double && at + 1 < end && raw[at] == b'\\').then(|| raw[at + 1]);
    let mut offsets = Vec::with_capacity(value.len() + 1);
    for character in value.chars() {
        let blank = character.is_ascii_whitespace();
        loop {
            if matches!(escape_at(at), Some(b'\n' | b'\r')) {
                at = text::next_line(source, at).min(end);
                at += text::indentation(&source[at..end]).len();
            } else if !blank && at < end && raw[at].is_ascii_whitespace() {
                at += 1;
            } else {
                break;
            }
        }
        offsets.extend(std::iter::repeat_n(at as u32, character.len_utf8()));
        let width = match escape_at(at) {
            Some(b'x') => 4,
            Some(b'u') if character.len_utf16() == 2 => 12,
            Some(b'u') => 6,
            Some(b'U') => 10,
            Some(_) => 2,
            None if style == Style::Single && character == '\'' => 2,
            None if blank => usize::from(at < end && raw[at].is_ascii_whitespace()),
            None => character.len_utf8(),
        };
        at = source.floor_char_boundary((at + width).min(end));
    }
    offsets.push(at as u32);
    offsets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_follow_yaml_1_1() {
        for (text, expected) in [
            ("on", Type::Bool),
            ("0755", Type::Number),
            ("1_000", Type::Number),
            ("1.20", Type::Number),
            ("1.2.3", Type::String),
            ("-inf", Type::String),
            ("25%", Type::String),
            ("~", Type::Null),
        ] {
            assert_eq!(plain_type(text), expected, "{text}");
        }
        assert_eq!(
            [integer("0755"), integer("0"), integer("-0x10"), integer("089")],
            [Some(493), Some(0), Some(-16), Some(89)]
        );
    }

    #[test]
    fn strings_that_would_change_type_get_quotes() {
        let rendered = ["true", "80", "a: b", "*", "--flag=1", "a,b"].map(|text| render(text, Style::Auto, false));
        assert_eq!(rendered, ["\"true\"", "\"80\"", "\"a: b\"", "\"*\"", "--flag=1", "a,b"]);
        assert_eq!(render("a,b", Style::Plain, true), "\"a,b\"");
    }
}
