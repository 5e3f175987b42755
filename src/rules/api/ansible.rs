//! Ansible's modules for Kubernetes, which take an object's version as the parameter `api_version`.

use serde_json::json;

use crate::diagnostic::{Proposal, Site};
use crate::rules::context::Context;
use crate::rules::convert::route::Route;
use crate::syntax::yaml::{Id, Place, Tree};

/// `parameters` is a map that has `api_version`.
pub fn check(cx: &mut Context, tree: &mut Tree, parameters: Id, rule: &'static str) {
    let (Some(version), Some(kind)) = (tree.get(parameters, "api_version"), tree.str_at(parameters, "kind")) else {
        return;
    };
    let Some(route) = tree.str(version).and_then(|api| Route::find(cx.target(), api, kind)) else {
        return;
    };
    let subject = format!("The task for a {kind} names");
    let finding = route.finding(rule, Site::of(tree, version), &subject);
    let has_body = ["definition", "resource_definition", "src", "template", "patch"]
        .iter()
        .any(|key| tree.get(parameters, key).is_some());
    if !route.has_successor() || route.to_kind != kind || (has_body && !route.keeps_fields()) {
        return cx.report(finding);
    }
    tree.set(parameters, "api_version", &json!(route.to_api), Place::End);
    let proposal = Proposal::safe().unsafe_because("Later tasks may read the object by its old fields.");
    cx.propose(tree, finding, proposal.holding_from(route.holds_from));
}
