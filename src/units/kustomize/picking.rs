//! Finds which objects of a build a follower picks.

use hashbrown::HashMap;
use serde_json::Value;

use super::candidate::Candidate;
use super::effect::{Effect, UNKNOWN};
use super::identity::Identity;
use super::layer::Generator;
use super::model::{BuildStep, Fit, FollowerId, Model, Pick, ValueId};
use super::selector::{Aim, Pattern, Selector, Truth, admits};
use crate::catalog::Catalog;

/// Replacements that feed each other can double a value each time.
const MAX_VALUE_BYTES: usize = 1 << 16;

pub struct Picker<'p> {
    catalog: &'p Catalog,
    /// What the source of the present replacement holds, if that is known.
    last_read: Option<Value>,
    /// The model's values, by their JSON.
    values: HashMap<String, ValueId>,
}

impl<'p> Picker<'p> {
    pub fn new(catalog: &'p Catalog) -> Self {
        Self {
            catalog,
            last_read: None,
            values: HashMap::new(),
        }
    }

    /// Adds a step to each object that a follower picks, and returns how many those are. `generated` are the generated
    /// objects that it may pick.
    pub fn follow(
        &mut self,
        model: &mut Model,
        id: FollowerId,
        objects: &mut Vec<Candidate>,
        generated: &[Option<&Generator>],
        has_unseen: bool,
    ) -> usize {
        let picked = picked_by(model, id, objects);
        let step = self.step_of(model, id);
        let follower = &model[id].follower;
        let selector = &follower.selector;
        let mut picks = Vec::new();
        let mut reads = Vec::new();
        for index in picked {
            let object = &mut objects[index];
            let Some(fit) = self.fit(selector, &object.identities.current) else {
                continue;
            };
            if fit != Fit::Hit {
                object.built.steps.push(BuildStep::Miss(id, fit));
            } else {
                if let Effect::Reads(reading) = &follower.effect {
                    reads.push(object.state(model).map(|state| reading.value_in(state)));
                }
                object.undergo(model, follower, step);
            }
            let resource = object.built.resource;
            picks.push(Pick { resource, fit });
        }
        if let Effect::Reads(reading) = &follower.effect {
            if reads.is_empty() && !has_unseen {
                reads.extend(
                    generated
                        .iter()
                        .map(|known| known.map(|known| reading.value_in(&known.data()))),
                );
            }
            reads.dedup();
            self.last_read = reads
                .pop()
                .flatten()
                .filter(|value| reads.is_empty() && !value.is_null());
        }
        // A build has only one object of a kind and name, so one that is found here is not found elsewhere, and the
        // reverse.
        let is_literal = |pattern: &Option<Pattern>| pattern.as_ref().is_some_and(Pattern::is_literal);
        let is_for_one = is_literal(&selector.kind) && (selector.aim.must_hit() || is_literal(&selector.name));
        let may_pick_unseen = !generated.is_empty() || has_unseen && (picks.is_empty() || !is_for_one);
        let mut passed_by = Vec::new();
        if picks.is_empty() && model[id].picks.is_empty() && selector.kind.is_some() && !(has_unseen && is_for_one) {
            let is_of_its_kind = |object: &&Candidate| {
                let Identity { api, kind, .. } = &*object.identities.current;
                admits(&selector.kind, kind) && selector.names(api)
            };
            passed_by.extend(
                objects
                    .iter()
                    .filter(is_of_its_kind)
                    .map(|object| object.built.resource),
            );
        }
        let work = picks.len() + passed_by.len() + generated.len();
        let placed = &mut model.followers[id.0];
        placed.may_pick_unseen |= may_pick_unseen;
        placed.picks.extend(picks);
        placed.passed_by.extend(passed_by);
        work
    }

    fn step_of(&mut self, model: &mut Model, id: FollowerId) -> BuildStep {
        let Effect::Replaces(replacement) = &model[id].follower.effect else {
            return BuildStep::Apply(id);
        };
        let mut value = replacement
            .literal
            .clone()
            .or(self.last_read.clone())
            .unwrap_or(UNKNOWN.into());
        let mut json = value.to_string();
        if json.len() > MAX_VALUE_BYTES {
            value = UNKNOWN.into();
            json = value.to_string();
        }
        let known = self.values.entry(json).or_insert_with(|| {
            model.values.push(value);
            ValueId(model.values.len() - 1)
        });
        BuildStep::Replace(id, *known)
    }

    fn fit(&self, selector: &Selector, Identity { api, kind, .. }: &Identity) -> Option<Fit> {
        if selector.names(api) {
            return Some(Fit::Hit);
        }
        if self
            .catalog
            .predecessors(api, kind)
            .iter()
            .any(|earlier| selector.names(&earlier.entry.api))
        {
            return Some(Fit::Behind);
        }
        let is_ahead = self.catalog.successors(api, kind).any(|hop| selector.names(hop.to_api));
        is_ahead.then_some(Fit::Ahead)
    }
}

/// The indices of the objects that a follower picks, whatever their versions. One in doubt gets a copy.
fn picked_by(model: &Model, id: FollowerId, objects: &mut Vec<Candidate>) -> Vec<usize> {
    let follower = &model[id].follower;
    let mut truths: Vec<Truth> = objects.iter_mut().map(|object| object.test(model, follower)).collect();
    if follower.selector.aim == Aim::Own && truths.iter().all(|truth| *truth == Truth::No) {
        truths = objects
            .iter()
            .map(|object| object.identities.test_loosely(&follower.selector))
            .collect();
    }
    // It is for one object, and some object has the very same variable in its name.
    let has_variable_name = follower.selector.name.as_ref().is_some_and(Pattern::has_variable);
    if follower.selector.aim.must_hit() && has_variable_name && truths.contains(&Truth::Yes) {
        truths = truths.into_iter().map(|truth| (truth == Truth::Yes).into()).collect();
    }
    let mut picked = Vec::new();
    for (index, truth) in truths.into_iter().enumerate() {
        if truth == Truth::Maybe && objects[index].is_picked_in_doubt.is_none() {
            objects[index].is_picked_in_doubt = Some(false);
            objects.push(objects[index].clone());
            objects[index].is_picked_in_doubt = Some(true);
        }
        if truth == Truth::Yes || truth == Truth::Maybe && objects[index].is_picked_in_doubt == Some(true) {
            picked.push(index);
        }
    }
    picked
}
