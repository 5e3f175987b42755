//! `release restore`: puts back the records of a backup.

use std::io;
use std::path::Path;

use super::observer::ReleaseOutcome;
use super::write::write_all;
use crate::io::backup;
use crate::io::cluster::{Cluster, ConnectionOptions, records};
use crate::release::restore;
use crate::release::stored::{Release, ReleaseId};

/// No error from a method stops the run.
pub trait RestoreObserver {
    fn connected(&mut self, cluster: &str) -> io::Result<()>;

    fn restored(&mut self, release: &ReleaseId, revisions_written: usize) -> io::Result<()>;

    /// A release could not be restored.
    fn problem(&mut self, message: &str) -> io::Result<()>;
}

/// Fails if the backup cannot be read or there is no cluster. Later problems go to the observer.
pub fn restore(
    path: &Path,
    connection: &ConnectionOptions,
    observer: &mut dyn RestoreObserver,
) -> Result<ReleaseOutcome, String> {
    let releases = backup::read(path).map_err(|why| format!("cannot read the backup {}: {why}", path.display()))?;
    let cluster = Cluster::connect(connection)?;
    let mut outcome = ReleaseOutcome::new();
    outcome.note(observer.connected(&cluster.name));
    for saved in &releases {
        let observed = match restore_one(&cluster, saved) {
            Ok(revisions_written) => observer.restored(&saved.id, revisions_written),
            Err(problem) => {
                outcome.tally.has_problems = true;
                observer.problem(&format!("{}: {problem}", saved.id.label()))
            }
        };
        outcome.note(observed);
    }
    Ok(outcome)
}

/// Returns how many revisions were written.
fn restore_one(cluster: &Cluster, saved: &Release) -> Result<usize, String> {
    let live = records::get(cluster, &saved.id)
        .map_err(|error| error.to_string())?
        .ok_or("the release is no longer there")?;
    let writes = restore::writes(saved, &live)?;
    write_all(cluster, &live, &writes)?;
    Ok(writes.len())
}
