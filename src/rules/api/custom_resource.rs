//! Custom resources on versions that a CustomResourceDefinition in the same tree does not serve, or deprecates.

use crate::catalog::OLDEST;
use crate::diagnostic::Finding;
use crate::rules::context::Context;
use crate::rules::definitions::{ServedVersions, Support};
use crate::rules::objects::FoundObject;
use crate::rules::rule::{Check, Rule, Triggers};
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
    checks: &[Check::Version(check)],
};

/// The check of [`UNSERVED`] finds these too.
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
    checks: &[],
};

fn check(cx: &mut Context, tree: &mut Tree, found: &FoundObject) {
    let object = &found.object;
    let Some(versions) = cx.definitions.versions_of(object.group(), &object.kind) else {
        return;
    };
    if found.limit.is_some() || object.has_moved(tree) {
        return;
    }
    let headline = |problem: &str, serves: &str| {
        let uses = format!("{} uses {}", object.label(), object.api);
        let instead = match current(versions) {
            none if none.is_empty() => String::new(),
            current => format!("; it {serves} {current}"),
        };
        format!("{uses}, which its CustomResourceDefinition in this tree {problem}{instead}.")
    };
    let finding = match versions.get(&object.api) {
        Some(Support::Current) => return,
        None if stand_in::is_dynamic(&object.api) => return,
        Some(Support::Deprecated) => {
            let headline = headline("marks deprecated", "also serves");
            Finding::deprecation(DEPRECATED.id, object.version_site(tree), headline)
        }
        None => {
            let headline = headline("does not serve", "serves");
            Finding::error(UNSERVED.id, object.version_site(tree), headline)
        }
    };
    // A pass may have said as much already.
    let said = cx.just_said_at(&finding.site.span);
    if said.is_none_or(|said| said.finding.severity < finding.severity && !said.is_accepted()) {
        cx.report(finding);
    }
}

fn current(versions: &ServedVersions) -> String {
    let current = versions.iter().filter(|(_, support)| **support == Support::Current);
    current.map(|(api, _)| api.as_str()).collect::<Vec<_>>().join(", ")
}
