//! The changes that a move calls for outside the object's own document.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::compare::FieldPath;
use super::followers::{Follower, PatchBody};
use super::layer::Spot;
use super::merge::replace_directive;
use super::model::{FollowerId, Model, ResourceId};
use super::operations::pointer_to;
use crate::diagnostic::{Position, Proposal};
use crate::rules::convert::{Attempt, Blocked, Conversion, Patch, blocked, edit_documents};
use crate::settings::Target;
use crate::syntax::yaml::{Id, Mark, Place, Tree};
use crate::units::document::OpenDocuments;
use crate::units::draft::Owners;

const UNREADABLE: &str = "The patch cannot be read.";
const KEEP_SELECTOR: &str = "# The selector is immutable, and here it has only ever held this kustomization's labels.\n\
    - op: remove\n  path: /spec/selector\n";

pub struct Amendment<'c> {
    pub change: Change<'c>,
    rewritten: Rewritten,
}

/// What a change made of a patch in a string. An amendment is tried out and then made in each attempt, and to parse,
/// print and check that string is most of its cost.
type Rewritten = OnceCell<RewrittenText>;

struct RewrittenText {
    old: String,
    new: String,
}

impl Change<'_> {
    /// The follower that it changes.
    pub fn follower(&self) -> Option<FollowerId> {
        match self {
            Self::Convert { follower, .. }
            | Self::Unset { follower, .. }
            | Self::SetSelector { follower, .. }
            | Self::KeepReplacing { follower, .. } => Some(*follower),
            Self::DropSelector { .. } => None,
        }
    }
}

impl<'c> From<Change<'c>> for Amendment<'c> {
    fn from(change: Change<'c>) -> Self {
        Self {
            change,
            rewritten: OnceCell::new(),
        }
    }
}

pub enum Change<'c> {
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
    /// A patch that changes a pod's labels writes out the selector that the old version made of them. A label that
    /// it takes out is null.
    SetSelector {
        follower: FollowerId,
        labels: Map<String, Value>,
    },
    /// A merge patch goes on replacing the list at `path`, which the new version would merge.
    KeepReplacing { follower: FollowerId, path: FieldPath },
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

    /// One that can be taken back by itself.
    pub fn nested(&mut self) -> Transaction<'_, 't> {
        Transaction::new(self.open)
    }

    pub fn tree(&mut self, spot: Spot) -> Option<&mut Tree<'t>> {
        let tree = &mut self.open.open(spot.document)?.tree;
        self.marks.entry(spot.document).or_insert(tree.mark());
        Some(tree)
    }

    pub fn tree_to_change(&mut self, spot: Spot) -> Attempt<&mut Tree<'t>> {
        self.tree(spot).ok_or_else(|| Blocked(UNREADABLE.to_owned()))
    }

    /// Runs `change` on the node of a patch, or on its document in the text that the node holds.
    pub fn edit_patch(&mut self, patch: &PatchBody, change: impl FnMut(&mut Tree, Id) -> Attempt) -> Attempt {
        self.change_patch(patch, &Rewritten::new(), change)
    }

    /// The same for a change that is made again and again.
    fn change_patch(
        &mut self,
        patch: &PatchBody,
        rewritten: &Rewritten,
        mut change: impl FnMut(&mut Tree, Id) -> Attempt,
    ) -> Attempt {
        let node = patch.spot.node;
        let tree = self.tree_to_change(patch.spot)?;
        let Some(text) = tree.str(node) else {
            return change(tree, node);
        };
        if let Some(known) = rewritten.get().filter(|known| known.old == text) {
            tree.set_text(node, &known.new);
            return Ok(());
        }
        let mut numbers = 0..;
        let changed = edit_documents(text, |inner| {
            if numbers.next() == Some(patch.number) {
                change(inner, inner.root())?;
            }
            Ok(())
        })?;
        rewritten.get_or_init(|| RewrittenText {
            old: text.to_owned(),
            new: changed.clone(),
        });
        tree.set_text(node, &changed);
        Ok(())
    }

    /// How far the documents of a follower's entry and patch have been changed.
    pub fn progress(&mut self, follower: &Follower) -> Vec<Option<Mark>> {
        follower.spots().map(|spot| Some(self.tree(spot)?.mark())).collect()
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
        self.convert_once(follower, patch, &Rewritten::new(), proposal)
    }

    fn convert_once(
        &mut self,
        follower: &Follower,
        patch: &Patch,
        rewritten: &Rewritten,
        proposal: &mut Proposal,
    ) -> Attempt {
        if follower.is_unread {
            return blocked(UNREADABLE);
        }
        if let Some(body) = &follower.patch {
            self.change_patch(body, rewritten, |tree, node| patch.convert(tree, node, proposal))?;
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
        let Amendment { change, rewritten } = amendment;
        let body_of = |follower: &FollowerId| {
            model[*follower]
                .follower
                .patch
                .as_ref()
                .ok_or_else(|| Blocked(UNREADABLE.to_owned()))
        };
        match change {
            Change::Convert {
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
                self.convert_once(&model[*follower].follower, &patch, rewritten, proposal)
            }
            Change::DropSelector { root, resource } => {
                let object = &model[*resource].object;
                let target = json!({"kind": object.kind, "name": object.name});
                add_selector_patch(self.tree_to_change(*root)?, root.node, &target);
                Ok(())
            }
            Change::Unset { follower, parents, key } => {
                self.change_patch(body_of(follower)?, rewritten, |tree, root| {
                    unset(tree, root, parents, key);
                    Ok(())
                })
            }
            Change::SetSelector { follower, labels } => {
                self.change_patch(body_of(follower)?, rewritten, |tree, root| {
                    set_selector(tree, root, labels);
                    Ok(())
                })
            }
            Change::KeepReplacing { follower, path } => {
                self.change_patch(body_of(follower)?, rewritten, |tree, root| {
                    keep_replacing(tree, root, path);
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

fn unset(tree: &mut Tree, patch: Id, parents: &[String], key: &str) {
    if let Some(parent) = tree.at(patch, &parents.join(".")) {
        tree.set(parent, key, &Value::Null, Place::End);
    } else if tree.is_list(patch) {
        append_once(
            tree,
            patch,
            &json!({"op": "remove", "path": format!("{}/{key}", pointer_to(parents))}),
        );
    }
}

/// The whole selector is written, so that the patch means the same for the old base, as after a killed run.
fn set_selector(tree: &mut Tree, patch: Id, labels: &Map<String, Value>) {
    let mut labels = labels.clone();
    if tree.is_list(patch) {
        labels.retain(|_, value| !value.is_null());
        append_once(
            tree,
            patch,
            &json!({"op": "add", "path": "/spec/selector", "value": {"matchLabels": labels}}),
        );
    } else if let Some(spec) = tree
        .get(patch, "spec")
        .filter(|spec| tree.get(*spec, "selector").is_none())
    {
        tree.set(
            spec,
            "selector",
            &json!({"matchLabels": labels}),
            Place::Before("template"),
        );
    }
}

fn keep_replacing(tree: &mut Tree, patch: Id, path: &[String]) {
    if let Some(list) = tree.at(patch, &path.join(".")).filter(|list| tree.is_list(*list)) {
        append_once(tree, list, &replace_directive());
    }
}

/// Several builds may call for the same item.
pub fn append_once(tree: &mut Tree, list: Id, item: &Value) {
    if tree
        .items(list)
        .into_iter()
        .all(|known| tree.data(known).as_ref() != Some(item))
    {
        let value = tree.build(item);
        let slot = tree.new_item(value);
        tree.insert(list, slot, Place::End);
    }
}
