//! One file that may read others.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use hashbrown::{HashMap, HashSet};

use super::sort::Sort;
use super::{dockerfile, makefile};
use crate::rules::NamedRelease;
use crate::units::kustomize::is_kustomization;
use crate::units::readers::{
    Readers, checksummed, file_name, included_paths, may_have_commands, patched, paths_in, variables,
};
use crate::units::source::Source;
use crate::units::store::Text;

/// A file that has not been opened.
pub(super) struct Candidate {
    pub path: PathBuf,
    /// That of a file which this run may rewrite is kept as it was.
    pub text: Option<Arc<Text>>,
}

impl Candidate {
    pub fn of(source: &Source) -> Self {
        Self {
            path: source.path.clone(),
            text: source.lasting_text(),
        }
    }

    pub fn text(&self, read: fn(&Path) -> Option<String>) -> Option<Arc<Text>> {
        self.text.clone().or_else(|| read(&self.path).map(Text::new))
    }
}

pub(super) struct OtherFile {
    pub path: PathBuf,
    /// As the output shows it.
    pub name: String,
    sort: Sort,
    text: Arc<Text>,
    may_run_commands: OnceLock<bool>,
    readers: OnceLock<Readers>,
    inspected: OnceLock<HashSet<String>>,
    own_variables: OnceLock<HashSet<String>>,
    own_work: OnceLock<HashSet<String>>,
    /// The oldest that it names, or a file that it sources.
    pub release: OnceLock<Option<NamedRelease>>,
    /// The other scripts and playbooks that it runs.
    pub parts: OnceLock<Vec<PathBuf>>,
    /// The oldest release that those name, or theirs.
    pub release_of_parts: OnceLock<Option<NamedRelease>>,
}

impl OtherFile {
    pub fn new(path: PathBuf, name: String, sort: Sort, text: Arc<Text>) -> Self {
        Self {
            path,
            name,
            sort,
            text,
            may_run_commands: OnceLock::new(),
            readers: OnceLock::new(),
            inspected: OnceLock::new(),
            own_variables: OnceLock::new(),
            own_work: OnceLock::new(),
            release: OnceLock::new(),
            parts: OnceLock::new(),
            release_of_parts: OnceLock::new(),
        }
    }

    pub fn text(&self) -> &str {
        self.text.as_str()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn is_script(&self) -> bool {
        matches!(self.sort, Sort::Script | Sort::Dockerfile | Sort::Makefile)
    }

    /// Whether it is YAML, and no manifest.
    pub fn is_document(&self) -> bool {
        self.sort == Sort::Document && !self.is_kustomization()
    }

    pub fn is_kustomization(&self) -> bool {
        self.path
            .file_name()
            .is_some_and(|name| is_kustomization(&name.to_string_lossy()))
    }

    /// Whether it is a playbook, or a file of tasks.
    pub fn is_of_ansible(&self) -> bool {
        self.is_document() && (self.folder().ends_with("tasks") || self.is_playbook())
    }

    pub fn is_playbook(&self) -> bool {
        let has = |starts: &[&str]| {
            self.text()
                .lines()
                .any(|line| starts.iter().any(|start| line.starts_with(start)))
        };
        self.is_document()
            && has(&["- "])
            && has(&[
                "- hosts:",
                "  hosts:",
                "- import_playbook:",
                "- ansible.builtin.import_playbook:",
            ])
    }

    /// Whether all that it runs is for one cluster. The targets of a Makefile and the jobs of a pipeline need not be.
    pub fn is_one_job(&self) -> bool {
        matches!(self.sort, Sort::Script | Sort::Dockerfile)
            || self.path.ends_with("Vagrantfile")
            || self.is_of_ansible()
    }

    /// The paths that it names, as they are written.
    pub fn paths(&self) -> Vec<&str> {
        match self.sort {
            Sort::Script | Sort::Dockerfile | Sort::Makefile | Sort::Document | Sort::Code => {
                let lines = self.text().lines().filter(|line| !line.trim_start().starts_with('#'));
                // A here-document may hold a patch.
                lines.flat_map(|line| paths_in(line).chain(patched(line))).collect()
            }
            Sort::Manifest | Sort::Template => included_paths(self.text()).collect(),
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
                Sort::Script => drop(readers.add_file(self.text())),
                Sort::Dockerfile => drop(readers.add_script(&dockerfile::as_script(self.text()))),
                Sort::Makefile => drop(readers.add_script(&makefile::as_script(self.text()))),
                Sort::Document => {
                    for tree in self.text.documents().iter().filter_map(|document| document.tree()) {
                        readers.add_document(tree, &HashMap::new());
                    }
                }
                Sort::Manifest => readers.add_container_commands(self.text()),
                Sort::Template => {}
                Sort::Code => {
                    readers.add_code(self.text(), "The code");
                    readers.add_terraform_templates(self.text());
                    readers.add_unread(self.text());
                }
                Sort::Patch => self.inspect_all(&mut readers, "The patch"),
                Sort::Checksums => self.inspect_all(&mut readers, "A checksum"),
            }
            readers.add_inclusions(self.text());
            readers
        })
    }

    /// Whether its commands run in a checkout, or on a machine that files are copied to.
    pub fn sees_files(&self) -> bool {
        !matches!(self.sort, Sort::Manifest | Sort::Template)
    }

    /// Likewise, and whether it has any, as data and the settings of some server have not.
    pub fn may_run_commands(&self) -> bool {
        let is_conf = self.path.extension().is_some_and(|ending| ending == "conf");
        *self.may_run_commands.get_or_init(|| match self.sort {
            Sort::Manifest | Sort::Template => false,
            Sort::Document => may_have_commands(self.text()),
            // A unit's drop-in, or a job of Upstart.
            Sort::Script if is_conf => ["\nExec", "\nexec ", "end script"]
                .iter()
                .any(|sign| self.text().contains(sign)),
            _ => true,
        })
    }

    /// Whether its commands may pick a workload of the file at `path`. Those of a template are for its own chart.
    pub fn may_pick_from(&self, path: &Path) -> bool {
        let templates = self.path.ancestors().find(|folder| folder.ends_with("templates"));
        self.sees_files()
            || templates
                .and_then(Path::parent)
                .is_none_or(|chart| path.starts_with(chart))
    }

    pub fn is_manifest(&self) -> bool {
        self.sort == Sort::Manifest
    }

    pub fn is_code(&self) -> bool {
        self.sort == Sort::Code
    }

    pub fn is_patch(&self) -> bool {
        self.sort == Sort::Patch
    }

    /// Whether a path, as it is written, is that of a file which this one makes anew.
    pub fn spells(&self, written: &str) -> bool {
        let own_work = || self.readers().own_work().into_iter().map(str::to_owned).collect();
        self.own_work.get_or_init(own_work).contains(written)
    }

    /// Whether it must have a variable that it reads from elsewhere.
    pub fn inherits(&self, variable: &str) -> bool {
        !self
            .own_variables
            .get_or_init(|| variables::own(self.text()))
            .contains(variable)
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
