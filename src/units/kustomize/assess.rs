//! Works out which amendments a group's move calls for. Whether they are enough is for the proof to say.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use serde_json::Value;

use super::amend::{Amendment, Transaction, pointer_to};
use super::compare;
use super::files::KustomizeFiles;
use super::followers::patch_data;
use super::groups::{Group, ObjectInLayer};
use super::layer::Reach;
use super::model::{BuiltObject, Fit, FollowerId, LayerId, Model, ResourceId};
use super::run::Run;
use super::selector::Selector;
use super::simulate::Lists;
use super::supplied::{Supplied, is_deployable};
use crate::diagnostic::{FileId, Proposal};
use crate::rules::convert::{Attempt, Blocked, Conversion, Route, blocked, migrated};
use crate::settings::Target;

/// Containers left with no image were never deployed.
fn has_images(workload: &Value) -> bool {
    let containers = workload["spec"]["template"]["spec"]["containers"].as_array();
    workload.to_string().contains("\"image\":")
        && containers.is_none_or(|all| all.iter().all(|one| one["image"].is_string()))
}

/// Tries one group's move out.
pub struct Assessor<'a, 'c, 't> {
    pub model: &'a Model,
    pub target: Target<'c>,
    pub routes: &'a BTreeMap<ResourceId, Route<'c>>,
    pub supplied: &'a Supplied,
    pub files: &'a KustomizeFiles<'a>,
    pub transaction: Transaction<'a, 't>,
    /// What there is to say of the move.
    pub proposal: Proposal,
    /// Those that have been made in the transaction, in order.
    pub amendments: Vec<Amendment<'c>>,
    /// The layers that take a resource's new selector out again.
    pub dropped_selectors: HashSet<(LayerId, ResourceId)>,
}

impl<'a, 'c> Assessor<'a, 'c, '_> {
    /// Converts the group's followers along its resources' routes, and makes up for what the bases gain.
    pub fn assess(&mut self, group: &Group) -> Attempt {
        if self.routes.values().any(|route| !route.has_successor()) {
            let mut followers = group.followers.iter().map(|id| &self.model[*id]);
            if let Some(placed) = followers.find(|placed| placed.follower.selector.kind.is_some()) {
                let name = self.name_of(placed.layer);
                return blocked(format!("A patch in {name} picks it, and must go with it."));
            }
        }
        for &follower in &group.followers {
            self.convert(follower)?;
            self.check_aim(follower)?;
            self.note_waking(follower);
        }
        let mut seen = HashSet::new();
        for ObjectInLayer { layer, built } in &group.builds {
            let Some(route) = self.route(built.resource) else {
                continue;
            };
            self.check_addon(self.model[*layer].file, route)?;
            if !built.steps.is_empty() && seen.insert((built.resource, &built.steps)) {
                self.adapt_build(*layer, built)?;
            }
        }
        Ok(())
    }

    fn name_of(&self, layer: LayerId) -> String {
        self.files.name(self.model[layer].file)
    }

    /// `None` if the resource stays on its version.
    fn route(&self, resource: ResourceId) -> Option<&'a Route<'c>> {
        self.routes.get(&resource).filter(|route| route.has_successor())
    }

    /// A base and its overlays may be for different releases of an add-on.
    fn check_addon(&self, file: FileId, route: &Route) -> Attempt {
        let pass = route.from.pass;
        let settings = &self.files.sources[file.0].profile.settings;
        if pass.is_kubernetes() || settings.serves(self.target.catalog, pass, &route.to_api, &route.to_kind) {
            return Ok(());
        }
        blocked(format!(
            "{} is for a release of {} that does not serve {}.",
            self.files.name(file),
            pass.product,
            route.to_api
        ))
    }

    fn amend(&mut self, amendment: Amendment<'c>) -> Attempt {
        // What a patch's conversion remarks on is the same as for the object, which says it itself.
        let mut remarks = Proposal::safe();
        self.transaction
            .amend(self.model, self.target, &amendment, &mut remarks)?;
        self.proposal.take_doubts_of(remarks);
        self.amendments.push(amendment);
        Ok(())
    }

    /// Converts a follower once for each version and kind among the moving resources that it picks.
    fn convert(&mut self, follower: FollowerId) -> Attempt {
        let placed = &self.model[follower];
        let mut done = HashSet::new();
        for resource in placed.reached() {
            let object = &self.model[resource].object;
            let Some(route) = self.route(resource) else {
                continue;
            };
            if !done.insert((&object.api, &object.kind)) {
                continue;
            }
            let outcome = self.amend(Amendment::Convert {
                follower,
                resource,
                conversion: Conversion::Move(route.clone()),
            });
            if let Err(Blocked(why)) = outcome {
                let name = self.name_of(placed.layer);
                return blocked(format!("A patch or reference in {name} cannot follow it: {why}"));
            }
            if self.model[placed.layer].may_be_foreign && placed.follower.depends_on_version() {
                self.proposal.add_doubt(format!(
                    "The fix changes a patch in {}, which names another repository; make sure that it deploys this folder.",
                    self.name_of(placed.layer)
                ));
            }
            if self.model[placed.layer].is_pinned && placed.follower.depends_on_version() {
                self.proposal.add_doubt(format!(
                    "{} patches it at a fixed revision, which must then be moved to one that has this fix.",
                    self.name_of(placed.layer)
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
            self.route(resource)
                .map_or(&self.model[resource].object.api, |route| &route.to_api)
        };
        if placed.reached().all(|resource| selector.names(new_api(resource))) {
            return Ok(());
        }
        blocked(format!(
            "A target in {} picks objects that end up in different versions; split it.",
            self.name_of(placed.layer)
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
            self.name_of(placed.layer)
        );
        // One that names its kind is what a killed run leaves, and was meant for this object either way.
        if placed.follower.selector.kind.is_some() {
            self.proposal.add_remark(news);
        } else {
            self.proposal.add_doubt(news);
        }
    }

    /// Makes the amendments that keep what the converted base gains out of a build that did not have it.
    fn adapt_build(&mut self, layer: LayerId, built: &BuiltObject) -> Attempt {
        let model = self.model;
        let old_base = &model[built.resource].data;
        // A replacement cannot be amended, and the model has only its old paths.
        let built = &built.without(|id| model[id].follower.patch.is_none());
        let is_patched = built.followers().next().is_some();
        let selector_maker = self.selector_maker(built);
        if !is_patched && selector_maker.is_none() {
            return Ok(());
        }
        let Some(today) = Run::of(model, built).today().filter(is_deployable) else {
            return Ok(());
        };
        let Some(base) = migrated(self.target, old_base, self.supplied.keys(built.resource)) else {
            return Ok(());
        };
        let selector_dropper = selector_maker.filter(|_| !base["spec"]["selector"].is_null());
        if let Some(layer) = selector_dropper {
            self.drop_selector(layer, built.resource)?;
        }
        if !is_patched {
            return Ok(());
        }
        if Lists::of(old_base) == Lists::Replaced && Lists::of(&base) == Lists::Merged {
            self.note_merging(layer, built, &today);
        }
        let amended: Vec<(FollowerId, Value)> = built
            .followers()
            .filter_map(|follower| Some((follower, self.amended_patch(follower)?)))
            .collect();
        let run = Run {
            amended: &amended,
            selector_dropper,
            ..Run::of(model, built)
        };
        let actual = run.on(base).ok().and_then(|outcome| outcome.object);
        let Some((expected, actual)) = migrated(self.target, &today, &[]).zip(actual) else {
            return Ok(());
        };
        for path in compare::differences(&expected, &actual) {
            if let Some(amendment) = unsetting(&path, &expected, &amended) {
                self.amend(amendment)?;
            }
        }
        Ok(())
    }

    fn note_merging(&mut self, layer: LayerId, built: &BuiltObject, merged: &Value) {
        let run = Run {
            lists: Lists::Replaced,
            ..Run::of(self.model, built)
        };
        // Without images, the patch was written for a kustomize that merged.
        let replaced = run.today().filter(has_images);
        if replaced.is_some_and(|replaced| !compare::differences(&replaced, merged).is_empty()) {
            self.proposal.add_doubt(format!(
                "kustomize 5 replaces the lists that {} patches while the object is on its old version, and merges \
                 them on the new one; compare the builds.",
                self.name_of(layer)
            ));
        }
    }

    /// A follower's patch as it has been converted so far.
    fn amended_patch(&mut self, follower: FollowerId) -> Option<Value> {
        let old = self.model[follower].follower.patch.as_ref()?;
        let patches = patch_data(self.transaction.tree(old.spot)?, old.spot.node)?;
        patches.into_iter().nth(old.number)
    }

    /// The layer whose labels give a resource its selector, if a patch there can pick that resource alone.
    fn selector_maker(&self, built: &BuiltObject) -> Option<LayerId> {
        let model = self.model;
        let resource = &model[built.resource];
        if !resource.data["spec"]["selector"].is_null() || !resource.data["spec"]["template"].is_object() {
            return None;
        }
        let makes_selector = |layer: &LayerId| model[*layer].labels.iter().any(|label| label.reach == Reach::Selectors);
        let layer = built.transformers().find(makes_selector)?;
        let is_namesake = |other: &BuiltObject| {
            let object = &model[other.resource].object;
            other.resource != built.resource
                && object.kind == resource.object.kind
                && object.name == resource.object.name
        };
        // A killed run may have written the patch already.
        if built
            .followers()
            .any(|id| model[id].layer == layer && model[id].follower.only_drops_selector())
        {
            return None;
        }
        let can_be_picked = resource.object.name.is_some() && !model.build_of(layer).iter().any(is_namesake);
        can_be_picked.then_some(layer)
    }

    /// An overlay whose labels made the selector gave it those labels alone. Once the base has a selector they
    /// would be added to it, and a selector is immutable; so the overlay first takes the base's out.
    fn drop_selector(&mut self, layer: LayerId, resource: ResourceId) -> Attempt {
        let is_new = self.dropped_selectors.insert((layer, resource));
        match self.model[layer].root {
            Some(root) if is_new => self.amend(Amendment::DropSelector { root, resource }),
            _ => Ok(()),
        }
    }
}

/// Where a patch changes the parent of a field that the base has just gained, as `type: Recreate` does to a rollout
/// default, the patch takes that field out again.
fn unsetting<'c>(path: &[String], expected: &Value, patches: &[(FollowerId, Value)]) -> Option<Amendment<'c>> {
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
    let changes_parent = |patch: &Value| match patch.as_array() {
        Some(operations) => operations
            .iter()
            .any(|operation| operation["path"].as_str().is_some_and(|path| path.starts_with(&below))),
        None => patch.pointer(&pointer).is_some(),
    };
    let (follower, _) = patches.iter().rfind(|(_, patch)| changes_parent(patch))?;
    Some(Amendment::Unset {
        follower: *follower,
        parents: parents.to_vec(),
        key: key.clone(),
    })
}
