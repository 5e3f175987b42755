//! Paths into an object, as migration files write them: `spec.rules[].http.paths[].backend`.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    Key(String),
    /// `[]`: every item of a list.
    Items,
    /// `*`: every value of a map.
    Values,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct FieldPath(pub Vec<Segment>);

impl FieldPath {
    /// A path written in kubelift's own source, where a mistake shows in the tests of its rule.
    pub fn of(text: &str) -> Self {
        text.parse().unwrap_or(Self(Vec::new()))
    }

    /// The part up to the last wildcard, and the plain keys after it.
    pub fn split(&self) -> (&[Segment], Vec<&str>) {
        let fixed = self
            .0
            .iter()
            .rposition(|segment| segment.key().is_none())
            .map_or(0, |wildcard| wildcard + 1);
        (
            &self.0[..fixed],
            self.0[fixed..].iter().filter_map(Segment::key).collect(),
        )
    }

    pub fn last_key(&self) -> Option<&str> {
        self.0.iter().rev().find_map(Segment::key)
    }
}

impl Segment {
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            _ => None,
        }
    }
}

impl FromStr for FieldPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mistake =
            || format!("`{text}` is not a path; write one like spec.rules[].host or metadata.labels[\"a.b/c\"]");
        let (mut segments, mut rest) = (Vec::new(), text);
        loop {
            let (segment, tail) = if let Some(tail) = rest.strip_prefix("[]") {
                (Segment::Items, tail)
            } else if let Some(quoted) = rest.strip_prefix("[\"") {
                let (key, tail) = quoted.split_once("\"]").ok_or_else(mistake)?;
                (Segment::Key(key.to_owned()), tail)
            } else {
                match rest.split_at(rest.find(['.', '[', ']', ' ']).unwrap_or(rest.len())) {
                    ("", _) => return Err(mistake()),
                    ("*", tail) => (Segment::Values, tail),
                    (key, tail) => (Segment::Key(key.to_owned()), tail),
                }
            };
            segments.push(segment);
            if tail.is_empty() {
                return Ok(Self(segments));
            }
            rest = tail
                .strip_prefix('.')
                .or(tail.starts_with('[').then_some(tail))
                .ok_or_else(mistake)?;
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
        self.0.iter().enumerate().try_for_each(|(index, segment)| {
            let dot = if index == 0 { "" } else { "." };
            match segment {
                Segment::Items => write!(f, "[]"),
                Segment::Values => write!(f, "{dot}*"),
                Segment::Key(key) if key.contains('.') => write!(f, "[\"{key}\"]"),
                Segment::Key(key) => write!(f, "{dot}{key}"),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_print_as_they_were_written() {
        for text in ["spec.rules[].http.*.x", "metadata.labels[\"a.b/c\"]", "a[][]"] {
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
