//! Follows a path through what is in sight.

use crate::catalog::{FieldPath, PathPart, parts_of};
use crate::syntax::yaml::{Id, Tree};

/// Every node at a path such as `spec.rules[].host`.
pub fn select(tree: &Tree, from: Id, path: &str) -> Vec<Id> {
    follow(tree, from, parts_of(path))
}

/// Every node at a path from a pass.
pub fn select_field(tree: &Tree, from: Id, path: &FieldPath) -> Vec<Id> {
    select_parts(tree, from, &path.0)
}

pub fn select_parts(tree: &Tree, from: Id, path: &[PathPart]) -> Vec<Id> {
    follow(tree, from, path.iter().map(PathPart::borrowed))
}

fn follow<'p>(tree: &Tree, from: Id, path: impl Iterator<Item = PathPart<&'p str>>) -> Vec<Id> {
    let mut path = path.peekable();
    let mut node = from;
    // Most searches end here, before any list.
    while let Some(PathPart::Key(key)) = path.next_if(|part| matches!(part, PathPart::Key(_))) {
        let Some(value) = tree.get(node, key) else {
            return Vec::new();
        };
        node = value;
    }
    let mut nodes = vec![node];
    for part in path {
        let mut next = Vec::new();
        for node in nodes {
            match part {
                PathPart::Key(key) => next.extend(tree.get(node, key)),
                PathPart::Items => next.extend(tree.items(node)),
                PathPart::Values => next.extend(tree.entries(node).into_iter().map(|slot| tree.value(slot))),
            }
        }
        if next.is_empty() {
            return next;
        }
        // Aliases lead to one node by many ways.
        next.sort_unstable();
        next.dedup();
        nodes = next;
    }
    nodes
}
