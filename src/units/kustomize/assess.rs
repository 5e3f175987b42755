//! Works out which amendments a group's move calls for. Whether they are enough is for the proof to say.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hashbrown::{HashMap, HashSet};
use serde_json::Value;

use super::adapt::Adapter;
use super::amend::{Amendment, Change, Transaction};
use super::files::{KustomizeFiles, ObjectName};
use super::groups::{Group, ObjectInLayer, Passer};
use super::kinds::{is_workload_kind, key_followed_from_v1};
use super::model::{BuiltObject, Fit, FollowerId, LayerId, Model, ResourceId};
use super::reader::folder_of;
use super::run::{Run, today};
use super::selector::Selector;
use crate::diagnostic::{FileId, LENIENT_WORKLOAD_VERSIONS, Proposal};
use crate::rules::convert::{Attempt, Blocked, Conversion, Route, blocked, has_new_fields};
use crate::rules::{KUBECTL_WITH_KUSTOMIZE_4, label_may_change};
use crate::settings::Target;
use crate::syntax::yaml::Tree;

/// What is worked out once for all the groups of a tree.
#[derive(Default)]
pub struct Answers {
    /// By folder.
    staged: HashMap<PathBuf, HashSet<ObjectName>>,
    /// Whether a follower that picks nothing would change with an object of some version.
    would_change: HashMap<(FollowerId, String), bool>,
    /// Whether some file holds a key.
    is_mentioned: HashMap<&'static str, bool>,
}

/// Tries one group's move out.
pub struct Assessor<'a, 'c, 't> {
    pub model: &'a Model,
    pub target: Target<'c>,
    pub routes: &'a BTreeMap<ResourceId, Route<'c>>,
    pub adapter: Adapter<'a>,
    pub answers: &'a mut Answers,
    pub files: &'a KustomizeFiles<'a>,
    pub transaction: Transaction<'a, 't>,
    /// What there is to say of the move.
    pub proposal: Proposal,
    /// Those that have been made in the transaction, in order.
    pub amendments: Vec<Amendment<'c>>,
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
        self.note_passing(&group.passers);
        let mut seen = HashSet::new();
        for ObjectInLayer { layer, built } in &group.builds {
            let Some(route) = self.route(built.resource) else {
                continue;
            };
            self.check_addon(self.model[*layer].file, route)?;
            if !built.steps.is_empty() && seen.insert((built.resource, &built.steps)) {
                self.note_new_references(*layer, built);
                self.note_own_schema(*layer, built);
                self.note_early_fields(*layer, built, route);
                self.note_failing_strategy(*layer, built);
                self.note_changing_selector(*layer, built, route);
                self.adapt_build(built)?;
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

    fn make(&mut self, change: Change<'c>) -> Attempt {
        let amendment = Amendment::from(change);
        // What a patch's conversion remarks on is the same as for the object, which says it itself.
        let mut remarks = Proposal::safe();
        self.transaction
            .amend(self.model, self.target, &amendment, &mut remarks)?;
        self.proposal.take_doubts_of(remarks);
        self.amendments.push(amendment);
        Ok(())
    }

    fn amend(&mut self, change: Change<'c>) -> Attempt {
        let placed = change.follower().map(|id| &self.model[id]);
        let Some(placed) = placed.filter(|placed| placed.may_pick_unseen) else {
            return self.make(change);
        };
        let before = self.transaction.progress(&placed.follower);
        self.make(change)?;
        if self.transaction.progress(&placed.follower) != before {
            self.proposal.add_doubt(format!(
                "The fix changes a patch or reference in {}, which may also pick objects that are not here to be read.",
                self.name_of(placed.layer)
            ));
        }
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
            let outcome = self.amend(Change::Convert {
                follower,
                resource,
                conversion: Conversion::Move(route.clone()),
            });
            if let Err(Blocked(why)) = outcome {
                let name = self.name_of(placed.layer);
                return blocked(format!("A patch or reference in {name} cannot follow it: {why}"));
            }
            let mut selectors = placed.follower.rejects.iter().chain([&placed.follower.selector]);
            if let Some(variable) = selectors.find_map(|selector| selector.variable_that_must_follow(route)) {
                self.proposal.add_doubt(format!(
                    "A patch or reference in {} may pick it by `{variable}`; change that value together with it.",
                    self.name_of(placed.layer)
                ));
            }
            if self.model[placed.layer].may_be_foreign && placed.follower.depends_on_version() {
                self.proposal.add_doubt(format!(
                    "The fix changes a patch in {}, which names another repository; make sure that it deploys this folder.",
                    self.name_of(placed.layer)
                ));
            }
            if self.model[placed.layer].is_pinned && placed.follower.depends_on_version() {
                self.proposal.add_doubt(format!(
                    "{} patches it at a revision of its own, which must then be moved to one that has this fix.",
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
        let selector = Selector::read(&target, placed.follower.selector.aim);
        let new_api = |resource: ResourceId| {
            self.route(resource)
                .map_or(&self.model[resource].object.api, |route| &route.to_api)
        };
        if placed.reached().all(|resource| selector.names(new_api(resource))) {
            return Ok(());
        }
        if placed.reached().map(new_api).collect::<HashSet<_>>().len() == 1 {
            return blocked(format!(
                "A target in {} has a pattern that the new version does not match; take its group and version out.",
                self.name_of(placed.layer)
            ));
        }
        blocked(format!(
            "A target in {} picks objects that end up in different versions; split it.",
            self.name_of(placed.layer)
        ))
    }

    /// A follower that names the new version passes the object by today.
    fn note_waking(&mut self, follower: FollowerId) {
        let placed = &self.model[follower];
        let ahead = placed.picks.iter().filter(|pick| pick.fit == Fit::Ahead);
        let woken: HashSet<ResourceId> = ahead
            .map(|pick| pick.resource)
            .filter(|id| self.routes.contains_key(id))
            .collect();
        if woken.is_empty() {
            return;
        }
        let news = format!(
            "A patch or reference in {} names the new version, and so starts to apply to it.",
            self.name_of(placed.layer)
        );
        // A build that fails has no meaning to keep, and neither has one that a killed run left half changed.
        if placed.follower.selector.aim.must_hit() || woken.into_iter().all(|id| self.was_about_to_move(id)) {
            self.proposal.add_remark(news);
        } else {
            self.proposal.add_doubt(news);
        }
    }

    /// Whether a run that was killed had staged a resource on its new version. Objects are renamed into place last.
    fn was_about_to_move(&mut self, id: ResourceId) -> bool {
        let (files, resource) = (self.files, &self.model[id]);
        let Some(route) = self.route(id) else {
            return false;
        };
        let folder = folder_of(&files.sources[resource.spot.file().0].path);
        let staged = self.answers.staged.entry(folder.to_owned());
        staged
            .or_insert_with(|| files.staged_objects(folder))
            .contains(&ObjectName {
                api: route.to_api.clone(),
                kind: route.to_kind.clone(),
                name: resource.object.name.clone(),
            })
    }

    /// A follower that picks nothing may be meant for a resource in a way that kubelift does not see.
    fn note_passing(&mut self, passers: &[Passer]) {
        if let Some(passer) = passers.iter().find(|passer| self.would_change(passer)) {
            self.proposal.add_doubt(format!(
                "A patch or reference in {} is written for its kind and version, and picks nothing; make sure that it \
                 is not meant for this object.",
                self.name_of(self.model[passer.follower].layer)
            ));
        }
    }

    fn would_change(&mut self, &Passer { follower, resource }: &Passer) -> bool {
        let Some(route) = self.route(resource) else {
            return false;
        };
        let known = self.answers.would_change.entry((follower, route.old_api().to_owned()));
        *known.or_insert_with(|| {
            let conversion = Conversion::Move(route.clone());
            let amendment = Change::Convert {
                follower,
                resource,
                conversion,
            }
            .into();
            let mut trial = self.transaction.nested();
            let outcome = trial.amend(self.model, self.target, &amendment, &mut Proposal::safe());
            let changes = outcome.is_err() || !trial.changed().is_empty();
            trial.roll_back();
            changes
        })
    }

    fn note_new_references(&mut self, layer: LayerId, built: &BuiltObject) {
        let Some(key) = key_followed_from_v1(&self.model[built.resource].object.kind).filter(|_| built.is_renamed)
        else {
            return;
        };
        let is_mentioned = || self.files.sources.iter().any(|source| source.text().contains(key));
        if *self.answers.is_mentioned.entry(key).or_insert_with(is_mentioned) {
            self.proposal.add_doubt(format!(
                "{} renames it, and only on v1 does kustomize write the new name into each `{key}`.",
                self.name_of(layer)
            ));
        }
    }

    /// A server drops the fields of the new version that a patch sets, until the object moves.
    fn note_early_fields(&mut self, layer: LayerId, built: &BuiltObject, route: &Route) {
        let model = self.model;
        if route.keeps_fields() || built.followers().all(|id| model[id].follower.patch.is_none()) {
            return;
        }
        let has_them = |object: &Value| {
            Tree::parse("").is_ok_and(|mut tree| {
                let node = tree.build(object);
                has_new_fields(route, &tree, node)
            })
        };
        let base = &model[built.resource].data;
        // A build that fails has no meaning to keep, and one that sets the version itself means those fields.
        let outcome = Run::of(model, &built.steps)
            .on(base)
            .ok()
            .filter(|outcome| outcome.failures == 0);
        let today = outcome
            .and_then(|outcome| outcome.object)
            .filter(|today| today["apiVersion"] == base["apiVersion"]);
        if today.is_some_and(|today| has_them(&today)) && !has_them(base) && !self.was_about_to_move(built.resource) {
            self.proposal.add_doubt(format!(
                "A patch in the build of {} sets fields that only the new version has, and that start to count.",
                self.name_of(layer)
            ));
        }
    }

    /// A patch that fails for want of a strategy starts to apply once the old default is written out.
    fn note_failing_strategy(&mut self, layer: LayerId, built: &BuiltObject) {
        let model = self.model;
        let base = &model[built.resource].data;
        let lacks_parent = |operation: &Value| {
            let path = operation["path"].as_str().unwrap_or_default();
            let is_below = |key: &&str| base["spec"][*key].is_null() && path.starts_with(&format!("/spec/{key}/"));
            operation["op"] != "remove" && ["strategy", "updateStrategy"].iter().any(is_below)
        };
        let patches = built.followers().filter_map(|id| model[id].follower.data()?.as_array());
        let fails = || {
            Run::of(model, &built.steps)
                .on(base)
                .is_ok_and(|outcome| outcome.failures > 0)
        };
        if patches.flatten().any(lacks_parent) && fails() {
            self.proposal.add_doubt(format!(
                "A patch in the build of {} fails today, and may start to apply beside the old default; mend it first.",
                self.name_of(layer)
            ));
        }
    }

    /// The old versions let a selector change, so a build may put the number of a release into it.
    fn note_changing_selector(&mut self, layer: LayerId, built: &BuiltObject, route: &Route) {
        if !LENIENT_WORKLOAD_VERSIONS.contains(&route.old_api()) || !is_workload_kind(route.kind) {
            return;
        }
        let Some(object) = today(self.model, built) else { return };
        let labels = ["/spec/selector/matchLabels", "/spec/template/metadata/labels"]
            .into_iter()
            .find_map(|pointer| object.pointer(pointer)?.as_object());
        let name = object["metadata"]["name"].as_str().unwrap_or_default();
        let own = &self.model[built.resource].data["spec"]["template"]["metadata"]["labels"];
        let mut added = labels.into_iter().flatten().filter(|(key, value)| own[key] != **value);
        let may_change =
            |(key, value): &(&String, &Value)| value.as_str().is_some_and(|value| label_may_change(key, value, name));
        if let Some((key, _)) = added.find(may_change) {
            self.proposal.add_doubt(format!(
                "The build of {} puts `{key}` into its selector. That may change from one release to the next, and on \
                 apps/v1 a selector is immutable: take that label out of the selector first.",
                self.name_of(layer)
            ));
        }
    }

    fn note_own_schema(&mut self, layer: LayerId, built: &BuiltObject) {
        let model = self.model;
        let mut layers = built.followers().map(|id| model[id].layer).chain([layer]);
        if built.followers().any(|id| model[id].follower.merges_list())
            && let Some(layer) = layers.find(|layer| model[*layer].has_own_schema)
        {
            self.proposal.add_doubt(format!(
                "The `openapi` of {} says which of its lists are merged, version by version; compare the builds.",
                self.name_of(layer)
            ));
        }
    }

    /// A kubectl that suits a server with the old version has kustomize 2.
    fn note_old_kustomize(&mut self, built: &BuiltObject, change: &Change) {
        let there = match change {
            Change::KeepReplacing { .. } => "merges the list today: leave `$patch: replace` out there",
            Change::DropSelector { .. } => "may not read the entry of `patches` that the fix adds",
            _ => return,
        };
        let path = &self.files.sources[self.model[built.resource].spot.file().0].path;
        let is_cluster_old = self
            .target
            .settings
            .from
            .is_some_and(|from| from < KUBECTL_WITH_KUSTOMIZE_4);
        let of_script = self.files.outside.and_then(|outside| outside.old_builder(path));
        if let Some(builder) = of_script.or(is_cluster_old.then_some("The kubectl of this cluster")) {
            self.proposal
                .add_doubt(format!("{builder} may build with a kustomize before 4, which {there}."));
        }
    }

    fn adapt_build(&mut self, built: &BuiltObject) -> Attempt {
        for change in self.adapter.changes_of_shape(built) {
            if let Change::KeepReplacing { path, .. } = &change {
                self.proposal.add_remark(format!(
                    "kustomize 5 puts a patch's `{}` in place of the object's on the old version, so the patch now \
                     says `$patch: replace`; take that out where merging was meant.",
                    path.last().map_or("", String::as_str),
                ));
                if let Some(script) = self.files.outside.and_then(|outside| outside.expander()) {
                    self.proposal
                        .add_doubt(format!("The `envsubst` in {script} may take `$patch` for a variable."));
                }
            }
            self.note_old_kustomize(built, &change);
            self.amend(change)?;
        }
        for change in self.adapter.changes_of_defaults(built, &mut self.transaction) {
            self.note_old_kustomize(built, &change);
            self.amend(change)?;
        }
        Ok(())
    }
}
