//! Finds the files that kustomizations tie together.

use std::path::{Path, PathBuf};

use hashbrown::HashSet;
use rayon::prelude::*;

use super::project::Project;
use super::reading::listed_source;
use crate::diagnostic::FileId;
use crate::io::names::is_linked_kustomization;
use crate::io::paths::resolved;
use crate::io::read::load;
use crate::units::kustomize::{
    FileIndex, Inlet, Layer, Link, LinkedFile, NAMES, Partition, PatchedChart, Tied, holds_layers, inlets,
    is_kustomization, layers_of, patched_charts,
};
use crate::units::source::{Frozen, Source};

struct Finder<'f> {
    project: Project<'f>,
    sources: &'f mut Vec<Source>,
    index: FileIndex<'f>,
    /// The files whose layers have yet to be read.
    pending: Vec<FileId>,
    layers: Vec<Layer>,
}

#[derive(Default)]
pub struct Trees {
    /// The files of each.
    pub trees: Vec<Vec<FileId>>,
    pub tied: Tied,
    pub inlets: Vec<Inlet>,
}

/// Files that the walk did not take are added to `sources`. `is_free` says that a file
/// belongs to no chart.
pub fn find(project: Project, sources: &mut Vec<Source>, is_free: impl Fn(FileId) -> bool) -> Trees {
    let files = (0..sources.len()).map(FileId);
    let pending: Vec<FileId> = files
        .filter(|file| is_free(*file) && holds_layers(&sources[file.0]))
        .collect();
    if pending.is_empty() {
        return Trees::default();
    }
    // Following the links takes one thread, so the parsing is done first, by all.
    sources
        .par_iter()
        .filter(|source| is_kustomization(source.name()))
        .for_each(|source| {
            if let Some(content) = &source.content {
                content.text.first_document();
            }
        });
    let index = FileIndex::new(project.workspace, sources);
    let mut finder = Finder {
        project,
        sources,
        index,
        pending,
        layers: Vec::new(),
    };
    let mut partition = Partition::default();
    let mut members = Vec::new();
    let mut chart_users = Vec::new();
    while let Some(file) = finder.pending.pop() {
        for used in finder.files_of_layers(file) {
            if is_free(used) {
                partition.join(file.0, used.0);
                members.push(used);
            } else {
                chart_users.push((file, used));
            }
        }
    }
    finder.hold_charts();
    let patchers = finder.layers.iter().filter(|layer| layer.has_followers());
    let patched: HashSet<usize> = patchers.map(|layer| partition.leader(layer.file.0)).collect();
    for (user, used) in chart_users {
        if patched.contains(&partition.leader(user.0)) {
            finder.sources[used.0].frozen.get_or_insert(Frozen::PatchedInChart);
        }
    }
    members.sort_by_cached_key(|file| (partition.leader(file.0), *file));
    members.dedup();
    let leaders: Vec<usize> = (0..finder.sources.len()).map(|file| partition.leader(file)).collect();
    let trees = members.chunk_by(|a, b| leaders[a.0] == leaders[b.0]);
    Trees {
        trees: trees.map(<[FileId]>::to_vec).collect(),
        tied: Tied::of(&finder.layers, &finder.index),
        inlets: inlets(&finder.layers, finder.sources, &finder.index),
    }
}

impl Finder<'_> {
    /// The files that the layers of a file use and, if it has any layer, itself.
    fn files_of_layers(&mut self, file: FileId) -> Vec<FileId> {
        if load(&mut self.sources[file.0]).is_err() {
            return Vec::new();
        }
        let source = self.sources[file.0].clone();
        let workspace = self.project.workspace;
        let mut open = |link: &Link| {
            let file = self.find(&link.path)?;
            load(&mut self.sources[file.0]).ok()?;
            Some(LinkedFile {
                file,
                path: self.sources[file.0].path.clone(),
                text: self.sources[file.0].readable_text(),
            })
        };
        let mut files = Vec::new();
        for layer in layers_of(file, &source, &source.readable_text(), workspace, &mut open) {
            files.push(file);
            for limited in &layer.limited_files {
                files.extend(self.find(&limited.path).filter(|used| self.sources[used.0].matches));
            }
            for link in layer.links() {
                match self.find(&link.path) {
                    Some(used) => files.push(used),
                    None => files.extend(self.index.files(link)),
                }
            }
            self.layers.push(layer);
        }
        files
    }

    /// A chart is a unit of its own, so it cannot take along the patches on what it renders.
    fn hold_charts(&mut self) {
        for PatchedChart { folder, kinds } in patched_charts(&self.layers, self.sources, &self.index) {
            for (path, file) in self.index.all_below(folder) {
                let source = &mut self.sources[file.0];
                let is_template = path
                    .strip_prefix(folder)
                    .is_ok_and(|inner| inner.iter().any(|part| part == "templates"));
                if is_template && kinds.may_be_in(source.text()) {
                    source.frozen.get_or_insert(Frozen::PatchedInChart);
                }
            }
        }
    }

    fn find(&mut self, path: &Path) -> Option<FileId> {
        if let Some(known) = self.index.file(path) {
            return Some(known);
        }
        let mut candidates = std::iter::once(PathBuf::from(path)).chain(NAMES.map(|name| path.join(name)));
        let found = candidates.find(|path| path.is_file())?;
        // The paths in a linked kustomization start from the folder of the link.
        let path = if is_linked_kustomization(&found) {
            resolved(found.parent()?).ok()?.join(found.file_name()?)
        } else {
            resolved(&found).ok()?
        };
        let file = FileId(self.sources.len());
        let source = listed_source(self.project, path.clone());
        if holds_layers(&source) {
            self.pending.push(file);
        }
        self.sources.push(source);
        self.index.add(path, file);
        Some(file)
    }
}
