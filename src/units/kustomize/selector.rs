//! What picks objects: a `target`, or a merge patch's own version, kind and name.

use regex::Regex;
use serde_json::Value;

use crate::catalog::{group_of, version_of};

/// A field of a target, which is a regular expression that must match whole.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub text: String,
    /// `None` if it is only a name.
    regex: Option<Regex>,
}

impl Pattern {
    fn new(text: &str) -> Self {
        let mut regex = None;
        if text.contains(['*', '+', '|', '(', '[', '?', '^', '$', '\\']) {
            regex = Regex::new(&format!("^(?:{text})$")).ok();
        }
        Self {
            text: text.to_owned(),
            regex,
        }
    }

    fn of(value: &Value) -> Option<Self> {
        value.as_str().filter(|text| !text.is_empty()).map(Self::new)
    }
}

/// A field that is not set lets everything through.
pub fn admits(pattern: &Option<Pattern>, text: &str) -> bool {
    pattern
        .as_ref()
        .is_none_or(|pattern| pattern.text == text || pattern.regex.as_ref().is_some_and(|regex| regex.is_match(text)))
}

pub fn text_of(pattern: &Option<Pattern>) -> Option<&str> {
    pattern.as_ref().map(|pattern| pattern.text.as_str())
}

/// One `key=value` of a label or annotation selector.
#[derive(Clone, Debug)]
pub struct Requirement {
    /// `labels` or `annotations`.
    pub field: &'static str,
    pub key: String,
    pub value: String,
}

#[derive(Clone, Debug)]
pub struct Selector {
    pub group: Option<Pattern>,
    pub version: Option<Pattern>,
    pub kind: Option<Pattern>,
    pub name: Option<Pattern>,
    pub namespace: Option<Pattern>,
    /// Only `key=value` is judged; any other requirement is taken to hold.
    pub requirements: Vec<Requirement>,
}

impl Selector {
    pub fn of_target(target: &Value) -> Self {
        Self::read(target, target)
    }

    pub fn of_patch(patch: &Value) -> Self {
        Self::read(patch, &patch["metadata"])
    }

    fn read(data: &Value, named: &Value) -> Self {
        let api = data["apiVersion"].as_str();
        let mut requirements = Vec::new();
        for (field, key) in [("labels", "labelSelector"), ("annotations", "annotationSelector")] {
            let terms = data[key]
                .as_str()
                .unwrap_or_default()
                .split(',')
                .filter(|term| !term.contains(['!', '(']));
            requirements.extend(
                terms
                    .filter_map(|term| term.split_once('='))
                    .map(|(key, value)| Requirement {
                        field,
                        key: key.trim().to_owned(),
                        value: value.trim_matches(['=', ' ']).to_owned(),
                    }),
            );
        }
        Self {
            group: Pattern::of(&data["group"]).or(api.map(|api| Pattern::new(group_of(api)))),
            version: Pattern::of(&data["version"]).or(api.map(|api| Pattern::new(version_of(api)))),
            kind: Pattern::of(&data["kind"]),
            name: Pattern::of(&named["name"]),
            namespace: Pattern::of(&named["namespace"]),
            requirements,
        }
    }

    /// Whether its group and version fit this `apiVersion`.
    pub fn names(&self, api: &str) -> bool {
        admits(&self.group, group_of(api)) && admits(&self.version, version_of(api))
    }
}
