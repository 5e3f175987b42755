//! Works out a unit's builds by following its links.

use std::ops::Range;
use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::followers::Follower;
use super::index::FileIndex;
use super::layer::{Layer, Link, Phase, Spot};
use super::model::{
    BuildStep, BuiltObject, Fit, FollowerId, FollowerInLayer, LayerId, Model, Pick, Resource, ResourceId,
};
use super::run::Run;
use super::selector::{Pattern, Selector, admits, text_of};
use super::simulate;
use crate::catalog::{Catalog, versions_in};
use crate::diagnostic::{FileId, Position};
use crate::rules::{self, Object};
use crate::syntax::yaml;
use crate::units::store::{Document, Store};

/// How deep overlays may lie on overlays.
const MAX_DEPTH: usize = 200;
/// How many links, objects and steps the builds of one tree may take in all. A layer that is listed twice at each
/// level doubles them.
const MAX_WORK: usize = 1 << 21;
/// What following one link counts as.
const LINK_WORK: usize = 16;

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

struct Builder<'b> {
    catalog: &'b Catalog,
    store: &'b Store,
    index: &'b FileIndex<'b>,
    extent: &'b Extent,
    layers: &'b [Layer],
    model: Model,
    layer_of_file: HashMap<FileId, LayerId>,
    resources_of_file: HashMap<FileId, Range<usize>>,
    followers_of_layer: Vec<Range<usize>>,
    /// The kinds that the followers pick, each once.
    picked_kinds: Vec<Option<Pattern>>,
    /// The annotations that the layers add.
    annotation_keys: HashSet<&'b str>,
    /// The layers that have been applied at least once.
    applied: HashSet<LayerId>,
    work: usize,
    /// The layers that are being built, outermost first.
    trail: Vec<LayerId>,
}

pub fn model(catalog: &Catalog, store: &Store, index: &FileIndex, layers: &[Layer], extent: &Extent) -> Model {
    let annotations = layers.iter().flat_map(|layer| &layer.annotations);
    let mut builder = Builder {
        catalog,
        store,
        index,
        extent,
        layers,
        model: Model {
            builds: vec![None; layers.len()],
            layers: layers.to_vec(),
            ..Model::default()
        },
        layer_of_file: HashMap::new(),
        resources_of_file: HashMap::new(),
        followers_of_layer: Vec::new(),
        picked_kinds: Vec::new(),
        annotation_keys: annotations.map(|annotation| annotation.key.as_str()).collect(),
        applied: HashSet::new(),
        work: 0,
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
    // A component that nothing here uses still patches its own resources.
    for layer in (0..layers.len()).map(LayerId) {
        if !builder.applied.contains(&layer) {
            builder.build(layer);
        }
    }
    builder.model
}

impl Builder<'_> {
    fn add_layer(&mut self, id: LayerId, layer: &Layer) {
        if layer.root.is_some() {
            self.layer_of_file.insert(layer.file, id);
        }
        if layer.unread.is_some() {
            self.picked_kinds.push(None);
        }
        let first = self.model.followers.len();
        if *self.extent != Extent::Links {
            for follower in Follower::all_of(layer, self.store, self.index) {
                if !self
                    .picked_kinds
                    .iter()
                    .any(|known| text_of(known) == text_of(&follower.selector.kind))
                {
                    self.picked_kinds.push(follower.selector.kind.clone());
                }
                self.model.followers.push(FollowerInLayer {
                    follower,
                    layer: id,
                    picks: Vec::new(),
                });
            }
        }
        self.followers_of_layer.push(first..self.model.followers.len());
    }

    fn build(&mut self, layer: LayerId) -> Rc<[BuiltObject]> {
        if let Some(built) = &self.model.builds[layer.0] {
            return built.clone();
        }
        let mut built = Vec::new();
        self.apply(layer, &mut built);
        self.model.builds[layer.0].insert(built.into()).clone()
    }

    /// Adds a layer's resources to `built`, then does to all of them what the layer says.
    fn apply(&mut self, id: LayerId, built: &mut Vec<BuiltObject>) {
        let layer = &self.layers[id.0];
        self.applied.insert(id);
        self.trail.push(id);
        for link in layer.resources.iter().chain(&layer.components) {
            for file in self.index.files(link) {
                if self.is_spent() {
                    break;
                }
                let known = built.len();
                self.bring_in(link, file, built);
                let brought = built[known..].iter().map(|object| 1 + object.steps.len());
                self.work += LINK_WORK + brought.sum::<usize>();
            }
        }
        self.trail.pop();
        self.work += built.len();
        if self.is_spent() {
            return;
        }
        self.follow(id, built, Phase::BeforeTransformers);
        for object in built.iter_mut() {
            if layer.transforms() {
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

    fn is_spent(&mut self) -> bool {
        self.model.is_cut_short |= self.work > MAX_WORK || self.trail.len() > MAX_DEPTH;
        self.model.is_cut_short
    }

    fn bring_in(&mut self, link: &Link, file: FileId, built: &mut Vec<BuiltObject>) {
        match self.layer_of_file.get(&file).copied() {
            Some(inner) if self.trail.contains(&inner) => self.model.circles.push(link.clone()),
            Some(inner) if self.layers[inner.0].is_component => self.apply(inner, built),
            Some(inner) => built.extend(self.build(inner).iter().cloned()),
            None if *self.extent == Extent::Links => {}
            None => {
                for resource in self.resources_in(file).map(ResourceId) {
                    let metadata = &self.model[resource].data["metadata"];
                    let texts = |key: &str| metadata[key].as_str().into_iter().map(str::to_owned).collect();
                    built.push(BuiltObject {
                        resource,
                        names: texts("name"),
                        namespaces: texts("namespace"),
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
            if self.is_in_extent(file, document) {
                self.read_resources(file, document);
            }
        }
        self.resources_of_file.insert(file, first..self.model.resources.len());
        first..self.model.resources.len()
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
                simulate::is_transformed(kind, document)
                    || self.picked_kinds.iter().any(|pattern| admits(pattern, kind))
                    || self.annotation_keys.iter().any(|key| document.contains(key))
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
        for (number, found) in objects.into_iter().enumerate() {
            let object = found.object;
            if found.limit.is_none()
                && let Some(data) = tree.data(object.node)
            {
                self.model.resources.push(Resource {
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

    /// Notes which of the objects each follower of a layer picks.
    fn follow(&mut self, layer: LayerId, built: &mut [BuiltObject], phase: Phase) {
        for id in self.followers_of_layer[layer.0].clone().map(FollowerId) {
            if self.model[id].follower.phase != phase {
                continue;
            }
            for object in built.iter_mut() {
                let follower = &self.model[id].follower;
                let Some(fit) = self.fit(&follower.selector, object) else {
                    continue;
                };
                if fit == Fit::Hit {
                    object.steps.push(BuildStep::Apply(id));
                    object.names.extend(follower.value_for("/metadata/name"));
                    object.namespaces.extend(follower.value_for("/metadata/namespace"));
                } else {
                    object.steps.push(BuildStep::Miss(id));
                }
                self.work += 1;
                self.model.followers[id.0].picks.push(Pick {
                    resource: object.resource,
                    fit,
                });
            }
        }
    }

    /// Labels and annotations count as the build has left them so far. If that is not known, they may match.
    fn meets_requirements(&self, selector: &Selector, built: &BuiltObject) -> bool {
        if selector.requirements.is_empty() {
            return true;
        }
        let object = Run::of(&self.model, built).today();
        object.is_none_or(|object| selector.requirements.iter().all(|term| term.holds_for(&object)))
    }

    fn fit(&self, selector: &Selector, built: &BuiltObject) -> Option<Fit> {
        let resource = &self.model[built.resource];
        let Object { api, kind, .. } = &resource.object;
        let is_picked = admits(&selector.kind, kind)
            && built.names.iter().any(|name| admits(&selector.name, name))
            && (built.namespaces.is_empty()
                || built
                    .namespaces
                    .iter()
                    .any(|namespace| admits(&selector.namespace, namespace)))
            && self.meets_requirements(selector, built);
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
