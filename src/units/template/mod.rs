//! Templates, read as *views*: YAML text derived from a template, with a map back to the source.
//!
//! A view is what the template would print for one choice of arms. An inline action becomes a one-character
//! placeholder, and an action that prints lines becomes a comment, a *hole*. `docs/architecture.md` has more.

mod actions;
mod answers;
mod arm_edits;
mod around;
mod broken_entries;
mod callers;
mod carried;
mod choices;
mod classify;
mod cluster_flags;
mod cluster_tests;
mod defaults;
mod document_edits;
mod documents;
mod doubts;
mod earlier;
mod evaluate;
mod failures;
mod file_names;
mod filled;
mod foreign;
mod form;
mod frame;
mod functions;
mod guards;
mod include;
mod includers;
mod kinds;
mod library;
mod mentions;
mod names;
mod objects;
mod outcomes;
mod plain;
mod printed_files;
mod projector;
mod proof;
mod propose;
mod record;
mod render;
mod rendered;
mod signs;
mod stack;
mod subject;
mod suffix;
mod templates;
mod trees;
mod unread;
mod value;
mod views;
mod write_back;
mod writes;
mod written;

pub use defaults::Defaults;
pub use foreign::version_tests;
pub use printed_files::{PrintedFiles, printed_files};
pub use proof::CHECKSUM_CHANGES;
pub use propose::ValueUse;
pub use record::{FileRead, Read, Usage};
pub use stack::{GLOBAL, Mount, ValuesFile, ValuesStack, slots_at};
pub use subject::Language;
pub use templates::{Purpose, Reader, TemplateFile, Templates};
pub use writes::outline;
