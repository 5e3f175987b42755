//! What an add-on's definitions refuse from some release on. `docs/migrations.md` describes every key.

use std::sync::OnceLock;

use regex::Regex;
use serde::Deserialize;

use super::path::FieldPath;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Constraint {
    pub group: String,
    pub kinds: Vec<String>,
    pub at: Vec<FieldPath>,
    #[serde(default, rename = "where")]
    pub conditions: Vec<Condition>,
    /// What is tested, below `at`.
    pub field: Option<FieldPath>,
    pub matches: Option<Pattern>,
    pub avoids: Option<Pattern>,
    pub minimum: Option<i64>,
    pub min_size: Option<usize>,
    pub max_size: Option<usize>,
    /// Keys of which a map needs one.
    #[serde(default)]
    pub has: Vec<String>,
    #[serde(default)]
    pub lacks: Vec<String>,
    /// The keys in which the items of a list must differ. With none, the items are scalars.
    pub unique: Option<Vec<String>>,
    pub why: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub path: FieldPath,
    pub is: Pattern,
}

/// A regular expression for a whole text. Few runs need one, so it is compiled when it is first used.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    text: String,
    compiled: OnceLock<Option<Regex>>,
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        let compiled = OnceLock::new();
        Self { text, compiled }
    }
}

impl Pattern {
    fn regex(&self) -> Option<&Regex> {
        let compile = || Regex::new(&format!("^(?s:{})$", self.text)).ok();
        self.compiled.get_or_init(compile).as_ref()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }
}

impl Constraint {
    /// What is wrong with it that its shape alone does not show.
    pub(super) fn problem(&self) -> Option<String> {
        let of_conditions = self.conditions.iter().map(|condition| &condition.is);
        let mut patterns = of_conditions.chain(&self.matches).chain(&self.avoids);
        let invalid = patterns.find(|pattern| pattern.regex().is_none())?;
        Some(format!("`{}` is not a regular expression", invalid.text))
    }
}
