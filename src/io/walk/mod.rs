//! Walking folders.

mod helm;
mod ignored;
mod walker;

pub use walker::{Walked, WalkedFile, all_files, in_parallel};
