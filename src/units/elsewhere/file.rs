//! One file that may read others.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use hashbrown::{HashMap, HashSet};

use super::paths::paths_in;
use super::sort::Sort;
use crate::units::readers::{Readers, checksummed, file_name, variables};
use crate::units::store::Text;

pub(super) struct OtherFile {
    pub path: PathBuf,
    /// As the output shows it.
    pub name: String,
    sort: Sort,
    text: Arc<Text>,
    readers: OnceLock<Readers>,
    inspected: OnceLock<HashSet<String>>,
}

impl OtherFile {
    pub fn new(path: PathBuf, name: String, sort: Sort, text: Arc<Text>) -> Self {
        Self {
            path,
            name,
            sort,
            text,
            readers: OnceLock::new(),
            inspected: OnceLock::new(),
        }
    }

    pub fn text(&self) -> &str {
        self.text.as_str()
    }

    pub fn is_script(&self) -> bool {
        self.sort == Sort::Script
    }

    /// The paths that it names, as they are written.
    pub fn paths(&self) -> Vec<&str> {
        match self.sort {
            Sort::Script | Sort::Document | Sort::Code => paths_in(self.text()).collect(),
            Sort::Patch => self.text().lines().filter_map(patched).collect(),
            Sort::Checksums => {
                // `a.yaml.sha256` is the checksum of `a.yaml`.
                let stem = self.path.file_stem().and_then(|stem| stem.to_str());
                checksummed(self.text()).chain(stem).collect()
            }
        }
    }

    pub fn readers(&self) -> &Readers {
        self.readers.get_or_init(|| {
            let mut readers = Readers::of_other_file(self.name.clone());
            match self.sort {
                Sort::Script => drop(readers.add_script(self.text())),
                Sort::Document => {
                    for tree in self.text.documents().iter().filter_map(|document| document.tree()) {
                        readers.add_document(tree, &HashMap::new());
                    }
                }
                Sort::Code => readers.add_code(self.text(), "The code"),
                Sort::Patch => self.inspect_all(&mut readers, "The patch"),
                Sort::Checksums => self.inspect_all(&mut readers, "A checksum"),
            }
            readers
        })
    }

    fn inspect_all(&self, readers: &mut Readers, reader: &str) {
        for path in self.paths() {
            readers.inspect(&file_name(path), reader);
        }
    }

    /// The variables with which it does more than give them to a component.
    pub fn inspected_variables(&self) -> &HashSet<String> {
        self.inspected.get_or_init(|| variables::inspected(self.text()))
    }
}

/// The file that a line of a patch's header names, without Git's prefix.
fn patched(line: &str) -> Option<&str> {
    let header = line.strip_prefix("--- ").or_else(|| line.strip_prefix("+++ "))?;
    let path = header.split('\t').next()?.trim();
    Some(
        path.strip_prefix("a/")
            .or_else(|| path.strip_prefix("b/"))
            .unwrap_or(path),
    )
}
