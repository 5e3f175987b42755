//! Files that cannot be read, or reached.

pub mod broken_reference;
pub mod not_analysed;
