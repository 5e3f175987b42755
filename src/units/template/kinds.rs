//! An object whose kind a user can set may be of any kind that its version has.

use serde_json::Value;

use crate::rules::convert::{Route, migrated};
use crate::settings::Target;

/// Another kind that moves to the same version as this object, and would need other edits.
pub fn kind_that_differs<'c>(target: Target<'c>, object: &Value) -> Option<&'c str> {
    let (api, kind) = (object.get("apiVersion")?.as_str()?, object.get("kind")?.as_str()?);
    let own = Route::find(target, api, kind)?;
    let as_kind = |kind: &str| {
        let mut object = object.clone();
        object["kind"] = kind.into();
        let mut moved = migrated(target, &object, &[])?;
        moved.as_object_mut()?.remove("kind");
        Some(moved)
    };
    let expected = as_kind(kind);
    let others = Route::all_for(target, |own_api, _| own_api == api);
    let mut siblings = others
        .iter()
        .filter(|other| other.to_api == own.to_api && !other.keeps_fields())
        .map(|other| other.kind);
    siblings.find(|other| as_kind(other) != expected)
}

/// The kinds of a version, if the target serves none of them.
pub fn kinds_if_all_are_removed<'c>(target: Target<'c>, api: &str) -> Vec<&'c str> {
    let routes = Route::all_for(target, |own_api, _| own_api == api);
    let count: usize = target.catalog.old_version(api).map(|old| old.entry.kinds.len()).sum();
    let is_served = target
        .catalog
        .kubernetes_serves_by_default(api, None, target.settings.target)
        == Some(true);
    if is_served || routes.len() < count || !routes.iter().all(Route::is_error) {
        return Vec::new();
    }
    routes.iter().map(|route| route.kind).collect()
}
