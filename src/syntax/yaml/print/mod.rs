//! Changed tree to byte edits.
//!
//! The document is laid out as pieces: spans of the old text, and new text. Spans that still stand in their
//! old order are left alone, and what lies between them becomes an edit. So a field that is renamed and nested
//! one level deeper is two small edits on its own line, inside whatever template condition holds that line.

mod block;
mod document;
mod flow;
mod frame;
mod habits;
mod output;
mod printer;
mod scalar;
mod sure;

pub use output::PlacedEdit;
pub use printer::Surround;
