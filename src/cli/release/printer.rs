//! Sends what a run over releases tells to the right stream, in the right format.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::app::release::{Activity, Observer, RestoreObserver, Tally};
use crate::app::results::Mode;
use crate::catalog::Version;
use crate::cli::args::Format;
use crate::cli::console::{Console, complain};
use crate::release::outcome::Repair;
use crate::release::stored::{Driver, ReleaseId};
use crate::report::release::{self, JsonWriter};
use crate::report::terminal::printable;

/// A shorter run shows no progress.
const FIRST_PROGRESS: Duration = Duration::from_secs(1);

pub struct ReleasePrinter<'p, 'c> {
    console: &'p mut Console<'c>,
    mode: Mode,
    format: Format,
    /// Final once connected.
    target: Version,
    json: Option<JsonWriter>,
    /// What waits for a JSON document on standard error to end.
    held_lines: Vec<u8>,
    began: Instant,
}

impl<'p, 'c> ReleasePrinter<'p, 'c> {
    pub fn new(console: &'p mut Console<'c>, mode: Mode, format: Format, target: Version) -> Self {
        Self {
            console,
            mode,
            format,
            target,
            json: None,
            held_lines: Vec::new(),
            began: Instant::now(),
        }
    }

    /// Where a line that is no part of the report goes.
    fn aside(&mut self) -> &mut dyn Write {
        if self.mode == Mode::Diff && self.json.is_some() {
            &mut self.held_lines
        } else {
            self.console.err.writer
        }
    }
}

/// A diff takes standard output, and the report steps aside.
fn report_stream<'s>(console: &'s mut Console, mode: Mode) -> &'s mut dyn Write {
    match mode {
        Mode::Diff => console.err.writer,
        Mode::Check | Mode::Fix => console.out.writer,
    }
}

/// Says something at once, since what follows may take long or be interrupted.
fn announce(out: &mut dyn Write, line: &str) -> io::Result<()> {
    writeln!(out, "{}", printable(line))?;
    out.flush()
}

impl Observer for ReleasePrinter<'_, '_> {
    fn connected(&mut self, cluster: &str, version: Version, target: Version) -> io::Result<()> {
        self.target = target;
        self.began = Instant::now();
        let verb = if self.mode == Mode::Fix { "Changing" } else { "Reading" };
        let line = format!("{verb} Helm's records in {cluster}, Kubernetes {version}.");
        let announced = announce(self.aside(), &line);
        if self.format == Format::Json {
            let out = report_stream(self.console, self.mode);
            self.json = Some(JsonWriter::open(out, cluster, target)?);
        }
        announced
    }

    fn progress(&mut self, activity: Activity, releases_done: usize) {
        if let Some(terminal) = &mut self.console.terminal
            && self.began.elapsed() > FIRST_PROGRESS
        {
            let label = match activity {
                Activity::Reading => "Releases read",
                Activity::Repairing => "Releases repaired",
            };
            // The cursor goes back, so that the next line of output overwrites this one.
            let _ = write!(terminal, "\x1b[K{label}: {releases_done}\r");
        }
    }

    fn problem(&mut self, message: &str) -> io::Result<()> {
        if let Some(json) = &mut self.json {
            json.add_problem(message);
        }
        complain(self.aside(), message)
    }

    fn driver_skipped(&mut self, driver: Driver) -> io::Result<()> {
        let kind = driver.kind();
        let line = format!("{kind}s may not be listed, so releases kept in them were not read.");
        announce(self.aside(), &line)
    }

    fn backed_up(&mut self, backup: &Path) -> io::Result<()> {
        let line = format!("Backup: {}. `kubelift release restore` takes it.", backup.display());
        announce(self.aside(), &line)
    }

    fn release(&mut self, repair: &Repair, mode: Mode) -> io::Result<()> {
        if mode == Mode::Diff {
            release::write_diff(self.console.out.writer, repair, self.console.out.colour)?;
        }
        let out = report_stream(self.console, self.mode);
        match &mut self.json {
            Some(json) => json.add(out, repair, mode),
            None => release::write_text(out, repair, mode, self.target),
        }
    }

    fn finished(&mut self, tally: &Tally, backup: Option<&Path>) -> io::Result<()> {
        let out = report_stream(self.console, self.mode);
        match self.json.take() {
            Some(json) => json.close(out, backup)?,
            None => release::write_summary(out, tally, self.mode, self.target)?,
        }
        self.console.err.writer.write_all(&self.held_lines)
    }
}

impl RestoreObserver for Console<'_> {
    fn connected(&mut self, cluster: &str) -> io::Result<()> {
        announce(self.err.writer, &format!("Restoring Helm's records in {cluster}."))
    }

    fn restored(&mut self, release: &ReleaseId, revisions_written: usize) -> io::Result<()> {
        release::write_restored(self.out.writer, release, revisions_written)
    }

    fn problem(&mut self, message: &str) -> io::Result<()> {
        self.complain(message)
    }
}
