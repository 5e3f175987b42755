//! Part of an object that is written somewhere else: in a values file, or as the value of a JSON patch.
//!
//! The part is hung below made-up parents, so the same rules rewrite it. Where it hangs afterwards says where
//! its path has moved, which is how pointers follow the fields that they name.

use serde_json::{Map, Value, json};

use super::attempt::{Attempt, blocked};
use super::conversion::Conversion;
use super::rewrite::Rewrite;
use crate::diagnostic::Proposal;
use crate::rules::scope::Scope;
use crate::settings::Target;
use crate::syntax::yaml::{Id, Tree};

/// How many levels a rewrite may add above a field.
const MAX_NESTING: usize = 4;

#[derive(Clone, Copy)]
pub struct Fragment<'f> {
    pub target: Target<'f>,
    pub conversion: &'f Conversion<'f>,
    pub kind: &'f str,
    /// The keys from the object down to the part. An index, `-` or `""` stands for a list item.
    pub path: &'f [String],
    /// The part is all that is at that path, so what it lacks is absent.
    pub is_whole: bool,
}

/// The made-up parents of a part.
struct Scaffold {
    object: Id,
    parents: Vec<Id>,
    /// The slot that holds the part; `None` if the part is the object.
    slot: Option<Id>,
}

impl Scaffold {
    fn build(tree: &mut Tree, path: &[String], part: Id) -> Self {
        let mut scaffold = Self {
            object: part,
            parents: Vec::new(),
            slot: None,
        };
        for key in path.iter().rev() {
            let slot;
            if is_index(key) {
                slot = tree.new_item(scaffold.object);
                scaffold.object = tree.new_list(Vec::new());
            } else {
                slot = tree.new_entry(key, scaffold.object);
                scaffold.object = tree.new_map(Vec::new());
            }
            tree.set_new_slots(scaffold.object, vec![slot]);
            scaffold.slot.get_or_insert(slot);
            scaffold.parents.push(scaffold.object);
        }
        scaffold
    }
}

fn is_index(key: &str) -> bool {
    // kustomize counts a negative one from the end.
    key.strip_prefix('-')
        .unwrap_or(key)
        .bytes()
        .all(|byte| byte.is_ascii_digit())
}

/// The slots that lead from `node` down to `wanted`, that one included.
fn trail_to(tree: &Tree, node: Id, wanted: Id, depth: usize) -> Option<Vec<Id>> {
    let depth_below = depth.checked_sub(1)?;
    for &slot in tree.slots(node) {
        if slot == wanted {
            return Some(vec![slot]);
        }
        if let Some(mut trail) = trail_to(tree, tree.value(slot), wanted, depth_below) {
            trail.insert(0, slot);
            return Some(trail);
        }
    }
    None
}

impl Fragment<'_> {
    /// Rewrites the value of `slot`, and adds any doubts to `proposal`. Returns its new path; `None` if the field
    /// is gone.
    pub fn rewrite(&self, tree: &mut Tree, slot: Id, proposal: &mut Proposal) -> Attempt<Option<Vec<String>>> {
        let part = tree.value(slot);
        let scaffold = Scaffold::build(tree, self.path, part);
        let scope = Scope::default();
        let mut gathered = Proposal::safe();
        let mut rewrite = Rewrite::new(tree, scaffold.object, self.kind, &scope, &mut gathered);
        for parent in scaffold.parents {
            rewrite.mark_partial(parent);
        }
        if !self.is_whole {
            rewrite.mark_partial(part);
        }
        let outcome = self.conversion.apply(self.target.catalog, &mut rewrite).outcome;
        // Remarks are about the whole object, whose own proposal makes them.
        proposal.take_doubts_of(gathered);
        let Some(stand_in) = scaffold.slot else {
            return outcome.map(|()| Some(Vec::new()));
        };
        if tree.value(stand_in) != part {
            tree.set_value(slot, tree.value(stand_in));
        }
        outcome?;
        match trail_to(tree, scaffold.object, stand_in, self.path.len() + MAX_NESTING) {
            Some(trail) => self.path_of(tree, &trail).map(Some),
            None => Ok(None),
        }
    }

    fn path_of(&self, tree: &Tree, trail: &[Id]) -> Attempt<Vec<String>> {
        let mut indices = self.path.iter().filter(|key| is_index(key));
        let mut path = Vec::new();
        for &slot in trail {
            let is_entry = tree.key_node(slot) != slot;
            if is_entry {
                path.push(tree.key(slot).to_owned());
            } else if let Some(index) = indices.next() {
                path.push(index.clone());
            } else {
                let old = self.path.join(".");
                return blocked(format!("`{old}` becomes part of a list, where its place is not known."));
            }
        }
        Ok(path)
    }

    /// The old defaults that the move writes into this part even if it is empty.
    pub fn gained_defaults(&self) -> Option<Map<String, Value>> {
        let mut tree = Tree::parse("").ok()?;
        let slot = tree.build_entry("sample", &json!({}));
        self.rewrite(&mut tree, slot, &mut Proposal::safe()).ok()?;
        match tree.data(tree.value(slot))? {
            Value::Object(defaults) if !defaults.is_empty() => Some(defaults),
            _ => None,
        }
    }

    /// The new path of a field whose value is not at hand.
    pub fn moved(&self, sample: &Value) -> Attempt<Option<Vec<String>>> {
        let Ok(mut tree) = Tree::parse("") else { return Ok(None) };
        let slot = tree.build_entry("sample", sample);
        self.rewrite(&mut tree, slot, &mut Proposal::safe())
    }
}
