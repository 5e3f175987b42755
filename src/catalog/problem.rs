//! Mistakes in a migration file that its shape alone does not show.

use super::pass::Pass;

pub(super) struct Problem {
    /// The top-level key that it lies under.
    key: &'static str,
    /// Which entry of that key's list it is about.
    entry: Option<usize>,
    pub message: String,
}

impl Problem {
    pub fn of_entry(key: &'static str, index: usize, message: String) -> Self {
        Self {
            key,
            entry: Some(index),
            message,
        }
    }

    pub fn of_key(key: &'static str, message: String) -> Self {
        let entry = None;
        Self { key, entry, message }
    }

    /// The line of the entry's `rule`, or else of the key.
    pub fn line_in(&self, text: &str) -> usize {
        let is_key = |line: &str| line.strip_prefix(self.key).is_some_and(|rest| rest.starts_with(':'));
        let key_line = text.lines().position(is_key).unwrap_or(0);
        let has_rule = |line: &str| {
            let mut fields = line.split(['{', ',']);
            fields.any(|field| field.trim_start_matches([' ', '-']).starts_with("rule:"))
        };
        let mut rules = text
            .lines()
            .enumerate()
            .skip(key_line)
            .filter(|(_, line)| has_rule(line));
        let rule_line = self.entry.and_then(|entry| rules.nth(entry)).map(|(number, _)| number);
        rule_line.unwrap_or(key_line) + 1
    }
}

impl Pass {
    pub(super) fn problem_with_id(&self, rule: &str) -> Option<String> {
        let (group, name) = rule.split_once('/').unwrap_or_default();
        let wanted = if self.is_kubernetes() { "GROUP" } else { &self.product };
        let has_its_group = self.is_kubernetes() || group == self.product;
        (name.is_empty() || !has_its_group).then(|| format!("the rule `{rule}` must be named `{wanted}/NAME`"))
    }
}
