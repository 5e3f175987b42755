//! `--format github`: workflow commands that annotate lines in GitHub Actions.

use std::io::{self, Write};

use super::{Located, located, printable, summary};
use crate::run::{Mode, Report};

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

pub fn write(out: &mut dyn Write, report: &Report, mode: Mode) -> io::Result<()> {
    for Located {
        file,
        finding,
        line,
        column,
    } in located(report)
    {
        let (level, title) = (finding.severity.word(), property(&format!("kubelift {}", finding.rule)));
        writeln!(
            out,
            "::{level} file={},line={line},col={column},title={title}::{}",
            property(&file.name),
            data(&finding.message)
        )?;
    }
    writeln!(
        out,
        "::notice title=kubelift::{}",
        data(&summary::sentences(report, mode).join("\n"))
    )
}
