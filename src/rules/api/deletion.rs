//! Fixes that delete an object.

use crate::diagnostic::{Operation, Proposal};
use crate::rules::objects::Object;
use crate::syntax::yaml::Tree;

/// Deletes an object as part of `proposal`. If it is a whole document, a comment that calls it `name` stays.
pub fn delete(tree: &mut Tree, object: &Object, name: &str, proposal: &mut Proposal) {
    let slot = tree.parent(object.node);
    if slot == tree.top() {
        let comment = format!("{name} was here: the cluster no longer has that kind.");
        proposal.operations.push(Operation::DeleteDocument { comment });
    } else {
        tree.remove_slot(tree.parent(slot), slot);
    }
}

/// Whether what is around an object keeps its shape without it.
pub fn can_delete(tree: &Tree, object: &Object) -> bool {
    let slot = tree.parent(object.node);
    if slot == tree.top() {
        !tree.is_flow(object.node)
    } else {
        tree.is_list(tree.parent(slot))
    }
}

/// Whether a fix has taken an object out of the list or map that held it.
pub fn was_taken_out(tree: &Tree, object: &Object) -> bool {
    let slot = tree.parent(object.node);
    slot != tree.top() && !tree.slots(tree.parent(slot)).contains(&slot)
}
