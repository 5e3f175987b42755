//! What a run over releases tells as it goes, and what it adds up.

use std::io;
use std::path::Path;

use crate::app::results::Mode;
use crate::catalog::Version;
use crate::diagnostic::Severity;
use crate::release::outcome::Repair;
use crate::release::stored::Driver;

#[derive(Clone, Copy)]
pub enum Activity {
    Reading,
    Repairing,
}

/// An error from any method ends the run, but never in the middle of its writes.
pub trait Observer {
    fn connected(&mut self, cluster: &str, version: Version, target: Version) -> io::Result<()>;

    fn progress(&mut self, activity: Activity, releases_done: usize);

    /// Part of the job could not be done.
    fn problem(&mut self, message: &str) -> io::Result<()>;

    /// The user may not list the objects of a driver that their Helm does not use.
    fn driver_skipped(&mut self, driver: Driver) -> io::Result<()>;

    /// Comes before the first write.
    fn backed_up(&mut self, backup: &Path) -> io::Result<()>;

    /// `mode` says how far this release got: one with a problem was only checked.
    fn release(&mut self, repair: &Repair, mode: Mode) -> io::Result<()>;

    fn finished(&mut self, tally: &Tally, backup: Option<&Path>) -> io::Result<()>;
}

#[derive(Default)]
pub struct Tally {
    pub read: usize,
    pub blocked: usize,
    pub repaired: usize,
    pub worst: Option<Severity>,
    pub has_problems: bool,
}

/// How far a run came, and whether the observer ended it.
pub struct ReleaseOutcome {
    pub tally: Tally,
    pub observed: io::Result<()>,
}

/// Passes results on to an observer, and counts them.
pub(super) struct Reporter<'r> {
    pub observer: &'r mut dyn Observer,
    pub tally: Tally,
}

impl Reporter<'_> {
    pub fn problem(&mut self, message: &str) -> io::Result<()> {
        self.tally.has_problems = true;
        self.observer.problem(message)
    }

    pub fn release(&mut self, mut repair: Repair, mut mode: Mode) -> io::Result<()> {
        if !repair.summary.problems.is_empty() {
            repair.summary.mark_unrepairable();
            mode = Mode::Check;
        }
        let summary = &repair.summary;
        self.tally.worst = self.tally.worst.max(worst_severity(&repair, mode));
        self.tally.read += 1;
        self.tally.blocked += usize::from(!summary.blocked.is_empty());
        self.tally.repaired += usize::from(!summary.repaired.is_empty());
        for problem in &summary.problems {
            self.problem(&format!("{}/{}: {problem}", summary.namespace, summary.name))?;
        }
        self.observer.release(&repair, mode)
    }
}

fn worst_severity(repair: &Repair, mode: Mode) -> Option<Severity> {
    if !repair.summary.blocked.is_empty() {
        return Some(Severity::Error);
    }
    let worst_finding = repair
        .parts()
        .flat_map(|part| &part.diagnostics)
        .filter(|diagnostic| mode != Mode::Fix || !diagnostic.is_accepted())
        .map(|diagnostic| diagnostic.finding.severity)
        .max();
    if worst_finding.is_none() && !repair.summary.advice.is_empty() {
        return Some(Severity::Warning);
    }
    worst_finding
}
