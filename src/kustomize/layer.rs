//! Reads what a kustomization, or a Flux or Argo CD object that acts as one, says about other files.

use std::path::{Path, PathBuf};

use crate::io::paths::normalized;
use crate::rules::Object;
use crate::rules::api::patches::{self, Pointer};
use crate::syntax::text::Span;
use crate::syntax::yaml::{self, Id, Tree};

/// A node in one document of a file. Parsing the same text always gives the same ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub file: usize,
    /// Where the document starts.
    pub document: usize,
    pub node: Id,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub path: PathBuf,
    pub written: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Body {
    Inline(Spot),
    File(Link),
}

#[derive(Clone, Debug)]
pub struct PatchEntry {
    /// The entry, for findings.
    pub entry: Spot,
    pub target: Option<Spot>,
    pub body: Body,
    /// It is applied after the labels, not before.
    pub is_late: bool,
}

/// Something that picks objects by group, version and kind, and names fields in them.
#[derive(Clone, Debug)]
pub struct Reference {
    pub selector: Spot,
    pub paths: Vec<(Id, Pointer)>,
}

#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub file: usize,
    /// The root of a kustomization; `None` for a Flux or Argo CD object.
    pub root: Option<Spot>,
    pub is_component: bool,
    pub resources: Vec<Link>,
    pub components: Vec<Link>,
    /// Files of transformers, replacements and field specs.
    pub configurations: Vec<Link>,
    pub patches: Vec<PatchEntry>,
    pub references: Vec<Reference>,
    /// Labels, and whether they go into selectors as well as pod templates.
    pub labels: Vec<(String, String, bool)>,
    pub prefix: String,
    pub suffix: String,
    pub namespace: Option<String>,
    pub remote_bases: usize,
    pub helm_charts: usize,
}

fn is_remote(written: &str) -> bool {
    let host = written.split('/').next().unwrap_or_default();
    written.contains("://")
        || written.contains("?ref=")
        || written.starts_with("git@")
        || written.contains('/') && [".com", ".org", ".io"].iter().any(|end| host.ends_with(end))
}

/// One document being read into a layer.
pub struct Reader<'r, 't> {
    pub tree: &'r Tree<'t>,
    pub file: usize,
    pub document: usize,
    pub folder: &'r Path,
}

impl Reader<'_, '_> {
    fn spot(&self, node: Id) -> Spot {
        Spot {
            file: self.file,
            document: self.document,
            node,
        }
    }

    fn link(&self, node: Id) -> Option<Link> {
        let written = self
            .tree
            .str(node)
            .filter(|written| !written.contains('\n') && !written.starts_with('{'))?;
        Some(Link {
            path: normalized(&self.folder.join(written)),
            written: written.to_owned(),
            span: crate::syntax::text::shift(&self.tree.span(node), self.document),
        })
    }

    fn links(&self, holder: Id, keys: &[&str]) -> Vec<Link> {
        keys.iter()
            .flat_map(|key| self.tree.items_at(holder, key))
            .filter_map(|item| self.link(item))
            .collect()
    }

    pub fn kustomization(&self) -> Layer {
        let (tree, root) = (self.tree, self.tree.root());
        let text = |key: &str| {
            tree.entries(root)
                .into_iter()
                .find(|slot| tree.key(*slot).eq_ignore_ascii_case(key))
                .and_then(|slot| tree.str(tree.value(slot)))
                .map(str::to_owned)
        };
        let mut layer = Layer {
            file: self.file,
            root: Some(self.spot(root)),
            is_component: tree.str_at(root, "kind") == Some("Component"),
            resources: self.links(root, &["resources", "bases"]),
            components: self.links(root, &["components"]),
            configurations: self.links(root, &["configurations", "transformers"]),
            prefix: text("namePrefix").unwrap_or_default(),
            suffix: text("nameSuffix").unwrap_or_default(),
            namespace: text("namespace"),
            helm_charts: tree.items_at(root, "helmCharts").len()
                + tree.items_at(root, "helmChartInflationGenerator").len(),
            ..Layer::default()
        };
        for links in [&mut layer.resources, &mut layer.components, &mut layer.configurations] {
            let before = links.len();
            links.retain(|link| !is_remote(&link.written) || link.path.exists());
            layer.remote_bases += before - links.len();
        }
        for key in ["patchesStrategicMerge", "patches", "patchesJson6902"] {
            tree.items_at(root, key)
                .into_iter()
                .for_each(|entry| self.patch(&mut layer, entry, key == "patchesJson6902"));
        }
        self.labels(&mut layer, tree.get(root, "commonLabels"), true);
        for entry in tree.items_at(root, "labels") {
            let flag = |key| tree.get(entry, key).and_then(|flag| tree.bool(flag)) == Some(true);
            self.labels(
                &mut layer,
                tree.get(entry, "pairs")
                    .filter(|_| flag("includeSelectors") || flag("includeTemplates")),
                flag("includeSelectors"),
            );
            self.field_specs(&mut layer, entry);
        }
        for entry in tree.items_at(root, "replacements") {
            layer
                .configurations
                .extend(tree.get(entry, "path").and_then(|path| self.link(path)));
            self.replacement(&mut layer, entry);
        }
        for variable in tree.items_at(root, "vars") {
            let path = ["fieldref.fieldpath", "fieldref.fieldPath", "fieldRef.fieldPath"]
                .into_iter()
                .find_map(|path| tree.at(variable, path));
            let paths = path.map(|path| (path, Pointer::Dotted)).into_iter().collect();
            layer
                .references
                .extend(tree.get(variable, "objref").map(|selector| Reference {
                    selector: self.spot(selector),
                    paths,
                }));
        }
        layer
    }

    /// A Flux Kustomization or an Argo CD Application whose path is a folder of this repository.
    pub fn carrier(&self) -> Option<Layer> {
        let (tree, object) = (self.tree, Object::at(self.tree, self.tree.root())?);
        let holder = tree.at(
            object.node,
            if object.kind == "Kustomization" {
                "spec"
            } else {
                "spec.source"
            },
        )?;
        let written = tree.str_at(holder, "path")?.trim_start_matches("./").trim_matches('/');
        // The path starts at the top of a repository, which a copy of one does not mark.
        let tops = self.folder.ancestors().take_while(|folder| {
            *folder == self.folder
                || !self
                    .folder
                    .ancestors()
                    .take_while(|inner| inner != folder)
                    .any(|inner| inner.join(".git").exists())
        });
        let path = tops
            .map(|top| normalized(&top.join(written)))
            .filter(|path| !written.is_empty() && written != "." && path.is_dir())
            .last()?;
        let mut layer = Layer {
            file: self.file,
            resources: vec![Link {
                path,
                written: written.to_owned(),
                span: 0..0,
            }],
            ..Layer::default()
        };
        for list in patches::carried_lists(tree, &object) {
            tree.items(list)
                .into_iter()
                .for_each(|entry| self.patch(&mut layer, entry, false));
        }
        self.labels(&mut layer, tree.at(holder, "kustomize.commonLabels"), true);
        (!layer.patches.is_empty() || !layer.labels.is_empty()).then_some(layer)
    }

    /// A transformer, a file of replacements, or a file of field specs.
    pub fn configuration(&self, layer: &mut Layer) {
        let (tree, root) = (self.tree, self.tree.root());
        match tree.str_at(root, "kind") {
            Some("PatchTransformer" | "PatchJson6902Transformer") => self.patch(layer, root, true),
            Some("PatchStrategicMergeTransformer") => tree
                .items_at(root, "paths")
                .into_iter()
                .chain(tree.get(root, "patches"))
                .for_each(|entry| self.patch(layer, entry, true)),
            Some("LabelTransformer") => {
                let paths: Vec<&str> = tree
                    .items_at(root, "fieldSpecs")
                    .into_iter()
                    .filter_map(|spec| tree.str_at(spec, "path"))
                    .collect();
                self.labels(
                    layer,
                    tree.get(root, "labels")
                        .filter(|_| paths.contains(&"spec/template/metadata/labels")),
                    paths.contains(&"spec/selector/matchLabels"),
                );
            }
            _ => {}
        }
        [tree.items(root), tree.items_at(root, "replacements"), vec![root]]
            .concat()
            .into_iter()
            .for_each(|entry| self.replacement(layer, entry));
        self.field_specs(layer, root);
    }

    fn patch(&self, layer: &mut Layer, entry: Id, is_late: bool) {
        let tree = self.tree;
        let inline = tree.get(entry, "patch").or(tree.get(entry, "jsonOp")).unwrap_or(entry);
        let file = self.link(tree.get(entry, "path").unwrap_or(entry));
        let body = file.map_or(Body::Inline(self.spot(inline)), Body::File);
        layer.patches.push(PatchEntry {
            entry: self.spot(entry),
            target: tree.get(entry, "target").map(|target| self.spot(target)),
            body,
            is_late,
        });
    }

    fn labels(&self, layer: &mut Layer, pairs: Option<Id>, in_selectors: bool) {
        let tree = self.tree;
        let slots = pairs.map(|pairs| tree.entries(pairs)).unwrap_or_default().into_iter();
        layer.labels.extend(slots.map(|slot| {
            (
                tree.key(slot).to_owned(),
                tree.str(tree.value(slot)).unwrap_or_default().to_owned(),
                in_selectors,
            )
        }));
    }

    fn replacement(&self, layer: &mut Layer, entry: Id) {
        let tree = self.tree;
        let mut add = |selector: Id, paths: Vec<Id>| {
            layer.references.push(Reference {
                selector: self.spot(selector),
                paths: paths.into_iter().map(|path| (path, Pointer::Dotted)).collect(),
            })
        };
        if let Some(source) = tree.get(entry, "source") {
            add(source, tree.get(source, "fieldPath").into_iter().collect());
        }
        for target in tree.items_at(entry, "targets") {
            tree.get(target, "select")
                .into_iter()
                .for_each(|select| add(select, tree.items_at(target, "fieldPaths")));
            tree.items_at(target, "reject")
                .into_iter()
                .for_each(|reject| add(reject, Vec::new()));
        }
    }

    /// A field spec is a map with a `path` and a kind, wherever it stands.
    fn field_specs(&self, layer: &mut Layer, holder: Id) {
        let tree = self.tree;
        tree.walk(holder, &mut |slot| {
            let node = tree.value(slot);
            let path = tree.get(node, "path").map(|path| (path, Pointer::FieldSpec));
            if tree.get(node, "kind").is_some() && (path.is_some() || tree.get(node, "fieldSpecs").is_some()) {
                layer.references.push(Reference {
                    selector: self.spot(node),
                    paths: path.into_iter().collect(),
                });
            }
            true
        });
    }
}

/// Each document of a text that parses to something, with its offset.
pub fn trees(text: &str) -> impl Iterator<Item = (usize, Tree<'_>)> {
    let parsed = yaml::documents(text).filter_map(|span| Some((span.start, Tree::parse(&text[span]).ok()?)));
    parsed.filter(|(_, tree)| !tree.slots(tree.root()).is_empty())
}
