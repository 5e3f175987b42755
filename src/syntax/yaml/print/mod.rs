//! Changed tree to byte edits.
//!
//! The document is laid out as pieces: spans of the old text, and new text. Spans that still stand in their
//! old order are left alone, and what lies between them becomes an edit. So a field that is renamed and nested
//! one level deeper is two small edits on its own line, inside whatever template condition holds that line.

mod block;
mod flow;
mod scalar;

use std::collections::{HashMap, HashSet};

use super::layout::Habits;
use super::tree::{Id, Kind, Tree};
use crate::syntax::text::{self, Edit, Span};

/// An edit, with an offset whose template conditions the new text must share.
#[derive(Clone, Debug)]
pub struct PlacedEdit {
    pub edit: Edit,
    pub beside: Option<usize>,
}

enum Piece {
    /// `moved` if the span belongs to something that changed its place in the tree.
    Old {
        span: Span,
        moved: bool,
    },
    New {
        text: String,
        beside: Option<usize>,
    },
}

struct Printer<'p, 't> {
    tree: &'p Tree<'t>,
    text: &'t str,
    before: HashMap<Id, &'p Kind<'t>>,
    dirty: Vec<bool>,
    habits: Habits,
    pieces: Vec<Piece>,
    /// Comments whose slot is gone. They stay where it was.
    orphans: Vec<Span>,
    /// Slots whose comments were already written, above the new slot that wraps them.
    hoisted: HashSet<Id>,
    moved: bool,
    /// The next slot continues the current line, as the first after a dash does.
    inline_next: bool,
    beside: Option<usize>,
}

impl Tree<'_> {
    /// The edits that write the changes made since parsing.
    pub fn edits(&self) -> Vec<PlacedEdit> {
        if !self.is_changed() {
            return Vec::new();
        }
        let mut printer = Printer {
            tree: self,
            text: self.text,
            before: self.journal.iter().rev().map(|(id, kind)| (*id, kind)).collect(),
            dirty: self.dirty(),
            habits: self.habits(),
            pieces: Vec::new(),
            orphans: Vec::new(),
            hoisted: HashSet::new(),
            moved: false,
            inline_next: false,
            beside: None,
        };
        printer.document();
        printer.orphans = printer.uncovered(self.comments());
        if !printer.orphans.is_empty() {
            printer.pieces.clear();
            printer.hoisted.clear();
            printer.document();
        }
        printer.into_edits()
    }
}

impl<'p, 't> Printer<'p, 't> {
    fn document(&mut self) {
        let (old, new) = (self.old_value(self.tree.top), self.tree.written_value(self.tree.top));
        let span = self.tree.span(old);
        self.old(0..span.start);
        let end = if self.is_block(new) {
            self.inline_next = true;
            self.block(new, self.tree.column(old), None);
            text::line_end(self.text, span.end)
        } else {
            self.inline(new, &flow::Frame::outside(self.text, span.start), 0);
            span.end
        };
        self.old(end..self.text.len());
    }

    fn was(&self, id: Id) -> &'p Kind<'t> {
        self.before.get(&id).copied().unwrap_or_else(|| self.tree.kind(id))
    }

    fn old_value(&self, slot: Id) -> Id {
        match self.was(slot) {
            Kind::Slot { value, .. } => *value,
            _ => slot,
        }
    }

    fn old_slots(&self, collection: Id) -> &'p [Id] {
        match self.was(collection) {
            Kind::Collection { slots, .. } if self.tree.is_parsed(collection) => slots,
            _ => &[],
        }
    }

    fn is_clean(&self, id: Id) -> bool {
        self.tree.is_parsed(id) && !self.dirty[id.0 as usize]
    }

    /// Whether the node is to be written as a block collection. A `{}` that gained entries becomes one.
    fn is_block(&self, id: Id) -> bool {
        let was_empty =
            self.tree.is_parsed(id) && self.old_slots(id).is_empty() && self.tree.parent(id) != self.tree.top;
        !self.tree.slots(id).is_empty() && (!self.tree.is_flow(id) || was_empty)
    }

    fn old(&mut self, span: Span) {
        if span.start < span.end {
            self.pieces.push(Piece::Old {
                span,
                moved: self.moved,
            });
        }
    }

    /// Old text whose lines move `shift` columns to the right.
    fn shifted(&mut self, span: Span, shift: isize) {
        let mut at = span.start;
        while shift != 0 && at < span.end {
            let line = text::next_line(self.text, at);
            if line > span.end || !self.text[..line].ends_with('\n') {
                break;
            }
            self.old(at..line);
            let indent = text::indentation(&self.text[line..span.end]);
            at = line;
            if shift < 0 {
                at += indent.len().min(shift.unsigned_abs());
            } else if text::line_end(self.text, line) > line {
                self.new_text(if indent.starts_with('\t') { "\t" } else { " " }.repeat(shift.unsigned_abs()));
            }
        }
        self.old(at..span.end);
    }

    fn new_text(&mut self, text: impl Into<String>) {
        self.pieces.push(Piece::New {
            text: text.into(),
            beside: self.beside,
        });
    }

    fn new_line(&mut self, column: usize) {
        if !std::mem::take(&mut self.inline_next) {
            self.new_text(format!("{}{:column$}", self.habits.newline, ""));
        }
    }

    /// Runs `print` on something that may have changed its place.
    fn moving(&mut self, moved: bool, print: impl FnOnce(&mut Self)) {
        let outer = self.moved;
        self.moved |= moved;
        print(self);
        self.moved = outer;
    }

    fn orphans_in(&self, span: Span) -> Vec<Span> {
        let first = self.orphans.partition_point(|comment| comment.start < span.start);
        self.orphans[first..]
            .iter()
            .take_while(|comment| comment.start < span.end)
            .cloned()
            .collect()
    }

    fn uncovered(&self, mut comments: Vec<Span>) -> Vec<Span> {
        let mut kept: Vec<&Span> = self.pieces.iter().filter_map(Piece::span).collect();
        kept.sort_by_key(|span| span.start);
        let (mut kept, mut reach) = (kept.into_iter().peekable(), 0);
        comments.retain(|comment| {
            while let Some(span) = kept.next_if(|span| span.start <= comment.start) {
                reach = reach.max(span.end);
            }
            reach <= comment.start && !self.tree.has_hole(comment)
        });
        comments
    }

    fn into_edits(self) -> Vec<PlacedEdit> {
        // A moved span stays put only if it lies before the next span that must.
        let mut limits = vec![self.text.len(); self.pieces.len() + 1];
        for (index, piece) in self.pieces.iter().enumerate().rev() {
            limits[index] = match piece {
                Piece::Old { span, moved: false } => span.start,
                _ => limits[index + 1],
            };
        }
        let mut edits = Vec::new();
        let (mut cursor, mut pending, mut pending_beside) = (0, String::new(), None);
        let end = Piece::Old {
            span: self.text.len()..self.text.len(),
            moved: false,
        };
        for (piece, limit) in self.pieces.into_iter().chain([end]).zip(limits) {
            match piece {
                Piece::Old { span, moved } if span.start >= cursor && (!moved || span.end <= limit) => {
                    let (edit, beside) = (
                        Edit::new(cursor..span.start, std::mem::take(&mut pending)),
                        pending_beside.take(),
                    );
                    if self.text[edit.span.clone()] != edit.text {
                        edits.push(PlacedEdit { edit, beside });
                    }
                    cursor = span.end;
                }
                Piece::Old { span, .. } => pending.push_str(&self.text[span]),
                Piece::New { text, beside } => {
                    pending.push_str(&text);
                    pending_beside = pending_beside.or(beside);
                }
            }
        }
        edits
    }
}

impl Piece {
    fn span(&self) -> Option<&Span> {
        match self {
            Piece::Old { span, .. } => Some(span),
            Piece::New { .. } => None,
        }
    }
}
