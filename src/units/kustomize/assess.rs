//! Works out what a group's move takes, and whether every build then means the same.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use serde_json::Value;

use super::amend::{Amendment, Transaction, pointer_to};
use super::followers::patch_data;
use super::groups::{Group, InBuild};
use super::model::{BuildStep, Built, Fit, FollowerId, LayerId, Model, ResourceId};
use super::selector::Selector;
use super::simulate::{self, Lists};
use crate::diagnostic::Proposal;
use crate::rules::convert::{Attempt, Blocked, Conversion, Route, blocked, migrated};
use crate::settings::Target;

/// Each repair takes one key out, so a few are enough.
const MAX_REPAIRS: usize = 3;

/// A field that a build can supply, so that no default for it belongs in the base.
struct Suppliable {
    key: &'static str,
    pointer: &'static str,
    /// Whether an object is of a sort that has this field.
    belongs_in: fn(&Value) -> bool,
}

const SUPPLIABLE: [Suppliable; 4] = [
    Suppliable {
        key: "selector",
        pointer: "/spec/selector",
        belongs_in: is_workload,
    },
    Suppliable {
        key: "preserveUnknownFields",
        pointer: "/spec/preserveUnknownFields",
        belongs_in: |object| object["kind"] == "CustomResourceDefinition",
    },
    Suppliable {
        key: "sideEffects",
        pointer: "/webhooks/0/sideEffects",
        belongs_in: has_webhooks,
    },
    Suppliable {
        key: "admissionReviewVersions",
        pointer: "/webhooks/0/admissionReviewVersions",
        belongs_in: has_webhooks,
    },
];

fn is_workload(object: &Value) -> bool {
    object["spec"]["template"].is_object()
}

fn has_webhooks(object: &Value) -> bool {
    object["webhooks"].is_array()
}

/// A workload with neither selector nor labels is never deployed by itself.
fn is_deployable(object: &Value) -> bool {
    !is_workload(object)
        || ["/spec/selector", "/spec/template/metadata/labels"]
            .iter()
            .any(|pointer| object.pointer(pointer).is_some())
}

/// Containers left with no image were never deployed.
fn has_images(workload: &Value) -> bool {
    let containers = workload["spec"]["template"]["spec"]["containers"].as_array();
    workload.to_string().contains("\"image\":")
        && containers.is_none_or(|all| all.iter().all(|one| one["image"].is_string()))
}

/// What a build makes of `object`. `patch` gives each patch's data, and `drops_selector` says whether a layer has a
/// new patch that takes the selector out. `None` if the build fails or deletes the object.
fn run_build<'p>(
    model: &Model,
    built: &Built,
    mut object: Value,
    lists: Lists,
    patch: impl Fn(FollowerId) -> Option<&'p Value>,
    drops_selector: impl Fn(LayerId) -> bool,
) -> Option<Value> {
    for step in &built.steps {
        match *step {
            BuildStep::Patch(follower) => simulate::patch(&mut object, patch(follower)?, lists)?,
            BuildStep::Transform(layer) => {
                if drops_selector(layer)
                    && let Some(spec) = object.get_mut("spec").and_then(Value::as_object_mut)
                {
                    spec.shift_remove("selector");
                }
                simulate::transform(&mut object, &model[layer]);
            }
        }
    }
    Some(object)
}

/// What a build gives today.
fn built_today(model: &Model, built: &Built, lists: Lists) -> Option<Value> {
    let patch = |follower: FollowerId| model[follower].follower.patch.as_ref().map(|patch| &patch.data);
    run_build(model, built, model[built.resource].data.clone(), lists, patch, |_| {
        false
    })
}

/// The fields that a resource lacks and its builds supply.
pub fn supplied_keys(model: &Model, id: ResourceId, builds: &[&Built], is_current: bool) -> Vec<&'static str> {
    let resource = &model[id];
    let is_lacking = |field: &&Suppliable| {
        (field.belongs_in)(&resource.data) && resource.data.pointer(field.pointer).is_none_or(Value::is_null)
    };
    let lacking: Vec<&Suppliable> = SUPPLIABLE.iter().filter(is_lacking).collect();
    if !resource.is_alone || lacking.is_empty() || builds.iter().all(|built| built.steps.is_empty()) {
        return Vec::new();
    }
    let objects: Vec<Value> = builds
        .iter()
        .filter_map(|built| built_today(model, built, Lists::Merged))
        .filter(is_deployable)
        .collect();
    let is_supplied = |field: &&Suppliable| {
        let suppliers = objects
            .iter()
            .filter(|object| object.pointer(field.pointer).is_some())
            .count();
        // On its own version, an object that one build completes is a base, not a migration left half done.
        suppliers > 0 && (is_current || suppliers == objects.len())
    };
    lacking.into_iter().filter(is_supplied).map(|field| field.key).collect()
}

/// Tries one group's move out.
pub struct Assessor<'a, 'c, 't> {
    pub model: &'a Model,
    pub target: Target<'c>,
    pub routes: &'a BTreeMap<ResourceId, Route<'c>>,
    pub supplied: &'a HashMap<ResourceId, Vec<&'static str>>,
    /// A layer's file, for messages.
    pub name_of: &'a dyn Fn(LayerId) -> String,
    pub transaction: Transaction<'a, 't>,
    /// What there is to say of the move.
    pub proposal: Proposal,
    /// Those that have been made in the transaction, in order.
    pub amendments: Vec<Amendment<'c>>,
    /// The layers that take a resource's new selector out again.
    pub dropped_selectors: HashSet<(LayerId, ResourceId)>,
}

impl<'c> Assessor<'_, 'c, '_> {
    /// Converts the group's followers along its resources' routes, and checks every build.
    pub fn assess(&mut self, group: &Group) -> Attempt {
        if self.routes.values().any(|route| !route.has_successor()) {
            return match group
                .followers
                .iter()
                .find(|id| self.model[**id].follower.selector.kind.is_some())
            {
                Some(id) => blocked(format!(
                    "A patch in {} picks it, and must go with it.",
                    (self.name_of)(self.model[*id].layer)
                )),
                None => Ok(()),
            };
        }
        for &follower in &group.followers {
            self.convert(follower)?;
            self.check_aim(follower)?;
            self.note_waking(follower);
        }
        let mut checked = HashSet::new();
        for InBuild { layer, built } in &group.builds {
            if !built.steps.is_empty() && checked.insert((built.resource, &built.steps)) {
                self.check_build(*layer, built)?;
            }
        }
        Ok(())
    }

    fn amend(&mut self, amendment: Amendment<'c>) -> Attempt {
        // What a patch's conversion remarks on is the same as for the object, which says it itself.
        let mut own = Proposal::safe();
        self.transaction.amend(self.model, self.target, &amendment, &mut own)?;
        self.proposal.take_doubts_of(own);
        self.amendments.push(amendment);
        Ok(())
    }

    /// Converts a follower once for each version and kind among the moving resources that it picks.
    fn convert(&mut self, follower: FollowerId) -> Attempt {
        let placed = &self.model[follower];
        let mut done = HashSet::new();
        for resource in placed.reached() {
            let object = &self.model[resource].object;
            if let Some(route) = self.routes.get(&resource)
                && done.insert((&object.api, &object.kind))
                && let Err(Blocked(why)) = self.amend(Amendment::Convert {
                    follower,
                    resource,
                    conversion: Conversion::Move(route.clone()),
                })
            {
                return blocked(format!(
                    "A patch or reference in {} cannot follow it: {why}",
                    (self.name_of)(placed.layer)
                ));
            }
        }
        Ok(())
    }

    /// A target that names a version must still pick all that it did, though they move to different ones.
    fn check_aim(&mut self, follower: FollowerId) -> Attempt {
        let placed = &self.model[follower];
        let Some(target) = placed
            .follower
            .target
            .and_then(|spot| self.transaction.tree(spot)?.data(spot.node))
        else {
            return Ok(());
        };
        let selector = Selector::of_target(&target);
        let new_api = |resource: ResourceId| {
            self.routes
                .get(&resource)
                .map_or(&self.model[resource].object.api, |route| &route.to_api)
        };
        if placed.reached().all(|resource| selector.names(new_api(resource))) {
            return Ok(());
        }
        blocked(format!(
            "A target in {} picks objects that end up in different versions; split it.",
            (self.name_of)(placed.layer)
        ))
    }

    fn note_waking(&mut self, follower: FollowerId) {
        let placed = &self.model[follower];
        if !placed
            .picks
            .iter()
            .any(|pick| pick.fit == Fit::Ahead && self.routes.contains_key(&pick.resource))
        {
            return;
        }
        let news = format!(
            "A patch or reference in {} names the new version, and so starts to apply to it.",
            (self.name_of)(placed.layer)
        );
        // One that names its kind is what a killed run leaves, and was meant for this object either way.
        if placed.follower.selector.kind.is_some() {
            self.proposal.add_remark(news);
        } else {
            self.proposal.add_doubt(news);
        }
    }

    /// Migrating what the build gives today must give what it builds from the migrated files.
    fn check_build(&mut self, layer: LayerId, built: &Built) -> Attempt {
        let resource = &self.model[built.resource];
        // A build that fails today, or that deletes the object, has no meaning to keep.
        let Some(today) = built_today(self.model, built, Lists::Merged).filter(is_deployable) else {
            return Ok(());
        };
        let supplied = self.supplied.get(&built.resource).map_or(&[][..], Vec::as_slice);
        let Some(base) = migrated(self.target, &resource.data, supplied) else {
            return Ok(());
        };
        let name = || (self.name_of)(layer);
        let Some(expected) = migrated(self.target, &today, &[]) else {
            return blocked(format!("What {} makes of it cannot be converted.", name()));
        };
        if Lists::of(&resource.data) == Lists::Replaced && Lists::of(&base) == Lists::Merged {
            // Without images, the patch was written for a kustomize that merged.
            let replaced = built_today(self.model, built, Lists::Replaced).filter(has_images);
            if replaced.is_some_and(|replaced| simulate::first_difference(&replaced, &today).is_some()) {
                self.proposal.add_doubt(format!(
                    "kustomize 5 replaces the lists that {} patches while the object is on its old version, and merges \
                     them on the new one; compare the builds.",
                    name()
                ));
            }
        }
        self.keep_overlay_selector(built, &base)?;
        for _ in 0..=MAX_REPAIRS {
            let Some(actual) = self.built_afterwards(built, &base) else {
                break;
            };
            let Some(path) = simulate::first_difference(&expected, &actual) else {
                return Ok(());
            };
            let Some(repair) = self.repair(built, &path, &expected) else {
                return blocked(format!(
                    "In the build of {}, `{}` would change; convert the object and that kustomization's patches by hand.",
                    (self.name_of)(layer),
                    path.join(".")
                ));
            };
            self.amend(repair)?;
        }
        blocked(format!(
            "The patches of {} would no longer apply to it.",
            (self.name_of)(layer)
        ))
    }

    fn built_afterwards(&mut self, built: &Built, base: &Value) -> Option<Value> {
        let mut patches = HashMap::new();
        for follower in built.patches() {
            patches.insert(follower, self.current_patch(follower)?);
        }
        let drops_selector = |layer| self.dropped_selectors.contains(&(layer, built.resource));
        run_build(
            self.model,
            built,
            base.clone(),
            Lists::Merged,
            |follower| patches.get(&follower),
            drops_selector,
        )
    }

    /// A follower's patch as it has been converted so far.
    fn current_patch(&mut self, follower: FollowerId) -> Option<Value> {
        let old = self.model[follower].follower.patch.as_ref()?;
        let is_the_same =
            |data: &Value| data["kind"] == old.data["kind"] && data["metadata"]["name"] == old.data["metadata"]["name"];
        patch_data(self.transaction.tree(old.spot)?, old.spot.node)
            .into_iter()
            .find(is_the_same)
    }

    /// An overlay whose labels made the selector gave it those labels alone. Once the base has a selector they
    /// would be added to it, and a selector is immutable; so the overlay first takes the base's out.
    fn keep_overlay_selector(&mut self, built: &Built, base: &Value) -> Attempt {
        let model = self.model;
        let resource = &model[built.resource];
        let gains_selector = resource.data["spec"]["selector"].is_null() && !base["spec"]["selector"].is_null();
        let makes_selector = |layer: &LayerId| model[*layer].labels.iter().any(|label| label.is_in_selectors);
        let Some(layer) = built.transformers().find(makes_selector) else {
            return Ok(());
        };
        let is_namesake = |other: &Built| {
            let object = &model[other.resource].object;
            other.resource != built.resource
                && object.kind == resource.object.kind
                && object.name == resource.object.name
        };
        if gains_selector
            && resource.object.name.is_some()
            && let Some(root) = model[layer].root
            && !model.build_of(layer).iter().any(is_namesake)
            && self.dropped_selectors.insert((layer, built.resource))
        {
            self.amend(Amendment::DropSelector {
                root,
                resource: built.resource,
            })?;
        }
        Ok(())
    }

    /// Where a patch changes the parent of a field that the base has just gained, as `type: Recreate` does to a
    /// rollout default, the patch takes that field out again.
    fn repair(&mut self, built: &Built, path: &[String], expected: &Value) -> Option<Amendment<'c>> {
        let (key, parents) = path.split_last()?;
        let pointer = pointer_to(parents);
        let is_surplus = expected
            .pointer(&pointer)?
            .as_object()?
            .get(key)
            .is_none_or(Value::is_null);
        if !is_surplus || parents.last().is_some_and(|parent| parent == "matchLabels") {
            return None;
        }
        let below = format!("{pointer}/");
        let changes_parent = |patch: Value| match patch.as_array() {
            Some(operations) => operations
                .iter()
                .any(|operation| operation["path"].as_str().is_some_and(|path| path.starts_with(&below))),
            None => patch.pointer(&pointer).is_some(),
        };
        let follower = built
            .patches()
            .rfind(|follower| self.current_patch(*follower).is_some_and(changes_parent))?;
        let patch = self.model[follower].follower.body()?;
        Some(Amendment::Unset {
            patch,
            parents: parents.to_vec(),
            key: key.clone(),
        })
    }
}
