//! The parts of a text that a comment can speak for: documents, lines, and texts inside it.

use std::cell::OnceCell;

use crate::syntax::language::Syntax;
use crate::syntax::shell;
use crate::syntax::text::{self, Span};
use crate::syntax::yaml::{self, Tree};

pub(super) struct Outline<'s> {
    source: &'s str,
    /// A script has none.
    documents: Vec<Document>,
    here_documents: Vec<Span>,
}

struct Document {
    span: Span,
    /// Where its first key stands, if it has one.
    first_key: Option<usize>,
    /// Only the block scalars if it does not parse.
    strings: OnceCell<Vec<Span>>,
}

impl<'s> Outline<'s> {
    pub fn of(source: &'s str) -> Self {
        let mut outline = Self {
            source,
            documents: Vec::new(),
            here_documents: Vec::new(),
        };
        if Syntax::guess(source) == Syntax::Script {
            let here_documents = shell::split(source).here_documents;
            outline.here_documents = here_documents.into_iter().map(|here| here.body).collect();
            // A template can start with anything, and its objects give it away.
            if !outline.here_documents.is_empty() || !source.contains("\napiVersion:") {
                return outline;
            }
        }
        outline.documents = yaml::documents(source)
            .map(|span| Document::new(source, span))
            .collect();
        outline
    }

    fn index_of_document(&self, offset: usize) -> usize {
        self.documents.partition_point(|document| document.span.end <= offset)
    }

    /// The string or the here-document that holds `offset`.
    pub fn inner_text_at(&self, offset: usize) -> Option<Span> {
        let spans = match self.documents.get(self.index_of_document(offset)) {
            Some(document) => document.strings(self.source),
            None => &self.here_documents,
        };
        let next = spans.get(spans.partition_point(|span| span.end <= offset))?;
        next.contains(&offset).then(|| next.clone())
    }

    /// A command's lines, with the here-document that follows them.
    pub fn with_its_here_document(&self, lines: Span) -> Span {
        match self.here_documents.binary_search_by_key(&lines.end, |body| body.start) {
            Ok(index) => lines.start..self.here_documents[index].end,
            Err(_) => lines,
        }
    }

    /// The document whose first key the comment at `offset` stands above.
    pub fn document_below(&self, offset: usize) -> Option<Span> {
        let source = self.source;
        let line = text::line_start(source, offset)..text::line_end(source, offset);
        let index = self.index_of_document(offset);
        let document = self.documents.get(index)?;
        if !is_comment(&source[line]) || document.first_key.is_some_and(|key| key <= offset) {
            return None;
        }
        let is_above_first_marker =
            index == 0 && document.first_key.is_none() && is_preamble(&source[document.span.clone()]);
        match self.documents.get(index + 1) {
            Some(next) if is_above_first_marker => Some(next.span.clone()),
            _ => Some(document.span.clone()),
        }
    }
}

impl Document {
    fn new(source: &str, span: Span) -> Self {
        let mut lines = text::lines(&source[span.clone()]);
        let first = lines.find(|(_, line)| !is_comment(line) && !line.trim_start().starts_with("{{"));
        Self {
            first_key: first.map(|(offset, _)| span.start + offset),
            span,
            strings: OnceCell::new(),
        }
    }

    fn strings(&self, source: &str) -> &[Span] {
        self.strings.get_or_init(|| {
            let own = &source[self.span.clone()];
            let contents = match Tree::parse(own) {
                Ok(tree) => tree.string_contents(),
                Err(_) => yaml::indented::block_scalars(own),
            };
            contents.iter().map(|span| text::shift(span, self.span.start)).collect()
        })
    }
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty()
        || line.starts_with('#')
        || line.starts_with("---")
        || line.trim_start_matches(['{', '-', ' ']).starts_with("/*")
}

/// Whether a text without keys has no marker either, and no action that could print an object.
fn is_preamble(text: &str) -> bool {
    let prints_nothing = |line: &str| {
        let action = line.trim_start_matches(['{', '-', ' ']);
        is_comment(line)
            || ["if ", "with ", "range ", "$"]
                .iter()
                .any(|start| action.starts_with(start))
    };
    !text.starts_with("---") && text.lines().all(prints_nothing)
}

/// The first line from `start` that is no comment, with its line end and the lines that continue it.
pub(super) fn line_with_content(source: &str, start: usize) -> Span {
    let Some((offset, _)) = text::lines(&source[start..]).find(|(_, line)| !is_comment(line)) else {
        return source.len()..source.len();
    };
    let first = start + offset;
    match text::lines(&source[first..]).find(|(_, line)| !line.ends_with('\\')) {
        Some((last, _)) => first..text::next_line(source, first + last),
        None => first..source.len(),
    }
}

/// A `- name:` line and the `value:` line below it count as one, since a fix makes that pair of one line.
pub(super) fn with_its_pair(source: &str, line: Span) -> Span {
    let has_key = |text: &str, key: &str| {
        let rest = text.trim_start_matches([' ', '"', '\'']).strip_prefix(key);
        rest.is_some_and(|rest| rest.trim_start_matches(['"', '\'']).starts_with(':'))
    };
    let is_pair = |first: usize, second: usize| {
        let item = source[first..second].trim_start().strip_prefix("- ");
        item.is_some_and(|item| has_key(item, "name")) && has_key(&source[second..], "value")
    };
    if is_pair(line.start, line.end) {
        return line.start..text::next_line(source, line.end);
    }
    let above = text::line_start(source, line.start.saturating_sub(1));
    if is_pair(above, line.start) {
        above..line.end
    } else {
        line
    }
}
