//! Makes new nodes. They change nothing until they are put into the document.

use std::borrow::Cow;

use serde_json::Value;

use super::key_bits::KeyBits;
use super::scalar::Style;
use super::tree::{Id, Kind, MAX_DEPTH, Node, Tag, Tree};

/// How many nodes copying through aliases may make. Far above any real manifest, far below an alias bomb.
pub(super) const COPY_BUDGET: usize = 200_000;

impl<'t> Tree<'t> {
    fn add(&mut self, kind: Kind<'t>) -> Id {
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

    /// Makes `id` the parent of its new children. Parsed ones keep the parent that they had in the text.
    pub(super) fn adopt(&mut self, id: Id) {
        for index in 0..self.slots(id).len() {
            self.adopt_child(id, self.slots(id)[index]);
        }
        if let Kind::Slot { value, .. } = *self.kind(id) {
            self.adopt_child(id, value);
        }
    }

    fn adopt_child(&mut self, parent: Id, child: Id) {
        if !self.is_parsed(child) {
            self.node_mut(child).parent = parent;
        }
    }

    fn new_scalar(&mut self, text: &str, style: Style) -> Id {
        let text = Cow::Owned(text.to_owned());
        self.add(Kind::Scalar { text, style })
    }

    /// A string, quoted like its neighbours, or because it must be.
    pub fn new_string(&mut self, text: &str) -> Id {
        self.new_scalar(text, Style::Auto)
    }

    /// Lines of text, written as a literal block.
    pub fn new_literal(&mut self, text: &str) -> Id {
        self.new_scalar(text, Style::Literal)
    }

    /// A number, a boolean or null, written as given.
    pub fn new_plain(&mut self, text: &str) -> Id {
        self.new_scalar(text, Style::Plain)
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
            keys: KeyBits::ANY,
        })
    }

    pub fn new_list(&mut self, values: Vec<Id>) -> Id {
        let slots = values.into_iter().map(|value| self.new_item(value)).collect();
        self.add(Kind::Collection {
            slots,
            list: true,
            flow: false,
            keys: KeyBits::ANY,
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

    /// Fills a collection that was just made. That is no change to the document.
    pub fn set_new_slots(&mut self, collection: Id, new: Vec<Id>) {
        if let Kind::Collection { slots, .. } = &mut self.node_mut(collection).kind {
            *slots = new;
        }
    }

    /// Has a new collection written in flow style if `model` is.
    pub fn style_like(&mut self, collection: Id, model: Id) {
        let model_flow = self.is_flow(model);
        if let Kind::Collection { flow, .. } = &mut self.node_mut(collection).kind {
            *flow = model_flow;
        }
    }

    /// A copy with the same quoting and no comments, anchors or aliases; `None` if that would be huge.
    pub fn copy(&mut self, id: Id) -> Option<Id> {
        let mut budget = COPY_BUDGET;
        self.copy_within(id, &mut budget, 0)
    }

    pub(super) fn copy_within(&mut self, id: Id, budget: &mut usize, depth: usize) -> Option<Id> {
        // Each level of nesting is a collection and a slot.
        if *budget == 0 || depth > 2 * MAX_DEPTH {
            return None;
        }
        *budget -= 1;
        let original = self.resolve(id);
        let mut kind = self.kind(original).clone();
        match &mut kind {
            Kind::Collection { slots, list, .. } => {
                if !*list {
                    *slots = self.entries(original);
                }
                for slot in slots {
                    *slot = self.copy_within(*slot, budget, depth + 1)?;
                }
            }
            Kind::Slot { key, value } => {
                if let Some(key) = key {
                    *key = self.copy_within(*key, budget, depth + 1)?;
                }
                *value = self.copy_within(*value, budget, depth + 1)?;
            }
            Kind::Scalar { .. } | Kind::Alias(_) => {}
        }
        // A finding on the copy points at what it was copied from.
        let Node { start, end, .. } = *self.node(original);
        let copy = self.add(kind);
        self.node_mut(copy).start = start;
        self.node_mut(copy).end = end;
        // The printer writes no tag on a new node, so the proof refuses a fix that keeps this copy.
        if let Some(text) = self.tag(original) {
            self.tags.push(Tag { node: copy, text });
        }
        Some(copy)
    }
}
