//! Objects whose kind has no version on the target.

use super::{deletion, missing_kind, pod_security};
use crate::diagnostic::{Finding, Proposal};
use crate::rules::context::Context;
use crate::rules::convert::route::{Route, Trouble};
use crate::rules::objects::Object;
use crate::rules::scope::Shape;
use crate::syntax::yaml::Tree;

pub fn report(cx: &mut Context, tree: &mut Tree, object: &Object, route: &Route) {
    let finding = route.object_finding(tree, object);
    if cx.scope.shape == Shape::Record {
        report_in_record(cx, tree, object, route, finding);
    } else {
        report_in_source(cx, tree, object, route, finding);
    }
}

/// In a record there is no object left to replace, only its trace.
fn report_in_record(cx: &mut Context, tree: &mut Tree, object: &Object, route: &Route, finding: Finding) {
    let mut finding = pod_security::advise(finding, tree, object);
    let mut proposal = Proposal::none();
    let server = cx.settings.server.as_ref();
    if server.is_none_or(|server| server.serves(&object.api, &object.kind)) {
        finding = finding.advising("It can be repaired after the upgrade.");
    } else if route.from.pass.is_kubernetes() {
        proposal = Proposal::safe().remarking("It leaves the record; whatever it enforced is gone.");
        delete(tree, object, &mut proposal);
    } else if missing_kind::speaks_of(cx, tree, object) {
        return;
    }
    cx.propose(tree, finding, proposal.holding_from(route.holds_from));
}

fn report_in_source(cx: &mut Context, tree: &mut Tree, object: &Object, route: &Route, mut finding: Finding) {
    let hops = cx.catalog.successors(route.old_api(), &object.kind);
    let mut entries = vec![route.from];
    entries.extend(hops.filter_map(|hop| cx.catalog.api(hop.to_api, hop.to_kind)));
    for advice in entries
        .iter()
        .flat_map(|api| [&api.entry.note, &api.entry.manual])
        .flatten()
    {
        finding = finding.advising(advice);
    }
    let finding = pod_security::advise(finding, tree, object);
    let is_gone_for_good = matches!(route.trouble, Trouble::Removed(_))
        && route.from.entry.manual.is_none()
        && entries.last().is_some_and(|last| last.entry.to.is_none());
    let is_plain = cx.template.is_none() && cx.scope.shape == Shape::Whole;
    let mut proposal = Proposal::none();
    if is_gone_for_good && is_plain && deletion::can_delete(tree, object) {
        proposal = Proposal::safe().unsafe_because("The unsafe fix deletes the object.");
        if route.from.pass.is_kubernetes() {
            proposal.holds_from = route.from.removed();
        }
        delete(tree, object, &mut proposal);
    }
    cx.propose(tree, finding, proposal.holding_from(route.holds_from));
}

fn delete(tree: &mut Tree, object: &Object, proposal: &mut Proposal) {
    deletion::delete(tree, object, &object.label().replace('`', ""), proposal);
}
