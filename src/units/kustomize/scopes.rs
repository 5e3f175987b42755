//! What the builds tell the rules of each document.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};

use super::files::KustomizeFiles;
use super::kinds::is_workload_kind;
use super::layer::{Layer, Spot};
use super::model::{FollowerInLayer, Model};
use super::moves::Moves;
use super::selector::admits;
use super::touched::keys_in_spec;
use crate::diagnostic::{Applicability, Position, Reason};
use crate::rules::{Scope, Shape};
use crate::units::store::Store;

const IN_TYPED_LIST: &str =
    "A kustomization may change the items of this list, and kubelift does not follow it there: make each a document.";

/// By the start of each document that the builds know something of.
pub type Scopes = HashMap<Position, Scope>;

pub fn scopes(files: &KustomizeFiles, store: &Store, model: &Model, moves: &Moves) -> Scopes {
    let mut scopes = Scopes::new();
    for resource in moves.supplied.resources() {
        scopes.entry(model[resource].spot.document).or_default().supplied = moves.supplied.keys(resource).to_vec();
    }
    note_patched(files, store, model, &mut scopes);
    for resource in model
        .resources
        .iter()
        .filter(|resource| is_patched_list(model, &resource.object.kind))
    {
        scopes.entry(resource.spot.document).or_default().limit =
            Some(Reason::new(Applicability::Unsafe, IN_TYPED_LIST));
    }
    for spot in model.followers.iter().flat_map(|placed| placed.follower.spots()) {
        scopes.entry(spot.document).or_default().is_built_on = true;
    }
    // A fix can make a follower pick an object that it passed by, which the proof must see in a check too.
    if !model.followers.is_empty() {
        for resource in &model.resources {
            scopes.entry(resource.spot.document).or_default();
        }
    }
    for root in model.layers.iter().filter_map(|layer| layer.root) {
        scopes.entry(root.document).or_default();
    }
    for FollowerInLayer { follower, .. } in &model.followers {
        for spot in [Some(follower.entry), follower.target].into_iter().flatten() {
            scopes.entry(spot.document).or_default().followed.push(spot.node);
        }
        let is_whole_document = |body: &Spot| body.tree(store).is_some_and(|tree| tree.root() == body.node);
        if let Some(body) = follower.body().filter(is_whole_document) {
            scopes.entry(body.document).or_default().shape = Shape::KustomizePatch;
        }
    }
    scopes
}

fn note_patched(files: &KustomizeFiles, store: &Store, model: &Model, scopes: &mut Scopes) {
    let mut seen = HashSet::new();
    for (_, built) in model.objects().filter(|(_, built)| !built.steps.is_empty()) {
        let resource = &model[built.resource];
        let scope = scopes.entry(resource.spot.document).or_default();
        // Only the rules ask which keys are patched, and they see few files.
        if !scope.is_patched && resource.is_alone && files.sources[resource.spot.file().0].matches {
            scope.patched_in_spec = Some(BTreeSet::new());
        }
        scope.is_patched = true;
        scope.has_merged_list |= built.followers().any(|id| model[id].follower.merges_list());
        for &step in &built.steps {
            if let Some(patched) = &mut scope.patched_in_spec
                && seen.insert((built.resource, step))
            {
                match keys_in_spec(model, store, step) {
                    Some(keys) => patched.extend(keys),
                    None => scope.patched_in_spec = None,
                }
            }
        }
    }
}

/// Whether a kind is that of a typed list whose items a build may change.
fn is_patched_list(model: &Model, kind: &str) -> bool {
    let Some(of_items) = kind.strip_suffix("List").filter(|kind| !kind.is_empty()) else {
        return false;
    };
    let mut followers = model.followers.iter().map(|placed| &placed.follower);
    is_workload_kind(of_items) && model.layers.iter().any(Layer::makes_selectors)
        || followers.any(|follower| admits(&follower.selector.kind, of_items) && follower.depends_on_version())
}
