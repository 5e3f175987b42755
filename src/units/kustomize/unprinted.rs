//! Objects that no build prints as they are written, so that what is wrong with them breaks nothing.

use std::collections::BTreeMap;

use serde_json::Value;

use super::model::{BuiltObject, Model, ResourceId};
use super::run::Run;
use crate::diagnostic::{Diagnostic, Position, Severity};
use crate::units::store::Store;

pub const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";

/// Whether kustomize leaves an object out of its output.
pub fn is_local(object: &Value) -> bool {
    let mark = &object["metadata"]["annotations"][LOCAL_CONFIG];
    !mark.is_null() && mark != "false" && mark != false
}

/// What a build prints of a resource. Of several builds, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Printed {
    Nothing,
    OtherVersion,
    AsWritten,
}

fn printed(model: &Model, built: &BuiltObject) -> Printed {
    let base = &model[built.resource].data;
    let mut followers = built.followers().map(|id| &model[id].follower);
    if !is_local(base) && !followers.any(|follower| follower.deletes() || follower.may_rename()) {
        return Printed::AsWritten;
    }
    match Run::of(model, &built.steps).on(base).map(|outcome| outcome.object) {
        Ok(None) => Printed::Nothing,
        Ok(Some(object)) if is_local(&object) => Printed::Nothing,
        Ok(Some(object)) if object["apiVersion"] != base["apiVersion"] => Printed::OtherVersion,
        Ok(Some(_)) | Err(_) => Printed::AsWritten,
    }
}

/// The texts of those objects, or of their versions: the start of each, by its end.
#[derive(Default)]
pub struct Unprinted(BTreeMap<Position, Position>);

impl Unprinted {
    pub fn of(model: &Model, store: &Store) -> Self {
        let mut most = vec![None; model.resources.len()];
        for (layer, built) in model.objects() {
            let known = &mut most[built.resource.0];
            // Argo CD applies a folder that has no kustomization as it is.
            let is_kustomized = model[layer].root.is_some() || known.is_some() || !built.steps.is_empty();
            if *known != Some(Printed::AsWritten) && is_kustomized {
                *known = (*known).max(Some(printed(model, built)));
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
