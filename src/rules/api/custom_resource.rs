//! Custom resources on versions that a CustomResourceDefinition in the same tree does not serve, or deprecates.

use crate::catalog::OLDEST;
use crate::diagnostic::Finding;
use crate::rules::context::Context;
use crate::rules::convert::object::Need;
use crate::rules::convert::route::Route;
use crate::rules::definitions::{ServedVersions, Support};
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::version::ReviewedVersion;
use crate::syntax::stand_in;
use crate::syntax::yaml::Tree;

/// It has no triggers: the definitions of a run say which texts need a look.
pub static UNSERVED: Rule = Rule {
    id: "api/crd-unserved",
    summary: "An object is on a version that its CustomResourceDefinition in the same tree does not serve.",
    details: &["If the tree holds several copies of the definition, a version that any of them serves is accepted."],
    example: None,
    sources: &[
        "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definition-versioning/",
    ],
    applies_from: OLDEST,
    triggers: Triggers::None,
    checks: &[Check::Version(check_unserved)],
};

pub static DEPRECATED: Rule = Rule {
    id: "api/crd-deprecated",
    summary: "An object is on a version that its CustomResourceDefinition in the same tree marks deprecated.",
    details: &["A migration file of your own can say how to move it."],
    example: None,
    sources: &[
        "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definition-versioning/",
    ],
    applies_from: OLDEST,
    triggers: Triggers::None,
    checks: &[Check::Version(check_deprecated)],
};

fn check_unserved(cx: &mut Context, tree: &mut Tree, reviewed: &ReviewedVersion) {
    let object = reviewed.object;
    let Some(versions) = defined_versions(cx, tree, reviewed) else {
        return;
    };
    let is_known = matches!(reviewed.need, Need::TooNew(_)) || told_route(cx, reviewed).is_some_and(Route::is_error);
    if !is_known && !versions.contains_key(&object.api) && !stand_in::is_dynamic(&object.api) {
        let headline = headline(object, versions, "does not serve", "serves");
        cx.report(Finding::error(UNSERVED.id, object.version_site(tree), headline));
    }
}

fn check_deprecated(cx: &mut Context, tree: &mut Tree, reviewed: &ReviewedVersion) {
    let object = reviewed.object;
    let Some(versions) = defined_versions(cx, tree, reviewed) else {
        return;
    };
    if told_route(cx, reviewed).is_none() && versions.get(&object.api) == Some(&Support::Deprecated) {
        let headline = headline(object, versions, "marks deprecated", "also serves");
        cx.report(Finding::deprecation(DEPRECATED.id, object.version_site(tree), headline));
    }
}

/// What the definitions say of the kind of an object that goes to the server on the version that it has.
fn defined_versions<'c>(cx: &Context<'c>, tree: &Tree, reviewed: &ReviewedVersion) -> Option<&'c ServedVersions> {
    let object = reviewed.object;
    let versions = cx.definitions.versions_of(object.group(), &object.kind)?;
    (!reviewed.has_unknown_reader && !object.has_moved(tree)).then_some(versions)
}

/// The route of a version that the rule of a pass reports, so that it need not be said twice.
fn told_route<'r>(cx: &Context, reviewed: &'r ReviewedVersion) -> Option<&'r Route<'r>> {
    match &reviewed.need {
        Need::Move(route) | Need::Retired(route) if cx.settings.selects(&route.from.entry.rule) => Some(route),
        _ => None,
    }
}

fn headline(object: &Object, versions: &ServedVersions, problem: &str, serves: &str) -> String {
    let current = versions.iter().filter(|(_, support)| **support == Support::Current);
    let current: Vec<&str> = current.map(|(api, _)| api.as_str()).collect();
    let instead = if current.is_empty() {
        String::new()
    } else {
        format!("; it {serves} {}", current.join(", "))
    };
    let uses = format!("{} uses {}", object.label(), object.api);
    format!("{uses}, which its CustomResourceDefinition in this tree {problem}{instead}.")
}
