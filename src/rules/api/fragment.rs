//! Part of an object that is written somewhere else: in a values file, or as the value of a JSON patch.
//!
//! The part is hung below made-up parents, so the same rules rewrite it. Where it hangs afterwards says where
//! its path has moved, which is how pointers follow the fields that they name.

use super::rewrite::{Attempt, Rewrite, Verdict, blocked};
use super::{Route, rewrite_body};
use crate::rules::{Context, Shape};
use crate::syntax::yaml::{Id, Tree};

pub struct Fragment<'f> {
    pub api: &'f str,
    pub kind: &'f str,
    /// The keys from the object down to the part. An index, `-` or `""` stands for a list item.
    pub path: &'f [String],
    /// The part is all that is at that path, so what it lacks is absent.
    pub whole: bool,
}

fn is_index(key: &str) -> bool {
    key == "-" || key.bytes().all(|byte| byte.is_ascii_digit())
}

/// The slots that lead from `node` down to the one whose value is `wanted`.
fn find(tree: &Tree, node: Id, wanted: &dyn Fn(Id) -> bool, depth: usize) -> Option<Vec<Id>> {
    tree.slots(node).iter().filter(|_| depth > 0).find_map(|&slot| {
        let mut trail = if wanted(slot) {
            Vec::new()
        } else {
            find(tree, tree.value(slot), wanted, depth - 1)?
        };
        trail.insert(0, slot);
        Some(trail)
    })
}

impl Fragment<'_> {
    /// Rewrites the value of `slot`. Returns its new path; `None` if the field is gone.
    pub fn rewrite<'c>(
        &self,
        cx: &Context<'c>,
        tree: &mut Tree,
        slot: Id,
        route: Option<&Route<'c>>,
    ) -> (Verdict, Attempt<Option<Vec<String>>>) {
        let value = tree.value(slot);
        let (mut object, mut parents, mut stand_in) = (value, Vec::new(), None);
        for key in self.path.iter().rev() {
            let inner = if is_index(key) {
                tree.new_item(object)
            } else {
                tree.new_entry(key, object)
            };
            object = if is_index(key) {
                tree.new_list(Vec::new())
            } else {
                tree.new_map(Vec::new())
            };
            tree.set_new_slots(object, vec![inner]);
            stand_in = stand_in.or(Some(inner));
            parents.push(object);
        }
        let mut rw = Rewrite::new(cx, tree, object, self.kind);
        rw.scope.shape = Shape::Whole;
        rw.forget_partial();
        parents
            .into_iter()
            .chain((!self.whole).then_some(value))
            .for_each(|map| rw.mark_partial(map));
        let outcome = rewrite_body(cx, &mut rw, self.api, route).1;
        let verdict = rw.verdict;
        let Some(stand_in) = stand_in else {
            return (verdict, outcome.map(|()| Some(Vec::new())));
        };
        if tree.value(stand_in) != value {
            tree.set_value(slot, tree.value(stand_in));
        }
        let trail = find(tree, object, &|other| other == stand_in, self.path.len() + 4);
        (
            verdict,
            outcome.and_then(|()| trail.map(|trail| self.path_of(tree, &trail)).transpose()),
        )
    }

    fn path_of(&self, tree: &Tree, trail: &[Id]) -> Attempt<Vec<String>> {
        let mut indices = self.path.iter().filter(|key| is_index(key));
        let keys = trail.iter().map(|slot| match tree.key_node(*slot) == *slot {
            true => indices.next().cloned(),
            false => Some(tree.key(*slot).to_owned()),
        });
        keys.collect::<Option<_>>().map_or_else(
            || {
                blocked(format!(
                    "`{}` becomes part of a list, where its place is not known.",
                    self.path.join(".")
                ))
            },
            Ok,
        )
    }

    /// Whether the move writes old defaults into this part, so that even an empty one changes.
    pub fn gains_defaults<'c>(&self, cx: &Context<'c>, route: Option<&Route<'c>>) -> bool {
        let Ok(mut tree) = Tree::parse("") else { return false };
        let slot = tree.build_entry("sample", &serde_json::json!({}));
        self.rewrite(cx, &mut tree, slot, route).1.is_ok() && !tree.is_empty(tree.value(slot))
    }

    /// The new path of a field whose value is not at hand.
    pub fn moved<'c>(
        &self,
        cx: &Context<'c>,
        route: Option<&Route<'c>>,
        sample: &serde_json::Value,
    ) -> Attempt<Option<Vec<String>>> {
        let Ok(mut tree) = Tree::parse("") else { return Ok(None) };
        let slot = tree.build_entry("sample", sample);
        self.rewrite(cx, &mut tree, slot, route).1
    }
}
