//! What the text between the nodes holds: comments, blank lines, holes, and the document's habits of style.

use super::tree::{Hole, Id, Kind, Tree};
use crate::syntax::text::{self, Span};

impl Tree<'_> {
    pub(super) fn column(&self, id: Id) -> usize {
        text::column(self.text, self.span(id).start)
    }

    /// Whether `{{` stands outside a scalar. That is valid YAML, a map as a key, but means a template.
    pub fn has_bare_braces(&self) -> bool {
        self.text.contains("{{")
            && self
                .parsed_ids()
                .any(|id| matches!(self.kind(id), Kind::Slot { key: Some(key), .. } if self.is_map(*key)))
    }

    /// Every comment, in order.
    pub fn comments(&self) -> Vec<Span> {
        let mut comments = Vec::new();
        if !self.text.contains('#') {
            return comments;
        }
        let scalars = self
            .parsed_ids()
            .filter(|id| matches!(self.kind(*id), Kind::Scalar { .. }))
            .map(|id| {
                let span = self.span(id);
                // A block scalar's header line may end in a comment.
                let is_block = !span.is_empty() && self.text[span.start..].starts_with(['|', '>']);
                if is_block {
                    text::line_end(self.text, span.start)..span.end
                } else {
                    span
                }
            });
        let mut at = 0;
        for scalar in scalars.chain(std::iter::once(self.text.len()..self.text.len())) {
            while let Some(hash) = self.text.get(at..scalar.start).and_then(|gap| gap.find('#')) {
                let end = text::line_end(self.text, at + hash);
                comments.push(at + hash..end);
                at = end;
            }
            at = at.max(scalar.end);
        }
        comments
    }

    /// Splits the lines between two slots into those that stay and the comments that belong to the second.
    ///
    /// `from` is the end of a line. Returns the end of the last line that stays.
    pub(super) fn lead_start(&self, from: usize, slot: Id) -> usize {
        let column = self.column(slot);
        let mut start = text::line_start(self.text, self.span(slot).start);
        while start > from {
            let above = text::line_start(self.text, start - 1);
            let line = &self.text[above..start];
            let indent = text::indentation(line).len();
            if above <= from || indent > column || !line[indent..].starts_with('#') || self.has_hole(&(above..start)) {
                return text::line_end(self.text, above).max(from);
            }
            start = above;
        }
        from
    }

    /// Finds the node that each hole adds to. One without a column opens every node that it could belong to.
    pub fn attach_holes(&mut self, holes: &[Hole]) {
        for hole in holes {
            self.hole_offsets.push(hole.offset);
            for owner in self.hole_owners(hole.offset + 1, hole.column) {
                self.holes.push((owner, hole.number));
            }
        }
        self.hole_offsets.sort_unstable();
    }

    pub(super) fn has_hole(&self, span: &Span) -> bool {
        let next = self.hole_offsets.partition_point(|offset| *offset < span.start);
        self.hole_offsets.get(next).is_some_and(|offset| *offset < span.end)
    }

    fn hole_owners(&self, at: usize, column: Option<usize>) -> Vec<Id> {
        let mut candidates = vec![self.root()];
        while let Some(&node) = candidates.last().filter(|node| !self.is_flow(**node)) {
            let slots = self.slots(node);
            let before = slots.partition_point(|slot| self.span(*slot).start < at);
            let Some(&slot) = slots[..before].last() else { break };
            let value = self.written_value(slot);
            let takes_lines =
                self.span(value).is_empty() || matches!(self.kind(value), Kind::Collection { flow: false, .. });
            if !takes_lines {
                if self.span(value).contains(&at) {
                    return Vec::new();
                }
                break;
            }
            // Lines at the key's own column can only be list items, and so only the value of a bare key or a list.
            let could_be_list = self.is_map(node) && !self.is_map(value);
            if column.is_some_and(|column| column < self.column(slot) || column == self.column(slot) && !could_be_list)
            {
                break;
            }
            candidates.push(value);
        }
        let Some(&innermost) = candidates.last() else {
            return candidates;
        };
        let slot = self.parent(innermost);
        match column {
            Some(column) if self.is_list(innermost) && slot != self.top && column == self.column(slot) => {
                vec![self.parent(slot), innermost]
            }
            Some(_) => vec![innermost],
            None if self.span(innermost).is_empty() => vec![innermost],
            None => {
                // What follows the hole shows that the nodes around it have not ended.
                let continues = candidates.iter().rposition(|node| self.span(*node).end > at);
                candidates.split_off(continues.unwrap_or(0))
            }
        }
    }
}
