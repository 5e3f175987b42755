//! Reads the objects of resource files, as far as a run needs them.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::builtin;
use super::identity::Identity;
use super::layer::Spot;
use super::model::{Model, Resource};
use super::selector::{Pattern, admits, text_of};
use super::twins::mixed_kinds;
use crate::catalog::{Catalog, versions_in};
use crate::diagnostic::{FileId, Position};
use crate::rules;
use crate::syntax::yaml;
use crate::units::store::{Document, Store};

/// Which objects of a unit are read.
#[derive(Debug, PartialEq, Eq)]
pub enum Extent {
    /// None: only the links between layers.
    Links,
    /// Those that a build can change, of the kinds that have had more than one version.
    Versioned,
    /// Those that a build can change.
    Affected,
    Everything,
    /// Those of the documents that start here.
    Documents(HashSet<Position>),
}

/// The resources of one file, which stand together in the model.
pub struct ReadFile {
    /// The number of the first.
    pub first: usize,
    pub identities: Vec<Rc<Identity>>,
    pub has_unreadable_object: bool,
}

pub struct ResourceReader<'r> {
    catalog: &'r Catalog,
    store: &'r Store,
    extent: &'r Extent,
    /// The kinds that the followers pick, each once.
    picked_kinds: Vec<Option<Pattern>>,
    /// The annotations that the layers add.
    annotation_keys: HashSet<String>,
    changes_images: bool,
    mixed_kinds: HashSet<&'r str>,
    files: HashMap<FileId, ReadFile>,
}

impl<'r> ResourceReader<'r> {
    /// `model` has its layers and followers.
    pub fn new(catalog: &'r Catalog, store: &'r Store, extent: &'r Extent, model: &Model) -> Self {
        let mut seen = HashSet::new();
        let kinds = model.followers.iter().map(|placed| &placed.follower.selector.kind);
        let mut picked_kinds: Vec<_> = kinds.filter(|kind| seen.insert(text_of(kind))).cloned().collect();
        if model
            .layers
            .iter()
            .any(|layer| layer.unread.is_some() || !layer.health_checks.is_empty())
        {
            picked_kinds.push(None);
        }
        let annotations = model.layers.iter().flat_map(|layer| &layer.annotations);
        Self {
            catalog,
            store,
            extent,
            picked_kinds,
            annotation_keys: annotations.map(|annotation| annotation.key.clone()).collect(),
            changes_images: model.layers.iter().any(|layer| !layer.images.is_empty()),
            mixed_kinds: if *extent == Extent::Affected {
                mixed_kinds(store)
            } else {
                HashSet::new()
            },
            files: HashMap::new(),
        }
    }

    /// Adds a file's objects to `resources`, unless it has been read before.
    pub fn read(&mut self, file: FileId, resources: &mut Vec<Resource>) -> &ReadFile {
        if !self.files.contains_key(&file) {
            let first = resources.len();
            let mut has_unreadable_object = false;
            let documents = if *self.extent == Extent::Links {
                &[]
            } else {
                self.store[file].documents()
            };
            for document in documents.iter().filter(|document| self.is_in_extent(file, document)) {
                has_unreadable_object |= document.parsed().is_err();
                self.read_document(file, document, resources);
            }
            let identities = resources[first..]
                .iter()
                .map(|resource| Rc::new(Identity::of(&resource.data)))
                .collect();
            self.files.insert(
                file,
                ReadFile {
                    first,
                    identities,
                    has_unreadable_object,
                },
            );
        }
        &self.files[&file]
    }

    fn has_history(&self, api: &str) -> bool {
        self.catalog.old_version(api).next().is_some() || self.catalog.is_successor(api)
    }

    fn is_in_extent(&self, file: FileId, document: &Document) -> bool {
        let text = document.text();
        match self.extent {
            Extent::Links => false,
            Extent::Versioned => {
                versions_in(text).any(|mention| self.has_history(mention.api)) && self.could_be_affected(text)
            }
            Extent::Affected => self.could_be_affected(text),
            Extent::Everything => true,
            Extent::Documents(starts) => starts.contains(&Position {
                file,
                offset: document.span.start,
            }),
        }
    }

    /// Whether a patch could pick the document's object, or a transformer touch what a fix does.
    fn could_be_affected(&self, document: &str) -> bool {
        match yaml::plain_value(document, "kind") {
            Some(kind) if !kind.ends_with("List") => {
                builtin::is_transformed(kind, document)
                    || self.mixed_kinds.contains(kind)
                    || self.picked_kinds.iter().any(|pattern| admits(pattern, kind))
                    || self.annotation_keys.iter().any(|key| document.contains(key))
                    || self.changes_images && kind != "CustomResourceDefinition" && document.contains("image:")
                    || memchr::memmem::find(document.as_bytes(), builtin::LOCAL_CONFIG.as_bytes()).is_some()
            }
            _ => true,
        }
    }

    fn read_document(&self, file: FileId, document: &Document, resources: &mut Vec<Resource>) {
        let Some(tree) = document.tree() else {
            return;
        };
        let position = |offset: usize| Position {
            file,
            offset: document.span.start + offset,
        };
        let objects = rules::find_objects(tree);
        let is_alone = objects.len() == 1;
        for (number, found) in objects.into_iter().enumerate() {
            let object = found.object;
            if found.limit.is_none()
                && let Some(data) = tree.data(object.node)
            {
                resources.push(Resource {
                    spot: Spot {
                        document: position(0),
                        node: object.node,
                    },
                    version: position(object.version_span(tree).start),
                    has_history: self.has_history(&object.api),
                    number,
                    object,
                    data,
                    is_alone,
                });
            }
        }
    }
}
