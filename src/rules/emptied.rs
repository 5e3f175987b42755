//! A map or a list goes with its last entry.

use super::context::{Accepted, Checkpoint, Context};
use super::template::Template;
use crate::syntax::yaml::{Id, Tree};

/// Takes `key` out of `holder` if nothing is left under it.
pub fn drop_if_empty(tree: &mut Tree, holder: Id, key: &str) {
    if tree.get(holder, key).is_some_and(|value| tree.is_empty(value)) {
        tree.take(holder, key);
    }
}

/// Drops what `owners` have emptied, as part of their fixes.
pub fn drop_if_emptied_by(cx: &mut Context, tree: &mut Tree, holder: Id, key: &str, owners: &[Accepted]) {
    // The list of a patch or a drop-in replaces that of its base, which would come back without it.
    let has_base = cx.scope.shape.is_patch() || cx.scope.is_drop_in;
    let hides_base = has_base && tree.get(holder, key).is_some_and(|value| tree.is_list(value));
    if !owners.is_empty() && !hides_base {
        match tree.slot(holder, key) {
            Some(slot) if is_emptied_in_one_arm(cx, tree, slot) => {
                let nothing = tree.new_plain("");
                tree.set_value(slot, nothing);
            }
            _ => drop_if_empty(tree, holder, key),
        }
        cx.own_changes(tree, owners);
    }
}

/// The key of such a map or list stays, for the template's other arms.
fn is_emptied_in_one_arm(cx: &Context, tree: &Tree, slot: Id) -> bool {
    let value = tree.value(slot);
    let is_conditional = |template: &dyn Template| template.has_conditional_entries(tree, value);
    tree.is_empty(value) && cx.template.is_some_and(is_conditional)
}

/// Drops what the fixes since a checkpoint have emptied, as part of them.
pub fn drop_if_emptied_since(cx: &mut Context, tree: &mut Tree, holder: Id, key: &str, since: Checkpoint) {
    let owners = cx.accepted_since(since);
    drop_if_emptied_by(cx, tree, holder, key, &owners);
}
