//! The objects of a rendered manifest, as Helm must look each of them up.

use crate::rules::FoundObject;
use crate::rules::{self, Object};
use crate::syntax::text::Span;
use crate::syntax::yaml::{self, Id, Tree};

#[derive(Clone, Debug)]
pub struct Listed {
    pub api: String,
    pub kind: String,
    pub name: String,
    pub namespace: Option<String>,
    pub document: Span,
    pub node: Id,
}

impl Listed {
    pub fn describe(&self) -> String {
        format!("{} `{}` ({})", self.kind, self.name, self.api)
    }
}

pub fn all(manifest: &str) -> Vec<Listed> {
    list(manifest, |_, _| true)
}

/// The objects for which `is_wanted` holds, given their version and kind. Other documents are seldom parsed.
pub fn list(manifest: &str, is_wanted: impl Fn(&str, &str) -> bool) -> Vec<Listed> {
    let mut listed = Vec::new();
    for span in yaml::documents(manifest) {
        let document = &manifest[span.clone()];
        if let Some(api) = yaml::plain_value(document, "apiVersion")
            && let Some(kind) = yaml::plain_value(document, "kind")
            && !kind.ends_with("List")
            && !is_wanted(api, kind)
        {
            continue;
        }
        let Ok(tree) = Tree::parse(document) else { continue };
        for FoundObject { object, .. } in rules::find_objects(&tree) {
            if is_looked_up(&tree, &object) && is_wanted(&object.api, &object.kind) {
                listed.push(Listed {
                    namespace: tree.str_at(object.node, "metadata.namespace").map(str::to_owned),
                    api: object.api,
                    kind: object.kind,
                    name: object.name.unwrap_or_default(),
                    document: span.clone(),
                    node: object.node,
                });
            }
        }
    }
    listed
}

/// Helm looks up a document's object or the items of a list, and none that another object holds.
fn is_looked_up(tree: &Tree, object: &Object) -> bool {
    let is_list = object.kind.ends_with("List") && tree.get(object.node, "items").is_some();
    let is_nested = tree
        .keys_above(object.node)
        .iter()
        .any(|key| !matches!(*key, "items" | ""));
    !is_list && !is_nested
}

/// Each object of a document, nested ones too, as its version, kind and name.
pub fn outline(document: &str) -> Vec<String> {
    let Ok(tree) = Tree::parse(document) else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    for FoundObject { object, .. } in rules::find_objects(&tree) {
        lines.push(format!("{} {}\n", object.api, object.label()));
    }
    lines
}
