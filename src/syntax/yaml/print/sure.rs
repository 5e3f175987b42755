//! Tells, without printing, that a tree's changes will print right.
//!
//! It accepts only what the printer is known to handle: an ordinary layout, and ordinary changes to it. A wrong
//! "no" costs the time of printing. A wrong "yes" makes `check` promise a fix that `fix` does not make.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::syntax::text::{self, Span};
use crate::syntax::yaml::journal::Originals;
use crate::syntax::yaml::scalar::{self, Style, Type};
use crate::syntax::yaml::tree::{Id, Kind, MAX_DEPTH, Tree};

/// An old subtree that is put below this many levels of changes still nests less than the parser allows.
const ORDINARY_DEPTH: usize = MAX_DEPTH / 2 - 1;
/// A key may take 1,024 characters, and an escape makes six of one.
const ORDINARY_KEY_LENGTH: usize = 160;

impl Tree<'_> {
    /// True only where [`Tree::verified_edits_with`] cannot fail for the changes made so far. Much cheaper than that.
    pub fn is_sure_to_print(&self) -> bool {
        if !self.is_changed() {
            return true;
        }
        if self.has_anchors_or_tags || self.has_merges || !self.hole_offsets.is_empty() || self.depth > ORDINARY_DEPTH {
            return false;
        }
        let mut review = Review {
            tree: self,
            originals: self.originals(),
            has_block_scalars: false,
            has_question_marks: memchr::memchr(b'?', self.text.as_bytes()).is_some(),
        };
        review.has_ordinary_characters() && review.has_ordinary_root() && review.has_ordinary_layout()
    }
}

/// The style of the collection that something is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Block,
    Flow,
}

struct Review<'r, 't> {
    tree: &'r Tree<'t>,
    originals: Originals<'r, 't>,
    /// Whether one was met so far, old or new.
    has_block_scalars: bool,
    has_question_marks: bool,
}

impl<'t> Review<'_, 't> {
    fn source(&self, id: Id) -> &'t str {
        &self.tree.text[self.tree.span(id)]
    }

    /// Where a parsed slot stood.
    fn origin(&self, slot: Id) -> Within {
        if self.tree.is_flow(self.tree.parent(slot)) {
            Within::Flow
        } else {
            Within::Block
        }
    }

    fn has_ordinary_characters(&self) -> bool {
        let source = self.tree.text;
        // Columns are counted in bytes, and only in flow style do they not matter.
        let allows_tabs = self.tree.is_flow(self.tree.root());
        let is_usual = |byte: u8| matches!(byte, b' '..=b'~' | b'\n');
        // Without an early exit, this is compiled to vector instructions.
        if source.bytes().fold(true, |all, byte| all & is_usual(byte)) {
            return true;
        }
        source.char_indices().all(|(at, character)| match character {
            '\t' => allows_tabs,
            '\r' => source[at..].starts_with("\r\n"),
            other => is_ordinary_character(other),
        })
    }

    /// Whether the root is the collection that was parsed, and every change in it is ordinary.
    fn has_ordinary_root(&mut self) -> bool {
        let tree = self.tree;
        let root = tree.root();
        if self.originals.is_changed(tree.top) || tree.slots(root).is_empty() || tree.column(root) > 0 {
            return false;
        }
        let within = if tree.is_flow(root) {
            Within::Flow
        } else {
            Within::Block
        };
        self.has_ordinary_slots(root, within, 1)
    }

    fn has_ordinary_slots(&mut self, collection: Id, within: Within, depth: usize) -> bool {
        let tree = self.tree;
        // Nothing keeps a caller from putting an item into a map, or an entry into a list.
        let fits = |slot: Id| tree.is_item(slot) == tree.is_list(collection);
        let slots = tree.slots(collection);
        slots
            .iter()
            .all(|&slot| fits(slot) && self.is_ordinary_slot(slot, within, depth))
    }

    fn is_ordinary_slot(&mut self, slot: Id, within: Within, depth: usize) -> bool {
        let tree = self.tree;
        let keeps_text = tree.is_parsed(slot) && self.origin(slot) == within;
        if tree.is_parsed(slot) && !keeps_text && !self.can_change_style(slot) {
            return false;
        }
        if keeps_text && self.originals.is_clean(slot) {
            return true;
        }
        let Kind::Slot { key, value } = *tree.kind(slot) else {
            return false;
        };
        if depth > ORDINARY_DEPTH || key.is_some_and(|key| !self.is_ordinary_key(key)) {
            return false;
        }
        let has_moved = tree.is_parsed(value) && !(keeps_text && tree.parent(value) == slot);
        if has_moved && !self.can_move(value, within) {
            return false;
        }
        match tree.kind(value) {
            Kind::Scalar { style, .. } if style.is_block() && !tree.is_parsed(value) => {
                self.has_block_scalars = true;
                // What followed an old value on its line would become part of the block.
                !tree.is_parsed(slot)
                    && tree
                        .str(value)
                        .is_some_and(|text| is_ordinary_text(text) && ends_plainly(text))
            }
            Kind::Scalar { .. } => self.is_ordinary_scalar(value),
            Kind::Collection { flow, .. } => {
                let was_empty = tree.is_parsed(value)
                    && matches!(self.originals.was(value), Kind::Collection { slots, .. } if slots.is_empty());
                let inner = if *flow && !was_empty { Within::Flow } else { within };
                self.has_ordinary_slots(value, inner, depth + 1)
            }
            Kind::Slot { .. } | Kind::Alias(_) => false,
        }
    }

    /// Whether a parsed node can go from block to flow style, or back. Its comments would be lost on the way.
    fn can_change_style(&self, id: Id) -> bool {
        !self.source(id).contains(['\n', '#'])
    }

    /// Whether a parsed value can follow another key. Only a block collection is indented anew there.
    fn can_move(&self, value: Id, within: Within) -> bool {
        let is_block = matches!(self.originals.was(value), Kind::Collection { flow: false, .. });
        let stays_in_flow = within == Within::Flow && self.tree.is_flow(self.tree.root());
        if stays_in_flow || (is_block && within == Within::Block) {
            return true;
        }
        self.can_change_style(value) && !self.tree.style(value).is_some_and(Style::is_block)
    }

    fn is_ordinary_key(&self, key: Id) -> bool {
        let Some(name) = self.tree.str(key) else {
            return false;
        };
        let is_block = self.tree.style(key).is_some_and(Style::is_block);
        name.len() <= ORDINARY_KEY_LENGTH && name != "<<" && !is_block && self.is_ordinary_scalar(key)
    }

    fn is_ordinary_scalar(&self, id: Id) -> bool {
        let tree = self.tree;
        let Kind::Scalar { text: new, style } = tree.kind(id) else {
            return false;
        };
        if self.originals.is_clean(id) {
            return true;
        }
        if !is_ordinary_text(new) || new.starts_with("...") {
            return false;
        }
        if tree.is_parsed(id) {
            let Kind::Scalar { text: old, .. } = self.originals.was(id) else {
                return false;
            };
            if *style == Style::Literal {
                return is_ordinary_literal_change(old, new);
            }
            // Where a folded line's blanks stand is not known exactly.
            if *style == Style::Folded || self.source(id).contains('\n') {
                return false;
            }
        }
        *style != Style::Plain || scalar::plain_type(new) != Type::String || scalar::stays_plain(new)
    }

    /// Looks at the text as it was parsed: changes anywhere can move a line, or give it new neighbours.
    fn has_ordinary_layout(&mut self) -> bool {
        let tree = self.tree;
        static MARKERS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["---", "..."].map(Finder::new));
        let body = &tree.text.as_bytes()[tree.span(tree.root()).start..];
        let may_have_markers = MARKERS.iter().any(|marker| marker.find(body).is_some());
        let mut has_tight_colons = false;
        let mut has_only_json_keys = true;
        for id in tree.parsed_ids() {
            match *self.originals.was(id) {
                Kind::Scalar { ref text, style } if style.is_block() => {
                    self.has_block_scalars = true;
                    if !self.is_ordinary_block_scalar(id, text) {
                        return false;
                    }
                }
                Kind::Scalar { .. } if may_have_markers && self.has_marker_line(id) => return false,
                Kind::Collection {
                    ref slots, flow: true, ..
                } if !self.is_ordinary_flow(id, slots) => return false,
                Kind::Slot { key: Some(key), value } => {
                    let within = self.origin(id);
                    let Some(after_colon) = self.after_implicit_key(key, within) else {
                        return false;
                    };
                    if within == Within::Flow && tree.span(value).is_empty() {
                        return false;
                    }
                    has_tight_colons |= !matches!(after_colon.first(), None | Some(b' ' | b'\r' | b'\n'));
                    has_only_json_keys = has_only_json_keys && self.source(key).starts_with('"');
                }
                _ => {}
            }
        }
        if has_tight_colons && !has_only_json_keys {
            return false;
        }
        self.has_ordinary_lines_between_slots()
    }

    /// Whether a line of a scalar could move to the first column, and would start or end a document there. One that
    /// is indented further than its slot stays so.
    fn has_marker_line(&self, id: Id) -> bool {
        let is_marker = |line: &str| {
            ["---", "..."]
                .iter()
                .any(|marker| line.trim_ascii_start().starts_with(marker))
        };
        let can_reach_it = |line: &str| text::indentation(line).len() <= self.tree.column(self.tree.parent(id));
        self.source(id)
            .lines()
            .any(|line| is_marker(line) && can_reach_it(line))
    }

    /// The text after a key's colon; `None` unless the key is a scalar on one line that its colon follows.
    fn after_implicit_key(&self, key: Id, within: Within) -> Option<&'t [u8]> {
        let span = self.tree.span(key);
        let is_scalar = matches!(self.originals.was(key), Kind::Scalar { style, .. } if !style.is_block());
        if !is_scalar || span.is_empty() || (self.has_question_marks && self.follows_question_mark(key)) {
            return None;
        }
        let rest = &self.tree.text.as_bytes()[span.end..];
        let colon = rest.iter().position(|byte| *byte != b' ')?;
        // Only in a flow map, or after a `?`, can a key run over a line's end.
        let is_long = (self.has_question_marks || within == Within::Flow) && self.source(key).contains('\n');
        rest[colon..].strip_prefix(b":").filter(|_| !is_long)
    }

    /// Whether a `?` stands before a key, alone, and so does not just end a sentence.
    fn follows_question_mark(&self, key: Id) -> bool {
        let before = self.tree.text[..self.tree.span(key).start].trim_ascii_end();
        before.ends_with('?') && !before.trim_end_matches('?').ends_with(|c: char| c.is_alphanumeric())
    }

    fn is_ordinary_block_scalar(&self, id: Id, value: &str) -> bool {
        let source = self.source(id);
        // A comment after the header is lost if the value is replaced.
        let header = source.lines().next().unwrap_or_default().trim_end();
        let has_line_end = self.tree.span(id).end < self.tree.text.len();
        matches!(header, "|" | "|-" | ">" | ">-") && has_line_end && ends_plainly(value)
    }

    /// Whether a flow collection has its brackets, and no comment between its slots.
    fn is_ordinary_flow(&self, id: Id, slots: &[Id]) -> bool {
        let tree = self.tree;
        let span = tree.span(id);
        let has_comment = |between: Span| tree.text.get(between).is_none_or(|between| between.contains('#'));
        let mut at = span.start;
        for &slot in slots {
            let Kind::Slot { key, value } = *self.originals.was(slot) else {
                return false;
            };
            for part in key.into_iter().chain([value]) {
                if has_comment(at..tree.span(part).start) {
                    return false;
                }
                at = tree.span(part).end;
            }
        }
        at < span.end && !has_comment(at..span.end)
    }

    /// A comment or a line of blanks that is indented further than the slot after it could come to follow a block
    /// scalar, and would then be part of it.
    fn has_ordinary_lines_between_slots(&self) -> bool {
        if !self.has_block_scalars {
            return true;
        }
        let tree = self.tree;
        let mut at = 0;
        for id in tree.parsed_ids() {
            let is_token = matches!(self.originals.was(id), Kind::Scalar { .. });
            let span = tree.span(id);
            if is_token {
                if !tree.text.get(at..span.start).is_some_and(has_no_deep_lines) {
                    return false;
                }
                at = span.end;
            }
        }
        let mut last_lines = tree.text[at..].lines().skip(1);
        last_lines.all(|line| !is_filler(line) || !line.starts_with(' '))
    }
}

/// A comment, or only blanks.
fn is_filler(line: &str) -> bool {
    let content = line.trim_ascii_start();
    content.is_empty() || content.starts_with('#')
}

/// Whether no filler line in the text between two scalars is indented further than the next line with content.
fn has_no_deep_lines(between: &str) -> bool {
    // The first line starts in the scalar before, and the last ends in the one after.
    let Some((_, lines)) = between.split_once('\n') else {
        return true;
    };
    let Some((whole_lines, last)) = lines.rsplit_once('\n') else {
        return true;
    };
    let mut limit = text::indentation(last).len();
    for line in whole_lines.rsplit('\n') {
        let indent = text::indentation(line).len();
        if !is_filler(line) {
            limit = indent;
        } else if indent > limit {
            return false;
        }
    }
    true
}

/// Whether the last line of a block scalar holds more than blanks, so that its text ends where its value does.
fn ends_plainly(value: &str) -> bool {
    let value = value.strip_suffix('\n').unwrap_or(value);
    let last_line = value.rsplit('\n').next().unwrap_or_default();
    !last_line.trim().is_empty()
}

/// The header stays, so the new value must end like the old, and its first line must still show the indentation.
fn is_ordinary_literal_change(old: &str, new: &str) -> bool {
    let starts_plainly = |value: &str| value.starts_with(|c: char| !c.is_whitespace());
    starts_plainly(old) && starts_plainly(new) && ends_plainly(new) && old.ends_with('\n') == new.ends_with('\n')
}

fn is_ordinary_text(text: &str) -> bool {
    text.chars().all(is_ordinary_character)
}

/// False for the characters that YAML forbids or may take for a line end, and for blanks that only Unicode knows.
fn is_ordinary_character(character: char) -> bool {
    match character {
        ' '..='~' | '\n' => true,
        '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' => false,
        other => !other.is_control() && !other.is_whitespace(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::syntax::yaml::Place;

    /// Nests `spec` one level deeper, and adds a field after it.
    fn changed(source: &str) -> Tree<'_> {
        let mut tree = Tree::parse(source).unwrap();
        let root = tree.root();
        let spec = tree.take(root, "spec").unwrap();
        let outer = tree.new_map_entry("outer", vec![spec]);
        tree.insert(root, outer, Place::End);
        tree.set(root, "new", &json!(["a: b"]), Place::End);
        tree
    }

    #[test]
    fn ordinary_layouts_are_sure() {
        for source in [
            "# head\nspec: # why\n  a: |\n    text\n\n    more\n  # lead\n  b: [1, {c: d}]\n",
            "spec:\r\n  a: one\r\n    two\r\n  b: 'three\r\n    four'",
            "{\n\t\"spec\": {\"a\": [1, 2]},\n\t\"b\": null\n}\n",
            "{\"spec\":{\"a\":1}}",
        ] {
            let tree = changed(source);
            assert!(tree.is_sure_to_print() && tree.verified_edits().is_some(), "{source}");
        }
    }

    #[test]
    fn unusual_layouts_are_not() {
        for source in [
            "? spec\n:\n  a: 1\n",
            "spec:\n  a: |\n    text",
            "spec:\n  a: |+\n    text\n\nb: 1\n",
            "a: |\n  text\nspec: 1\n    # deep\n",
            "spec: &a 1\nb: *a\n",
            "spec: [a: b]\n",
        ] {
            assert!(!changed(source).is_sure_to_print(), "{source}");
        }
    }

    #[test]
    fn an_item_in_a_map_is_not_sure() {
        let mut tree = Tree::parse("a: 1\n").unwrap();
        let value = tree.new_string("b");
        let item = tree.new_item(value);
        tree.insert(tree.root(), item, Place::End);
        assert!(!tree.is_sure_to_print());
    }

    #[test]
    fn a_value_that_its_style_cannot_hold_is_not_sure() {
        let mut tree = Tree::parse("a: 1\n").unwrap();
        tree.set_text(tree.get(tree.root(), "a").unwrap(), "b: c");
        assert!(!tree.is_sure_to_print());
    }
}
