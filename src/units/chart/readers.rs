//! A value may only change if whatever else reads it sees the same as before.

use std::rc::Rc;

use hashbrown::HashSet;
use serde_json::Value;

use super::attempt::{ChartAttempt, shown};
use super::read_index::PlacedRead;
use crate::diagnostic::Position;
use crate::syntax::yaml::Tree;
use crate::units::draft::{Fault, Owners};
use crate::units::template::{CHECKSUM_CHANGES, Usage, ValuesFile, slots_at};

/// How a template would notice a change, the worst first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Noticed {
    /// It reads this key inside the value.
    Field(String),
    /// It reads the whole value, or something that holds it.
    Whole,
    Checksum,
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
    reads.iter().map(|read| Noticed::of(read, changed)).min()
}

/// The first reader that would notice a change of shape, whether or not any file sets the place. `is_noticed` is
/// asked about the keys below the place, which are none for a read of all of it.
pub fn who_would_notice(
    attempt: &ChartAttempt,
    place: &ValuesFile,
    moving: &HashSet<Moving>,
    is_noticed: impl Fn(&[String], Usage) -> bool,
) -> Option<Noticed> {
    let mut reads = other_reads(attempt, place, moving);
    reads.retain(
        |placed| match (placed.keys.get(place.keys.len()..), placed.read.usage) {
            // Whoever converts their values changes them, and a checksum is there to follow that.
            (_, Usage::Hashed) => false,
            (Some(field), usage) => is_noticed(field, usage),
            (None, usage) => usage == Usage::Used && is_noticed(&[], usage),
        },
    );
    reads.iter().map(|read| Noticed::of(read, place)).min()
}

impl Noticed {
    fn of(placed: &PlacedRead, place: &ValuesFile) -> Self {
        if placed.read.usage == Usage::Hashed {
            return Self::Checksum;
        }
        let key = placed.keys.iter().skip(place.keys.len()).rfind(|key| !key.is_empty());
        key.cloned().map_or(Self::Whole, Self::Field)
    }

    /// Holds back the proposals that change the value at `path`.
    pub fn object(self, attempt: &mut ChartAttempt, owners: &Owners, path: &[String]) {
        let value = shown(path);
        let why = match self {
            Self::Whole => format!("The value `{value}` would change, but something that stays as it is reads it too."),
            Self::Field(key) => {
                format!("`{key}` in the value `{value}` would be renamed, but a template reads it by that name.")
            }
            Self::Checksum => return attempt.draft.faults.push(Fault::of_all(owners, CHECKSUM_CHANGES)),
        };
        attempt.refuse(owners, why);
    }
}

/// What a read makes of one values file.
fn seen(tree: &Tree, read: &PlacedRead) -> Vec<Option<Value>> {
    let values = slots_at(tree, &read.keys).into_iter().map(|slot| tree.value(slot));
    match read.read.usage {
        Usage::Tested => values.filter(|value| !tree.is_empty(*value)).map(|_| None).collect(),
        Usage::Counted => {
            let keys = |value| tree.slots(value).iter().map(|slot| tree.key(*slot)).collect::<Value>();
            let of_text = |value| tree.str(value).map(Value::from);
            values
                .map(|value| of_text(value).or_else(|| Some(keys(value))))
                .collect()
        }
        Usage::Used | Usage::Hashed => values
            .filter(|value| !tree.is_null(*value))
            .map(|value| tree.data(value))
            .collect(),
    }
}
