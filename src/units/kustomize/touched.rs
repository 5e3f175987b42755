//! Which parts of an object its builds may change.

use serde_json::Value;

use super::effect::Effect;
use super::followers::Follower;
use super::model::{BuildStep, Model};
use crate::units::store::Store;

/// Where labels, annotations, images and names go, besides `metadata`.
const TRANSFORMED: [&str; 9] = [
    "selector",
    "template",
    "jobTemplate",
    "volumeClaimTemplates",
    "serviceName",
    "podSelector",
    "ingress",
    "egress",
    "containers",
];

/// The keys of `spec` that a step may change. `None` if it may change any.
pub fn keys_in_spec(model: &Model, store: &Store, step: BuildStep) -> Option<Vec<String>> {
    match step {
        BuildStep::Transform(layer) => model[layer]
            .unread
            .is_none()
            .then(|| TRANSFORMED.map(str::to_owned).into()),
        _ => of_follower(store, &model[step.picker()?].follower),
    }
}

fn of_follower(store: &Store, follower: &Follower) -> Option<Vec<String>> {
    match follower.data() {
        Some(Value::Array(operations)) => {
            let moved_from = operations.iter().filter_map(|operation| operation.get("from"));
            let pointers = operations.iter().map(|operation| &operation["path"]).chain(moved_from);
            of_paths(pointers.map(Value::as_str))
        }
        Some(Value::Object(fields)) if !fields.contains_key("$patch") => match fields.get("spec") {
            None => Some(Vec::new()),
            Some(Value::Object(spec)) if !spec.contains_key("$patch") => Some(spec.keys().cloned().collect()),
            Some(_) => None,
        },
        None if matches!(follower.effect, Effect::Reads(_)) => Some(Vec::new()),
        None if !follower.paths.is_empty() => {
            let tree = follower.target.unwrap_or(follower.entry).tree(store)?;
            of_paths(follower.paths.iter().map(|path| tree.str(path.node)))
        }
        _ => None,
    }
}

fn of_paths<'p>(paths: impl Iterator<Item = Option<&'p str>>) -> Option<Vec<String>> {
    let mut touched = Vec::new();
    for path in paths {
        let mut keys = path?.split(['/', '.', '[']).filter(|key| !key.is_empty());
        if keys.next()? == "spec" {
            touched.push(keys.next()?.to_owned());
        }
    }
    Some(touched)
}
