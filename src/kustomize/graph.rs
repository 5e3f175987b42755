//! Which kustomizations use which files, and so which files change together.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::layer::{self, Body, Layer, Link, Reader};
use super::{NAMES, is_kustomization};
use crate::io::paths::resolved;
use crate::io::read::load;
use crate::store::Source;

pub const CARRIERS: [&str; 2] = ["kustomize.toolkit.fluxcd.io/", "argoproj.io/"];

/// The files of a run or a unit, by path.
pub struct Index(HashMap<PathBuf, usize>);

impl Index {
    pub fn new(sources: &[Source]) -> Self {
        Self(
            sources
                .iter()
                .enumerate()
                .map(|(file, source)| (source.path.clone(), file))
                .collect(),
        )
    }

    /// The file that a link names, or the kustomization of the folder that it names.
    pub fn file(&self, path: &Path) -> Option<usize> {
        let direct = |path: &Path| {
            self.0
                .get(path)
                .or_else(|| NAMES.iter().find_map(|name| self.0.get(&path.join(name))))
                .copied()
        };
        direct(path).or_else(|| direct(&resolved(path).ok()?))
    }

    /// The files that a Flux or Argo CD object applies from a folder that has no kustomization.
    pub fn files_below(&self, folder: &Path) -> Vec<usize> {
        let is_hidden_by_kustomization = |path: &Path| {
            path.ancestors()
                .skip(1)
                .take_while(|inner| *inner != folder)
                .any(|inner| {
                    NAMES
                        .iter()
                        .any(|name| self.0.contains_key(&inner.join(name)) && inner.join(name) != path)
                })
        };
        let is_manifest = |path: &Path| {
            path.extension()
                .is_some_and(|ending| ending == "yaml" || ending == "yml")
        };
        let mut files: Vec<usize> = self
            .0
            .iter()
            .filter(|(path, _)| path.starts_with(folder) && is_manifest(path) && !is_hidden_by_kustomization(path))
            .map(|(_, file)| *file)
            .collect();
        files.sort_unstable();
        files
    }
}

/// The layers that a file holds: one for a kustomization, one for each Flux or Argo CD object that acts as one.
pub fn layers(file: usize, source: &Source, text: &str) -> Vec<Layer> {
    let folder = source.path.parent().unwrap_or(Path::new(""));
    let is_plain = is_kustomization(source.name()) && !source.names_version(CARRIERS[0]);
    if !is_plain
        && !(CARRIERS.iter().any(|carrier| source.names_version(carrier))
            && (text.contains("patches") || text.contains("commonLabels")))
    {
        return Vec::new();
    }
    let read = |(document, tree)| {
        let reader = Reader {
            tree: &tree,
            file,
            document,
            folder,
        };
        if is_plain {
            Some(reader.kustomization())
        } else {
            reader.carrier()
        }
    };
    layer::trees(text).filter_map(read).collect()
}

/// Adds what a layer's transformer and configuration files say to it.
pub fn configure(layer: &mut Layer, folder: &Path, mut open: impl FnMut(&Link) -> Option<(usize, String)>) {
    for (file, text) in layer.configurations.clone().iter().filter_map(&mut open) {
        layer::trees(&text).for_each(|(document, tree)| {
            Reader {
                tree: &tree,
                file,
                document,
                folder,
            }
            .configuration(layer)
        });
    }
}

impl Layer {
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        let patches = self.patches.iter().filter_map(|patch| {
            if let Body::File(link) = &patch.body {
                Some(link)
            } else {
                None
            }
        });
        self.resources
            .iter()
            .chain(&self.components)
            .chain(&self.configurations)
            .chain(patches)
    }
}

/// Sets of things that belong together, merged pair by pair.
pub struct Partition(Vec<usize>);

impl Partition {
    pub fn new(size: usize) -> Self {
        Self((0..size).collect())
    }

    pub fn leader(&mut self, mut member: usize) -> usize {
        self.0.extend(self.0.len()..=member);
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b)] = a.min(b);
    }
}

/// Groups the files that kustomizations tie together. Files that the walk did not take are added to `sources`.
pub fn units(
    new_source: &dyn Fn(PathBuf) -> Source,
    sources: &mut Vec<Source>,
    is_free: &dyn Fn(usize) -> bool,
) -> Vec<Vec<usize>> {
    let holds_layers = |source: &Source| {
        is_kustomization(source.name()) || CARRIERS.iter().any(|carrier| source.names_version(carrier))
    };
    let mut pending: Vec<usize> = (0..sources.len())
        .filter(|file| is_free(*file) && holds_layers(&sources[*file]))
        .collect();
    if pending.is_empty() {
        return Vec::new();
    }
    let (mut index, mut partition, mut members) = (Index::new(sources), Partition::new(sources.len()), Vec::new());
    while let Some(file) = pending.pop() {
        let Ok(text) = load(&mut sources[file]).map(|content| content.text.clone()) else {
            continue;
        };
        let folder = sources[file].path.parent().unwrap_or(Path::new("")).to_owned();
        for mut layer in layers(file, &sources[file], &text) {
            let mut find = |link: &Link, sources: &mut Vec<Source>| {
                index.file(&link.path).or_else(|| {
                    let path = std::iter::once(link.path.clone())
                        .chain(NAMES.map(|name| link.path.join(name)))
                        .find(|path| path.is_file())?;
                    sources.push(new_source(resolved(&path).ok()?));
                    let added = sources.len() - 1;
                    index.0.insert(sources[added].path.clone(), added);
                    pending.extend(is_kustomization(sources[added].name()).then_some(added));
                    Some(added)
                })
            };
            configure(&mut layer, &folder, |link| {
                find(link, sources).and_then(|file| Some((file, load(&mut sources[file]).ok()?.text.clone())))
            });
            let mut used: Vec<usize> = layer.links().filter_map(|link| find(link, sources)).collect();
            if let Some(folder) = layer
                .resources
                .first()
                .filter(|link| link.span.is_empty() && used.is_empty())
            {
                used = index.files_below(&folder.path);
            }
            used.retain(|other| is_free(*other));
            used.iter().for_each(|other| partition.join(file, *other));
            members.extend(used.into_iter().chain([file]));
        }
    }
    let mut members: Vec<(usize, usize)> = members.into_iter().map(|file| (partition.leader(file), file)).collect();
    members.sort_unstable();
    members.dedup();
    members
        .chunk_by(|a, b| a.0 == b.0)
        .map(|unit| unit.iter().map(|(_, file)| *file).collect())
        .collect()
}
