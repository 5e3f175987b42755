//! The places at which a build takes in text that a script or a tool may have made of other files.

use std::path::{Path, PathBuf};

use hashbrown::HashSet;

use super::index::{FileIndex, is_kustomization};
use super::layer::{Layer, Reach};
use super::loose::FLEET_FILES;
use super::reader::folder_of;
use crate::units::source::Source;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intake {
    /// The file at its path.
    File,
    /// Likewise, but that is not there.
    MissingFile,
    /// Fleet gives a kustomization with no resources the manifests below its path.
    Bundle,
}

pub struct Inlet {
    pub path: PathBuf,
    pub intake: Intake,
    pub kustomization: PathBuf,
}

/// Whether a layer may treat two versions of an object differently.
fn minds_versions(layer: &Layer) -> bool {
    layer.has_followers()
        || !layer.components.is_empty()
        || layer.labels.iter().any(|label| label.reach > Reach::Metadata)
        || layer.wraps_names()
        || layer.namespace.is_some()
        || layer.unread.is_some()
}

/// Those of the kustomizations that mind versions, and of those that another builds on.
pub fn inlets(layers: &[Layer], sources: &[Source], index: &FileIndex) -> Vec<Inlet> {
    let links = layers.iter().flat_map(|layer| &layer.resources);
    let bases: HashSet<_> = links.filter_map(|link| index.file(&link.path)).collect();
    let mut inlets = Vec::new();
    for layer in layers.iter().filter(|layer| layer.root.is_some()) {
        if !minds_versions(layer) && !bases.contains(&layer.file) {
            continue;
        }
        let kustomization = &sources[layer.file.0].path;
        let mut add = |path: &Path, intake| {
            inlets.push(Inlet {
                path: path.to_owned(),
                intake,
                kustomization: kustomization.clone(),
            });
        };
        for link in &layer.resources {
            match index.file(&link.path) {
                Some(file) if is_kustomization(sources[file.0].name()) => {}
                Some(_) => add(&link.path, Intake::File),
                None if !index.folders.exists(&link.path) => add(&link.path, Intake::MissingFile),
                None => {}
            }
        }
        let is_bundle = |folder: &&Path| FLEET_FILES.iter().any(|name| index.file(&folder.join(name)).is_some());
        if layer.resources.is_empty()
            && !layer.is_component
            && let Some(bundle) = folder_of(kustomization).ancestors().find(is_bundle)
        {
            add(bundle, Intake::Bundle);
        }
    }
    inlets
}
