//! The objects of a rendered manifest, as Helm must look each of them up.

use crate::rules::{self, FoundObject};
use crate::syntax::text::Span;
use crate::syntax::yaml::{self, Id, Tree};

#[derive(Clone, Debug)]
pub struct Listed {
    pub api: String,
    pub kind: String,
    pub name: Option<String>,
    pub namespace: Option<String>,
    pub document: Span,
    /// `None` if the document does not parse.
    pub node: Option<Id>,
}

impl Listed {
    pub fn describe(&self) -> String {
        rules::describe_object(&self.api, &self.kind, self.name.as_deref())
    }

    pub fn has_kind_and_name_of(&self, other: &Self) -> bool {
        self.kind == other.kind && self.name == other.name
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.has_kind_and_name_of(other) && self.api == other.api
    }
}

#[derive(Clone, Default)]
pub struct Inventory {
    pub objects: Vec<Listed>,
    /// Of some document, not even the version and the kind can be read.
    pub has_unknown: bool,
}

impl Inventory {
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty() && !self.has_unknown
    }
}

pub fn all(manifest: &str) -> Inventory {
    list(manifest, |_, _| true)
}

/// The objects for which `is_wanted` holds, given their version and kind. Other documents are seldom parsed.
pub fn list(manifest: &str, is_wanted: impl Fn(&str, &str) -> bool) -> Inventory {
    let mut inventory = Inventory::default();
    for span in yaml::documents(manifest) {
        let document = &manifest[span.clone()];
        let kind = yaml::plain_value(document, "kind").filter(|kind| !kind.ends_with("List"));
        let heading = yaml::plain_value(document, "apiVersion").zip(kind);
        if heading.is_some_and(|(api, kind)| !is_wanted(api, kind)) {
            continue;
        }
        match (Tree::parse(document), heading) {
            (Ok(tree), _) => inventory.objects.extend(objects_of(&tree, &span, &is_wanted)),
            // Helm's parser takes more than this one does, and then looks the object up all the same.
            (Err(_), Some((api, kind))) => inventory.objects.push(Listed {
                api: api.to_owned(),
                kind: kind.to_owned(),
                name: None,
                namespace: None,
                document: span,
                node: None,
            }),
            (Err(_), None) => inventory.has_unknown = true,
        }
    }
    inventory
}

fn objects_of(tree: &Tree, document: &Span, is_wanted: impl Fn(&str, &str) -> bool) -> Vec<Listed> {
    let mut listed = Vec::new();
    for FoundObject { object, .. } in rules::find_objects(tree) {
        if object.is_looked_up(tree) && is_wanted(&object.api, &object.kind) {
            listed.push(Listed {
                namespace: tree.str_at(object.node, "metadata.namespace").map(str::to_owned),
                api: object.api,
                kind: object.kind,
                name: object.name,
                document: document.clone(),
                node: Some(object.node),
            });
        }
    }
    listed
}
