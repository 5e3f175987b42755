//! Keeps `values.schema.json` in step with values that were migrated.

use regex::Regex;
use serde_json::{Map, Value, json};

use super::attempt::shown;
use super::schema_keywords::{admits, allows_new_shape, can_be_passed};
use crate::diagnostic::Proposal;
use crate::rules::convert::Fragment;
use crate::syntax::yaml::{Id, Place, Tree};

/// Keywords whose schemas describe the same value as the schema that has them.
const BRANCHES: [&str; 7] = ["allOf", "anyOf", "oneOf", "not", "if", "then", "else"];
/// A schema may refer to itself, and no field of an object that moves lies deeper.
const MAX_DEPTH: usize = 12;

pub fn cannot_follow(path: &[String]) -> String {
    format!("`{}` cannot be changed in values.schema.json.", shown(path))
}

/// What a `$ref` within the file leads to.
fn referent(tree: &Tree, pointer: &str) -> Option<Id> {
    let mut keys = pointer.strip_prefix('#')?.split('/').skip(1);
    keys.try_fold(tree.root(), |node, key| tree.get(node, key))
}

/// These schemas, and all that they bring in for the same value. `None` if one of those is not in the file.
fn with_branches(tree: &Tree, mut pending: Vec<Id>) -> Option<Vec<Id>> {
    let mut all = Vec::new();
    while let Some(schema) = pending.pop() {
        if all.contains(&schema) {
            continue;
        }
        all.push(schema);
        if let Some(pointer) = tree.str_at(schema, "$ref") {
            pending.push(referent(tree, pointer)?);
        }
        for branch in BRANCHES.iter().filter_map(|keyword| tree.get(schema, keyword)) {
            pending.extend(one_or_many(tree, branch));
        }
    }
    Some(all)
}

fn one_or_many(tree: &Tree, node: Id) -> Vec<Id> {
    if tree.is_list(node) {
        tree.items(node)
    } else {
        vec![node]
    }
}

fn schemas_in(tree: &Tree, schema: Id, keyword: &str) -> Vec<Id> {
    let entries = tree.get(schema, keyword).map(|map| tree.entries(map));
    entries.into_iter().flatten().map(|slot| tree.value(slot)).collect()
}

/// The schemas that may apply to a key of the value that `schemas` describe. `""` stands for any item or entry.
fn schemas_below(tree: &Tree, schemas: &[Id], key: &str) -> Option<Vec<Id>> {
    let mut below = Vec::new();
    for &schema in schemas {
        if !can_be_passed(tree, schema) {
            return None;
        }
        let named = tree
            .get(schema, "properties")
            .and_then(|properties| tree.get(properties, key));
        below.extend(named.or_else(|| tree.get(schema, "additionalProperties")));
        below.extend(schemas_in(tree, schema, "patternProperties"));
        if key.is_empty() {
            below.extend(schemas_in(tree, schema, "properties"));
            for items in ["items", "prefixItems", "contains"]
                .iter()
                .filter_map(|keyword| tree.get(schema, keyword))
            {
                below.extend(one_or_many(tree, items));
            }
        }
    }
    below.retain(|schema| tree.is_map(*schema));
    with_branches(tree, below)
}

/// Every schema that may apply to the value at a path. `None` if some cannot be seen.
fn schemas_at(tree: &Tree, path: &[String]) -> Option<Vec<Id>> {
    let top = with_branches(tree, vec![tree.root()])?;
    path.iter()
        .try_fold(top, |schemas, key| schemas_below(tree, &schemas, key))
}

/// The schema that is written for the value at a path, and for no other.
fn own_schema_at(tree: &Tree, path: &[String]) -> Option<Id> {
    let mut schema = tree.root();
    for key in path {
        schema = if key.is_empty() {
            tree.get(schema, "items")?
        } else {
            tree.get(tree.get(schema, "properties")?, key)?
        };
        schema = through_own_reference(tree, schema);
    }
    Some(schema)
}

/// A definition that others refer to as well must stay as it is.
fn through_own_reference(tree: &Tree, schema: Id) -> Id {
    let Some(pointer) = tree.str_at(schema, "$ref") else {
        return schema;
    };
    let mut references = 0;
    tree.walk(tree.root(), &mut |slot| {
        references += usize::from(tree.key(slot) == "$ref" && tree.str(tree.value(slot)) == Some(pointer));
        true
    });
    referent(tree, pointer).filter(|_| references == 1).unwrap_or(schema)
}

/// For a value whose default goes from `old` to `new`. `None` if the schema cannot follow.
pub fn replace_value(tree: &mut Tree, path: &[String], old: &str, new: &str) -> Option<()> {
    if let Some(schema) = own_schema_at(tree, path) {
        let mut places: Vec<Id> = ["default", "const"]
            .iter()
            .filter_map(|key| tree.get(schema, key))
            .collect();
        if !tree.strings_at(schema, "enum").contains(&new) {
            places.extend(tree.items_at(schema, "enum"));
        }
        for place in places {
            if tree.str(place) == Some(old) {
                tree.set_text(place, new);
            }
        }
    }
    let may_refuse =
        |schema: Id| admits(tree, schema, old) && !admits(tree, schema, new) || has_unread_pattern(tree, schema);
    (!schemas_at(tree, path)?.into_iter().any(may_refuse)).then_some(())
}

fn has_unread_pattern(tree: &Tree, schema: Id) -> bool {
    tree.str_at(schema, "pattern")
        .is_some_and(|pattern| Regex::new(pattern).is_err())
}

/// For the value at `path`, which is `fragment` of an object. `None` if the schema cannot follow.
pub fn migrate(tree: &mut Tree, path: &[String], fragment: Fragment) -> Option<()> {
    if let Some(schema) = own_schema_at(tree, path) {
        migrate_node(tree, schema, fragment)?;
    }
    check(tree, &schemas_at(tree, path)?, fragment, &mut Vec::new())
}

/// `None` if any of the schemas of `fragment`, or of those below, names a field that moves, forbids a new one, or
/// is not understood.
fn check(tree: &Tree, schemas: &[Id], fragment: Fragment, above: &mut Vec<Id>) -> Option<()> {
    let schemas: Vec<Id> = schemas
        .iter()
        .copied()
        .filter(|schema| !above.contains(schema))
        .collect();
    if schemas.is_empty() || fragment.path.len() > MAX_DEPTH {
        return Some(());
    }
    let own_key = fragment.path.last().map_or("", String::as_str);
    let mut keys: Vec<&str> = Vec::new();
    for &schema in &schemas {
        if !allows_new_shape(tree, schema, own_key) || !forbidden_defaults(tree, schema, fragment)?.is_empty() {
            return None;
        }
        keys.extend(tree.strings_at(schema, "required"));
        if let Some(properties) = tree.get(schema, "properties") {
            keys.extend(tree.entries(properties).into_iter().map(|slot| tree.key(slot)));
        }
        if tree.get(schema, "items").is_some() {
            keys.push("");
        }
    }
    for (key, default) in added_defaults(fragment).unwrap_or_default() {
        let takes_it = |schema: Id| default.as_str().is_none_or(|text| admits(tree, schema, text));
        if !schemas_below(tree, &schemas, &key)?.into_iter().all(takes_it) {
            return None;
        }
    }
    keys.sort_unstable();
    keys.dedup();
    above.extend(&schemas);
    for key in keys {
        let path = [fragment.path, &[key.to_owned()]].concat();
        let field = Fragment {
            path: &path,
            ..fragment
        };
        if !key.is_empty() && !destinations(field).is_empty() {
            return None;
        }
        check(tree, &schemas_below(tree, &schemas, key)?, field, above)?;
    }
    above.truncate(above.len() - schemas.len());
    Some(())
}

/// `schema` describes `fragment`.
fn migrate_node(tree: &mut Tree, schema: Id, fragment: Fragment) -> Option<()> {
    if fragment.path.len() > MAX_DEPTH {
        return Some(());
    }
    let schema = through_own_reference(tree, schema);
    let below = |key: &str| [fragment.path, &[key.to_owned()]].concat();
    if let Some(items) = tree.get(schema, "items") {
        migrate_node(
            tree,
            items,
            Fragment {
                path: &below(""),
                ..fragment
            },
        )?;
    }
    let Some(properties) = tree.get(schema, "properties") else {
        return Some(());
    };
    for slot in tree.entries(properties) {
        let path = below(tree.key(slot));
        let field = Fragment {
            path: &path,
            ..fragment
        };
        migrate_node(tree, tree.value(slot), field)?;
        move_property(tree, schema, slot, &destinations(field))?;
    }
    allow_defaults(tree, schema, properties, fragment)
}

/// Where a field goes below its parent's new place. A port that was a number or a name goes to two.
fn destinations(field: Fragment) -> Vec<Vec<String>> {
    let moved = |path: &[String], sample: &Value| {
        Fragment {
            path,
            is_whole: false,
            ..field
        }
        .moved(sample)
        .ok()
        .flatten()
    };
    let (parent, key) = field.path.split_at(field.path.len().saturating_sub(1));
    let Some(parent) = moved(parent, &json!({})) else {
        return Vec::new();
    };
    let mut destinations: Vec<Vec<String>> = Vec::new();
    for path in [json!(1), json!("name")]
        .iter()
        .filter_map(|sample| moved(field.path, sample))
    {
        if let Some(below) = path.strip_prefix(&parent[..])
            && below != key
            && !destinations.iter().any(|known| known == below)
        {
            destinations.push(below.to_vec());
        }
    }
    destinations
}

fn move_property(tree: &mut Tree, schema: Id, slot: Id, destinations: &[Vec<String>]) -> Option<()> {
    let properties = tree.get(schema, "properties")?;
    let key = tree.key(slot).to_owned();
    for destination in destinations {
        let (name, parents) = destination.split_last()?;
        let mut holder = properties;
        for parent in parents {
            let object = tree.ensure_map(holder, parent, Place::Before(&key))?;
            tree.set(object, "type", &json!("object"), Place::End);
            holder = tree.ensure_map(object, "properties", Place::End)?;
        }
        let moved = if destinations.len() > 1 {
            tree.build_entry(
                name,
                &json!({"type": if name == "name" { "string" } else { "integer" }}),
            )
        } else {
            slot
        };
        tree.remove_slot(properties, slot);
        tree.rename(moved, name);
        tree.insert(holder, moved, Place::End);
        rename_required(tree, schema, &key, destination.first()?);
    }
    Some(())
}

/// A schema that forbids other fields must learn of those that the migration adds.
fn allow_defaults(tree: &mut Tree, schema: Id, properties: Id, fragment: Fragment) -> Option<()> {
    for key in forbidden_defaults(tree, schema, fragment)? {
        tree.set(properties, &key, &json!({}), Place::End);
    }
    Some(())
}

/// The fields that the migration adds and the schema has no room for.
fn forbidden_defaults(tree: &Tree, schema: Id, fragment: Fragment) -> Option<Vec<String>> {
    let allows_others = tree
        .get(schema, "additionalProperties")
        .and_then(|others| tree.bool(others));
    if allows_others != Some(false) {
        return Some(Vec::new());
    }
    let is_listed = |key: &str| {
        tree.get(schema, "properties")
            .is_some_and(|listed| tree.get(listed, key).is_some())
    };
    let added = added_defaults(fragment)?.into_iter().map(|(key, _)| key);
    Some(added.filter(|key| !is_listed(key)).collect())
}

/// The fields that the migration gives an empty map.
fn added_defaults(fragment: Fragment) -> Option<Map<String, Value>> {
    let mut scratch = Tree::parse("").ok()?;
    let slot = scratch.build_entry("sample", &json!({}));
    let whole = Fragment {
        is_whole: true,
        ..fragment
    };
    whole.rewrite(&mut scratch, slot, &mut Proposal::safe()).ok()?;
    Some(
        scratch
            .data(scratch.value(slot))?
            .as_object()
            .cloned()
            .unwrap_or_default(),
    )
}

fn rename_required(tree: &mut Tree, schema: Id, old: &str, new: &str) {
    let Some(list) = tree.get(schema, "required") else {
        return;
    };
    let Some(slot) = tree
        .slots(list)
        .iter()
        .copied()
        .find(|slot| tree.str(tree.value(*slot)) == Some(old))
    else {
        return;
    };
    if tree.strings_at(schema, "required").contains(&new) {
        tree.remove_slot(list, slot);
    } else {
        tree.set_text(tree.value(slot), new);
    }
}
