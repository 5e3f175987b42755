//! `kubelift: ignore[RULE]` and `kubelift: ignore-file` comments.

use std::cell::LazyCell;
use std::ops::Range;

use super::outline::{Outline, line_with_content, with_its_pair};
use crate::settings::covers;
use crate::syntax::text::{self, Span};

const MARK: &str = "kubelift:";

/// The parts of a file in which rules are silenced.
#[derive(Clone, Debug, Default)]
pub struct Suppressions {
    /// Each list is in order, and its spans are equal or apart.
    lines: Vec<Suppression>,
    documents: Vec<Suppression>,
    /// Strings and here-documents. An `ignore-file` in one speaks for that text alone.
    inner_texts: Vec<Suppression>,
    file: Vec<Rules>,
    /// What was silenced before the text was edited.
    earlier: Option<Box<Self>>,
}

#[derive(Clone, Debug)]
pub struct Suppression {
    pub span: Span,
    rules: Rules,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Rules {
    All,
    /// Rule ids or groups.
    Named(Vec<String>),
}

impl Rules {
    fn cover(&self, rule: &str) -> bool {
        match self {
            Self::All => true,
            Self::Named(selectors) => selectors.iter().any(|selector| covers(selector, rule)),
        }
    }
}

/// What follows `kubelift:` in a comment.
struct Directive {
    is_for_file: bool,
    rules: Rules,
}

impl Directive {
    /// Only a bare `ignore` silences every rule, so that a slip never hides more than was meant.
    fn parse(text: &str) -> Option<Self> {
        let rest = text.trim_start().strip_prefix("ignore")?;
        let is_for_file = rest.starts_with("-file");
        let rest = rest.strip_prefix("-file").unwrap_or(rest);
        let words = rest.trim_start();
        if let Some(list) = words.strip_prefix('[') {
            let (list, _) = list.split_once(']')?;
            let rules = Rules::Named(list.split(',').map(|rule| rule.trim().to_owned()).collect());
            return Some(Self { is_for_file, rules });
        }
        let ends_comment = words.is_empty() || words.starts_with("*/");
        let gives_reason = words.len() < rest.len() && ["#", "-- "].iter().any(|mark| words.starts_with(mark));
        if !ends_comment && !gives_reason {
            return None;
        }
        Some(Self {
            is_for_file,
            rules: Rules::All,
        })
    }
}

impl Suppressions {
    pub fn read(source: &str) -> Self {
        let mut found = Self::default();
        let outline = LazyCell::new(|| Outline::of(source));
        let mut line = 0..0;
        for Range { start: at, end } in comments(source) {
            let Some(Directive { is_for_file, rules }) = Directive::parse(&source[at + MARK.len()..end]) else {
                continue;
            };
            let start = text::line_start(source, at);
            // A template's comment is one wherever it stands.
            let inner_text = outline
                .inner_text_at(at)
                .filter(|_| opening_before(source, at).ends_with('#'));
            if is_for_file {
                match inner_text {
                    Some(span) => found.inner_texts.push(Suppression { span, rules }),
                    None if found.file.contains(&rules) => {}
                    None => found.file.push(rules),
                }
            } else if let Some(span) = outline.document_below(at) {
                found.documents.push(Suppression { span, rules });
            } else {
                // A run of comments speaks for one line, which is looked for once.
                if line.start < start || line.is_empty() && line.start < source.len() {
                    line = line_with_content(source, start);
                }
                if inner_text.is_none_or(|inner| line.start < inner.end) {
                    let span = outline.with_its_here_document(with_its_pair(source, line.clone()));
                    found.lines.push(Suppression { span, rules });
                }
            }
        }
        found
    }

    /// These, and those that the text had before it was edited.
    pub fn with_earlier(mut self, earlier: Self) -> Self {
        self.earlier = Some(Box::new(earlier));
        self
    }

    /// One for each comment that speaks for a line, in order.
    pub fn lines(&self) -> &[Suppression] {
        &self.lines
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
            && self.documents.is_empty()
            && self.inner_texts.is_empty()
            && self.file.is_empty()
            && self.earlier.is_none()
    }

    /// The same in other offsets: those of the file around a text, or of the text once it is edited.
    pub fn placed(&self, place: impl Fn(&Span) -> Span) -> Self {
        let mut placed = self.clone();
        placed.place(&place);
        placed
    }

    fn place(&mut self, place: &dyn Fn(&Span) -> Span) {
        for suppression in self
            .lines
            .iter_mut()
            .chain(&mut self.documents)
            .chain(&mut self.inner_texts)
        {
            suppression.span = place(&suppression.span);
        }
        if let Some(earlier) = &mut self.earlier {
            earlier.place(place);
        }
    }

    /// The places in [`Self::lines`] of those that a span reaches into.
    pub fn lines_over(&self, span: &Span) -> Range<usize> {
        // New lines beside a silenced line do not change it.
        if span.is_empty() { 0..0 } else { over(&self.lines, span) }
    }

    /// Whether this text's own comments silence a rule in some of a span. An empty one counts only inside a document
    /// or a file.
    pub fn silences_any_of(&self, rule: &str, span: &Span) -> bool {
        self.file.iter().any(|rules| rules.cover(rule))
            || any_covers(&self.documents[over(&self.documents, span)], rule)
            || any_covers(&self.lines[self.lines_over(span)], rule)
    }

    pub fn silences(&self, rule: &str, offset: usize) -> bool {
        let byte = offset..offset + 1;
        self.silences_any_of(rule, &byte)
            || any_covers(&self.inner_texts[over(&self.inner_texts, &byte)], rule)
            || self
                .earlier
                .as_ref()
                .is_some_and(|earlier| earlier.silences(rule, offset))
    }
}

/// The places in a list of those that a span reaches into.
fn over(list: &[Suppression], span: &Span) -> Range<usize> {
    let first = list.partition_point(|suppression| suppression.span.end <= span.start);
    first..first + list[first..].partition_point(|suppression| suppression.span.start < span.end)
}

fn any_covers(list: &[Suppression], rule: &str) -> bool {
    list.iter().any(|suppression| suppression.rules.cover(rule))
}

/// The comments of a text that start with `kubelift:`.
fn comments(source: &str) -> impl Iterator<Item = Span> {
    let marks = memchr::memmem::find_iter(source.as_bytes(), MARK);
    let in_comments = marks.filter(|at| {
        let opening = opening_before(source, *at);
        opening.ends_with('#') || opening.ends_with("/*")
    });
    in_comments.map(|at| at..text::line_end(source, at))
}

fn opening_before(source: &str, mark: usize) -> &str {
    source[..mark].trim_end_matches([' ', '\t'])
}

/// The comments that start like a directive and are none.
pub fn ineffective_comments(source: &str) -> impl Iterator<Item = Span> {
    comments(source).filter(|comment| {
        let words = &source[comment.start + MARK.len()..comment.end];
        words.trim_start().starts_with("ignore") && Directive::parse(words).is_none()
    })
}
