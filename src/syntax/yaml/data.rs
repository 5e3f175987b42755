//! Trees as JSON values.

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
