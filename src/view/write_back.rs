//! Turns an edit of a view into edits of the files that it was read from.

use super::{Actions, Library, Origin, Segment, View};
use crate::syntax::stand_in::HOLE;
use crate::syntax::text::{self, Edit, Span};
use crate::syntax::yaml::PlacedEdit;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceEdit {
    pub file: usize,
    pub edit: Edit,
}

impl Segment {
    fn source_at(&self, offset: usize) -> usize {
        match self.origin {
            Origin::Text => (self.source.start + offset - self.start).min(self.source.end),
            _ if offset == self.start => self.source.start,
            _ => self.source.end,
        }
    }
}

/// Splits new lines into their entries: another view may need only some of them.
fn entries(edit: &Edit) -> Vec<Edit> {
    let newline = text::newline(&edit.text);
    let Some(lines) = edit.text.strip_prefix(newline) else {
        return vec![edit.clone()];
    };
    let (indent, mut entries) = (text::indentation(lines), Vec::<Edit>::new());
    for line in lines.split(newline) {
        let starts_entry = text::indentation(line) == indent && line[indent.len()..].starts_with(char::is_alphabetic);
        match entries.last_mut().filter(|_| !starts_entry) {
            Some(entry) => entry.text.extend([newline, line]),
            None => entries.push(Edit::new(edit.span.clone(), format!("{newline}{line}"))),
        }
    }
    entries
}

impl View {
    /// `None` if the edit spans a control action, or lies in text that a function made.
    pub fn write_back(
        &self,
        library: &Library,
        actions: &Actions,
        PlacedEdit { edit, beside }: PlacedEdit,
    ) -> Option<Vec<SourceEdit>> {
        if edit.text.contains(HOLE) {
            return None;
        }
        let (prefix, suffix) = text::common_ends(&self.rendered.text[edit.span.clone()], &edit.text);
        let trimmed = Edit::new(
            edit.span.start + prefix..edit.span.end - suffix,
            &edit.text[prefix..edit.text.len() - suffix],
        );
        let mut edits = match edit.span.is_empty() {
            true => entries(&edit)
                .into_iter()
                .map(|entry| self.insertion(library, entry, beside))
                .collect::<Option<_>>()?,
            false => self.replacement(&edit).or_else(|| {
                if trimmed.span.is_empty() {
                    Some(vec![self.insertion(library, trimmed, None)?])
                } else {
                    self.replacement(&trimmed)
                }
            })?,
        };
        for source in &mut edits {
            source.edit.text = actions.source(&source.edit.text);
        }
        Some(edits.into_iter().map(|edit| self.collapsed(library, edit)).collect())
    }

    fn replacement(&self, edit: &Edit) -> Option<Vec<SourceEdit>> {
        let rendered = &self.rendered;
        let indices = rendered.index_at(edit.span.start)..=rendered.index_at(edit.span.end - 1);
        let parts: Vec<(&Segment, Span)> = indices
            .map(|index| {
                (
                    &rendered.segments[index],
                    rendered.segments[index].start.max(edit.span.start)..rendered.end_of(index).min(edit.span.end),
                )
            })
            .collect();
        let ((first, _), (last, _)) = (parts.first()?, parts.last()?);
        let source = |segment: &Segment, span: Span, text: &str| SourceEdit {
            file: segment.file,
            edit: Edit::new(span, text),
        };
        if first.site.is_some() || last.site.is_some() {
            // Fetched text may have been indented on its way here, so only a word of it can be changed.
            let is_a_word = parts.len() == 1 && first.origin == Origin::Text && !edit.text.contains('\n');
            return is_a_word.then(|| {
                vec![source(
                    first,
                    first.source_at(edit.span.start)..first.source_at(edit.span.end),
                    &edit.text,
                )]
            });
        }
        if first.run == last.run {
            return Some(vec![source(
                first,
                first.source_at(edit.span.start)..last.source_at(edit.span.end),
                &edit.text,
            )]);
        }
        let is_deletion = edit.text.is_empty()
            && parts
                .iter()
                .all(|(segment, span)| segment.site.is_none() && !rendered.text[span.clone()].contains(HOLE));
        is_deletion.then(|| {
            parts
                .iter()
                .map(|(segment, span)| source(segment, segment.source_at(span.start)..segment.source_at(span.end), ""))
                .collect()
        })
    }

    /// The template's own segments that touch an offset, left to right.
    fn touching(&self, offset: usize) -> impl DoubleEndedIterator<Item = &Segment> {
        let rendered = &self.rendered;
        let last = rendered.index_at(offset);
        let first = (0..=last)
            .rev()
            .take_while(|index| rendered.end_of(*index) >= offset)
            .last()
            .unwrap_or(last);
        rendered.segments[first..=last]
            .iter()
            .filter(|segment| segment.site.is_none() && segment.origin != Origin::Made)
    }

    fn insertion(&self, library: &Library, edit: Edit, beside: Option<usize>) -> Option<SourceEdit> {
        let (view, at) = (&self.rendered.text, edit.span.start);
        let place = |segment: &Segment, offset: usize, text: String| SourceEdit {
            file: segment.file,
            edit: Edit::new(segment.source_at(offset)..segment.source_at(offset), text),
        };
        let arm = beside.map(|beside| self.rendered.segments[self.rendered.index_at(beside)].arm);
        let is_in_arm = |segment: &&Segment| arm.is_none_or(|arm| segment.arm == arm);
        let Some(lines) = edit.text.strip_prefix("\r\n").or(edit.text.strip_prefix('\n')) else {
            return self
                .touching(at)
                .rfind(is_in_arm)
                .map(|segment| place(segment, at, edit.text));
        };
        if let Some(in_else) = self.as_else_arm(library, &edit, lines) {
            return Some(in_else);
        }
        // New lines can go after any blank line, comment or hole up to the next content. They must come after
        // holes that belong to the entry above, and lie in the right arm.
        let indent = text::indentation(lines);
        let (mut candidates, mut content) = (vec![at], None);
        for (offset, line) in text::lines(&view[at..]).skip(1) {
            if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                content = Some((at + offset, line));
                break;
            }
            if line.contains(HOLE) && (text::indentation(line).len() > indent.len() || line.ends_with('?')) {
                candidates.clear();
            }
            candidates.push(at + offset + line.len());
        }
        let is_line_end = |segment: &&Segment, offset: usize| {
            let rest = &library.texts[segment.file][segment.source_at(offset)..];
            rest.is_empty() || rest.starts_with(['\n', '\r'])
        };
        let after_line = candidates.iter().find_map(|offset| {
            let mut ends = self
                .touching(*offset)
                .filter(is_in_arm)
                .filter(|segment| is_line_end(segment, *offset));
            // An arm that is off leaves a line end on each side. Views that have it on see only the one by the anchor.
            let end = if beside.is_some_and(|beside| beside > at) {
                ends.next_back()
            } else {
                ends.next()
            };
            Some((end?, *offset))
        });
        if let Some((segment, offset)) = after_line {
            return Some(place(segment, offset, edit.text));
        }
        // The line end before the next key belongs to another arm, so the new lines go right in front of the key.
        let key = content.filter(|(_, line)| text::indentation(line) == indent)?.0 + indent.len();
        let text = format!("{}{}{indent}", lines.trim_start(), text::newline(&edit.text));
        self.touching(key)
            .rfind(is_in_arm)
            .map(|segment| place(segment, key, text))
    }

    /// Where the template writes the new key only under a condition, the default belongs in an `else`.
    fn as_else_arm(&self, library: &Library, edit: &Edit, lines: &str) -> Option<SourceEdit> {
        let key = &lines[..=lines.find(':')?];
        let site = self.rendered.site(edit.span.start);
        let file = self.touching(edit.span.start).next()?.file;
        let source = library.texts[file];
        let is_outer = |line: &str| {
            !line.trim().is_empty()
                && !line.trim_start().starts_with(['{', '#'])
                && text::indentation(line).len() < text::indentation(key).len()
        };
        let skipped = self
            .blocks
            .iter()
            .filter(|block| block.file == file && block.taken == 1 && !block.is_decided);
        let (block, end) = skipped
            .filter_map(|block| Some((block, block.bare_end?)))
            .find(|(block, _)| {
                let between = &source[site.min(block.span.start)..site.max(block.span.start)];
                source[block.bodies[0].clone()]
                    .lines()
                    .any(|line| line.starts_with(key))
                    && !between.lines().skip(1).any(is_outer)
            })?;
        let at = source[..end].trim_end().len().max(block.bodies[0].start);
        Some(SourceEdit {
            file,
            edit: Edit::new(at..at, format!("{}{{{{- else }}}}{}", &source[at..end], edit.text)),
        })
    }

    /// A conditional whose every arm only names a version has nothing left to choose once the object has moved:
    /// its other arms would put old versions over the new fields. It is replaced by the edited arm.
    fn collapsed(&self, library: &Library, edit: SourceEdit) -> SourceEdit {
        let source = library.texts[edit.file];
        let only_names_a_version = |body: &Span| {
            let word = source[body.clone()]
                .trim()
                .trim_start_matches("apiVersion:")
                .trim_start_matches(['{', '-', ' '])
                .trim_start_matches("printf")
                .trim_start_matches("print");
            let word = word.trim_end_matches(['}', '-', ' ']).trim().trim_matches('"');
            word.chars().all(|c| c.is_ascii_alphanumeric() || "./".contains(c)) && word.contains("/v")
                || word.is_empty()
                || word.starts_with("fail ")
        };
        let holds_edit = |body: &Span| body.start <= edit.edit.span.start && edit.edit.span.end <= body.end;
        let block = self.blocks.iter().find(|block| {
            block.file == edit.file
                && block.is_decided
                && block.bare_end.is_none()
                && holds_edit(&block.bodies[block.taken])
                && block.bodies.iter().all(only_names_a_version)
        });
        let Some(block) = block else { return edit };
        let body = &block.bodies[block.taken];
        let arm = format!(
            "{}{}{}",
            &source[body.start..edit.edit.span.start],
            edit.edit.text,
            &source[edit.edit.span.end..body.end]
        );
        // An `apiVersion` line keeps its own indentation, whatever the block's was.
        let line = text::line_start(source, block.span.start);
        let is_own_line = source[line..block.span.start].trim().is_empty()
            && arm.starts_with(['\r', '\n'])
            && arm.contains("apiVersion:");
        let text = if is_own_line {
            arm.trim_start_matches(['\r', '\n']).trim_end()
        } else {
            arm.trim()
        };
        SourceEdit {
            file: edit.file,
            edit: Edit::new(if is_own_line { line } else { block.span.start }..block.span.end, text),
        }
    }
}
