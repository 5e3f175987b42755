//! Finds the files that name a path, or that read a variable.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use hashbrown::{HashMap, HashSet};

use super::file::OtherFile;
use super::paths;
use super::sort::Sort;
use crate::units::kustomize::Folders;
use crate::units::readers::{file_name, variables};
use crate::units::source::Source;
use crate::units::store::Text;

struct Candidate {
    path: PathBuf,
    /// That of a file which this run may rewrite is kept as it was.
    text: Option<Arc<Text>>,
}

/// The places that name files with one name.
#[derive(Default)]
struct Namesakes {
    /// The number of a file, and a path as it has it.
    mentions: Vec<(usize, String)>,
    /// The files that do more than use it whole, by where their paths lead.
    readers: OnceLock<BTreeMap<PathBuf, Vec<usize>>>,
}

#[derive(Default)]
struct Index {
    files: Vec<OtherFile>,
    by_name: HashMap<String, Namesakes>,
    /// The scripts, by their own names.
    scripts: HashMap<String, Vec<usize>>,
    /// The scripts that read a component's variable, and must have it from elsewhere.
    by_variable: HashMap<String, Vec<usize>>,
}

pub struct OtherFiles<'o> {
    folders: &'o dyn Folders,
    read: fn(&Path) -> Option<String>,
    candidates: Vec<Candidate>,
    index: OnceLock<Index>,
}

impl<'o> OtherFiles<'o> {
    /// `bystanders` are the files that are no sources.
    pub fn new(
        folders: &'o dyn Folders,
        read: fn(&Path) -> Option<String>,
        sources: &[Source],
        bystanders: Vec<PathBuf>,
    ) -> Self {
        let may_read = |source: &&Source| match Sort::of(source.name()) {
            Some(Sort::Document) => source.may_hold_commands,
            sort => sort.is_some(),
        };
        let of_sources = sources.iter().filter(may_read).map(|source| Candidate {
            path: source.path.clone(),
            text: source.content.is_some().then(|| source.readable_text()),
        });
        let others = bystanders.into_iter().map(|path| Candidate { path, text: None });
        Self {
            folders,
            read,
            candidates: of_sources.chain(others).collect(),
            index: OnceLock::new(),
        }
    }

    pub(super) fn are_none(&self) -> bool {
        self.candidates.is_empty()
    }

    fn open(&self, Candidate { path, text }: &Candidate) -> Option<OtherFile> {
        let sort = Sort::of(path.file_name()?.to_str()?)?;
        let text = text.clone().or_else(|| (self.read)(path).map(Text::new))?;
        Some(OtherFile::new(path.clone(), self.folders.display(path), sort, text))
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for file in self.candidates.iter().filter_map(|candidate| self.open(candidate)) {
                index.add(file);
            }
            index
        })
    }

    fn readers_by_path(&self, name: &str) -> Option<&BTreeMap<PathBuf, Vec<usize>>> {
        let index = self.index();
        let namesakes = index.by_name.get(name)?;
        Some(namesakes.readers.get_or_init(|| {
            let mut by_path: BTreeMap<PathBuf, Vec<usize>> = BTreeMap::new();
            for (number, written) in &namesakes.mentions {
                let file = &index.files[*number];
                let readers = file.readers();
                let is_reader = readers.looks_into(name) || readers.sources(name);
                if readers.spells(name) || !is_reader && !readers.has_terms() {
                    continue;
                }
                let path = paths::resolve(written, file.path.parent().unwrap_or(&file.path), self.folders);
                // A word that a script looks for anywhere only counts against a file that it surely uses.
                if is_reader || path.is_absolute() {
                    let numbers = by_path.entry(path).or_default();
                    if numbers.last() != Some(number) {
                        numbers.push(*number);
                    }
                }
            }
            by_path
        }))
    }

    /// Up to `most` of those that may read the file at `path`, which they know as `name`.
    pub(super) fn reading_path(&self, name: &str, path: &Path, most: usize) -> Vec<&OtherFile> {
        let by_path = self.readers_by_path(name).into_iter();
        let lists = by_path.flat_map(|by_path| paths::ends_of(path).filter_map(|end| by_path.get(end)));
        self.files(lists.flatten().take(most))
    }

    /// Likewise, for a file that is only written when a script runs.
    pub(super) fn reading_name(&self, name: &str, most: usize) -> Vec<&OtherFile> {
        // Whole paths come first, and lead to files that exist already.
        let by_path = self
            .readers_by_path(name)
            .into_iter()
            .flat_map(|by_path| by_path.iter().rev());
        let lists = by_path.take_while(|(path, _)| path.is_relative());
        self.files(lists.flat_map(|(_, numbers)| numbers).take(most))
    }

    pub(super) fn scripts_named(&self, name: &str, most: usize) -> Vec<&OtherFile> {
        self.files(self.index().scripts.get(name).into_iter().flatten().take(most))
    }

    fn files<'n>(&self, numbers: impl Iterator<Item = &'n usize>) -> Vec<&OtherFile> {
        numbers.map(|number| &self.index().files[*number]).collect()
    }

    pub(super) fn reading_variable(&self, name: &str) -> impl Iterator<Item = &OtherFile> + use<'_, 'o> {
        let index = self.index();
        let numbers = index.by_variable.get(name).into_iter().flatten();
        numbers.map(|number| &index.files[*number])
    }
}

impl Index {
    fn add(&mut self, file: OtherFile) {
        let number = self.files.len();
        let mut seen = HashSet::new();
        for path in file.paths().into_iter().filter(|path| seen.insert(*path)) {
            let namesakes = self.by_name.entry(file_name(path)).or_default();
            namesakes.mentions.push((number, path.to_owned()));
        }
        drop(seen);
        if file.is_script() {
            let own_name = file_name(&file.path.to_string_lossy());
            self.scripts.entry(own_name).or_default().push(number);
            for name in variables::inherited(file.text()) {
                self.by_variable.entry_ref(name).or_default().push(number);
            }
        }
        self.files.push(file);
    }
}
