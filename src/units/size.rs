//! No fix may make an object too large to be applied. A CustomResourceDefinition gets a schema for each version.

use crate::diagnostic::{Applicability, Reason};
use crate::syntax::yaml::Tree;

/// `kubectl apply` keeps the object in an annotation, and those may have this many bytes together.
const OF_ANNOTATIONS: usize = 256 * 1024;
const OF_REQUEST: usize = 3 * 1024 * 1024;
/// For the other annotations, and for what a build or a client adds.
const MARGIN: usize = 2048;
/// Neither quotes nor the keywords that a fix adds make a text longer than this many times itself.
const MAX_GROWTH: usize = 3;

const TOO_LARGE_TO_APPLY: Reason = Reason::fixed(
    Applicability::Unsafe,
    "It grows to more than the 256 KiB that `kubectl apply` can keep in an annotation; apply it with `--server-side`.",
);
const TOO_LARGE_TO_SEND: Reason = Reason::fixed(
    Applicability::Manual,
    "It would grow to more than the 3 MiB that the server takes in one request.",
);

/// What speaks against the changes that have been made in a tree.
pub fn objection(tree: &Tree) -> Option<Reason> {
    // The items of a list are applied one by one.
    let items = tree.items_at(tree.root(), "items");
    let objects = if items.is_empty() { vec![tree.root()] } else { items };
    let mut original = None;
    for object in objects {
        let copies = tree.items_at(object, "spec.versions").len().max(1);
        if tree.span(object).len() * copies * MAX_GROWTH < OF_ANNOTATIONS {
            continue;
        }
        let after = tree.json_length(object, OF_REQUEST);
        if after + MARGIN <= OF_ANNOTATIONS {
            continue;
        }
        let original = original.get_or_insert_with(|| tree.as_parsed());
        let before = original.json_length(object, OF_REQUEST);
        let crosses = |limit: usize| before <= limit && before < after && after + MARGIN > limit;
        if crosses(OF_REQUEST) {
            return Some(TOO_LARGE_TO_SEND);
        }
        if crosses(OF_ANNOTATIONS) {
            return Some(TOO_LARGE_TO_APPLY);
        }
    }
    None
}
