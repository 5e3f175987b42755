//! A text without the indentation that all of its lines have, as `<<-` gives it.

use std::borrow::Cow;

use crate::syntax::text::{self, Edit, Span};

/// Where a line's own text starts.
struct LineStart {
    in_text: usize,
    in_source: usize,
}

pub struct Dedented<'s> {
    pub text: Cow<'s, str>,
    source: &'s str,
    pub indentation: &'s str,
    /// Empty if nothing was taken off.
    lines: Vec<LineStart>,
}

impl<'s> Dedented<'s> {
    pub fn new(source: &'s str) -> Self {
        let lines = text::lines(source).filter(|(_, line)| !line.trim().is_empty());
        let shared = |a: &'s str, b: &'s str| &a[..text::common_ends(a, b).0];
        let indentation = lines.map(|(_, line)| text::indentation(line)).reduce(shared);
        let mut dedented = Self {
            text: source.into(),
            source,
            indentation: indentation.unwrap_or_default(),
            lines: Vec::new(),
        };
        if dedented.indentation.is_empty() {
            return dedented;
        }
        let mut text = String::new();
        let mut end = 0;
        for line in source.split_inclusive('\n') {
            let own = line.strip_prefix(dedented.indentation).unwrap_or(line);
            end += line.len();
            dedented.lines.push(LineStart {
                in_text: text.len(),
                in_source: end - own.len(),
            });
            text.push_str(own);
        }
        dedented.text = text.into();
        dedented
    }

    pub fn source_of(&self, span: &Span) -> Span {
        let source_of = |offset: usize| {
            let begun = self.lines.partition_point(|line| line.in_text <= offset);
            let line = self.lines[..begun].last();
            line.map_or(offset, |line| line.in_source + offset - line.in_text)
        };
        source_of(span.start)..source_of(span.end)
    }

    pub fn edit_of_source(&self, edit: &Edit) -> Edit {
        if self.indentation.is_empty() {
            return edit.clone();
        }
        // At the start of a line, an offset lies before the indentation.
        let starts_line = |offset: usize| offset == 0 || self.text[..offset].ends_with('\n');
        let place = |offset: usize| {
            let at = self.source_of(&(offset..offset)).start;
            if starts_line(offset) {
                text::line_start(self.source, at)
            } else {
                at
            }
        };
        let mut new_text = String::new();
        let mut is_at_margin = starts_line(edit.span.start);
        for line in edit.text.split_inclusive('\n') {
            if is_at_margin && !line.starts_with(['\r', '\n']) {
                new_text.push_str(self.indentation);
            }
            new_text.push_str(line);
            is_at_margin = line.ends_with('\n');
        }
        let mut span = place(edit.span.start)..place(edit.span.end);
        match (is_at_margin, starts_line(edit.span.end)) {
            (true, false) => new_text.push_str(self.indentation),
            (false, true) => span.end = self.source_of(&edit.span).end,
            _ => {}
        }
        Edit::new(span, new_text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_edit_gives_the_same_text_in_both() {
        let source = "\ta:\n\t  b: 1\n\tc\n";
        let dedented = Dedented::new(source);
        assert_eq!(dedented.text, "a:\n  b: 1\nc\n");
        for start in 0..=dedented.text.len() {
            for end in start..=dedented.text.len() {
                for new in ["x", "x\ny", "x\n"] {
                    let edit = Edit::new(start..end, new);
                    let outer = text::apply(source, &[dedented.edit_of_source(&edit)]).unwrap();
                    assert!(outer.lines().all(|line| line.starts_with('\t')), "{outer:?}");
                    assert_eq!(Some(outer.replace('\t', "")), text::apply(&dedented.text, &[edit]));
                }
            }
        }
    }
}
