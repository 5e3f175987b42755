//! What each group's move takes, worked out before any rule runs.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::adapt::Adapter;
use super::amend::{Amendment, Transaction};
use super::assess::{Answers, Assessor};
use super::files::KustomizeFiles;
use super::groups::{Group, groups};
use super::model::{BuiltObject, LayerId, Model, ResourceId};
use super::supplied::{Supplied, Suppliers};
use super::twins::twins;
use crate::diagnostic::{DiagnosticId, FileId, Objections, Position, Proposal};
use crate::rules::convert::{Attempt, Blocked, Route, blocked};
use crate::rules::{half_migrated, patch};
use crate::units::document::OpenDocuments;
use crate::units::store::Store;

/// A group that somebody asked about, and that the target has something against.
pub struct Move<'c> {
    /// Where each of its moving resources names its version.
    pub members: Vec<Position>,
    /// What must change with them.
    pub amendments: Vec<Amendment<'c>>,
    /// The file whose settings hold for those.
    pub file: FileId,
}

#[derive(Default)]
pub struct Moves<'c> {
    pub moves: Vec<Move<'c>>,
    /// What the followers have to say against the rules' proposals.
    pub objections: Objections,
    pub supplied: Supplied,
}

impl Moves<'_> {
    pub fn members(&self) -> impl Iterator<Item = &Position> {
        self.moves.iter().flat_map(|planned| &planned.members)
    }
}

struct Planner<'p, 'c> {
    files: &'c KustomizeFiles<'c>,
    store: &'p Store,
    model: &'p Model,
    /// Each move is tried out here, and taken back.
    scratch: OpenDocuments<'p>,
    answers: Answers,
    twins: HashMap<ResourceId, LayerId>,
    moves: Moves<'c>,
}

pub fn plan<'c>(files: &'c KustomizeFiles<'c>, store: &Store, model: &Model) -> Moves<'c> {
    let mut planner = Planner {
        files,
        store,
        model,
        scratch: OpenDocuments::new(store),
        answers: Answers::default(),
        twins: HashMap::new(),
        moves: Moves::default(),
    };
    let groups = groups(model);
    let routes: Vec<_> = groups.iter().map(|group| planner.routes(group)).collect();
    let destinations = routes.iter().flatten().map(|(id, route)| (*id, route.to_api.clone()));
    planner.twins = twins(model, &destinations.collect());
    for (group, routes) in groups.iter().zip(&routes) {
        planner.note_supplied(group, routes);
        planner.plan_move(group, routes);
    }
    planner.moves
}

impl<'c> Planner<'_, 'c> {
    fn routes(&self, group: &Group) -> BTreeMap<ResourceId, Route<'c>> {
        let route_of = |id: &ResourceId| {
            let resource = Some(&self.model[*id]).filter(|resource| resource.has_history)?;
            let target = self.files.target(resource.spot.file());
            Some((*id, Route::find(target, &resource.object.api, &resource.object.kind)?))
        };
        group.resources.iter().filter_map(route_of).collect()
    }

    fn note_supplied(&mut self, group: &Group, routes: &BTreeMap<ResourceId, Route>) {
        let mut builds: BTreeMap<ResourceId, Vec<&BuiltObject>> = BTreeMap::new();
        for build in group
            .builds
            .iter()
            .filter(|build| self.model[build.built.resource].has_history)
        {
            builds.entry(build.built.resource).or_default().push(build.built);
        }
        for (resource, builds) in builds {
            let suppliers = if routes.contains_key(&resource) {
                Suppliers::All
            } else {
                Suppliers::Any
            };
            let path = &self.files.sources[self.model[resource].spot.file().0].path;
            let is_applied_alone = || self.files.outside.is_some_and(|outside| outside.is_applied_alone(path));
            self.moves
                .supplied
                .note(self.model, resource, &builds, suppliers, is_applied_alone);
        }
    }

    fn plan_move(&mut self, group: &Group, routes: &BTreeMap<ResourceId, Route<'c>>) {
        let (files, model) = (self.files, self.model);
        let Some(file) = routes.keys().map(|resource| model[*resource].spot.file()).next() else {
            return;
        };
        let mut assessor = Assessor {
            model,
            target: files.target(file),
            routes,
            adapter: Adapter::new(model, files.target(file), &self.moves.supplied),
            answers: &mut self.answers,
            files,
            transaction: Transaction::new(&mut self.scratch),
            proposal: Proposal::safe(),
            amendments: Vec::new(),
        };
        let outcome = assessor.assess(group);
        let Assessor {
            transaction,
            mut proposal,
            mut amendments,
            ..
        } = assessor;
        let changed = transaction.changed();
        transaction.roll_back();
        let members: Vec<Position> = routes.keys().map(|resource| model[*resource].version).collect();
        if !members
            .iter()
            .chain(&changed)
            .any(|position| files.is_wanted(position.file))
        {
            return;
        }
        if let Err(Blocked(why)) = outcome.and_then(|()| self.check_changeable(group, &changed)) {
            proposal = Proposal::safe().manual_because(why);
        }
        if let Some(build) = group
            .builds
            .iter()
            .find(|build| build.built.is_fetched && !changed.is_empty())
        {
            proposal.add_doubt(format!(
                "{} may patch it, and takes it from this repository's URL; change both together.",
                files.name(model[build.layer].file)
            ));
        }
        if let Some(layer) = routes.keys().find_map(|resource| self.twins.get(resource)) {
            let name = files.name(model[*layer].file);
            proposal = proposal.manual_because(format!(
                "The build of {name} would have two objects of one version, kind and name; delete one."
            ));
        }
        for (resource, route) in routes {
            // An object on a deprecated version that has fields of the next is reported as half migrated.
            for rule in [route.from.entry.rule.clone().into(), half_migrated::RULE.id.into()] {
                let id = DiagnosticId {
                    position: model[*resource].version,
                    rule,
                };
                for reason in &proposal.reasons {
                    self.moves.objections.add(id.clone(), reason.clone());
                }
            }
        }
        if changed.is_empty() {
            amendments.clear();
        }
        self.moves.moves.push(Move {
            members,
            amendments,
            file,
        });
    }

    /// Fails if one of the documents that start at `changed` must not change.
    fn check_changeable(&self, group: &Group, changed: &[Position]) -> Attempt {
        if let Some(why) = changed
            .iter()
            .find_map(|document| self.files.sources[document.file.0].why_frozen())
        {
            return blocked(why);
        }
        for follower in group.followers.iter().map(|id| &self.model[*id].follower) {
            for spot in follower.spots() {
                let suppressions = self.store[spot.file()].suppressions();
                if !suppressions.is_empty()
                    && changed.binary_search(&spot.document).is_ok()
                    && suppressions.silences(patch::ID, spot.site(self.store).span.start)
                {
                    return blocked("A comment silences a patch that would have to change with it.");
                }
            }
        }
        Ok(())
    }
}
