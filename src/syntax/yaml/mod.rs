//! A YAML tree that can be changed and then written back as small byte edits.
//!
//! Callers parse one document, change the tree, and ask for [`Tree::edits`]. Every node remembers where it
//! was, so text that did not change is never printed again.

mod change;
mod compare;
mod layout;
mod parse;
mod print;
mod scalar;
mod tree;

pub use change::{Mark, Place};
pub use parse::{MAX_DEPTH, ParseError, documents, plain_value};
pub use print::PlacedEdit;
pub use scalar::{Style, Type};
pub use tree::{Id, Lookup, Tree};

/// Starts the comment that stands, in a view, for lines that a template supplies.
pub const HOLE: char = '\u{10FF00}';

/// The character that stands, in a view, for the inline action of this number.
pub fn placeholder(number: usize) -> Option<char> {
    u32::try_from(number)
        .ok()
        .filter(|number| *number < 0xFFFE)
        .and_then(|number| char::from_u32(0xF0000 + number))
}

pub fn placeholder_number(character: char) -> Option<usize> {
    (character as usize)
        .checked_sub(0xF0000)
        .filter(|number| *number < 0xFFFE)
}

/// Whether part of `text` is only known once a template is rendered or a variable is substituted.
pub fn is_dynamic(text: &str) -> bool {
    text.chars().any(|character| placeholder_number(character).is_some()) || text.contains("{{") || has_variable(text)
}

fn has_variable(text: &str) -> bool {
    text.split('$')
        .skip(1)
        .any(|rest| rest.starts_with(|c: char| matches!(c, '{' | '(' | '_') || c.is_ascii_alphabetic()))
}
