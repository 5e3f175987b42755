//! Finds what looks like a password, a token or a key in any text, so that a report can mask it.
//!
//! It errs towards masking: a report loses little by a harmless value that is hidden.

mod mask;
mod names;
mod shapes;
mod values;

pub use mask::{holds_credential, mask_sentence, masked};
