//! The objects of a rendered manifest, as Helm must look each of them up.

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

/// The objects for which `is_wanted` holds, given their version and kind. Other documents are seldom parsed.
pub fn list(manifest: &str, is_wanted: impl Fn(&str, &str) -> bool) -> Vec<Listed> {
    let mut listed = Vec::new();
    for span in yaml::documents(manifest) {
        let document = &manifest[span.clone()];
        if yaml::plain_value(document, "apiVersion")
            .zip(yaml::plain_value(document, "kind"))
            .is_some_and(|(api, kind)| !kind.ends_with("List") && !is_wanted(api, kind))
        {
            continue;
        }
        let Ok(tree) = Tree::parse(document) else { continue };
        let is_top = |object: &Object| {
            tree.keys_above(object.node)
                .iter()
                .all(|key| matches!(*key, "items" | ""))
                && !(object.kind.ends_with("List") && tree.get(object.node, "items").is_some())
        };
        for (object, _) in rules::find_objects(&tree)
            .objects
            .into_iter()
            .filter(|(object, _)| is_top(object) && is_wanted(&object.api, &object.kind))
        {
            let namespace = tree.str_at(object.node, "metadata.namespace").map(str::to_owned);
            listed.push(Listed {
                api: object.api,
                kind: object.kind,
                name: object.name.unwrap_or_default(),
                namespace,
                document: span.clone(),
                node: object.node,
            });
        }
    }
    listed
}
