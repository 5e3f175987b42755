//! Writes the records of one release, all or none.

use http::StatusCode;

use crate::io::cluster::{Cluster, ClusterError, records};
use crate::io::interrupt::Shield;
use crate::release::stored::{Release, Stored};

/// Writes in order. If one fails, those before it are put back as `release` has them.
pub fn write_all(cluster: &Cluster, release: &Release, writes: &[Stored]) -> Result<(), String> {
    let _shield = Shield::raise().map_err(|error| format!("cannot write: {error}. The release is as it was."))?;
    let mut written = Vec::new();
    for stored in writes {
        match records::replace(cluster, stored) {
            Ok(new) => written.push(new),
            Err(error) => {
                let is_undone = written.iter().rev().all(|new| undo(cluster, release, new));
                return Err(describe_failure(stored, &error, is_undone));
            }
        }
    }
    Ok(())
}

/// Returns whether it worked.
fn undo(cluster: &Cluster, release: &Release, new: &Stored) -> bool {
    let old = release.revisions.iter().find(|old| old.revision() == new.revision());
    old.is_some_and(|old| records::replace(cluster, &new.with_contents_of(old)).is_ok())
}

fn describe_failure(stored: &Stored, error: &ClusterError, is_undone: bool) -> String {
    let cause = if error.has_status(StatusCode::CONFLICT) {
        "something else changed it meanwhile; run again".to_owned()
    } else {
        error.to_string()
    };
    // A write that got no answer may have been made.
    let is_in_doubt = matches!(error, ClusterError::Unreachable(_));
    let state = if is_undone && !is_in_doubt {
        "The release is as it was."
    } else {
        "Some of its revisions may have been written: run again, or restore the backup."
    };
    format!("cannot write revision {}: {cause}. {state}", stored.revision())
}
