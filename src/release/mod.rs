//! Helm's release records: what blocks Helm from reading them, and their repair.

pub mod backup;
pub mod cluster;
mod inventory;
pub mod record;
pub mod repair;
mod verdict;

use serde::Serialize;

use record::Stored;

/// Every revision of one release in one store, oldest first.
#[derive(Debug)]
pub struct Release {
    pub namespace: String,
    pub name: String,
    pub revisions: Vec<Stored>,
}

impl Release {
    pub fn label(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }
}

/// What is to be said of one release.
#[derive(Debug, Default, Serialize)]
pub struct Summary {
    pub namespace: String,
    pub name: String,
    pub revision: u64,
    pub status: String,
    pub blocked: Vec<Blocked>,
    pub advice: Vec<String>,
    /// What keeps it from being read or repaired.
    pub problems: Vec<String>,
    /// The revisions that were rewritten, or would be.
    pub repaired: Vec<u64>,
}

/// A Helm command that fails, and the object that makes it.
#[derive(Clone, Debug, Serialize)]
pub struct Blocked {
    /// `upgrade`, `rollback` or `uninstall`.
    pub operation: &'static str,
    /// For a rollback: the revision that cannot be rolled back to, if others can.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_revision: Option<u64>,
    pub revision: u64,
    pub cause: String,
    /// It only fails once the cluster is on the target.
    pub after_upgrade: bool,
    pub repairable_now: bool,
}
