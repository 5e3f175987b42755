//! Runs the declarative steps of a migration file.

use super::functions;
use super::rewrite::{Attempt, Rewrite, blocked};
use crate::catalog::{Action, FieldPath, Segment, Step};
use crate::syntax::stand_in::Sight;
use crate::syntax::text::wildcard_match;
use crate::syntax::yaml::{Id, Place, Tree};

impl Step {
    /// Whether an object on the new version that this step would change must be half migrated.
    pub fn shows_half_done(&self) -> bool {
        let finds_old_form = match self.action {
            Action::Move { .. } | Action::Remove(_) | Action::MapToList { .. } | Action::Call(_) => true,
            Action::Default { required, .. } => required,
            Action::Replace { .. } | Action::WrapInList(_) | Action::Guard { .. } => false,
        };
        finds_old_form && !self.still_valid
    }
}

/// Whether a node is one of `values`; with none given, whether it says anything at all.
pub fn has_value(tree: &Tree, node: Id, values: &[String]) -> bool {
    let text = tree
        .bool(node)
        .map(|flag| if flag { "true" } else { "false" })
        .or(tree.str(node));
    values.is_empty() && !tree.is_null(node)
        || text.is_some_and(|text| values.iter().any(|value| wildcard_match(value, text)))
}

/// The slots that a path ends in.
fn slots(rw: &mut Rewrite, path: &FieldPath) -> Attempt<Vec<(Id, Id)>> {
    let Some((last, parents)) = path.0.split_last() else {
        return Ok(Vec::new());
    };
    let mut found = Vec::new();
    for parent in rw.select(rw.object, parents)? {
        let slots = match last {
            Segment::Key(key) => rw
                .field(parent, key)
                .map(|_| rw.tree.slot(parent, key).into_iter().collect())?,
            Segment::Items if rw.tree.is_map(parent) => Vec::new(),
            Segment::Items => rw.follow(parent).map(|()| rw.tree.slots(parent).to_vec())?,
            Segment::Values => rw.follow(parent).map(|()| rw.tree.entries(parent))?,
        };
        found.extend(slots.into_iter().map(|slot| (parent, slot)));
    }
    Ok(found)
}

pub fn run(rw: &mut Rewrite, step: &Step) -> Attempt {
    match &step.action {
        Action::Move { path, to } => {
            let (shared, from) = path.split();
            for map in rw.select(rw.object, shared)? {
                rw.relocate(map, &from, &to.split().1)?;
            }
        }
        Action::Remove(path) => {
            for (parent, _) in slots(rw, path)? {
                rw.tree.take(parent, path.last_key().unwrap_or_default());
            }
        }
        Action::Default { required: false, .. } if rw.finishing => {}
        Action::Default {
            path,
            value,
            before,
            required,
        } => {
            let (shared, keys) = path.split();
            let (parents, keys) = if *required {
                (&path.0[..path.0.len() - 1], &keys[keys.len() - 1..])
            } else {
                (shared, &keys[..])
            };
            for map in rw.select(rw.object, parents)? {
                rw.default(map, keys, value, before.as_deref().map_or(Place::End, Place::Before))?;
            }
        }
        Action::Replace { path, values } => {
            for (_, slot) in slots(rw, path)? {
                let old = rw.tree.value(slot);
                if rw.tree.is_dynamic(old) {
                    return blocked(format!(
                        "`{path}` is only known once it is rendered, and some of its values are spelled differently now."
                    ));
                }
                match rw.tree.str(old).and_then(|old| values.get(old)) {
                    Some(serde_json::Value::String(new))
                        if rw.tree.scalar_type(old) == Some(crate::syntax::yaml::Type::String) =>
                    {
                        rw.tree.set_text(old, new)
                    }
                    Some(new) => {
                        let new = rw.tree.build(new);
                        rw.tree.set_value(slot, new);
                    }
                    None => {}
                }
            }
        }
        Action::MapToList { path, key, value } => {
            for (_, slot) in slots(rw, path)? {
                rw.map_to_list(slot, key, value)?;
            }
        }
        Action::WrapInList(path) => {
            for (_, slot) in slots(rw, path)? {
                let value = rw.tree.value(slot);
                if !rw.tree.is_list(value) && !rw.tree.is_null(value) {
                    let list = rw.tree.new_list(vec![value]);
                    rw.tree.set_value(slot, list);
                }
            }
        }
        Action::Guard {
            path,
            values,
            why,
            refuse,
        } => {
            let found = slots(rw, path)?.into_iter().map(|(_, slot)| rw.tree.value(slot));
            let applies =
                |node: Id| has_value(rw.tree, node, values) || rw.tree.is_dynamic(node) || rw.tree.is_open(node);
            if found.into_iter().any(applies) {
                let why = format!("`{path}`: {why}");
                if *refuse {
                    return blocked(why);
                }
                rw.review(why);
            }
        }
        Action::Call(function) => functions::call(*function, rw)?,
    }
    Ok(())
}
