//! The documents of a unit that hold patches and references, parsed once and changed in place.

use std::collections::{BTreeMap, HashMap};

use super::layer::{self, Spot};
use crate::syntax::text::Edit;
use crate::syntax::yaml::{self, Mark, Tree};

/// A file and the offset of a document in it.
pub type Document = (usize, usize);

pub struct Trees<'t> {
    texts: &'t [&'t str],
    parsed: BTreeMap<Document, Option<Tree<'t>>>,
    /// The documents opened for editing since the last commit, as they were then.
    opened: HashMap<Document, Mark>,
}

impl<'t> Trees<'t> {
    pub fn new(texts: &'t [&'t str]) -> Self {
        Self {
            texts,
            parsed: BTreeMap::new(),
            opened: HashMap::new(),
        }
    }

    fn open(&mut self, spot: Spot) -> Option<&mut Tree<'t>> {
        let text = &self.texts[spot.file][spot.document..];
        self.parsed
            .entry((spot.file, spot.document))
            .or_insert_with(|| Tree::parse(&text[yaml::documents(text).next()?]).ok())
            .as_mut()
    }

    pub fn get(&mut self, spot: Spot) -> Option<&Tree<'t>> {
        self.open(spot).map(|tree| &*tree)
    }

    pub fn edit(&mut self, spot: Spot) -> Option<&mut Tree<'t>> {
        let mark = self.open(spot)?.mark();
        self.opened.entry((spot.file, spot.document)).or_insert(mark);
        self.open(spot)
    }

    /// The root of each document of a file.
    pub fn roots(&mut self, file: usize) -> Vec<Spot> {
        let mut roots = Vec::new();
        for (document, tree) in layer::trees(self.texts[file]) {
            roots.push(Spot {
                file,
                document,
                node: tree.root(),
            });
            self.parsed.entry((file, document)).or_insert(Some(tree));
        }
        roots
    }

    /// The documents that changed since the last commit.
    pub fn changed(&self) -> Vec<Document> {
        let is_changed = |document: &Document, mark: &Mark| {
            self.parsed
                .get(document)
                .and_then(Option::as_ref)
                .is_some_and(|tree| tree.mark() != *mark)
        };
        let mut changed: Vec<Document> = self
            .opened
            .iter()
            .filter(|(document, mark)| is_changed(document, mark))
            .map(|(document, _)| *document)
            .collect();
        changed.sort_unstable();
        changed
    }

    /// Keeps the changes since the last commit, or takes them back.
    pub fn commit(&mut self, keep: bool) {
        for (document, mark) in self.opened.drain().filter(|_| !keep) {
            self.parsed
                .get_mut(&document)
                .into_iter()
                .flatten()
                .for_each(|tree| tree.roll_back(mark));
        }
    }

    /// The edits of each changed document; `None` for one whose changes cannot be written.
    pub fn edits(&self) -> impl Iterator<Item = (Document, Option<Vec<Edit>>)> {
        let changed = self
            .parsed
            .iter()
            .filter_map(|(document, tree)| Some((*document, tree.as_ref().filter(|tree| tree.is_changed())?)));
        changed.map(|(document, tree)| {
            (
                document,
                tree.verified_edits()
                    .map(|edits| edits.into_iter().map(|edit| edit.shifted(document.1)).collect()),
            )
        })
    }
}
