//! The journal of changes, which lets a rule try one and take it back, and tells the printer what to write.

use std::ops::Range;

use hashbrown::HashSet;

use super::key_bits::KeyBits;
use super::tree::{Change, Id, Kind, Tree, Undo};

/// A point to roll back to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(super) usize);

/// A changed tree as it was parsed.
pub(super) struct Originals<'o, 't> {
    tree: &'o Tree<'t>,
    /// By node: what it was before its first change, if it has had one.
    kinds: Vec<Option<&'o Kind<'t>>>,
    dirty: Vec<bool>,
}

impl<'o, 't> Originals<'o, 't> {
    pub fn was(&self, id: Id) -> &'o Kind<'t> {
        self.kinds[id.index()].unwrap_or(self.tree.kind(id))
    }

    /// Whether the node itself has changed, rather than something in it.
    pub fn is_changed(&self, id: Id) -> bool {
        self.kinds[id.index()].is_some()
    }

    /// Whether the node was parsed, and nothing in it has changed.
    pub fn is_clean(&self, id: Id) -> bool {
        self.tree.is_parsed(id) && !self.dirty[id.index()]
    }

    /// Treats a parsed node as if something in it had changed.
    pub fn mark_dirty(&mut self, id: Id) {
        self.tree.mark_dirty(id, &mut self.dirty);
    }
}

impl<'t> Tree<'t> {
    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    /// A copy without any of the changes.
    pub fn as_parsed(&self) -> Self {
        let mut original = self.clone();
        original.roll_back(Mark::default());
        original
    }

    pub fn roll_back(&mut self, mark: Mark) {
        for change in self.journal.drain(mark.0..).rev() {
            change.undo.apply(&mut self.nodes[change.node.index()].kind);
        }
    }

    pub fn is_changed(&self) -> bool {
        !self.journal.is_empty()
    }

    /// Whether a rule has made this node or changed it, rather than something in it.
    pub fn has_changed(&self, id: Id) -> bool {
        !self.is_parsed(id) || self.journal.iter().any(|change| change.node == id)
    }

    /// The node of each change between two marks.
    pub fn changed_in(&self, marks: &Range<Mark>) -> impl Iterator<Item = Id> {
        let changes = self.journal.get(marks.start.0..marks.end.0).unwrap_or_default();
        changes.iter().map(|change| change.node)
    }

    /// The parsed lists that have gained or lost an item.
    pub fn resized_lists(&self) -> HashSet<Id> {
        let resizes = |change: &&Change| match &change.undo {
            Undo::Restore(Kind::Collection { slots, list, .. }) => {
                *list && slots.len() != self.slots(change.node).len()
            }
            Undo::Restore(_) => false,
            Undo::PutBack { .. } => self.is_list(change.node),
        };
        let lists = self.journal.iter().filter(resizes).map(|change| change.node);
        lists.filter(|list| self.is_parsed(*list)).collect()
    }

    pub(super) fn replace(&mut self, id: Id, kind: Kind<'t>) {
        if let Kind::Scalar { text, .. } = &kind {
            self.renamed = self.renamed.with(KeyBits::of(text));
        }
        let before = std::mem::replace(&mut self.node_mut(id).kind, kind);
        self.journal.push(Change {
            node: id,
            undo: Undo::Restore(before),
        });
        self.adopt(id);
    }

    pub(super) fn remove_at(&mut self, collection: Id, index: usize) {
        // Looking further back would cost more than the copy that it saves.
        let mut recent = self.journal.iter().rev().take(self.slots(collection).len());
        if !recent.any(|change| change.node == collection) {
            self.replace(collection, self.kind(collection).clone());
        }
        if let Kind::Collection { slots, .. } = &mut self.node_mut(collection).kind {
            let undo = Undo::PutBack {
                index,
                slot: slots.remove(index),
            };
            self.journal.push(Change { node: collection, undo });
        }
    }

    pub(super) fn originals(&self) -> Originals<'_, 't> {
        let mut kinds = vec![None; self.nodes.len()];
        for change in &self.journal {
            if let Undo::Restore(before) = &change.undo {
                kinds[change.node.index()].get_or_insert(before);
            }
        }
        Originals {
            tree: self,
            kinds,
            dirty: self.dirty(),
        }
    }

    /// For each parsed node, whether it or something that it held has changed.
    pub(super) fn dirty(&self) -> Vec<bool> {
        let mut dirty = vec![false; self.parsed];
        for change in &self.journal {
            if self.is_parsed(change.node) {
                self.mark_dirty(change.node, &mut dirty);
            }
        }
        dirty
    }

    /// Marks a parsed node and those that held it.
    fn mark_dirty(&self, mut id: Id, dirty: &mut [bool]) {
        while !dirty[id.index()] {
            dirty[id.index()] = true;
            id = self.parent(id);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_copied_once_however_many_items_it_loses() {
        let mut tree = Tree::parse("[a, b, c, d, e]").unwrap();
        let list = tree.root();
        let slots = tree.slots(list).to_vec();
        for index in [3, 0, 2] {
            tree.remove_slot(list, slots[index]);
        }
        assert_eq!(tree.slots(list), [slots[1], slots[4]]);
        let copies = tree
            .journal
            .iter()
            .filter(|change| matches!(change.undo, Undo::Restore(_)));
        assert_eq!(copies.count(), 1);
        tree.roll_back(Mark(2));
        assert_eq!(tree.slots(list), [slots[0], slots[1], slots[2], slots[4]]);
    }
}
