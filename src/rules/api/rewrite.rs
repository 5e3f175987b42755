//! One object being rewritten: lookups that know what cannot be seen, and the verdict so far.

use std::collections::HashSet;

use serde_json::Value;

use crate::catalog::{FieldPath, Segment};
use crate::finding::{Finding, Fix};
use crate::rules::{Context, Scope, Shape, Template};
use crate::syntax::stand_in::{Lookup, Sight};
use crate::syntax::yaml::{Id, Place, Tree};

/// Why an object cannot be rewritten, as a sentence for the finding.
#[derive(Debug)]
pub struct Blocked(pub String);

pub type Attempt<T = ()> = Result<T, Blocked>;

pub fn blocked<T>(why: impl Into<String>) -> Attempt<T> {
    Err(Blocked(why.into()))
}

/// What a rewrite has to say for itself.
#[derive(Debug, Default)]
pub struct Verdict {
    /// Reasons why the fix needs a person's judgement.
    pub reviews: Vec<String>,
    pub notes: Vec<String>,
    /// Holes that hold something the rewrite looked for, with the node that each adds to.
    pub holes: Vec<(usize, Id)>,
}

impl Verdict {
    /// Gives a finding the fix that this verdict and the outcome of its rewrite call for.
    pub fn judge(&self, outcome: &Attempt, finding: Finding) -> Finding {
        if let Err(Blocked(why)) = outcome {
            return finding.with_fix(Fix::None).noting(Some(why));
        }
        let noted = self
            .notes
            .iter()
            .fold(finding.with_fix(Fix::Safe), |finding, note| finding.noting(Some(note)));
        self.reviews
            .iter()
            .fold(noted, |finding, why| finding.demoted(Fix::Unsafe, why))
    }
}

pub struct Rewrite<'r, 't> {
    pub tree: &'r mut Tree<'t>,
    pub object: Id,
    pub kind: String,
    /// The version that the current hop starts from.
    pub api: &'r str,
    /// The object is already on the new version: finish its fields, and write no old default.
    pub finishing: bool,
    pub scope: Scope,
    pub template: Option<&'r dyn Template>,
    pub verdict: Verdict,
    /// Maps of which only some entries are in sight.
    partial: HashSet<Id>,
}

impl<'r, 't> Rewrite<'r, 't> {
    pub fn new<'c: 'r>(cx: &Context<'c>, tree: &'r mut Tree<'t>, object: Id, kind: &str) -> Self {
        let mut rewrite = Self {
            tree,
            object,
            kind: kind.to_owned(),
            api: "",
            finishing: false,
            scope: cx.scope.clone(),
            template: cx.template,
            verdict: Verdict::default(),
            partial: HashSet::new(),
        };
        if rewrite.scope.shape == Shape::Patch {
            rewrite.mark_patched(object);
        }
        rewrite
    }

    /// For a merge patch, whatever the document around it is.
    pub fn patching<'c: 'r>(cx: &Context<'c>, tree: &'r mut Tree<'t>, patch: Id, kind: &str) -> Self {
        let mut rewrite = Self::new(cx, tree, patch, kind);
        rewrite.mark_patched(patch);
        rewrite
    }

    /// A patch replaces a list whole, so the items of one are complete. Webhooks are the exception that
    /// rewrites meet: they are merged by name.
    fn mark_patched(&mut self, node: Id) {
        if self.partial.insert(node) {
            for slot in self.tree.entries(node) {
                let value = self.tree.value(slot);
                let merged = if self.tree.key(slot) == "webhooks" {
                    self.tree.items(value)
                } else {
                    vec![value]
                };
                merged.into_iter().for_each(|inner| self.mark_patched(inner));
            }
        }
    }

    pub fn mark_partial(&mut self, map: Id) {
        self.partial.insert(map);
    }

    pub fn forget_partial(&mut self) {
        self.partial.clear();
    }

    pub fn is_supplied(&self, key: &str) -> bool {
        self.scope.supplied.contains(&key)
    }

    pub fn is_partial(&self, map: Id) -> bool {
        self.partial.contains(&map)
    }

    pub fn review(&mut self, why: impl Into<String>) {
        self.verdict.reviews.push(why.into());
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.verdict.notes.push(note.into());
    }

    fn unseen<T>(&self, node: Id) -> Attempt<T> {
        let key = self
            .tree
            .keys_above(node)
            .into_iter()
            .rfind(|key| !key.is_empty())
            .unwrap_or("the object");
        blocked(format!(
            "Part of `{key}` is only known once it is rendered, so it must be changed by hand."
        ))
    }

    /// Notes the holes of a node whose contents matter. Fails on one that does not lead to values.
    pub fn follow(&mut self, node: Id) -> Attempt {
        if self.tree.is_dynamic(node) {
            return self.unseen(node);
        }
        for hole in self.tree.holes_in(node).collect::<Vec<_>>() {
            if self
                .template
                .and_then(|template| template.values_set(hole, ""))
                .is_none()
            {
                return self.unseen(node);
            }
            self.verdict.holes.push((hole, node));
        }
        Ok(())
    }

    /// The value under `key`, if it is in sight.
    pub fn field(&mut self, map: Id, key: &str) -> Attempt<Option<Id>> {
        match self.tree.lookup(map, key) {
            Lookup::Present(value) => Ok(Some(value)),
            Lookup::Absent => Ok(None),
            Lookup::Unknown => self.follow(map).map(|()| None),
        }
    }

    /// Every node that a path leads to from `from`.
    pub fn select(&mut self, from: Id, path: &[Segment]) -> Attempt<Vec<Id>> {
        let mut nodes = vec![from];
        for segment in path {
            let mut next = Vec::new();
            for node in nodes {
                match segment {
                    Segment::Key(key) => next.extend(self.field(node, key)?),
                    Segment::Items => next.extend(self.follow(node).map(|()| self.tree.items(node))?),
                    Segment::Values => next.extend(
                        self.follow(node)
                            .map(|()| self.tree.entries(node))?
                            .into_iter()
                            .map(|slot| self.tree.value(slot)),
                    ),
                }
            }
            // Aliases lead to one node by many ways.
            let mut seen = HashSet::new();
            next.retain(|node| seen.insert(*node));
            nodes = next;
        }
        Ok(nodes)
    }

    /// Every node at a path below the object.
    pub fn each(&mut self, path: &str) -> Attempt<Vec<Id>> {
        self.select(self.object, &FieldPath::of(path).0)
    }

    /// Whether `key` is absent from the finished object, so that a default is ours to write.
    pub fn lacks(&mut self, map: Id, key: &str) -> Attempt<bool> {
        // On its own version, a template that writes a required field only if a value is set is not half migrated.
        let is_conditional = self.finishing
            && self.tree.is_parsed(map)
            && self.template.is_some_and(|template| template.writes_key(key));
        if self.is_partial(map) || self.is_supplied(key) || is_conditional {
            return Ok(false);
        }
        match self.tree.lookup(map, key) {
            Lookup::Present(_) => return Ok(false),
            Lookup::Absent => return Ok(self.tree.is_map(map)),
            Lookup::Unknown => self.follow(map)?,
        }
        let set_by_values = |hole| self.template.and_then(|template| template.values_set(hole, key)) == Some(true);
        if !self.tree.is_map(map) || self.tree.holes_in(map).any(set_by_values) {
            return Ok(false);
        }
        self.review(format!(
            "Values or variables can add `{key}` here too, which would then be written twice."
        ));
        Ok(true)
    }

    /// Writes `value` under the last of `keys` if nothing is there, making the maps on the way.
    pub fn default(&mut self, map: Id, keys: &[&str], value: &Value, place: Place) -> Attempt {
        let Some((key, rest)) = keys.split_first() else {
            return Ok(());
        };
        if let Some(inner) = self.tree.get(map, key) {
            // To a Go program an empty string is a field that was not set.
            if rest.is_empty() && value.is_string() && self.tree.str(inner) == Some("") && !self.tree.is_open(inner) {
                self.tree.set(map, key, value, place);
            }
            return self.default(inner, rest, value, place);
        }
        if self.lacks(map, key)? {
            let nested = rest
                .iter()
                .rev()
                .fold(value.clone(), |value, key| Value::from_iter([(*key, value)]));
            self.tree.set(map, key, &nested, place);
        }
        Ok(())
    }

    /// Moves a field to another path below the same map. The new field takes the old one's place.
    pub fn relocate(&mut self, map: Id, from: &[&str], to: &[&str]) -> Attempt {
        let (Some((key, _)), Some((new_key, new_parents))) = (from.split_last(), to.split_last()) else {
            return Ok(());
        };
        if from.len() > 1 && to.len() > 1 && from[0] == to[0] {
            let inner = self.field(map, from[0])?;
            return inner.map_or(Ok(()), |inner| self.relocate(inner, &from[1..], &to[1..]));
        }
        let mut owners = vec![map];
        for parent in &from[..from.len() - 1] {
            let Some(inner) = self.field(owners[owners.len() - 1], parent)? else {
                return Ok(());
            };
            owners.push(inner);
        }
        let owner = owners[owners.len() - 1];
        let Some(slot) = self.tree.slot(owner, key) else {
            return self.field(owner, key).map(drop);
        };
        let nests_in_itself = to.starts_with(from);
        if nests_in_itself
            && self
                .tree
                .get(self.tree.value(slot), to[from.len().min(to.len() - 1)])
                .is_some()
        {
            return Ok(());
        }
        let mut place = self.tree.index_of(map, from[0]).map_or(Place::End, Place::Index);
        self.tree.take(owner, key);
        for (pair, key) in owners.windows(2).zip(from).rev() {
            if self.tree.is_empty(pair[1]) {
                self.tree.take(pair[0], key);
            }
        }
        let mut destination = map;
        for parent in new_parents {
            let Some(inner) = self.tree.ensure_map(destination, parent, place) else {
                return clash(from, to);
            };
            if self.is_partial(destination) {
                self.partial.insert(inner);
            }
            (destination, place) = (inner, Place::End);
        }
        match self.tree.get(destination, new_key) {
            Some(other) if self.tree.data(other) == self.tree.data(self.tree.value(slot)) => return Ok(()),
            Some(_) => return clash(from, to),
            None => self.tree.take(destination, new_key),
        };
        self.tree.rename(slot, new_key);
        self.tree.insert(destination, slot, place);
        Ok(())
    }

    /// Turns the map in `slot` into a list of `{key_name: KEY, value_name: VALUE}`. Comments follow their entries.
    pub fn map_to_list(&mut self, slot: Id, key_name: &str, value_name: &str) -> Attempt {
        let map = self.tree.value(slot);
        if !self.tree.is_map(map) {
            return if self.tree.is_list(map) {
                Ok(())
            } else {
                self.follow(map)
            };
        }
        self.follow(map)?;
        let mut items = Vec::new();
        for entry in self.tree.entries(map) {
            let name = self.tree.key(entry).to_owned();
            // An entry that came through an alias stays as it is for the anchor's other users.
            let is_own = self.tree.owns_value(slot) && self.tree.parent(entry) == map;
            let Some(entry) = (if is_own { Some(entry) } else { self.tree.copy(entry) }) else {
                return self.unseen(map);
            };
            let name = self.tree.build_entry(key_name, &name.into());
            self.tree.rename(entry, value_name);
            items.push(self.tree.new_map(vec![name, entry]));
        }
        let list = self.tree.new_list(items);
        self.tree.style_like(list, map);
        self.tree.set_value(slot, list);
        Ok(())
    }
}

fn clash(from: &[&str], to: &[&str]) -> Attempt {
    blocked(format!(
        "`{}` becomes `{}`, which already holds something else; keep one of them.",
        from.join("."),
        to.join(".")
    ))
}
