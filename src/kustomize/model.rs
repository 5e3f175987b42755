//! A unit's builds: for each kustomization, the objects that it yields and what is done to each on the way.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use serde_json::Value;

use super::graph::Index;
use super::layer::{self, Body, Layer, Link, Spot};
use crate::catalog::{Catalog, group_of, version_of};
use crate::rules::api::patches::Pointer;
use crate::rules::{self, Object};
use crate::syntax::yaml::{self, Id, Tree};

/// Overlays on overlays; a longer chain is a cycle that a symlink hides.
const MAX_DEPTH: usize = 200;

/// An object in a resource file, of a kind that has had more than one version.
pub struct Resource {
    pub spot: Spot,
    pub object: Object,
    /// Where a finding about its version points, in its file.
    pub offset: usize,
    pub data: Value,
    /// It is the only object in its document.
    pub is_alone: bool,
}

/// What picks objects: a `target`, or a merge patch's own version, kind and name.
#[derive(Clone, Debug, Default)]
pub struct Selector {
    pub group: Option<String>,
    pub version: Option<String>,
    pub kind: Option<String>,
    name: Option<String>,
    namespace: Option<String>,
    labels: Option<String>,
    annotations: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Hit,
    /// It names a version that the object had before, and so misses it.
    Behind,
    /// It names a version that the object has yet to move to, as after a run that was killed.
    Ahead,
}

/// A patch, or a reference to fields: something that must follow the objects that it picks.
pub struct Follower {
    /// Where findings about it point.
    pub entry: Spot,
    /// The map that names group, version and kind, unless the patch names them itself.
    pub target: Option<Spot>,
    pub selector: Selector,
    /// The patch, and its data.
    pub body: Option<(Spot, Value)>,
    pub paths: Vec<(Id, Pointer)>,
    pub layer: usize,
    pub is_late: bool,
    /// The resources that it picks.
    pub picks: Vec<(usize, Fit)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Patch(usize),
    /// The labels and the namespace of a layer.
    Transform(usize),
}

/// One resource in one build.
#[derive(Clone, Debug)]
pub struct Built {
    pub resource: usize,
    names: Vec<String>,
    namespaces: Vec<String>,
    pub steps: Vec<Step>,
}

/// How much of a unit is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Only the links between layers.
    Links,
    /// The objects that a build can change.
    Affected,
    Everything,
}

pub struct Model<'m> {
    catalog: &'m Catalog,
    index: &'m Index,
    texts: &'m [&'m str],
    pub layers: &'m [Layer],
    layer_of_file: HashMap<usize, usize>,
    pub resources: Vec<Resource>,
    pub followers: Vec<Follower>,
    /// For each layer that can be built, its objects.
    pub builds: Vec<Option<Rc<Vec<Built>>>>,
    /// Links that close a cycle, with their layers.
    pub cycles: Vec<(usize, Link)>,
    resources_of_file: HashMap<usize, Vec<usize>>,
    followers_of_layer: Vec<Vec<usize>>,
    trail: Vec<usize>,
    reach: Reach,
    picked_kinds: BTreeSet<Option<String>>,
}

impl Selector {
    fn read(data: &Value, is_own_identity: bool) -> Self {
        let text = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let (api, named) = (
            data["apiVersion"].as_str(),
            if is_own_identity { &data["metadata"] } else { data },
        );
        Self {
            group: text(&data["group"]).or(api.map(|api| group_of(api).to_owned())),
            version: text(&data["version"]).or(api.map(|api| version_of(api).to_owned())),
            kind: text(&data["kind"]),
            name: text(&named["name"]),
            namespace: text(&named["namespace"]),
            labels: text(&data["labelSelector"]),
            annotations: text(&data["annotationSelector"]),
        }
    }

    pub fn of_target(target: &Value) -> Self {
        Self::read(target, false)
    }

    pub fn names(&self, api: &str) -> bool {
        matches(&self.group, group_of(api)) && matches(&self.version, version_of(api))
    }

    fn fit(&self, catalog: &Catalog, resource: &Resource, built: &Built, layers: &[Layer]) -> Option<Fit> {
        let Object { api, kind, .. } = &resource.object;
        let added = |key: &str| {
            built.steps.iter().any(|step| matches!(step, Step::Transform(layer) if layers[*layer].labels.iter().any(|(own, ..)| own == key)))
        };
        // Only `key=value` is judged; any other requirement is taken to hold.
        let has_all = |selector: &Option<String>, field: &str| {
            let mut pairs = selector
                .iter()
                .flat_map(|text| text.split(','))
                .filter(|pair| !pair.contains(['!', '(']))
                .filter_map(|pair| pair.split_once('='));
            pairs.all(|(key, value)| {
                resource.data["metadata"][field][key.trim()] == value.trim_matches(['=', ' ']) || added(key.trim())
            })
        };
        let is_picked = matches(&self.kind, kind)
            && built.names.iter().any(|name| matches(&self.name, name))
            && (built.namespaces.is_empty()
                || built
                    .namespaces
                    .iter()
                    .any(|namespace| matches(&self.namespace, namespace)))
            && has_all(&self.labels, "labels")
            && has_all(&self.annotations, "annotations");
        match is_picked {
            false => None,
            true if self.names(api) => Some(Fit::Hit),
            true if catalog
                .predecessors(api, kind)
                .iter()
                .any(|earlier| self.names(&earlier.entry.api)) =>
            {
                Some(Fit::Behind)
            }
            true => catalog
                .successors(api, kind)
                .any(|(_, (later, _))| self.names(later))
                .then_some(Fit::Ahead),
        }
    }
}

impl Follower {
    /// One that names no version and touches only metadata suits any object, so it ties none together.
    pub fn depends_on_version(&self) -> bool {
        let is_about_metadata = |data: &Value| match data {
            Value::Array(operations) => operations.iter().all(|operation| {
                operation["path"]
                    .as_str()
                    .is_some_and(|path| path.starts_with("/metadata/"))
            }),
            _ => data.as_object().is_some_and(|fields| {
                fields
                    .keys()
                    .all(|key| matches!(key.as_str(), "apiVersion" | "kind" | "metadata"))
            }),
        };
        self.selector.group.is_some()
            || self.selector.version.is_some()
            || !self.body.as_ref().is_some_and(|(_, data)| is_about_metadata(data))
    }
}

/// A target's fields are regular expressions that must match whole.
fn matches(pattern: &Option<String>, text: &str) -> bool {
    pattern.as_deref().is_none_or(|pattern| {
        pattern == text
            || pattern.contains(['*', '+', '|', '(', '[', '?', '^', '$', '\\'])
                && regex::Regex::new(&format!("^(?:{pattern})$")).is_ok_and(|regex| regex.is_match(text))
    })
}

/// The data of a patch's node, or of the text that the node holds. Of several documents, each is a patch.
pub fn patch_data(tree: &Tree, node: Id) -> Vec<Value> {
    match tree.str(node) {
        Some(text) => layer::trees(text)
            .filter_map(|(_, inner)| inner.data(inner.root()))
            .collect(),
        None => tree.data(node).into_iter().collect(),
    }
}

impl<'m> Model<'m> {
    pub fn new(
        catalog: &'m Catalog,
        index: &'m Index,
        texts: &'m [&'m str],
        layers: &'m [Layer],
        trees: &mut super::Trees<'m>,
        reach: Reach,
    ) -> Self {
        let mut model = Self {
            catalog,
            index,
            texts,
            layers,
            layer_of_file: layers
                .iter()
                .enumerate()
                .filter(|(_, layer)| layer.root.is_some())
                .map(|(number, layer)| (layer.file, number))
                .collect(),
            resources: Vec::new(),
            followers: Vec::new(),
            builds: vec![None; layers.len()],
            cycles: Vec::new(),
            resources_of_file: HashMap::new(),
            followers_of_layer: vec![Vec::new(); layers.len()],
            trail: Vec::new(),
            reach,
            picked_kinds: BTreeSet::new(),
        };
        (0..layers.len())
            .filter(|_| reach != Reach::Links)
            .for_each(|layer| model.read_followers(layer, trees));
        model.picked_kinds = model
            .followers
            .iter()
            .map(|follower| follower.selector.kind.clone())
            .collect();
        (0..layers.len())
            .filter(|layer| !layers[*layer].is_component)
            .for_each(|layer| drop(model.build(layer)));
        model
    }

    fn read_followers(&mut self, layer: usize, trees: &mut super::Trees<'m>) {
        let mut add = |follower: Follower| {
            self.followers_of_layer[layer].push(self.followers.len());
            self.followers.push(follower);
        };
        for patch in &self.layers[layer].patches {
            let target = patch.target.and_then(|target| trees.get(target)?.data(target.node));
            let spots = match &patch.body {
                Body::Inline(spot) => vec![*spot],
                Body::File(link) => self
                    .index
                    .file(&link.path)
                    .map(|file| trees.roots(file))
                    .unwrap_or_default(),
            };
            for spot in spots {
                for data in trees
                    .get(spot)
                    .map(|tree| patch_data(tree, spot.node))
                    .unwrap_or_default()
                {
                    let selector = Selector::read(target.as_ref().unwrap_or(&data), target.is_none());
                    let entry = if patch.target.is_none() && matches!(patch.body, Body::File(_)) {
                        spot
                    } else {
                        patch.entry
                    };
                    add(Follower {
                        entry,
                        target: patch.target,
                        selector,
                        body: Some((spot, data)),
                        paths: Vec::new(),
                        layer,
                        is_late: patch.is_late,
                        picks: Vec::new(),
                    });
                }
            }
        }
        for reference in &self.layers[layer].references {
            let (spot, paths) = (reference.selector, reference.paths.clone());
            let selector = Selector::read(
                &trees
                    .get(spot)
                    .and_then(|tree| tree.data(spot.node))
                    .unwrap_or_default(),
                false,
            );
            add(Follower {
                entry: spot,
                target: Some(spot),
                selector,
                body: None,
                paths,
                layer,
                is_late: true,
                picks: Vec::new(),
            });
        }
    }

    /// Whether a patch could pick the document's object, or a transformer treat its versions differently.
    fn could_be_affected(&self, document: &str) -> bool {
        let Some(kind) =
            yaml::plain_value(document, "kind").filter(|kind| self.reach == Reach::Affected && !kind.ends_with("List"))
        else {
            return true;
        };
        super::simulate::is_transformed(kind, document)
            || self.picked_kinds.iter().any(|pattern| matches(pattern, kind))
    }

    fn resources_in(&mut self, file: usize) -> Vec<usize> {
        if let Some(known) = self.resources_of_file.get(&file) {
            return known.clone();
        }
        let (text, first) = (self.texts[file], self.resources.len());
        let has_history = |api: &str| self.catalog.old_version(api).next().is_some() || self.catalog.is_successor(api);
        for span in yaml::documents(text)
            .filter(|span| crate::engine::prefilter::versions_in(&text[span.clone()]).any(|(_, api)| has_history(api)))
        {
            let Some(Ok(tree)) = self
                .could_be_affected(&text[span.clone()])
                .then(|| Tree::parse(&text[span.clone()]))
            else {
                continue;
            };
            let objects = rules::find_objects(&tree).objects;
            let is_alone = objects.len() == 1;
            for (object, _) in objects
                .into_iter()
                .filter(|(object, limit)| limit.is_none() && has_history(&object.api))
            {
                let (spot, offset) = (
                    Spot {
                        file,
                        document: span.start,
                        node: object.node,
                    },
                    span.start + object.version_span(&tree).start,
                );
                self.resources.extend(tree.data(object.node).map(|data| Resource {
                    spot,
                    object,
                    offset,
                    data,
                    is_alone,
                }));
            }
        }
        self.resources_of_file
            .entry(file)
            .or_insert((first..self.resources.len()).collect())
            .clone()
    }

    fn build(&mut self, layer: usize) -> Rc<Vec<Built>> {
        if let Some(built) = &self.builds[layer] {
            return built.clone();
        }
        let mut built = Vec::new();
        self.apply(layer, &mut built);
        self.builds[layer].insert(Rc::new(built)).clone()
    }

    /// Adds a layer's resources to `built`, then does to all of them what the layer says.
    fn apply(&mut self, number: usize, built: &mut Vec<Built>) {
        let layer = &self.layers[number];
        self.trail.push(number);
        for link in layer.resources.iter().chain(&layer.components) {
            let files = self.index.file(&link.path).map_or_else(
                || {
                    if link.span.is_empty() {
                        self.index.files_below(&link.path)
                    } else {
                        Vec::new()
                    }
                },
                |file| vec![file],
            );
            for file in files {
                match self.layer_of_file.get(&file).copied() {
                    Some(inner) if self.trail.contains(&inner) || self.trail.len() > MAX_DEPTH => self
                        .cycles
                        .extend((!link.span.is_empty()).then(|| (number, link.clone()))),
                    Some(inner) if self.layers[inner].is_component => self.apply(inner, built),
                    Some(inner) => built.extend(self.build(inner).iter().cloned()),
                    None if self.reach == Reach::Links => {}
                    None => {
                        for resource in self.resources_in(file) {
                            let metadata = |key: &str| {
                                self.resources[resource].data["metadata"][key]
                                    .as_str()
                                    .map(str::to_owned)
                                    .into_iter()
                                    .collect()
                            };
                            built.push(Built {
                                resource,
                                names: metadata("name"),
                                namespaces: metadata("namespace"),
                                steps: Vec::new(),
                            });
                        }
                    }
                }
            }
            // A base that many overlays rename comes many times; the same one twice, kustomize refuses.
            built.truncate(1 << 16);
        }
        self.trail.pop();
        self.follow(number, built, false);
        for object in built.iter_mut() {
            object
                .steps
                .extend((!layer.labels.is_empty() || layer.namespace.is_some()).then_some(Step::Transform(number)));
            object.namespaces.extend(layer.namespace.clone());
            let renamed = object
                .names
                .last()
                .filter(|_| !layer.prefix.is_empty() || !layer.suffix.is_empty())
                .map(|name| format!("{}{name}{}", layer.prefix, layer.suffix));
            object.names.extend(renamed);
        }
        self.follow(number, built, true);
    }

    fn follow(&mut self, layer: usize, built: &mut [Built], late: bool) {
        for &number in &self.followers_of_layer[layer] {
            let follower = &mut self.followers[number];
            for object in built.iter_mut().filter(|_| follower.is_late == late) {
                let Some(fit) =
                    follower
                        .selector
                        .fit(self.catalog, &self.resources[object.resource], object, self.layers)
                else {
                    continue;
                };
                follower.picks.push((object.resource, fit));
                object
                    .steps
                    .extend((follower.body.is_some() && fit == Fit::Hit).then_some(Step::Patch(number)));
            }
        }
    }
}
