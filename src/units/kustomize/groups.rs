//! Resources that must move together, because a patch or a reference picks more than one of them.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::layer::Spot;
use super::model::{Built, FollowerId, LayerId, Model, ResourceId};
use super::partition::Partition;

#[derive(Default)]
pub struct Group<'m> {
    pub resources: Vec<ResourceId>,
    pub followers: Vec<FollowerId>,
    pub builds: Vec<InBuild<'m>>,
}

/// A resource in the build of one layer.
pub struct InBuild<'m> {
    pub layer: LayerId,
    pub built: &'m Built,
}

pub fn groups(model: &Model) -> Vec<Group<'_>> {
    let mut partition = Partition::default();
    // Two entries may name one patch file, which can only be converted once.
    let mut first_picks: HashMap<Spot, ResourceId> = HashMap::new();
    for placed in model
        .followers
        .iter()
        .filter(|placed| placed.follower.depends_on_version())
    {
        let shared = placed.follower.body().unwrap_or(placed.follower.entry);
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
        for pick in &model[id].picks {
            let followers = &mut groups.entry(partition.leader(pick.resource.0)).or_default().followers;
            if followers.last() != Some(&id) {
                followers.push(id);
            }
        }
    }
    for layer in (0..model.layers.len()).map(LayerId) {
        for built in model.build_of(layer) {
            groups
                .entry(partition.leader(built.resource.0))
                .or_default()
                .builds
                .push(InBuild { layer, built });
        }
    }
    groups.into_values().collect()
}
