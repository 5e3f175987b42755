//! An optional entry that is not valid YAML, such as a misindented `tls`, would hide the rest of its view. It becomes
//! a hole instead, so that it only holds back the fixes that need to see into it.

use super::actions::{Actions, Column, Content, hole_label, holes_in};
use super::documents;
use super::rendered::Rendered;
use super::trees::Trees;
use crate::syntax::stand_in;
use crate::syntax::text::{self, Span};
use crate::syntax::yaml::indented::has_content;

/// An entry of a top-level map such as `spec`.
struct Entry {
    /// Where its key stands.
    key: usize,
    column: usize,
    /// The lines below the key.
    value: Span,
}

/// Blanks at most one entry in each document that `is_chosen`, and returns whether there was any. Every offset stays.
pub fn blank(view: &mut Rendered, trees: &Trees, actions: &Actions, is_chosen: impl Fn(&str) -> bool) -> bool {
    let mut has_blanked = false;
    for span in documents::as_helm_does(&view.text) {
        if is_chosen(&view.text[span.clone()])
            && let Err(error) = trees.of(&view.text[span.clone()]).parsed()
            && let Some(blanked) = blanked(view, &span, error.offset, actions)
        {
            view.text.replace_range(span, &blanked);
            has_blanked = true;
        }
    }
    has_blanked
}

/// `None` unless that makes the document valid.
fn blanked(view: &Rendered, span: &Span, fault: usize, actions: &Actions) -> Option<String> {
    let document = &view.text[span.clone()];
    let Entry { key, column, value } = entry_at(document, fault)?;
    let (first_line, _) = text::lines(document).find(|(_, line)| has_content(line) && !line.starts_with("---"))?;
    let arm_at = |offset: usize| view.segment_at(span.start + offset).map(|segment| segment.arm);
    let lines = &document[value.clone()];
    // Such a hole may hold entries beside this one.
    let is_beside = |offset: usize| text::column(lines, offset) <= column + "#".len();
    if arm_at(key) == arm_at(first_line) || holes_in(lines).any(|hole| is_beside(hole.offset)) {
        return None;
    }
    let blank = |byte: u8| {
        if matches!(byte, b'\n' | b'\r') {
            char::from(byte)
        } else {
            ' '
        }
    };
    let mut blanks: String = lines.bytes().map(blank).collect();
    // On the last line, it keeps new entries from going in between.
    let label = hole_label(actions.hole("", Content::Unknown), Column::Known);
    let start = text::line_start(lines, lines.len()) + column + 1;
    blanks.get(start..start + label.len())?;
    blanks.replace_range(start..start + label.len(), &label);
    let blanked = [&document[..value.start], &blanks, &document[value.end..]].concat();
    stand_in::parse(&blanked).is_ok().then_some(blanked)
}

/// The entry whose value holds an offset, by indentation alone.
fn entry_at(document: &str, offset: usize) -> Option<Entry> {
    let mut column_of_entries = None;
    let mut entry: Option<Entry> = None;
    for (start, line) in text::lines(document).filter(|(_, line)| has_content(line)) {
        let (column, end) = (text::indentation(line).len(), start + line.len());
        if let Some(entry) = &mut entry
            && (column > entry.column || column == entry.column && line[column..].starts_with('-'))
        {
            entry.value.end = end;
            continue;
        }
        if start > offset {
            break;
        }
        if column == 0 {
            column_of_entries = None;
        }
        let is_entry = column > 0 && column == *column_of_entries.get_or_insert(column);
        entry = (is_entry && line.trim_end().ends_with(':')).then_some(Entry {
            key: start + column,
            column,
            value: end..end,
        });
    }
    entry.filter(|entry| entry.value.contains(&offset))
}
