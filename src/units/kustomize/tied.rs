//! The files and entries that the builds of a run account for.

use hashbrown::HashSet;

use super::index::FileIndex;
use super::layer::{Entry, Layer, Link, PatchSource, Spot};
use crate::diagnostic::{FileId, Position};

#[derive(Default)]
pub struct Tied {
    /// The entries of lists of patches.
    pub(super) entries: HashSet<Spot>,
    /// The documents that hold a layer.
    pub(super) documents: HashSet<Position>,
    pub(super) patch_files: HashSet<FileId>,
    /// Whatever a layer names, and the files of the layers.
    pub(super) listed: HashSet<FileId>,
    /// The kustomizations that have no resources and are no components.
    pub(super) bare: HashSet<FileId>,
    pub(super) components: HashSet<FileId>,
    /// The kustomizations with a resource that is missing, as the output of a chart is until it is rendered.
    pub(super) post_renderers: HashSet<FileId>,
}

impl Tied {
    pub fn of(layers: &[Layer], index: &FileIndex) -> Self {
        let mut tied = Self::default();
        for layer in layers {
            if layer.root.is_none() && layer.resources.iter().all(|link| index.files(link).is_empty()) {
                continue;
            }
            tied.listed.insert(layer.file);
            tied.listed.extend(layer.links().flat_map(|link| index.files(link)));
            if layer.resources.is_empty() && !layer.is_component {
                tied.bare.insert(layer.file);
            }
            tied.documents.extend(layer.carrier);
            tied.components.extend(layer.is_component.then_some(layer.file));
            let is_missing = |link: &Link| index.file(&link.path).is_none() && !index.folders.exists(&link.path);
            if layer.root.is_some() && layer.resources.iter().any(is_missing) {
                tied.post_renderers.insert(layer.file);
            }
            for entry in &layer.entries {
                let Entry::Patch(patch) = entry else { continue };
                tied.entries.insert(patch.entry);
                if let PatchSource::File(link) = &patch.body {
                    tied.patch_files.extend(index.file(&link.path));
                }
            }
        }
        tied
    }
}
