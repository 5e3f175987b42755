//! Resources that must move together, because a patch or a reference picks more than one of them.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::layer::Spot;
use super::model::{BuiltObject, FollowerId, LayerId, Model, ResourceId};
use super::partition::Partition;

#[derive(Default)]
pub struct Group<'m> {
    pub resources: Vec<ResourceId>,
    pub followers: Vec<FollowerId>,
    pub passers: Vec<Passer>,
    pub builds: Vec<ObjectInLayer<'m>>,
}

/// A follower that picks nothing, and a resource of its kind and version in one of its builds.
pub struct Passer {
    pub follower: FollowerId,
    pub resource: ResourceId,
}

pub struct ObjectInLayer<'m> {
    pub layer: LayerId,
    pub built: &'m BuiltObject,
}

pub fn groups(model: &Model) -> Vec<Group<'_>> {
    let mut partition = Partition::default();
    // Two entries may name one patch file, which can only be converted once.
    let mut first_picks: HashMap<(Spot, usize), ResourceId> = HashMap::new();
    for placed in model
        .followers
        .iter()
        .filter(|placed| placed.follower.depends_on_version())
    {
        let shared = match &placed.follower.patch {
            Some(patch) => (patch.spot, patch.number),
            None => (placed.follower.entry, 0),
        };
        for resource in placed.reached() {
            partition.join(first_picks.entry(shared).or_insert(resource).0, resource.0);
        }
    }
    let mut groups: BTreeMap<usize, Group> = BTreeMap::new();
    for resource in 0..model.resources.len() {
        groups
            .entry(partition.leader(resource))
            .or_default()
            .resources
            .push(ResourceId(resource));
    }
    for id in (0..model.followers.len()).map(FollowerId) {
        if model[id].picks.is_empty() {
            for &resource in &model[id].passed_by {
                let group = groups.entry(partition.leader(resource.0)).or_default();
                group.passers.push(Passer { follower: id, resource });
            }
        }
        for pick in &model[id].picks {
            let followers = &mut groups.entry(partition.leader(pick.resource.0)).or_default().followers;
            if followers.last() != Some(&id) {
                followers.push(id);
            }
        }
    }
    for (layer, built) in model.objects() {
        let group = groups.entry(partition.leader(built.resource.0)).or_default();
        group.builds.push(ObjectInLayer { layer, built });
    }
    groups.into_values().collect()
}
