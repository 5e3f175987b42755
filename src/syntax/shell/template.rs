//! A template is rendered before the script is read, so its actions are put out of sight first.

use super::script::{Script, Word};
use super::value::{Value, blanks, line_break};
use crate::syntax::action;
use crate::syntax::stand_in::{self, ACTION, HOLE, STATEMENT};
use crate::syntax::text::Span;

/// The whole text as one word, whose value has a character for each action.
pub(super) fn parse(source: &str) -> Script {
    let mut hidden: Vec<(Span, char)> = action::in_script(source)
        .map(|action| (action.span, if action.is_value { ACTION } else { STATEMENT }))
        .collect();
    // What fills a hole of a Go template is whole lines.
    for (at, _) in source
        .match_indices(HOLE)
        .filter(|(at, _)| source[..*at].ends_with('#'))
    {
        let after = source[at + HOLE.len_utf8()..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '?');
        hidden.push((at - 1..source.len() - after.len(), STATEMENT));
    }
    hidden.sort_by_key(|(span, _)| span.start);
    let mut value = Value::default();
    let mut at = 0;
    for (span, character) in hidden {
        if span.start >= at {
            value.push_verbatim(source, at..span.start);
            at = span.end;
            value.push(character, span);
        }
    }
    value.push_verbatim(source, at..source.len());
    let mut script = Script::default();
    script.add_word(Word::alone(0..source.len(), value));
    script
}

/// The length of the statements that `text` starts with. Those that fill their line take its end with them.
pub(super) fn statements(source: &str, at: usize) -> usize {
    let text = &source[at..];
    if !text.starts_with(STATEMENT) {
        return 0;
    }
    let after = text.trim_start_matches([STATEMENT, ' ', '\t']);
    let before = source[..at].trim_end_matches([' ', '\t']);
    let fills_line = (before.is_empty() || before.ends_with(['\n', '\\'])) && line_break(after) > 0;
    if fills_line {
        text.len() - after.len() + line_break(after)
    } else {
        text[..text.len() - after.len()].trim_end().len()
    }
}

/// Whether a command goes on after the line end at `at`, though it has no backslash: flags follow, and an action
/// stands between, which may print one or choose among several last lines.
pub(super) fn goes_on(source: &str, at: usize) -> bool {
    let is_action =
        |character| ![stand_in::VARIABLE, stand_in::EFFECT].contains(&character) && stand_in::is_unknown(character);
    let ends_in_action = source[..at].trim_end_matches([' ', '\t']).ends_with(is_action);
    let next = &source[at + line_break(&source[at..])..];
    let next = &next[blanks(next)..];
    (ends_in_action || next.starts_with(STATEMENT))
        && next
            .trim_start_matches([STATEMENT, ' ', '\t', '\r', '\n'])
            .starts_with("--")
}

/// Whether only statements stand between `at` and the next blank. They are then no part of the word before them.
pub(super) fn ends_word(source: &str, at: usize) -> bool {
    let after = source[at..].trim_start_matches(STATEMENT);
    after.is_empty() || after.starts_with([' ', '\t', '\r', '\n']) || after.starts_with("--")
}
