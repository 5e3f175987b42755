//! `--format markdown`: a pull-request comment.

use std::io::{self, Write};

use rayon::prelude::*;

use super::diff::{self, Hunks};
use super::{Located, located, printable, summary};
use crate::run::{Mode, Report};
use crate::syntax::text::count;

/// GitHub takes 65,536 characters in a comment; the rest is for the lines that say what was left out.
const ROOM: usize = 64_000;

/// Text that shows as it is: no markup, HTML, link, mention or issue reference.
pub fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '@' | '#' => format!("{c}\u{2060}"),
        '<' | '>' | '&' | '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '!' | '$' | ':' => {
            format!("&#{};", u32::from(c))
        }
        _ => c.to_string(),
    };
    printable(text).chars().map(escape).collect()
}

/// Like [`escaped`], but with `code` shown as code.
pub fn with_code(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 {
        return escaped(text);
    }
    let parts = text.split('`').enumerate().map(|(index, part)| {
        if index % 2 == 1 {
            format!("<code>{}</code>", escaped(part))
        } else {
            escaped(part)
        }
    });
    parts.collect()
}

/// Adds the items that fit in `limit`, and returns how many did not.
fn fill(comment: &mut String, limit: usize, items: impl Iterator<Item = String>) -> usize {
    let mut left_out = 0;
    for item in items {
        if comment.len() + item.len() <= limit {
            comment.push_str(&item);
        } else {
            left_out += 1;
        }
    }
    left_out
}

pub fn write(out: &mut dyn Write, report: &Report, mode: Mode) -> io::Result<()> {
    let mut comment = String::from("## kubelift\n\n");
    fill(
        &mut comment,
        ROOM / 8,
        summary::sentences(report, mode)
            .iter()
            .chain(&report.problems)
            .map(|sentence| format!("- {}\n", with_code(sentence))),
    );
    let open: Vec<Located> = located(report).filter(|found| !found.finding.applied).collect();
    if !open.is_empty() {
        comment.push_str("\n### Needs a person\n\n| Where | Rule | What | Fix |\n| --- | --- | --- | --- |\n");
        let row = |Located {
                       file, finding, line, ..
                   }: &Located| {
            format!(
                "| <code>{}:{line}</code> | {} <code>{}</code> | {} | {} |\n",
                escaped(&file.name),
                finding.severity.word(),
                escaped(&finding.rule),
                with_code(&finding.message),
                finding.remedy()
            )
        };
        let (errors, warnings): (Vec<Located>, Vec<Located>) = open
            .into_iter()
            .partition(|found| found.finding.severity == crate::finding::Severity::Error);
        let limit = if diff::patched(report).next().is_some() {
            ROOM / 2
        } else {
            ROOM
        };
        let left_out = fill(&mut comment, limit, errors.iter().chain(&warnings).map(row));
        if left_out > 0 {
            comment.push_str(&format!(
                "\n{} did not fit; run `kubelift check` to see all.\n",
                count(left_out, "more finding")
            ));
        }
    }
    if diff::patched(report).next().is_some() {
        comment.push_str("\n### Changes\n\n");
        let folded = diff::patched(report)
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(|(file, new)| {
                let mut hunks = Vec::new();
                // Writing to memory does not fail.
                let _ = Hunks {
                    context: 3,
                    coloured: false,
                    offsets: (0, 0),
                }
                .write(&mut hunks, file.text.as_bytes(), new.as_bytes());
                let hunks: String = String::from_utf8_lossy(&hunks)
                    .lines()
                    .map(|line| printable(line) + "\n")
                    .collect();
                let fence = "`".repeat(hunks.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
                format!(
                    "<details><summary><code>{}</code></summary>\n\n{fence}diff\n{hunks}{fence}\n\n</details>\n",
                    escaped(&file.name)
                )
            });
        let left_out = fill(&mut comment, ROOM, folded.collect::<Vec<_>>().into_iter());
        if left_out > 0 {
            comment.push_str(&format!(
                "\nThe changes to {} did not fit; run `kubelift diff` to see all.\n",
                count(left_out, "more file")
            ));
        }
    }
    out.write_all(comment.as_bytes())
}
