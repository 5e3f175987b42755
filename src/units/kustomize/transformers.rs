//! Reads a kustomization's transformers, and its files of replacements and field specs, into its layer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashSet;

use super::effect::{Effect, FieldSpec, Missing, Write};
use super::index::{Folders, is_kustomization};
use super::layer::{Entry, Layer, Link, PatchEntry, PatchOptions, PatchSource, Phase, Reference, Role};
use super::reader::{Reader, folder_of};
use super::selector::Aim;
use crate::diagnostic::FileId;
use crate::syntax::yaml::{self, Id, Tree};
use crate::units::store::Text;

/// The transformers that change nothing that a move does, and nothing that a target looks at.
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

/// Puts the entries of each file that a layer names after the entry that names it. Those may name further files.
pub fn read_files(
    layer: &mut Layer,
    folder: &Path,
    folders: &dyn Folders,
    open: &mut dyn FnMut(&Link) -> Option<LinkedFile>,
) {
    let mut read = HashSet::new();
    let mut pending = std::mem::take(&mut layer.entries);
    pending.reverse();
    while let Some(entry) = pending.pop() {
        if let Entry::File(link, role) = &entry {
            match open(link) {
                Some(linked) if read.insert(linked.file) => {
                    pending.extend(entries_of(&linked, *role, layer, folder, folders).into_iter().rev());
                }
                Some(_) => {}
                None => layer.unread = Some("a transformer or configuration that is not there"),
            }
        }
        layer.entries.push(entry);
    }
}

fn entries_of(linked: &LinkedFile, role: Role, layer: &mut Layer, folder: &Path, folders: &dyn Folders) -> Vec<Entry> {
    let LinkedFile { file, path, text } = linked;
    if text.documents().iter().any(|document| document.parsed().is_err()) {
        layer.unread = Some("an unreadable transformer or configuration");
    }
    let mut entries = Vec::new();
    // A folder of transformers has a kustomization that lists them.
    if path
        .file_name()
        .and_then(|name| name.to_str())
        .is_some_and(is_kustomization)
    {
        for reader in Reader::of_each_document(*file, text, folder_of(path), folders) {
            let listing = reader.kustomization();
            let changes_them = listing.has_followers() || listing.namespace.is_some() || !listing.components.is_empty();
            if changes_them || listing.has_unseen_objects() || listing.unread.is_some() {
                layer.unread = Some("a patched or remote transformer");
            }
            entries.extend(listing.resources.into_iter().map(|link| Entry::File(link, role)));
        }
        return entries;
    }
    for reader in Reader::of_each_document(*file, text, folder, folders) {
        let root = reader.tree.root();
        match role {
            Role::Transformers => entries.extend(reader.transformer(layer)),
            Role::FieldSpecs => entries.extend(reader.configured_field_specs()),
            Role::Replacements if reader.tree.is_list(root) => {
                entries.extend(
                    reader
                        .tree
                        .items(root)
                        .into_iter()
                        .flat_map(|item| reader.replacement(item)),
                );
            }
            Role::Replacements => entries.extend(reader.replacement(root)),
        }
    }
    entries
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

    /// The patch files that an inline transformer names. They are no objects, and stay while those do.
    pub fn patches_named_inline(&self, entry: Id) -> Vec<Entry> {
        let text = self
            .tree
            .str(entry)
            .filter(|_| self.link(entry).is_none())
            .unwrap_or_default();
        let mut entries = Vec::new();
        for inner in yaml::documents(text).filter_map(|span| Tree::parse(&text[span]).ok()) {
            let root = inner.root();
            for written in inner
                .str_at(root, "path")
                .into_iter()
                .chain(inner.strings_at(root, "paths"))
            {
                entries.extend(self.link_to(written, entry).map(|link| {
                    Entry::Patch(PatchEntry {
                        entry: self.spot(entry),
                        target: None,
                        body: PatchSource::File(link),
                        phase: Phase::AfterTransformers,
                        options: PatchOptions::default(),
                    })
                }));
            }
        }
        entries
    }

    fn transformer(&self, layer: &mut Layer) -> Vec<Entry> {
        let (tree, root) = (self.tree, self.tree.root());
        let is_built_in = tree.str_at(root, "apiVersion") == Some("builtin");
        let kind = tree.str_at(root, "kind").filter(|_| is_built_in).unwrap_or_default();
        let patch = |entry| Entry::Patch(self.patch(entry, Phase::AfterTransformers));
        match kind {
            "PatchTransformer" => vec![patch(root)],
            "PatchJson6902Transformer" => vec![self.late_json_patch(root)],
            "PatchStrategicMergeTransformer" => {
                let entries = self.items(root, "paths").into_iter().chain(self.get(root, "patches"));
                entries.map(patch).collect()
            }
            "ReplacementTransformer" => {
                let entries = self.items(root, "replacements").into_iter();
                entries.flat_map(|entry| self.replacement(entry)).collect()
            }
            "LabelTransformer" => self.at_field_specs(&Write::Pairs(self.pairs(self.get(root, "labels")))),
            "AnnotationsTransformer" => self.at_field_specs(&Write::Pairs(self.pairs(self.get(root, "annotations")))),
            "NamespaceTransformer" => self.namespace_transformer(),
            "PrefixSuffixTransformer" | "PrefixTransformer" | "SuffixTransformer" => {
                self.at_field_specs(&Write::Wrap {
                    prefix: self.text(root, "prefix").unwrap_or_default(),
                    suffix: self.text(root, "suffix").unwrap_or_default(),
                })
            }
            _ if HARMLESS_TRANSFORMERS.contains(&kind) => {
                layer
                    .images
                    .extend(self.get(root, "imageTag").map(|image| self.image_change(image)));
                self.at_field_specs(&Write::Nothing)
            }
            _ => {
                layer.unread = Some("a transformer plugin");
                Vec::new()
            }
        }
    }

    fn at_field_specs(&self, write: &Write) -> Vec<Entry> {
        let specs = self.items(self.tree.root(), "fieldSpecs").into_iter();
        specs
            .map(|spec| self.field_spec(spec, write.clone(), Phase::AfterTransformers))
            .collect()
    }

    /// It sets each object's own namespace, whatever its field specs say.
    fn namespace_transformer(&self) -> Vec<Entry> {
        let root = self.tree.root();
        let Some(name) = self.tree.str_at(root, "metadata.namespace").map(str::to_owned) else {
            return Vec::new();
        };
        let write = if self.is_set(root, "unsetOnly") {
            Write::SetIfEmpty(name)
        } else {
            Write::Set(name)
        };
        let mut entries = self.at_field_specs(&write);
        // Only a Namespace is renamed.
        entries.retain(|entry| {
            !matches!(entry, Entry::Reference(Reference { effect: Effect::Writes(spec), .. }) if spec.may_rename())
        });
        entries.push(Entry::Reference(Reference {
            selector: None,
            effect: Effect::Writes(FieldSpec {
                path: "metadata/namespace".to_owned(),
                missing: Missing::Create,
                write,
            }),
            ..self.reference(root, Aim::Field)
        }));
        entries
    }
}
