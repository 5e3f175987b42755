//! Makes the schema of a definition that kept unknown fields *structural*, as v1 requires, while it accepts
//! and stores what it did before. The rules are those of `pkg/apiserver/schema` in apiextensions-apiserver.

use std::collections::HashSet;

use serde_json::json;

use super::rewrite::{Attempt, Rewrite, blocked};
use crate::syntax::yaml::{Id, Place, Tree};

pub const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
const INT_OR_STRING: &str = "x-kubernetes-int-or-string";

struct Schema<'s, 'r, 't> {
    rw: &'s mut Rewrite<'r, 't>,
    /// Aliases lead to one node by many ways.
    visited: HashSet<Id>,
}

pub fn make_structural(rw: &mut Rewrite, root: Id) -> Attempt {
    rw.default(root, &["type"], &json!("object"), Place::Index(0))?;
    let mut schema = Schema {
        rw,
        visited: HashSet::new(),
    };
    let metadata = schema.rw.tree.at(root, "properties.metadata");
    if let Some(metadata) = metadata {
        schema.metadata(metadata)?;
    }
    for key in ["properties.apiVersion", "properties.kind"] {
        if let Some(field) = schema.rw.tree.at(root, key) {
            schema.rw.default(field, &["type"], &json!("string"), Place::Index(0))?;
        }
    }
    schema.node(root)
}

fn branches(tree: &Tree, node: Id) -> Vec<Id> {
    let listed = ["allOf", "anyOf", "oneOf"]
        .into_iter()
        .flat_map(|junctor| tree.items_at(node, junctor));
    listed.chain(tree.get(node, "not")).collect()
}

impl Schema<'_, '_, '_> {
    /// Of the object's own metadata, v1 lets a schema restrict the name and nothing else.
    fn metadata(&mut self, metadata: Id) -> Attempt {
        let tree = &mut *self.rw.tree;
        let mut restricts = tree.get(metadata, "required").is_some();
        let mut keep_only = |tree: &mut Tree, map: Id, allowed: &[&str]| {
            for slot in tree
                .entries(map)
                .into_iter()
                .filter(|slot| !allowed.contains(&tree.key(*slot)))
                .collect::<Vec<_>>()
            {
                tree.walk(tree.value(slot), &mut |inner| {
                    restricts |= matches!(
                        tree.key(inner),
                        "pattern" | "enum" | "maxLength" | "minLength" | "maxProperties" | "minProperties"
                    );
                    true
                });
                tree.remove_slot(map, slot);
            }
        };
        keep_only(tree, metadata, &["type", "properties"]);
        if let Some(properties) = tree.get(metadata, "properties") {
            keep_only(tree, properties, &["name", "generateName"]);
            if tree.is_empty(properties) {
                tree.take(metadata, "properties");
            }
        }
        if restricts {
            self.rw
                .review("v1 allows no rule on `metadata` but for the name, so the others go.");
        }
        self.visited.insert(metadata);
        for field in self
            .rw
            .select(metadata, &crate::catalog::FieldPath::of("properties.*").0)?
        {
            self.rw.default(field, &["type"], &json!("string"), Place::Index(0))?;
        }
        self.rw.default(metadata, &["type"], &json!("object"), Place::Index(0))
    }

    fn node(&mut self, node: Id) -> Attempt {
        if !self.visited.insert(node) {
            return Ok(());
        }
        if !self.rw.tree.is_map(node) || self.rw.tree.is_open(node) {
            return blocked("Part of its schema is not a plain map of keywords, so it cannot be made structural here.");
        }
        if self
            .rw
            .tree
            .str_at(node, "pattern")
            .is_some_and(|pattern| ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|look| pattern.contains(look)))
        {
            return blocked(
                "A `pattern` of its schema looks ahead or behind, which Go's regular expressions cannot, and v1 refuses that.",
            );
        }
        if !self.int_or_string(node) {
            for branch in branches(self.rw.tree, node) {
                self.branch(branch, node)?;
            }
        }
        // Values under `additionalProperties: true` are pruned below their first level.
        if self
            .rw
            .tree
            .get(node, "additionalProperties")
            .is_some_and(|any| self.rw.tree.bool(any) == Some(true))
        {
            self.rw.tree.take(node, "additionalProperties");
        }
        let tree = &*self.rw.tree;
        let values = tree
            .get(node, "additionalProperties")
            .filter(|values| tree.is_map(*values));
        let is_int_or_string = tree.get(node, INT_OR_STRING).is_some();
        match tree.str_at(node, "type").filter(|name| !name.is_empty()) {
            Some("array") => self
                .rw
                .default(node, &["items"], &json!({PRESERVE: true}), Place::After("type"))?,
            Some("object") if values.is_none() => {
                self.rw.default(node, &[PRESERVE], &json!(true), Place::After("type"))?
            }
            // A node with no type took any value; giving it one would refuse objects that are stored today.
            None if !is_int_or_string => {
                self.rw
                    .default(node, &[PRESERVE], &json!(true), Place::Before("properties"))?
            }
            None | Some("object" | "boolean" | "integer" | "number" | "string") => {}
            Some(other) => {
                return blocked(format!(
                    "Its schema has `type: {other}`, and v1 knows only array, boolean, integer, number, object and string."
                ));
            }
        }
        let properties = self.rw.tree.get(node, "properties");
        if let Some(properties) = properties {
            self.rw.follow(properties)?;
        }
        for slot in properties
            .map(|properties| self.rw.tree.entries(properties))
            .unwrap_or_default()
        {
            if self.rw.tree.is_null(self.rw.tree.value(slot)) {
                let any = self.rw.tree.new_map(Vec::new());
                self.rw.tree.set_value(slot, any);
            }
            self.node(self.rw.tree.value(slot))?;
        }
        values
            .into_iter()
            .chain(self.rw.tree.get(node, "items"))
            .try_for_each(|inner| self.node(inner))
    }

    /// "An integer or a string" has a keyword of its own, beside which only one spelling of the choice may stay.
    fn int_or_string(&mut self, node: Id) -> bool {
        let tree = &mut *self.rw.tree;
        for junctor in ["anyOf", "oneOf"] {
            let choices = tree.items_at(node, junctor);
            let only_type = |choice: &Id| tree.str_at(*choice, "type").filter(|_| tree.slots(*choice).len() == 1);
            let types: Vec<_> = choices.iter().map(only_type).collect();
            let is_usual = types == [Some("integer"), Some("string")];
            if (is_usual || types == [Some("string"), Some("integer")]) && tree.get(node, "type").is_none() {
                tree.set(node, INT_OR_STRING, &json!(true), Place::Before(junctor));
                if !is_usual || junctor != "anyOf" {
                    tree.take(node, junctor);
                }
                return true;
            }
        }
        tree.get(node, INT_OR_STRING).is_some()
    }

    /// A branch of `allOf`, `anyOf`, `oneOf` or `not` may only restrict fields that `outer` declares.
    fn branch(&mut self, branch: Id, outer: Id) -> Attempt {
        let tree = &mut *self.rw.tree;
        for remark in ["description", "title"] {
            tree.take(branch, remark);
        }
        if tree
            .str_at(branch, "type")
            .is_some_and(|own| Some(own) == tree.str_at(outer, "type"))
        {
            tree.take(branch, "type");
        }
        if let Some(keyword) = ["type", "default", "additionalProperties", "nullable"]
            .into_iter()
            .find(|key| tree.get(branch, key).is_some())
        {
            return blocked(format!(
                "Its schema has `{keyword}` inside `allOf`, `anyOf`, `oneOf` or `not`, which v1 forbids; state it outside them."
            ));
        }
        let mut pairs: Vec<(Id, Option<Id>)> = branches(tree, branch)
            .into_iter()
            .map(|inner| (inner, Some(outer)))
            .collect();
        pairs.extend(
            tree.get(branch, "items")
                .map(|items| (items, tree.ensure_map(outer, "items", Place::End))),
        );
        for slot in tree
            .get(branch, "properties")
            .map(|properties| tree.entries(properties))
            .unwrap_or_default()
        {
            let name = tree.key(slot).to_owned();
            let declared = tree
                .ensure_map(outer, "properties", Place::End)
                .and_then(|properties| tree.ensure_map(properties, &name, Place::End));
            pairs.push((tree.value(slot), declared));
        }
        for (inner, declared) in pairs {
            if let Some(declared) = declared.filter(|_| self.visited.insert(inner)) {
                self.branch(inner, declared)?;
            }
        }
        Ok(())
    }
}
