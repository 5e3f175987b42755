//! Reads layers from kustomizations, from their configuration files, and from Flux and Argo CD objects.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::index::{Folders, is_kustomization};
use super::layer::{Body, Label, Layer, Link, LinkPlace, PatchEntry, PathNode, Phase, Reference, Spot};
use crate::diagnostic::{FileId, Position};
use crate::rules::Object;
use crate::rules::convert::Pointer;
use crate::rules::patch::carried_lists;
use crate::syntax::paths::normalized;
use crate::syntax::text;
use crate::syntax::yaml::{Id, Tree};
use crate::units::source::Source;
use crate::units::store::Text;

const FLUX: &str = "kustomize.toolkit.fluxcd.io/";
const ARGO: &str = "argoproj.io/";

/// Whether a file is a kustomization, or may hold a Flux or Argo CD object that acts as one.
pub fn holds_layers(source: &Source) -> bool {
    is_kustomization(source.name()) || source.names_version(FLUX) || source.names_version(ARGO)
}

pub struct LinkedFile {
    pub file: FileId,
    pub text: Arc<Text>,
}

/// The layers that a file holds. `open` gives the file that a link to a transformer or a configuration names.
pub fn layers_of(
    file: FileId,
    source: &Source,
    text: &Text,
    folders: &dyn Folders,
    open: &mut dyn FnMut(&Link) -> Option<LinkedFile>,
) -> Vec<Layer> {
    let is_plain = is_kustomization(source.name()) && !source.names_version(FLUX);
    let changes_objects = || text.as_str().contains("patches") || text.as_str().contains("commonLabels");
    let has_layers = is_plain || holds_layers(source) && changes_objects();
    if !has_layers {
        return Vec::new();
    }
    let folder = source.path.parent().unwrap_or(Path::new(""));
    let mut layers = Vec::new();
    for reader in Reader::of_each_document(file, text, folder, folders) {
        layers.extend(if is_plain {
            Some(reader.kustomization())
        } else {
            reader.carrier()
        });
    }
    for layer in &mut layers {
        for LinkedFile { file, text } in layer.configurations.clone().iter().filter_map(&mut *open) {
            for reader in Reader::of_each_document(file, &text, folder, folders) {
                reader.configuration(layer);
            }
        }
    }
    layers
}

fn is_remote(written: &str) -> bool {
    let is_on_a_host = written
        .split_once('/')
        .is_some_and(|(host, _)| [".com", ".org", ".io"].iter().any(|end| host.ends_with(end)));
    is_on_a_host || written.contains("://") || written.contains("?ref=") || written.starts_with("git@")
}

/// One document being read into a layer.
struct Reader<'r> {
    tree: &'r Tree<'r>,
    document: Position,
    /// The kustomization's, from which paths start.
    folder: &'r Path,
    folders: &'r dyn Folders,
}

impl<'r> Reader<'r> {
    fn of_each_document(
        file: FileId,
        text: &'r Text,
        folder: &'r Path,
        folders: &'r dyn Folders,
    ) -> impl Iterator<Item = Self> {
        text.documents().iter().filter_map(move |document| {
            let start = Position {
                file,
                offset: document.span.start,
            };
            Some(Self {
                tree: document.tree()?,
                document: start,
                folder,
                folders,
            })
        })
    }

    fn spot(&self, node: Id) -> Spot {
        Spot {
            document: self.document,
            node,
        }
    }

    fn link(&self, node: Id) -> Option<Link> {
        let written = self.tree.str(node)?;
        if written.contains('\n') || written.starts_with('{') {
            return None;
        }
        Some(Link {
            path: normalized(&self.folder.join(written)),
            written: written.to_owned(),
            place: Some(LinkPlace {
                file: self.document.file,
                span: text::shift(&self.tree.span(node), self.document.offset),
            }),
        })
    }

    /// The local links under these keys. The others are counted in `remote`.
    fn links(&self, keys: &[&str], remote: &mut usize) -> Vec<Link> {
        let items = keys.iter().flat_map(|key| self.tree.items_at(self.tree.root(), key));
        let mut links: Vec<Link> = items.filter_map(|item| self.link(item)).collect();
        *remote += links
            .extract_if(.., |link| is_remote(&link.written) && !self.folders.exists(&link.path))
            .count();
        links
    }

    /// kustomize reads keys whatever their case.
    fn setting(&self, key: &str) -> Option<String> {
        let tree = self.tree;
        let slot = tree
            .slots(tree.root())
            .iter()
            .rfind(|slot| tree.key(**slot).eq_ignore_ascii_case(key))?;
        tree.str(tree.value(*slot)).map(str::to_owned)
    }

    fn kustomization(&self) -> Layer {
        let tree = self.tree;
        let root = tree.root();
        let mut remote_bases = 0;
        let mut layer = Layer {
            file: self.document.file,
            root: Some(self.spot(root)),
            is_component: tree.str_at(root, "kind") == Some("Component"),
            resources: self.links(&["resources", "bases"], &mut remote_bases),
            components: self.links(&["components"], &mut remote_bases),
            configurations: self.links(&["configurations", "transformers"], &mut remote_bases),
            prefix: self.setting("namePrefix").unwrap_or_default(),
            suffix: self.setting("nameSuffix").unwrap_or_default(),
            namespace: self.setting("namespace"),
            remote_bases,
            helm_charts: tree.items_at(root, "helmCharts").len()
                + tree.items_at(root, "helmChartInflationGenerator").len(),
            ..Layer::default()
        };
        for (key, phase) in [
            ("patchesStrategicMerge", Phase::BeforeTransformers),
            ("patches", Phase::BeforeTransformers),
            ("patchesJson6902", Phase::AfterTransformers),
        ] {
            layer.patches.extend(
                tree.items_at(root, key)
                    .into_iter()
                    .map(|entry| self.patch(entry, phase)),
            );
        }
        layer.labels.extend(self.labels(tree.get(root, "commonLabels"), true));
        for entry in tree.items_at(root, "labels") {
            let is_set = |key| tree.get(entry, key).and_then(|flag| tree.bool(flag)) == Some(true);
            if is_set("includeSelectors") || is_set("includeTemplates") {
                layer
                    .labels
                    .extend(self.labels(tree.get(entry, "pairs"), is_set("includeSelectors")));
            }
            self.field_specs(&mut layer, entry);
        }
        for entry in tree.items_at(root, "replacements") {
            layer
                .configurations
                .extend(tree.get(entry, "path").and_then(|path| self.link(path)));
            self.replacement(&mut layer, entry);
        }
        for variable in tree.items_at(root, "vars") {
            let spellings = ["fieldref.fieldpath", "fieldref.fieldPath", "fieldRef.fieldPath"];
            let path = spellings.into_iter().find_map(|path| tree.at(variable, path));
            layer
                .references
                .extend(self.reference(tree.get(variable, "objref"), path, Pointer::Dotted));
        }
        layer
    }

    /// A Flux Kustomization or an Argo CD Application whose path is a folder of this repository.
    fn carrier(&self) -> Option<Layer> {
        let tree = self.tree;
        let object = Object::at(tree, tree.root())?;
        let holder = tree.at(
            object.node,
            if object.kind == "Kustomization" {
                "spec"
            } else {
                "spec.source"
            },
        )?;
        let written = tree.str_at(holder, "path")?.trim_start_matches("./").trim_matches('/');
        let entries = carried_lists(tree, &object)
            .into_iter()
            .flat_map(|list| tree.items(list));
        let mut layer = Layer {
            file: self.document.file,
            patches: entries
                .map(|entry| self.patch(entry, Phase::BeforeTransformers))
                .collect(),
            labels: self.labels(tree.at(holder, "kustomize.commonLabels"), true),
            ..Layer::default()
        };
        if layer.patches.is_empty() && layer.labels.is_empty() {
            return None;
        }
        layer.resources.push(Link {
            path: self.folder_in_repository(written)?,
            written: written.to_owned(),
            place: None,
        });
        Some(layer)
    }

    /// A path starts at the top of a repository, which a copy of one does not mark: the outermost that fits is taken.
    fn folder_in_repository(&self, written: &str) -> Option<PathBuf> {
        if written.is_empty() || written == "." {
            return None;
        }
        let mut found = None;
        for top in self.folder.ancestors() {
            let path = normalized(&top.join(written));
            if self.folders.is_folder(&path) {
                found = Some(path);
            }
            if self.folders.exists(&top.join(".git")) {
                break;
            }
        }
        found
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
                if has_path("spec/template/metadata/labels") {
                    layer
                        .labels
                        .extend(self.labels(tree.get(root, "labels"), has_path("spec/selector/matchLabels")));
                }
            }
            _ => {}
        }
        for entry in [tree.items(root), tree.items_at(root, "replacements"), vec![root]].concat() {
            self.replacement(layer, entry);
        }
        self.field_specs(layer, root);
    }

    fn patch(&self, entry: Id, phase: Phase) -> PatchEntry {
        let tree = self.tree;
        let inline = tree.get(entry, "patch").or(tree.get(entry, "jsonOp")).unwrap_or(entry);
        let file = self.link(tree.get(entry, "path").unwrap_or(entry));
        PatchEntry {
            entry: self.spot(entry),
            target: tree.get(entry, "target").map(|target| self.spot(target)),
            body: file.map_or(Body::Inline(self.spot(inline)), Body::File),
            phase,
        }
    }

    fn labels(&self, pairs: Option<Id>, is_in_selectors: bool) -> Vec<Label> {
        let tree = self.tree;
        let label = |slot| Label {
            key: tree.key(slot).to_owned(),
            value: tree.str(tree.value(slot)).unwrap_or_default().to_owned(),
            is_in_selectors,
        };
        pairs
            .into_iter()
            .flat_map(|pairs| tree.entries(pairs))
            .map(label)
            .collect()
    }

    fn reference(
        &self,
        selector: Option<Id>,
        paths: impl IntoIterator<Item = Id>,
        syntax: Pointer,
    ) -> Option<Reference> {
        Some(Reference {
            selector: self.spot(selector?),
            paths: paths.into_iter().map(|node| PathNode { node, syntax }).collect(),
        })
    }

    fn replacement(&self, layer: &mut Layer, entry: Id) {
        let tree = self.tree;
        let mut add = |selector, paths: Vec<Id>| {
            layer
                .references
                .extend(self.reference(selector, paths, Pointer::Dotted))
        };
        add(
            tree.get(entry, "source"),
            Vec::from_iter(tree.at(entry, "source.fieldPath")),
        );
        for target in tree.items_at(entry, "targets") {
            add(tree.get(target, "select"), tree.items_at(target, "fieldPaths"));
            for reject in tree.items_at(target, "reject") {
                add(Some(reject), Vec::new());
            }
        }
    }

    /// A field spec is a map with a `path` and a kind, wherever it stands.
    fn field_specs(&self, layer: &mut Layer, holder: Id) {
        let tree = self.tree;
        tree.walk(holder, &mut |slot| {
            let node = tree.value(slot);
            let path = tree.get(node, "path");
            if tree.get(node, "kind").is_some() && (path.is_some() || tree.get(node, "fieldSpecs").is_some()) {
                layer
                    .references
                    .extend(self.reference(Some(node), path, Pointer::FieldSpec));
            }
            true
        });
    }
}
