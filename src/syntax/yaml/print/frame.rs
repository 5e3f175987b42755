//! Where a value is being written, and how the flow collection around it is laid out.

use crate::syntax::text;

#[derive(Clone, Debug)]
pub(super) struct Frame<'t> {
    pub in_flow: bool,
    /// The indentation of the line that the value starts on.
    pub indent: String,
    /// What a nested line adds to it; empty where a collection stays on one line.
    pub step: &'t str,
    /// The blanks inside the brackets.
    pub padding: &'t str,
    /// The blanks after a comma.
    pub spacing: &'t str,
    /// What stands between a key and its value.
    pub colon: &'t str,
    pub trailing_comma: bool,
}

impl Frame<'_> {
    pub fn block(column: usize) -> Self {
        Self {
            in_flow: false,
            indent: " ".repeat(column),
            step: "",
            padding: "",
            spacing: " ",
            colon: ": ",
            trailing_comma: false,
        }
    }

    /// For a value on the line that holds `offset`.
    pub fn on_line(source: &str, offset: usize) -> Self {
        Self::block(line_indent(source, offset).len())
    }

    /// For the slots of a flow collection that is written here.
    pub fn inside(&self) -> Self {
        Self {
            in_flow: true,
            ..self.clone()
        }
    }
}

pub(super) fn line_indent(source: &str, offset: usize) -> &str {
    text::indentation(&source[text::line_start(source, offset)..])
}
