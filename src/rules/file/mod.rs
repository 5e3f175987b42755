//! Files that cannot be read, or reached.

pub mod broken_reference;
pub mod ineffective_ignore;
pub mod not_analysed;
