//! The comment that tells an editor which schema an object has.

use crate::catalog::version_of;
use crate::diagnostic::{Operation, Proposal};
use crate::rules::convert::route::Route;
use crate::syntax::text::Edit;
use crate::syntax::yaml::Tree;

const MARK: &str = "$schema";

/// Takes the comment along with a document's object, where its file name ends in the old version.
pub fn follow(tree: &Tree, route: &Route, proposal: &mut Proposal) {
    let header = &tree.text()[..tree.span(tree.root()).start];
    if !header.contains(MARK) {
        return;
    }
    let Some(span) = tree
        .comments()
        .into_iter()
        .find(|span| header.get(span.clone()).is_some_and(|own| own.contains(MARK)))
    else {
        return;
    };
    let Some(renamed) = renamed(
        &header[span.clone()],
        version_of(route.old_api()),
        version_of(&route.to_api),
    ) else {
        return;
    };
    // Catalogs spell groups and kinds in ways of their own.
    if route.changes_group() || route.to_kind != route.kind {
        proposal.add_remark("Point its `$schema` comment at the new version's schema.");
    } else {
        proposal
            .operations
            .push(Operation::EditComment(Edit::new(span, renamed)));
    }
}

fn renamed(comment: &str, old: &str, new: &str) -> Option<String> {
    let (stem, after) = comment.rsplit_once(".json")?;
    let start = stem
        .strip_suffix(old)
        .filter(|start| start.ends_with(['_', '-', '/']))?;
    Some(format!("{start}{new}.json{after}"))
}
