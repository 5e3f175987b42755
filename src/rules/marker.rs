//! Words that `sed` or a pipeline replaces before a file is applied. No syntax marks them, only their look.

/// What people write for a value that is still to come.
const STOCK_WORDS: [&str; 6] = ["changeme", "placeholder", "replaceme", "tbd", "todo", "xxx"];

const BRACKETS: [(&str, &str); 9] = [
    ("__", "__"),
    ("<", ">"),
    ("%", "%"),
    ("%(", ")s"),
    ("@", "@"),
    ("#", "#"),
    ("{", "}"),
    ("((", "))"),
    ("[[", "]]"),
];

/// Whether all of `text` looks like one: `COMMIT_SHA`, `__port__` or `<date>`. So does `TCP`, so ask only of a value
/// that is none of those that its field is known to take.
pub fn is_marker(text: &str) -> bool {
    let is_between = |(open, close): &(&str, &str)| text.strip_prefix(open).is_some_and(|rest| rest.ends_with(close));
    is_in_capitals(text) || is_stock_word(text) || BRACKETS.iter().any(is_between)
}

/// Whether one may be a part of a name, as in `v1-BUILD`.
pub fn has_marker(name: &str) -> bool {
    is_marker(name) || name.contains("__") || name.split(['-', '.']).any(is_marker)
}

/// A word in capitals with nothing else to show for it, which may as well be a name such as `API`.
pub fn is_bare_word(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

fn is_in_capitals(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || matches!(byte, b'_' | b'-');
    let has_word = |three: &[u8]| three.iter().all(u8::is_ascii_uppercase);
    text.bytes().all(is_allowed) && text.as_bytes().windows(3).any(has_word)
}

fn is_stock_word(text: &str) -> bool {
    let letters = || text.bytes().filter(|byte| !matches!(byte, b'-' | b'_'));
    STOCK_WORDS
        .iter()
        .any(|word| letters().map(|byte| byte.to_ascii_lowercase()).eq(word.bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_told_from_values() {
        for text in [
            "COMMIT_SHA",
            "TAG",
            "__build__",
            "<date>",
            "%tag%",
            "@tag@",
            "#{Build.Id}#",
            "change-me",
        ] {
            assert!(is_marker(text), "{text}");
        }
        for text in ["", "%", "25%", "web", "AL2023", "RollingUpdate", "1.0-RC1", "/API"] {
            assert!(!has_marker(text), "{text}");
        }
        assert!(has_marker("v1.BUILD_NUMBER") && has_marker("v__tag__"));
    }
}
