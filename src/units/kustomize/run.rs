//! Takes one object through the steps of its build.
//!
//! It need not be kustomize: it only has to differ between the old files and the new wherever kustomize would.

use serde_json::{Map, Value};

use super::builtin;
use super::compare::{FieldPath, items};
use super::effect::{Effect, Replaced};
use super::followers::Follower;
use super::merge::{self, Fields};
use super::model::{BuildStep, BuiltObject, FollowerId, LayerId, Model};
use super::operations::operate;
use crate::diagnostic::FileId;

/// A patch that copies a field into itself doubles it each time.
const MAX_COPIED_BYTES: usize = 1 << 20;

/// A list that a merge patch replaces, and would merge once its object has moved.
pub struct ReplacedList {
    pub follower: FollowerId,
    pub path: FieldPath,
}

/// An object on its way through a build.
#[derive(Default)]
pub struct Outcome {
    /// `None` once a patch has deleted it.
    pub object: Option<Value>,
    /// How many operations could not be applied. The others are, since kustomize may know better.
    pub failures: usize,
    /// How many fields a replacement did not find.
    pub unfound: usize,
    /// How often an entry of `images` has named one of its images.
    pub named_images: usize,
    /// What replacements and variables have read from it.
    pub reads: Vec<Value>,
    pub replaced_lists: Vec<ReplacedList>,
    copied_bytes: usize,
}

/// A step that cannot be simulated.
pub struct Unknown {
    pub file: FileId,
    pub what: &'static str,
}

/// What becomes of the lists of a workload whose version kustomize 5 no longer knows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OldLists {
    Replaced,
    /// A patch that only makes sense if they are merged was written for a kustomize that knew the version.
    MergedIfMeant,
    Merged,
}

pub struct Run<'r> {
    pub model: &'r Model,
    pub steps: &'r [BuildStep],
    /// Patches to apply in place of the model's.
    pub amended: &'r [(FollowerId, Value)],
    /// The step before which the selector is taken out.
    pub selector_maker: Option<BuildStep>,
}

/// What the build makes of the model's own resource, if that is known and it stays.
pub fn today(model: &Model, built: &BuiltObject) -> Option<Value> {
    Run::of(model, &built.steps)
        .on(&model[built.resource].data)
        .ok()?
        .object
}

/// The faults that replacing a workload's lists can cause, each of which a server refuses.
fn defects(workload: &Value) -> usize {
    let spec = &workload["spec"];
    let of_job = spec.pointer("/jobTemplate/spec/template/spec");
    let pod = of_job.unwrap_or(&spec["template"]["spec"]);
    let volumes = items(&pod["volumes"]).iter().map(|volume| &volume["name"]);
    let claims = items(&spec["volumeClaimTemplates"])
        .iter()
        .map(|claim| &claim["metadata"]["name"]);
    let names: hashbrown::HashSet<&str> = volumes.chain(claims).filter_map(Value::as_str).collect();
    let mut count = merge::leaked_directives(workload) + usize::from(items(&pod["containers"]).is_empty());
    for container in items(&pod["containers"]).iter().chain(items(&pod["initContainers"])) {
        let mounts = items(&container["volumeMounts"])
            .iter()
            .filter_map(|mount| mount["name"].as_str());
        count += usize::from(!container["image"].is_string()) + mounts.filter(|name| !names.contains(name)).count();
    }
    count
}

impl Outcome {
    fn defects(&self) -> usize {
        self.failures + self.unfound + self.object.as_ref().map_or(0, defects)
    }
}

impl<'r> Run<'r> {
    pub fn of(model: &'r Model, steps: &'r [BuildStep]) -> Self {
        Self {
            model,
            steps,
            amended: &[],
            selector_maker: None,
        }
    }

    /// What kustomize 5 builds counts, unless that fails or could never be deployed, and merging would mend it.
    pub fn on(&self, object: &Value) -> Result<Outcome, Unknown> {
        let mut best = self.with_lists(object, OldLists::Replaced)?;
        if Fields::of_successor(object).is_none() {
            return Ok(best);
        }
        for lists in [OldLists::MergedIfMeant, OldLists::Merged] {
            let known = best.defects();
            if known == 0 {
                break;
            }
            let other = self.with_lists(object, lists)?;
            if other.defects() < known {
                best = other;
            }
        }
        Ok(best)
    }

    fn with_lists(&self, object: &Value, lists: OldLists) -> Result<Outcome, Unknown> {
        let mut outcome = Outcome::default();
        let mut object = object.clone();
        for &step in self.steps {
            if self.selector_maker == Some(step)
                && let Some(spec) = object.get_mut("spec").and_then(Value::as_object_mut)
            {
                spec.shift_remove("selector");
            }
            match step {
                BuildStep::Apply(id) if self.model[id].follower.deletes() => return Ok(outcome),
                BuildStep::Apply(id) => self.follow(id, &mut object, lists, &mut outcome)?,
                BuildStep::Replace(id, value) => self.replace(id, &mut object, &self.model[value], &mut outcome)?,
                BuildStep::Transform(layer) => self.transform(layer, &mut object, &mut outcome)?,
                BuildStep::Miss(..) => {}
            }
        }
        outcome.object = Some(object);
        Ok(outcome)
    }

    fn unknown(&self, id: FollowerId, what: &'static str) -> Unknown {
        let file = self.model[id].follower.entry.file();
        Unknown { file, what }
    }

    fn follow(
        &self,
        id: FollowerId,
        object: &mut Value,
        lists: OldLists,
        outcome: &mut Outcome,
    ) -> Result<(), Unknown> {
        let follower = &self.model[id].follower;
        if follower.is_unread {
            return Err(self.unknown(id, "a patch"));
        }
        match &follower.effect {
            Effect::Reads(reading) => outcome.reads.push(reading.value_in(object)),
            Effect::Writes(spec) => spec.apply(object),
            Effect::None | Effect::Replaces(_) => {}
        }
        let amended = self.amended.iter().find(|(other, _)| *other == id);
        match amended.map(|(_, patch)| patch).or(follower.data()) {
            Some(Value::Array(operations)) => {
                for operation in operations {
                    outcome.copied_bytes += copied_bytes(object, operation);
                    if outcome.copied_bytes > MAX_COPIED_BYTES {
                        return Err(self.unknown(id, "a patch that copies so much"));
                    }
                    outcome.failures += usize::from(operate(object, operation).is_none());
                }
            }
            Some(patch @ Value::Object(_)) => {
                let replaced = apply_merge_patch(object, follower, patch, lists).into_iter();
                outcome
                    .replaced_lists
                    .extend(replaced.map(|path| ReplacedList { follower: id, path }));
            }
            Some(_) => outcome.failures += 1,
            None => {}
        }
        Ok(())
    }

    fn replace(&self, id: FollowerId, object: &mut Value, value: &Value, outcome: &mut Outcome) -> Result<(), Unknown> {
        let Effect::Replaces(replacement) = &self.model[id].follower.effect else {
            return Ok(());
        };
        for path in &replacement.paths {
            match replacement.write(object, path, value) {
                Replaced::Done => {}
                Replaced::Unfound => outcome.unfound += 1,
                Replaced::Unknown => return Err(self.unknown(id, "a replacement whose source is out of sight")),
            }
        }
        Ok(())
    }

    fn transform(&self, id: LayerId, object: &mut Value, outcome: &mut Outcome) -> Result<(), Unknown> {
        let layer = &self.model[id];
        if let Some(what) = layer.unread {
            return Err(Unknown { file: layer.file, what });
        }
        builtin::transform(object, layer);
        for change in &layer.images {
            outcome.named_images += change.apply(object);
        }
        Ok(())
    }
}

fn copied_bytes(object: &Value, operation: &Value) -> usize {
    let from = operation["from"].as_str().filter(|_| operation["op"] == "copy");
    from.and_then(|from| object.pointer(from))
        .map_or(0, |copied| copied.to_string().len())
}

/// Returns the lists that it replaces, and would not once the object has moved.
fn apply_merge_patch(object: &mut Value, follower: &Follower, patch: &Value, lists: OldLists) -> Vec<FieldPath> {
    let changes = without_identity(follower, patch);
    let merge_by = |object: &mut Value, fields| {
        if let Value::Object(own) = object {
            if merge::has_directive(patch, "replace") {
                keep_only_identity(own);
            }
            merge::merge_map(own, &changes, fields);
        }
    };
    let Some(successor) = Fields::of_successor(object) else {
        merge_by(object, Fields::of(object));
        return Vec::new();
    };
    if lists == OldLists::Merged {
        merge_by(object, successor);
        return Vec::new();
    }
    let replaced = merge::lists_that_merging_changes(object, patch, successor);
    let merged = (lists == OldLists::MergedIfMeant).then(|| object.clone());
    merge_by(object, Fields::default());
    if let Some(mut merged) = merged {
        merge_by(&mut merged, successor);
        if defects(&merged) < defects(object) {
            *object = merged;
            return Vec::new();
        }
    }
    replaced
}

/// A merge patch names an object, and does not rename it unless it is allowed to.
fn without_identity(follower: &Follower, patch: &Value) -> Map<String, Value> {
    let mut changes = patch.as_object().cloned().unwrap_or_default();
    changes.retain(|key, _| key != "apiVersion" && (key != "kind" || follower.options.allows_kind_change));
    if let Some(Value::Object(metadata)) = changes.get_mut("metadata") {
        metadata.retain(|key, _| key != "namespace" && (key != "name" || follower.options.allows_name_change));
    }
    changes
}

fn keep_only_identity(object: &mut Map<String, Value>) {
    object.retain(|key, _| matches!(key.as_str(), "apiVersion" | "kind" | "metadata"));
    if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
        metadata.retain(|key, _| key == "name" || key == "namespace");
    }
}
