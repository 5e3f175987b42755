//! Trigger terms for names that come from the passes, and so can be of any form.

use super::trigger::{Term, is_in_name};
use crate::catalog::versions_in;

/// `None` if the text is too short to look for.
pub fn text(text: &str) -> Option<Term<'_>> {
    (text.len() >= 4).then_some(Term::Text(text))
}

/// `None` if the word is too short to look for.
pub fn word(word: &str) -> Option<Term<'_>> {
    text(word).and(Some(Term::Word(word)))
}

/// `None` for a version of the core group, which no search can tell from other text.
pub fn version(api: &str) -> Option<Term<'_>> {
    if versions_in(api).any(|mention| mention.api == api) {
        Some(Term::Version(api))
    } else {
        text(api)
    }
}

pub fn key(key: &str) -> Option<Term<'_>> {
    if key.bytes().all(is_in_name) {
        Some(Term::Key(key))
    } else {
        text(key)
    }
}
