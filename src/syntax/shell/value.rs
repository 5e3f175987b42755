//! A word without its quotes and escapes, and the way back to its source.

use crate::syntax::stand_in;
use crate::syntax::text::{self, Edit, Span};

/// Part of a value, which reaches to the start of the next.
#[derive(Debug)]
struct Run {
    start: usize,
    source: Span,
    /// Otherwise it is one character, for an escape or for something unknown.
    is_verbatim: bool,
}

/// The marks around a quoted part of the source.
#[derive(Debug)]
pub(super) struct Quotes {
    pub open: Span,
    pub close: Span,
}

/// What is only known when the script runs is one of the characters in [`stand_in`].
#[derive(Debug, Default)]
pub struct Value {
    pub text: String,
    runs: Vec<Run>,
    pub(super) quotes: Vec<Quotes>,
}

impl Value {
    pub(super) fn push_verbatim(&mut self, source: &str, span: Span) {
        if span.is_empty() {
            return;
        }
        match self.runs.last_mut() {
            Some(last) if last.is_verbatim && last.source.end == span.start => last.source.end = span.end,
            _ => self.runs.push(Run {
                start: self.text.len(),
                source: span.clone(),
                is_verbatim: true,
            }),
        }
        self.text.push_str(&source[span]);
    }

    pub(super) fn push(&mut self, character: char, source: Span) {
        self.runs.push(Run {
            start: self.text.len(),
            source,
            is_verbatim: false,
        });
        self.text.push(character);
    }

    /// Where a part of the value is written. `None` if the value is empty.
    pub(super) fn source_of(&self, part: &Span) -> Option<Span> {
        let run_at = |offset: usize| {
            let after = self.runs.partition_point(|run| run.start <= offset);
            self.runs.get(after.checked_sub(1)?)
        };
        let first = run_at(part.start)?;
        let start = if first.is_verbatim {
            first.source.start + part.start - first.start
        } else {
            first.source.start
        };
        if part.is_empty() {
            return Some(start..start);
        }
        let last = run_at(part.end - 1)?;
        let end = if last.is_verbatim {
            last.source.start + part.end - last.start
        } else {
            last.source.end
        };
        Some(start..end)
    }

    /// The unknowns that this value's own source gives rise to.
    pub(super) fn unknowns(&self) -> impl Iterator<Item = Unknown> {
        let single = self.runs.iter().filter(|run| !run.is_verbatim);
        single.filter_map(|run| {
            let character = self.text[run.start..].chars().next()?;
            stand_in::is_unknown(character).then(|| Unknown {
                character,
                offset: run.start,
                source: run.source.clone(),
            })
        })
    }

    /// The edits of `source` that make an edit of the value. What is left stays in the quotes that it had.
    pub(super) fn edits_of_source(&self, source: &str, edit: &Edit) -> Vec<Edit> {
        let Some(mut span) = self.source_of(&edit.span) else {
            return Vec::new();
        };
        let first = self.quotes.partition_point(|quotes| quotes.close.start < span.start);
        let last = self.quotes.partition_point(|quotes| quotes.open.start < span.end);
        let touched = self.quotes.get(first..last).unwrap_or_default();
        let left = touched
            .first()
            .filter(|quotes| quotes.open.start < span.start && quotes.close.start < span.end);
        let entered = touched
            .last()
            .filter(|quotes| quotes.open.start >= span.start && quotes.close.start >= span.end);
        let is_deletion = edit.text.is_empty();
        let mut kept = Vec::new();
        match (left, entered) {
            (Some(left), Some(entered)) if source[left.open.clone()] == source[entered.open.clone()] => {}
            _ => {
                match left {
                    Some(left) if is_deletion && left.open.end == span.start => span.start = left.open.start,
                    Some(left) => kept.push(&left.close),
                    None => {}
                }
                match entered {
                    Some(entered) if entered.close.start == span.end => span.end = entered.close.end,
                    Some(entered) => kept.push(&entered.open),
                    None => {}
                }
            }
        }
        if is_deletion {
            span.end += emptied_continuation(source, &span);
        }
        let mut edits = Vec::new();
        let mut new_text = edit.text.as_str();
        for mark in kept {
            edits.push(Edit::new(span.start..mark.start, std::mem::take(&mut new_text)));
            span.start = mark.end;
        }
        edits.push(Edit::new(span, new_text));
        edits.retain(|edit| !edit.span.is_empty() || !edit.text.is_empty());
        edits
    }
}

pub(super) struct Unknown {
    pub character: char,
    /// In the value.
    pub offset: usize,
    pub source: Span,
}

/// The length of the continuation that deleting `span` would leave on a line of its own.
fn emptied_continuation(source: &str, span: &Span) -> usize {
    let starts_line = source[..span.start].ends_with("\\\n") || source[..span.start].ends_with("\\\r\n");
    if starts_line {
        continuation(&source[span.end..])
    } else {
        0
    }
}

/// The length of the line end that `text` starts with, or 0.
pub(super) fn line_break(text: &str) -> usize {
    match text.as_bytes() {
        [b'\n', ..] | [b'\r'] => 1,
        [b'\r', b'\n', ..] => 2,
        _ => 0,
    }
}

/// The length of the backslash and line end that `text` starts with, or 0.
pub(super) fn continuation(text: &str) -> usize {
    match text.strip_prefix('\\').map(line_break) {
        None | Some(0) => 0,
        Some(length) => 1 + length,
    }
}

/// The length of the blanks that `text` starts with.
pub(super) fn blanks(text: &str) -> usize {
    text::indentation(text).len()
}

/// The character that a C escape stands for, and the escape's length. `text` starts with the backslash.
pub(super) fn c_escape(text: &str) -> Option<(char, usize)> {
    let numbered = |start: usize, most: usize, radix: u32| {
        let digits = text[start..].chars().take(most).take_while(|c| c.is_digit(radix));
        let end = start + digits.count();
        Some((
            char::from_u32(u32::from_str_radix(&text[start..end], radix).ok()?)?,
            end,
        ))
    };
    let character = match text.as_bytes().get(1)? {
        b'x' => return numbered(2, 2, 16),
        b'u' => return numbered(2, 4, 16),
        b'U' => return numbered(2, 8, 16),
        b'0'..=b'7' => return numbered(1, 3, 8),
        b'a' => '\x07',
        b'b' => '\x08',
        b'f' => '\x0c',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'v' => '\x0b',
        byte @ (b'\\' | b'"' | b'\'') => char::from(*byte),
        _ => return None,
    };
    Some((character, 2))
}
