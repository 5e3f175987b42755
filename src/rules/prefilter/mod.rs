//! Decides from a document's text alone whether any rule could match it, so that most are never parsed.

mod escapes;
mod filter;
mod keys;
mod kinds;
mod siblings;
mod words;

pub use filter::{Prefilter, Scan};
pub use siblings::may_stand_beside;
