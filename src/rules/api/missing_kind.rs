//! The last resort for an object in a release record that no pass can move.

use serde_json::json;

use super::deletion;
use crate::catalog::OLDEST;
use crate::diagnostic::{Finding, Proposal};
use crate::rules::context::Context;
use crate::rules::objects::{Object, describe_object};
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::scope::Shape;
use crate::rules::version::ReviewedVersion;
use crate::syntax::yaml::{Place, Tree};

/// It has no triggers: only the server can say which documents of a record need a look.
pub static RULE: Rule = Rule {
    id: "api/missing-kind",
    summary: "A Helm release record holds an object whose version the server does not serve, and no pass covers it.",
    details: &[
        "If the server has the kind in another version, the record moves to that one. Otherwise the object only \
         leaves the record with `--drop-missing-kinds`.",
    ],
    example: None,
    sources: &["https://helm.sh/docs/topics/kubernetes_apis/"],
    applies_from: OLDEST,
    triggers: Triggers::None,
    checks: &[Check::Version(check)],
};

const NO_WAY_OUT: &str =
    "Install its CustomResourceDefinition again, or take it out of the record with --drop-missing-kinds.";

/// Whether this rule reports an object that stays as it is.
pub fn speaks_of(cx: &Context, tree: &Tree, object: &Object) -> bool {
    let Some(server) = &cx.settings.server else {
        return false;
    };
    if cx.scope.shape != Shape::Record || server.serves(&object.api, &object.kind) || !object.is_looked_up(tree) {
        return false;
    }
    // Whoever ignores the rule of a version wants its objects left alone.
    let known = cx.catalog.api(&object.api, &object.kind);
    cx.settings.selects(RULE.id) && known.is_none_or(|api| cx.settings.selects(&api.entry.rule))
}

fn check(cx: &mut Context, tree: &mut Tree, reviewed: &ReviewedVersion) {
    let object = reviewed.object;
    if !speaks_of(cx, tree, object) || object.has_moved(tree) || deletion::was_taken_out(tree, object) {
        return;
    }
    let description = describe_object(&object.api, &object.kind, object.name.as_deref());
    let headline = format!("The server does not serve {description}.");
    let finding = Finding::error(RULE.id, object.version_site(tree), headline);
    let server = cx.settings.server.as_ref();
    let mut proposal = Proposal::safe();
    if let Some(other) = server.and_then(|server| server.preferred(object.group(), &object.kind)) {
        tree.set(object.node, "apiVersion", &json!(other), Place::End);
        proposal.add_remark(format!(
            "No migration is known, so only its version moves, to {other}; a rollback to this revision may be refused."
        ));
    } else if cx.settings.drop_missing_kinds {
        deletion::delete(tree, object, &description, &mut proposal);
        proposal.add_remark("It leaves the record.");
    } else {
        return cx.report(finding.advising(NO_WAY_OUT));
    }
    cx.propose(tree, finding, proposal);
}
