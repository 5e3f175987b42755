//! The lists into which patches outside any build point by position.

use hashbrown::HashMap;
use serde_json::Value;

use super::operations::{is_index, pointer_keys};
use super::passages::operations_in;
use super::reliance::{loose_selector, name_in, patches_in};
use super::selector::{Selector, admits};
use crate::rules::ShiftedList;

struct Pointer {
    selector: Selector,
    /// It is for the place after the last item.
    appends: bool,
    is_for_charts: bool,
    doubt: String,
}

/// By the keys above a list, with an empty one for each index.
#[derive(Default)]
pub struct IndexedLists(HashMap<Vec<String>, Vec<Pointer>>);

impl IndexedLists {
    pub fn add(&mut self, target: &Value, body: &Value, is_for_charts: bool, doubt: &str) {
        let lists = patches_in(body).into_iter().filter_map(|patch| match patch {
            Value::Array(operations) => Some(operations),
            _ => None,
        });
        let mut operations: Vec<Value> = lists.flatten().collect();
        // This also reads a patch that is not YAML, and an index that is computed.
        operations.extend(operations_in(body.as_str().unwrap_or_default()));
        let pointers = operations.iter().flat_map(|found| [&found["path"], &found["from"]]);
        for pointer in pointers.filter_map(Value::as_str) {
            let mut above = Vec::new();
            for key in pointer_keys(pointer) {
                if !is_index(&key) {
                    above.push(key);
                    continue;
                }
                self.0.entry(above.clone()).or_default().push(Pointer {
                    selector: loose_selector(target),
                    appends: key == "-",
                    is_for_charts,
                    doubt: doubt.to_owned(),
                });
                above.push(String::new());
            }
        }
    }

    pub fn doubt_about(&self, list: &ShiftedList) -> Option<&str> {
        let may_miss = |pointer: &&Pointer| {
            // A build may have put a prefix or a suffix around the name.
            let names = name_in(&pointer.selector).zip(list.name);
            // An emptied list is dropped, and then nothing can be appended.
            (list.is_emptied || !pointer.appends)
                && (list.is_in_chart || !pointer.is_for_charts)
                && admits(&pointer.selector.kind, list.kind)
                && names.is_none_or(|(wanted, own)| wanted.contains(own))
        };
        Some(&self.0.get(&list.keys)?.iter().find(may_miss)?.doubt)
    }
}
