//! All that the rest of the code knows of a rewrite that is written in Rust.

use super::attempt::Attempt;
use super::rewrite::Rewrite;
use crate::rules::trigger::Term;

pub struct KindRewrite {
    pub convert: fn(&mut Rewrite) -> Attempt,
    /// An object on the new version holds one of these if the rewrite has work to finish in it.
    pub signs: &'static [Term<'static>],
    /// Fields that only the new version has. On the old one they show a migration left half done.
    pub new_fields: &'static [&'static str],
    /// The keys of the lists on the way to the fields that it moves.
    pub lists: &'static [&'static str],
}
