//! The things that change as one: a plain file, a text inside another, a chart, a kustomize tree, a release record.
//!
//! Each gives its documents to the rules, turns the proposals that are accepted into edits, and proves those edits.

mod aliases;
pub mod chart;
mod document;
mod draft;
mod edited;
pub mod elsewhere;
mod embedded;
mod frozen;
mod gate;
pub mod kustomize;
mod miswritten;
mod ownership;
mod plain;
mod profile;
mod proof;
mod readers;
mod record;
mod reviewed;
mod reviewer;
mod silenced;
mod size;
pub mod source;
mod store;
mod template;
mod text;
mod unit;
pub mod users;
mod whole_file;

#[cfg(test)]
pub use draft::OwnedEdit;
pub use draft::{Blame, Draft, Fault, Tie, UNWRITABLE, accepted};
pub use edited::Edited;
pub use plain::PlainFile;
pub use profile::{Environment, Goal, Profile};
pub use proof::apply_and_prove;
pub use record::RecordManifest;
pub use store::{Store, Text};
pub use text::Syntax;
pub use unit::{OpenUnit, Unit};
