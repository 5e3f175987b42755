//! The changes that a move calls for outside the object's own document.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::followers::Follower;
use super::layer::Spot;
use super::model::{FollowerId, Model, ResourceId};
use crate::diagnostic::{Position, Proposal};
use crate::rules::convert::{Attempt, Conversion, Patch, edit_documents};
use crate::settings::Target;
use crate::syntax::yaml::{Id, Mark, Place, Tree};
use crate::units::document::OpenDocuments;
use crate::units::draft::Owners;

const KEEP_SELECTOR: &str = "# The selector is immutable, and here it has only ever held this kustomization's labels.\n\
    - op: remove\n  path: /spec/selector\n";

pub enum Amendment<'c> {
    /// A follower is converted as for one of the resources that it picks.
    Convert {
        follower: FollowerId,
        resource: ResourceId,
        conversion: Conversion<'c>,
    },
    /// The kustomization at `root` gets a patch that takes out the selector that the resource gains.
    DropSelector { root: Spot, resource: ResourceId },
    /// A patch takes out the field `key` of the map at `parents`.
    Unset {
        patch: Spot,
        parents: Vec<String>,
        key: String,
    },
}

/// Changes to open documents that are kept or taken back together.
pub struct Transaction<'x, 't> {
    open: &'x mut OpenDocuments<'t>,
    /// Each document that was handed out, as it was then.
    marks: BTreeMap<Position, Mark>,
}

impl<'x, 't> Transaction<'x, 't> {
    pub fn new(open: &'x mut OpenDocuments<'t>) -> Self {
        Self {
            open,
            marks: BTreeMap::new(),
        }
    }

    pub fn tree(&mut self, spot: Spot) -> Option<&mut Tree<'t>> {
        let tree = &mut self.open.open(spot.document)?.tree;
        self.marks.entry(spot.document).or_insert(tree.mark());
        Some(tree)
    }

    /// The start of each document that has changed.
    pub fn changed(&self) -> Vec<Position> {
        let has_changed = |start: &Position, mark: &Mark| {
            self.open
                .get(*start)
                .is_some_and(|document| document.tree.mark() != *mark)
        };
        self.marks
            .iter()
            .filter(|(start, mark)| has_changed(start, mark))
            .map(|(start, _)| *start)
            .collect()
    }

    pub fn commit(self, owners: &Owners) {
        for (start, mark) in self.marks {
            if let Some(document) = self.open.open(start) {
                document.own_since(mark, owners);
            }
        }
    }

    pub fn roll_back(self) {
        for (start, mark) in self.marks {
            if let Some(document) = self.open.open(start) {
                document.tree.roll_back(mark);
            }
        }
    }

    /// Converts a follower's patch, its field paths and its target. Doubts go to `proposal`.
    pub fn convert(&mut self, follower: &Follower, patch: &Patch, proposal: &mut Proposal) -> Attempt {
        if let Some(body) = follower.body()
            && let Some(tree) = self.tree(body)
        {
            patch.convert(tree, body.node, proposal)?;
        }
        if let Some(target) = follower.target
            && let Some(tree) = self.tree(target)
        {
            for path in &follower.paths {
                patch.follow(tree, path.node, path.syntax)?;
            }
            patch.retarget(tree, target.node);
        }
        Ok(())
    }

    pub fn amend(&mut self, model: &Model, target: Target, amendment: &Amendment, proposal: &mut Proposal) -> Attempt {
        match amendment {
            Amendment::Convert {
                follower,
                resource,
                conversion,
            } => {
                let resource = &model[*resource];
                let patch = Patch {
                    target,
                    conversion,
                    kind: &resource.object.kind,
                    base: Some(&resource.data),
                };
                self.convert(&model[*follower].follower, &patch, proposal)
            }
            Amendment::DropSelector { root, resource } => {
                if let Some(tree) = self.tree(*root) {
                    let object = &model[*resource].object;
                    add_selector_patch(tree, root.node, &json!({"kind": object.kind, "name": object.name}));
                }
                Ok(())
            }
            Amendment::Unset { patch, parents, key } => match self.tree(*patch) {
                Some(tree) => in_patch(tree, patch.node, |tree, root| unset(tree, root, parents, key)),
                None => Ok(()),
            },
        }
    }
}

fn add_selector_patch(tree: &mut Tree, kustomization: Id, target: &Value) {
    let target = tree.build_entry("target", target);
    let text = tree.new_literal(KEEP_SELECTOR);
    let patch = tree.new_entry("patch", text);
    let entry = tree.new_map(vec![target, patch]);
    let item = tree.new_item(entry);
    if tree.get(kustomization, "patches").is_none() {
        tree.set(kustomization, "patches", &json!([]), Place::End);
    }
    if let Some(patches) = tree.get(kustomization, "patches") {
        tree.insert(patches, item, Place::Index(0));
    }
}

pub fn pointer_to(keys: &[String]) -> String {
    keys.iter().map(|key| format!("/{key}")).collect()
}

fn unset(tree: &mut Tree, patch: Id, parents: &[String], key: &str) {
    if let Some(parent) = tree.at(patch, &parents.join(".")) {
        tree.set(parent, key, &Value::Null, Place::End);
    } else if tree.is_list(patch) {
        let operation = tree.build(&json!({"op": "remove", "path": format!("{}/{key}", pointer_to(parents))}));
        let item = tree.new_item(operation);
        tree.insert(patch, item, Place::End);
    }
}

/// Runs `change` on the node of a patch, or on the text that the node holds.
fn in_patch(tree: &mut Tree, node: Id, mut change: impl FnMut(&mut Tree, Id)) -> Attempt {
    let Some(text) = tree.str(node) else {
        change(tree, node);
        return Ok(());
    };
    let changed = edit_documents(text, |inner| {
        change(inner, inner.root());
        Ok(())
    })?;
    tree.set_text(node, &changed);
    Ok(())
}
