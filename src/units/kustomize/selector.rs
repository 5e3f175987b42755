//! What picks objects: a `target`, or a merge patch's own version, kind and name.

use regex::Regex;
use serde_json::Value;

use super::effect::UNKNOWN;
use crate::catalog::{group_of, version_of};
use crate::rules::convert::Route;
use crate::syntax::stand_in::is_dynamic;

/// The lesser of two is "both", and the greater "either".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    /// It depends on a value that is not in sight.
    Maybe,
    Yes,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

impl std::ops::Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Maybe => Self::Maybe,
            Self::Yes => Self::No,
        }
    }
}

/// Whether Argo CD or Flux fills part of a text in before kustomize sees it.
pub fn has_parameter(text: &str) -> bool {
    text.contains("{{") || text.contains("${")
}

#[derive(Clone, Debug)]
enum Matcher {
    Exact,
    /// A regular expression with nothing special in it but dots.
    Dotted,
    Regex(Regex),
    /// Some tool may fill part of it in before kustomize sees it.
    Variable,
    Unknown,
}

/// A field of a selector. In a target it is a regular expression that must match whole.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub text: String,
    matcher: Matcher,
}

impl Pattern {
    fn exact(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            matcher: if is_dynamic(text) {
                Matcher::Variable
            } else {
                Matcher::Exact
            },
        }
    }

    /// The group and the version of an `apiVersion`. One variable may stand for both.
    fn of_api(api: &str) -> (Self, Self) {
        let first_part = api.split('/').next().unwrap_or_default();
        if is_dynamic(first_part) {
            (Self::exact(api), Self::exact(api))
        } else {
            (Self::exact(group_of(api)), Self::exact(version_of(api)))
        }
    }

    pub fn regular(text: &str) -> Self {
        let matcher = if is_dynamic(text) {
            Matcher::Variable
        } else if text.contains(['*', '+', '|', '(', '[', '?', '^', '$', '\\', '{']) {
            Regex::new(&format!("^(?:{text})$")).map_or(Matcher::Unknown, Matcher::Regex)
        } else {
            Matcher::Dotted
        };
        Self {
            text: text.to_owned(),
            matcher,
        }
    }

    fn test(&self, text: &str) -> Truth {
        if self.text == text {
            return Truth::Yes;
        }
        match &self.matcher {
            _ if text.contains(UNKNOWN) => Truth::Maybe,
            Matcher::Variable | Matcher::Unknown => Truth::Maybe,
            Matcher::Exact => Truth::No,
            Matcher::Regex(regex) => regex.is_match(text).into(),
            Matcher::Dotted => {
                let mut pairs = self.text.bytes().zip(text.bytes());
                (self.text.len() == text.len() && pairs.all(|(wanted, found)| wanted == found || wanted == b'.')).into()
            }
        }
    }

    pub fn has_variable(&self) -> bool {
        matches!(self.matcher, Matcher::Variable)
    }

    /// Whether it is plainly meant for one name.
    pub fn is_literal(&self) -> bool {
        matches!(self.matcher, Matcher::Exact | Matcher::Dotted)
    }
}

/// A field that is not set lets everything through.
pub fn test(pattern: &Option<Pattern>, text: &str) -> Truth {
    pattern.as_ref().map_or(Truth::Yes, |pattern| pattern.test(text))
}

/// Whether it may match.
pub fn admits(pattern: &Option<Pattern>, text: &str) -> bool {
    test(pattern, text) != Truth::No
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
    /// It has a parameter, compares numbers, or asks for one of kustomize's own annotations.
    is_unknown: bool,
}

impl Requirement {
    fn all_of(field: &'static str, selector: &str) -> Vec<Self> {
        let mut is_in_set = false;
        let terms = selector.split(|character| {
            is_in_set = character == '(' || is_in_set && character != ')';
            character == ',' && !is_in_set
        });
        let terms = terms.map(str::trim).filter(|term| !term.is_empty());
        // A parameter may hold commas, so what follows one may be part of it.
        let mut has_met_parameter = false;
        let read = |term| {
            has_met_parameter |= is_dynamic(term);
            let mut requirement = Self::read(field, term);
            requirement.is_unknown |= has_met_parameter;
            requirement
        };
        terms.map(read).collect()
    }

    fn read(field: &'static str, term: &str) -> Self {
        let name = term.trim_start_matches(['!', ' ']);
        let (key, test) = name.split_at(name.find([' ', '=', '!', '<', '>']).unwrap_or(name.len()));
        let test = test.trim_start();
        let values = test.split_once('(').or(test.rsplit_once('='));
        let values = values.into_iter().flat_map(|(_, values)| values.split(','));
        let is_internal = key.starts_with("internal.config.kubernetes.io/") || key == "config.kubernetes.io/origin";
        Self {
            field,
            key: key.to_owned(),
            values: values.map(|value| value.trim_matches([' ', ')']).to_owned()).collect(),
            is_negated: term.starts_with('!') || test.starts_with("!=") || test.starts_with("notin"),
            is_unknown: is_internal || test.starts_with(['<', '>']),
        }
    }

    fn test(&self, object: &Value) -> Truth {
        let has_value = match &object["metadata"][self.field][&self.key] {
            _ if self.is_unknown => Truth::Maybe,
            Value::Null => Truth::No,
            _ if self.values.is_empty() => Truth::Yes,
            Value::String(text) if text.contains(UNKNOWN) => Truth::Maybe,
            Value::String(text) => self.values.contains(text).into(),
            other => self.values.contains(&other.to_string()).into(),
        };
        if self.is_negated { !has_value } else { has_value }
    }
}

/// How kustomize compares a selector with an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// The target of a patch: patterns, for the object's first name or its present one.
    Target,
    /// What a replacement selects or rejects: patterns, for any name that the object has had.
    Replaced,
    /// A merge patch with no target, which fails unless some object has had its name and namespace.
    Own,
    /// The source of a replacement or a variable, which fails unless some object has had its name.
    Source,
    /// A field spec, which knows no names.
    Field,
}

impl Aim {
    /// Whether the build fails if it picks nothing.
    pub fn must_hit(self) -> bool {
        matches!(self, Self::Own | Self::Source)
    }
}

#[derive(Clone, Debug)]
pub struct Selector {
    pub aim: Aim,
    pub group: Option<Pattern>,
    pub version: Option<Pattern>,
    pub kind: Option<Pattern>,
    pub name: Option<Pattern>,
    pub namespace: Option<Pattern>,
    pub requirements: Vec<Requirement>,
}

impl Selector {
    pub fn read(data: &Value, aim: Aim) -> Self {
        let named = if aim == Aim::Own { &data["metadata"] } else { data };
        let make = match aim {
            Aim::Target | Aim::Replaced => Pattern::regular,
            Aim::Own | Aim::Source | Aim::Field => Pattern::exact,
        };
        let pattern = |value: &Value| match value {
            Value::String(text) if !text.is_empty() => Some(make(text)),
            Value::Number(number) => Some(make(&number.to_string())),
            _ => None,
        };
        let (group, version) = data["apiVersion"].as_str().map(Pattern::of_api).unzip();
        let mut requirements = Vec::new();
        for (field, key) in [("labels", "labelSelector"), ("annotations", "annotationSelector")] {
            requirements.extend(Requirement::all_of(field, data[key].as_str().unwrap_or_default()));
        }
        Self {
            aim,
            group: pattern(&data["group"]).or(group),
            version: pattern(&data["version"]).or(version),
            kind: pattern(&data["kind"]),
            name: pattern(&named["name"]),
            namespace: pattern(&named["namespace"]),
            requirements,
        }
    }

    /// Whether its group and version fit this `apiVersion`.
    pub fn names(&self, api: &str) -> bool {
        self.test_api(api) != Truth::No
    }

    pub fn test_api(&self, api: &str) -> Truth {
        match test(&self.group, group_of(api)) {
            Truth::No => Truth::No,
            of_group => of_group.min(test(&self.version, version_of(api))),
        }
    }

    /// A variable that stands for something which a move changes. No fix reaches its value.
    pub fn variable_that_must_follow(&self, route: &Route) -> Option<&str> {
        let (old, new) = (route.old_api(), route.to_api.as_str());
        let parts = [
            (&self.group, route.changes_group()),
            (&self.version, version_of(old) != version_of(new)),
            (&self.kind, route.kind != route.to_kind),
        ];
        let mut changing = parts
            .into_iter()
            .filter_map(|(part, changes)| part.as_ref().filter(|_| changes));
        let variable = changing.find(|part| part.has_variable())?;
        (self.names(old) || self.names(new)).then_some(&variable.text)
    }

    /// Whether it asks for anything but labels and annotations.
    pub fn has_identity(&self) -> bool {
        [&self.group, &self.version, &self.kind, &self.name, &self.namespace]
            .iter()
            .any(|field| field.is_some())
    }

    /// Whether an object has the labels and annotations that it asks for.
    pub fn test_metadata(&self, object: &Value) -> Truth {
        let terms = self.requirements.iter().map(|term| term.test(object));
        terms.min().unwrap_or(Truth::Yes)
    }
}
