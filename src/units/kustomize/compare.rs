//! Comparisons of objects, before and after a fix. Null counts as absent.

use std::collections::BTreeSet;

use serde_json::Value;

use super::operations::is_index;

/// The keys down to a value, with the index of each list item.
pub type FieldPath = Vec<String>;

/// Each outermost place where two objects differ.
pub fn differences(one: &Value, other: &Value) -> Vec<FieldPath> {
    let mut found = Vec::new();
    collect_differences(one, other, &mut Vec::new(), &mut found);
    found
}

fn collect_differences(one: &Value, other: &Value, path: &mut FieldPath, found: &mut Vec<FieldPath>) {
    if one == other {
        return;
    }
    let mut below = |key: String, one: &Value, other: &Value| {
        path.push(key);
        collect_differences(one, other, path, found);
        path.pop();
    };
    match (one, other) {
        (Value::Object(left), Value::Object(right)) => {
            for key in left.keys().chain(right.keys().filter(|key| !left.contains_key(*key))) {
                below(key.clone(), &one[key], &other[key]);
            }
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            for (index, (one, other)) in left.iter().zip(right).enumerate() {
                below(index.to_string(), one, other);
            }
        }
        _ => found.push(path.clone()),
    }
}

pub fn value_at<'v>(object: &'v Value, path: &[String]) -> &'v Value {
    path.iter().fold(object, |value, key| match key.parse::<usize>() {
        Ok(index) if value.is_array() => &value[index],
        _ => &value[key],
    })
}

/// Whether one field is the other or lies in it, whichever items of lists they pass through.
pub fn overlap(one: &[String], other: &[String]) -> bool {
    let is_key = |key: &&String| !is_index(key);
    let mut pairs = one.iter().filter(is_key).zip(other.iter().filter(is_key));
    pairs.all(|(one, other)| one == other)
}

/// One value without a fix, and with it.
#[derive(Clone, Copy)]
pub struct Change<'v> {
    pub old: &'v Value,
    pub new: &'v Value,
}

/// One field or item of a base, with what a build makes of it.
struct Part<'v> {
    key: String,
    base: Change<'v>,
    built: Change<'v>,
}

impl<'v> Change<'v> {
    fn map(self, part: impl Fn(&'v Value) -> &'v Value) -> Self {
        Self {
            old: part(self.old),
            new: part(self.new),
        }
    }
}

/// Where a build does something else to a fixed base than it did to the old one.
pub fn clash(base: Change, built: Change) -> Option<FieldPath> {
    if let Some(path) = uneven_change(base, built) {
        return Some(path);
    }
    // If a fix only takes a field out, it does not matter what the build puts there.
    overridden_removal(base, built).filter(|_| gains(built.old, built.new))
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Nothing for scalars, and for lists whose items cannot be paired.
fn parts<'v>(base: Change<'v>, built: Change<'v>) -> Vec<Part<'v>> {
    let values = [base.old, base.new, built.old, built.new];
    let part = |key: &str, pick: &dyn Fn(&'v Value) -> &'v Value| Part {
        key: key.to_owned(),
        base: base.map(pick),
        built: built.map(pick),
    };
    if values.iter().all(|value| value.is_object() || value.is_null()) {
        let keys = values
            .into_iter()
            .filter_map(Value::as_object)
            .flat_map(|map| map.keys());
        let keys: BTreeSet<&String> = keys.collect();
        return keys.into_iter().map(|key| part(key, &|map| &map[key])).collect();
    }
    let names = values.into_iter().flat_map(items).map(|item| item["name"].as_str());
    if let Some(names) = names.collect::<Option<BTreeSet<&str>>>() {
        let named = |list: &'v Value, name: &str| items(list).iter().find(|item| item["name"] == name);
        let item = |name| part(name, &|list| named(list, name).unwrap_or(&Value::Null));
        return names.into_iter().map(item).collect();
    }
    let length = items(base.old).len();
    if values.iter().all(|value| items(value).len() == length) && items(base.old).iter().all(Value::is_object) {
        let item = |index: usize| part(&index.to_string(), &|list| &list[index]);
        return (0..length).map(item).collect();
    }
    Vec::new()
}

fn first_in(parts: Vec<Part>, find: fn(Change, Change) -> Option<FieldPath>) -> Option<FieldPath> {
    parts.into_iter().find_map(|part| {
        let mut path = find(part.base, part.built)?;
        path.insert(0, part.key);
        Some(path)
    })
}

/// Where the build changes, and not as the base does.
fn uneven_change(base: Change, built: Change) -> Option<FieldPath> {
    if built.old == built.new || built.old == base.old && built.new == base.new {
        return None;
    }
    let parts = parts(base, built);
    if !parts.is_empty() {
        return first_in(parts, uneven_change);
    }
    let edits_list_alike = built.old.is_array()
        && only_in(built.old, base.old) == only_in(built.new, base.new)
        && only_in(base.old, built.old) == only_in(base.new, built.new);
    if edits_list_alike { None } else { Some(Vec::new()) }
}

pub fn only_in<'v>(list: &'v Value, other: &Value) -> Vec<&'v Value> {
    items(list).iter().filter(|item| !items(other).contains(item)).collect()
}

/// A field that the fix takes out of the base, and for which the build has another value.
fn overridden_removal(base: Change, built: Change) -> Option<FieldPath> {
    if base.old == base.new || base.old == built.old || base.old.is_null() {
        return None;
    }
    let parts = parts(base, built);
    if parts.is_empty() && base.new.is_null() {
        return Some(Vec::new());
    }
    first_in(parts, overridden_removal)
}

fn gains(old: &Value, new: &Value) -> bool {
    differences(old, new).iter().any(|path| match value_at(new, path) {
        Value::Null => false,
        list @ Value::Array(_) => !only_in(list, value_at(old, path)).is_empty(),
        _ => true,
    })
}
