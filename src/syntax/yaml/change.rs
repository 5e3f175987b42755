//! Operations on the tree. Each is journalled, so that a rule can try a change and take it back.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::scalar::Style;
use super::tree::{Change, Id, Kind, MAX_DEPTH, Node, Tree};

/// How many nodes inlining aliases may make. Far above any real manifest, far below an alias bomb.
const INLINE_BUDGET: usize = 200_000;

/// A point to roll back to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(super) usize);

/// Where a new slot goes. A sibling that the map does not have means the end.
#[derive(Clone, Copy, Debug)]
pub enum Place<'k> {
    Before(&'k str),
    After(&'k str),
    Index(usize),
    End,
}

impl<'t> Tree<'t> {
    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    pub fn roll_back(&mut self, mark: Mark) {
        for change in self.journal.drain(mark.0..).rev() {
            self.nodes[change.node.index()].kind = change.before;
        }
    }

    pub fn is_changed(&self) -> bool {
        !self.journal.is_empty()
    }

    fn replace(&mut self, id: Id, kind: Kind<'t>) {
        let old = std::mem::replace(&mut self.nodes[id.0 as usize].kind, kind);
        self.journal.push(Change { node: id, before: old });
        self.adopt(id);
    }

    /// Makes `id` the parent of its new children. Parsed ones keep the parent that they had in the text.
    fn adopt(&mut self, id: Id) {
        let children = match self.kind(id) {
            Kind::Collection { slots, .. } => slots.iter().copied().filter(|slot| !self.is_parsed(*slot)).collect(),
            Kind::Slot { value, .. } if !self.is_parsed(*value) => vec![*value],
            _ => Vec::new(),
        };
        children
            .into_iter()
            .for_each(|child| self.nodes[child.0 as usize].parent = id);
    }

    pub(super) fn add(&mut self, kind: Kind<'t>) -> Id {
        let id = Id(self.nodes.len() as u32);
        self.nodes.push(Node {
            kind,
            outer: 0,
            start: 0,
            end: 0,
            parent: id,
        });
        self.adopt(id);
        id
    }

    /// A string, quoted like its neighbours, or because it must be.
    pub fn new_string(&mut self, text: &str) -> Id {
        self.add(Kind::Scalar {
            text: Cow::Owned(text.to_owned()),
            style: Style::Auto,
        })
    }

    /// Lines of text, written as a literal block.
    pub fn new_literal(&mut self, text: &str) -> Id {
        self.add(Kind::Scalar {
            text: Cow::Owned(text.to_owned()),
            style: Style::Literal,
        })
    }

    /// A number, a boolean or null, written as given.
    pub fn new_plain(&mut self, text: &str) -> Id {
        self.add(Kind::Scalar {
            text: Cow::Owned(text.to_owned()),
            style: Style::Plain,
        })
    }

    pub fn new_entry(&mut self, key: &str, value: Id) -> Id {
        let key = Some(self.new_string(key));
        self.add(Kind::Slot { key, value })
    }

    pub fn new_item(&mut self, value: Id) -> Id {
        self.add(Kind::Slot { key: None, value })
    }

    pub fn new_map(&mut self, slots: Vec<Id>) -> Id {
        self.add(Kind::Collection {
            slots,
            list: false,
            flow: false,
        })
    }

    pub fn new_list(&mut self, values: Vec<Id>) -> Id {
        let slots = values.into_iter().map(|value| self.new_item(value)).collect();
        self.add(Kind::Collection {
            slots,
            list: true,
            flow: false,
        })
    }

    /// An entry whose value is a map of `slots`.
    pub fn new_map_entry(&mut self, key: &str, slots: Vec<Id>) -> Id {
        let map = self.new_map(slots);
        self.new_entry(key, map)
    }

    pub fn build(&mut self, value: &Value) -> Id {
        match value {
            Value::String(text) => self.new_string(text),
            Value::Array(items) => {
                let values = items.iter().map(|item| self.build(item)).collect();
                self.new_list(values)
            }
            Value::Object(entries) => {
                let slots = entries
                    .iter()
                    .map(|(key, value)| self.build_entry(key, value))
                    .collect();
                self.new_map(slots)
            }
            other => self.new_plain(&other.to_string()),
        }
    }

    pub fn build_entry(&mut self, key: &str, value: &Value) -> Id {
        let value = self.build(value);
        self.new_entry(key, value)
    }

    /// A copy with the same quoting and no comments, anchors or aliases; `None` if that would be huge.
    pub fn copy(&mut self, id: Id) -> Option<Id> {
        self.copy_within(id, &mut { INLINE_BUDGET }, 0)
    }

    fn copy_within(&mut self, id: Id, budget: &mut usize, depth: usize) -> Option<Id> {
        *budget = budget.checked_sub(1).filter(|_| depth <= 2 * MAX_DEPTH)?;
        let id = self.resolve(id);
        let kind = match self.kind(id).clone() {
            Kind::Collection { slots, list, flow } => {
                let slots = if list { slots } else { self.entries(id) };
                let copies = slots.into_iter().map(|slot| self.copy_within(slot, budget, depth + 1));
                Kind::Collection {
                    slots: copies.collect::<Option<_>>()?,
                    list,
                    flow,
                }
            }
            Kind::Slot { key, value } => Kind::Slot {
                key: match key {
                    Some(key) => Some(self.copy_within(key, budget, depth + 1)?),
                    None => None,
                },
                value: self.copy_within(value, budget, depth + 1)?,
            },
            scalar => scalar,
        };
        // A finding on the copy points at what it was copied from.
        let (copy, start, end) = (self.add(kind), self.node(id).start, self.node(id).end);
        (self.nodes[copy.0 as usize].start, self.nodes[copy.0 as usize].end) = (start, end);
        Some(copy)
    }

    /// Changes a scalar's text. It stays a string if it was one, and keeps its quotes.
    pub fn set_text(&mut self, id: Id, text: &str) {
        let style = match self.style(id) {
            Some(Style::Plain)
                if self.scalar_type(id) == Some(super::Type::String) && !super::scalar::stays_plain(text) =>
            {
                Style::Auto
            }
            style => style.unwrap_or(Style::Auto),
        };
        if self.str(id) != Some(text) {
            self.replace(
                id,
                Kind::Scalar {
                    text: Cow::Owned(text.to_owned()),
                    style,
                },
            );
        }
    }

    pub fn set_value(&mut self, slot: Id, value: Id) {
        if let Kind::Slot { key, .. } = *self.kind(slot) {
            self.replace(slot, Kind::Slot { key, value });
        }
    }

    /// Sets `key`, in place if the map has it.
    pub fn set(&mut self, map: Id, key: &str, value: &Value, place: Place) {
        let Some(slot) = self.slot(map, key) else {
            let slot = self.build_entry(key, value);
            return self.insert(map, slot, place);
        };
        let old = self.written_value(slot);
        match value {
            Value::String(text) if self.scalar_type(old) == Some(super::Type::String) => self.set_text(old, text),
            _ => {
                let value = self.build(value);
                self.set_value(slot, value);
            }
        }
    }

    pub fn rename(&mut self, slot: Id, key: &str) {
        self.set_text(self.key_node(slot), key);
    }

    pub fn set_slots(&mut self, collection: Id, slots: Vec<Id>) {
        if let Kind::Collection { list, flow, .. } = *self.kind(collection) {
            self.replace(collection, Kind::Collection { slots, list, flow });
        }
    }

    /// Fills a collection that was just made. That is no change to the document.
    pub fn set_new_slots(&mut self, collection: Id, new: Vec<Id>) {
        if let Kind::Collection { slots, .. } = &mut self.nodes[collection.0 as usize].kind {
            *slots = new;
        }
    }

    /// Has a new collection written in flow style if `model` is.
    pub fn style_like(&mut self, collection: Id, model: Id) {
        let model_flow = self.is_flow(model);
        if let Kind::Collection { flow, .. } = &mut self.nodes[collection.0 as usize].kind {
            *flow = model_flow;
        }
    }

    pub fn index_of(&self, map: Id, key: &str) -> Option<usize> {
        self.slots(map).iter().rposition(|slot| self.key(*slot) == key)
    }

    pub fn insert(&mut self, collection: Id, slot: Id, place: Place) {
        let mut slots = self.slots(collection).to_vec();
        let index = match place {
            Place::Before(key) => self.index_of(collection, key),
            Place::After(key) => self.index_of(collection, key).map(|index| index + 1),
            Place::Index(index) => Some(index),
            Place::End => None,
        };
        slots.insert(index.unwrap_or(slots.len()).min(slots.len()), slot);
        self.set_slots(collection, slots);
    }

    /// Takes `key` out of a map, with any duplicate that it hid. The slot can be inserted elsewhere.
    pub fn take(&mut self, map: Id, key: &str) -> Option<Id> {
        let taken = self.slot(map, key)?;
        for (owner, slot) in self.by_precedence(map) {
            if self.key(slot) == key {
                self.remove_slot(owner, slot);
            }
        }
        Some(taken)
    }

    pub fn remove_slot(&mut self, collection: Id, slot: Id) {
        let slots = self
            .slots(collection)
            .iter()
            .copied()
            .filter(|other| *other != slot)
            .collect();
        self.set_slots(collection, slots);
    }

    /// The map under `key`, made if it is absent or null. `None` if something else is there.
    pub fn ensure_map(&mut self, map: Id, key: &str, place: Place) -> Option<Id> {
        if let Some(value) = self.get(map, key) {
            return self.is_map(value).then_some(value);
        }
        let value = self.new_map(Vec::new());
        match self.slot(map, key) {
            Some(slot) => self.set_value(slot, value),
            None => {
                let slot = self.new_entry(key, value);
                self.insert(map, slot, place);
            }
        }
        Some(value)
    }

    fn present(&self) -> HashSet<Id> {
        let mut present = HashSet::new();
        self.walk(self.root(), &mut |slot| present.insert(self.written_value(slot)));
        present
    }

    /// Whether every alias that is still in the document has its anchor there too.
    pub fn keeps_its_anchors(&self) -> bool {
        let present = self.present();
        self.aliases
            .iter()
            .all(|alias| !present.contains(alias) || present.contains(&self.resolve(*alias)))
    }

    /// The aliases whose anchor holds a change, or is no longer in the document.
    pub fn disturbed_aliases(&self) -> Vec<Id> {
        let (dirty, present) = (self.dirty(), self.present());
        let disturbed = |target: Id| dirty[target.0 as usize] || !present.contains(&target);
        self.aliases
            .iter()
            .copied()
            .filter(|alias| disturbed(self.resolve(*alias)))
            .collect()
    }

    pub fn aliases(&self) -> Vec<Id> {
        self.aliases.clone()
    }

    /// The aliases that `<<` merges.
    pub fn merged_aliases(&self) -> Vec<Id> {
        self.aliases
            .iter()
            .copied()
            .filter(|alias| self.is_merge(self.parent(*alias)))
            .collect()
    }

    /// Replaces these aliases with copies of what they stand for. False if that would be huge.
    pub fn inline(&mut self, aliases: &[Id]) -> bool {
        let mut budget = INLINE_BUDGET;
        for alias in aliases {
            let Some(copy) = self.copy_within(*alias, &mut budget, 0) else {
                return false;
            };
            let slot = self.parent(*alias);
            if self.is_merge(slot) && self.is_map(copy) {
                // The entries that count take the place of the `<<`.
                let (map, merged) = (self.parent(slot), self.slots(copy).to_vec());
                let own = self.slots(map).to_vec();
                let Some(at) = own.iter().position(|other| *other == slot) else {
                    continue;
                };
                let lacks = |slots: &[Id], entry: &Id| slots.iter().all(|other| self.key(*other) != self.key(*entry));
                let before = own[..at]
                    .iter()
                    .filter(|entry| self.is_merge(**entry) || lacks(&merged, entry));
                let slots = before
                    .chain(merged.iter().filter(|entry| lacks(&own[at + 1..], entry)))
                    .chain(&own[at + 1..])
                    .copied()
                    .collect();
                self.set_slots(map, slots);
            } else {
                self.set_value(slot, copy);
            }
        }
        true
    }

    /// What each changed node was before its first change.
    pub(super) fn originals(&self) -> HashMap<Id, &Kind<'t>> {
        let newest_first = self.journal.iter().rev();
        newest_first.map(|change| (change.node, &change.before)).collect()
    }

    /// For each parsed node, whether it or something that it held has changed.
    pub(super) fn dirty(&self) -> Vec<bool> {
        let mut dirty = vec![false; self.parsed];
        for change in &self.journal {
            if self.is_parsed(change.node) {
                self.mark_dirty(change.node, &mut dirty);
            }
        }
        dirty
    }

    /// Marks a parsed node and those that held it.
    pub(super) fn mark_dirty(&self, mut id: Id, dirty: &mut [bool]) {
        while !dirty[id.index()] {
            dirty[id.index()] = true;
            id = self.parent(id);
        }
    }
}
