//! Finds the files that name a path, or that read a variable.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use hashbrown::{HashMap, HashSet};

use super::file::{Candidate, OtherFile};
use super::globs::Globs;
use super::paths;
use super::pins::{Components, Playbooks};
use super::program::Programs;
use super::reach::{Deployments, Feeds, Kustomization, Seekers, Sets};
use super::sort::{Sort, is_program};
use super::twins::Neighbours;
use crate::rules::NamedRelease;
use crate::units::kustomize::{Folders, Inlet, is_data_file, is_kustomization};
use crate::units::readers::{file_name, variables};
use crate::units::source::Source;

type ByPath = BTreeMap<PathBuf, Vec<usize>>;

/// The places that name files with one name.
#[derive(Default)]
struct Namesakes {
    /// The number of a file, and a path as it has it.
    mentions: Vec<(usize, String)>,
    /// The files that have those paths, by where the paths lead.
    users: OnceLock<ByPath>,
    /// Those of them that do more than use it whole.
    readers: OnceLock<ByPath>,
}

#[derive(Default)]
struct Index {
    files: Vec<OtherFile>,
    by_name: HashMap<String, Namesakes>,
    /// The scripts, by their own names.
    scripts: HashMap<String, Vec<usize>>,
    by_path: HashMap<PathBuf, usize>,
    /// The scripts that read a component's variable.
    by_variable: HashMap<String, Vec<usize>>,
}

pub struct OtherFiles<'o> {
    pub(super) folders: &'o dyn Folders,
    pub(super) read: fn(&Path) -> Option<String>,
    candidates: Vec<Candidate>,
    index: OnceLock<Index>,
    pub(super) neighbours: Neighbours,
    pub(super) sets: OnceLock<Sets>,
    pub(super) seekers: OnceLock<Seekers>,
    /// A line with one of their terms has one of these. `None` if there are no seekers.
    pub(super) signs_of_sought: OnceLock<Option<AhoCorasick>>,
    /// The paths that any file writes or copies to.
    pub(super) outputs: OnceLock<Globs<()>>,
    /// What the files that name a release copy, each with the number of the file.
    pub(super) installed: OnceLock<Globs<usize>>,
    pub(super) deployments: OnceLock<Deployments>,
    /// By folder.
    pub(super) kustomizations: BTreeMap<PathBuf, Kustomization>,
    pub(super) inlets: Vec<Inlet>,
    pub(super) feeds: OnceLock<Feeds>,
    /// The numbers of the files that may pick workloads by their labels.
    pub(super) selectors: OnceLock<Vec<usize>>,
    /// The programs that a walk does not set apart, since rules read them too.
    pub(super) read_programs: Vec<Candidate>,
    pub(super) programs: OnceLock<Programs>,
    /// The sources that may say which image a component runs.
    pub(super) manifests: Vec<Candidate>,
    pub(super) components: OnceLock<Components>,
    pub(super) playbooks: OnceLock<Playbooks>,
    /// By folder.
    pub(super) default_releases: OnceLock<HashMap<PathBuf, NamedRelease>>,
    pub(super) configured_gates: OnceLock<HashMap<(String, bool), String>>,
    /// The number of a file that names a kustomize before 4.
    pub(super) old_kustomize: OnceLock<Option<usize>>,
    /// The number of a file that runs `envsubst` on other files.
    pub(super) expander: OnceLock<Option<usize>>,
    /// The numbers of the files that patch live objects.
    pub(super) patchers: OnceLock<Vec<usize>>,
    /// The oldest that any file names.
    pub(super) oldest_release: OnceLock<Option<NamedRelease>>,
}

impl<'o> OtherFiles<'o> {
    /// `bystanders` are the files that are no sources.
    pub fn new(
        folders: &'o dyn Folders,
        read: fn(&Path) -> Option<String>,
        sources: &[Source],
        bystanders: Vec<PathBuf>,
        inlets: Vec<Inlet>,
    ) -> Self {
        let may_read = |source: &&Source| match Sort::of(source.name()) {
            Some(Sort::Document | Sort::Template) => source.may_hold_commands,
            Some(_) => true,
            None => !source.name().contains('.') && !is_kustomization(source.name()),
        };
        let of_sources = sources.iter().filter(may_read).map(Candidate::of);
        // Nothing is known of a file that nobody asked about.
        let may_be_old = sources.iter().filter(|source| source.matches || !source.is_wanted);
        let others = bystanders.into_iter().map(|path| Candidate { path, text: None });
        let kustomizations = sources.iter().filter(|source| is_kustomization(source.name()));
        let by_folder = kustomizations.filter_map(|source| {
            let (path, links) = (source.path.clone(), OnceLock::new());
            Some((source.path.parent()?.to_owned(), Kustomization { path, links }))
        });
        let others = Vec::from_iter(others);
        let is_code = |path: &Path| path.file_name().and_then(|name| name.to_str()).is_some_and(is_program);
        let paths = sources.iter().map(|source| &source.path);
        let read_programs = paths
            .chain(others.iter().map(|other| &other.path))
            .filter(|path| is_code(path));
        let read_programs = read_programs.map(|path| Candidate {
            path: path.clone(),
            text: None,
        });
        let manifests = sources
            .iter()
            .filter(|source| is_data_file(source.name()) || is_kustomization(source.name()));
        Self {
            folders,
            read,
            read_programs: read_programs.collect(),
            programs: OnceLock::new(),
            manifests: manifests.map(Candidate::of).collect(),
            components: OnceLock::new(),
            playbooks: OnceLock::new(),
            default_releases: OnceLock::new(),
            configured_gates: OnceLock::new(),
            old_kustomize: OnceLock::new(),
            expander: OnceLock::new(),
            patchers: OnceLock::new(),
            oldest_release: OnceLock::new(),
            candidates: of_sources.chain(others).collect(),
            index: OnceLock::new(),
            neighbours: Neighbours::new(may_be_old.map(Candidate::of)),
            sets: OnceLock::new(),
            seekers: OnceLock::new(),
            signs_of_sought: OnceLock::new(),
            outputs: OnceLock::new(),
            installed: OnceLock::new(),
            deployments: OnceLock::new(),
            kustomizations: by_folder.collect(),
            inlets,
            feeds: OnceLock::new(),
            selectors: OnceLock::new(),
        }
    }

    pub(super) fn are_none(&self) -> bool {
        self.candidates.is_empty()
    }

    fn open(&self, candidate: &Candidate) -> Option<OtherFile> {
        let path = &candidate.path;
        let text = candidate.text(self.read)?;
        let sort = Sort::of_file(path.file_name()?.to_str()?, text.as_str())?;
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

    /// In the order of their numbers.
    pub(super) fn all(&self) -> &[OtherFile] {
        &self.index().files
    }

    fn users_by_path(&self, name: &str) -> Option<&ByPath> {
        let namesakes = self.index().by_name.get(name)?;
        Some(namesakes.users.get_or_init(|| {
            let mut by_path = ByPath::new();
            for (number, written) in &namesakes.mentions {
                let file = &self.all()[*number];
                if file.spells(written) {
                    continue;
                }
                let with_folders = file.readers().with_folders(written);
                let readings = with_folders.iter().chain([written]);
                let resolved = readings.map(|written| paths::resolve(written, file.folder(), self.folders));
                for path in resolved.chain(paths::if_mounted(written, file.folder(), self.folders)) {
                    let numbers = by_path.entry(path).or_default();
                    if numbers.last() != Some(number) {
                        numbers.push(*number);
                    }
                }
            }
            by_path
        }))
    }

    fn readers_by_path(&self, name: &str) -> Option<&ByPath> {
        let users = self.users_by_path(name)?;
        Some(self.index().by_name.get(name)?.readers.get_or_init(|| {
            let mut by_path = users.clone();
            for (path, numbers) in &mut by_path {
                numbers.retain(|number| {
                    let readers = self.all()[*number].readers();
                    let is_reader = readers.looks_into(name) || readers.sources(name) || readers.hands_over(name);
                    // What a script looks for or tests anywhere only counts against a file that it surely uses.
                    let is_wary = path.is_absolute() && (readers.has_terms() || readers.tests_version);
                    is_reader || is_wary
                });
            }
            by_path
        }))
    }

    /// Up to `most` of those that may read the file at `path`, which they know as `name`.
    pub(super) fn reading_path(&self, name: &str, path: &Path, most: usize) -> Vec<&OtherFile> {
        self.leading_to(self.readers_by_path(name), path, most)
    }

    /// Likewise, of those that name it at all.
    pub(super) fn naming_path(&self, name: &str, path: &Path, most: usize) -> Vec<&OtherFile> {
        self.leading_to(self.users_by_path(name), path, most)
    }

    fn leading_to(&self, by_path: Option<&ByPath>, path: &Path, most: usize) -> Vec<&OtherFile> {
        let lists = by_path
            .into_iter()
            .flat_map(|by_path| paths::ends_of(path).filter_map(|end| by_path.get(end)));
        self.files(lists.flatten().take(most))
    }

    /// Up to `most` of those that may read a file which is only written when a script runs.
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

    pub(super) fn script_at(&self, path: &Path) -> Option<&OtherFile> {
        self.file_at(path).filter(|file| file.is_script())
    }

    pub(super) fn file_at(&self, path: &Path) -> Option<&OtherFile> {
        Some(&self.all()[*self.index().by_path.get(path)?])
    }

    fn files<'n>(&self, numbers: impl Iterator<Item = &'n usize>) -> Vec<&OtherFile> {
        numbers.map(|number| &self.index().files[*number]).collect()
    }

    /// Those that must have it from elsewhere.
    pub(super) fn reading_variable(&self, name: &str) -> impl Iterator<Item = &OtherFile> {
        let index = self.index();
        let numbers = index.by_variable.get(name).into_iter().flatten();
        let files = numbers.map(|number| &index.files[*number]);
        files.filter(move |file| file.inherits(name))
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
        self.by_path.insert(file.path.clone(), number);
        if file.is_script() {
            let own_name = file_name(&file.path.to_string_lossy());
            self.scripts.entry(own_name).or_default().push(number);
            for name in variables::read_in(file.text()) {
                self.by_variable.entry_ref(name).or_default().push(number);
            }
        }
        self.files.push(file);
    }
}
