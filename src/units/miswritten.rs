//! Whom to blame for a document that does not read as it was meant to.

use std::cell::OnceCell;

use super::draft::{Draft, Fault, MeantDocument, OwnedEdit, UNWRITABLE, all_owners};
use super::store::Store;
use crate::syntax::text::Edit;

/// An edit that more proposals own is everyone's, and says nothing of its item.
const MAX_OWNERS: usize = 64;

/// The solver's search tries the whole unit many times for each culprit, so in a List each item at fault is named.
pub fn faults<'d>(store: &Store, draft: &'d Draft, miswritten: impl Iterator<Item = &'d MeantDocument>) -> Vec<Fault> {
    let sorted = OnceCell::new();
    let mut faults = Vec::new();
    for meant in miswritten {
        let known = faults.len();
        if meant.meanings.iter().any(|meaning| meaning.has_items()) {
            faults.extend(of_items(store, meant, sorted.get_or_init(|| in_order(&draft.edits))));
        }
        if faults.len() == known {
            faults.push(Fault::of_one(&meant.owners, UNWRITABLE));
        }
    }
    faults
}

fn in_order(edits: &[OwnedEdit]) -> Vec<&OwnedEdit> {
    let mut edits = Vec::from_iter(edits);
    edits.sort_by_key(|owned| (owned.file, owned.edit.span.start));
    edits
}

fn of_items(store: &Store, meant: &MeantDocument, all: &[&OwnedEdit]) -> Vec<Fault> {
    let MeantDocument { file, span, .. } = meant;
    let [meaning] = &meant.meanings[..] else {
        return Vec::new();
    };
    let first = all.partition_point(|owned| (owned.file, owned.edit.span.start) < (*file, span.start));
    let end = all.partition_point(|owned| (owned.file, owned.edit.span.start) <= (*file, span.end));
    let own = &all[first..end];
    let relative = |owned: &&OwnedEdit| {
        let edit = &owned.edit;
        Edit::new(
            edit.span.start - span.start..edit.span.end - span.start,
            edit.text.clone(),
        )
    };
    let edits: Vec<Edit> = own.iter().map(relative).collect();
    let mut faults = Vec::new();
    for places in meaning.miswritten_items(&store[*file].as_str()[span.clone()], &edits) {
        let owners = own[places].iter().map(|owned| &owned.owners);
        let suspects = all_owners(owners.filter(|owners| owners.len() <= MAX_OWNERS));
        if !suspects.is_empty() {
            faults.push(Fault::of_one(&suspects, UNWRITABLE));
        }
    }
    faults
}
