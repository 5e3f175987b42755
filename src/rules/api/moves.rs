//! The rules that the passes define for old API versions, such as `api/ingress-v1beta1`.

use super::object_fix::ObjectFix;
use super::{credential_plugin, move_pages, retired};
use crate::rules::context::Context;
use crate::rules::convert::conversion::Conversion;
use crate::rules::convert::object::Need;
use crate::rules::convert::route::{Trouble, telling_keys};
use crate::rules::rule::{Check, Family};
use crate::rules::terms;
use crate::rules::trigger::{Term, Trigger};
use crate::rules::version::ReviewedVersion;
use crate::settings::Target;
use crate::syntax::yaml::Tree;

pub static FAMILY: Family = Family {
    ids: |catalog| catalog.apis().map(|api| api.entry.rule.as_str()).collect(),
    document: move_pages::document,
    triggers,
    checks: &[Check::Version(check_version), Check::Object(credential_plugin::check)],
};

fn triggers(Target { catalog, settings }: Target<'_>) -> Vec<Trigger<'_>> {
    let mut triggers = Vec::new();
    for api in catalog.apis() {
        let kinds = &api.entry.kinds;
        if kinds.iter().all(|kind| Trouble::of(settings, api, kind).is_none()) {
            continue;
        }
        if let Some(version) = terms::version(&api.entry.api) {
            triggers.push(vec![version]);
            continue;
        }
        for kind in kinds {
            match telling_keys(&api.entry.api, kind) {
                [] => triggers.push(vec![Term::Kind(kind)]),
                keys => triggers.extend(keys.iter().map(|key| vec![Term::Key(key)])),
            }
        }
    }
    triggers
}

fn check_version(cx: &mut Context, tree: &mut Tree, reviewed: &ReviewedVersion) {
    let object = reviewed.object;
    match &reviewed.need {
        // One with foreign fields is broken already, which says more than that its version is deprecated.
        Need::Move(route) if reviewed.foreign_fields.is_none() => {
            let finding = route.object_finding(tree, object);
            ObjectFix::make(cx, tree, object, Conversion::Move(route.clone())).propose(cx, tree, finding);
        }
        Need::Retired(route) => retired::report(cx, tree, object, route),
        _ => {}
    }
}
