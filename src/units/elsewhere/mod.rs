//! The other files of a repository that read a file which a fix changes: scripts, pipelines, patches and checksums.
//!
//! None of them is opened until some fix is about to be made.

mod appliers;
mod components;
mod defaults;
mod deployed;
mod dockerfile;
mod editors;
mod feeds;
mod file;
mod gates;
mod globs;
mod index;
mod labels;
mod live;
mod makefile;
mod paths;
mod pins;
mod playbooks;
mod program;
mod programs;
mod reach;
mod releases;
mod sets;
mod sort;
mod twins;
mod unit;
mod watch;

pub use index::OtherFiles;
pub use sort::{is_program, may_hold_commands, may_read_others};
pub use unit::WatchedFiles;
