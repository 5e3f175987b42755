//! Which keys share a map, told from their indentation. Where the layout does not show it, anything may be so.

use super::keys::keys_named;
use crate::rules::lines::{Line, lines_above, lines_below, outer_lines_below};
use crate::syntax::stand_in::HOLE;
use crate::syntax::text;

/// What the map around one key holds under another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sibling {
    Absent,
    /// The key is there, with no value or one that the text does not show.
    Doubtful,
    Present,
}

fn presence(text: &str, entry: &Line, value: &str) -> Sibling {
    let is_hole = |text: &str| text.strip_prefix('#').is_some_and(|comment| comment.starts_with(HOLE));
    let has_value = if value.is_empty() || value.starts_with('#') {
        let next = lines_below(text, entry.start).find(|line| !line.is_blank() || is_hole(line.content));
        next.is_some_and(|next| next.indentation >= entry.column && next.column > entry.column)
    } else {
        let empty = [
            "null", "Null", "NULL", "~", "\"\"", "''", "{}", "[]", "*", "&", "!", "|", ">", ",",
        ];
        !empty.iter().any(|start| value.starts_with(start))
    };
    if has_value { Sibling::Present } else { Sibling::Doubtful }
}

/// What the map that holds the entry `anchor` has under `key`. Of two entries for it the last counts.
fn look_around(text: &str, anchor: &Line, anchor_key: &str, key: &str) -> Option<Sibling> {
    let mut below = None;
    for line in outer_lines_below(text, anchor.start, anchor.column).filter(|line| !line.is_blank()) {
        if line.indentation < anchor.column {
            break;
        }
        if line.column != anchor.column {
            continue;
        }
        if line.value_of(anchor_key).is_some() {
            // That one answers for the map, which keeps a map of repeated keys from being read once for each.
            return None;
        }
        if let Some(value) = line.value_of(key) {
            below = Some(presence(text, &line, value));
        }
    }
    if below.is_some() || anchor.opens_item() {
        return Some(below.unwrap_or(Sibling::Absent));
    }
    for line in lines_above(text, anchor.start).filter(|line| !line.is_blank()) {
        if line.column == anchor.column
            && let Some(value) = line.value_of(key)
        {
            return Some(presence(text, &line, value));
        }
        if line.indentation < anchor.column {
            break;
        }
    }
    Some(Sibling::Absent)
}

/// A `\n` or a `\t` shows that the key is inside a string, whose lines are not the text's.
fn ends_in_escape(text: &str) -> bool {
    matches!(text.as_bytes(), [.., b'\\', letter] if letter.is_ascii_alphabetic())
}

/// Whether some map of the text that has the key `anchor` may hold something other than `usual` under `key`.
pub(super) fn may_differ(text: &str, anchor: &str, key: &str, usual: Sibling) -> bool {
    for found in keys_named(text.as_bytes(), anchor) {
        let before = text[..found.offset].trim_end_matches(['"', '\'', '\\', ' ', '\t']);
        if before.ends_with(['{', '[', ',']) || ends_in_escape(before) {
            return true;
        }
        if before.ends_with(char::is_alphanumeric) {
            // It is a word of a sentence.
            continue;
        }
        let line = Line::at(text, text::line_start(text, found.offset));
        if line.is_comment() {
            continue;
        }
        if line.value_of(anchor).is_none()
            || look_around(text, &line, anchor, key).is_some_and(|sibling| sibling != usual)
        {
            return true;
        }
    }
    false
}

/// Whether some map of the text may have both keys.
pub fn may_stand_beside(text: &str, anchor: &str, key: &str) -> bool {
    text.contains("<<") || may_differ(text, anchor, key, Sibling::Absent)
}

/// Whether some entry for `parent` may have `key` in its map, or in an item of its list.
pub(super) fn may_hold(text: &str, parent: &str, key: &str) -> bool {
    for found in keys_named(text.as_bytes(), parent) {
        if ends_in_escape(text[..found.offset].trim_end_matches(['"', '\'', '\\', ' '])) {
            return true;
        }
        let line = Line::at(text, text::line_start(text, found.offset));
        if line.is_comment() {
            continue;
        }
        match line.value_of(parent) {
            Some(value) if value.is_empty() || value.starts_with('#') => {}
            Some("{}" | "[]") => continue,
            // A flow collection, an alias, or a key in the middle of a line.
            _ => return true,
        }
        let is_inside = |inner: &Line| inner.column > line.column && inner.indentation >= line.column;
        let mut column = None;
        for inner in lines_below(text, line.start)
            .filter(|inner| !inner.is_blank())
            .take_while(is_inside)
        {
            if inner.content.starts_with(['{', '[', '*', '&', '!', '?', '-'])
                && column.is_none_or(|column| inner.column <= column)
            {
                return true;
            }
            let first = *column.get_or_insert(inner.column);
            if inner.column <= first && inner.value_of(key).is_some() {
                return true;
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sibling_counts_only_in_the_same_map_and_with_a_value() {
        for (text, may_lack) in [
            ("spec:\n  selector: {a: b}\n  template: x\n", false),
            (
                "spec:\n  template:\n    a: b\n  # remark\n  selector:\n    a: b\n",
                false,
            ),
            ("- selector:\n  - a\n  template: x\n", false),
            (
                "{\n  \"selector\": {\n    \"a\": 1\n  },\n  \"template\": {}\n}\n",
                false,
            ),
            ("about: the template: of it\n# template: x\n", false),
            ("spec:\n  template:\n    selector: a\n", true),
            ("spec:\n  # selector: a\n  template: x\n", true),
            ("spec:\n  selector:\n  template: x\n", true),
            ("spec:\n  selector: a\n  template: x\n  selector: null\n", true),
            ("- selector: a\n- template: x\n", true),
            ("- template: x\n- selector: a\n", true),
            ("a:\n  selector: a\nb:\n  template: x\n", true),
            (r#"x: "{\n\t\"template\": 1}""#, true),
            (r#"x: "a:\n- template: 1""#, true),
            ("spec: {selector: a, template: x}\n", true),
        ] {
            assert_eq!(
                may_differ(text, "template", "selector", Sibling::Present),
                may_lack,
                "{text}"
            );
        }
    }
}
