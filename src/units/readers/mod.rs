//! What else in a script, a cloud-init file or a playbook reads, extends or tests a text that a fix changes.

mod assignments;
mod change;
mod commands;
mod document;
mod flow;
mod index;
mod mentions;
mod programs;
mod replacement;
mod stream;
mod terms;
pub mod variables;

pub use change::{Change, Edits};
pub use commands::Commands;
pub use document::{EditedString, faults_of_strings};
pub use index::{Readers, file_name};
pub use programs::{EDITORS, only_replaces};
pub use terms::{checksummed, names, whole_terms};
