//! A kubeconfig names the version in which its credential plugin answers.

use serde_json::json;

use crate::diagnostic::{Proposal, Site};
use crate::rules::context::Context;
use crate::rules::convert::route::Route;
use crate::rules::objects::Object;
use crate::rules::select::select;
use crate::syntax::yaml::{Id, Place, Tree};

const DOUBT: &str = "The plugin must answer in the version that the kubeconfig names, and the client's version \
    decides, not the cluster's.";

pub fn check(cx: &mut Context, tree: &mut Tree, object: &Object) {
    if object.kind == "Config" && object.group().is_empty() {
        for exec in select(tree, object.node, "users[].user.exec") {
            check_plugin(cx, tree, exec);
        }
    }
}

fn check_plugin(cx: &mut Context, tree: &mut Tree, exec: Id) {
    let Some(version) = tree.get(exec, "apiVersion") else {
        return;
    };
    let Some(route) = tree
        .str(version)
        .and_then(|api| Route::find(cx.target(), api, "ExecCredential"))
    else {
        return;
    };
    let rule = route.from.entry.rule.clone();
    let finding = route.finding(rule, Site::of(tree, version), "A credential plugin is called with");
    let mut proposal = Proposal::none();
    if route.has_successor() {
        proposal = Proposal::safe().unsafe_because(DOUBT);
        tree.set_text(version, &route.to_api);
        if route.to_api.ends_with("/v1") && tree.get(exec, "interactiveMode").is_none() {
            let place = Place::After("apiVersion");
            tree.set(exec, "interactiveMode", &json!("IfAvailable"), place);
        }
    }
    cx.propose(tree, finding.confidential(), proposal.holding_from(route.holds_from));
}
