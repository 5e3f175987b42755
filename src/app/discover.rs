//! Finds the files of a run, reads them in parallel, and keeps the text of those that a rule could match.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::gaps::Gap;
use super::project::{Arrival, Project};
use super::workspace::Workspace;
use crate::catalog::versions_in;
use crate::catalog::{Catalog, KUBERNETES, Mention};
use crate::io::archive::{self, ArchivedFile};
use crate::io::paths::repository;
use crate::io::read::read_into;
use crate::io::{names, walk};
use crate::rules::Notes;
use crate::settings::Settings;
use crate::units::chart::CHART_FILE;
use crate::units::kustomize;
use crate::units::source::{self, Content, Source};

const PACKAGED: &str = "It is in a packaged chart, which kubelift never rewrites: unpack it, update the dependency, \
    or use kubelift as Helm's post-renderer.";

/// Of the files that the user did not ask about, only these can say anything about the others.
const TELLING_ENDINGS: [&str; 4] = ["yaml", "yml", "json", "tgz"];

/// A smaller file is copied so that its buffer can serve again; a larger one is not held twice.
const MAX_COPIED: usize = 1 << 20;

#[derive(Default)]
pub struct Scan {
    /// In order of path.
    pub sources: Vec<Source>,
    pub problems: Vec<String>,
    pub(super) gaps: Vec<Gap>,
    pub(super) notes: Notes,
}

/// What came of reading one file.
enum Reading {
    File(Source),
    PackagedChart(Vec<Source>),
    /// An archive that is no chart, or that does not unpack.
    Unopened {
        archive: Source,
        cause: io::Error,
    },
    Unreadable {
        source: Source,
        cause: io::Error,
    },
}

impl Scan {
    /// The settings of each file that the user asked about.
    pub fn wanted_settings(&self) -> impl Iterator<Item = &Settings> {
        let wanted = self.sources.iter().filter(|source| source.is_wanted);
        wanted.map(|source| &source.profile.settings)
    }

    fn add_folder(&mut self, project: Project, folder: &Path, arrival: Arrival) {
        for result in walk::in_parallel(folder, |path, buffer| read(project, path, arrival, buffer)) {
            match result {
                Ok(reading) => self.add(project.workspace, reading, arrival),
                Err(error) => {
                    self.gaps.extend(error.folder.map(Gap::Folder));
                    if arrival != Arrival::Nearby {
                        self.problems.push(error.message);
                    }
                }
            }
        }
    }

    fn add(&mut self, workspace: &Workspace, reading: Reading, arrival: Arrival) {
        match reading {
            Reading::File(source) => self.sources.push(source),
            Reading::PackagedChart(sources) => self.sources.extend(sources),
            Reading::Unopened { archive, .. } if !archive.is_wanted => {}
            Reading::Unopened { archive, cause } => {
                if arrival == Arrival::Named || is_dependency(&archive.path) {
                    self.problems.push(workspace.cannot_read(&archive.path, &cause));
                } else {
                    self.notes.saw_reference("archive", 1);
                }
            }
            Reading::Unreadable { mut source, cause } => {
                if source.is_wanted {
                    self.problems.push(workspace.cannot_read(&source.path, &cause));
                }
                if kustomize::is_kustomization(source.name()) {
                    self.gaps.push(Gap::Kustomization(source.path.clone()));
                }
                // It stays, so that a chart or a tree which holds it knows that it is not whole.
                source.is_wanted = false;
                self.sources.push(source);
            }
        }
    }

    /// A file that was reached twice is kept once, as wanted if it ever was.
    fn sort(&mut self) {
        self.sources.par_sort_unstable_by(|a, b| {
            let by_path = a.path.as_os_str().cmp(b.path.as_os_str());
            by_path.then(b.is_wanted.cmp(&a.is_wanted))
        });
        self.sources.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        self.problems.sort();
        self.gaps.sort();
    }
}

/// Reads the paths given and, if anything in them may need it, what lies around them.
pub fn scan(project: Project) -> Scan {
    let workspace = project.workspace;
    let mut scan = Scan {
        problems: workspace.problems.clone(),
        ..Scan::default()
    };
    let (folders, files): (Vec<&PathBuf>, Vec<&PathBuf>) = workspace.roots.iter().partition(|root| root.is_dir());
    for folder in &folders {
        scan.add_folder(project, folder, Arrival::Walked);
    }
    for file in files {
        let reading = read(project, file, Arrival::Named, &mut Vec::new());
        scan.add(workspace, reading, Arrival::Named);
    }
    let nearby: BTreeSet<PathBuf> = workspace
        .roots
        .iter()
        .filter_map(|root| surroundings(workspace, root))
        .filter(|folder| !folders.contains(&folder))
        .collect();
    if !nearby.is_empty() && scan.sources.iter().any(may_need_surroundings) {
        for folder in &nearby {
            scan.add_folder(project, folder, Arrival::Nearby);
        }
    }
    scan.sort();
    scan
}

/// Standard input, as a file named `-` in the current folder.
pub fn stream_source(project: Project, bytes: Vec<u8>) -> Source {
    let content = Content::decode(bytes);
    let unread = project.source(project.workspace.current_folder.join("-"), Arrival::Named);
    Source {
        is_wanted: true,
        matches: true,
        frozen: None,
        custom_versions: custom_versions(project.catalog, content.text.as_str()),
        content: Some(content),
        ..unread
    }
}

fn is_chart_folder(folder: &Path) -> bool {
    folder.join(CHART_FILE).exists()
}

fn may_need_surroundings(source: &Source) -> bool {
    source.matches
        || !source.custom_versions.is_empty()
        || kustomize::is_kustomization(source.name())
        || may_be_json_patch(source.text())
        || source.path.ancestors().skip(1).any(is_chart_folder)
}

/// Whether a text has the key `op`. A JSON patch has nothing else to say that it patches something.
fn may_be_json_patch(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), "op").any(|offset| {
        let after = text[offset + "op".len()..].trim_start_matches(['"', '\'', ' ']);
        after.starts_with(':') && !text[..offset].ends_with(char::is_alphanumeric)
    })
}

/// The folder that holds everything that could use a path: its repository, or else its chart or its bases' folder.
fn surroundings(workspace: &Workspace, root: &Path) -> Option<PathBuf> {
    if let Some(repository) = repository(root) {
        return Some(repository.to_owned());
    }
    if let Some(outermost_chart) = root.ancestors().filter(|folder| is_chart_folder(folder)).last() {
        return Some(outermost_chart.to_owned());
    }
    let is_under_kustomization = root
        .ancestors()
        .take_while(|folder| folder.starts_with(&workspace.current_folder))
        .any(|folder| kustomize::NAMES.iter().any(|name| folder.join(name).exists()));
    is_under_kustomization.then(|| workspace.current_folder.clone())
}

/// Whether Helm would load an archive as a subchart.
fn is_dependency(archive: &Path) -> bool {
    let folder = archive.parent().filter(|folder| folder.ends_with("charts"));
    folder.and_then(Path::parent).is_some_and(is_chart_folder)
}

fn read(project: Project, path: &Path, arrival: Arrival, buffer: &mut Vec<u8>) -> Reading {
    let mut source = project.source(path.to_owned(), arrival);
    if !source.is_wanted && !TELLING_ENDINGS.iter().any(|ending| source.name().ends_with(ending)) {
        return Reading::File(source);
    }
    let result = read_into(path, buffer);
    project.count_progress(1);
    if names::is_archive(path) {
        return match result.and_then(|()| packaged_chart(project.catalog, &source, buffer)) {
            Ok(sources) => Reading::PackagedChart(sources),
            Err(cause) => Reading::Unopened { archive: source, cause },
        };
    }
    if let Err(cause) = result {
        return Reading::Unreadable { source, cause };
    }
    let text = source::text_of(buffer);
    examine(project.catalog, &mut source, &text);
    let is_kept = source.matches
        || arrival == Arrival::Named
        || kustomize::is_kustomization(source.name())
        || (source.is_wanted && may_be_json_patch(&text));
    if is_kept {
        source.content = Some(content_of(buffer));
    }
    Reading::File(source)
}

fn packaged_chart(catalog: &Catalog, archive: &Source, bytes: &[u8]) -> io::Result<Vec<Source>> {
    let members = archive::unpack(&archive.path, bytes)?;
    let is_top_chart_file = |member: &ArchivedFile| {
        member.path.ends_with(CHART_FILE) && member.path.ancestors().nth(2) == Some(archive.path.as_path())
    };
    if !members.iter().any(is_top_chart_file) {
        return Err(io::Error::other(
            "it is an archive, but no packaged chart; unpack it first",
        ));
    }
    let mut sources = Vec::with_capacity(members.len());
    for mut member in members {
        let mut source = Source {
            path: member.path,
            frozen: Some(PACKAGED),
            ..archive.clone()
        };
        examine(catalog, &mut source, &source::text_of(&member.bytes));
        source.content = Some(content_of(&mut member.bytes));
        sources.push(source);
    }
    Ok(sources)
}

/// Notes what can be told of a file without parsing it.
fn examine(catalog: &Catalog, source: &mut Source, text: &str) {
    source.matches = source.is_wanted && source.profile.prefilter.matches(text);
    source.custom_versions = custom_versions(catalog, text);
}

fn content_of(buffer: &mut Vec<u8>) -> Content {
    if buffer.len() > MAX_COPIED {
        Content::decode(std::mem::take(buffer))
    } else {
        Content::decode(buffer.clone())
    }
}

/// The versions that a text's objects name, but for Kubernetes' own. Definitions count as custom.
fn custom_versions(catalog: &Catalog, text: &str) -> Vec<Box<str>> {
    let is_built_in = |version: &str| {
        !version.starts_with("apiextensions.")
            && catalog
                .introduction(version, None)
                .is_some_and(|pass| pass.product == KUBERNETES)
    };
    let follows_its_key = |offset: usize| {
        let before = text[..offset].trim_end_matches([' ', '"', '\'', ':']);
        before.ends_with("apiVersion")
    };
    let mut versions = BTreeSet::new();
    for Mention { offset, api: version } in versions_in(text) {
        if version.contains('.') && follows_its_key(offset) && !is_built_in(version) {
            versions.insert(version);
        }
    }
    versions.into_iter().map(Box::from).collect()
}
