//! The texts that a field can have, for what a new version checks and the old one did not.

use hashbrown::HashSet;

use super::rewrite::Rewrite;
use crate::rules::template::Template;
use crate::syntax::stand_in::{self, Sight};
use crate::syntax::yaml::Id;

impl Rewrite<'_, '_> {
    /// What a chart's values make of the scalars that a template prints, for each object that it prints from them.
    /// Only an object that moves is worth the evaluation.
    pub fn renderings(&self, nodes: &[Id]) -> Vec<Vec<String>> {
        let is_printed = |node: &Id| self.tree.is_dynamic(*node) && self.tree.is_parsed(*node);
        let printed: Vec<Id> = nodes.iter().copied().filter(is_printed).collect();
        match self.template {
            Some(template) if !self.is_finishing && !printed.is_empty() => template.renderings(self.tree, &printed),
            _ => Vec::new(),
        }
    }

    /// The text at a path as it is written, and as it is rendered. Parts of each may be unknown.
    pub fn texts_at(&self, from: Id, path: &str) -> Vec<String> {
        let Some(node) = self.tree.at(from, path) else {
            return Vec::new();
        };
        let mut texts = self.renderings(&[node]).concat();
        texts.extend(self.tree.str(node).map(str::to_owned));
        texts
    }

    /// Those of the texts that are known whole.
    pub fn known_texts_at(&self, from: Id, path: &str) -> Vec<String> {
        let mut texts = self.texts_at(from, path);
        texts.retain(|text| !stand_in::is_dynamic(text));
        texts
    }

    /// The texts with a letter for each action that is not known, so that a name only fails by its known parts.
    pub fn names_at(&self, from: Id, path: &str) -> Vec<String> {
        if self.template.is_none() || self.is_finishing {
            return self.known_texts_at(from, path);
        }
        let Some(node) = self.tree.at(from, path) else {
            return Vec::new();
        };
        let rendered = self.renderings(&[node]).concat();
        // A dash is left at one end by a value that each user has to set.
        let texts = rendered
            .iter()
            .map(|text| text.trim_matches('-'))
            .chain(self.tree.str(node));
        let names = texts.map(|text| text.replace(stand_in::is_unknown, "x"));
        names.filter(|name| !stand_in::is_dynamic(name)).collect()
    }

    /// A known text that one object gets from more than one of `nodes`, or from one in two turns of a loop.
    pub fn repeated_text(&self, nodes: &[Id]) -> Option<String> {
        let literals = nodes.iter().filter(|node| !self.tree.is_dynamic(**node));
        let literals: HashSet<&str> = literals.filter_map(|node| self.tree.str(*node)).collect();
        self.renderings(nodes).into_iter().find_map(|texts| {
            let mut seen = HashSet::new();
            let mut known = texts
                .into_iter()
                .filter(|text| !text.is_empty() && !stand_in::is_dynamic(text));
            known.find(|text| literals.contains(text.as_str()) || !seen.insert(text.clone()))
        })
    }

    /// Whether a loop inside `list` prints the same scalar in each turn.
    pub fn is_constant_in_loop(&self, node: Id, list: Id) -> bool {
        let is_parsed = self.tree.is_parsed(node) && self.tree.is_parsed(list);
        let repeats = |template: &dyn Template| template.repeats(self.tree, node, list);
        is_parsed && !self.is_finishing && self.template.is_some_and(repeats)
    }
}
