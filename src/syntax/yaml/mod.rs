//! A YAML tree that can be changed and then written back as small byte edits.
//!
//! Callers parse one document, change the tree, and ask for [`Tree::edits`]. Every node remembers where it
//! was, so text that did not change is never printed again.

mod change;
mod data;
mod footprint;
mod layout;
mod meaning;
mod parse;
mod print;
mod scalar;
mod tree;

pub use change::{Mark, Place};
pub use meaning::Meaning;
pub use parse::{ParseError, documents, plain_value};
pub use print::{PlacedEdit, Surround};
pub use scalar::{Style, Type};
pub use tree::{Hole, Id, MAX_DEPTH, Tree};
