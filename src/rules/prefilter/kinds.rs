//! Which version goes with which kind, in a text that has not been parsed.

use super::keys::Key;
use crate::catalog::schema;

/// A document with more different ones is parsed, which is cheaper than pairing them here.
const MAX_KEYS: usize = 64;

/// The value of an `apiVersion` or a `kind`.
#[derive(Clone, Copy)]
struct Named<'t> {
    /// `None` if the text does not show it.
    value: Option<&'t str>,
    /// `None` if it stands in several places.
    offset: Option<usize>,
    /// `None` if the key does not start its line.
    column: Option<usize>,
    /// It may stand in a flow map or an escaped string, where columns say nothing.
    may_be_inline: bool,
}

/// The `apiVersion` and `kind` keys of one text.
#[derive(Default)]
pub(super) struct Names<'t> {
    versions: Vec<Named<'t>>,
    kinds: Vec<Named<'t>>,
}

impl<'t> Named<'t> {
    fn new(text: &'t str, key: &Key<'t>, value: Option<&'t [u8]>) -> Self {
        let unquoted = text[..key.offset].trim_end_matches(['"', '\'']);
        let before = unquoted.trim_end_matches([' ', '-']);
        let starts_line = before.is_empty() || before.ends_with(['\n', '\r']);
        Self {
            value: value.and_then(|value| std::str::from_utf8(value).ok()),
            offset: Some(key.offset),
            column: starts_line.then_some(unquoted.len() - before.len()),
            may_be_inline: !starts_line || before.trim_ascii_end().ends_with(['{', ',']),
        }
    }

    /// A long list repeats a few of them.
    fn add_to(self, all: &mut Vec<Self>) {
        if all.len() < MAX_KEYS / 2 {
            return all.push(self);
        }
        let is_alike = |other: &Self| {
            other.value == self.value && other.column == self.column && other.may_be_inline == self.may_be_inline
        };
        match all.iter().position(is_alike) {
            Some(alike) => all[alike].offset = None,
            None if all.len() <= MAX_KEYS => all.push(self),
            None => {}
        }
    }
}

impl<'t> Names<'t> {
    pub fn add_version(&mut self, text: &'t str, key: &Key<'t>) {
        Named::new(text, key, key.version_of_value()).add_to(&mut self.versions);
    }

    pub fn add_kind(&mut self, text: &'t str, key: &Key<'t>) {
        Named::new(text, key, key.name_of_value()).add_to(&mut self.kinds);
    }

    /// Whether some map may have a version and a kind that Kubernetes does not serve together.
    pub fn may_be_unknown(&self, text: &str) -> bool {
        if self.versions.is_empty() || self.kinds.is_empty() {
            return false;
        }
        if self.versions.len() > MAX_KEYS || self.kinds.len() > MAX_KEYS {
            return true;
        }
        let is_unknown = |version, kind| may_be_unknown(version, kind) && share_document(text, version, kind);
        self.versions
            .iter()
            .any(|version| self.kinds.iter().any(|kind| is_unknown(version, kind)))
    }
}

/// The survey of a template is scanned whole.
fn share_document(text: &str, one: &Named, other: &Named) -> bool {
    let offsets = one.offset.zip(other.offset);
    offsets.is_none_or(|(one, other)| !text[one.min(other)..one.max(other)].contains("\n---\n"))
}

fn may_be_unknown(version: &Named, kind: &Named) -> bool {
    let are_aligned = version.column.is_some() && version.column == kind.column;
    if !(are_aligned || version.may_be_inline && kind.may_be_inline) {
        return false;
    }
    match (version.value, kind.value) {
        // A schema has these keys too, with a map under each.
        (Some(""), _) | (_, Some("")) => false,
        (Some(api), Some(kind)) => schema::is_unknown_kind(api, kind),
        _ => true,
    }
}
