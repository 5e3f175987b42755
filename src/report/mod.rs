//! Output: one module a format. Each only prints, to whatever it is given.

pub mod diff;
pub mod github;
pub mod json;
pub mod markdown;
pub mod plan;
pub mod release;
pub mod rules;
pub mod sarif;
mod summary;
pub mod terminal;
pub mod text;
pub mod words;
