//! Flow maps and lists: JSON, KYAML, and `{a: b}` inside a block.

use super::super::scalar::Style;
use super::super::tree::{Id, Kind};
use super::Printer;
use crate::syntax::text::{self, Span};

/// Where a value is being written, and how the flow collection around it is laid out.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub in_flow: bool,
    /// The indentation of the line that the value starts on.
    pub indent: String,
    /// What a nested line adds to it; empty where a collection stays on one line.
    step: String,
    /// Blanks inside the brackets, after a comma, and between a key and its value.
    padding: String,
    spacing: String,
    colon: String,
    trailing_comma: bool,
}

impl Frame {
    pub fn block(column: usize) -> Self {
        let (step, padding) = (String::new(), String::new());
        Self {
            in_flow: false,
            indent: " ".repeat(column),
            step,
            padding,
            spacing: " ".into(),
            colon: ": ".into(),
            trailing_comma: false,
        }
    }

    pub fn outside(source: &str, offset: usize) -> Self {
        Self::block(line_indent(source, offset).len())
    }
}

fn line_indent(source: &str, offset: usize) -> &str {
    text::indentation(&source[text::line_start(source, offset)..])
}

impl Printer<'_, '_> {
    /// Writes a scalar, an alias or a collection in flow style. Old lines move `shift` columns.
    pub(super) fn inline(&mut self, id: Id, frame: &Frame, shift: isize) {
        let span = self.tree.span(id);
        let was_flow =
            self.tree.is_parsed(id) && self.tree.is_flow(id) && self.text[span.start..].starts_with(['{', '[']);
        match self.tree.kind(id) {
            Kind::Scalar { .. } => self.scalar(id, frame, shift, self.habits.strings),
            Kind::Collection { .. } if !was_flow => self.new_flow(id, frame),
            Kind::Collection { .. } if !self.is_clean(id) => self.old_flow(id, frame, shift),
            _ => self.shifted(span, shift),
        }
    }

    /// The comma after a slot, if it has one.
    fn comma(&self, slot: Id) -> Option<usize> {
        let mut at = self.tree.span(slot).end;
        loop {
            at = self.text.len() - self.text[at..].trim_start().len();
            match self.text.as_bytes().get(at) {
                Some(b'#') => at = text::next_line(self.text, at),
                byte => return (byte == Some(&b',')).then_some(at),
            }
        }
    }

    /// What follows a slot and its comma up to the end of a comment on the same line.
    fn remark(&self, slot: Id) -> Span {
        let end = self.tree.span(slot).end;
        let start = self
            .comma(slot)
            .filter(|comma| !self.text[end..*comma].contains('#'))
            .map_or(end, |comma| comma + 1);
        let is_comment = self.text[start..].trim_start_matches([' ', '\t']).starts_with('#');
        start..if is_comment {
            text::line_end(self.text, start)
        } else {
            start
        }
    }

    /// The blanks and comments before an old slot.
    fn flow_lead(&self, slot: Id) -> Span {
        let collection = self.tree.parent(slot);
        let siblings = self.old_slots(collection);
        let previous = siblings
            .binary_search(&slot)
            .ok()
            .and_then(|index| index.checked_sub(1))
            .map(|index| siblings[index]);
        let after = |previous: Id| {
            self.remark(previous)
                .end
                .max(self.comma(previous).map_or(0, |comma| comma + 1))
        };
        let end = self.tree.span(slot).start;
        previous.map_or(self.tree.span(collection).start + 1, after).min(end)..end
    }

    fn learn(&self, id: Id, outer: &Frame) -> Frame {
        let mut frame = Frame {
            in_flow: true,
            ..outer.clone()
        };
        let old = self.old_slots(id);
        let Some((&first, &last)) = old.first().zip(old.last()) else {
            return frame;
        };
        let lead = &self.text[self.flow_lead(first)];
        if self.tree.is_map(id) || lead.contains('\n') {
            frame.trailing_comma = self.comma(last).is_some();
            frame.step.clear();
        }
        if lead.contains('\n') {
            let (inner, own) = (
                line_indent(self.text, self.tree.span(first).start),
                line_indent(self.text, self.tree.span(id).start),
            );
            frame.step = inner
                .strip_prefix(own)
                .filter(|step| !step.is_empty())
                .unwrap_or("  ")
                .to_owned();
        } else {
            frame.padding = lead.to_owned();
        }
        if self.tree.is_map(id) {
            let colon = self.text.get(
                self.tree.span(self.tree.key_node(first)).end..self.tree.node(self.old_value(first)).outer as usize,
            );
            frame.colon = colon
                .filter(|colon| matches!(*colon, ":" | " : "))
                .unwrap_or(": ")
                .to_owned();
            frame.spacing = if frame.colon == ":" { "" } else { " " }.to_owned();
        }
        frame
    }

    fn old_flow(&mut self, id: Id, outer: &Frame, shift: isize) {
        let (span, old, slots) = (self.tree.span(id), self.old_slots(id), self.tree.slots(id));
        let mut frame = self.learn(id, outer);
        if old == slots {
            let (mut at, mut line_indentation) = (span.start, outer.indent.clone());
            for &slot in slots {
                let start = self.tree.span(slot).start;
                self.shifted(at..start, shift);
                if self.text[at..start].contains('\n') {
                    line_indentation = self.moved_indent(start, shift);
                }
                frame.indent.clone_from(&line_indentation);
                self.flow_slot(slot, &frame, shift);
                at = self.tree.span(slot).end;
            }
            return self.shifted(at..span.end, shift);
        }
        let (Some(&first), Some(&last)) = (old.first(), old.last()) else {
            return self.new_flow(id, outer);
        };
        let multi_line = self.text[self.flow_lead(first)].contains('\n');
        if multi_line {
            frame.indent = self.moved_indent(self.tree.span(first).start, shift);
        }
        self.old(span.start..span.start + 1);
        let mut in_comment = self.flow_slots(id, &frame, multi_line, shift);
        for comment in self.orphans_in(span.clone()) {
            self.new_text(format!("{}{}", self.habits.newline, frame.indent));
            self.moving(true, |printer| printer.old(comment));
            in_comment = true;
        }
        let closing = self
            .remark(last)
            .end
            .max(self.comma(last).map_or(0, |comma| comma + 1))
            .min(span.end)..span.end;
        if in_comment && !self.text[closing.clone()].contains('\n') {
            self.new_text(format!("{}{}", self.habits.newline, frame.indent));
        }
        self.shifted(closing, shift);
    }

    fn moved_indent(&self, offset: usize, shift: isize) -> String {
        let indent = line_indent(self.text, offset);
        if indent.starts_with('\t') { "\t" } else { " " }.repeat(indent.len().saturating_add_signed(shift))
    }

    fn new_flow(&mut self, id: Id, outer: &Frame) {
        let (is_list, slots) = (self.tree.is_list(id), self.tree.slots(id));
        let holds_maps = slots.iter().all(|slot| self.tree.is_map(self.tree.value(*slot)));
        // KYAML, the one style with trailing commas, writes a list of maps as `[{`, `}, {` and `}]`.
        let cuddled = is_list && holds_maps && outer.trailing_comma;
        let multi_line = !outer.step.is_empty() && !cuddled && !slots.is_empty();
        let mut frame = Frame {
            in_flow: true,
            ..outer.clone()
        };
        if multi_line {
            frame.indent.push_str(&outer.step);
        }
        let padding = if is_list || slots.is_empty() {
            ""
        } else {
            &outer.padding
        };
        self.new_text(if is_list { "[" } else { "{" });
        let mut in_comment = false;
        self.moving(true, |printer| {
            in_comment = printer.flow_slots(id, &frame, multi_line, 0)
        });
        if multi_line || in_comment {
            self.new_text(format!("{}{}", self.habits.newline, outer.indent));
        } else {
            self.new_text(padding);
        }
        self.new_text(if is_list { "]" } else { "}" });
    }

    /// Writes the slots between a collection's brackets. Returns whether the last line ends in a comment.
    fn flow_slots(&mut self, id: Id, frame: &Frame, multi_line: bool, shift: isize) -> bool {
        let (old, slots) = (self.old_slots(id), self.tree.slots(id));
        let mut in_comment = false;
        for (index, &slot) in slots.iter().enumerate() {
            let from_flow = self.tree.is_parsed(slot) && self.tree.is_flow(self.tree.parent(slot));
            let stays = from_flow && self.tree.parent(slot) == id;
            let lead = from_flow.then(|| self.flow_lead(slot));
            let own_line = lead.as_ref().is_some_and(|lead| self.text[lead.clone()].contains('\n'));
            let shift = match &lead {
                Some(lead) if !stays && own_line => {
                    frame.indent.len() as isize - line_indent(self.text, lead.end).len() as isize
                }
                _ => shift,
            };
            let same_rank = stays && !in_comment && (index == 0) == (old.first() == Some(&slot));
            self.moving(!stays, |printer| {
                match lead {
                    Some(lead) if same_rank || own_line && (stays || multi_line) => printer.shifted(lead, shift),
                    _ if multi_line || in_comment => {
                        printer.new_text(format!("{}{}", printer.habits.newline, frame.indent))
                    }
                    _ if index > 0 => printer.new_text(&frame.spacing),
                    _ if printer.tree.is_map(id) => printer.new_text(&frame.padding),
                    _ => {}
                }
                printer.flow_slot(slot, frame, shift);
                if index + 1 < slots.len() || frame.trailing_comma && multi_line {
                    printer.new_text(",");
                }
                let remark = if from_flow { printer.remark(slot) } else { 0..0 };
                in_comment = !remark.is_empty();
                printer.old(remark);
            });
        }
        in_comment
    }

    fn flow_slot(&mut self, slot: Id, frame: &Frame, shift: isize) {
        let (tree, value) = (self.tree, self.tree.written_value(slot));
        let from_flow = tree.is_parsed(slot) && tree.is_flow(tree.parent(slot));
        if from_flow && self.is_clean(slot) {
            return self.shifted(tree.span(slot), shift);
        }
        let same_value = from_flow && value == self.old_value(slot) && !tree.span(value).is_empty();
        let mut from = tree.span(slot).start;
        if tree.key_node(slot) != slot {
            self.key(slot, true);
            from = tree.span(tree.key_node(slot)).end;
            if !same_value {
                // After a plain key, a colon needs a blank.
                let tight = frame.colon == ":" && self.habits.keys == Style::Auto;
                self.new_text(if tight { ": " } else { &frame.colon });
            }
        }
        if same_value {
            self.shifted(from..tree.span(value).start, shift);
        }
        self.moving(!same_value, |printer| printer.inline(value, frame, shift));
    }
}
