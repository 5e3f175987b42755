//! Scalars. A long one that changed keeps its layout: only the lines or words that differ are written.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::super::scalar::{self, Style};
use super::super::tree::{Id, Kind};
use super::Printer;
use super::flow::Frame;
use crate::syntax::text::{self, Span};

impl Printer<'_, '_> {
    pub(super) fn key(&mut self, slot: Id, in_flow: bool) {
        let key = self.tree.key_node(slot);
        if self.tree.is_parsed(key) {
            self.old(self.tree.node(key).outer as usize..self.tree.span(key).start);
        }
        match self.tree.kind(key) {
            Kind::Scalar { .. } => {
                let mut frame = Frame::block(0);
                frame.in_flow = in_flow;
                self.scalar(key, &frame, 0, self.habits.keys);
            }
            _ => self.old(self.tree.span(key)),
        }
    }

    /// `usual` is the quoting for a string that has none of its own.
    pub(super) fn scalar(&mut self, id: Id, frame: &Frame, shift: isize, usual: Style) {
        let Kind::Scalar { text: value, style } = self.tree.kind(id) else {
            return;
        };
        let span = self.tree.span(id);
        let is_block = matches!(style, Style::Literal | Style::Folded);
        let came_from_flow = || self.tree.is_flow(self.tree.parent(self.tree.parent(id)));
        let fits = !frame.in_flow
            || came_from_flow()
            || !is_block && (*style != Style::Plain || !value.contains([',', '[', ']', '{', '}']));
        if let Kind::Scalar {
            text: old,
            style: old_style,
        } = self.was(id)
            && self.tree.is_parsed(id)
            && !span.is_empty()
            && fits
            && old_style == style
        {
            if old == value {
                return self.shifted(span, shift);
            }
            let same_ending =
                old.ends_with('\n') == value.ends_with('\n') && !old.trim().is_empty() && !value.trim().is_empty();
            if *style == Style::Literal && same_ending {
                return self.literal(span, old, value, shift);
            }
            if *style != Style::Literal
                && *style != Style::Auto
                && same_ending
                && self.words(span, old, value, *style, shift)
            {
                return;
            }
        }
        let style = match style {
            Style::Auto => usual,
            // A plain string that moves or is copied into JSON needs JSON's quotes.
            Style::Plain if self.habits.keys == Style::Double && scalar::stays_plain(value) => Style::Double,
            style => *style,
        };
        let as_literal =
            is_block && !frame.in_flow && value.starts_with(|c: char| !c.is_whitespace()) && !value.ends_with("\n\n");
        if !as_literal {
            return self.new_text(scalar::render(value, style, frame.in_flow));
        }
        self.new_text(if value.ends_with('\n') { "|" } else { "|-" });
        for line in value.lines() {
            self.literal_line(frame.indent.len() + self.habits.step, line);
        }
    }

    fn literal_line(&mut self, indent: usize, line: &str) {
        let indent = if line.is_empty() { 0 } else { indent };
        self.new_text(format!("{}{:indent$}{line}", self.habits.newline, ""));
    }

    fn literal(&mut self, span: Span, old: &str, new: &str, shift: isize) {
        let (old, new): (Vec<&str>, Vec<&str>) = (
            old.trim_end_matches('\n').split('\n').collect(),
            new.trim_end_matches('\n').split('\n').collect(),
        );
        // Line `n` of the value lies between `ends[n]` and `ends[n + 1]`, with the line end before it.
        let mut ends = vec![text::line_end(self.text, span.start)];
        for _ in &old {
            let last = ends[ends.len() - 1];
            ends.push(text::line_end(self.text, text::next_line(self.text, last)).clamp(last, span.end.max(last)));
        }
        let filled = old.iter().position(|line| !line.trim().is_empty()).unwrap_or(0);
        let indent = text::column(self.text, ends[filled + 1])
            .saturating_sub(old[filled].len())
            .saturating_add_signed(shift);
        self.old(span.start..ends[0]);
        for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (tag, before, after) = operation.as_tag_tuple();
            if tag == DiffTag::Equal {
                self.shifted(ends[before.start]..ends[before.end], shift);
                continue;
            }
            for (offset, line) in new[after.clone()].iter().enumerate() {
                let index = before.start + offset;
                if before.len() != after.len() || line.is_empty() || old[index].trim().is_empty() {
                    self.literal_line(indent, line);
                    continue;
                }
                let (prefix, suffix) = text::common_ends(old[index], line);
                let end = ends[index + 1];
                self.shifted(
                    ends[index]
                        ..self
                            .text
                            .floor_char_boundary(end.saturating_sub(old[index].len()) + prefix),
                    shift,
                );
                self.new_text(&line[prefix..line.len() - suffix]);
                self.old(self.text.floor_char_boundary(end.saturating_sub(suffix))..end);
            }
        }
    }

    /// Edits a plain, quoted or folded scalar word by word. False if its style cannot hold the new words.
    fn words(&mut self, span: Span, old: &str, new: &str, style: Style, shift: isize) -> bool {
        let (old_words, new_words) = (split_words(old), split_words(new));
        let mut changes = Vec::new();
        let mut offset = 0;
        for operation in capture_diff_slices(Algorithm::Myers, &old_words, &new_words) {
            let (tag, before, after) = operation.as_tag_tuple();
            let length: usize = old_words[before].iter().map(|word| word.len()).sum();
            if tag != DiffTag::Equal {
                changes.push((offset..offset + length, new_words[after].concat()));
            }
            offset += length;
        }
        let breaks =
            |(gone, added): &(Span, String)| added.contains(char::is_control) || old[gone.clone()].contains('\n');
        let plain_breaks = style == Style::Plain
            && new.contains([',', '[', ']', '{', '}'])
            && !old.contains([',', '[', ']', '{', '}']);
        if style != Style::Double && changes.iter().any(breaks) || plain_breaks {
            return false;
        }
        let offsets = scalar::offsets(self.text, span.clone(), old, style);
        let mut at = span.start;
        for (gone, added) in changes {
            self.shifted(at..offsets[gone.start] as usize, shift);
            self.new_text(scalar::escape(&added, style));
            at = offsets[gone.end] as usize;
        }
        self.shifted(at..span.end, shift);
        true
    }
}

/// Runs of blanks and runs of everything else.
fn split_words(text: &str) -> Vec<&str> {
    let mut rest = text;
    std::iter::from_fn(|| {
        let blank = rest.chars().next()?.is_ascii_whitespace();
        let (word, tail) = rest.split_at(
            rest.find(|c: char| c.is_ascii_whitespace() != blank)
                .unwrap_or(rest.len()),
        );
        rest = tail;
        Some(word)
    })
    .collect()
}
