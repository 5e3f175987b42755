//! Turns changes of words into edits of the file, from the innermost layer outwards, and proves each layer.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::layout;
use super::proof::{self, Flaw, Meant};
use super::reading::{Layer, Origin, Reading, WordId};
use crate::syntax::text::{self, Edit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Delete,
    /// In the offsets of the word's value. What they insert must need no quotes.
    EditValue(Arc<[Edit]>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordChange {
    pub word: WordId,
    pub change: Change,
}

/// An edit, and the changes that it serves, by their places in the list that was given.
pub struct Served {
    pub edit: Edit,
    pub changes: Rc<[usize]>,
}

pub struct Refusal {
    pub flaw: Flaw,
    /// One of these is at fault.
    pub changes: Vec<usize>,
}

enum Pending {
    Delete(usize),
    EditValue(Vec<Served>),
}

impl Pending {
    fn changes(&self) -> Vec<usize> {
        match self {
            Self::Delete(change) => vec![*change],
            Self::EditValue(edits) => edits.iter().flat_map(|edit| edit.changes.iter().copied()).collect(),
        }
    }
}

/// What is to become of the words of one layer.
#[derive(Default)]
struct PendingWords(BTreeMap<usize, Pending>);

impl PendingWords {
    fn edit_value(&mut self, word: usize, edits: impl Iterator<Item = Served>) {
        let pending = self.0.entry(word).or_insert(Pending::EditValue(Vec::new()));
        if let Pending::EditValue(known) = pending {
            known.extend(edits);
            known.sort_by_key(|served| served.edit.span.start);
        }
    }
}

pub fn rewrite(reading: &Reading, changes: &[WordChange]) -> Result<Vec<Served>, Vec<Refusal>> {
    let mut refusals = Vec::new();
    let mut layers: BTreeMap<usize, PendingWords> = BTreeMap::new();
    for (index, WordChange { word, change }) in changes.iter().enumerate() {
        let value = reading.value(*word);
        let pending = layers.entry(word.layer).or_default();
        let can_go = match change {
            Change::Delete => {
                pending.0.insert(word.word, Pending::Delete(index));
                proof::can_go(value)
            }
            Change::EditValue(edits) => {
                let served = edits.iter().map(|edit| Served {
                    edit: edit.clone(),
                    changes: [index].into(),
                });
                pending.edit_value(word.word, served);
                edits
                    .iter()
                    .all(|edit| value.get(edit.span.clone()).is_some_and(proof::can_go))
            }
        };
        if !can_go {
            refusals.push(Refusal {
                flaw: Flaw::LosesEffect,
                changes: vec![index],
            });
        }
    }
    let mut in_file = Vec::new();
    while let Some((number, pending)) = layers.pop_last() {
        let layer = &reading.layers[number];
        match (rewrite_layer(reading, layer, &pending.0), layer.origin) {
            (Ok(edits), Some(Origin { word, start })) => {
                let shifted = edits.into_iter().map(|Served { edit, changes }| Served {
                    edit: edit.shifted(start),
                    changes,
                });
                layers.entry(word.layer).or_default().edit_value(word.word, shifted);
            }
            (Ok(edits), None) => in_file = edits,
            (Err(found), _) => refusals.extend(found),
        }
    }
    if refusals.is_empty() {
        Ok(in_file)
    } else {
        Err(refusals)
    }
}

fn rewrite_layer(
    reading: &Reading,
    layer: &Layer,
    pending: &BTreeMap<usize, Pending>,
) -> Result<Vec<Served>, Vec<Refusal>> {
    let meant_of = |pending: &Pending| match pending {
        Pending::Delete(_) => Meant::Gone,
        Pending::EditValue(edits) => Meant::Edited(edits.iter().map(|served| served.edit.clone()).collect()),
    };
    let meant: BTreeMap<usize, Meant> = pending
        .iter()
        .map(|(word, pending)| (*word, meant_of(pending)))
        .collect();
    let commands = layer.script.commands.iter();
    let shifting = commands.filter_map(|command| proof::shifted_value(layer, command, &meant));
    let refusals: Vec<Refusal> = shifting
        .map(|word| Refusal {
            flaw: Flaw::ShiftsValue,
            changes: pending[&word].changes(),
        })
        .collect();
    if !refusals.is_empty() {
        return Err(refusals);
    }
    let mut edits = deletions(reading, layer, pending);
    for (word, pending) in pending {
        if let Pending::EditValue(of_value) = pending {
            edits.extend(edits_of_word(layer, *word, of_value));
        }
    }
    let after = text::splice(&layer.text, edits.iter().map(|served| &served.edit));
    if after.is_ok_and(|after| proof::reads_as_meant(layer, &meant, &after.text)) {
        return Ok(edits);
    }
    Err(vec![Refusal {
        flaw: Flaw::ReadsDifferently,
        changes: pending.values().flat_map(Pending::changes).collect(),
    }])
}

/// One for each run of neighbours.
fn deletions(reading: &Reading, layer: &Layer, pending: &BTreeMap<usize, Pending>) -> Vec<Served> {
    let deleted = pending.iter().filter_map(|(word, pending)| match pending {
        Pending::Delete(change) => Some((&layer.script.words[*word], *change)),
        Pending::EditValue(_) => None,
    });
    let deleted: Vec<_> = deleted.collect();
    let runs = deleted.chunk_by(|(word, _), (next, _)| word.room.end == next.span.start);
    runs.map(|run| Served {
        edit: Edit::new(layout::deletion(reading, layer, run[0].0, run[run.len() - 1].0), ""),
        changes: run.iter().map(|(_, change)| *change).collect(),
    })
    .collect()
}

fn edits_of_word(layer: &Layer, word: usize, of_value: &[Served]) -> Vec<Served> {
    let word = &layer.script.words[word];
    let mut edits = Vec::new();
    for Served { edit, changes } in of_value {
        let of_source = word.value.edits_of_source(&layer.text, edit);
        edits.extend(of_source.into_iter().map(|edit| Served {
            edit,
            changes: changes.clone(),
        }));
    }
    // An empty word is still a word, which the option before it takes.
    if let [only] = &mut edits[..]
        && only.edit == Edit::new(word.span.clone(), "")
    {
        only.edit.text.push_str("''");
    }
    edits
}
