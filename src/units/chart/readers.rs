//! A value may only change if whatever else reads it sees the same as before.

use std::rc::Rc;

use hashbrown::HashSet;
use serde_json::Value;

use super::attempt::{ChartAttempt, shown};
use super::read_index::PlacedRead;
use crate::diagnostic::Position;
use crate::syntax::yaml::Tree;
use crate::units::template::{Usage, ValuesFile, slots_at};

/// How a template would notice a change.
pub enum Noticed {
    /// It reads this key inside the value.
    Field(String),
    /// It reads the whole value, or something that holds it.
    Whole,
}

/// A read that moves with the value: an action that prints exactly this path.
#[derive(PartialEq, Eq, Hash)]
pub struct Moving<'m> {
    pub action: Position,
    pub path: &'m [String],
}

/// The reads that lead to, into or through a place, but for those that move with it.
fn other_reads<'a>(
    attempt: &ChartAttempt<'a, '_>,
    place: &ValuesFile,
    moving: &HashSet<Moving>,
) -> Vec<Rc<PlacedRead<'a>>> {
    let mut reads = attempt.reads.around(place);
    reads.retain(|placed| {
        !moving.contains(&Moving {
            action: placed.action,
            path: &placed.read.path,
        })
    });
    reads
}

/// The first reader of a changed place that would see something else than before.
pub fn who_notices(attempt: &ChartAttempt, changed: &ValuesFile, moving: &HashSet<Moving>) -> Option<Noticed> {
    let before = attempt.open.text(changed.file).first_document()?.tree()?;
    let after = &attempt.open.first(changed.file)?.tree;
    let mut reads = other_reads(attempt, changed, moving);
    reads.retain(|read| seen(before, read) != seen(after, read));
    let keys = reads.iter().map(|read| &read.keys).min()?;
    Some(Noticed::of(&keys[changed.keys.len().min(keys.len())..]))
}

/// The first reader of a field below a place that `is_renamed`, whether or not any file sets that field.
pub fn who_reads_renamed(
    attempt: &ChartAttempt,
    place: &ValuesFile,
    moving: &HashSet<Moving>,
    is_renamed: impl Fn(&[String]) -> bool,
) -> Option<Noticed> {
    let reads = other_reads(attempt, place, moving);
    let fields = reads.iter().filter_map(|read| read.keys.get(place.keys.len()..));
    let renamed = fields.filter(|field| !field.is_empty() && is_renamed(field));
    renamed.min().map(Noticed::of)
}

impl Noticed {
    /// For a read of these keys inside the value.
    fn of(inside: &[String]) -> Self {
        let key = inside.iter().rfind(|key| !key.is_empty());
        key.cloned().map_or(Self::Whole, Self::Field)
    }
}

pub fn read_by_another(path: &[String]) -> String {
    format!(
        "The value `{}` would change, but something that stays as it is reads it too.",
        shown(path)
    )
}

/// What a read makes of one values file.
fn seen(tree: &Tree, read: &PlacedRead) -> Vec<Option<Value>> {
    let values = slots_at(tree, &read.keys).into_iter().map(|slot| tree.value(slot));
    match read.read.usage {
        Usage::Tested => values.filter(|value| !tree.is_empty(*value)).map(|_| None).collect(),
        Usage::Used => values
            .filter(|value| !tree.is_null(*value))
            .map(|value| tree.data(value))
            .collect(),
    }
}
