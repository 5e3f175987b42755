//! A unit's builds: for each kustomization, the objects that it yields and what is done to each on the way.

use std::ops::Index;
use std::sync::Arc;

use hashbrown::HashSet;
use serde_json::Value;

use super::followers::Follower;
use super::layer::{Layer, Link, Spot};
use crate::diagnostic::Position;
use crate::rules::Object;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LayerId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResourceId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FollowerId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueId(pub usize);

/// An object in a resource file.
pub struct Resource {
    pub spot: Spot,
    pub object: Object,
    /// Where a finding about its version points.
    pub version: Position,
    pub data: Value,
    /// Its number among the objects of its document.
    pub number: usize,
    /// Its version follows another, or is followed by one.
    pub has_history: bool,
    /// It is the only object in its document.
    pub is_alone: bool,
}

/// How the version that a follower names stands to that of an object which it otherwise picks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fit {
    Hit,
    /// It names a version that the object had before, and so misses it.
    Behind,
    /// It names a version that the object has yet to move to, as after a run that was killed.
    Ahead,
}

#[derive(Clone, Copy, Debug)]
pub struct Pick {
    pub resource: ResourceId,
    pub fit: Fit,
}

pub struct FollowerInLayer {
    pub follower: Follower,
    pub layer: LayerId,
    pub picks: Vec<Pick>,
    /// While it has no picks: the resources of its kind and version in its builds.
    pub passed_by: Vec<ResourceId>,
    /// It may pick objects that no file here shows, such as a remote base's.
    pub may_pick_unseen: bool,
}

impl FollowerInLayer {
    /// The resources that it applies to, or will.
    pub fn reached(&self) -> impl Iterator<Item = ResourceId> {
        self.picks
            .iter()
            .filter(|pick| pick.fit != Fit::Behind)
            .map(|pick| pick.resource)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuildStep {
    Apply(FollowerId),
    /// A replacement writes this value.
    Replace(FollowerId, ValueId),
    /// A follower passes it over, only because of its version.
    Miss(FollowerId, Fit),
    /// The namespace, the prefix, the labels and the images of a layer.
    Transform(LayerId),
}

impl BuildStep {
    pub fn applied(self) -> Option<FollowerId> {
        match self {
            Self::Apply(follower) | Self::Replace(follower, _) => Some(follower),
            Self::Miss(..) | Self::Transform(_) => None,
        }
    }

    /// The follower that applies, or would but for the object's version.
    pub fn picker(self) -> Option<FollowerId> {
        match self {
            Self::Miss(follower, _) => Some(follower),
            _ => self.applied(),
        }
    }
}

/// One resource in one build.
#[derive(Clone, Debug)]
pub struct BuiltObject {
    pub resource: ResourceId,
    pub steps: Vec<BuildStep>,
    pub is_renamed: bool,
    /// The build takes it from this repository's URL, and so may get another revision than the one that is here.
    pub is_fetched: bool,
}

impl BuiltObject {
    /// Those that apply to it.
    pub fn followers(&self) -> impl Iterator<Item = FollowerId> {
        self.steps.iter().filter_map(|step| step.applied())
    }

    /// Those that apply to it, or would but for its version.
    pub fn pickers(&self) -> impl Iterator<Item = FollowerId> {
        self.steps.iter().filter_map(|step| step.picker())
    }

    /// The same, but for what some followers do to it.
    pub fn without(&self, is_left_out: impl Fn(FollowerId) -> bool) -> Self {
        let mut built = self.clone();
        built.steps.retain(|step| !step.applied().is_some_and(&is_left_out));
        built
    }
}

#[derive(Default)]
pub struct Model {
    pub layers: Arc<[Layer]>,
    pub resources: Vec<Resource>,
    pub followers: Vec<FollowerInLayer>,
    /// What the replacements write, each once.
    pub values: Vec<Value>,
    /// The objects of each layer. A component that another layer uses has none.
    pub builds: Vec<Vec<BuiltObject>>,
    /// The layers that another builds on, whose own builds need not be complete.
    pub inner_layers: HashSet<LayerId>,
    /// Links that close a circle.
    pub circles: Vec<Link>,
    /// The builds were too many or too deep to work out.
    pub is_cut_short: bool,
}

impl Model {
    pub fn build_of(&self, layer: LayerId) -> &[BuiltObject] {
        self.builds.get(layer.0).map_or(&[], Vec::as_slice)
    }

    pub fn layer_ids(&self) -> impl Iterator<Item = LayerId> + use<> {
        (0..self.layers.len()).map(LayerId)
    }

    /// Each object of each build.
    pub fn objects(&self) -> impl Iterator<Item = (LayerId, &BuiltObject)> {
        self.layer_ids()
            .flat_map(|layer| self.build_of(layer).iter().map(move |built| (layer, built)))
    }
}

impl Index<LayerId> for Model {
    type Output = Layer;

    fn index(&self, id: LayerId) -> &Layer {
        &self.layers[id.0]
    }
}

impl Index<ResourceId> for Model {
    type Output = Resource;

    fn index(&self, id: ResourceId) -> &Resource {
        &self.resources[id.0]
    }
}

impl Index<FollowerId> for Model {
    type Output = FollowerInLayer;

    fn index(&self, id: FollowerId) -> &FollowerInLayer {
        &self.followers[id.0]
    }
}

impl Index<ValueId> for Model {
    type Output = Value;

    fn index(&self, id: ValueId) -> &Value {
        &self.values[id.0]
    }
}
