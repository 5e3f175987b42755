//! Reads a kustomization into a layer.

use std::path::{Path, PathBuf};

use super::index::Folders;
use super::layer::{
    Access, Label, Layer, Link, LinkOrigin, Missing, PatchEntry, PatchSource, PathNode, Phase, Reach, Reference, Spot,
};
use crate::diagnostic::{FileId, Position};
use crate::rules::convert::Pointer;
use crate::syntax::paths::normalized;
use crate::syntax::text;
use crate::syntax::yaml::{Id, Tree};
use crate::units::store::Text;

const PATCH_LISTS: [(&str, Phase); 3] = [
    ("patchesStrategicMerge", Phase::BeforeTransformers),
    ("patches", Phase::BeforeTransformers),
    ("patchesJson6902", Phase::AfterTransformers),
];

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

fn is_remote(written: &str) -> bool {
    let is_on_a_host = written
        .split_once('/')
        .is_some_and(|(host, _)| [".com", ".org", ".io"].iter().any(|end| host.ends_with(end)));
    let has_user = written
        .split_once(':')
        .is_some_and(|(host, _)| host.contains('@') && !host.contains('/'));
    is_on_a_host || has_user || written.contains("://") || written.contains("?ref=") || written.starts_with("git@")
}

/// One document being read into a layer.
pub struct Reader<'r> {
    pub tree: &'r Tree<'r>,
    pub document: Position,
    /// The kustomization's, from which paths start.
    pub folder: &'r Path,
    pub folders: &'r dyn Folders,
}

impl<'r> Reader<'r> {
    pub fn of_each_document(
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

    pub fn link(&self, node: Id) -> Option<Link> {
        let written = self.tree.str(node)?;
        if written.contains('\n') || written.starts_with('{') {
            return None;
        }
        Some(Link {
            path: normalized(&self.folder.join(written)),
            written: written.to_owned(),
            origin: LinkOrigin::Entry {
                file: self.document.file,
                span: text::shift(&self.tree.span(node), self.document.offset),
            },
        })
    }

    fn is_remote(&self, link: &Link) -> bool {
        is_remote(&link.written) && !self.folders.exists(&link.path)
    }

    /// kustomize reads the keys of a kustomization whatever their case.
    fn get(&self, map: Id, key: &str) -> Option<Id> {
        let tree = self.tree;
        let in_any_case = || {
            let slots = tree.slots(map);
            let slot = slots.iter().rfind(|slot| tree.key(**slot).eq_ignore_ascii_case(key))?;
            Some(tree.value(*slot))
        };
        tree.get(map, key).or_else(in_any_case)
    }

    pub fn items(&self, map: Id, key: &str) -> Vec<Id> {
        self.get(map, key).map(|list| self.tree.items(list)).unwrap_or_default()
    }

    fn text(&self, map: Id, key: &str) -> Option<String> {
        self.tree.str(self.get(map, key)?).map(str::to_owned)
    }

    pub fn is_set(&self, map: Id, key: &str) -> bool {
        self.get(map, key).and_then(|flag| self.tree.bool(flag)) == Some(true)
    }

    pub fn links(&self, map: Id, keys: &[&str]) -> Vec<Link> {
        let items = keys.iter().flat_map(|key| self.items(map, key));
        items.filter_map(|item| self.link(item)).collect()
    }

    pub fn patches(&self, holder: Id) -> Vec<PatchEntry> {
        let mut patches = Vec::new();
        for (key, phase) in PATCH_LISTS {
            patches.extend(
                self.items(holder, key)
                    .into_iter()
                    .map(|entry| self.patch(entry, phase)),
            );
        }
        patches
    }

    pub fn kustomization(&self) -> Layer {
        let tree = self.tree;
        let root = tree.root();
        let mut layer = Layer {
            file: self.document.file,
            root: Some(self.spot(root)),
            is_component: tree.str_at(root, "kind") == Some("Component"),
            resources: self.links(root, &["resources", "bases"]),
            components: self.links(root, &["components"]),
            configurations: self.links(root, &["configurations", "transformers"]),
            patches: self.patches(root),
            labels: self.labels(self.get(root, "commonLabels"), Reach::Selectors),
            annotations: self.labels(self.get(root, "commonAnnotations"), Reach::Templates),
            hashed_files: self.hashed_files(),
            prefix: self.text(root, "namePrefix").unwrap_or_default(),
            suffix: self.text(root, "nameSuffix").unwrap_or_default(),
            namespace: self.text(root, "namespace"),
            helm_charts: self.items(root, "helmCharts").len() + self.items(root, "helmChartInflationGenerator").len(),
            local_charts: self.local_charts(),
            ..Layer::default()
        };
        if layer
            .components
            .iter()
            .chain(&layer.configurations)
            .any(|link| self.is_remote(link))
        {
            layer.unread = Some("a remote component or transformer");
        }
        for links in [&mut layer.resources, &mut layer.components, &mut layer.configurations] {
            layer.remote_bases += links.extract_if(.., |link| self.is_remote(link)).count();
        }
        if self
            .items(root, "transformers")
            .into_iter()
            .any(|entry| self.is_inline_change(entry))
        {
            layer.unread = Some("an inline transformer");
        }
        for entry in self.items(root, "labels") {
            let reach = if self.is_set(entry, "includeSelectors") {
                Reach::Selectors
            } else if self.is_set(entry, "includeTemplates") {
                Reach::Templates
            } else {
                Reach::Metadata
            };
            layer.labels.extend(self.labels(self.get(entry, "pairs"), reach));
            self.field_specs(&mut layer, entry);
        }
        for entry in self.items(root, "replacements") {
            layer
                .configurations
                .extend(self.get(entry, "path").and_then(|path| self.link(path)));
            self.replacement(&mut layer, entry);
        }
        for variable in self.items(root, "vars") {
            let path = self
                .get(variable, "fieldRef")
                .and_then(|field| self.get(field, "fieldPath"));
            layer
                .references
                .extend(self.reference(self.get(variable, "objRef"), path, Pointer::Dotted));
        }
        layer
    }

    fn local_charts(&self) -> Vec<PathBuf> {
        let root = self.tree.root();
        let home = self
            .get(root, "helmGlobals")
            .and_then(|globals| self.text(globals, "chartHome"));
        let home = self.folder.join(home.as_deref().unwrap_or("charts"));
        let names = self
            .items(root, "helmCharts")
            .into_iter()
            .filter_map(|chart| self.text(chart, "name"));
        names.map(|name| normalized(&home.join(name))).collect()
    }

    fn hashed_files(&self) -> Vec<PathBuf> {
        let root = self.tree.root();
        let has_no_hash = |options: Option<Id>| options.is_some_and(|map| self.is_set(map, "disableNameSuffixHash"));
        if has_no_hash(self.get(root, "generatorOptions")) {
            return Vec::new();
        }
        let mut generators = [
            self.items(root, "configMapGenerator"),
            self.items(root, "secretGenerator"),
        ]
        .concat();
        generators.retain(|generator| !has_no_hash(self.get(*generator, "options")));
        let entries = generators
            .into_iter()
            .flat_map(|generator| self.items(generator, "files"));
        entries
            .filter_map(|entry| self.tree.str(entry)?.rsplit('=').next())
            .map(|path| normalized(&self.folder.join(path)))
            .collect()
    }

    pub fn patch(&self, entry: Id, phase: Phase) -> PatchEntry {
        let tree = self.tree;
        let inline = self.get(entry, "patch").or(self.get(entry, "jsonOp")).unwrap_or(entry);
        let target = self.get(entry, "target");
        let is_in_capitals = |slot| tree.key(slot).starts_with(char::is_uppercase);
        // Such a target is not read, and so may pick anything.
        let has_odd_target = target.is_some_and(|target| tree.entries(target).into_iter().any(is_in_capitals));
        let body = match self.link(self.get(entry, "path").unwrap_or(entry)) {
            _ if has_odd_target => PatchSource::Unread,
            Some(link) if self.is_remote(&link) => PatchSource::Unread,
            Some(link) => PatchSource::File(link),
            None => PatchSource::Inline(self.spot(inline)),
        };
        PatchEntry {
            entry: self.spot(entry),
            target: target.map(|target| self.spot(target)),
            body,
            phase,
        }
    }

    pub fn labels(&self, pairs: Option<Id>, reach: Reach) -> Vec<Label> {
        let tree = self.tree;
        let label = |slot| Label {
            key: tree.key(slot).to_owned(),
            value: tree.str(tree.value(slot)).unwrap_or_default().to_owned(),
            reach,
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
            access: Access::Names,
        })
    }

    pub fn replacement(&self, layer: &mut Layer, entry: Id) {
        let tree = self.tree;
        let source = self.reference(
            tree.get(entry, "source"),
            tree.at(entry, "source.fieldPath"),
            Pointer::Dotted,
        );
        layer.references.extend(source);
        for target in tree.items_at(entry, "targets") {
            let paths = tree.items_at(target, "fieldPaths");
            if let Some(mut selected) = self.reference(tree.get(target, "select"), paths, Pointer::Dotted) {
                let creates = tree
                    .get(target, "options")
                    .is_some_and(|options| self.is_set(options, "create"));
                selected.access = Access::Replaces(if creates { Missing::Create } else { Missing::Skip });
                layer.references.push(selected);
            }
            for reject in tree.items_at(target, "reject") {
                layer
                    .references
                    .extend(self.reference(Some(reject), None, Pointer::Dotted));
            }
        }
    }

    /// A field spec is a map with a `path` and a kind, wherever it stands.
    pub fn field_specs(&self, layer: &mut Layer, holder: Id) {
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
