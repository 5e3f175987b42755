//! The journal of changes, which lets a rule try one and take it back, and tells the printer what to write.

use hashbrown::HashMap;

use super::tree::{Change, Id, Kind, Tree};

/// A point to roll back to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub(super) usize);

/// A changed tree as it was parsed.
pub(super) struct Originals<'o, 't> {
    tree: &'o Tree<'t>,
    /// What each changed node was before its first change.
    kinds: HashMap<Id, &'o Kind<'t>>,
    dirty: Vec<bool>,
}

impl<'o, 't> Originals<'o, 't> {
    pub fn was(&self, id: Id) -> &'o Kind<'t> {
        if self.is_clean(id) {
            return self.tree.kind(id);
        }
        self.kinds.get(&id).copied().unwrap_or(self.tree.kind(id))
    }

    /// Whether the node itself has changed, rather than something in it.
    pub fn is_changed(&self, id: Id) -> bool {
        self.kinds.contains_key(&id)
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

    pub fn roll_back(&mut self, mark: Mark) {
        for change in self.journal.drain(mark.0..).rev() {
            self.nodes[change.node.index()].kind = change.before;
        }
    }

    pub fn is_changed(&self) -> bool {
        !self.journal.is_empty()
    }

    pub(super) fn replace(&mut self, id: Id, kind: Kind<'t>) {
        let before = std::mem::replace(&mut self.node_mut(id).kind, kind);
        self.journal.push(Change { node: id, before });
        self.adopt(id);
    }

    pub(super) fn originals(&self) -> Originals<'_, 't> {
        let newest_first = self.journal.iter().rev();
        Originals {
            tree: self,
            kinds: newest_first.map(|change| (change.node, &change.before)).collect(),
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
