//! `release check`, `diff`, `fix` and `restore`. They tell an observer of each release in turn, since a cluster's
//! records are never all in memory.

mod observer;
mod restore;
mod survey;
mod transaction;
mod write;

pub use observer::{Activity, Observer, Tally};
pub use restore::{RestoreObserver, restore};
pub use survey::Selection;
pub use transaction::{ReleaseRequest, run};
