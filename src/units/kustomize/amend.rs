//! The changes that a move calls for outside the object's own document.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::followers::{Follower, PatchBody};
use super::layer::Spot;
use super::model::{FollowerId, Model, ResourceId};
use crate::diagnostic::{Position, Proposal};
use crate::rules::convert::{Attempt, Blocked, Conversion, Patch, blocked, edit_documents};
use crate::settings::Target;
use crate::syntax::yaml::{Id, Mark, Place, Tree};
use crate::units::document::OpenDocuments;
use crate::units::draft::Owners;

const UNREADABLE: &str = "The patch cannot be read.";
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
        follower: FollowerId,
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

    fn tree_to_change(&mut self, spot: Spot) -> Attempt<&mut Tree<'t>> {
        self.tree(spot).ok_or_else(|| Blocked(UNREADABLE.to_owned()))
    }

    /// Runs `change` on the node of a patch, or on its document in the text that the node holds.
    fn change_patch(&mut self, patch: &PatchBody, mut change: impl FnMut(&mut Tree, Id) -> Attempt) -> Attempt {
        let node = patch.spot.node;
        let tree = self.tree_to_change(patch.spot)?;
        let Some(text) = tree.str(node) else {
            return change(tree, node);
        };
        let mut numbers = 0..;
        let changed = edit_documents(text, |inner| {
            if numbers.next() == Some(patch.number) {
                change(inner, inner.root())?;
            }
            Ok(())
        })?;
        tree.set_text(node, &changed);
        Ok(())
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
        if follower.is_unread {
            return blocked(UNREADABLE);
        }
        if let Some(body) = &follower.patch {
            self.change_patch(body, |tree, node| patch.convert(tree, node, proposal))?;
        }
        if let Some(target) = follower.target {
            let tree = self.tree_to_change(target)?;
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
                let object = &model[*resource].object;
                let target = json!({"kind": object.kind, "name": object.name});
                add_selector_patch(self.tree_to_change(*root)?, root.node, &target);
                Ok(())
            }
            Amendment::Unset { follower, parents, key } => {
                let Some(patch) = &model[*follower].follower.patch else {
                    return blocked(UNREADABLE);
                };
                self.change_patch(patch, |tree, root| {
                    unset(tree, root, parents, key);
                    Ok(())
                })
            }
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
