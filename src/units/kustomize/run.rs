//! Takes one object through the steps of its build.

use serde_json::Value;

use super::model::{BuildStep, BuiltObject, FollowerId, LayerId, Model};
use super::simulate::{self, Lists, Patching, TooLarge};
use crate::diagnostic::FileId;

pub struct Outcome {
    /// `None` if a patch deletes it.
    pub object: Option<Value>,
    /// How many operations could not be applied. The others are, since kustomize may know better.
    pub failures: usize,
    /// How many fields a replacement did not find. That is no failure if it rejects the object.
    pub unfound: usize,
}

/// A step that cannot be simulated.
pub struct Unknown {
    pub file: FileId,
    pub what: &'static str,
}

pub struct Run<'r> {
    pub model: &'r Model,
    pub built: &'r BuiltObject,
    pub lists: Lists,
    /// Patches to apply in place of the model's.
    pub amended: &'r [(FollowerId, Value)],
    /// A layer that takes the selector out before it adds its labels.
    pub selector_dropper: Option<LayerId>,
}

impl<'r> Run<'r> {
    pub fn of(model: &'r Model, built: &'r BuiltObject) -> Self {
        Self {
            model,
            built,
            lists: Lists::Merged,
            amended: &[],
            selector_dropper: None,
        }
    }

    /// What the build makes of the model's own resource, if that is known and it stays.
    pub fn today(&self) -> Option<Value> {
        self.on(self.model[self.built.resource].data.clone()).ok()?.object
    }

    pub fn on(&self, object: Value) -> Result<Outcome, Unknown> {
        let mut patching = Patching::new(object, self.lists);
        for step in &self.built.steps {
            match *step {
                BuildStep::Apply(follower) => self.follow(follower, &mut patching)?,
                BuildStep::Miss(_) => {}
                BuildStep::Transform(layer) => self.transform(layer, &mut patching.object)?,
            }
            if patching.is_deleted {
                break;
            }
        }
        Ok(Outcome {
            object: (!patching.is_deleted).then_some(patching.object),
            failures: patching.failures,
            unfound: patching.unfound,
        })
    }

    fn follow(&self, id: FollowerId, patching: &mut Patching) -> Result<(), Unknown> {
        let follower = &self.model[id].follower;
        let unknown = |what| Unknown {
            file: follower.entry.file(),
            what,
        };
        if follower.is_unread {
            return Err(unknown("a patch"));
        }
        for field in &follower.replaced {
            let is_found = simulate::replace(&mut patching.object, &field.path, field.missing);
            patching.unfound += usize::from(!is_found);
        }
        let amended = self.amended.iter().find(|(other, _)| *other == id);
        match amended.map(|(_, patch)| patch).or(follower.data()) {
            Some(patch) => patching
                .apply(patch)
                .map_err(|TooLarge| unknown("a patch that copies so much")),
            None => Ok(()),
        }
    }

    fn transform(&self, id: LayerId, object: &mut Value) -> Result<(), Unknown> {
        let layer = &self.model[id];
        if let Some(what) = layer.unread {
            return Err(Unknown { file: layer.file, what });
        }
        if self.selector_dropper == Some(id)
            && let Some(spec) = object.get_mut("spec").and_then(Value::as_object_mut)
        {
            spec.shift_remove("selector");
        }
        simulate::transform(object, layer);
        Ok(())
    }
}
