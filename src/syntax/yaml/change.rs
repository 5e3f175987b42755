//! Changes to the document. Each is journalled.

use std::borrow::Cow;

use serde_json::Value;

use super::scalar::{self, Style, Type};
use super::tree::{Id, Kind, Tree};

/// Where a new slot goes. A sibling that the map does not have means the end.
#[derive(Clone, Copy, Debug)]
pub enum Place<'k> {
    Before(&'k str),
    After(&'k str),
    Index(usize),
    End,
}

impl Tree<'_> {
    /// Changes a scalar's text. It stays a string if it was one, and keeps its quotes.
    pub fn set_text(&mut self, id: Id, text: &str) {
        if self.str(id) == Some(text) {
            return;
        }
        let mut style = self.style(id).unwrap_or(Style::Auto);
        if style == Style::Plain && self.scalar_type(id) == Some(Type::String) && !scalar::stays_plain(text) {
            style = Style::Auto;
        }
        let text = Cow::Owned(text.to_owned());
        self.replace(id, Kind::Scalar { text, style });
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
            Value::String(text) if self.scalar_type(old) == Some(Type::String) => self.set_text(old, text),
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
            let keys = self.key_bits(&slots);
            self.replace(
                collection,
                Kind::Collection {
                    slots,
                    list,
                    flow,
                    keys,
                },
            );
        }
    }

    pub fn index_of(&self, map: Id, key: &str) -> Option<usize> {
        self.slots(map).iter().rposition(|slot| self.key(*slot) == key)
    }

    pub fn insert(&mut self, collection: Id, slot: Id, place: Place) {
        let mut slots = Vec::with_capacity(self.slots(collection).len() + 1);
        slots.extend(self.slots(collection));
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
        for member in self.by_precedence(map) {
            if self.key(member.slot) == key {
                self.remove_slot(member.owner, member.slot);
            }
        }
        Some(taken)
    }

    pub fn remove_slot(&mut self, collection: Id, slot: Id) {
        if let Some(index) = self.slots(collection).iter().position(|other| *other == slot) {
            self.remove_at(collection, index);
        }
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
}
