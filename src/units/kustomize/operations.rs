//! The operations of a JSON patch, as kustomize applies them.

use serde_json::{Value, json};

use crate::syntax::text;

pub fn pointer_keys(pointer: &str) -> Vec<String> {
    let keys = text::split_short(pointer, b'/').skip(1);
    let unescaped = |key: &str| {
        if key.contains('~') {
            key.replace("~1", "/").replace("~0", "~")
        } else {
            key.to_owned()
        }
    };
    keys.map(unescaped).collect()
}

pub fn pointer_to(keys: &[String]) -> String {
    let escaped = |key: &String| format!("/{}", key.replace('~', "~0").replace('/', "~1"));
    keys.iter().map(escaped).collect()
}

/// Whether a key of a pointer may stand for an item of a list.
pub fn is_index(key: &str) -> bool {
    key == "-" || key.parse::<isize>().is_ok()
}

/// kustomize counts a negative index from the end.
fn index_in(list: &[Value], key: &str) -> Option<usize> {
    match key.strip_prefix('-') {
        Some(from_end) => list.len().checked_sub(from_end.parse().ok()?),
        None => key.parse().ok(),
    }
}

/// The map or the list that holds the field at `pointer`, and the field's key.
fn parent_of<'o>(object: &'o mut Value, pointer: &str) -> Option<(&'o mut Value, String)> {
    let mut keys = pointer_keys(pointer);
    let last = keys.pop()?;
    let mut parent = object;
    for key in keys {
        parent = match parent {
            Value::Array(list) => {
                let index = index_in(list, &key)?;
                list.get_mut(index)?
            }
            Value::Object(map) => {
                // kustomize keeps annotations of its own on every object while it builds.
                if key == "annotations" {
                    map.entry(&key).or_insert(json!({}));
                }
                map.get_mut(&key)?
            }
            _ => return None,
        };
    }
    Some((parent, last))
}

fn take(object: &mut Value, pointer: &str) -> Option<Value> {
    match parent_of(object, pointer)? {
        (Value::Object(map), key) => map.shift_remove(&key),
        (Value::Array(list), key) => {
            let index = index_in(list, &key).filter(|index| *index < list.len())?;
            Some(list.remove(index))
        }
        _ => None,
    }
}

fn put(object: &mut Value, pointer: &str, value: Value) -> Option<()> {
    match parent_of(object, pointer)? {
        (Value::Object(map), key) => {
            map.insert(key, value);
        }
        (Value::Array(list), key) if key == "-" => list.push(value),
        (Value::Array(list), key) => {
            // Here -1 is the place after the last item.
            let index = index_in(list, &key)? + usize::from(key.starts_with('-'));
            if index > list.len() {
                return None;
            }
            list.insert(index, value);
        }
        _ => return None,
    }
    Some(())
}

/// `None` if the operation fails.
pub fn operate(object: &mut Value, operation: &Value) -> Option<()> {
    let path = operation["path"].as_str()?;
    let value = match operation["op"].as_str()? {
        "add" => operation["value"].clone(),
        // kustomize lets `replace` add a key that a map lacks.
        "replace" => {
            take(object, path);
            operation["value"].clone()
        }
        "move" => take(object, operation["from"].as_str()?)?,
        "copy" => object.pointer(operation["from"].as_str()?)?.clone(),
        "remove" => return take(object, path).map(drop),
        _ => return (object.pointer(path) == Some(&operation["value"])).then_some(()),
    };
    put(object, path, value)
}
