//! The schema that a CustomResourceDefinition gives one version of its kind.

use crate::catalog::schema::{self, Field, Form, Structure};
use crate::syntax::yaml::{Id, Tree};

/// Aliases can make a small text stand for a huge schema. What lies past either limit may be anything.
const MAX_NODES: usize = 200_000;
const MAX_DEPTH: usize = 100;

struct Reader<'r, 't> {
    tree: &'r Tree<'t>,
    /// The server prunes nothing.
    keeps_unknown: bool,
    nodes_left: usize,
}

/// `definition` is the CustomResourceDefinition, and `version` an item of its `versions`, if it has any.
pub fn read(tree: &Tree, definition: Id, version: Option<Id>) -> Option<Structure> {
    let own = version.and_then(|version| tree.at(version, "schema.openAPIV3Schema"));
    let root = own.or_else(|| tree.at(definition, "spec.validation.openAPIV3Schema"))?;
    let is_beta = tree
        .str_at(definition, "apiVersion")
        .is_some_and(|api| api.ends_with("v1beta1"));
    let mut reader = Reader {
        tree,
        keeps_unknown: flag(tree, definition, "spec.preserveUnknownFields").unwrap_or(is_beta),
        nodes_left: MAX_NODES,
    };
    Some(reader.structure(root, true, 0))
}

fn flag(tree: &Tree, map: Id, path: &str) -> Option<bool> {
    tree.bool(tree.at(map, path)?)
}

impl Reader<'_, '_> {
    fn form(&mut self, node: Id, depth: usize) -> Form {
        let tree = self.tree;
        if self.nodes_left == 0 || depth > MAX_DEPTH {
            return Form::Any;
        }
        self.nodes_left -= 1;
        if flag(tree, node, "x-kubernetes-int-or-string") == Some(true) {
            return Form::IntOrString;
        }
        let mut below = |key| tree.get(node, key).map(|inner| Box::new(self.form(inner, depth + 1)));
        match tree.str_at(node, "type") {
            Some("string") => Form::String,
            Some("integer") => Form::Integer,
            Some("number") => Form::Number,
            Some("boolean") => Form::Boolean,
            Some("array") => below("items").map_or(Form::Any, Form::List),
            Some("object") => match below("additionalProperties") {
                Some(values) => Form::Map(values),
                None => {
                    let is_object = flag(tree, node, "x-kubernetes-embedded-resource") == Some(true);
                    Form::Custom(self.structure(node, is_object, depth).into())
                }
            },
            _ => Form::Any,
        }
    }

    /// An object has a version, a kind and metadata, whatever its schema says.
    fn structure(&mut self, node: Id, is_object: bool, depth: usize) -> Structure {
        let tree = self.tree;
        let mut fields = Vec::new();
        if is_object {
            let metadata = schema::read_form("meta.v1.ObjectMeta").unwrap_or(Form::Any);
            fields.push(Field::new("metadata", metadata));
            fields.extend(["apiVersion", "kind"].map(|name| Field::new(name, Form::String)));
        }
        let required = tree.strings_at(node, "required");
        let properties = tree.get(node, "properties").map(|map| tree.entries(map));
        for slot in properties.unwrap_or_default() {
            let (name, property) = (tree.key(slot), tree.value(slot));
            if is_object && matches!(name, "metadata" | "apiVersion" | "kind") {
                continue;
            }
            let mut field = Field::new(name.to_owned(), self.form(property, depth + 1));
            field.is_required = required.contains(&name) && tree.get(property, "default").is_none();
            let listed = tree.strings_at(tree.get(property, "items").unwrap_or(property), "enum");
            field.values = listed.into_iter().map(|value| value.to_owned().into()).collect();
            fields.push(field);
        }
        let mut structure = Structure::new(fields);
        structure.keeps_unknown =
            self.keeps_unknown || flag(tree, node, "x-kubernetes-preserve-unknown-fields") == Some(true);
        structure
    }
}
