//! Makes the schema of a definition that kept unknown fields *structural*, as v1 requires, while it accepts
//! and stores what it did before. The rules are those of `pkg/apiserver/schema` in apiextensions-apiserver.

use hashbrown::HashSet;
use serde_json::json;

use super::go_pattern;
use crate::catalog::parts_of;
use crate::rules::convert::attempt::{Attempt, blocked};
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::emptied::drop_if_empty;
use crate::syntax::stand_in;
use crate::syntax::yaml::{Id, Place, Tree};

pub const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
/// Keywords that refuse nothing in an object's metadata, whose types the server checks itself.
const HARMLESS: [&str; 7] = [
    "description",
    "title",
    "example",
    "externalDocs",
    "type",
    "nullable",
    PRESERVE,
];
/// Fields of the metadata in which a generated schema repeats what the server asks for.
const SERVER_RECORDS: [&str; 2] = ["ownerReferences", "initializers"];
const SERVER_REQUIRES: [&str; 5] = ["apiVersion", "kind", "name", "uid", "pending"];
const SERVER_FORMATS: [&str; 3] = ["date-time", "int32", "int64"];
/// Through aliases a schema can be deeper than any text, and than the stack.
const MAX_DEPTH: usize = 200;
/// The fields that every object has, with their types.
const OWN_FIELDS: [(&str, &str); 3] = [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")];

struct SchemaWalk<'s, 'r, 't> {
    rewrite: &'s mut Rewrite<'r, 't>,
    /// Aliases lead to one node by many ways.
    visited: HashSet<Id>,
}

pub fn make_structural(rewrite: &mut Rewrite, root: Id) -> Attempt {
    require_type(rewrite, root, "the object", "object")?;
    let values = rewrite.tree.get(root, "additionalProperties");
    if values.is_some_and(|values| rewrite.tree.bool(values) != Some(true)) {
        return blocked(
            "v1 forbids `additionalProperties` at the root of a schema; state it for a field such as `spec`.",
        );
    }
    let metadata = rewrite.tree.at(root, "properties.metadata");
    if let Some(metadata) = metadata {
        restrict_only_name(rewrite, metadata)?;
    }
    for (name, own_type) in OWN_FIELDS {
        if let Some(field) = rewrite
            .tree
            .get(root, "properties")
            .and_then(|all| rewrite.tree.get(all, name))
        {
            require_type(rewrite, field, &format!("`{name}`"), own_type)?;
        }
    }
    let names = metadata.and_then(|metadata| rewrite.tree.get(metadata, "properties"));
    let visited = HashSet::from_iter(metadata);
    let mut walk = SchemaWalk { rewrite, visited };
    if let Some(names) = names {
        walk.properties(names, 0)?;
    }
    walk.node(root, 0)
}

fn require_type(rewrite: &mut Rewrite, node: Id, subject: &str, name: &str) -> Attempt {
    default_type(rewrite, node, name)?;
    match rewrite.literal_at(node, "type") {
        Some(other) if other != name => blocked(format!(
            "Its schema gives {subject} the type {other}, and v1 takes only {name}."
        )),
        _ => Ok(()),
    }
}

fn default_type(rewrite: &mut Rewrite, node: Id, name: &str) -> Attempt {
    rewrite.default(node, &["type"], &json!(name), Place::Index(0))
}

/// Of the object's own metadata, v1 lets a schema restrict the name and nothing else.
fn restrict_only_name(rewrite: &mut Rewrite, metadata: Id) -> Attempt {
    let tree = &mut *rewrite.tree;
    let mut loses_rule = false;
    for keyword in keep_only(tree, metadata, &["type", "properties"]) {
        loses_rule |= may_refuse(tree, "", vec![keyword]);
    }
    if let Some(properties) = tree.get(metadata, "properties") {
        for field in keep_only(tree, properties, &["name", "generateName"]) {
            loses_rule |= may_refuse(tree, tree.key(field), tree.entries(tree.value(field)));
        }
        drop_if_empty(tree, metadata, "properties");
    }
    if loses_rule {
        rewrite.add_doubt("v1 allows no rule on `metadata` but for the name, so the others go.");
    }
    for field in rewrite.descend(metadata, parts_of("properties.*"))? {
        default_type(rewrite, field, "string")?;
    }
    Ok(())
}

/// Removes the other entries of a map, and returns them.
fn keep_only(tree: &mut Tree, map: Id, allowed: &[&str]) -> Vec<Id> {
    let mut others = tree.entries(map);
    others.retain(|slot| !allowed.contains(&tree.key(*slot)));
    for &slot in &others {
        tree.remove_slot(map, slot);
    }
    others
}

/// Whether these keywords, for a field of the metadata, may refuse an object that the server would take.
fn may_refuse(tree: &Tree, field: &str, mut keywords: Vec<Id>) -> bool {
    let mut seen = HashSet::new();
    while let Some(keyword) = keywords.pop() {
        let value = tree.value(keyword);
        let is_among = |node: Id, words: &[&str]| tree.str(node).is_some_and(|word| words.contains(&word));
        let is_servers = |name: Id| SERVER_RECORDS.contains(&field) && is_among(name, &SERVER_REQUIRES);
        match tree.key(keyword) {
            _ if !seen.insert(keyword) => {}
            "properties" => {
                for inner in tree.entries(value) {
                    keywords.extend(tree.entries(tree.value(inner)));
                }
            }
            "items" | "additionalProperties" if tree.is_map(value) => keywords.extend(tree.entries(value)),
            "additionalProperties" if tree.bool(value) == Some(true) => {}
            "format" if is_among(value, &SERVER_FORMATS) => {}
            "required" if tree.is_list(value) && tree.items(value).into_iter().all(is_servers) => {}
            other if HARMLESS.contains(&other) => {}
            _ => return true,
        }
    }
    false
}

/// "An integer or a string" has a keyword of its own, beside which only one spelling of the choice may stay.
/// Returns whether the node has that keyword now.
fn mark_int_or_string(tree: &mut Tree, node: Id) -> bool {
    for junctor in ["anyOf", "oneOf"] {
        let only_type = |choice: Id| match tree.slots(choice) {
            [_] => tree.str_at(choice, "type"),
            _ => None,
        };
        let types: Vec<_> = tree.items_at(node, junctor).into_iter().map(only_type).collect();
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

/// Has a node keep what it does not describe.
fn keep_unknown_fields(rewrite: &mut Rewrite, node: Id) -> Attempt {
    let tree = &*rewrite.tree;
    let describes_values = value_schema(tree, node).is_some();
    // A null in a list is never pruned, and the items of a set may not be nullable.
    let holder = tree.parent(tree.parent(node));
    let is_list_item = tree.str_at(holder, "type") == Some("array");
    match tree.str_at(node, "type").unwrap_or_default() {
        "object" if tree.get(node, INT_OR_STRING).and_then(|flag| tree.bool(flag)) == Some(true) => blocked(format!(
            "Its schema has `{INT_OR_STRING}` on an object; delete one of the two."
        )),
        "array" => rewrite.default(node, &["items"], &json!({PRESERVE: true}), Place::After("type")),
        "object" if !describes_values => rewrite.default(node, &[PRESERVE], &json!(true), Place::After("type")),
        // A node with no type took any value; giving it one would refuse objects that are stored today.
        "" if tree.get(node, INT_OR_STRING).is_none() => {
            // It took null too, which v1 prunes unless it is told.
            if rewrite.lacks(node, PRESERVE)? || !is_list_item {
                rewrite.default(node, &["nullable"], &json!(true), Place::Before("properties"))?;
            }
            rewrite.default(node, &[PRESERVE], &json!(true), Place::Before("properties"))
        }
        "" | "object" | "boolean" | "integer" | "number" | "string" => Ok(()),
        other => blocked(format!(
            "Its schema has `type: {other}`, and v1 knows only array, boolean, integer, number, object and string."
        )),
    }
}

/// The schemas of the fields that key a list. They had to be structural already, and may not be nullable.
fn list_keys(tree: &Tree, list: Id) -> Vec<Id> {
    let names = tree.strings_at(list, "x-kubernetes-list-map-keys").into_iter();
    names
        .filter_map(|name| tree.get(tree.at(list, "items.properties")?, name))
        .collect()
}

/// The schema of the values of a map.
fn value_schema(tree: &Tree, node: Id) -> Option<Id> {
    tree.get(node, "additionalProperties")
        .filter(|values| tree.is_map(*values))
}

/// A branch of a schema, and the node outside all junctors that declares what it restricts.
struct Branch {
    node: Id,
    outer: Id,
    /// It stands below a `not`.
    is_negated: bool,
}

impl Branch {
    /// Those directly below `holder`, which is `outer` or one of its branches.
    fn all_of(tree: &Tree, holder: Id, outer: Id, is_negated: bool) -> Vec<Self> {
        let branch = |node, is_negated| Self {
            node,
            outer,
            is_negated,
        };
        let listed = ["allOf", "anyOf", "oneOf"]
            .into_iter()
            .flat_map(|junctor| tree.items_at(holder, junctor));
        let negated = tree.get(holder, "not").map(|node| branch(node, true));
        listed.map(|node| branch(node, is_negated)).chain(negated).collect()
    }
}

impl SchemaWalk<'_, '_, '_> {
    fn node(&mut self, node: Id, depth: usize) -> Attempt {
        let depth = deeper(depth)?;
        if !self.visited.insert(node) {
            return Ok(());
        }
        if !self.rewrite.tree.is_map(node) || self.rewrite.tree.is_open(node) {
            return blocked("Part of its schema is not a plain map of keywords, so it cannot be made structural here.");
        }
        check_pattern(self.rewrite, node)?;
        let tree = &mut *self.rewrite.tree;
        if !mark_int_or_string(tree, node) {
            for branch in Branch::all_of(tree, node, node, false) {
                self.branch(branch, depth)?;
            }
        }
        // Values under `additionalProperties: true` are pruned below their first level.
        let tree = &mut *self.rewrite.tree;
        if tree.get(node, "additionalProperties").and_then(|any| tree.bool(any)) == Some(true) {
            tree.take(node, "additionalProperties");
        }
        keep_unknown_fields(self.rewrite, node)?;
        if let Some(properties) = self.rewrite.tree.get(node, "properties") {
            self.properties(properties, depth)?;
        }
        if let Some(values) = value_schema(self.rewrite.tree, node) {
            self.node(values, depth)?;
        }
        if let Some(items) = self.rewrite.tree.get(node, "items") {
            self.visited.extend(list_keys(self.rewrite.tree, node));
            self.node(items, depth)?;
        }
        Ok(())
    }

    fn properties(&mut self, properties: Id, depth: usize) -> Attempt {
        self.rewrite.follow(properties)?;
        for slot in self.rewrite.tree.entries(properties) {
            if self.rewrite.tree.is_null(self.rewrite.tree.value(slot)) {
                let any = self.rewrite.tree.new_map(Vec::new());
                self.rewrite.tree.set_value(slot, any);
            }
            self.node(self.rewrite.tree.value(slot), depth)?;
        }
        Ok(())
    }

    /// A branch of `allOf`, `anyOf`, `oneOf` or `not` may only restrict fields that are declared outside it.
    fn branch(&mut self, branch: Branch, depth: usize) -> Attempt {
        let depth = deeper(depth)?;
        let Branch {
            node,
            outer,
            is_negated,
        } = branch;
        check_pattern(self.rewrite, node)?;
        let tree = &mut *self.rewrite.tree;
        tree.take(node, "description");
        tree.take(node, "title");
        let own = tree.str_at(node, "type").map(str::to_owned);
        let is_untyped = ["type", INT_OR_STRING].iter().all(|key| tree.get(outer, key).is_none());
        if let Some(own) = own.as_ref().filter(|_| is_untyped && !is_negated) {
            tree.set(outer, "type", &json!(own), Place::Index(0));
            self.rewrite.add_doubt(
                "v1 forbids `type` inside `allOf`, `anyOf` and `oneOf`. The fix states it outside them, where it also \
                 holds for objects that take another branch.",
            );
        }
        let tree = &mut *self.rewrite.tree;
        if own.is_some() && tree.str_at(outer, "type") == own.as_deref() {
            tree.take(node, "type");
        }
        for keyword in ["type", "default", "additionalProperties", "nullable"] {
            if tree.get(node, keyword).is_some() {
                return blocked(format!(
                    "Its schema has `{keyword}` inside `allOf`, `anyOf`, `oneOf` or `not`, which v1 forbids; state \
                     it outside them."
                ));
            }
        }
        if tree.at(node, "properties.metadata").is_some() {
            return blocked(
                "Its schema restricts `metadata` inside `allOf`, `anyOf`, `oneOf` or `not`, which v1 forbids.",
            );
        }
        for inner in declare_inner_branches(tree, &branch) {
            if self.visited.insert(inner.node) {
                self.branch(inner, depth)?;
            }
        }
        Ok(())
    }
}

fn check_pattern(rewrite: &Rewrite, node: Id) -> Attempt {
    let mut patterns = rewrite.texts_at(node, "pattern");
    // In a pattern, a dollar sign starts no variable.
    patterns.retain(|pattern| !stand_in::is_dynamic(&pattern.replace('$', "")));
    match patterns
        .iter()
        .find_map(|pattern| go_pattern::foreign_construct(pattern))
    {
        Some(construct) => blocked(format!(
            "A `pattern` of its schema has {construct}, which Go's regular expressions cannot read, and v1 refuses that."
        )),
        None => Ok(()),
    }
}

fn deeper(depth: usize) -> Attempt<usize> {
    if depth >= MAX_DEPTH {
        return blocked("Its schema is nested too deeply to be made structural here.");
    }
    Ok(depth + 1)
}

/// The branches directly below one. What they restrict is declared outside, if it was not.
fn declare_inner_branches(tree: &mut Tree, branch: &Branch) -> Vec<Branch> {
    let is_negated = branch.is_negated;
    let mut inner = Branch::all_of(tree, branch.node, branch.outer, is_negated);
    if let Some(node) = tree.get(branch.node, "items")
        && let Some(outer) = tree.ensure_map(branch.outer, "items", Place::End)
    {
        inner.push(Branch {
            node,
            outer,
            is_negated,
        });
    }
    let Some(properties) = tree.get(branch.node, "properties") else {
        return inner;
    };
    for slot in tree.entries(properties) {
        let name = tree.key(slot).to_owned();
        if let Some(declared) = tree.ensure_map(branch.outer, "properties", Place::End)
            && let Some(outer) = tree.ensure_map(declared, &name, Place::End)
        {
            inner.push(Branch {
                node: tree.value(slot),
                outer,
                is_negated,
            });
        }
    }
    inner
}
