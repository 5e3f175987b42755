//! The command line: resolves arguments and configuration, runs the command, and chooses the exit status.

mod args;
mod config;
mod console;
mod files;
mod output;
mod progress;
mod release;
mod rules;
mod status;

use std::io;

pub use args::Cli;
use args::CliCommand;
use clap::CommandFactory;
pub use console::{Console, OutputStream};
use output::FileCommand;
use status::CommandError;
pub use status::Status;

use crate::app::panics::catching_panic;
pub use crate::report::terminal::Colour;

pub fn run(cli: Cli, console: &mut Console) -> Status {
    let outcome = catching_panic(|| dispatch(cli, console))
        .unwrap_or_else(|cause| Err(format!("a bug in kubelift stopped the run: {cause}").into()))
        .and_then(|status| status.once_written(console.out.writer.flush()));
    let status = match outcome {
        Ok(status) => status,
        Err(CommandError::Output { error, status }) if error.kind() == io::ErrorKind::BrokenPipe => status,
        Err(CommandError::Output { error, .. }) => fail(console, &format!("cannot write the output: {error}")),
        Err(CommandError::Message(message)) => fail(console, &message),
    };
    let _ = console.err.writer.flush();
    status
}

fn fail(console: &mut Console, message: &str) -> Status {
    // With standard error gone too, the status is all that can still be said.
    let _ = console.complain(message);
    Status::Failed
}

fn dispatch(cli: Cli, console: &mut Console) -> Result<Status, CommandError> {
    let migrations = &cli.migrations;
    match cli.command {
        CliCommand::Check { files, statistics } => {
            let command = if statistics {
                FileCommand::Statistics
            } else {
                FileCommand::Check
            };
            files::run(command, &files, migrations, console)
        }
        CliCommand::Diff(files) => files::run(FileCommand::Diff, &files, migrations, console),
        CliCommand::Fix(files) => files::run(FileCommand::Fix, &files, migrations, console),
        CliCommand::Plan(files) => files::run(FileCommand::Plan, &files, migrations, console),
        CliCommand::Release(command) => release::run(command, &config::load_here(migrations)?, console),
        CliCommand::Rules { format } => rules::list(&config::load_here(migrations)?, format, console),
        CliCommand::Explain { rule } => rules::explain(&config::load_here(migrations)?, &rule, console),
        CliCommand::Completions { shell } => {
            // The generator panics if a write fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "kubelift", &mut script);
            Status::Clean.once_written(console.out.writer.write_all(&script))
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    struct Panicking;

    impl io::Read for Panicking {
        fn read(&mut self, _buffer: &mut [u8]) -> io::Result<usize> {
            panic!("out of order")
        }
    }

    #[test]
    fn a_panic_outside_any_file_is_told() {
        let (mut out, mut err) = (Vec::new(), Vec::new());
        let stream = |writer| OutputStream {
            writer,
            colour: Colour::Off,
            is_terminal: false,
        };
        let mut console = Console {
            input: &mut Panicking,
            out: stream(&mut out),
            err: stream(&mut err),
            terminal: None,
        };
        let status = run(Cli::parse_from(["kubelift", "check", "-"]), &mut console);
        assert_eq!(status, Status::Failed);
        assert_eq!(err, b"kubelift: a bug in kubelift stopped the run: out of order\n");
    }
}
