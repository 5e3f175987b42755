//! Works out a unit's builds by following its links.

use std::ops::Range;
use std::rc::Rc;

use hashbrown::HashMap;

use super::followers::Follower;
use super::index::FileIndex;
use super::layer::{Layer, Link, Phase, Spot};
use super::model::{BuildStep, Built, Fit, FollowerId, LayerId, Model, Pick, Placed, Resource, ResourceId};
use super::selector::{Pattern, Requirement, Selector, admits, text_of};
use super::simulate;
use crate::catalog::{Catalog, versions_in};
use crate::diagnostic::{FileId, Position};
use crate::rules::{self, Object};
use crate::syntax::yaml;
use crate::units::store::{Document, Store};

/// Overlays on overlays; a longer chain is a circle that a symlink hides.
const MAX_DEPTH: usize = 200;
/// A base that many overlays rename comes many times; the same one twice, kustomize refuses.
const MAX_OBJECTS: usize = 1 << 16;

/// How much of a unit is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Only the links between layers.
    Links,
    /// The objects that a build can change.
    Affected,
    Everything,
}

struct Builder<'b> {
    catalog: &'b Catalog,
    store: &'b Store,
    index: &'b FileIndex<'b>,
    extent: Extent,
    layers: &'b [Layer],
    model: Model,
    layer_of_file: HashMap<FileId, LayerId>,
    resources_of_file: HashMap<FileId, Range<usize>>,
    followers_of_layer: Vec<Range<usize>>,
    /// The kinds that the followers pick, each once.
    picked_kinds: Vec<Option<Pattern>>,
    /// The layers that are being built, outermost first.
    trail: Vec<LayerId>,
}

pub fn model(catalog: &Catalog, store: &Store, index: &FileIndex, layers: Vec<Layer>, extent: Extent) -> Model {
    let mut builder = Builder {
        catalog,
        store,
        index,
        extent,
        layers: &layers,
        model: Model {
            builds: vec![None; layers.len()],
            ..Model::default()
        },
        layer_of_file: HashMap::new(),
        resources_of_file: HashMap::new(),
        followers_of_layer: Vec::new(),
        picked_kinds: Vec::new(),
        trail: Vec::new(),
    };
    for (number, layer) in layers.iter().enumerate() {
        builder.add_layer(LayerId(number), layer);
    }
    for (number, layer) in layers.iter().enumerate() {
        if !layer.is_component {
            builder.build(LayerId(number));
        }
    }
    let model = builder.model;
    Model { layers, ..model }
}

impl Builder<'_> {
    fn add_layer(&mut self, id: LayerId, layer: &Layer) {
        if layer.root.is_some() {
            self.layer_of_file.insert(layer.file, id);
        }
        let first = self.model.followers.len();
        if self.extent != Extent::Links {
            for follower in Follower::all_of(layer, self.store, self.index) {
                if !self
                    .picked_kinds
                    .iter()
                    .any(|known| text_of(known) == text_of(&follower.selector.kind))
                {
                    self.picked_kinds.push(follower.selector.kind.clone());
                }
                self.model.followers.push(Placed {
                    follower,
                    layer: id,
                    picks: Vec::new(),
                });
            }
        }
        self.followers_of_layer.push(first..self.model.followers.len());
    }

    fn build(&mut self, layer: LayerId) -> Rc<[Built]> {
        if let Some(built) = &self.model.builds[layer.0] {
            return built.clone();
        }
        let mut built = Vec::new();
        self.apply(layer, &mut built);
        self.model.builds[layer.0].insert(built.into()).clone()
    }

    /// Adds a layer's resources to `built`, then does to all of them what the layer says.
    fn apply(&mut self, id: LayerId, built: &mut Vec<Built>) {
        let layer = &self.layers[id.0];
        self.trail.push(id);
        for link in layer.resources.iter().chain(&layer.components) {
            for file in self.index.files(link) {
                self.bring_in(link, file, built);
            }
            built.truncate(MAX_OBJECTS);
        }
        self.trail.pop();
        self.follow(id, built, Phase::BeforeTransformers);
        for object in built.iter_mut() {
            if !layer.labels.is_empty() || layer.namespace.is_some() {
                object.steps.push(BuildStep::Transform(id));
            }
            object.namespaces.extend(layer.namespace.clone());
            if (!layer.prefix.is_empty() || !layer.suffix.is_empty())
                && let Some(name) = object.names.last()
            {
                object.names.push(format!("{}{name}{}", layer.prefix, layer.suffix));
            }
        }
        self.follow(id, built, Phase::AfterTransformers);
    }

    fn bring_in(&mut self, link: &Link, file: FileId, built: &mut Vec<Built>) {
        match self.layer_of_file.get(&file).copied() {
            Some(inner) if self.trail.contains(&inner) || self.trail.len() > MAX_DEPTH => {
                self.model.circles.push(link.clone())
            }
            Some(inner) if self.layers[inner.0].is_component => self.apply(inner, built),
            Some(inner) => built.extend(self.build(inner).iter().cloned()),
            None if self.extent == Extent::Links => {}
            None => {
                for resource in self.resources_in(file).map(ResourceId) {
                    let metadata = &self.model[resource].data["metadata"];
                    let own = |key: &str| Vec::from_iter(metadata[key].as_str().map(str::to_owned));
                    built.push(Built {
                        resource,
                        names: own("name"),
                        namespaces: own("namespace"),
                        steps: Vec::new(),
                    });
                }
            }
        }
    }

    fn resources_in(&mut self, file: FileId) -> Range<usize> {
        if let Some(known) = self.resources_of_file.get(&file) {
            return known.clone();
        }
        let first = self.model.resources.len();
        for document in self.store[file].documents() {
            if versions_in(document.text()).any(|mention| self.has_history(mention.api))
                && self.could_be_affected(document.text())
            {
                self.read_resources(file, document);
            }
        }
        self.resources_of_file.insert(file, first..self.model.resources.len());
        first..self.model.resources.len()
    }

    fn has_history(&self, api: &str) -> bool {
        self.catalog.old_version(api).next().is_some() || self.catalog.is_successor(api)
    }

    /// Whether a patch could pick the document's object, or a transformer treat its versions differently.
    fn could_be_affected(&self, document: &str) -> bool {
        match yaml::plain_value(document, "kind") {
            Some(kind) if self.extent == Extent::Affected && !kind.ends_with("List") => {
                simulate::is_transformed(kind, document)
                    || self.picked_kinds.iter().any(|pattern| admits(pattern, kind))
            }
            _ => true,
        }
    }

    fn read_resources(&mut self, file: FileId, document: &Document) {
        let Some(tree) = document.tree() else {
            return;
        };
        let position = |offset: usize| Position {
            file,
            offset: document.span.start + offset,
        };
        let objects = rules::find_objects(tree);
        let is_alone = objects.len() == 1;
        for found in objects {
            let object = found.object;
            if found.limit.is_none()
                && self.has_history(&object.api)
                && let Some(data) = tree.data(object.node)
            {
                self.model.resources.push(Resource {
                    spot: Spot {
                        document: position(0),
                        node: object.node,
                    },
                    version: position(object.version_span(tree).start),
                    object,
                    data,
                    is_alone,
                });
            }
        }
    }

    /// Notes which of the objects each follower of a layer picks.
    fn follow(&mut self, layer: LayerId, built: &mut [Built], phase: Phase) {
        for id in self.followers_of_layer[layer.0].clone().map(FollowerId) {
            if self.model[id].follower.phase != phase {
                continue;
            }
            for object in built.iter_mut() {
                let follower = &self.model[id].follower;
                let Some(fit) = self.fit(&follower.selector, object) else {
                    continue;
                };
                if follower.patch.is_some() && fit == Fit::Hit {
                    object.steps.push(BuildStep::Patch(id));
                }
                self.model.followers[id.0].picks.push(Pick {
                    resource: object.resource,
                    fit,
                });
            }
        }
    }

    fn fit(&self, selector: &Selector, built: &Built) -> Option<Fit> {
        let resource = &self.model[built.resource];
        let Object { api, kind, .. } = &resource.object;
        let is_met = |Requirement { field, key, value }: &Requirement| {
            let mut added = built.transformers().flat_map(|layer| &self.layers[layer.0].labels);
            resource.data["metadata"][field][key] == *value || added.any(|label| label.key == *key)
        };
        let is_picked = admits(&selector.kind, kind)
            && built.names.iter().any(|name| admits(&selector.name, name))
            && (built.namespaces.is_empty()
                || built
                    .namespaces
                    .iter()
                    .any(|namespace| admits(&selector.namespace, namespace)))
            && selector.requirements.iter().all(is_met);
        if !is_picked {
            None
        } else if selector.names(api) {
            Some(Fit::Hit)
        } else if self
            .catalog
            .predecessors(api, kind)
            .iter()
            .any(|earlier| selector.names(&earlier.entry.api))
        {
            Some(Fit::Behind)
        } else {
            self.catalog
                .successors(api, kind)
                .any(|hop| selector.names(hop.to_api))
                .then_some(Fit::Ahead)
        }
    }
}
