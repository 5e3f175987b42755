//! What a command over files prints, settled before any file is read.

use std::io::{self, Write};

use super::args::Format;
use crate::app::plan::UpgradePlan;
use crate::app::results::{Mode, Report};
use crate::report;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileCommand {
    Check,
    /// `check --statistics`.
    Statistics,
    Diff,
    Fix,
    Plan,
}

#[derive(Clone, Copy)]
pub enum Output {
    Findings { mode: Mode, format: Format },
    Statistics(fn(&mut dyn Write, &Report) -> io::Result<()>),
    Plan(fn(&mut dyn Write, &UpgradePlan) -> io::Result<()>),
}

impl Output {
    /// Fails if the command has no such format.
    pub fn of(command: FileCommand, format: Format) -> Result<Self, &'static str> {
        let findings = |mode| Self::Findings { mode, format };
        Ok(match (command, format) {
            (FileCommand::Check, _) => findings(Mode::Check),
            (FileCommand::Diff, _) => findings(Mode::Diff),
            (FileCommand::Fix, _) => findings(Mode::Fix),
            (FileCommand::Statistics, Format::Text) => Self::Statistics(report::text::write_statistics),
            (FileCommand::Statistics, Format::Json) => Self::Statistics(report::json::write_statistics),
            (FileCommand::Statistics, _) => return Err("`--statistics` prints text or json"),
            (FileCommand::Plan, Format::Text) => Self::Plan(report::plan::write_text),
            (FileCommand::Plan, Format::Markdown) => Self::Plan(report::plan::write_markdown),
            (FileCommand::Plan, Format::Json) => Self::Plan(report::plan::write_json),
            (FileCommand::Plan, _) => return Err("`plan` prints text, json or markdown"),
        })
    }

    /// The work that it takes: some formats show the fixes even of a check.
    pub fn work(self) -> Mode {
        match self {
            Self::Findings {
                mode: Mode::Check,
                format: Format::Sarif | Format::Markdown,
            } => Mode::Diff,
            Self::Findings { mode, .. } => mode,
            Self::Statistics(_) | Self::Plan(_) => Mode::Check,
        }
    }
}
