//! Which parts of the original text a run of changes concerns.

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use super::journal::Mark;
use super::tree::{Id, Kind, Tree, Undo};
use crate::syntax::text::{self, Span};

impl Tree<'_> {
    /// For each run of the journal, the spans of the original text that its changes concern, in order.
    ///
    /// An insertion often lies at the very end of a span, so count an edit that only meets one as touching it.
    pub fn footprints(&self, runs: &[Range<Mark>]) -> Vec<Vec<Span>> {
        let of_changes = self.footprints_of_changes();
        let mut footprints = Vec::with_capacity(runs.len());
        for run in runs {
            let mut spans = of_changes.get(run.start.0..run.end.0).unwrap_or_default().concat();
            spans.sort_unstable_by_key(|span| (span.start, span.end));
            spans.dedup();
            footprints.push(spans);
        }
        footprints
    }

    /// Goes back through the journal, to compare each node before and after each of its changes.
    fn footprints_of_changes(&self) -> Vec<Vec<Span>> {
        let places = self.places_of_new_nodes();
        let mut undone: HashMap<Id, Cow<Kind>> = HashMap::new();
        let mut footprints = vec![Vec::new(); self.journal.len()];
        for (change, spans) in self.journal.iter().zip(&mut footprints).rev() {
            if !self.is_parsed(change.node) {
                spans.extend(places[change.node.index() - self.parsed].clone());
                continue;
            }
            let after = undone
                .remove(&change.node)
                .unwrap_or(Cow::Borrowed(self.kind(change.node)));
            let before = match &change.undo {
                Undo::Restore(before) => Cow::Borrowed(before),
                put_back @ Undo::PutBack { .. } => {
                    let mut before = after.clone();
                    put_back.clone().apply(before.to_mut());
                    before
                }
            };
            match (&*before, &*after) {
                (Kind::Collection { slots: before, .. }, Kind::Collection { slots: after, .. }) => {
                    self.push_differences(change.node, before, after, spans);
                }
                (Kind::Slot { .. }, _) => spans.push(self.slot_place(change.node)),
                _ => spans.push(self.span(change.node)),
            }
            undone.insert(change.node, before);
        }
        footprints
    }

    /// Where each new node is written; `None` for one that is not in the document.
    fn places_of_new_nodes(&self) -> Vec<Option<Span>> {
        let mut places = vec![None; self.nodes.len() - self.parsed];
        let mut seen = HashSet::new();
        for change in &self.journal {
            if !self.is_parsed(change.node) || !seen.insert(change.node) {
                continue;
            }
            match self.kind(change.node) {
                Kind::Slot { value, .. } => self.place_below(*value, &self.slot_place(change.node), &mut places),
                Kind::Collection { slots, .. } => {
                    for (slot, stretch) in slots.iter().zip(self.stretches(change.node, slots, 0..slots.len())) {
                        self.place_below(*slot, &stretch, &mut places);
                    }
                }
                Kind::Scalar { .. } | Kind::Alias(_) => {}
            }
        }
        places
    }

    fn place_below(&self, id: Id, place: &Span, places: &mut [Option<Span>]) {
        if self.is_parsed(id) {
            return;
        }
        places[id.index() - self.parsed] = Some(place.clone());
        if let Kind::Slot { key, value } = *self.kind(id) {
            if let Some(key) = key {
                self.place_below(key, place, places);
            }
            self.place_below(value, place, places);
        }
        for &slot in self.slots(id) {
            self.place_below(slot, place, places);
        }
    }

    /// Adds the places of the slots that a collection lost, gained or put in another order.
    fn push_differences(&self, collection: Id, before: &[Id], after: &[Id], spans: &mut Vec<Span>) {
        if after.is_empty() {
            // It is now written as `{}` or `[]`, after its key.
            spans.push(self.room(collection));
        }
        let head = before.iter().zip(after).take_while(|(old, new)| old == new).count();
        let from_end = before[head..].iter().rev().zip(after[head..].iter().rev());
        let tail = from_end.take_while(|(old, new)| old == new).count();
        let old = &before[head..before.len() - tail];
        let new = &after[head..after.len() - tail];

        let in_old: HashSet<Id> = old.iter().copied().collect();
        let mut staying: HashSet<Id> = new.iter().copied().filter(|slot| in_old.contains(slot)).collect();
        let stays = |slot: &&Id| staying.contains(*slot);
        if !old.iter().filter(stays).eq(new.iter().filter(stays)) {
            staying.clear();
        }

        let old_stretches = self.stretches(collection, before, head..head + old.len());
        for (&slot, stretch) in old.iter().zip(old_stretches) {
            if staying.contains(&slot) {
                continue;
            }
            if self.is_written_in(slot, collection) {
                spans.push(self.indented_span(slot));
            } else {
                spans.push(stretch);
            }
        }
        let new_stretches = self.stretches(collection, after, head..head + new.len());
        for (&slot, stretch) in new.iter().zip(new_stretches) {
            if !staying.contains(&slot) {
                spans.push(stretch);
            }
        }
    }

    /// A slot with the blanks before it: moving it may change nothing else.
    fn indented_span(&self, slot: Id) -> Span {
        let span = self.span(slot);
        self.text[..span.start].trim_end_matches([' ', '\t']).len()..span.end
    }

    fn is_written_in(&self, slot: Id, collection: Id) -> bool {
        self.is_parsed(slot) && self.parent(slot) == collection
    }

    /// For each slot in `part`, the text between its nearest neighbours that were parsed in this collection.
    fn stretches(&self, collection: Id, slots: &[Id], part: Range<usize>) -> Vec<Span> {
        let room = self.room(collection);
        let is_own = |slot: &&Id| self.is_written_in(**slot, collection);
        let previous = slots[..part.start].iter().rfind(is_own);
        let next = slots[part.end..].iter().find(is_own);
        let slots = &slots[part];

        let mut stretches = Vec::with_capacity(slots.len());
        let mut start = previous.map_or(room.start, |slot| self.span(*slot).end);
        for &slot in slots {
            stretches.push(start..start);
            if self.is_written_in(slot, collection) {
                start = self.span(slot).end;
            }
        }
        let mut end = next.map_or(room.end, |slot| self.span(*slot).start);
        for (&slot, stretch) in slots.iter().zip(&mut stretches).rev() {
            // Neighbours that moved may be the wrong way round.
            *stretch = stretch.start.min(end)..stretch.start.max(end);
            if self.is_written_in(slot, collection) {
                end = self.span(slot).start;
            }
        }
        stretches
    }

    /// The text in which a collection can gain slots.
    fn room(&self, collection: Id) -> Span {
        let span = self.span(collection);
        let holder = self.parent(collection);
        if holder == self.top {
            return span.start..text::line_end(self.text, span.end);
        }
        if self.is_flow(self.parent(holder)) {
            return span;
        }
        let key_end = match self.kind(holder) {
            Kind::Slot { key: Some(key), .. } => self.span(*key).end,
            _ => self.span(holder).start,
        };
        (key_end + 1).min(span.start)..text::line_end(self.text, span.end)
    }

    /// A slot, and in a block the rest of its last line, since new lines go after a comment there.
    fn slot_place(&self, slot: Id) -> Span {
        if slot == self.top {
            return 0..self.text.len();
        }
        let span = self.span(slot);
        if self.is_flow(self.parent(slot)) {
            span
        } else {
            span.start..text::line_end(self.text, span.end)
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::syntax::yaml::Place;

    #[test]
    fn each_run_has_the_text_that_it_concerns() {
        let source = "a: one\nb: two\nc: three # c\n\nd: four\ne: five\n";
        let mut tree = Tree::parse(source).unwrap();
        let root = tree.root();
        let changes: [&dyn Fn(&mut Tree); 6] = [
            &|tree| tree.set(root, "a", &json!("1"), Place::End),
            &|tree| tree.set(root, "b", &json!(2), Place::End),
            &|tree| tree.set(root, "new", &json!({}), Place::After("c")),
            &|tree| tree.set(tree.get(root, "new").unwrap(), "inner", &json!(1), Place::End),
            &|tree| tree.remove_slot(root, tree.slot(root, "e").unwrap()),
            &|_| {},
        ];
        let runs = changes.map(|change| {
            let start = tree.mark();
            change(&mut tree);
            start..tree.mark()
        });
        let texts: Vec<Vec<&str>> = (tree.footprints(&runs).into_iter())
            .map(|spans| spans.into_iter().map(|span| &source[span]).collect())
            .collect();
        let expected: [&[&str]; 6] = [&["one"], &["b: two"], &[" # c\n\n"], &[" # c\n\n"], &["e: five"], &[]];
        assert_eq!(texts, expected);
    }

    #[test]
    fn a_moved_slot_concerns_both_of_its_places() {
        let source = "a:\n  x: 1\n  y: 2\nb: {p: 1, q: 2}\n";
        let mut tree = Tree::parse(source).unwrap();
        let start = tree.mark();
        let slot = tree.take(tree.get(tree.root(), "a").unwrap(), "x").unwrap();
        tree.insert(tree.get(tree.root(), "b").unwrap(), slot, Place::After("p"));
        let run = start..tree.mark();
        let footprint = tree.footprints(&[run]).remove(0);
        let texts: Vec<&str> = footprint.into_iter().map(|span| &source[span]).collect();
        assert_eq!(texts, ["  x: 1", ", "]);
    }
}
