//! The files that can set a chart's values: its own and its parents'. Templates are evaluated with `values.yaml` alone.

use hashbrown::HashSet;

use crate::diagnostic::FileId;
use crate::syntax::yaml::{Id, Tree};
use crate::units::store::{Document, Store};

/// The key of the values that Helm hands down to every subchart.
pub const GLOBAL: &str = "global";

/// A place in a values file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValuesFile {
    pub file: FileId,
    /// The keys that lead there. A parent has a subchart's values under its name or alias.
    pub keys: Vec<String>,
}

impl ValuesFile {
    /// The file's tree and the values that it has here, if there are any.
    pub fn values_in<'s>(&self, store: &'s Store) -> Option<(&'s Tree<'s>, Vec<Id>)> {
        let tree = store[self.file].first_document()?.tree()?;
        let slots = slots_at(tree, &self.keys);
        (!slots.is_empty()).then(|| (tree, slots.into_iter().map(|slot| tree.value(slot)).collect()))
    }
}

#[derive(Clone, Debug, Default)]
pub struct ValuesStack {
    /// `.Chart.Name`, from which some charts make the keys of their values. `None` for a subchart, which may have aliases.
    pub chart_name: Option<String>,
    /// The chart's own `values.yaml`.
    pub defaults: Option<FileId>,
    /// Every file that can set its values, `defaults` included. One that reaches it by two aliases is here twice.
    pub files: Vec<ValuesFile>,
    /// Its subcharts' defaults, each with the keys under which this chart sees them.
    pub below: Vec<ValuesFile>,
    /// `import-values` may copy them to other keys, which is not followed.
    pub may_be_imported: bool,
}

impl ValuesStack {
    /// Where a value can be set: each file, with the whole path there.
    pub fn places(&self, path: &[String]) -> Vec<ValuesFile> {
        let is_global = path.first().is_some_and(|key| key == GLOBAL);
        let mut places = Vec::new();
        for ValuesFile { file, keys } in &self.files {
            // Helm hands the `global` of each chart on the way down to its subcharts.
            let shortest = if is_global { 0 } else { keys.len() };
            for length in shortest..=keys.len() {
                let place = ValuesFile {
                    file: *file,
                    keys: [&keys[..length], path].concat(),
                };
                if !places.contains(&place) {
                    places.push(place);
                }
            }
        }
        for ValuesFile { file, keys } in &self.below {
            if keys.iter().zip(path).all(|(key, own)| key == own) {
                let keys = path.get(keys.len()..).unwrap_or_default().to_vec();
                places.push(ValuesFile { file: *file, keys });
            }
        }
        places
    }

    /// Those of the places that their files have.
    pub fn places_that_are_set(&self, store: &Store, path: &[String]) -> Vec<ValuesFile> {
        let mut places = self.places(path);
        places.retain(|place| place.values_in(store).is_some());
        places
    }

    /// Whether any file has a null at a path, which takes the default away.
    pub fn has_null_at(&self, store: &Store, path: &[String]) -> bool {
        let places = self.places(path);
        let mut found = places.iter().filter_map(|place| place.values_in(store));
        found.any(|(tree, values)| values.iter().any(|value| tree.is_null(*value)))
    }

    pub fn reaches(&self, file: FileId) -> bool {
        self.files.iter().chain(&self.below).any(|own| own.file == file)
    }

    /// Every string at or below a path, keys too, in every file.
    pub fn strings_at<'s>(&self, store: &'s Store, path: &[String]) -> Vec<&'s str> {
        let mut strings = Vec::new();
        for place in self.places(path) {
            let Some(tree) = store[place.file].first_document().and_then(Document::tree) else {
                continue;
            };
            let mut pending = slots_at(tree, &place.keys);
            // Aliases lead to one node by many ways.
            let mut seen = HashSet::new();
            while let Some(slot) = pending.pop() {
                let value = tree.value(slot);
                if seen.insert(value) {
                    strings.extend(tree.str(value));
                    strings.extend(tree.slots(value).iter().map(|inner| tree.key(*inner)));
                    pending.extend(tree.slots(value));
                }
            }
        }
        strings
    }

    /// The default at a path; for a list, its first item's.
    pub fn default_at<'s, 'k>(
        &self,
        store: &'s Store,
        path: impl Iterator<Item = &'k str>,
    ) -> Option<DefaultValue<'s>> {
        let file = self.defaults?;
        let document = store[file].first_document()?;
        let tree = document.tree()?;
        let mut node = tree.root();
        for key in path {
            node = if key.is_empty() {
                tree.value(*tree.slots(node).first()?)
            } else {
                tree.get(node, key)?
            };
        }
        Some(DefaultValue {
            file,
            document,
            tree,
            node,
        })
    }
}

/// A node of a chart's own `values.yaml`.
pub struct DefaultValue<'s> {
    pub file: FileId,
    pub document: &'s Document,
    pub tree: &'s Tree<'s>,
    pub node: Id,
}

/// The slots at a path in a values file; `""` stands for every item or entry.
pub fn slots_at(tree: &Tree, path: &[String]) -> Vec<Id> {
    let mut slots = vec![tree.top()];
    for key in path {
        let mut below = Vec::new();
        for value in slots.into_iter().map(|slot| tree.value(slot)) {
            if key.is_empty() {
                below.extend(tree.slots(value));
            } else {
                below.extend(tree.slot(value, key));
            }
        }
        // Aliases lead to one slot by many ways.
        below.sort_unstable();
        below.dedup();
        slots = below;
    }
    slots
}
