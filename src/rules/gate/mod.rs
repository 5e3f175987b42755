//! Feature gates that the target has removed, has locked, does not have yet, or needs.

pub mod dependency;
pub mod not_yet_known;
pub mod settled;
