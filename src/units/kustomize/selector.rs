//! What picks objects: a `target`, or a merge patch's own version, kind and name.

use regex::Regex;
use serde_json::Value;

use crate::catalog::{group_of, version_of};

/// A field of a target, which is a regular expression that must match whole.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub text: String,
    /// `None` if it is only a name, in which a dot stands for any character.
    regex: Option<Regex>,
}

impl Pattern {
    fn new(text: &str) -> Self {
        let mut regex = None;
        if text.contains(['*', '+', '|', '(', '[', '?', '^', '$', '\\', '{']) {
            regex = Regex::new(&format!("^(?:{text})$")).ok();
        }
        Self {
            text: text.to_owned(),
            regex,
        }
    }

    fn matches(&self, text: &str) -> bool {
        if let Some(regex) = &self.regex {
            return self.text == text || regex.is_match(text);
        }
        let mut pairs = self.text.bytes().zip(text.bytes());
        self.text.len() == text.len() && pairs.all(|(wanted, found)| wanted == found || wanted == b'.')
    }

    fn of(value: &Value) -> Option<Self> {
        value.as_str().filter(|text| !text.is_empty()).map(Self::new)
    }
}

/// A field that is not set lets everything through.
pub fn admits(pattern: &Option<Pattern>, text: &str) -> bool {
    pattern.as_ref().is_none_or(|pattern| pattern.matches(text))
}

pub fn text_of(pattern: &Option<Pattern>) -> Option<&str> {
    pattern.as_ref().map(|pattern| pattern.text.as_str())
}

/// One term of a label or annotation selector.
#[derive(Clone, Debug)]
pub struct Requirement {
    /// `labels` or `annotations`.
    field: &'static str,
    key: String,
    /// Empty if any will do.
    values: Vec<String>,
    is_negated: bool,
}

impl Requirement {
    fn all_of(field: &'static str, selector: &str) -> Vec<Self> {
        let mut is_in_set = false;
        let terms = selector.split(|character| {
            is_in_set = character == '(' || is_in_set && character != ')';
            character == ',' && !is_in_set
        });
        let terms = terms.map(str::trim).filter(|term| !term.is_empty());
        terms.map(|term| Self::read(field, term)).collect()
    }

    fn read(field: &'static str, term: &str) -> Self {
        let name = term.trim_start_matches(['!', ' ']);
        let (key, test) = name.split_at(name.find([' ', '=', '!', '<', '>']).unwrap_or(name.len()));
        let test = test.trim_start();
        let values = test.split_once('(').or(test.rsplit_once('='));
        let values = values.into_iter().flat_map(|(_, values)| values.split(','));
        Self {
            field,
            key: key.to_owned(),
            values: values.map(|value| value.trim_matches([' ', ')']).to_owned()).collect(),
            is_negated: term.starts_with('!') || test.starts_with("!=") || test.starts_with("notin"),
        }
    }

    pub fn holds_for(&self, object: &Value) -> bool {
        let has_value = match &object["metadata"][self.field][&self.key] {
            Value::Null => false,
            _ if self.values.is_empty() => true,
            Value::String(text) => self.values.contains(text),
            other => self.values.contains(&other.to_string()),
        };
        has_value != self.is_negated
    }
}

#[derive(Clone, Debug)]
pub struct Selector {
    pub group: Option<Pattern>,
    pub version: Option<Pattern>,
    pub kind: Option<Pattern>,
    pub name: Option<Pattern>,
    pub namespace: Option<Pattern>,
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
            requirements.extend(Requirement::all_of(field, data[key].as_str().unwrap_or_default()));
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
