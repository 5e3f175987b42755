//! Which blanks and continuations go with a word that is deleted.

use super::reading::{Layer, Reading};
use super::script::Word;
use super::value::line_break;
use crate::syntax::text::Span;

/// What to delete for the neighbours from `first` to `last`.
pub(super) fn deletion(reading: &Reading, layer: &Layer, first: &Word, last: &Word) -> Span {
    let source = layer.text.as_str();
    let words = first.span.start..last.span.end;
    let before = first.room.start..words.start;
    let after = words.end..last.room.end;
    let next = &source[after.end..];
    // Without its blank, the word before could become the descriptor of this redirection.
    if after.is_empty() && next.starts_with(['<', '>']) {
        return words;
    }
    let line_start = source[..words.start].trim_end_matches([' ', '\t']).len();
    let starts_line = source[..line_start].ends_with('\n');
    // After `a\`, only the next line's indentation parts the words.
    let is_parted = !source[before.clone()].starts_with('\\');
    if starts_line
        && is_parted
        && let Some(line_end) = source[after.clone()].find('\n')
    {
        return line_start..after.start + line_end + 1;
    }
    // A layer's text lacks the continuations that the layers around it have taken out.
    let breaks_line = |gap: &Span| {
        let start = reading
            .span_in_file(layer, &(gap.start.saturating_sub(1)..gap.start))
            .end;
        let end = reading.span_in_file(layer, &(gap.end..gap.end)).start;
        reading.source().get(start..end).is_some_and(|gap| gap.contains('\n'))
    };
    let ends_list = next.is_empty() || line_break(next) > 0 || next.starts_with([';', '&', '|', ')']);
    let takes_blanks_before = if before.is_empty() {
        false
    } else if ends_list {
        true
    } else if next.starts_with('#') {
        // A comment stays on its line, unless that would be left as a continuation.
        !starts_line || source[before.clone()].contains('\\')
    } else {
        // The next word keeps its own line.
        after.is_empty() || breaks_line(&after) && !breaks_line(&before)
    };
    if takes_blanks_before {
        before.start..words.end
    } else {
        words.start..after.end
    }
}
