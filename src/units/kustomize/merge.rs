//! Strategic merge patches, as kustomize 5 applies them.

use hashbrown::HashSet;
use serde_json::{Map, Value, json};

use super::compare::{self, FieldPath};
use crate::catalog::Version;
use crate::catalog::schema::{self, Form, Presence, Structure};

/// kustomize has the schema that a server of this release publishes. It replaces every list that is not in there.
const SCHEMA_RELEASE: Version = Version::kubernetes(21);

const DIRECTIVE: &str = "$patch";

/// The fields of a map, if kustomize knows them.
#[derive(Clone, Copy, Default)]
pub struct Fields(Option<&'static Structure>);

/// What kustomize knows of one field.
#[derive(Clone, Copy, Default)]
struct Field {
    /// Its own, or those of its items.
    fields: Fields,
    /// `None` unless it is a list that is merged. A list of scalars has no keys.
    keys: Option<&'static [&'static str]>,
}

impl Fields {
    pub fn of(object: &Value) -> Self {
        Self::of_kind(object["apiVersion"].as_str().unwrap_or_default(), object)
    }

    /// For a workload on a version that kustomize no longer knows: those of the version that it moves to.
    pub fn of_successor(object: &Value) -> Option<Self> {
        let api = object["apiVersion"].as_str()?;
        let successor = match api {
            "extensions/v1beta1" | "apps/v1beta1" | "apps/v1beta2" => "apps/v1",
            "batch/v2alpha1" => "batch/v1",
            _ => return None,
        };
        Some(Self::of_kind(successor, object)).filter(|fields| fields.0.is_some())
    }

    fn of_kind(api: &str, object: &Value) -> Self {
        let kind = object["kind"].as_str().unwrap_or_default();
        // Alpha versions are off by default.
        let is_published =
            |home: &schema::Home| home.api == api && home.releases.contains(SCHEMA_RELEASE) && !api.contains("alpha");
        if schema::homes_of(kind).iter().any(is_published) {
            Self(schema::of_kind(api, kind))
        } else {
            Self(None)
        }
    }

    fn field(self, key: &str) -> Field {
        let Some(Presence::Known(field)) = self.0.map(|structure| structure.presence(key, SCHEMA_RELEASE)) else {
            return Field::default();
        };
        let form = match &field.form {
            Form::List(item) => item,
            other => other,
        };
        Field {
            fields: Self(match form {
                Form::BuiltIn(number) => Some(schema::structure(*number)),
                _ => None,
            }),
            keys: field.merge_keys.as_deref(),
        }
    }
}

pub fn has_directive(patch: &Value, directive: &str) -> bool {
    patch[DIRECTIVE] == directive
}

/// The item that makes a patch's list take the place of the object's.
pub fn replace_directive() -> Value {
    json!({DIRECTIVE: "replace"})
}

fn is_list_directive(item: &Value) -> bool {
    item.as_object()
        .is_some_and(|map| map.len() == 1 && map.contains_key(DIRECTIVE))
}

/// How many directives kustomize has left in what it builds, as it does in a list that it does not merge.
pub fn leaked_directives(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(leaked_directives).sum(),
        Value::Object(map) => {
            usize::from(map.contains_key(DIRECTIVE)) + map.values().map(leaked_directives).sum::<usize>()
        }
        _ => 0,
    }
}

/// Merges a patch into a map. The whole of that is gone through, so a list with two items of one key loses one even
/// where the patch says nothing.
pub fn merge_map(own: &mut Map<String, Value>, patch: &Map<String, Value>, fields: Fields) {
    merge_fields(own, patch, fields, Origin::Object);
}

/// Where a map comes from that a patch is merged into.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Object,
    /// The object has none, or the patch replaces it.
    Patch,
}

fn merge_fields(own: &mut Map<String, Value>, patch: &Map<String, Value>, fields: Fields, origin: Origin) {
    if fields.0.is_some() {
        for (key, value) in own.iter_mut().filter(|(key, _)| !patch.contains_key(*key)) {
            match value {
                Value::Object(map) => merge_fields(map, &Map::new(), fields.field(key).fields, origin),
                Value::Array(items) => merge_items(items, &[], fields.field(key)),
                _ => {}
            }
        }
    }
    for (key, change) in patch.iter().filter(|(key, _)| *key != DIRECTIVE) {
        let deletes_list = || {
            change
                .as_array()
                .is_some_and(|items| list_directive(items) == Some("delete"))
        };
        let field = fields.field(key);
        if change.is_null() || has_directive(change, "delete") || field.keys.is_some() && deletes_list() {
            own.shift_remove(key);
        } else {
            merge_value(own.entry(key).or_insert(Value::Null), change, field, origin);
        }
    }
}

fn list_directive(items: &[Value]) -> Option<&str> {
    items.iter().find(|item| is_list_directive(item))?[DIRECTIVE].as_str()
}

fn merge_value(own: &mut Value, patch: &Value, field: Field, origin: Origin) {
    match (&mut *own, patch) {
        (Value::Object(map), Value::Object(changes)) if !has_directive(patch, "replace") => {
            merge_fields(map, changes, field.fields, origin);
        }
        (_, Value::Object(changes)) => {
            let mut map = Map::new();
            merge_fields(&mut map, changes, field.fields, Origin::Patch);
            *own = map.into();
        }
        (_, Value::Array(changes)) if field.keys.is_some() => {
            let directive = list_directive(changes);
            let mut items = match own.take() {
                Value::Array(items) if directive != Some("replace") => items,
                // With no list to replace, the directive is all that is left of the patch's.
                Value::Null if directive.is_some() && origin == Origin::Object => {
                    *own = json!([{DIRECTIVE: directive}]);
                    return;
                }
                _ => Vec::new(),
            };
            merge_items(&mut items, changes, field);
            *own = items.into();
        }
        _ => *own = patch.clone(),
    }
}

/// The patch's items come first, in its order. Of two of the object's with one key, the later takes the place of the
/// earlier.
fn merge_items(own: &mut Vec<Value>, changes: &[Value], field: Field) {
    let Some(keys) = field.keys else {
        return;
    };
    let key_of = |item: &Value| match keys {
        [] => item.to_string(),
        _ => keys.iter().map(|key| item[key].to_string()).collect(),
    };
    // Beside an item without a key, kustomize loses or repeats others. Which ones varies, so none is counted on.
    let lacks_key = |item: &Value| keys.first().is_some_and(|key| item[key].is_null() || item[key] == "");
    if own.iter().any(|item| lacks_key(item) && !is_list_directive(item)) {
        own.clear();
    }
    if has_vague_twins(own, keys) || has_vague_twins(changes, keys) {
        return own.clear();
    }
    // Such a map keeps its order.
    let mut rest: Map<String, Value> = own.drain(..).map(|item| (key_of(&item), item)).collect();
    let mut merged = Map::new();
    let of_item = Field { keys: None, ..field };
    for change in changes.iter().filter(|change| !is_list_directive(change)) {
        let key = key_of(change);
        let mut item = rest.get_mut(&key).map(Value::take).unwrap_or_default();
        if !has_directive(change, "delete") {
            merge_value(&mut item, change, of_item, Origin::Object);
            merged.insert(key, item);
        }
    }
    own.extend(merged.into_values());
    for mut item in rest.into_values().filter(|item| !item.is_null()) {
        if let Value::Object(map) = &mut item {
            merge_fields(map, &Map::new(), field.fields, Origin::Object);
        }
        own.push(item);
    }
}

/// Whether two items share their first key, and one leaves out the second, as a port may its protocol. kustomize may
/// then take them for one.
fn has_vague_twins(items: &[Value], keys: &[&str]) -> bool {
    let [first, second] = keys else { return false };
    let firsts = |is_vague: bool| {
        let items = items.iter().filter(move |item| item[second].is_null() == is_vague);
        items.map(|item| item[first].to_string())
    };
    let vague: HashSet<String> = firsts(true).collect();
    firsts(false).any(|key| vague.contains(&key))
}

/// The lists of a patch that would come out otherwise if they were merged by `fields` than if they are replaced.
pub fn lists_that_merging_changes(own: &Value, patch: &Value, fields: Fields) -> Vec<FieldPath> {
    let mut paths = Vec::new();
    let Some(changes) = patch.as_object().filter(|_| !has_directive(patch, "replace")) else {
        return paths;
    };
    for (key, change) in changes {
        let field = fields.field(key);
        match (&own[key], change) {
            (inner @ Value::Object(_), Value::Object(_)) => {
                for mut path in lists_that_merging_changes(inner, change, field.fields) {
                    path.insert(0, key.clone());
                    paths.push(path);
                }
            }
            (list @ Value::Array(_), Value::Array(items))
                if field.keys.is_some() && list_directive(items).is_none() =>
            {
                let mut merged = list.clone();
                merge_value(&mut merged, change, field, Origin::Object);
                if !compare::differences(&merged, change).is_empty() {
                    paths.push(vec![key.clone()]);
                }
            }
            _ => {}
        }
    }
    paths
}
