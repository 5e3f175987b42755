//! What indentation alone says of a text that may not parse: a template, or a few lines cut out of a file.

use crate::syntax::text::{self, Span};

/// Whether a line is neither blank nor a comment. A hole in a view is a comment too.
pub fn has_content(line: &str) -> bool {
    let line = line.trim_start();
    !line.is_empty() && !line.starts_with('#')
}

/// Whether a line ends in the header of a block scalar.
pub fn opens_block_scalar(line: &str) -> bool {
    let code = line.split(" #").next().unwrap_or_default().trim_end();
    let header = code.trim_end_matches(|c: char| c == '-' || c == '+' || c.is_ascii_digit());
    let before = header.strip_suffix(['|', '>']);
    before.is_some_and(|before| before.ends_with(": ") || before.ends_with("- "))
}

/// The lines from `start` on that are indented by more than `depth`, without the last line end. A template's action
/// ends none of them, since it stands where its author likes.
pub fn lines_below(text: &str, start: usize, depth: usize) -> Span {
    let mut end = start;
    for (offset, line) in text::lines(&text[start..]) {
        let content = line.trim_start();
        if content.is_empty() || content.starts_with("{{") {
            continue;
        }
        if line.len() - content.len() <= depth {
            break;
        }
        end = start + offset + line.len();
    }
    start..end
}

/// The column of a line's key, behind the dashes of the lists that it starts. With no key, that of its first dash.
pub fn depth_of_key(line: &str) -> usize {
    let key = line.trim_start_matches([' ', '-']);
    if key.starts_with(['|', '>']) {
        text::indentation(line).len()
    } else {
        line.len() - key.len()
    }
}

/// The contents of the block scalars, in order.
pub fn block_scalars(text: &str) -> Vec<Span> {
    let mut scalars: Vec<Span> = Vec::new();
    for (offset, line) in text::lines(text) {
        if scalars.last().is_none_or(|last| last.end <= offset) && opens_block_scalar(line) {
            scalars.push(lines_below(text, text::next_line(text, offset), depth_of_key(line)));
        }
    }
    scalars
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_scalar_reaches_past_actions_to_the_next_key() {
        let text = "- a: |- # why\n    x: |\n{{ if b }}\n    y\n{{ end }}\n  c: d |\n- >2\n  z\n- e\n";
        let scalars: Vec<&str> = block_scalars(text).into_iter().map(|span| &text[span]).collect();
        assert_eq!(scalars, ["    x: |\n{{ if b }}\n    y", "  z"]);
    }
}
