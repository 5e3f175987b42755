//! Scalars. A long one that changed keeps its layout: only the lines or words that differ are written.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::frame::Frame;
use super::printer::Printer;
use crate::syntax::text::{self, Edit, Span};
use crate::syntax::yaml::scalar::{self, Style};
use crate::syntax::yaml::tree::{Id, Kind};

/// A parsed scalar that has a new value and keeps its style.
struct Rewrite<'r> {
    span: Span,
    old: &'r str,
    new: &'r str,
    style: Style,
    shift: isize,
}

impl Printer<'_, '_> {
    pub(super) fn key(&mut self, slot: Id, frame: &Frame) {
        let key = self.tree.key_node(slot);
        let span = self.tree.span(key);
        if self.tree.is_parsed(key) {
            self.out.old(self.tree.outer_start(key)..span.start);
        }
        match self.tree.kind(key) {
            Kind::Scalar { .. } => self.scalar(key, frame, 0, self.habits.keys),
            _ => self.out.old(span),
        }
    }

    /// `usual` is the quoting for a string that has none of its own.
    pub(super) fn scalar(&mut self, id: Id, frame: &Frame, shift: isize, usual: Style) {
        let Kind::Scalar { text: value, style } = self.tree.kind(id) else {
            return;
        };
        if self.try_in_place(id, value, *style, frame, shift) {
            return;
        }
        let fits_literal = value.starts_with(|c: char| !c.is_whitespace()) && !value.ends_with("\n\n");
        if style.is_block() && !frame.in_flow && fits_literal {
            self.out.new_text(if value.ends_with('\n') { "|" } else { "|-" });
            for line in value.lines() {
                self.literal_line(frame.indent.len() + self.habits.step, line);
            }
            return;
        }
        let style = match style {
            Style::Auto => usual,
            // A plain string that moves or is copied into JSON needs JSON's quotes.
            Style::Plain if self.habits.keys == Style::Double && scalar::stays_plain(value) => Style::Double,
            style => *style,
        };
        self.out.new_text(scalar::render(value, style, frame.in_flow));
    }

    /// Writes a scalar by editing its old text. False, with nothing written, if that cannot be done.
    fn try_in_place(&mut self, id: Id, new: &str, style: Style, frame: &Frame, shift: isize) -> bool {
        let tree = self.tree;
        let span = tree.span(id);
        let Kind::Scalar {
            text: old,
            style: old_style,
        } = self.was(id)
        else {
            return false;
        };
        if !tree.is_parsed(id) || span.is_empty() || *old_style != style {
            return false;
        }
        let enters_flow = frame.in_flow && !tree.is_flow(tree.parent(tree.parent(id)));
        if enters_flow && (style.is_block() || (style == Style::Plain && scalar::breaks_flow(new))) {
            return false;
        }
        if old == new {
            self.out.shifted(span, shift);
            return true;
        }
        if old.ends_with('\n') != new.ends_with('\n') || old.trim().is_empty() || new.trim().is_empty() {
            return false;
        }
        let rewrite = Rewrite {
            span,
            old,
            new,
            style,
            shift,
        };
        match style {
            Style::Auto => false,
            Style::Literal => {
                self.by_lines(&rewrite);
                true
            }
            _ => self.try_by_words(&rewrite),
        }
    }

    fn literal_line(&mut self, indent: usize, line: &str) {
        let indent = if line.is_empty() { 0 } else { indent };
        self.out.new_line(&format!("{:indent$}{line}", ""));
    }

    /// Edits a literal block.
    fn by_lines(&mut self, rewrite: &Rewrite) {
        let Rewrite { ref span, shift, .. } = *rewrite;
        let old: Vec<&str> = rewrite.old.trim_end_matches('\n').split('\n').collect();
        let new: Vec<&str> = rewrite.new.trim_end_matches('\n').split('\n').collect();

        // Line `n` of the value lies between `ends[n]` and `ends[n + 1]`, with the line end before it.
        let mut end = text::line_end(self.text, span.start);
        let mut ends = vec![end];
        for _ in &old {
            let next_end = text::line_end(self.text, text::next_line(self.text, end));
            end = next_end.min(span.end).max(end);
            ends.push(end);
        }
        let first_filled = old.iter().position(|line| !line.trim().is_empty()).unwrap_or(0);
        let old_indent = text::column(self.text, ends[first_filled + 1]).saturating_sub(old[first_filled].len());
        let indent = old_indent.saturating_add_signed(shift);

        self.out.old(span.start..ends[0]);
        for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (tag, before, after) = operation.as_tag_tuple();
            if tag == DiffTag::Equal {
                self.out.shifted(ends[before.start]..ends[before.end], shift);
                continue;
            }
            let is_line_for_line = before.len() == after.len();
            for (index, line) in (before.start..).zip(&new[after]) {
                if is_line_for_line && !line.is_empty() && !old[index].trim().is_empty() {
                    self.changed_line(ends[index]..ends[index + 1], old[index], line, shift);
                } else {
                    self.literal_line(indent, line);
                }
            }
        }
    }

    /// Writes the line at `span`, which ends in `old`, with only the part that differs from `new` replaced.
    fn changed_line(&mut self, span: Span, old: &str, new: &str, shift: isize) {
        let (prefix, suffix) = text::common_ends(old, new);
        let prefix_end = self
            .text
            .floor_char_boundary(span.end.saturating_sub(old.len()) + prefix);
        let suffix_start = self.text.floor_char_boundary(span.end.saturating_sub(suffix));
        self.out.shifted(span.start..prefix_end, shift);
        self.out.new_text(&new[prefix..new.len() - suffix]);
        self.out.old(suffix_start..span.end);
    }

    /// Edits a plain, quoted or folded scalar. False if its style cannot hold the new words.
    fn try_by_words(&mut self, rewrite: &Rewrite) -> bool {
        let Rewrite {
            ref span,
            old,
            new,
            style,
            shift,
        } = *rewrite;
        if style == Style::Plain && scalar::breaks_flow(new) && !scalar::breaks_flow(old) {
            return false;
        }
        let changes = text::differences_of(&split_words(old), &split_words(new));
        let needs_escapes =
            |change: &Edit| change.text.contains(char::is_control) || old[change.span.clone()].contains('\n');
        if style != Style::Double && changes.iter().any(needs_escapes) {
            return false;
        }
        let offsets = scalar::offsets(self.text, span.clone(), old, style);
        let mut at = span.start;
        for change in changes {
            self.out.shifted(at..offsets[change.span.start] as usize, shift);
            self.out.new_text(scalar::escape(&change.text, style));
            at = offsets[change.span.end] as usize;
        }
        self.out.shifted(at..span.end, shift);
        true
    }
}

/// Runs of blanks and runs of everything else.
fn split_words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let is_blank = first.is_ascii_whitespace();
        let end = rest.find(|c: char| c.is_ascii_whitespace() != is_blank);
        let (word, tail) = rest.split_at(end.unwrap_or(rest.len()));
        words.push(word);
        rest = tail;
    }
    words
}
