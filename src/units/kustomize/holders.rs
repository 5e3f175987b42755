//! Which files hold layers, and what those are.

use super::index::{Folders, is_kustomization};
use super::layer::{Layer, Link};
use super::reader::{Reader, folder_of};
use super::transformers::{LinkedFile, read_files};
use crate::diagnostic::FileId;
use crate::units::source::Source;
use crate::units::store::Text;

const FLUX: &str = "kustomize.toolkit.fluxcd.io/";
const ARGO: &str = "argoproj.io/";

/// Whether a file is a kustomization, or may hold a Flux or Argo CD object that acts as one.
pub fn holds_layers(source: &Source) -> bool {
    is_kustomization(source.name()) || source.names_version(FLUX) || source.names_version(ARGO)
}

/// The layers that a file holds. `open` gives the file that a link to a transformer or a configuration names.
pub fn layers_of(
    file: FileId,
    source: &Source,
    text: &Text,
    folders: &dyn Folders,
    open: &mut dyn FnMut(&Link) -> Option<LinkedFile>,
) -> Vec<Layer> {
    let is_named_so = is_kustomization(source.name());
    let changes_objects = || {
        [
            "patches",
            "commonLabels",
            "commonAnnotations",
            "images",
            "components",
            "templatePatch",
            "namePrefix",
            "nameSuffix",
        ]
        .iter()
        .any(|key| text.as_str().contains(key))
    };
    let has_layers = is_named_so || holds_layers(source) && changes_objects();
    if !has_layers {
        return Vec::new();
    }
    let folder = folder_of(&source.path);
    let mut layers = Vec::new();
    for reader in Reader::of_each_document(file, text, folder, folders) {
        let api = reader.tree.str_at(reader.tree.root(), "apiVersion").unwrap_or_default();
        if api.starts_with(FLUX) || api.starts_with(ARGO) {
            layers.extend(reader.carriers());
        } else if is_named_so {
            layers.push(reader.kustomization());
        }
    }
    for layer in &mut layers {
        read_files(layer, folder, folders, open);
    }
    layers
}
