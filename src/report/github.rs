//! `--format github`: workflow commands that annotate lines in GitHub Actions.

use std::io::{self, Write};

use super::terminal::printable;
use super::{summary, words};
use crate::app::results::{Mode, Report};

pub fn write(out: &mut dyn Write, report: &Report, mode: Mode) -> io::Result<()> {
    for found in report.located() {
        writeln!(
            out,
            "::{} file={},line={},col={},title={}::{}",
            words::severity(found.diagnostic),
            escape_property(&found.file.name),
            found.line,
            found.column,
            escape_property(&format!("kubelift {}", found.diagnostic.finding.rule)),
            escape_data(&found.diagnostic.message())
        )?;
    }
    let summary = summary::sentences(report, mode).join("\n");
    writeln!(out, "::notice title=kubelift::{}", escape_data(&summary))
}

fn escape_data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
