//! `kubelift.toml`, and the settings that it, the environment and the flags add up to for each file.

mod file;
mod load;
mod lookup;
mod migrations;
mod options;

pub use load::{load, load_here};
pub use lookup::Configuration;
pub use options::Options;
