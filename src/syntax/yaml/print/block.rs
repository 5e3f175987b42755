//! Block maps and lists.
//!
//! A slot's text is a *gap* of blank lines and loose comments, which stays where it is; a *lead* of the
//! comments right above it; its body; and the rest of its last line. Gap and lead start with a line end.

use std::collections::HashSet;

use super::super::tree::{Id, Kind};
use super::Printer;
use super::flow::Frame;
use crate::syntax::text::{self, Span};

impl Printer<'_, '_> {
    /// Writes the slots of `collection` at `column`. `owner` is where the slot that holds it began.
    pub(super) fn block(&mut self, collection: Id, column: usize, owner: Option<usize>) {
        let (old, slots) = (self.old_slots(collection), self.tree.slots(collection));
        let old = if self.was_block(collection) { old } else { &[] };
        let staying: HashSet<Id> = slots.iter().copied().collect();
        let mut passed = 0;
        for (index, &slot) in slots.iter().enumerate() {
            let leader = self.leader(slot);
            let position = leader
                .and_then(|leader| old.binary_search(&leader).ok())
                .filter(|position| *position >= passed);
            // A new slot may wrap one from further down, past slots that have yet to be written.
            let position =
                position.filter(|position| !old[passed..*position].iter().any(|skipped| staying.contains(skipped)));
            if let Some(position) = position {
                self.leftovers(&old[passed..position], old.get(position).copied(), column);
                self.gap(old[position], column);
                passed = position + 1;
            }
            let outer = self.beside;
            if leader.is_none() && self.tree.is_parsed(collection) {
                let next = slots[index + 1..].iter().find(|next| self.tree.is_parsed(**next));
                self.beside = next.map(|next| self.tree.span(*next).start).or(owner);
            }
            self.moving(position.is_none(), |printer| {
                printer.lead(leader, column);
                printer.body(slot, column);
            });
            self.beside = outer;
            if let Some(position) = position.filter(|_| leader != Some(slot)) {
                self.orphan_lines(self.extent(old[position]), column);
            }
        }
        self.leftovers(&old[passed..], None, column);
    }

    fn was_block(&self, id: Id) -> bool {
        self.tree.is_parsed(id) && matches!(self.was(id), Kind::Collection { flow: false, .. })
    }

    /// The slot whose comments go above this one: itself, or the first old slot that it wraps.
    fn leader(&self, slot: Id) -> Option<Id> {
        if self.tree.is_parsed(slot) {
            return (!self.hoisted.contains(&slot) && self.was_block(self.tree.parent(slot))).then_some(slot);
        }
        let value = self.tree.written_value(slot);
        if self.tree.is_parsed(value) {
            return None;
        }
        self.tree.slots(value).iter().find_map(|inner| self.leader(*inner))
    }

    /// The end of the line before a slot's gap; `None` if the slot does not start its line.
    fn gap_start(&self, slot: Id) -> Option<usize> {
        let collection = self.tree.parent(slot);
        let siblings = self.old_slots(collection);
        let owner = self.tree.parent(collection);
        let after = match siblings.binary_search(&slot).ok()?.checked_sub(1) {
            Some(previous) => self.tree.span(siblings[previous]).end,
            None if owner == self.tree.top => return None,
            None => self.tree.span(owner).start,
        };
        Some(text::line_end(self.text, after)).filter(|end| *end < self.tree.span(slot).start)
    }

    fn lead_start(&self, slot: Id) -> Option<usize> {
        self.gap_start(slot).map(|from| self.tree.lead_start(from, slot))
    }

    fn gap_span(&self, slot: Id) -> Span {
        self.gap_start(slot)
            .map_or(0..0, |from| from..self.tree.lead_start(from, slot))
    }

    /// A slot's lead, body and last line.
    fn extent(&self, slot: Id) -> Span {
        let span = self.tree.span(slot);
        self.lead_start(slot).unwrap_or(span.start)..text::line_end(self.text, span.end)
    }

    fn shift_to(&self, slot: Id, column: usize) -> isize {
        column as isize - self.tree.column(slot) as isize
    }

    fn gap(&mut self, slot: Id, column: usize) {
        let gap = self.gap_span(slot);
        if !gap.is_empty() && (!self.inline_next || !self.text[gap.clone()].trim().is_empty()) {
            self.inline_next = false;
            self.shifted(gap, self.shift_to(slot, column));
        }
    }

    /// What is left of slots that are gone: their comments, and a blank line unless one follows.
    fn leftovers(&mut self, gone: &[Id], next: Option<Id>, column: usize) {
        for (index, &slot) in gone.iter().enumerate() {
            let following = gone.get(index + 1).copied().or(next);
            let is_blank = self.text[self.gap_span(slot)].trim().is_empty();
            if !is_blank || following.is_some_and(|following| self.gap_span(following).is_empty()) {
                self.gap(slot, column);
            }
            self.orphan_lines(self.extent(slot), column);
        }
    }

    fn orphan_lines(&mut self, within: Span, column: usize) {
        for comment in self.orphans_in(within) {
            self.new_line(column);
            self.moving(true, |printer| printer.old(comment));
        }
    }

    fn lead(&mut self, leader: Option<Id>, column: usize) {
        self.hoisted.extend(leader);
        let Some((leader, mut start)) = leader.and_then(|leader| Some((leader, self.lead_start(leader)?))) else {
            return self.new_line(column);
        };
        let end = self.tree.span(leader).start;
        if std::mem::take(&mut self.inline_next) {
            start = end - self.text[start..end].trim_start().len();
        }
        self.shifted(start..end, self.shift_to(leader, column));
    }

    fn body(&mut self, slot: Id, column: usize) {
        let (tree, value) = (self.tree, self.tree.written_value(slot));
        let is_item = tree.key_node(slot) == slot;
        let frame = Frame::block(column);
        if !tree.is_parsed(slot) || !self.was_block(tree.parent(slot)) {
            if is_item {
                self.new_text("-");
            } else {
                self.key(slot, false);
                self.new_text(":");
            }
            return self.fresh_value(value, is_item, column, None);
        }
        let (span, shift) = (tree.span(slot), self.shift_to(slot, column));
        let end = text::line_end(self.text, span.end);
        if self.is_clean(slot) {
            return self.shifted(span.start..end, shift);
        }
        let key_end = if is_item {
            span.start
        } else {
            tree.span(tree.key_node(slot)).end
        };
        if !is_item {
            self.key(slot, false);
        }
        let old = self.old_value(slot);
        let old_span = tree.span(old);
        let header_end = text::line_end(self.text, key_end);
        if value == old && self.was_block(old) && self.is_block(value) {
            self.inline_next = old_span.start < header_end;
            self.old(key_end..header_end.min(old_span.start));
            let (inner, step) = (tree.column(old), self.habits.step);
            if !is_item && tree.is_map(old) && inner > tree.column(slot) {
                self.habits.step = inner - tree.column(slot);
            }
            self.block(value, inner.saturating_add_signed(shift), Some(span.start));
            self.habits.step = step;
        } else if !self.was_block(old) && !self.is_block(value) && !old_span.is_empty() {
            let start = if value == old {
                old_span.start
            } else {
                tree.node(old).outer as usize
            };
            self.shifted(key_end..start, shift);
            self.moving(value != old, |printer| printer.inline(value, &frame, shift));
            self.old(old_span.end..end);
        } else {
            let indicator_end = self.text[key_end..header_end]
                .find([':', '-'])
                .map_or(key_end, |at| key_end + at + 1);
            self.old(key_end..indicator_end);
            // The comment on the key's line stays on it.
            let rest = if old_span.end <= header_end {
                old_span.end.max(indicator_end)
            } else {
                indicator_end
            };
            let remark =
                Some(rest..header_end).filter(|remark| self.text[remark.clone()].trim_start().starts_with('#'));
            let outer = self.beside.replace(span.start);
            self.fresh_value(value, is_item, column, remark);
            self.beside = outer;
            self.orphan_lines(indicator_end..end, column);
        }
    }

    /// Writes a value after a colon or dash that it did not stand behind before.
    fn fresh_value(&mut self, value: Id, is_item: bool, column: usize, remark: Option<Span>) {
        let habits = self.habits;
        if !self.is_block(value) {
            self.new_text(" ");
            self.moving(true, |printer| printer.inline(value, &Frame::block(column), 0));
            return self.old(remark.unwrap_or_default());
        }
        self.inline_next = is_item && remark.is_none();
        if self.inline_next {
            self.new_text(" ".repeat(habits.dash_width - 1));
        }
        self.old(remark.unwrap_or_default());
        let indent = match (is_item, self.tree.is_list(value)) {
            (true, _) => habits.dash_width,
            (false, true) => habits.dash_indent,
            (false, false) => habits.step,
        };
        self.moving(true, |printer| printer.block(value, column + indent, None));
    }
}
