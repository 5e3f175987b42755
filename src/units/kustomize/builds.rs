//! Works out a unit's builds by following its links.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::candidate::Candidate;
use super::followers::Follower;
use super::generated::Generated;
use super::index::FileIndex;
use super::layer::{Layer, Link, LinkOrigin, Phase};
use super::model::{FollowerId, FollowerInLayer, LayerId, Model, ResourceId};
use super::picking::Picker;
use super::resources::{Extent, ResourceReader};
use crate::catalog::Catalog;
use crate::diagnostic::FileId;
use crate::units::store::Store;

/// How deep overlays may lie on overlays.
const MAX_DEPTH: usize = 200;
/// How many links, objects and steps the builds of one tree may take in all. A layer that is listed twice at each
/// level doubles them.
const MAX_WORK: usize = 1 << 21;
/// What following one link counts as.
const LINK_WORK: usize = 16;

/// What a layer hands to those that build on it.
#[derive(Clone, Default)]
struct Accumulated<'a> {
    objects: Vec<Candidate>,
    generated: Generated<'a>,
    /// The layers whose configurations hold at the end of the build.
    configured: Vec<LayerId>,
    has_unseen_objects: bool,
}

impl Accumulated<'_> {
    fn absorb(&mut self, inner: &Self) {
        self.objects.extend(inner.objects.iter().cloned());
        self.generated.absorb(&inner.generated);
        self.configured.extend(&inner.configured);
        self.has_unseen_objects |= inner.has_unseen_objects;
    }
}

struct Builder<'b> {
    index: &'b FileIndex<'b>,
    layers: &'b [Layer],
    model: Model,
    reader: ResourceReader<'b>,
    picker: Picker<'b>,
    layer_of_file: HashMap<FileId, LayerId>,
    followers_of_layer: Vec<Range<usize>>,
    accumulated: Vec<Option<Rc<Accumulated<'b>>>>,
    /// The layers that have been applied at least once.
    applied: HashSet<LayerId>,
    work: usize,
    /// The layers that are being built, outermost first.
    trail: Vec<LayerId>,
}

pub fn model(catalog: &Catalog, store: &Store, index: &FileIndex, layers: Vec<Layer>, extent: &Extent) -> Model {
    let layers: Arc<[Layer]> = layers.into();
    let mut model = Model {
        builds: vec![Vec::new(); layers.len()],
        layers: layers.clone(),
        ..Model::default()
    };
    let mut layer_of_file = HashMap::new();
    let mut followers_of_layer = Vec::new();
    for (id, layer) in model.layer_ids().zip(layers.iter()) {
        if layer.root.is_some() {
            layer_of_file.insert(layer.file, id);
        }
        let first = model.followers.len();
        if *extent != Extent::Links {
            let followers = Follower::all_of(layer, store, index).into_iter();
            model.followers.extend(followers.map(|follower| FollowerInLayer {
                follower,
                layer: id,
                picks: Vec::new(),
                passed_by: Vec::new(),
                may_pick_unseen: false,
            }));
        }
        followers_of_layer.push(first..model.followers.len());
    }
    let builder = Builder {
        index,
        layers: &layers,
        reader: ResourceReader::new(catalog, store, extent, &model),
        picker: Picker::new(catalog),
        model,
        layer_of_file,
        followers_of_layer,
        accumulated: vec![None; layers.len()],
        applied: HashSet::new(),
        work: 0,
        trail: Vec::new(),
    };
    builder.build_all()
}

impl<'b> Builder<'b> {
    fn build_all(mut self) -> Model {
        for id in self.model.layer_ids() {
            if self.layers[id.0].root.is_none() {
                self.build_carrier(id);
            } else if !self.layers[id.0].is_component {
                self.accumulate(id);
            }
        }
        // A component that nothing here uses still patches its own resources.
        for id in self.model.layer_ids() {
            if !self.applied.contains(&id) {
                self.accumulate(id);
            }
        }
        for id in self.model.layer_ids() {
            if let Some(accumulated) = self.accumulated[id.0].take() {
                self.finish(id, Rc::unwrap_or_clone(accumulated));
            }
        }
        self.model
    }

    fn accumulate(&mut self, layer: LayerId) -> Rc<Accumulated<'b>> {
        if let Some(known) = &self.accumulated[layer.0] {
            return known.clone();
        }
        let mut accumulated = Accumulated::default();
        self.apply(&[layer], &mut accumulated);
        self.accumulated[layer.0].insert(Rc::new(accumulated)).clone()
    }

    fn finish(&mut self, id: LayerId, mut accumulated: Accumulated<'b>) {
        for layer in std::mem::take(&mut accumulated.configured) {
            self.follow(layer, &mut accumulated, Phase::EndOfBuild);
        }
        self.model.builds[id.0].extend(accumulated.objects.into_iter().map(|object| object.built));
    }

    /// Flux and Argo CD write their patches into the folder's own kustomization, so those come before its labels and
    /// its prefix. People read them as an overlay's, which come after. A fix must suit both.
    fn build_carrier(&mut self, id: LayerId) {
        let layer = &self.layers[id.0];
        self.applied.insert(id);
        for link in &layer.resources {
            if self.is_spent() {
                return;
            }
            let mut loose = Accumulated::default();
            for file in self.index.files(link) {
                let inner = self.layer_of_file.get(&file).copied();
                let Some(inner) = inner.filter(|_| self.index.is_own_kustomization(link, file)) else {
                    self.bring_in(link, file, &mut loose);
                    continue;
                };
                let mut overlay = Accumulated::default();
                self.bring_in(link, file, &mut overlay);
                self.finish_carrier(id, &[id], overlay);
                let is_late = |follower: FollowerId| self.model[follower].follower.phase == Phase::AfterTransformers;
                if self.layers[inner.0].transforms()
                    || self.followers_of(inner).any(is_late)
                    || !layer.components.is_empty()
                {
                    self.finish_carrier(id, &[inner, id], Accumulated::default());
                }
            }
            self.finish_carrier(id, &[id], loose);
        }
    }

    fn finish_carrier(&mut self, id: LayerId, parts: &[LayerId], mut accumulated: Accumulated<'b>) {
        self.apply(parts, &mut accumulated);
        self.finish(id, accumulated);
    }

    /// Adds the resources of a kustomization that consists of `parts`, then does to all objects what it says.
    fn apply(&mut self, parts: &[LayerId], accumulated: &mut Accumulated<'b>) {
        let depth = self.trail.len();
        self.trail.extend(parts);
        self.applied.extend(parts);
        for &id in parts {
            let layer = &self.layers[id.0];
            accumulated.has_unseen_objects |= layer.has_unseen_objects();
            // Those of a Flux or Argo CD object are a build each.
            let resources = if layer.root.is_some() {
                &layer.resources[..]
            } else {
                &[]
            };
            self.bring_in_all(resources, accumulated);
            accumulated.generated.add(&layer.generators);
            self.bring_in_all(&layer.components, accumulated);
            if self
                .followers_of(id)
                .any(|follower| self.model[follower].follower.phase == Phase::EndOfBuild)
            {
                accumulated.configured.push(id);
            }
        }
        self.trail.truncate(depth);
        accumulated.configured.sort_unstable();
        accumulated.configured.dedup();
        self.work += accumulated.objects.len() + accumulated.generated.len();
        for &id in parts {
            self.follow(id, accumulated, Phase::BeforeTransformers);
        }
        let parts_with_layers = parts.iter().map(|id| (*id, &self.layers[id.0]));
        let (ids, layers): (Vec<_>, Vec<_>) = parts_with_layers.filter(|(_, layer)| layer.transforms()).unzip();
        if !ids.is_empty() {
            for object in &mut accumulated.objects {
                object.transform(&ids, &layers);
            }
        }
        for &id in parts {
            self.follow(id, accumulated, Phase::AfterTransformers);
        }
    }

    fn is_spent(&mut self) -> bool {
        self.model.is_cut_short |= self.work > MAX_WORK || self.trail.len() > MAX_DEPTH;
        self.model.is_cut_short
    }

    fn bring_in_all(&mut self, links: &[Link], accumulated: &mut Accumulated<'b>) {
        for link in links {
            let files = self.index.files(link);
            accumulated.has_unseen_objects |= files.is_empty();
            for file in files {
                self.bring_in(link, file, accumulated);
            }
        }
    }

    fn bring_in(&mut self, link: &Link, file: FileId, accumulated: &mut Accumulated<'b>) {
        if self.is_spent() {
            return;
        }
        let known = accumulated.objects.len();
        match self.layer_of_file.get(&file).copied() {
            Some(inner) if self.trail.contains(&inner) => self.model.circles.push(link.clone()),
            Some(inner) if self.layers[inner.0].is_component => self.apply(&[inner], accumulated),
            Some(inner) => {
                self.model.inner_layers.insert(inner);
                accumulated.absorb(&self.accumulate(inner));
            }
            None => {
                let read = self.reader.read(file, &mut self.model.resources);
                accumulated.has_unseen_objects |= read.has_unreadable_object;
                for (resource, identity) in (read.first..).map(ResourceId).zip(&read.identities) {
                    accumulated.objects.push(Candidate::new(resource, identity.clone()));
                }
            }
        }
        if matches!(link.origin, LinkOrigin::OwnUrl) {
            for object in &mut accumulated.objects[known..] {
                object.built.is_fetched = true;
            }
        }
        let brought = accumulated.objects[known..]
            .iter()
            .map(|object| 1 + object.built.steps.len());
        self.work += LINK_WORK + brought.sum::<usize>();
    }

    fn followers_of(&self, layer: LayerId) -> impl Iterator<Item = FollowerId> + use<> {
        self.followers_of_layer[layer.0].clone().map(FollowerId)
    }

    fn follow(&mut self, layer: LayerId, accumulated: &mut Accumulated<'b>, phase: Phase) {
        for id in self.followers_of(layer) {
            if self.model[id].follower.phase == phase && !self.is_spent() {
                let Accumulated {
                    objects,
                    generated,
                    has_unseen_objects,
                    ..
                } = accumulated;
                let generated = generated.follow(&self.model[id].follower);
                self.work += self
                    .picker
                    .follow(&mut self.model, id, objects, &generated, *has_unseen_objects);
            }
        }
    }
}
