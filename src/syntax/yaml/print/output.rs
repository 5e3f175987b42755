//! The new document as pieces of old and new text, and the edits that those come to.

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
    /// Overrules the `beside` of the other new text in its edit.
    Beside(usize),
}

pub(super) struct Output<'t> {
    text: &'t str,
    pieces: Vec<Piece>,
    /// The line end of the old line that was written last.
    newline: &'static str,
    /// Offsets that are known to lie on that line.
    known_line: Span,
    /// The end of the old text that was written last.
    position: usize,
    /// Whether the old text that is being written has changed its place in the tree.
    pub moved: bool,
    /// See [`PlacedEdit`]; it applies to the new text that is being written.
    pub beside: Option<usize>,
}

impl<'t> Output<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            text,
            pieces: Vec::new(),
            newline: "\n",
            known_line: 0..0,
            position: 0,
            moved: false,
            beside: None,
        }
    }

    pub fn old(&mut self, span: Span) {
        if span.start < span.end {
            let moved = self.moved;
            self.position = span.end;
            self.pieces.push(Piece::Old { span, moved });
        }
    }

    /// Old text whose lines move `shift` columns to the right.
    pub fn shifted(&mut self, span: Span, shift: isize) {
        let mut at = span.start;
        while shift != 0 && at < span.end {
            let line = text::next_line(self.text, at);
            if line > span.end || !self.text[..line].ends_with('\n') {
                break;
            }
            self.old(at..line);
            at = line;
            let indent = text::indentation(&self.text[line..span.end]);
            if shift < 0 {
                at += indent.len().min(shift.unsigned_abs());
            } else if text::line_end(self.text, line) > line {
                self.new_text(blanks_like(indent, shift.unsigned_abs()));
            }
        }
        self.old(at..span.end);
    }

    pub fn new_text(&mut self, text: impl Into<String>) {
        self.pieces.push(Piece::New {
            text: text.into(),
            beside: self.beside,
        });
    }

    /// How the line that is being written is to end: an old one as it did, and a new one like the old one before it.
    pub fn newline(&mut self) -> &'static str {
        if !self.known_line.contains(&self.position) {
            self.known_line = self.position..text::next_line(self.text, self.position);
            self.newline = text::newline_at(self.text, self.position);
        }
        self.newline
    }

    /// Ends the line, and starts the next with `start`.
    pub fn new_line(&mut self, start: &str) {
        let newline = self.newline();
        self.new_text([newline, start].concat());
    }

    /// Has the edit that is being written placed beside `offset`, whatever else it holds.
    pub fn place_beside(&mut self, offset: usize) {
        self.pieces.push(Piece::Beside(offset));
    }

    /// Whether the current line holds only blanks so far.
    pub fn is_at_line_start(&self) -> bool {
        for piece in self.pieces.iter().rev() {
            let written = match piece {
                Piece::Old { span, .. } => &self.text[span.clone()],
                Piece::New { text, .. } => text,
                Piece::Beside(_) => continue,
            };
            if let Some(last) = written.trim_end_matches([' ', '\t']).chars().next_back() {
                return last == '\n';
            }
        }
        true
    }

    /// Those of these spans, which are in order, whose start was not written.
    pub fn unwritten(&self, mut spans: Vec<Span>) -> Vec<Span> {
        if spans.is_empty() {
            return spans;
        }
        let mut written = Vec::new();
        for piece in &self.pieces {
            if let Piece::Old { span, .. } = piece {
                written.push(span);
            }
        }
        written.sort_by_key(|span| span.start);
        let mut written = written.into_iter().peekable();
        let mut reach = 0;
        spans.retain(|span| {
            while let Some(earlier) = written.next_if(|earlier| earlier.start <= span.start) {
                reach = reach.max(earlier.end);
            }
            reach <= span.start
        });
        spans
    }

    pub fn into_edits(mut self) -> Vec<PlacedEdit> {
        // An empty span at the end closes the last edit.
        self.pieces.push(Piece::Old {
            span: self.text.len()..self.text.len(),
            moved: false,
        });
        let limits = self.limits();
        let mut edits = Vec::new();
        let mut cursor = 0;
        let mut new_text = String::new();
        let mut new_beside = None;
        for (piece, limit) in self.pieces.into_iter().zip(limits) {
            match piece {
                Piece::Old { span, moved } if span.start >= cursor && (!moved || span.end <= limit) => {
                    let edit = Edit::new(cursor..span.start, std::mem::take(&mut new_text));
                    let beside = new_beside.take();
                    if self.text[edit.span.clone()] != edit.text {
                        edits.push(PlacedEdit { edit, beside });
                    }
                    cursor = span.end;
                }
                Piece::Old { span, .. } => new_text.push_str(&self.text[span]),
                Piece::New { text, beside } => {
                    new_text.push_str(&text);
                    new_beside = new_beside.or(beside);
                }
                Piece::Beside(offset) => new_beside = Some(offset),
            }
        }
        edits
    }

    /// For each piece, where the next span that did not move starts. A moved span stays put only before that.
    fn limits(&self) -> Vec<usize> {
        let mut limits = vec![0; self.pieces.len()];
        let mut limit = self.text.len();
        for (index, piece) in self.pieces.iter().enumerate().rev() {
            if let Piece::Old { span, moved: false } = piece {
                limit = span.start;
            }
            limits[index] = limit;
        }
        limits
    }
}

/// Tabs if `indent` is made of them, else spaces.
pub(super) fn blanks_like(indent: &str, count: usize) -> String {
    let blank = if indent.starts_with('\t') { "\t" } else { " " };
    blank.repeat(count)
}
