//! Mistakes in a migration file that its shape alone does not show.

use super::pass::{OLDEST, Pass};

pub(super) struct Problem {
    /// The top-level key that it lies under.
    key: &'static str,
    /// Which entry of that key's list it is about, if any.
    entry: Option<usize>,
    pub message: String,
}

impl Problem {
    fn of_key(key: &'static str, message: String) -> Self {
        Self {
            key,
            entry: None,
            message,
        }
    }

    pub fn of_entry(key: &'static str, index: usize, message: String) -> Self {
        Self {
            key,
            entry: Some(index),
            message,
        }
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
    /// What is wrong with anything but its API entries, which take the whole catalog to check.
    pub(super) fn problem(&self) -> Option<Problem> {
        if !self.is_kubernetes() {
            let key = self.first_kubernetes_key()?;
            return Some(Problem::of_key(
                key,
                format!("`{key}` is only read in a pass of `kubernetes`"),
            ));
        }
        if self.release.major != OLDEST.major {
            return Some(Problem::of_key(
                "release",
                format!("Kubernetes has no release {}; write one like 1.34", self.release),
            ));
        }
        let mut fields = self.fields.iter().enumerate();
        fields.find_map(|(index, field)| Some(Problem::of_entry("fields", index, self.problem_with_id(&field.rule)?)))
    }

    fn first_kubernetes_key(&self) -> Option<&'static str> {
        let lengths = [
            ("gates", self.gates.len()),
            ("kubeadm-gates", self.kubeadm_gates.len()),
            ("flags", self.flags.len()),
            ("admission-plugins", self.admission_plugins.len()),
            ("controllers", self.controllers.len()),
            ("metrics", self.metrics.len()),
            ("fields", self.fields.len()),
        ];
        lengths.into_iter().find(|(_, length)| *length > 0).map(|(key, _)| key)
    }

    pub(super) fn problem_with_id(&self, rule: &str) -> Option<String> {
        let (group, name) = rule.split_once('/').unwrap_or_default();
        let wanted = if self.is_kubernetes() { "GROUP" } else { &self.product };
        let has_its_group = !group.is_empty() && (self.is_kubernetes() || group == self.product);
        (name.is_empty() || !has_its_group).then(|| format!("the rule `{rule}` must be named `{wanted}/NAME`"))
    }
}
