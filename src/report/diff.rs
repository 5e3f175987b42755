//! Unified diffs that `git apply` takes.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use similar::{Algorithm, DiffTag, capture_diff_slices, group_diff_ops};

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
        if line.ends_with(b"\n") { Ok(()) } else { out.write_all(b"\n\\ No newline at end of file\n") }
    }

    pub fn header(&self, out: &mut dyn Write, name: &str) -> io::Result<()> {
        [("--- ", "a"), ("+++ ", "b")].into_iter().try_for_each(|(sign, side)| {
            self.line(out, sign, (header_name(side, name) + "\n").as_bytes(), Style::new().bold())
        })
    }

    pub fn write(&self, out: &mut dyn Write, old: &[u8], new: &[u8]) -> io::Result<()> {
        let lines = |bytes| <[u8]>::split_inclusive(bytes, |byte| *byte == b'\n').collect::<Vec<&[u8]>>();
        let (old, new) = (lines(old), lines(new));
        let range = |start: usize, end: usize, offset: usize| {
            format!("{},{}", offset + start + usize::from(end > start), end - start)
        };
        for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), self.context) {
            let Some((first, last)) = hunk.first().zip(hunk.last()) else { continue };
            let (before, after) = (
                range(first.old_range().start, last.old_range().end, self.offsets.0),
                range(first.new_range().start, last.new_range().end, self.offsets.1),
            );
            self.line(out, "", format!("@@ -{before} +{after} @@\n").as_bytes(), AnsiColor::Cyan.on_default())?;
            for (tag, gone, added) in hunk.iter().map(similar::DiffOp::as_tag_tuple) {
                if tag == DiffTag::Equal {
                    old[gone].iter().try_for_each(|line| self.line(out, " ", line, Style::new()))?;
                    continue;
                }
                old[gone].iter().try_for_each(|line| self.line(out, "-", line, AnsiColor::Red.on_default()))?;
                new[added].iter().try_for_each(|line| self.line(out, "+", line, AnsiColor::Green.on_default()))?;
            }
        }
        Ok(())
    }
}

/// The files that have a diff to show.
pub fn patched(report: &Report) -> impl Iterator<Item = (&FileReport, &str)> {
    report.files.iter().filter(|file| !file.is_confidential).filter_map(|file| Some((file, file.patched.as_deref()?)))
}

pub fn write(out: &mut dyn Write, report: &Report, coloured: bool) -> io::Result<()> {
    let hunks = Hunks { context: 3, coloured, offsets: (0, 0) };
    for (file, new) in patched(report) {
        hunks.header(out, &file.name)?;
        let encoding = if coloured { Default::default() } else { file.encoding };
        hunks.write(out, &encoding.encode(&file.text), &encoding.encode(new))?;
    }
    Ok(())
}
