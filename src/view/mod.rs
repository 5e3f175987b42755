//! Views: YAML text derived from a template, with a map back to the source.
//!
//! A view is what the template would print for one choice of arms. An inline action becomes a one-character
//! placeholder, and an action that prints lines becomes a comment, a *hole*. `docs/architecture.md` has more.

mod actions;
mod evaluate;
pub mod foreign;
mod functions;
mod library;
mod project;
mod write_back;

pub use actions::{Actions, ViewTemplate};
pub use library::{Library, Values};
pub use project::{Choices, Projector, Root};
pub use write_back::SourceEdit;

use crate::syntax::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Text that stands in a file byte for byte.
    Text,
    /// A placeholder or a hole.
    Action,
    /// Text that a function made.
    Made,
}

#[derive(Clone, Debug)]
pub struct Segment {
    /// Where it starts in the view. It ends where the next one starts.
    pub start: usize,
    pub origin: Origin,
    pub file: usize,
    pub source: Span,
    /// For text that an action brought in from elsewhere: where that action is.
    pub site: Option<usize>,
    pub arm: usize,
    /// Segments of one run have no control action between them.
    pub run: usize,
    /// It was brought in whatever the values are, by an action that passed its own `.` along.
    pub is_portable: bool,
}

/// Text with its segments: a view, or a string on its way into one.
#[derive(Clone, Debug, Default)]
pub struct Rendered {
    pub text: String,
    pub segments: Vec<Segment>,
}

impl Rendered {
    fn of(text: &str, origin: Origin, file: usize, source: Span) -> Self {
        let segment = Segment {
            start: 0,
            origin,
            file,
            source,
            site: None,
            arm: 0,
            run: 0,
            is_portable: true,
        };
        Self {
            text: text.to_owned(),
            segments: vec![segment],
        }
    }

    fn made(text: &str) -> Self {
        Self::of(text, Origin::Made, 0, 0..0)
    }

    fn end_of(&self, index: usize) -> usize {
        self.segments.get(index + 1).map_or(self.text.len(), |next| next.start)
    }

    /// The index of the segment that holds the byte at `offset`.
    fn index_at(&self, offset: usize) -> usize {
        self.segments
            .partition_point(|segment| segment.start <= offset)
            .saturating_sub(1)
    }

    /// Appends part of `other`.
    fn push_slice(&mut self, other: &Self, span: Span) {
        let touched = (other.index_at(span.start)..other.segments.len())
            .take_while(|index| other.segments[*index].start < span.end);
        for index in touched {
            let mut segment = other.segments[index].clone();
            let (from, to) = (span.start.max(segment.start), span.end.min(other.end_of(index)));
            if segment.origin == Origin::Text {
                segment.source =
                    segment.source.start + from - segment.start..segment.source.start + to.max(from) - segment.start;
            }
            self.segments.push(Segment {
                start: self.text.len() + from - span.start,
                ..segment
            });
        }
        self.text.push_str(&other.text[span]);
    }

    fn push(&mut self, other: &Self) {
        self.push_slice(other, 0..other.text.len());
    }

    /// Where in the template the view's text at `offset` comes from.
    pub fn site(&self, offset: usize) -> usize {
        let Some(segment) = self.segments.get(self.index_at(offset)) else {
            return 0;
        };
        let within = if segment.origin == Origin::Text {
            (offset - segment.start).min(segment.source.len())
        } else {
            0
        };
        segment.site.unwrap_or(segment.source.start + within)
    }

    pub fn site_span(&self, span: &Span) -> Span {
        let start = self.site(span.start);
        let Some(last) = self
            .segments
            .get(self.index_at(span.end.saturating_sub(1).max(span.start)))
            .filter(|last| last.site.is_none())
        else {
            return start..start;
        };
        let end = if last.origin == Origin::Text {
            last.source.start + span.end - last.start
        } else {
            last.source.end
        };
        start..end.min(last.source.end).max(start)
    }

    /// The files and spans that the view's text in `span` was read from.
    pub fn sources(&self, span: &Span) -> impl Iterator<Item = (usize, &Span)> {
        let segments = self.segments[self.index_at(span.start).min(self.segments.len())..]
            .iter()
            .take_while(move |segment| segment.start < span.end);
        segments
            .filter(|segment| segment.origin != Origin::Made)
            .map(|segment| (segment.file, &segment.source))
    }
}

/// Lines that an action prints and the view does not show.
#[derive(Clone, Debug)]
pub struct Hole {
    /// The path in the values that `toYaml` prints there; `""` stands for a list item.
    pub values: Option<Vec<String>>,
}

/// A block that the view passed.
#[derive(Clone, Debug)]
pub struct Passed {
    pub file: usize,
    pub span: Span,
    /// The source of each arm's body.
    pub bodies: Vec<Span>,
    pub taken: usize,
    /// The target alone decides which arm is taken.
    pub is_decided: bool,
    /// Where its `end` action starts, if it has one test and no `else`.
    pub bare_end: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct View {
    pub rendered: Rendered,
    pub choices: Choices,
    pub blocks: Vec<Passed>,
}
