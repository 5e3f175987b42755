//! What else in a script, a cloud-init file or a playbook reads, extends or tests a text that a fix changes.

mod document;
mod flow;
mod index;
mod programs;
mod replacement;
mod terms;

pub use document::{EditedString, faults_of_strings};
pub use flow::Commands;
pub use index::{Change, Readers};
pub use programs::{EDITORS, only_replaces};
pub use terms::{names, whole_terms};
