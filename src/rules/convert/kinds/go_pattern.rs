//! What other dialects of regular expression have, and Go's lacks.

/// The letters that may follow a backslash.
const ESCAPES: &str = "aftnrvxpPQEdDsSwWbBAz";
const MAX_REPEAT: u32 = 1000;

/// Names the first part of `pattern` that Go cannot compile. It knows the usual ones, and is no full parser.
pub fn foreign_construct(pattern: &str) -> Option<&'static str> {
    let mut rest = pattern;
    let mut depth = 0_usize;
    let mut is_in_class = false;
    let mut follows_repeat = false;
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let mut is_repeat = false;
        match first {
            '\\' => match after_escape(rest) {
                Some(after) => rest = after,
                None => return Some("a back reference or a foreign escape"),
            },
            '[' if is_in_class && rest.starts_with(':') => {
                rest = rest.split_once(":]").map_or(rest, |(_, after)| after)
            }
            ']' => is_in_class = false,
            _ if is_in_class => {}
            '[' => {
                is_in_class = true;
                // A bracket that comes first is a member.
                rest = rest.strip_prefix(']').or(rest.strip_prefix("^]")).unwrap_or(rest);
            }
            '(' if ["?=", "?!", "?<=", "?<!"].iter().any(|look| rest.starts_with(look)) => {
                return Some("a look ahead or behind");
            }
            '(' if ["?>", "?#", "?(", "?|"].iter().any(|group| rest.starts_with(group)) => {
                return Some("a foreign group");
            }
            '(' => depth += 1,
            ')' if depth == 0 => return Some(UNBALANCED),
            ')' => depth -= 1,
            '*' | '+' if follows_repeat => return Some("a possessive or doubled repeat"),
            '*' | '+' | '?' => is_repeat = true,
            '{' => {
                let end = rest
                    .find(|c: char| !c.is_ascii_digit() && c != ',')
                    .unwrap_or(rest.len());
                let (counts, after) = rest.split_at(end);
                if counts.starts_with(|c: char| c.is_ascii_digit())
                    && let Some(after) = after.strip_prefix('}')
                {
                    if counts
                        .split(',')
                        .any(|count| count.parse().is_ok_and(|count: u32| count > MAX_REPEAT))
                    {
                        return Some("a repeat of more than 1000");
                    }
                    rest = after;
                    is_repeat = true;
                }
            }
            _ => {}
        }
        follows_repeat = is_repeat;
    }
    (depth > 0 || is_in_class).then_some(UNBALANCED)
}

const UNBALANCED: &str = "a bracket without its partner";

/// What is left after the escape that `text` starts with, behind its backslash. `None` if Go has no such escape.
fn after_escape(text: &str) -> Option<&str> {
    let first = text.chars().next().filter(char::is_ascii)?;
    let rest = &text[1..];
    let is_octal = |c: char| c.is_digit(8);
    match first {
        'Q' => Some(rest.split_once("\\E").map_or("", |(_, after)| after)),
        'x' | 'p' | 'P' if rest.starts_with('{') => Some(rest.split_once('}')?.1),
        '0' => Some(rest),
        '1'..='7' if rest.starts_with(is_octal) => Some(rest),
        _ => (!first.is_ascii_alphanumeric() || ESCAPES.contains(first)).then_some(rest),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_go_refuses_is_named() {
        for pattern in [
            r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))([eE]\d+)?$",
            r"(?i)a+?b*?[*+(]\(?=",
            r"[]a][[:alpha:])]\x{2000}+\p{L}{1,1000}",
            r"(?P<n>\Q(?=\E)\/\012{",
        ] {
            assert_eq!(foreign_construct(pattern), None, "{pattern}");
        }
        for pattern in [
            "(?!a)",
            r"(a)\1",
            r"[\u0041]",
            r"a\Z",
            "(?>a)",
            "a*+",
            "a{2}+",
            "a{1,2000}",
            "(a",
            "a)",
            "[a",
        ] {
            assert!(foreign_construct(pattern).is_some(), "{pattern}");
        }
    }
}
