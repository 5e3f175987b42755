//! The fields of the built-in kinds in each release, from the tables under `schemas/`.

mod model;
mod releases;
mod table;
#[cfg(test)]
mod tests;

pub use model::{Field, Form, Presence, Structure};
pub use table::{Gap, GapPlace, Home, gaps, homes_of, is_unknown_kind, of_kind, read_form, structure};
