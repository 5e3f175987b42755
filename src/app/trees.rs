//! Finds the files that kustomizations tie together.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::project::{Arrival, Project};
use crate::diagnostic::FileId;
use crate::io::paths::resolved;
use crate::io::read::load;
use crate::units::kustomize::{
    FileIndex, Link, LinkedFile, NAMES, Partition, holds_layers, is_kustomization, layers_of,
};
use crate::units::source::Source;

struct Finder<'f> {
    project: Project<'f>,
    sources: &'f mut Vec<Source>,
    index: FileIndex<'f>,
    /// The files whose layers have yet to be read.
    pending: Vec<FileId>,
}

/// The files of each tree. Files that the walk did not take are added to `sources`. `is_free` says that a file
/// belongs to no chart.
pub fn find(project: Project, sources: &mut Vec<Source>, is_free: impl Fn(FileId) -> bool) -> Vec<Vec<FileId>> {
    let files = (0..sources.len()).map(FileId);
    let pending: Vec<FileId> = files
        .filter(|file| is_free(*file) && holds_layers(&sources[file.0]))
        .collect();
    if pending.is_empty() {
        return Vec::new();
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
    };
    let mut partition = Partition::default();
    let mut members = Vec::new();
    while let Some(file) = finder.pending.pop() {
        for used in finder.files_of_layers(file).into_iter().filter(|used| is_free(*used)) {
            partition.join(file.0, used.0);
            members.push(used);
        }
    }
    members.sort_by_cached_key(|file| (partition.leader(file.0), *file));
    members.dedup();
    let leaders: Vec<usize> = (0..finder.sources.len()).map(|file| partition.leader(file)).collect();
    members
        .chunk_by(|a, b| leaders[a.0] == leaders[b.0])
        .map(<[FileId]>::to_vec)
        .collect()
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
                text: self.sources[file.0].readable_text(),
            })
        };
        let mut files = Vec::new();
        for layer in layers_of(file, &source, &source.readable_text(), workspace, &mut open) {
            files.push(file);
            for link in layer.links() {
                match self.find(&link.path) {
                    Some(used) => files.push(used),
                    None => files.extend(self.index.files(link)),
                }
            }
        }
        files
    }

    fn find(&mut self, path: &Path) -> Option<FileId> {
        if let Some(known) = self.index.file(path) {
            return Some(known);
        }
        let mut candidates = std::iter::once(PathBuf::from(path)).chain(NAMES.map(|name| path.join(name)));
        let path = resolved(&candidates.find(|path| path.is_file())?).ok()?;
        let file = FileId(self.sources.len());
        let source = self.project.source(path.clone(), Arrival::Nearby);
        if is_kustomization(source.name()) {
            self.pending.push(file);
        }
        self.sources.push(source);
        self.index.add(path, file);
        Some(file)
    }
}
