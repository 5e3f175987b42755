//! Unified diffs that `git apply` takes.

use std::io::{self, Write};
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use rayon::prelude::*;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};

use super::printable;
use crate::run::{FileReport, Report};

/// A file's name as git writes it: in quotes, with escapes, if it has an unusual character.
fn header_name(side: &str, name: &str) -> String {
    let name = format!("{side}/{}", name.trim_start_matches('/'));
    if !name.contains(|c: char| c.is_control() || c == '"' || c == '\\') {
        return if name.contains(' ') { name + "\t" } else { name };
    }
    let escaped = name.bytes().map(|byte| {
        if byte.is_ascii_graphic() && !b"\"\\".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("\\{byte:03o}")
        }
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// A text with the offset of each line, and of its end.
struct Lines<'b>(&'b [u8], Vec<u32>);

impl<'b> Lines<'b> {
    fn of(bytes: &'b [u8]) -> Self {
        let inner = memchr::memchr_iter(b'\n', bytes)
            .map(|newline| newline + 1)
            .filter(|start| *start < bytes.len());
        Self(
            bytes,
            std::iter::once(0)
                .chain(inner)
                .chain((!bytes.is_empty()).then_some(bytes.len()))
                .map(|offset| offset as u32)
                .collect(),
        )
    }

    fn get(&self, lines: Range<usize>) -> impl Iterator<Item = &'b [u8]> {
        lines.map(|line| &self.0[self.1[line] as usize..self.1[line + 1] as usize])
    }

    /// The line on which each document starts, and the number of lines.
    fn documents(&self) -> Vec<usize> {
        let count = self.1.len() - 1;
        let separators = self
            .get(0..count)
            .enumerate()
            .filter(|(_, line)| line.starts_with(b"---"))
            .map(|(number, _)| number);
        std::iter::once(0).chain(separators).chain([count]).collect()
    }

    /// Compares document by document, which keeps the time and the memory of a long stream in proportion.
    fn differences(&self, new: &Self) -> Vec<DiffOp> {
        let (mut before, mut after) = (self.documents(), new.documents());
        if before.len() != after.len() {
            (before, after) = (vec![0, self.1.len() - 1], vec![0, new.1.len() - 1]);
        }
        let mut operations: Vec<DiffOp> = Vec::new();
        for (old_lines, new_lines) in before.windows(2).zip(after.windows(2)) {
            let (old_part, new_part): (Vec<_>, Vec<_>) = (
                self.get(old_lines[0]..old_lines[1]).collect(),
                new.get(new_lines[0]..new_lines[1]).collect(),
            );
            for (tag, gone, added) in capture_diff_slices(Algorithm::Myers, &old_part, &new_part)
                .iter()
                .map(DiffOp::as_tag_tuple)
            {
                let (old_index, new_index) = (old_lines[0] + gone.start, new_lines[0] + added.start);
                match (tag, operations.last_mut()) {
                    (DiffTag::Equal, Some(DiffOp::Equal { len, .. })) => *len += gone.len(),
                    (DiffTag::Equal, _) => operations.push(DiffOp::Equal {
                        old_index,
                        new_index,
                        len: gone.len(),
                    }),
                    _ => operations.push(DiffOp::Replace {
                        old_index,
                        old_len: gone.len(),
                        new_index,
                        new_len: added.len(),
                    }),
                }
            }
        }
        operations
    }
}

pub struct Hunks {
    pub context: usize,
    /// For a terminal: in colour, and with control characters escaped. Such a diff is for reading only.
    pub coloured: bool,
    /// The number of the first line of each side, less one.
    pub offsets: (usize, usize),
}

impl Hunks {
    fn line(&self, out: &mut dyn Write, sign: &str, line: &[u8], style: Style) -> io::Result<()> {
        if self.coloured {
            return writeln!(
                out,
                "{style}{sign}{}{style:#}",
                printable(String::from_utf8_lossy(line).trim_end_matches(['\r', '\n']))
            );
        }
        out.write_all(sign.as_bytes())?;
        out.write_all(line)?;
        if line.ends_with(b"\n") {
            Ok(())
        } else {
            out.write_all(b"\n\\ No newline at end of file\n")
        }
    }

    pub fn header(&self, out: &mut dyn Write, name: &str) -> io::Result<()> {
        [("--- ", "a"), ("+++ ", "b")].into_iter().try_for_each(|(sign, side)| {
            self.line(
                out,
                sign,
                (header_name(side, name) + "\n").as_bytes(),
                Style::new().bold(),
            )
        })
    }

    pub fn write(&self, out: &mut dyn Write, old: &[u8], new: &[u8]) -> io::Result<()> {
        let (old, new) = (Lines::of(old), Lines::of(new));
        let range = |start: usize, end: usize, offset: usize| {
            format!("{},{}", offset + start + usize::from(end > start), end - start)
        };
        for hunk in group_diff_ops(old.differences(&new), self.context) {
            let Some((first, last)) = hunk.first().zip(hunk.last()) else {
                continue;
            };
            let (before, after) = (
                range(first.old_range().start, last.old_range().end, self.offsets.0),
                range(first.new_range().start, last.new_range().end, self.offsets.1),
            );
            self.line(
                out,
                "",
                format!("@@ -{before} +{after} @@\n").as_bytes(),
                AnsiColor::Cyan.on_default(),
            )?;
            for (tag, gone, added) in hunk.iter().map(DiffOp::as_tag_tuple) {
                if tag == DiffTag::Equal {
                    old.get(gone)
                        .try_for_each(|line| self.line(out, " ", line, Style::new()))?;
                    continue;
                }
                old.get(gone)
                    .try_for_each(|line| self.line(out, "-", line, AnsiColor::Red.on_default()))?;
                new.get(added)
                    .try_for_each(|line| self.line(out, "+", line, AnsiColor::Green.on_default()))?;
            }
        }
        Ok(())
    }
}

/// The files that have a diff to show.
pub fn patched(report: &Report) -> impl Iterator<Item = (&FileReport, &str)> {
    report
        .files
        .iter()
        .filter(|file| !file.is_confidential)
        .filter_map(|file| Some((file, file.patched.as_deref()?)))
}

pub fn write(out: &mut dyn Write, report: &Report, coloured: bool) -> io::Result<()> {
    let hunks = Hunks {
        context: 3,
        coloured,
        offsets: (0, 0),
    };
    let write_file = |out: &mut dyn Write, (file, new): &(&FileReport, &str)| {
        hunks.header(out, &file.name)?;
        let encoding = if coloured { Default::default() } else { file.encoding };
        hunks.write(out, &encoding.encode(&file.text), &encoding.encode(new))
    };
    match &patched(report).collect::<Vec<_>>()[..] {
        [only] => write_file(out, only),
        files => {
            let in_memory = |file| {
                let mut text = Vec::new();
                write_file(&mut text, file).map(|()| text)
            };
            files
                .par_iter()
                .map(in_memory)
                .collect::<io::Result<Vec<_>>>()?
                .iter()
                .try_for_each(|text| out.write_all(text))
        }
    }
}
