//! Works out how to put a release back as a backup has it.

use super::status;
use super::stored::{Release, Stored};

const CHANGED_SINCE: &str =
    "Helm has changed the release since the backup was made, or this is another cluster, so it is left as it is";

/// The objects to write. Fails if Helm has changed the release since it was saved.
pub fn writes(saved: &Release, live: &Release) -> Result<Vec<Stored>, String> {
    if saved.revisions.len() != live.revisions.len() {
        return Err(CHANGED_SINCE.to_owned());
    }
    let mut writes = Vec::new();
    for (saved, live) in saved.revisions.iter().zip(&live.revisions) {
        if !is_untouched_by_helm(saved, live) {
            return Err(CHANGED_SINCE.to_owned());
        }
        if saved.payload() != live.payload() {
            writes.push(live.with_contents_of(saved));
        }
    }
    Ok(writes)
}

fn is_untouched_by_helm(saved: &Stored, live: &Stored) -> bool {
    saved.metadata("uid") == live.metadata("uid")
        && saved.label("modifiedAt") == live.label("modifiedAt")
        && (saved.status() == live.status() || status::can_be_freed_to(saved.status(), live.status()))
}
