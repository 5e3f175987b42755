//! One object being rewritten: lookups that know what cannot be seen, and the proposal so far.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};
use serde_json::Value;

use super::attempt::{Attempt, blocked};
use crate::catalog::{PathPart, parts_of};
use crate::diagnostic::Proposal;
use crate::rules::emptied::drop_if_empty;
use crate::rules::limits::Limit;
use crate::rules::scope::Scope;
use crate::rules::template::{Fallback, Filling, Printed, Template};
use crate::syntax::stand_in::{self, Lookup, Sight};
use crate::syntax::yaml::{Id, Place, Style, Tree};

/// A hole that holds something the rewrite looked for.
#[derive(Clone, Copy, Debug)]
pub struct FollowedHole {
    pub number: usize,
    /// The node that it adds to.
    pub node: Id,
}

pub struct Rewrite<'r, 't> {
    pub tree: &'r mut Tree<'t>,
    pub object: Id,
    pub kind: &'r str,
    /// The version that the current hop starts from.
    pub api: &'r str,
    /// The object is already on the new version: finish its fields, and write no old default.
    pub is_finishing: bool,
    pub scope: &'r Scope,
    pub template: Option<&'r dyn Template>,
    pub proposal: &'r mut Proposal,
    pub holes: Vec<FollowedHole>,
    /// By a map with holes, and the new key in it under which fields are gathered.
    writers: HashMap<(Id, String), Writer>,
    /// Maps of which only some entries are in sight.
    partial: HashSet<Id>,
    /// The one field that is to change, and all that holds it. Empty if the whole object is.
    focus: Vec<Id>,
}

/// What prints an entry of a map.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Writer {
    Template,
    Hole(usize),
}

impl<'r, 't> Rewrite<'r, 't> {
    pub fn new(
        tree: &'r mut Tree<'t>,
        object: Id,
        kind: &'r str,
        scope: &'r Scope,
        proposal: &'r mut Proposal,
    ) -> Self {
        let mut rewrite = Self {
            tree,
            object,
            kind,
            api: "",
            is_finishing: false,
            scope,
            template: None,
            proposal,
            holes: Vec::new(),
            writers: HashMap::new(),
            partial: HashSet::new(),
            focus: Vec::new(),
        };
        if scope.shape.is_patch() {
            rewrite.mark_patched(object);
        }
        rewrite
    }

    pub fn in_template(mut self, template: Option<&'r dyn Template>) -> Self {
        self.template = template;
        self
    }

    /// Leaves alone the items and values beside the one that holds `node`.
    pub fn focused_on(mut self, mut node: Id) -> Self {
        while self.tree.parent(node) != node {
            self.focus.push(node);
            node = self.tree.parent(node);
        }
        self
    }

    /// Of the nodes or slots that a wildcard matches, keeps those in focus. If it is elsewhere, all stay.
    pub fn keep_focused<T>(&self, matches: &mut Vec<T>, id: impl Fn(&T) -> Id) {
        if !self.focus.is_empty() && matches.iter().any(|found| self.focus.contains(&id(found))) {
            matches.retain(|found| self.focus.contains(&id(found)));
        }
    }

    /// Takes `node` for a merge patch. A patch replaces a list whole, so the items of one are complete. Webhooks
    /// are the exception that rewrites meet: they are merged by name.
    pub fn mark_patched(&mut self, node: Id) {
        let mut pending = vec![node];
        while let Some(map) = pending.pop() {
            if !self.partial.insert(map) {
                continue;
            }
            for slot in self.tree.entries(map) {
                let value = self.tree.value(slot);
                if self.tree.key(slot) == "webhooks" {
                    pending.extend(self.tree.items(value));
                } else {
                    pending.push(value);
                }
            }
        }
    }

    pub fn mark_partial(&mut self, map: Id) {
        self.partial.insert(map);
    }

    pub fn is_supplied(&self, key: &str) -> bool {
        self.scope.supplied.contains(&key)
    }

    pub fn is_partial(&self, map: Id) -> bool {
        self.partial.contains(&map)
    }

    pub fn add_doubt(&mut self, why: impl Into<Cow<'static, str>>) {
        self.proposal.add_doubt(why);
    }

    /// For an object that lacks what it needs, where no build or template is known to add it.
    pub fn doubt_as_patch(&mut self) {
        if self.template.is_none() && !self.scope.is_patched && !self.is_partial(self.object) {
            self.proposal.add(Limit::PartOfObject.reason());
        }
    }

    pub fn add_remark(&mut self, remark: impl Into<Cow<'static, str>>) {
        self.proposal.add_remark(remark);
    }

    /// What a template prints for a scalar.
    pub fn printed(&self, scalar: &str) -> Printed {
        self.template
            .map_or(Printed::Unknown, |template| template.printed(scalar))
    }

    /// `None` for a hole that is not filled from a chart's values.
    pub fn filling(&self, hole: usize) -> Option<Filling> {
        self.template?.filling(hole)
    }

    fn unseen<T>(&self, node: Id) -> Attempt<T> {
        let keys = self.tree.keys_above(node);
        let key = keys.into_iter().rfind(|key| !key.is_empty()).unwrap_or("the object");
        blocked(format!(
            "Part of `{key}` is only known once it is rendered, so it must be changed by hand."
        ))
    }

    /// Notes the holes of a node whose contents matter. Fails on one that does not lead to values.
    pub fn follow(&mut self, node: Id) -> Attempt {
        if self.tree.is_dynamic(node) {
            return self.unseen(node);
        }
        for number in self.tree.holes_in(node) {
            if self.filling(number).is_none() {
                return self.unseen(node);
            }
            self.holes.push(FollowedHole { number, node });
        }
        Ok(())
    }

    /// The value under `key`, if it is in sight.
    pub fn field(&mut self, map: Id, key: &str) -> Attempt<Option<Id>> {
        match self.tree.lookup(map, key) {
            Lookup::Present(value) => return Ok(Some(value)),
            Lookup::Absent => {}
            Lookup::Unknown if self.has_printed_key(map) => return self.unseen(map),
            Lookup::Unknown => self.follow(map)?,
        }
        Ok(None)
    }

    /// Whether a template prints one of a map's keys, which may then be any.
    fn has_printed_key(&self, map: Id) -> bool {
        let is_printed = |slot: &Id| stand_in::is_dynamic(self.tree.key(*slot));
        self.template.is_some() && self.tree.slots(map).iter().any(is_printed)
    }

    /// Every node at a path below the object, such as `spec.rules[]`.
    pub fn each(&mut self, path: &str) -> Attempt<Vec<Id>> {
        self.descend(self.object, parts_of(path))
    }

    /// As [`Self::each`], for a path from a pass.
    pub fn each_at(&mut self, path: &[PathPart]) -> Attempt<Vec<Id>> {
        self.descend(self.object, path.iter().map(PathPart::borrowed))
    }

    /// Every node that a path leads to from `from`.
    pub fn descend<'p>(&mut self, from: Id, path: impl Iterator<Item = PathPart<&'p str>>) -> Attempt<Vec<Id>> {
        let mut nodes = vec![from];
        for part in path {
            let mut next = Vec::new();
            for node in nodes {
                match part {
                    PathPart::Key(key) => next.extend(self.field(node, key)?),
                    PathPart::Items => {
                        self.follow(node)?;
                        next.extend(self.tree.items(node));
                    }
                    PathPart::Values => {
                        self.follow(node)?;
                        next.extend(self.tree.entries(node).into_iter().map(|slot| self.tree.value(slot)));
                    }
                }
            }
            // Aliases lead to one node by many ways.
            if self.tree.has_aliases() {
                let mut seen = HashSet::new();
                next.retain(|node| seen.insert(*node));
            }
            self.keep_focused(&mut next, |node| *node);
            nodes = next;
        }
        Ok(nodes)
    }

    /// Whether `key` is absent from the finished object, so that a default is ours to write.
    pub fn lacks(&mut self, map: Id, key: &str) -> Attempt<bool> {
        if self.is_partial(map) || self.is_supplied(key) {
            return Ok(false);
        }
        match self.tree.lookup(map, key) {
            Lookup::Present(_) => return Ok(false),
            _ if self.is_conditional(map, key) => return Ok(false),
            Lookup::Absent => return Ok(self.tree.is_map(map)),
            Lookup::Unknown => self.follow(map)?,
        }
        let sets_key = |filling: Filling| filling.keys.iter().any(|own| own == key);
        if !self.tree.is_map(map)
            || self
                .tree
                .holes_in(map)
                .filter_map(|hole| self.filling(hole))
                .any(sets_key)
        {
            return Ok(false);
        }
        self.add_doubt(format!(
            "Values or variables can add `{key}` here too, which would then be written twice."
        ));
        Ok(true)
    }

    /// On its own version, a template that writes a required field only if a value is set is not half migrated.
    fn is_conditional(&self, map: Id, key: &str) -> bool {
        self.is_finishing
            && self.tree.is_parsed(map)
            && self
                .template
                .is_some_and(|template| template.another_arm_writes(self.tree, map, key))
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
            if rest.is_empty() {
                self.fall_back(inner, key, value);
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

    /// Writes `value` over an empty list, which the old version's defaulting took for a field that was not set.
    pub fn fill_empty_list(&mut self, map: Id, key: &str, value: &Value) {
        if self
            .tree
            .get(map, key)
            .is_some_and(|list| self.tree.is_list(list) && self.tree.is_empty(list))
        {
            self.tree.set(map, key, value, Place::End);
        } else if self.may_render_empty(map, key) {
            self.add_doubt(format!(
                "If `{key}` renders empty, it must be set to the old default, {value}."
            ));
        }
    }

    /// Whether a list is `[ACTION]`, and some values file does not plainly put an item there.
    fn may_render_empty(&self, map: Id, key: &str) -> bool {
        let is_unknown = |text: &str| text.chars().all(stand_in::is_unknown);
        let [item] = self.tree.items_at(map, key)[..] else {
            return false;
        };
        let is_bare = self.tree.style(item) == Some(Style::Plain) && self.tree.str(item).is_some_and(is_unknown);
        let is_flow = || self.tree.text()[..self.tree.span(item).start].trim_end().ends_with('[');
        is_bare
            && self.tree.is_parsed(item)
            && is_flow()
            && self.renderings(&[item]).concat().iter().any(|text| is_unknown(text))
    }

    /// The text at a path, if no template or variable has a part in it.
    pub fn literal_at(&self, from: Id, path: &str) -> Option<&str> {
        let node = self.tree.at(from, path)?;
        self.tree.str(node).filter(|_| !self.tree.is_dynamic(node))
    }

    /// A field that a template prints from an empty value is not set, so it needs the default too.
    fn fall_back(&mut self, node: Id, key: &str, default: &Value) {
        let fallback = match self.template {
            _ if self.is_finishing => Fallback::Needless,
            Some(template) => template.fallback(self.tree, node, default),
            None if self.tree.is_dynamic(node) => Fallback::Impossible,
            None => Fallback::Needless,
        };
        match fallback {
            Fallback::Needless => {}
            Fallback::Scalar(scalar) => self.tree.set_text(node, &scalar),
            Fallback::Impossible => self.add_doubt(format!(
                "If `{key}` renders empty, it must be set to the old default, {default}."
            )),
        }
    }

    /// Notes who writes a field that moves below `group`. If two would each write that key, the later would win.
    fn gather(&mut self, map: Id, key: &str, group: &str) -> Attempt {
        let Some(template) = self.template.filter(|_| self.tree.is_open(map)) else {
            return Ok(());
        };
        let holes = self.tree.holes_in(map).filter(|hole| template.may_set(*hole, key));
        let own = self.tree.slot(map, key).map(|_| Writer::Template);
        for writer in holes.map(Writer::Hole).chain(own) {
            if *self.writers.entry((map, group.to_owned())).or_insert(writer) != writer {
                return blocked(format!(
                    "The fields that go below `{group}` come partly from the values, so it would be written twice."
                ));
            }
        }
        Ok(())
    }

    /// Moves a field to another path below the same map. The new field takes the old one's place.
    pub fn relocate(&mut self, map: Id, from: &[&str], to: &[&str]) -> Attempt {
        let (Some((key, parents)), Some((new_key, new_parents))) = (from.split_last(), to.split_last()) else {
            return Ok(());
        };
        if let Some(shared) = parents.first()
            && new_parents.first() == Some(shared)
        {
            return match self.field(map, shared)? {
                Some(inner) => self.relocate(inner, &from[1..], &to[1..]),
                None => Ok(()),
            };
        }
        if let Some(group) = new_parents.first() {
            self.gather(map, from[0], group)?;
        }
        let mut holder = map;
        let mut above = Vec::new();
        for parent in parents {
            let Some(inner) = self.field(holder, parent)? else {
                return Ok(());
            };
            above.push(holder);
            holder = inner;
        }
        let Some(slot) = self.tree.slot(holder, key) else {
            // It may be out of sight.
            self.field(holder, key)?;
            return Ok(());
        };
        // A field that moves below its own key may be there already.
        if to.starts_with(from)
            && self
                .tree
                .get(self.tree.value(slot), to.get(from.len()).unwrap_or(new_key))
                .is_some()
        {
            return Ok(());
        }
        // A template indents the lines of a hole by a fixed amount, wherever its key goes.
        if self.template.is_some() && to.len() != from.len() && self.holds_hole(slot) {
            return self.unseen(slot);
        }
        let place = self.tree.index_of(map, from[0]).map_or(Place::End, Place::Index);
        self.tree.take(holder, key);
        for (outer, parent) in above.into_iter().zip(parents).rev() {
            drop_if_empty(self.tree, outer, parent);
        }
        if self.put(map, new_parents, new_key, slot, place) {
            return Ok(());
        }
        blocked(format!(
            "`{}` becomes `{}`, which already holds something else; keep one of them.",
            from.join("."),
            to.join(".")
        ))
    }

    fn holds_hole(&self, slot: Id) -> bool {
        let value = self.tree.value(slot);
        let mut has_hole = self.tree.is_open(value);
        self.tree.walk(value, &mut |inner| {
            has_hole |= self.tree.is_open(self.tree.value(inner));
            !has_hole
        });
        has_hole
    }

    /// Puts a slot under `key`, below `parents`. Returns false if something else is in its way.
    fn put(&mut self, mut map: Id, parents: &[&str], key: &str, slot: Id, mut place: Place) -> bool {
        for parent in parents {
            let Some(inner) = self.tree.ensure_map(map, parent, place) else {
                return false;
            };
            if self.is_partial(map) {
                self.partial.insert(inner);
            }
            map = inner;
            place = Place::End;
        }
        if let Some(other) = self.tree.get(map, key) {
            return self.tree.data(other) == self.tree.data(self.tree.value(slot));
        }
        // A null may be there.
        self.tree.take(map, key);
        self.tree.rename(slot, key);
        self.tree.insert(map, slot, place);
        true
    }

    /// Turns the map in `slot` into a list of `{key_name: KEY, value_name: VALUE}`. Comments follow their entries.
    pub fn map_to_list(&mut self, slot: Id, key_name: &str, value_name: &str) -> Attempt {
        let map = self.tree.value(slot);
        if self.tree.is_list(map) {
            return Ok(());
        }
        self.follow(map)?;
        if !self.tree.is_map(map) {
            return Ok(());
        }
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
