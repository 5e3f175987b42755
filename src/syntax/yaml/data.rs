//! Trees as JSON values.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::scalar::{self, Type};
use super::tree::{Id, MAX_DEPTH, Tree};

/// How many nodes reading through aliases may add. It keeps an alias bomb from being expanded.
const ALIAS_BUDGET: usize = 200_000;

impl Tree<'_> {
    /// The node as Kubernetes reads it; `None` if aliases make it huge.
    pub fn data(&self, id: Id) -> Option<Value> {
        let mut budget = self.nodes.len() + ALIAS_BUDGET;
        self.data_within(id, &mut budget, 0)
    }

    /// About how long the node is as Go writes JSON. It is not followed further once it is longer than `most`.
    pub fn json_length(&self, id: Id, most: usize) -> usize {
        let quoted = |text: &str| {
            let extra = |byte| match byte {
                b'<' | b'>' | b'&' => "\\u003c".len() - 1,
                b'"' | b'\\' | b'\n' | b'\t' => 1,
                _ => 0,
            };
            text.len() + text.bytes().map(extra).sum::<usize>() + "\"\"".len()
        };
        let (mut length, mut pending) = (0, vec![id]);
        while let Some(node) = pending.pop().filter(|_| length <= most) {
            length += match self.scalar_type(node) {
                Some(Type::String) => quoted(self.str(node).unwrap_or_default()),
                Some(_) => self.str(node).unwrap_or("null").len(),
                // Brackets and commas.
                None => self.slots(node).len().max(1) + 1,
            };
            for slot in self.slots(node) {
                if self.is_map(node) {
                    length += quoted(self.key(*slot)) + ":".len();
                }
                pending.push(self.value(*slot));
            }
        }
        length
    }

    /// A whole number in any spelling that Kubernetes takes for one, such as `1_000`, `0x300`, `010` or `1e3`.
    pub fn integer(&self, id: Id) -> Option<i64> {
        /// Up to here a float is exact.
        const EXACT: f64 = (1_u64 << 53) as f64;
        let text = self.str(id).filter(|_| self.scalar_type(id) == Some(Type::Number))?;
        let number = number(text);
        let whole = number
            .as_f64()
            .filter(|float| float.fract() == 0.0 && float.abs() <= EXACT);
        number.as_i64().or(whole.map(|float| float as i64))
    }

    /// The text of a scalar that is not null, with booleans and whole numbers as JSON spells them.
    pub fn canonical(&self, id: Id) -> Option<Cow<'_, str>> {
        if let Some(is_on) = self.bool(id) {
            return Some(Cow::Borrowed(if is_on { "true" } else { "false" }));
        }
        match self.integer(id) {
            Some(integer) => Some(Cow::Owned(integer.to_string())),
            None => self.str(id).map(Cow::Borrowed),
        }
    }

    fn data_within(&self, id: Id, budget: &mut usize, depth: usize) -> Option<Value> {
        if *budget == 0 || depth > MAX_DEPTH {
            return None;
        }
        *budget -= 1;
        let text = self.str(id).unwrap_or_default();
        let value = match self.scalar_type(id) {
            Some(Type::Null) => Value::Null,
            Some(Type::Bool) => self.bool(id).into(),
            Some(Type::Number) => number(text),
            Some(Type::String) => text.into(),
            None if self.is_list(id) => {
                let mut items = Vec::with_capacity(self.slots(id).len());
                for &slot in self.slots(id) {
                    items.push(self.data_within(self.value(slot), budget, depth + 1)?);
                }
                Value::Array(items)
            }
            None => {
                let mut entries = Map::with_capacity(self.slots(id).len());
                for slot in self.entries(id) {
                    let value = self.data_within(self.value(slot), budget, depth + 1)?;
                    entries.insert(self.key(slot).to_owned(), value);
                }
                Value::Object(entries)
            }
        };
        Some(value)
    }
}

/// Null for `.inf` and `.nan`, which JSON cannot hold.
fn number(text: &str) -> Value {
    match scalar::integer(text) {
        Some(integer) => integer.into(),
        None => text.replace('_', "").parse::<f64>().ok().into(),
    }
}
