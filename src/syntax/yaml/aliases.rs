//! Aliases: which of them a change reaches, and writing them out.

use hashbrown::HashSet;

use super::build::COPY_BUDGET;
use super::tree::{Id, Tree};

impl Tree<'_> {
    pub fn aliases(&self) -> Vec<Id> {
        self.aliases.clone()
    }

    /// The aliases that `<<` merges.
    pub fn merged_aliases(&self) -> Vec<Id> {
        let mut aliases = self.aliases();
        aliases.retain(|alias| self.is_merge(self.parent(*alias)));
        aliases
    }

    /// The aliases whose anchor holds a change, or is no longer in the document.
    pub fn disturbed_aliases(&self) -> Vec<Id> {
        let dirty = self.dirty();
        let present = self.present_values();
        let mut aliases = self.aliases();
        aliases.retain(|alias| {
            let anchor = self.resolve(*alias);
            dirty[anchor.index()] || !present.contains(&anchor)
        });
        aliases
    }

    /// Whether every alias that is still in the document has its anchor there too.
    pub fn keeps_its_anchors(&self) -> bool {
        let present = self.present_values();
        let is_dangling = |alias: &Id| present.contains(alias) && !present.contains(&self.resolve(*alias));
        !self.aliases.iter().any(is_dangling)
    }

    fn present_values(&self) -> HashSet<Id> {
        let mut present = HashSet::new();
        self.walk(self.root(), &mut |slot| present.insert(self.written_value(slot)));
        present
    }

    /// Replaces these aliases with copies of what they stand for. False if that would be huge.
    pub fn inline(&mut self, aliases: &[Id]) -> bool {
        let mut budget = COPY_BUDGET;
        for &alias in aliases {
            let Some(copy) = self.copy_within(alias, &mut budget, 0) else {
                return false;
            };
            let slot = self.parent(alias);
            if self.is_merge(slot) && self.is_map(copy) {
                self.replace_merge(slot, copy);
            } else {
                self.set_value(slot, copy);
            }
        }
        true
    }

    /// Puts the entries of `source` in the place of a `<<`. Of two with one key, only the later is kept.
    fn replace_merge(&mut self, merge: Id, source: Id) {
        let map = self.parent(merge);
        let own = self.slots(map);
        let Some(at) = own.iter().position(|slot| *slot == merge) else {
            return;
        };
        let before = &own[..at];
        let merged = self.slots(source);
        let after = &own[at + 1..];
        let is_overridden = |slot: Id, later: &[Id]| later.iter().any(|other| self.key(*other) == self.key(slot));

        let mut slots = Vec::new();
        slots.extend(
            before
                .iter()
                .filter(|slot| self.is_merge(**slot) || !is_overridden(**slot, merged)),
        );
        slots.extend(merged.iter().filter(|slot| !is_overridden(**slot, after)));
        slots.extend(after);
        self.set_slots(map, slots);
    }
}
