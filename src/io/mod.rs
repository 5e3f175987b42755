//! The file system and the cluster. Nothing here parses a manifest or asks a rule.

pub mod archive;
pub mod backup;
pub mod cluster;
pub mod git;
pub mod interrupt;
mod metadata;
pub mod names;
pub mod paths;
pub mod read;
pub mod walk;
pub mod write;
