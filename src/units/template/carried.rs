//! Whether text that a fix moves or copies within a view means the same in its new place.

use super::rendered::{Circumstances, Origin, Rendered};
use crate::syntax::text::Span;
use crate::syntax::yaml::{PlacedEdit, Tree};

/// One document of a view. Spans and offsets are the document's own.
#[derive(Clone, Copy)]
pub struct Carried<'c> {
    pub rendered: &'c Rendered,
    /// Where the document starts in the view.
    pub start: usize,
}

impl Carried<'_> {
    fn arm_at(self, offset: usize) -> Option<Circumstances> {
        // The blanks that a function puts in front of a line go with that line.
        let from_there = &self.rendered.segments[self.rendered.index_at(self.start + offset)..];
        let segment = from_there.iter().find(|segment| segment.origin != Origin::Made)?;
        Some(segment.circumstances())
    }

    fn arm_of(self, PlacedEdit { edit, beside }: &PlacedEdit) -> Option<Circumstances> {
        if edit.span.is_empty() {
            self.arm_at(beside.unwrap_or(edit.span.start.saturating_sub(1)))
        } else {
            self.arm_at(edit.span.end - 1)
        }
    }

    /// A value that one edit takes out and another puts back must stay under the same conditions. No view need show
    /// that it does not, since the views take each arm and not each pair of arms. `edits` are in order.
    pub fn values_stay_in_their_arms(self, tree: &Tree, edits: &[PlacedEdit]) -> bool {
        let mut all_stay = true;
        tree.walk(tree.root(), &mut |slot| {
            let value = tree.value(slot);
            if tree.is_parsed(value) && tree.str(value).is_some() {
                all_stay &= self.stays_in_its_arm(&tree.span(value), tree.text(), edits);
            }
            all_stay
        });
        all_stay
    }

    fn stays_in_its_arm(self, value: &Span, source: &str, edits: &[PlacedEdit]) -> bool {
        let written = &source[value.clone()];
        let next = edits.get(edits.partition_point(|placed| placed.edit.span.end < value.end));
        let is_taken_out =
            next.is_some_and(|placed| placed.edit.span.start <= value.start && !placed.edit.text.contains(written));
        if !is_taken_out {
            return true;
        }
        let mut puts_back = edits
            .iter()
            .filter(|placed| placed.edit.text.contains(written))
            .peekable();
        puts_back.peek().is_none() || puts_back.any(|placed| self.arm_of(placed) == self.arm_at(value.start))
    }

    /// Whether the action that prints a value is all that follows its key. A copy would lack any other, such as an
    /// assignment or a `range`.
    pub fn is_one_action(self, value: &Span) -> bool {
        let action = self.rendered.segment_at(self.start + value.start);
        action.is_some_and(|action| action.is_whole_value)
    }
}
