//! What some fixes make of a text, and of each part of it.

use crate::syntax::text::{self, Edit, Span};
use crate::units::draft::{Fault, OwnedEdit, Owners, all_owners};

#[derive(Clone, Copy)]
pub struct Change<'c> {
    pub old: &'c str,
    pub new: &'c str,
    pub owners: &'c Owners,
}

/// The edits of one text.
pub struct Edits<'e> {
    source: &'e str,
    /// In order.
    all: Vec<&'e OwnedEdit>,
}

impl<'e> Edits<'e> {
    pub fn new(source: &'e str, edits: impl IntoIterator<Item = &'e OwnedEdit>) -> Self {
        let mut all: Vec<&OwnedEdit> = edits.into_iter().collect();
        all.sort_by_key(|owned| (owned.edit.span.start, owned.edit.span.end));
        Self { source, all }
    }

    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        self.all.iter().map(|owned| &owned.edit.span)
    }

    pub fn owners(&self) -> Owners {
        all_owners(self.all.iter().map(|owned| &owned.owners))
    }

    /// Asks `judge` about what the edits that start in a span make of it, if there are any.
    pub fn judge(&self, span: &Span, judge: impl FnOnce(Change) -> Option<Fault>) -> Option<Fault> {
        let first = self.all.partition_point(|owned| owned.edit.span.start < span.start);
        let is_inside = |owned: &&OwnedEdit| owned.edit.span.start < span.end || owned.edit.span.end == span.end;
        let inside = &self.all[first..first + self.all[first..].partition_point(is_inside)];
        let end = inside.iter().map(|owned| owned.edit.span.end).max()?.max(span.end);
        let moved = |OwnedEdit { edit, .. }: &&OwnedEdit| {
            Edit::new(edit.span.start - span.start..edit.span.end - span.start, &edit.text)
        };
        let old = &self.source[span.start..end];
        // Edits that cross are a fault of their own.
        let new = text::apply(old, &inside.iter().map(moved).collect::<Vec<_>>())?;
        judge(Change {
            old,
            new: &new,
            owners: &all_owners(inside.iter().map(|owned| &owned.owners)),
        })
    }
}
