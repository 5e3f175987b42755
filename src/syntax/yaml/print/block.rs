//! Block maps and lists.
//!
//! A slot's text is a *gap* of blank lines and loose comments, which stays where it is; a *lead* of the
//! comments right above it; its body; and the rest of its last line. Gap and lead start with a line end.

use std::borrow::Cow;

use hashbrown::HashSet;

use super::frame::Frame;
use super::printer::Printer;
use crate::syntax::text::{self, Span};
use crate::syntax::yaml::scalar::Style;
use crate::syntax::yaml::tree::Id;

impl<'p> Printer<'p, '_> {
    /// Writes the slots of `collection` at `column`. `owner` is where the slot that holds it began.
    pub(super) fn block(&mut self, collection: Id, column: usize, owner: Option<usize>) {
        let tree = self.tree;
        let slots = self.printing_order(collection);
        let staying: HashSet<Id> = slots.iter().copied().collect();
        // The old slots whose place in the text is still to come.
        let mut ahead: &[Id] = &[];
        if self.was_block(collection) {
            ahead = self.old_slots(collection);
        }
        for (index, &slot) in slots.iter().enumerate() {
            let leader = self.leader(slot);
            let mut in_place_of = None;
            // A new slot may wrap one from further down, past slots that have yet to be written.
            if let Some(leader) = leader
                && let Ok(position) = ahead.binary_search(&leader)
                && !ahead[..position].iter().any(|skipped| staying.contains(skipped))
            {
                self.leftovers(&ahead[..position], Some(leader), column);
                self.gap(leader, column);
                ahead = &ahead[position + 1..];
                in_place_of = Some(leader);
            }
            let outer = self.out.beside;
            if leader.is_none() && tree.is_parsed(collection) {
                let next = slots[index + 1..].iter().find(|next| tree.is_parsed(**next));
                self.out.beside = next.map(|next| tree.span(*next).start).or(owner);
            }
            self.moved_if(in_place_of.is_none(), |printer| {
                printer.lead(leader, column);
                printer.surrounded_body(slot, column);
            });
            self.out.beside = outer;
            if let Some(wrapped) = in_place_of
                && wrapped != slot
            {
                self.orphan_lines(self.extent(wrapped), column);
            }
        }
        self.leftovers(ahead, None, column);
    }

    /// A block scalar that ends a text without a last line end would gain one if anything came after it, so the
    /// entry that holds it stays last.
    pub(super) fn printing_order(&self, collection: Id) -> Cow<'p, [Id]> {
        let slots = self.tree.slots(collection);
        if self.tree.is_map(collection)
            && let Some(&last) = self.old_slots(collection).last()
            && self.ends_text_with_block_scalar(last)
            && let Some(index) = slots.iter().position(|slot| *slot == last)
        {
            let mut slots = slots.to_vec();
            slots[index..].rotate_left(1);
            return Cow::Owned(slots);
        }
        Cow::Borrowed(slots)
    }

    fn ends_text_with_block_scalar(&self, slot: Id) -> bool {
        if self.tree.span(slot).end < self.text.len() {
            return false;
        }
        let value = self.old_value(slot);
        if let Some(&last) = self.old_slots(value).last() {
            return self.ends_text_with_block_scalar(last);
        }
        let is_stripped = self.text[self.tree.span(value)].get(1..2) == Some("-");
        self.tree.style(value).is_some_and(Style::is_block) && self.tree.str(value) != Some("") && !is_stripped
    }

    /// The slot whose comments go above this one: itself, or the first old slot that it wraps.
    fn leader(&self, slot: Id) -> Option<Id> {
        if self.tree.is_parsed(slot) {
            let has_lead = !self.hoisted.contains(&slot) && self.was_block(self.tree.parent(slot));
            return has_lead.then_some(slot);
        }
        let value = self.tree.written_value(slot);
        if self.tree.is_parsed(value) {
            return None;
        }
        self.tree.slots(value).iter().find_map(|inner| self.leader(*inner))
    }

    /// The end of the line before a slot's gap; `None` if the slot does not start its line.
    fn gap_start(&self, slot: Id) -> Option<usize> {
        let owner = self.tree.parent(self.tree.parent(slot));
        let after = match self.old_previous(slot) {
            Some(previous) => self.tree.span(previous).end,
            None if owner == self.tree.top => return None,
            None => self.tree.span(owner).start,
        };
        let end = text::line_end(self.text, after);
        (end < self.tree.span(slot).start).then_some(end)
    }

    fn lead_start(&self, slot: Id) -> Option<usize> {
        let from = self.gap_start(slot)?;
        Some(self.tree.lead_start(from, slot))
    }

    fn gap_span(&self, slot: Id) -> Span {
        match self.gap_start(slot) {
            Some(from) => from..self.tree.lead_start(from, slot),
            None => 0..0,
        }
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
        let is_blank = self.text[gap.clone()].trim().is_empty();
        if gap.is_empty() || (self.continues_line && is_blank) {
            return;
        }
        self.continues_line = false;
        self.out.shifted(gap, self.shift_to(slot, column));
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
            self.moved(|printer| printer.out.old(comment));
        }
    }

    /// Writes the comments of `leader`, and the indentation of the line after them.
    fn lead(&mut self, leader: Option<Id>, column: usize) {
        let Some(leader) = leader else {
            return self.new_line(column);
        };
        self.hoisted.insert(leader);
        let Some(mut start) = self.lead_start(leader) else {
            return self.new_line(column);
        };
        let end = self.tree.span(leader).start;
        if std::mem::take(&mut self.continues_line) {
            start = end - self.text[start..end].trim_start().len();
        }
        self.out.shifted(start..end, self.shift_to(leader, column));
    }

    fn surrounded_body(&mut self, slot: Id, column: usize) {
        let surround = match self.surrounds.get(&slot) {
            Some(&surround) if self.out.is_at_line_start() => surround,
            _ => return self.body(slot, column),
        };
        self.surrounded += 1;
        for line in &surround.above {
            self.out.new_text(line);
            self.new_line(column);
        }
        self.body(slot, column);
        for line in &surround.below {
            self.new_line(column);
            self.out.new_text(line);
        }
        if !surround.below.is_empty() && self.tree.is_parsed(slot) {
            self.out.place_beside(self.tree.span(slot).start);
        }
    }

    fn body(&mut self, slot: Id, column: usize) {
        let tree = self.tree;
        if !tree.is_parsed(slot) || !self.was_block(tree.parent(slot)) {
            return self.new_body(slot, column);
        }
        let span = tree.span(slot);
        if self.is_clean(slot) {
            let end = text::line_end(self.text, span.end);
            return self.out.shifted(span.start..end, self.shift_to(slot, column));
        }
        if !tree.is_item(slot) {
            self.key(slot, &Frame::block(0));
        }
        let old = self.old_value(slot);
        let new = tree.written_value(slot);
        if new == old && self.was_block(old) && self.is_block(new) {
            self.kept_block(slot, column);
        } else if !self.was_block(old) && !self.is_block(new) && !tree.span(old).is_empty() {
            self.kept_inline(slot, column);
        } else {
            self.reshaped_value(slot, column);
        }
    }

    fn new_body(&mut self, slot: Id, column: usize) {
        if self.tree.is_item(slot) {
            self.out.new_text("-");
        } else {
            self.key(slot, &Frame::block(0));
            self.out.new_text(":");
        }
        self.fresh_value(slot, column, None);
    }

    /// Where the text after a parsed slot's key starts. An item has none, so there it is the dash.
    fn key_end(&self, slot: Id) -> usize {
        if self.tree.is_item(slot) {
            self.tree.span(slot).start
        } else {
            self.tree.span(self.tree.key_node(slot)).end
        }
    }

    /// Writes what follows the key of a slot that still holds its block collection.
    fn kept_block(&mut self, slot: Id, column: usize) {
        let tree = self.tree;
        let value = tree.written_value(slot);
        let value_start = tree.span(value).start;
        let key_end = self.key_end(slot);
        let header_end = text::line_end(self.text, key_end);
        self.continues_line = value_start < header_end;
        self.out.old(key_end..header_end.min(value_start));

        // New maps in here follow this one's indentation, rather than the document's.
        let usual_step = self.habits.step;
        let inner = tree.column(value);
        if !tree.is_item(slot) && tree.is_map(value) && inner > tree.column(slot) {
            self.habits.step = inner - tree.column(slot);
        }
        let inner = inner.saturating_add_signed(self.shift_to(slot, column));
        self.block(value, inner, Some(tree.span(slot).start));
        self.habits.step = usual_step;
    }

    /// Writes what follows the key of a slot whose value was, and is, a scalar, an alias or in flow style.
    fn kept_inline(&mut self, slot: Id, column: usize) {
        let tree = self.tree;
        let old = self.old_value(slot);
        let new = tree.written_value(slot);
        let shift = self.shift_to(slot, column);
        // An anchor or a tag goes with its value.
        let start = if new == old {
            tree.span(old).start
        } else {
            tree.outer_start(old)
        };
        self.out.shifted(self.key_end(slot)..start, shift);
        self.moved_if(new != old, |printer| printer.inline(new, &Frame::block(column), shift));
        let end = text::line_end(self.text, tree.span(slot).end);
        self.out.old(tree.span(old).end..end);
    }

    /// Writes what follows the key of a slot whose value cannot take the old one's place in the text.
    fn reshaped_value(&mut self, slot: Id, column: usize) {
        let span = self.tree.span(slot);
        let key_end = self.key_end(slot);
        let header_end = text::line_end(self.text, key_end);
        let indicator_end = match self.text[key_end..header_end].find([':', '-']) {
            Some(at) => key_end + at + 1,
            None => key_end,
        };
        self.out.old(key_end..indicator_end);

        // The comment on the key's line stays on it.
        let old_end = self.tree.span(self.old_value(slot)).end;
        let rest = if old_end <= header_end {
            old_end.max(indicator_end)..header_end
        } else {
            indicator_end..header_end
        };
        let is_comment = self.text[rest.clone()].trim_start().starts_with('#');
        let outer = self.out.beside.replace(span.start);
        self.fresh_value(slot, column, is_comment.then_some(rest));
        self.out.beside = outer;
        self.orphan_lines(indicator_end..text::line_end(self.text, span.end), column);
    }

    /// Writes a slot's value after a colon or dash that it did not stand behind before.
    fn fresh_value(&mut self, slot: Id, column: usize, comment: Option<Span>) {
        let value = self.tree.written_value(slot);
        if !self.is_block(value) {
            self.out.new_text(" ");
            self.moved(|printer| printer.inline(value, &Frame::block(column), 0));
            if let Some(comment) = comment {
                self.out.old(comment);
            }
            return;
        }
        let is_item = self.tree.is_item(slot);
        self.continues_line = is_item && comment.is_none();
        if let Some(comment) = comment {
            self.out.old(comment);
        } else if is_item {
            self.out.new_text(" ".repeat(self.habits.dash_width - 1));
        }
        let indent = if is_item {
            self.habits.dash_width
        } else if self.tree.is_list(value) {
            self.habits.dash_indent
        } else {
            self.habits.step
        };
        self.moved(|printer| printer.block(value, column + indent, None));
    }
}
