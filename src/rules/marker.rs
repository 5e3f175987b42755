//! Words that `sed` or a pipeline replaces before a file is applied. No syntax marks them, only their look.

use super::names::with_dashes;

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

/// Whether a text has a verb of `printf`. Those take their values in turn, so none may be copied or deleted.
pub fn has_format_verb(text: &str) -> bool {
    let mut verbs = text
        .split('%')
        .skip(1)
        .filter_map(|rest| rest.strip_prefix(['s', 'd', 'v', 'q']));
    verbs.any(|after| !after.starts_with(char::is_alphanumeric))
}

/// A word in capitals with nothing else to show for it, which may as well be a name such as `API`.
pub fn is_bare_word(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

/// Whether a label is one that a pipeline sets for each build, as `commit: sha` or `version: latest`. A track such as
/// `version: v1` or `version: canary` is none.
pub fn names_build(key: &str, value: &str) -> bool {
    const OF_ONE_BUILD: &str = "build checksum commit date digest hash rev revision sha timestamp";
    const OF_VERSIONS: &str = "image ref release tag version";
    const FILLERS: &str = "app ci git id latest no none num number short unknown unset";
    let is_in = |list: &str, word: &str| list.split(' ').any(|own| own == word);
    let key = words_of(key.rsplit('/').next().unwrap_or(key));
    let Some(subject) = key.iter().rfind(|word| !is_in(FILLERS, word)) else {
        return false;
    };
    let is_stand_in = |word: &String| {
        [OF_ONE_BUILD, OF_VERSIONS, FILLERS]
            .iter()
            .any(|list| is_in(list, word))
    };
    is_in(OF_ONE_BUILD, subject) || is_in(OF_VERSIONS, subject) && words_of(value).iter().all(is_stand_in)
}

fn words_of(name: &str) -> Vec<String> {
    with_dashes(name).split(['-', '_', '.']).map(str::to_owned).collect()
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
    fn labels_of_one_build_are_told_from_those_that_last() {
        for (key, value, expected) in [
            ("commit", "sha", true),
            ("example.com/gitSha", "3f2a1b9", true),
            ("build-id", "0", true),
            ("version", "latest", true),
            ("app.kubernetes.io/version", "image-tag", true),
            ("version", "v1", false),
            ("version", "canary", false),
            ("release", "stable", false),
            ("app", "build", false),
            ("build-agent", "true", false),
        ] {
            assert_eq!(names_build(key, value), expected, "{key}: {value}");
        }
    }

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
