//! Keeps `values.schema.json` in step with values that were migrated.

use serde_json::{Value, json};

use crate::rules::Context;
use crate::rules::api::{Fragment, Route};
use crate::syntax::text::Edit;
use crate::syntax::yaml::{Id, Place, Tree};

/// The schema of the value at a path, through local `$ref`s.
fn schema_at(tree: &Tree, path: &[String]) -> Option<Id> {
    let resolve = |node: Id| match tree.str_at(node, "$ref").and_then(|pointer| pointer.strip_prefix("#/")) {
        Some(pointer) => pointer
            .split('/')
            .try_fold(tree.root(), |node, key| tree.get(node, key)),
        None => Some(node),
    };
    path.iter().try_fold(tree.root(), |node, key| {
        resolve(if key.is_empty() {
            tree.get(node, "items")?
        } else {
            tree.get(tree.get(node, "properties")?, key)?
        })
    })
}

/// `None` if the schema cannot be edited.
pub fn replace_value(source: &str, path: &[String], old: &str, new: &str) -> Option<Vec<Edit>> {
    let mut tree = Tree::parse(source).ok()?;
    if let Some(schema) = schema_at(&tree, path) {
        for value in tree
            .items_at(schema, "enum")
            .into_iter()
            .chain(tree.get(schema, "default"))
            .chain(tree.get(schema, "const"))
        {
            if tree.str(value) == Some(old) && !tree.strings_at(schema, "enum").contains(&new)
                || tree.str(value) == Some(old) && tree.key(tree.parent(value)) == "default"
            {
                tree.set_text(value, new);
            }
        }
    }
    tree.verified_edits()
}

/// `None` if the schema cannot be edited.
pub fn migrate<'c>(
    cx: &Context<'c>,
    source: &str,
    path: &[String],
    fragment: &Fragment,
    route: Option<&Route<'c>>,
) -> Option<Vec<Edit>> {
    let mut tree = Tree::parse(source).ok()?;
    if let Some(schema) = schema_at(&tree, path) {
        Schema { cx, fragment, route }.migrate(&mut tree, schema, fragment.path.to_vec())?;
    }
    tree.verified_edits()
}

struct Schema<'s, 'c> {
    cx: &'s Context<'c>,
    fragment: &'s Fragment<'s>,
    route: Option<&'s Route<'c>>,
}

impl Schema<'_, '_> {
    /// Where the field at `path` goes if it holds `sample`, below its parent's new place.
    fn destination(&self, path: &[String], sample: &Value) -> Option<Vec<String>> {
        let moved = |path: &[String], sample: &Value| {
            Fragment {
                path,
                whole: false,
                ..*self.fragment
            }
            .moved(self.cx, self.route, sample)
            .ok()
            .flatten()
        };
        let parent = moved(&path[..path.len() - 1], &json!({}))?;
        Some(moved(path, sample)?.strip_prefix(&parent[..])?.to_vec())
    }

    /// `path` is the place in the object of what `schema` describes.
    fn migrate(&self, tree: &mut Tree, schema: Id, path: Vec<String>) -> Option<()> {
        let below = |key: &str| [&path[..], &[key.to_owned()]].concat();
        if let Some(items) = tree.get(schema, "items") {
            self.migrate(tree, items, below(""))?;
        }
        let Some(properties) = tree.get(schema, "properties") else {
            return Some(());
        };
        for slot in tree.entries(properties) {
            let (key, inner) = (tree.key(slot).to_owned(), tree.value(slot));
            self.migrate(tree, inner, below(&key))?;
            let mut destinations: Vec<Vec<String>> = [json!(1), json!("name")]
                .iter()
                .filter_map(|sample| self.destination(&below(&key), sample))
                .collect();
            destinations.dedup();
            destinations.retain(|destination| *destination != [key.clone()]);
            for destination in &destinations {
                let (name, parents) = destination.split_last()?;
                let mut holder = properties;
                for parent in parents {
                    let object = tree.ensure_map(holder, parent, Place::Before(&key))?;
                    tree.set(object, "type", &json!("object"), Place::End);
                    holder = tree.ensure_map(object, "properties", Place::End)?;
                }
                // A port that was a number or a name is now two fields, each of one type.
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
                rename_required(tree, schema, &key, &destination[0]);
            }
        }
        self.allow_defaults(tree, schema, properties, &path)
    }

    /// A schema that forbids other fields must learn of those that the migration adds.
    fn allow_defaults(&self, tree: &mut Tree, schema: Id, properties: Id, path: &[String]) -> Option<()> {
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
            path,
            whole: true,
            ..*self.fragment
        }
        .rewrite(self.cx, &mut scratch, slot, self.route)
        .1
        .ok()?;
        for added in scratch
            .entries(scratch.value(slot))
            .into_iter()
            .map(|added| scratch.key(added))
        {
            if tree.get(properties, added).is_none() {
                tree.set(properties, added, &json!({}), Place::End);
            }
        }
        Some(())
    }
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
