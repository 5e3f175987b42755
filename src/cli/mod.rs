//! The command line: resolves arguments and configuration, runs the job, and chooses the exit status.

mod args;
mod config;
mod files;
mod progress;
mod release;

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::path::PathBuf;

pub use args::Cli;
use args::{Command, Common, FailOn, Format};
use clap::CommandFactory;
use config::{Configuration, Layer};

use crate::catalog::Catalog;
use crate::files::resolved;
use crate::finding::Severity;
use crate::report::{self, printable};
use crate::rules::docs;
use crate::run::Mode;

/// An output, and whether it takes colour.
pub struct Output<'o> {
    pub writer: &'o mut dyn Write,
    pub coloured: bool,
}

/// The streams of the process. The library writes to nothing else.
pub struct Console<'c> {
    pub input: &'c mut dyn Read,
    pub out: Output<'c>,
    pub err: Output<'c>,
    /// Where to draw a progress line, if someone is watching.
    pub terminal: Option<&'c mut (dyn Write + Send)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Clean = 0,
    /// An error is left.
    Found = 1,
    /// The job could not be done, or not all of it.
    Failed = 2,
}

enum Failure {
    Message(String),
    /// Writing the output failed; the status is what the run had come to.
    Output(io::Error, Status),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error, Status::Clean)
    }
}

impl Common {
    fn status(&self, worst: Option<Severity>, has_problems: bool) -> Status {
        let threshold = if self.fail_on == FailOn::Warning {
            Severity::Warning
        } else {
            Severity::Error
        };
        match (has_problems, !self.exit_zero && worst >= Some(threshold)) {
            (true, _) => Status::Failed,
            (false, true) => Status::Found,
            (false, false) => Status::Clean,
        }
    }
}

impl Console<'_> {
    fn complain(&mut self, message: &str) -> io::Result<()> {
        writeln!(
            self.err.writer,
            "kubelift: {}",
            message.lines().map(printable).collect::<Vec<_>>().join("\n  ")
        )
    }
}

pub fn run(cli: Cli, console: &mut Console) -> Status {
    let migrations = cli
        .migrations
        .iter()
        .map(|path| resolved(path).unwrap_or_else(|_| path.clone()))
        .collect();
    let outcome = dispatch(cli.command, migrations, console).and_then(|status| {
        console
            .out
            .writer
            .flush()
            .map(|()| status)
            .map_err(|error| Failure::Output(error, status))
    });
    // With standard error gone too, the status is all that can still be said.
    let (status, _) = match outcome {
        Ok(status) => (status, Ok(())),
        Err(Failure::Output(error, status)) if error.kind() == io::ErrorKind::BrokenPipe => (status, Ok(())),
        Err(Failure::Output(error, _)) => (
            Status::Failed,
            console.complain(&format!("cannot write the output: {error}")),
        ),
        Err(Failure::Message(message)) => (Status::Failed, console.complain(&message)),
    };
    let _ = console.err.writer.flush();
    status
}

/// The catalog, with the migrations that the configuration of the current folder names.
fn catalog_here(mut migrations: BTreeSet<PathBuf>) -> Result<Catalog, String> {
    loop {
        let catalog = config::load_catalog(&migrations)?;
        let configuration = Configuration::new(&catalog, Layer::default());
        configuration.visit(&resolved(".".as_ref()).unwrap_or_default());
        if !configuration.verdict(&mut migrations)? {
            return Ok(catalog);
        }
    }
}

fn dispatch(command: Command, migrations: BTreeSet<PathBuf>, console: &mut Console) -> Result<Status, Failure> {
    let out = &mut *console.out.writer;
    match command {
        Command::Check { files, statistics } => {
            return files::run(
                &files,
                files::Task::Report {
                    mode: Mode::Check,
                    statistics,
                },
                migrations,
                console,
            );
        }
        Command::Diff(files) => {
            return files::run(
                &files,
                files::Task::Report {
                    mode: Mode::Diff,
                    statistics: false,
                },
                migrations,
                console,
            );
        }
        Command::Fix(files) => {
            return files::run(
                &files,
                files::Task::Report {
                    mode: Mode::Fix,
                    statistics: false,
                },
                migrations,
                console,
            );
        }
        Command::Plan(files) => return files::run(&files, files::Task::Plan, migrations, console),
        Command::Release(command) => return release::run(command, &catalog_here(migrations)?, console),
        Command::Rules { format } => {
            let catalog = catalog_here(migrations)?;
            let rules = docs::all(&catalog);
            match format {
                Format::Text => report::rules::list(out, &rules)?,
                Format::Json => report::json::line(
                    out,
                    &rules
                        .iter()
                        .map(|rule| serde_json::json!({"id": rule.id, "summary": rule.summary}))
                        .collect::<Vec<_>>(),
                )?,
                Format::Markdown => {
                    let explainer = report::rules::Explainer::new(&catalog);
                    writeln!(
                        out,
                        "# Rules\n\nMade by `kubelift rules --format markdown`. `kubelift explain RULE` prints one entry."
                    )?;
                    rules
                        .iter()
                        .try_for_each(|rule| writeln!(out).and_then(|()| explainer.explain(out, rule)))?;
                }
                Format::Sarif | Format::Github => {
                    return Err("`rules` prints text, json or markdown".to_owned().into());
                }
            }
        }
        Command::Explain { rule } => {
            let catalog = catalog_here(migrations)?;
            let (rules, explainer) = (docs::all(&catalog), report::rules::Explainer::new(&catalog));
            docs::check_selector(&rules, &rule)?;
            for (index, rule) in rules
                .iter()
                .filter(|own| crate::settings::covers(&rule, &own.id))
                .enumerate()
            {
                write!(out, "{}", if index > 0 { "\n" } else { "" })?;
                explainer.explain(out, rule)?;
            }
        }
        Command::Completions { shell } => {
            // The generator panics if a write fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "kubelift", &mut script);
            out.write_all(&script)?;
        }
    }
    Ok(Status::Clean)
}
