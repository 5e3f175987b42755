//! Patches and references that need a change although no object of theirs is about to move.

use hashbrown::HashSet;
use serde_json::Value;

use super::amend::Transaction;
use super::effect::Effect;
use super::files::KustomizeFiles;
use super::model::{BuildStep, Fit, FollowerId, FollowerInLayer, Model, Pick, Resource, ResourceId};
use super::run::Run;
use super::selector::{Aim, text_of};
use crate::diagnostic::{FileId, Finding, Proposal, Site};
use crate::rules::convert::{Conversion, Patch, Route, settle, unseen_route};
use crate::rules::patch;
use crate::settings::Target;
use crate::units::store::Store;

pub struct StrayFollower<'m, 'x, 't> {
    pub model: &'m Model,
    pub target: Target<'m>,
    pub placed: &'m FollowerInLayer,
    pub transaction: &'m mut Transaction<'x, 't>,
}

/// Whether an object has the map that holds the last key of a field spec's path. A list is taken to have it.
fn has_parent_of(object: &Value, path: &str) -> bool {
    let parents = path.rsplit_once('/').map_or("", |(parents, _)| parents);
    let mut keys = parents.split_terminator('/').map(|key| key.trim_end_matches("[]"));
    keys.try_fold(
        object,
        |value, key| if value.is_array() { Some(value) } else { value.get(key) },
    )
    .is_some()
}

/// The replacements that give an object a version which the target no longer serves, each with its finding.
pub fn old_versions_written(files: &KustomizeFiles, model: &Model, store: &Store) -> Vec<(FileId, Finding)> {
    let mut told = HashSet::new();
    let mut findings = Vec::new();
    for (_, built) in model.objects() {
        // Only the last one counts.
        let written = built.steps.iter().rev().find_map(|step| {
            let BuildStep::Replace(id, value) = *step else {
                return None;
            };
            let Effect::Replaces(replacement) = &model[id].follower.effect else {
                return None;
            };
            (replacement.piece.is_none() && replacement.paths.iter().any(|path| path == "apiVersion"))
                .then_some((id, value))
        });
        let Some((id, value)) = written else { continue };
        let (entry, object) = (model[id].follower.entry, &model[built.resource].object);
        if let Some(api) = model[value].as_str().filter(|api| *api != object.api)
            && let Some(route) = Route::find(files.target(entry.file()), api, &object.kind)
            && files.is_wanted(entry.file())
            && told.insert(id)
        {
            findings.push((entry.file(), patch::unseen(entry.site(store), &route, &object.kind)));
        }
    }
    findings
}

/// The patches for an old version whose layer applies the same patch to each of their objects on the new one. Such a
/// layer suits a base on either version.
pub fn idle_twins(model: &Model) -> HashSet<FollowerId> {
    let is_idle = |placed: &FollowerInLayer| {
        placed.follower.selector.aim == Aim::Target && !placed.picks.is_empty() && placed.reached().next().is_none()
    };
    if !model.followers.iter().any(is_idle) {
        return HashSet::new();
    }
    let patches = || (0..).map(FollowerId).zip(&model.followers);
    let with_data = || patches().filter_map(|(id, placed)| Some((id, placed, placed.follower.data()?)));
    let mut applied = HashSet::new();
    for (_, placed, data) in with_data() {
        let hits = placed.picks.iter().filter(|pick| pick.fit == Fit::Hit);
        applied.extend(hits.map(|pick| (placed.layer, pick.resource, data)));
    }
    let twins = with_data().filter(|(_, placed, data)| {
        let is_applied = |pick: &Pick| applied.contains(&(placed.layer, pick.resource, *data));
        is_idle(placed) && placed.picks.iter().all(is_applied)
    });
    twins.map(|(id, ..)| id).collect()
}

impl StrayFollower<'_, '_, '_> {
    /// Mends the follower in the transaction, if it needs that, and says why.
    pub fn mend(&mut self, site: impl FnOnce() -> Site) -> Option<(Finding, Proposal)> {
        if self.placed.follower.is_unread && self.placed.follower.selector.version.is_none() {
            return None;
        }
        if self.placed.picks.is_empty() {
            return self.unseen(site);
        }
        let wanted = if self.placed.reached().next().is_some() {
            Fit::Hit
        } else {
            Fit::Behind
        };
        let stays = |pick: &&Pick| {
            let Resource {
                object, has_history, ..
            } = &self.model[pick.resource];
            pick.fit == wanted && *has_history && Route::find(self.target, &object.api, &object.kind).is_none()
        };
        let pick = self.placed.picks.iter().find(stays)?;
        self.left_behind(*pick, site)
    }

    /// A follower of an object that has moved without it.
    fn left_behind(&mut self, pick: Pick, site: impl FnOnce() -> Site) -> Option<(Finding, Proposal)> {
        let resource = &self.model[pick.resource];
        let (catalog, object) = (self.target.catalog, &resource.object);
        let mut route = None;
        if pick.fit == Fit::Behind {
            let predecessors = catalog.predecessors(&object.api, &object.kind);
            let named = predecessors
                .iter()
                .rfind(|earlier| self.placed.follower.selector.names(&earlier.entry.api));
            route = named.and_then(|earlier| Route::between(catalog, &earlier.entry.api, &object.kind, &object.api));
        }
        let conversion = route.map_or_else(
            || Conversion::Finish {
                api: object.api.clone(),
            },
            Conversion::Move,
        );
        let proposal = self.convert(&Patch {
            target: self.target,
            conversion: &conversion,
            kind: &object.kind,
            base: Some(&resource.data),
        });
        let finding = match &conversion {
            Conversion::Move(route) => patch::left_behind(site(), &route.from.entry.api, object),
            Conversion::Finish { .. } if self.transaction.changed().is_empty() => return None,
            // It may be dead: a field spec passes by an object that lacks its field.
            Conversion::Finish { .. }
                if self.placed.follower.selector.aim == Aim::Field && !self.has_new_field(pick) =>
            {
                return None;
            }
            Conversion::Finish { .. } => patch::has_old_fields(site(), object),
        };
        Some((finding, proposal.unsafe_because("Mending it changes what is deployed.")))
    }

    /// Whether some build of a resource has the field at which a field spec now points.
    fn has_new_field(&mut self, pick: Pick) -> bool {
        let (model, follower) = (self.model, &self.placed.follower);
        let Some(tree) = self.transaction.tree(follower.target.unwrap_or(follower.entry)) else {
            return true;
        };
        let paths: Vec<&str> = follower.paths.iter().filter_map(|path| tree.str(path.node)).collect();
        let reached: HashSet<ResourceId> = self.placed.reached().chain([pick.resource]).collect();
        let mut builds = model.objects().filter(|(_, built)| reached.contains(&built.resource));
        builds.any(|(_, built)| {
            let outcome = Run::of(model, &built.steps).on(&model[built.resource].data);
            let object = outcome.ok().and_then(|outcome| outcome.object);
            object.is_none_or(|object| paths.iter().any(|path| has_parent_of(&object, path)))
        })
    }

    /// A follower that picks nothing here: its base is remote or missing, or it is dead.
    fn unseen(&mut self, site: impl FnOnce() -> Site) -> Option<(Finding, Proposal)> {
        let selector = &self.placed.follower.selector;
        let kind = text_of(&selector.kind)?;
        let route = unseen_route(self.target, text_of(&selector.group), text_of(&selector.version), kind)?;
        if self
            .placed
            .follower
            .data()
            .is_some_and(|data| patch::moves_object(self.target, data, &route))
        {
            return None;
        }
        let names_version = selector.version.is_some();
        let conversion = Conversion::for_unseen(&route, names_version);
        let proposal = self.convert(&Patch {
            target: self.target,
            conversion: &conversion,
            kind,
            base: None,
        });
        if let Some(target) = self.placed.follower.target
            && let Some(tree) = self.transaction.tree(target)
        {
            // A target that names only the old group must follow too.
            Patch {
                target: self.target,
                conversion: &Conversion::Move(route.clone()),
                kind,
                base: None,
            }
            .retarget(tree, target.node);
        }
        if !names_version && self.transaction.changed().is_empty() {
            return None;
        }
        Some((
            patch::unseen(site(), &route, kind),
            proposal.holding_from(route.holds_from).unsafe_because(patch::UNPROVED),
        ))
    }

    fn convert(&mut self, patch: &Patch) -> Proposal {
        let mut proposal = Proposal::safe();
        let outcome = self.transaction.convert(&self.placed.follower, patch, &mut proposal);
        settle(outcome, proposal)
    }
}
