//! Objects that no build prints as they are written, so that what is wrong with them breaks nothing.

use std::collections::BTreeMap;

use serde_json::Value;

use super::builtin::is_local;
use super::effect::UNKNOWN;
use super::files::KustomizeFiles;
use super::identity::Identity;
use super::model::{BuiltObject, Model, ResourceId};
use super::run::Run;
use crate::diagnostic::{Diagnostic, Position, Severity};
use crate::rules::convert::Route;
use crate::units::store::Store;

/// What a build prints of a resource. Of several builds, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Printed {
    Nothing,
    OtherVersion,
    AsWritten,
}

fn printed(files: &KustomizeFiles, model: &Model, built: &BuiltObject) -> Printed {
    let base = &model[built.resource].data;
    let mut followers = built.followers().map(|id| &model[id].follower);
    if !is_local(base) && !followers.any(|follower| follower.deletes() || follower.may_rename()) {
        return Printed::AsWritten;
    }
    let has_moved = |object: &Value| {
        let Identity { api, kind, .. } = Identity::of(object);
        let target = files.target(model[built.resource].spot.file());
        base["apiVersion"] != api && !api.contains(UNKNOWN) && Route::find(target, &api, &kind).is_none()
    };
    match Run::of(model, &built.steps).on(base).map(|outcome| outcome.object) {
        Ok(None) => Printed::Nothing,
        Ok(Some(object)) if is_local(&object) => Printed::Nothing,
        Ok(Some(object)) if has_moved(&object) => Printed::OtherVersion,
        Ok(Some(_)) | Err(_) => Printed::AsWritten,
    }
}

/// The texts of those objects, or of their versions: the start of each, by its end.
#[derive(Default)]
pub struct Unprinted(BTreeMap<Position, Position>);

impl Unprinted {
    pub fn of(files: &KustomizeFiles, model: &Model, store: &Store) -> Self {
        let mut most = vec![None; model.resources.len()];
        for (layer, built) in model.objects() {
            let known = &mut most[built.resource.0];
            // Argo CD may apply a folder that has no kustomization as it is.
            if model[layer].root.is_some() || !built.steps.is_empty() {
                *known = (*known).max(Some(printed(files, model, built)));
            }
        }
        let mut spans = BTreeMap::new();
        for (id, printed) in (0..).map(ResourceId).zip(most) {
            let (resource, file) = (&model[id], model[id].spot.file());
            let span = match printed {
                Some(Printed::Nothing) => resource.spot.span(store),
                Some(Printed::OtherVersion) => resource.version.offset..resource.version.offset + 1,
                Some(Printed::AsWritten) | None => continue,
            };
            let [start, end] = [span.start, span.end].map(|offset| Position { file, offset });
            spans.insert(end, start);
        }
        Self(spans)
    }

    /// Makes a warning of an error in such an object.
    pub fn soften(&self, diagnostic: &mut Diagnostic) {
        let position = diagnostic.position();
        let next = self.0.range(position..).find(|(end, _)| **end > position);
        if next.is_some_and(|(_, start)| *start <= position) && diagnostic.finding.severity == Severity::Error {
            diagnostic.finding.severity = Severity::Warning;
            let advice = "No kustomization here prints it so; it only fails if its file is applied by itself.";
            diagnostic.finding.advice.push(advice.to_owned());
        }
    }
}
