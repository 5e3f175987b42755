//! A store with the edits of a draft made.

use std::collections::BTreeMap;

use super::draft::{Fault, OwnedEdit, all_owners};
use super::store::Store;
use crate::diagnostic::{Applicability, FileId, Reason};
use crate::syntax::text::Span;

const CROSSING: Reason = Reason::fixed(
    Applicability::Manual,
    "It needs different edits in the same place, so it must be changed by hand.",
);

/// Where one edit stands before and after.
#[derive(Clone, Debug)]
pub struct Replacement {
    pub old: Span,
    pub new: Span,
}

pub struct Edited {
    pub store: Store,
    /// For each file that changed, in order.
    replacements: BTreeMap<FileId, Vec<Replacement>>,
}

impl Edited {
    /// Equal edits count once. Fails if two others cross.
    pub fn new(store: &Store, edits: &[OwnedEdit]) -> Result<Self, Vec<Fault>> {
        let mut sorted: Vec<&OwnedEdit> = edits.iter().collect();
        sorted.sort_by_key(|owned| (owned.file, owned.edit.span.start, owned.edit.span.end));
        let mut edited = Self {
            store: store.clone(),
            replacements: BTreeMap::new(),
        };
        let mut faults = Vec::new();
        for same_file in sorted.chunk_by(|a, b| a.file == b.file) {
            edited.edit_file(store, same_file, &mut faults);
        }
        if faults.is_empty() { Ok(edited) } else { Err(faults) }
    }

    fn edit_file(&mut self, store: &Store, edits: &[&OwnedEdit], faults: &mut Vec<Fault>) {
        let file = edits[0].file;
        let old = store[file].as_str();
        let mut new = String::with_capacity(old.len() + old.len() / 16);
        let mut replacements = Vec::with_capacity(edits.len());
        let mut previous = edits[0];
        let mut cursor = 0;
        for same_span in edits.chunk_by(|a, b| a.edit.span == b.edit.span) {
            let mut written: Vec<&str> = Vec::new();
            for owned in same_span {
                let (span, text) = (&owned.edit.span, owned.edit.text.as_str());
                if written.contains(&text) {
                    continue;
                }
                let Some(kept) = old.get(cursor..span.start) else {
                    faults.push(Fault::of_one(&all_owners([&previous.owners, &owned.owners]), CROSSING));
                    continue;
                };
                new.push_str(kept);
                replacements.push(Replacement {
                    old: span.clone(),
                    new: new.len()..new.len() + text.len(),
                });
                new.push_str(text);
                written.push(text);
                cursor = span.end;
                previous = owned;
            }
        }
        new.push_str(&old[cursor..]);
        self.store.replace(file, new);
        self.replacements.insert(file, replacements);
    }

    pub fn changed_files(&self) -> impl Iterator<Item = FileId> {
        self.replacements.keys().copied()
    }

    pub fn replacements(&self, file: FileId) -> &[Replacement] {
        self.replacements.get(&file).map_or(&[], Vec::as_slice)
    }

    /// Where an offset lies afterwards. What is inserted there comes after it.
    pub fn offset_after(&self, file: FileId, offset: usize) -> usize {
        let replacements = self.replacements(file);
        let begun = replacements.partition_point(|replacement| replacement.old.start < offset);
        match replacements[..begun].last() {
            None => offset,
            Some(last) if offset < last.old.end => last.new.start,
            Some(last) => last.new.end + (offset - last.old.end),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::text::Edit;
    use crate::units::store::Text;

    fn edited(edits: &[(Span, &str)]) -> Result<Edited, Vec<Fault>> {
        let owned = |(span, text): &(Span, &str)| OwnedEdit {
            file: FileId(0),
            edit: Edit::new(span.clone(), *text),
            owners: [].into(),
        };
        let store = Store::new(vec![Text::new("abcdef".to_owned())]);
        Edited::new(&store, &edits.iter().map(owned).collect::<Vec<_>>())
    }

    #[test]
    fn equal_edits_count_once_and_offsets_follow() {
        let edited = edited(&[(2..4, "X"), (0..0, ">>"), (2..4, "X")]).unwrap();
        assert_eq!(edited.store[FileId(0)].as_str(), ">>abXef");
        assert_eq!(
            [0, 1, 2, 3, 4, 6].map(|offset| edited.offset_after(FileId(0), offset)),
            [0, 3, 4, 4, 5, 7]
        );
    }

    #[test]
    fn edits_that_cross_are_a_fault() {
        assert!(edited(&[(0..2, ""), (1..3, "")]).is_err());
        assert!(edited(&[(0..2, "x"), (0..2, "y")]).is_err());
    }
}
