//! Paths into an object, as migration files write them: `spec.rules[].http.paths[].backend`.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use crate::syntax::text::split_short;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathPart<Key = String> {
    Key(Key),
    /// `[]`: every item of a list.
    Items,
    /// `*`: every value of a map.
    Values,
}

impl PathPart {
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Items | Self::Values => None,
        }
    }

    pub fn borrowed(&self) -> PathPart<&str> {
        match self {
            Self::Key(key) => PathPart::Key(key),
            Self::Items => PathPart::Items,
            Self::Values => PathPart::Values,
        }
    }
}

/// Reads a path written in kubelift's own source, without allocating. It has no quoted keys or lists of lists.
pub fn parts_of(path: &str) -> impl Iterator<Item = PathPart<&str>> {
    let pieces = split_short(path, b'.').flat_map(|piece| match piece.bytes().position(|byte| byte == b'[') {
        Some(bracket) => [&piece[..bracket], &piece[bracket..]],
        None => [piece, ""],
    });
    pieces.filter_map(|piece| match piece {
        "" => None,
        "[]" => Some(PathPart::Items),
        "*" => Some(PathPart::Values),
        key => Some(PathPart::Key(key)),
    })
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct FieldPath(pub Vec<PathPart>);

impl FieldPath {
    pub fn through_last_wildcard(&self) -> &[PathPart] {
        match self.0.iter().rposition(|part| part.key().is_none()) {
            Some(wildcard) => &self.0[..=wildcard],
            None => &[],
        }
    }

    /// The keys after the last wildcard.
    pub fn trailing_keys(&self) -> Vec<&str> {
        let rest = &self.0[self.through_last_wildcard().len()..];
        rest.iter().filter_map(PathPart::key).collect()
    }

    pub fn last_key(&self) -> Option<&str> {
        self.0.iter().rev().find_map(PathPart::key)
    }
}

/// Takes the first part off a path.
fn take_part(rest: &mut &str) -> Option<PathPart> {
    if let Some(tail) = rest.strip_prefix("[]") {
        *rest = tail;
        return Some(PathPart::Items);
    }
    if let Some(quoted) = rest.strip_prefix("[\"") {
        let (key, tail) = quoted.split_once("\"]")?;
        *rest = tail;
        return Some(PathPart::Key(key.to_owned()));
    }
    let (key, tail) = rest.split_at(rest.find(['.', '[', ']', ' ']).unwrap_or(rest.len()));
    *rest = tail;
    match key {
        "" => None,
        "*" => Some(PathPart::Values),
        key => Some(PathPart::Key(key.to_owned())),
    }
}

impl FromStr for FieldPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mistake =
            || format!("`{text}` is not a path; write one like spec.rules[].host or metadata.labels[\"a.b/c\"]");
        let mut parts = Vec::new();
        let mut rest = text;
        loop {
            parts.push(take_part(&mut rest).ok_or_else(mistake)?);
            if rest.is_empty() {
                return Ok(Self(parts));
            }
            if !rest.starts_with('[') {
                rest = rest.strip_prefix('.').ok_or_else(mistake)?;
            }
        }
    }
}

impl TryFrom<String> for FieldPath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&path_text(self.0.iter().map(PathPart::borrowed)))
    }
}

/// Writes a path as a migration file does.
pub fn path_text<'k>(parts: impl IntoIterator<Item = PathPart<&'k str>>) -> String {
    let mut path = String::with_capacity(32);
    for part in parts {
        let dot = if path.is_empty() { "" } else { "." };
        match part {
            PathPart::Items => path.push_str("[]"),
            PathPart::Values => path.extend([dot, "*"]),
            PathPart::Key(key) if key.is_empty() || key.contains('.') => path.extend(["[\"", key, "\"]"]),
            PathPart::Key(key) => path.extend([dot, key]),
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_print_as_they_were_written() {
        for text in [
            "spec.rules[].http.*.x",
            "metadata.labels[\"a.b/c\"]",
            "a[][]",
            "a[\"\"]",
        ] {
            assert_eq!(
                text.parse::<FieldPath>().map(|path| path.to_string()).as_deref(),
                Ok(text)
            );
        }
        for text in ["", "a..b", "a.", "a[0]", "a[\"b"] {
            assert!(text.parse::<FieldPath>().is_err(), "{text}");
        }
    }
}
