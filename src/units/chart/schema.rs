//! Keeps `values.schema.json` in step with values that were migrated.

use serde_json::{Value, json};

use crate::diagnostic::Proposal;
use crate::rules::convert::Fragment;
use crate::syntax::yaml::{Id, Place, Tree};

/// The schema of the value at a path, through local `$ref`s.
fn schema_at(tree: &Tree, path: &[String]) -> Option<Id> {
    let mut schema = tree.root();
    for key in path {
        schema = if key.is_empty() {
            tree.get(schema, "items")?
        } else {
            tree.get(tree.get(schema, "properties")?, key)?
        };
        if let Some(pointer) = tree
            .str_at(schema, "$ref")
            .and_then(|pointer| pointer.strip_prefix("#/"))
        {
            schema = pointer
                .split('/')
                .try_fold(tree.root(), |node, key| tree.get(node, key))?;
        }
    }
    Some(schema)
}

/// For a value whose default goes from `old` to `new`.
pub fn replace_value(tree: &mut Tree, path: &[String], old: &str, new: &str) {
    let Some(schema) = schema_at(tree, path) else {
        return;
    };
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

/// For the value at `path`, which is `fragment` of an object. `None` if the schema cannot follow.
pub fn migrate(tree: &mut Tree, path: &[String], fragment: Fragment) -> Option<()> {
    match schema_at(tree, path) {
        Some(schema) => migrate_node(tree, schema, fragment),
        None => Some(()),
    }
}

/// `schema` describes `fragment`.
fn migrate_node(tree: &mut Tree, schema: Id, fragment: Fragment) -> Option<()> {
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
    if tree
        .get(schema, "additionalProperties")
        .and_then(|others| tree.bool(others))
        != Some(false)
    {
        return Some(());
    }
    let mut scratch = Tree::parse("").ok()?;
    let slot = scratch.build_entry("sample", &json!({}));
    Fragment {
        is_whole: true,
        ..fragment
    }
    .rewrite(&mut scratch, slot, &mut Proposal::safe())
    .ok()?;
    for added in scratch.entries(scratch.value(slot)) {
        if tree.get(properties, scratch.key(added)).is_none() {
            tree.set(properties, scratch.key(added), &json!({}), Place::End);
        }
    }
    Some(())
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
