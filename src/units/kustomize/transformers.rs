//! Reads a kustomization's transformers, and its files of replacements and field specs, into its layer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::index::{Folders, is_kustomization};
use super::layer::{Layer, Link, Phase, Reach};
use super::reader::{Reader, folder_of};
use crate::diagnostic::FileId;
use crate::syntax::yaml::{self, Id};
use crate::units::store::Text;

/// The transformers that change nothing that a fix does, and nothing that a target looks at.
const HARMLESS_TRANSFORMERS: [&str; 4] = [
    "ImageTagTransformer",
    "ReplicaCountTransformer",
    "HashTransformer",
    "SortOrderTransformer",
];

pub struct LinkedFile {
    pub file: FileId,
    pub path: PathBuf,
    pub text: Arc<Text>,
}

/// A folder of transformers has a kustomization that lists them, so the list grows as it is read.
pub fn read_configurations(
    layer: &mut Layer,
    folder: &Path,
    folders: &dyn Folders,
    open: &mut dyn FnMut(&Link) -> Option<LinkedFile>,
) {
    let mut read = Vec::new();
    let mut next = 0;
    while let Some(link) = layer.configurations.get(next) {
        next += 1;
        let Some(LinkedFile { file, path, text }) = open(link).filter(|linked| !read.contains(&linked.file)) else {
            continue;
        };
        read.push(file);
        if text.documents().iter().any(|document| document.parsed().is_err()) {
            layer.unread = Some("an unreadable transformer or configuration");
        }
        if path
            .file_name()
            .and_then(|name| name.to_str())
            .is_some_and(is_kustomization)
        {
            for reader in Reader::of_each_document(file, &text, folder_of(&path), folders) {
                let listing = reader.kustomization();
                if listing.has_followers() || listing.remote_bases > 0 {
                    layer.unread = Some("a patched or remote transformer");
                }
                layer.configurations.extend(listing.resources);
            }
        } else {
            for reader in Reader::of_each_document(file, &text, folder, folders) {
                reader.configuration(layer);
            }
        }
    }
}

impl Reader<'_> {
    /// Whether an entry of `transformers` is itself a transformer, and one that matters.
    pub fn is_inline_change(&self, entry: Id) -> bool {
        if self.link(entry).is_some() {
            return false;
        }
        let text = self.tree.str(entry).unwrap_or_default();
        !yaml::documents(text).all(|span| {
            yaml::plain_value(&text[span], "kind").is_some_and(|kind| HARMLESS_TRANSFORMERS.contains(&kind))
        })
    }

    /// A transformer, a file of replacements, or a file of field specs.
    fn configuration(&self, layer: &mut Layer) {
        let tree = self.tree;
        let root = tree.root();
        match tree.str_at(root, "kind") {
            Some("PatchTransformer" | "PatchJson6902Transformer") => {
                layer.patches.push(self.patch(root, Phase::AfterTransformers))
            }
            Some("PatchStrategicMergeTransformer") => {
                let entries = tree
                    .items_at(root, "paths")
                    .into_iter()
                    .chain(tree.get(root, "patches"));
                layer
                    .patches
                    .extend(entries.map(|entry| self.patch(entry, Phase::AfterTransformers)));
            }
            Some("LabelTransformer") => {
                let specs = tree.items_at(root, "fieldSpecs");
                let has_path = |path| specs.iter().any(|spec| tree.str_at(*spec, "path") == Some(path));
                let reach = if !has_path("spec/template/metadata/labels") {
                    Reach::Metadata
                } else if has_path("spec/selector/matchLabels") {
                    Reach::Selectors
                } else {
                    Reach::Templates
                };
                layer.labels.extend(self.labels(tree.get(root, "labels"), reach));
            }
            Some("AnnotationsTransformer") => {
                let annotations = self.labels(tree.get(root, "annotations"), Reach::Templates);
                layer.annotations.extend(annotations);
            }
            Some("NamespaceTransformer") => {
                layer.namespace = tree.str_at(root, "metadata.namespace").map(str::to_owned);
            }
            Some("PrefixSuffixTransformer" | "PrefixTransformer" | "SuffixTransformer") => {
                layer
                    .prefix
                    .insert_str(0, tree.str_at(root, "prefix").unwrap_or_default());
                layer.suffix.push_str(tree.str_at(root, "suffix").unwrap_or_default());
                let reaches_any_body =
                    |spec: Id| tree.get(spec, "kind").is_none() && tree.str_at(spec, "path") != Some("metadata/name");
                if tree.items_at(root, "fieldSpecs").into_iter().any(reaches_any_body) {
                    layer.unread = Some("a field spec that names no kind");
                }
            }
            Some("ReplacementTransformer") | None => {}
            Some(kind) if HARMLESS_TRANSFORMERS.contains(&kind) => {}
            Some(_) => layer.unread = Some("a transformer plugin"),
        }
        for entry in [tree.items(root), tree.items_at(root, "replacements"), vec![root]].concat() {
            self.replacement(layer, entry);
        }
        self.field_specs(layer, root);
    }
}
