//! A unit's builds: for each kustomization, the objects that it yields and what is done to each on the way.

use std::ops::Index;
use std::rc::Rc;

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

/// An object in a resource file, of a kind that has had more than one version.
pub struct Resource {
    pub spot: Spot,
    pub object: Object,
    /// Where a finding about its version points.
    pub version: Position,
    pub data: Value,
    /// It is the only object in its document.
    pub is_alone: bool,
}

/// How the version that a follower names stands to that of an object which it otherwise picks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// A follower in its layer.
pub struct Placed {
    pub follower: Follower,
    pub layer: LayerId,
    pub picks: Vec<Pick>,
}

impl Placed {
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
    Patch(FollowerId),
    /// The labels and the namespace of a layer.
    Transform(LayerId),
}

/// One resource in one build.
#[derive(Clone, Debug)]
pub struct Built {
    pub resource: ResourceId,
    /// Each that it has had on the way. A patch may go by any of them.
    pub names: Vec<String>,
    pub namespaces: Vec<String>,
    pub steps: Vec<BuildStep>,
}

impl Built {
    pub fn patches(&self) -> impl DoubleEndedIterator<Item = FollowerId> {
        self.steps.iter().filter_map(|step| {
            if let BuildStep::Patch(follower) = step {
                Some(*follower)
            } else {
                None
            }
        })
    }

    pub fn transformers(&self) -> impl Iterator<Item = LayerId> {
        self.steps.iter().filter_map(|step| {
            if let BuildStep::Transform(layer) = step {
                Some(*layer)
            } else {
                None
            }
        })
    }
}

#[derive(Default)]
pub struct Model {
    pub layers: Vec<Layer>,
    pub resources: Vec<Resource>,
    pub followers: Vec<Placed>,
    /// For each layer that can be built, its objects.
    pub builds: Vec<Option<Rc<[Built]>>>,
    /// Links that close a circle.
    pub circles: Vec<Link>,
}

impl Model {
    pub fn build_of(&self, layer: LayerId) -> &[Built] {
        self.builds[layer.0].as_deref().unwrap_or_default()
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
    type Output = Placed;

    fn index(&self, id: FollowerId) -> &Placed {
        &self.followers[id.0]
    }
}
