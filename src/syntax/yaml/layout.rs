//! What the text between the nodes holds: comments and blank lines.

use super::scalar::Style;
use super::tree::{Id, Kind, Tree};
use crate::syntax::text::{self, Span};

impl Tree<'_> {
    pub(super) fn column(&self, id: Id) -> usize {
        text::column(self.text, self.span(id).start)
    }

    /// Whether `{{` stands outside a scalar. That is valid YAML, a map as a key, but means a template.
    pub fn has_bare_braces(&self) -> bool {
        let has_map_as_key = |id: Id| matches!(self.kind(id), Kind::Slot { key: Some(key), .. } if self.is_map(*key));
        self.text.contains("{{") && self.parsed_ids().any(has_map_as_key)
    }

    /// Every comment, in order.
    pub fn comments(&self) -> Vec<Span> {
        let mut comments = Vec::new();
        let scalars = self.parsed_ids().filter(|id| self.style(*id).is_some());
        let mut scalars = scalars.map(|id| self.span(id)).peekable();
        let mut at = 0;
        while let Some(distance) = memchr::memchr(b'#', &self.text.as_bytes()[at..]) {
            let hash = at + distance;
            while scalars.next_if(|scalar| scalar.end <= hash).is_some() {}
            match scalars.peek() {
                Some(scalar) if self.content_start(scalar) <= hash => at = scalar.end,
                _ => {
                    at = text::line_end(self.text, hash);
                    comments.push(hash..at);
                }
            }
        }
        comments
    }

    /// The content of each quoted or block scalar, in order. What looks like a comment there is text.
    pub fn string_contents(&self) -> Vec<Span> {
        let is_delimited = |id: &Id| !matches!(self.style(*id), None | Some(Style::Plain | Style::Auto));
        let spans = self.parsed_ids().filter(is_delimited).map(|id| self.span(id));
        spans.map(|span| self.content_start(&span)..span.end).collect()
    }

    /// A block scalar's content starts below its header, which may end in a comment.
    fn content_start(&self, scalar: &Span) -> usize {
        if self.text[scalar.clone()].starts_with(['|', '>']) {
            text::line_end(self.text, scalar.start)
        } else {
            scalar.start
        }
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
            let is_comment = line[indent..].starts_with('#') && !self.has_hole(&(above..start));
            if above <= from || indent > column || !is_comment {
                return text::line_end(self.text, above).max(from);
            }
            start = above;
        }
        from
    }
}
