//! An object while its build is worked out: what selectors can see of it.

use std::rc::Rc;

use serde_json::Value;

use super::builtin;
use super::effect::Effect;
use super::followers::Follower;
use super::identity::{Identities, Identity};
use super::layer::Layer;
use super::model::{BuildStep, BuiltObject, LayerId, Model, ResourceId};
use super::run::Run;
use super::selector::{Selector, Truth};

/// What the first so many steps make of an object.
struct Progress {
    steps: usize,
    /// `None` if that is not known.
    object: Option<Value>,
}

#[derive(Clone)]
pub struct Candidate {
    pub built: BuiltObject,
    pub identities: Identities,
    /// Where a selector may or may not pick it, the build goes on with two copies: each such selector picks the one,
    /// and none the other. A fix must suit both.
    pub is_picked_in_doubt: Option<bool>,
    pub is_deleted: bool,
    progress: Option<Rc<Progress>>,
}

impl Candidate {
    pub fn new(resource: ResourceId, identity: Rc<Identity>) -> Self {
        Self {
            built: BuiltObject {
                resource,
                steps: Vec::new(),
                is_renamed: false,
                is_fetched: false,
            },
            identities: Identities::new(identity),
            is_picked_in_doubt: None,
            is_deleted: false,
            progress: None,
        }
    }

    /// The object as the build has left it so far, if that is known.
    pub fn state<'c>(&'c mut self, model: &'c Model) -> Option<&'c Value> {
        let (steps, data) = (&self.built.steps, &model[self.built.resource].data);
        let done = self.progress.as_ref().map_or(0, |progress| progress.steps);
        if done < steps.len() {
            let start = self
                .progress
                .as_ref()
                .map_or(Some(data), |progress| progress.object.as_ref());
            let object = start.and_then(|start| Run::of(model, &steps[done..]).on(start).ok()?.object);
            let steps = steps.len();
            self.progress = Some(Rc::new(Progress { steps, object }));
        }
        self.progress
            .as_ref()
            .map_or(Some(data), |progress| progress.object.as_ref())
    }

    fn test_metadata(&mut self, model: &Model, selector: &Selector) -> Truth {
        if selector.requirements.is_empty() {
            return Truth::Yes;
        }
        self.state(model)
            .map_or(Truth::Maybe, |object| selector.test_metadata(object))
    }

    /// Whether a follower picks it, apart from the group and the version that the follower names.
    pub fn test(&mut self, model: &Model, follower: &Follower) -> Truth {
        let mut truth = self.identities.test(&follower.selector);
        if truth == Truth::No || self.is_deleted {
            return Truth::No;
        }
        truth = truth.min(self.test_metadata(model, &follower.selector));
        // Either half of a selector is enough to reject an object.
        for reject in &follower.rejects {
            if !reject.requirements.is_empty() {
                truth = truth.min(!self.test_metadata(model, reject));
            }
            if reject.has_identity() {
                let of_api = reject.test_api(&self.identities.current.api);
                truth = truth.min(!of_api.min(self.identities.test(reject)));
            }
        }
        truth
    }

    /// `step` applies `follower`.
    pub fn undergo(&mut self, model: &Model, follower: &Follower, step: BuildStep) {
        self.built.steps.push(step);
        self.is_deleted |= follower.deletes();
        let remembers = match &follower.effect {
            Effect::Writes(spec) => spec.may_rename(),
            _ if follower.data().is_some_and(Value::is_array) => !follower.options.forgets_name,
            _ => follower.options.allows_name_change || follower.options.allows_kind_change,
        };
        if remembers {
            self.identities.remember();
        }
        if follower.may_rename()
            && let Some(identity) = self.state(model).map(Identity::of)
        {
            self.rename(identity);
        }
    }

    /// `layers` are the parts of one kustomization, and `ids` theirs.
    pub fn transform(&mut self, ids: &[LayerId], layers: &[&Layer]) {
        self.built.steps.extend(ids.iter().copied().map(BuildStep::Transform));
        let Some(new) = builtin::renamed(&self.identities.current, layers) else {
            return;
        };
        // The namespace comes first, and a merge patch can go by the name between the two.
        self.identities.remember();
        if new.name != self.identities.current.name {
            let name = self.identities.current.name.clone();
            self.identities.change_to(Identity { name, ..new.clone() });
            self.identities.remember();
        }
        self.rename(new);
    }

    fn rename(&mut self, new: Identity) {
        self.built.is_renamed |= new.name != self.identities.current.name;
        self.identities.change_to(new);
    }
}
