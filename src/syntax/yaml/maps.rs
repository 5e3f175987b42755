//! Reads maps the way Kubernetes does: the last duplicate wins and `<<` merges.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use super::key_bits::KeyBits;
use super::scalar::Style;
use super::tree::{Id, Kind, Tree};
use crate::syntax::text;

/// Up to this many keys, comparing each pair is faster than hashing.
const FEW_KEYS: usize = 32;

const MIN_MERGE_LIMIT: usize = 100_000;

/// A slot that a map has or inherits.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub slot: Id,
    /// The map that it is written in.
    pub owner: Id,
}

impl Tree<'_> {
    /// The slots of a map that count: merged ones included, overridden ones left out.
    pub fn entries(&self, map: Id) -> Vec<Id> {
        if !self.is_map(map) {
            return Vec::new();
        }
        if self.is_simple_map(map) {
            return self.slots(map).to_vec();
        }
        let members = self.by_precedence(map);
        let mut seen = HashSet::with_capacity(members.len());
        let mut entries = Vec::with_capacity(members.len());
        for member in members {
            if seen.insert(self.key(member.slot)) {
                entries.push(member.slot);
            }
        }
        entries.reverse();
        entries
    }

    /// A list's items or a map's entries, without a copy where there is no `<<`. Duplicates may be among them.
    pub fn members(&self, collection: Id) -> Cow<'_, [Id]> {
        if self.has_merges && self.is_map(collection) {
            Cow::Owned(self.entries(collection))
        } else {
            Cow::Borrowed(self.slots(collection))
        }
    }

    /// Whether the map is small and has neither duplicates nor merges, as nearly all are.
    fn is_simple_map(&self, map: Id) -> bool {
        let slots = self.slots(map);
        if slots.len() > FEW_KEYS {
            return false;
        }
        let mut keys = [""; FEW_KEYS];
        for (index, &slot) in slots.iter().enumerate() {
            let key = self.key(slot);
            if self.is_merge(slot) || keys[..index].contains(&key) {
                return false;
            }
            keys[index] = key;
        }
        true
    }

    /// Every slot that a map has or inherits, strongest first.
    pub(super) fn by_precedence(&self, map: Id) -> Vec<Member> {
        let mut members = self.members_and_merges(map);
        members.retain(|member| !self.is_merge(member.slot));
        members
    }

    fn members_and_merges(&self, map: Id) -> Vec<Member> {
        let mut found = Vec::new();
        let mut merged = HashSet::new();
        let mut pending = Vec::new();
        self.push_members(map, &mut pending);
        while let Some(member) = pending.pop() {
            found.push(member);
            if !self.is_merge(member.slot) {
                continue;
            }
            let mut sources = self.merged_by(member.slot);
            sources.retain(|source| merged.insert(*source));
            // The first map of a merged list is the strongest, so it goes on top.
            for source in sources.into_iter().rev() {
                self.push_members(source, &mut pending);
            }
        }
        found
    }

    fn merged_by(&self, slot: Id) -> Vec<Id> {
        let value = self.value(slot);
        if self.is_list(value) {
            self.items(value)
        } else {
            vec![value]
        }
    }

    /// How many entries all maps together may inherit. Each lookup reads those of its map, so this keeps the work in
    /// proportion to the text.
    pub(super) fn merge_limit(&self) -> usize {
        MIN_MERGE_LIMIT.max(self.text.len())
    }

    pub(super) fn map_past_merge_limit(&self) -> Option<Id> {
        if !self.has_merges {
            return None;
        }
        let mut left = self.merge_limit();
        for map in self.parsed_ids().filter(|id| self.is_map(*id)) {
            if self.slots(map).iter().any(|slot| self.is_merge(*slot)) {
                match left.checked_sub(self.members_and_merges(map).len()) {
                    Some(rest) => left = rest,
                    None => return Some(map),
                }
            }
        }
        None
    }

    fn push_members(&self, owner: Id, members: &mut Vec<Member>) {
        if self.is_map(owner) {
            members.extend(self.slots(owner).iter().map(|&slot| Member { slot, owner }));
        }
    }

    pub(super) fn is_merge(&self, slot: Id) -> bool {
        self.has_merges && self.key(slot) == "<<" && self.style(self.key_node(slot)) == Some(Style::Plain)
    }

    /// Whether some map has a key of its own above a `<<` that gives it another value. Kubernetes then reads the
    /// merged value, and kustomize the map's own.
    pub fn has_disputed_merge(&self) -> bool {
        self.has_merges && self.parsed_ids().any(|id| self.is_disputed(id))
    }

    fn is_disputed(&self, map: Id) -> bool {
        let slots = self.slots(map);
        let Some(last_merge @ 1..) = slots.iter().rposition(|slot| self.is_merge(*slot)) else {
            return false;
        };
        let winners: HashMap<&str, Id> = self
            .entries(map)
            .into_iter()
            .map(|slot| (self.key(slot), slot))
            .collect();
        let data = |slot: Id| self.data(self.value(slot));
        slots[..last_merge].iter().any(|&own| {
            let merged = winners.get(self.key(own)).filter(|winner| self.parent(**winner) != map);
            merged.is_some_and(|merged| data(*merged) != data(own))
        })
    }

    pub(super) fn key_bits(&self, slots: &[Id]) -> KeyBits {
        let mut bits = KeyBits::default();
        for &slot in slots {
            match self.kind(self.key_node(slot)) {
                Kind::Scalar { text, .. } if text != "<<" => bits = bits.with(KeyBits::of(text)),
                _ => return KeyBits::ANY,
            }
        }
        bits
    }

    #[inline]
    pub fn slot(&self, map: Id, key: &str) -> Option<Id> {
        match self.kind(map) {
            Kind::Collection { list: false, keys, .. } if keys.with(self.renamed).may_hold(key) => {
                self.search(map, key)
            }
            _ => None,
        }
    }

    fn search(&self, map: Id, key: &str) -> Option<Id> {
        if self.has_merges {
            return self.search_merged(map, key);
        }
        self.slots(map).iter().copied().rfind(|slot| self.key(*slot) == key)
    }

    #[cold]
    fn search_merged(&self, map: Id, key: &str) -> Option<Id> {
        let has_key = |slot: &Id| self.key(*slot) == key;
        if self.slots(map).iter().any(|slot| self.is_merge(*slot)) {
            return self.by_precedence(map).iter().map(|member| member.slot).find(has_key);
        }
        self.slots(map).iter().copied().rfind(has_key)
    }

    /// The value under `key`. A null counts as absent, as it does for the server, unless a hole fills it.
    #[inline]
    pub fn get(&self, map: Id, key: &str) -> Option<Id> {
        let value = self.value(self.slot(map, key)?);
        if self.is_null(value) && !self.is_open(value) {
            return None;
        }
        Some(value)
    }

    /// The value at a dotted path of keys.
    pub fn at(&self, from: Id, path: &str) -> Option<Id> {
        text::split_short(path, b'.').try_fold(from, |map, key| self.get(map, key))
    }

    /// The value at a path of keys.
    pub fn below(&self, from: Id, keys: &[&str]) -> Option<Id> {
        keys.iter().try_fold(from, |map, key| self.get(map, key))
    }

    pub fn str_at(&self, from: Id, path: &str) -> Option<&str> {
        self.str(self.at(from, path)?)
    }

    /// The items of the list at a dotted path.
    pub fn items_at(&self, from: Id, path: &str) -> Vec<Id> {
        self.at(from, path).map(|list| self.items(list)).unwrap_or_default()
    }

    /// The scalars of the list at a dotted path.
    pub fn strings_at(&self, from: Id, path: &str) -> Vec<&str> {
        let items = self.items_at(from, path);
        items.into_iter().filter_map(|item| self.str(item)).collect()
    }
}
