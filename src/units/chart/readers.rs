//! A value may only change if whatever else reads it sees the same as before.

use hashbrown::HashSet;
use serde_json::Value;

use super::attempt::ChartAttempt;
use crate::diagnostic::Position;
use crate::syntax::yaml::Tree;
use crate::units::template::{Read, Usage, ValuesFile, slots_at};

/// How a template would notice a change.
pub enum Noticed {
    /// It reads this key inside the value.
    Field(String),
    /// It reads the whole value, or something that holds it.
    Whole,
}

/// Whether the template tests this value around the action at `action`, and so has an arm for when it is empty.
pub fn is_tested_around(attempt: &ChartAttempt, path: &[String], action: Position) -> bool {
    let own = attempt.templates.traces(|file| file == action.file);
    own.flat_map(|(_, trace)| trace)
        .any(|read| read.usage == Usage::Tested && read.path == path && read.site.contains(&action.offset))
}

/// The first reader of a changed place that would notice, but for the actions that move with it.
pub fn who_notices(attempt: &ChartAttempt, changed: &ValuesFile, moving: &HashSet<Position>) -> Option<Noticed> {
    let before = attempt.open.text(changed.file).first_document()?.tree()?;
    let after = &attempt.open.first(changed.file)?.tree;
    let can_reach_it = |file| {
        attempt
            .tree
            .chart_of(file)
            .values
            .files
            .iter()
            .any(|own| own.file == changed.file)
    };
    let mut noticed: Vec<Vec<String>> = Vec::new();
    for (file, trace) in attempt.templates.traces(can_reach_it) {
        // All of `.Values` goes to checksums and to `tpl`, which say nothing of what is read.
        let others = trace.iter().filter(|read| {
            !read.path.is_empty()
                && !moving.contains(&Position {
                    file,
                    offset: read.site.start,
                })
        });
        for read in others {
            for place in attempt.tree.chart_of(file).values.places(&read.path) {
                if place.file == changed.file
                    && overlap(&place.keys, &changed.keys)
                    && seen(before, &place, read) != seen(after, &place, read)
                {
                    noticed.push(place.keys);
                }
            }
        }
    }
    let keys = noticed.into_iter().min()?;
    let inside = keys.into_iter().skip(changed.keys.len()).rfind(|key| !key.is_empty());
    Some(inside.map_or(Noticed::Whole, Noticed::Field))
}

/// Whether one path can lead to or through the other.
fn overlap(one: &[String], other: &[String]) -> bool {
    one.iter()
        .zip(other)
        .all(|(one, other)| one == other || one.is_empty() || other.is_empty())
}

/// What a read makes of one values file.
fn seen(tree: &Tree, place: &ValuesFile, read: &Read) -> Vec<Option<Value>> {
    let values = slots_at(tree, &place.keys).into_iter().map(|slot| tree.value(slot));
    match read.usage {
        Usage::Tested => values.filter(|value| !tree.is_empty(*value)).map(|_| None).collect(),
        Usage::Used => values
            .filter(|value| !tree.is_null(*value))
            .map(|value| tree.data(value))
            .collect(),
    }
}
