//! A version that a template takes from the values changes in every values file that has the same one.

use super::attempt::{ChartAttempt, reaches_aliases, shown, uneditable};
use super::readers::{self, Moving};
use super::{file_reads, schema};
use crate::rules::values_override;
use crate::syntax::text::{self, Edit};
use crate::syntax::yaml::Tree;
use crate::units::draft::{Fault, OwnedEdit, Owners, UNWRITABLE, all_owners};
use crate::units::store::Text;
use crate::units::template::slots_at;

/// A scalar of the values that gets another text.
struct Replacement {
    path: Vec<String>,
    old: String,
    new: String,
}

impl Replacement {
    /// What an edit of a values file does.
    fn of(values: &Text, edit: &Edit) -> Option<Self> {
        let document = values.first_document()?;
        let tree = document.tree()?;
        let start = edit.span.start.checked_sub(document.span.start)?;
        let mut holder = None;
        tree.walk(tree.root(), &mut |slot| {
            let holds_edit = tree.span(slot).start <= start && start + edit.span.len() <= tree.span(slot).end;
            if holds_edit {
                holder = Some(slot);
            }
            holds_edit
        });
        let value = tree.value(holder?);
        let old = tree.str(value)?;
        let within = start.checked_sub(*tree.value_offsets(value).first()? as usize)?;
        Some(Self {
            path: tree.keys_above(value).into_iter().map(str::to_owned).collect(),
            old: old.to_owned(),
            new: text::apply(old, &[Edit::new(within..within + edit.span.len(), &edit.text)])?,
        })
    }
}

/// Takes the edits that views have made in values out of the draft, and makes each in the whole stack.
pub fn replace_in_stack(attempt: &mut ChartAttempt) {
    let tree = attempt.tree;
    let is_in_values = |edit: &mut OwnedEdit| tree.member(edit.file).role.holds_values();
    let mut edits: Vec<OwnedEdit> = attempt.draft.edits.extract_if(.., is_in_values).collect();
    edits.sort_by_key(|owned| (owned.file, owned.edit.span.start));
    for same in edits.chunk_by(|a, b| a.file == b.file && a.edit == b.edit) {
        let owners = all_owners(same.iter().map(|edit| &edit.owners));
        let OwnedEdit { file, edit, .. } = &same[0];
        match Replacement::of(attempt.open.text(*file), edit) {
            Some(replacement) => replace(attempt, &same[0], &replacement, &owners),
            None => attempt.draft.faults.push(Fault::of_all(&owners, UNWRITABLE)),
        }
    }
}

fn replace(
    attempt: &mut ChartAttempt,
    owned: &OwnedEdit,
    Replacement { path, old, new }: &Replacement,
    owners: &Owners,
) {
    let id = attempt.tree.member(owned.file).chart;
    let chart = attempt.tree.chart(id);
    let fetchers = attempt.templates.fetchers(owned.file, &owned.edit.span);
    // A subchart knows the value without the keys that lead to its own.
    let as_known = |action| {
        (0..path.len()).map(move |start| Moving {
            action,
            path: &path[start..],
        })
    };
    let moving = fetchers.into_iter().flat_map(as_known).collect();
    for place in chart.values.places_that_are_set(attempt.store, path) {
        if file_reads::is_data(attempt, place.file) {
            continue;
        }
        let Some(document) = attempt.open.open_first(place.file) else {
            continue;
        };
        let set_version = |tree: &mut Tree| {
            for slot in slots_at(tree, &place.keys) {
                if tree.str(tree.value(slot)) == Some(old) {
                    tree.set_text(tree.value(slot), new);
                }
            }
        };
        if document.change(owners, |tree| reaches_aliases(tree, set_version)) {
            attempt.refuse(owners, uneditable(path));
        } else if let Some(noticed) = readers::who_notices(attempt, &place, &moving) {
            noticed.object(attempt, owners, path);
        }
        file_reads::doubt_if_read(attempt, place.file, owners);
    }
    attempt.refuse_if_shared_unseen(id, path, owners);
    for place in attempt.tree.schema_places(id, path) {
        if let Some(document) = attempt.open.open_first(place.file)
            && document
                .change(owners, |tree| schema::replace_value(tree, &place.keys, old, new))
                .is_none()
        {
            attempt.refuse(owners, schema::cannot_follow(path));
        }
    }
    for owner in owners.iter() {
        attempt.warn(owner.position, |site| {
            values_override::new_version(site, &shown(path), new)
        });
    }
}
