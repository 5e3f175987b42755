//! What a diff may show of a record, whose manifest holds the release's values.

use std::borrow::Cow;

use hashbrown::HashSet;

use crate::rules::{self, FoundObject};
use crate::syntax::text;
use crate::syntax::yaml::{Id, Tree};

/// The two texts to compare for one changed document.
pub struct Excerpt<'e> {
    pub old: Cow<'e, str>,
    pub new: Cow<'e, str>,
}

/// Changed lines may hold anything where an object goes, where several share a document, or where a collection is
/// written on one line. Such a document is shown in outline.
pub fn of_change<'e>(old: &'e str, new: &'e str) -> Excerpt<'e> {
    let old_objects = outline(old);
    let new_objects = outline(new);
    if old_objects.len() == 1 && new_objects.len() == 1 && !changes_a_flow_line(old, new) {
        return Excerpt {
            old: old.into(),
            new: new.into(),
        };
    }
    // Two outlines that are the same would say that nothing changes.
    let ending = if old_objects == new_objects {
        ", changed\n"
    } else {
        "\n"
    };
    Excerpt {
        old: old_objects.into_iter().map(|line| line + "\n").collect(),
        new: new_objects.into_iter().map(|line| line + ending).collect(),
    }
}

/// Each object of a document, nested ones too, as its version, kind and name.
fn outline(document: &str) -> Vec<String> {
    let Ok(tree) = Tree::parse(document) else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    for FoundObject { object, .. } in rules::find_objects(&tree) {
        lines.push(format!("{} {}", object.api, object.label()));
    }
    lines
}

/// Whether a line that holds any part of a `{...}` or a `[...]` changes.
fn changes_a_flow_line(old: &str, new: &str) -> bool {
    let Ok(tree) = Tree::parse(old) else { return true };
    let new_lines: HashSet<&str> = new.lines().collect();
    let is_changed_flow = |node: Id| {
        if !tree.is_flow(node) || tree.slots(node).is_empty() {
            return false;
        }
        let span = tree.span(node);
        let lines = &old[text::line_start(old, span.start)..text::line_end(old, span.end)];
        lines.lines().any(|line| !new_lines.contains(line))
    };
    let mut is_found = tree.is_flow(tree.root());
    tree.walk(tree.root(), &mut |slot| {
        let value = tree.value(slot);
        is_found |= is_changed_flow(value);
        !is_found && !tree.is_flow(value)
    });
    is_found
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata:\n  name: web\n\
        spec: {template: {env: [{name: PASSWORD, value: hunter2}]}}\n";

    #[test]
    fn a_changed_line_with_a_collection_is_not_shown() {
        let new = OLD.replace("spec: {", "spec: {replicas: 1, ");
        let excerpt = of_change(OLD, &new);
        assert_eq!(excerpt.old, "extensions/v1beta1 Deployment `web`\n");
        assert_eq!(excerpt.new, "extensions/v1beta1 Deployment `web`, changed\n");
    }

    #[test]
    fn a_collection_that_stays_hides_nothing() {
        let new = OLD.replace("extensions/v1beta1", "apps/v1");
        assert_eq!(of_change(OLD, &new).new, new);
    }
}
