//! Fields that name another object by version and kind, such as `scaleTargetRef`.

use super::ansible;
use super::ignored_difference;
use crate::catalog::{OLDEST, group_of};
use crate::diagnostic::RuleId;
use crate::diagnostic::{Proposal, Site};
use crate::rules::context::Context;
use crate::rules::convert::attempt::settle;
use crate::rules::convert::route::Route;
use crate::rules::objects::{Object, Reference};
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::sources;
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Tree};

const EXAMPLE: &str = "\
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment, name: web}
";

/// Most references name an old version in full, and that is a trigger already.
pub static RULE: Rule = Rule {
    id: "api/reference",
    summary: "A field names another object by a version that the target has removed or deprecated.",
    details: &[
        "It covers `scaleTargetRef` and its kin, owner references, Flux's `healthChecks`, Argo CD's \
         `ignoreDifferences`, and the `api_version` of Ansible's modules.",
    ],
    example: Some(EXAMPLE),
    sources: &[sources::DEPRECATION_GUIDE],
    applies_from: OLDEST,
    triggers: Triggers::Any(&[&[Term::Key("ignoreDifferences")]]),
    checks: &[Check::Reference(check_reference), Check::Object(check_argo_cd)],
};

fn check_reference(cx: &mut Context, tree: &mut Tree, Reference { node, is_known }: Reference) {
    if cx.scope.followed.contains(&node) {
        return;
    }
    let Some(named) = Object::at(tree, node) else {
        return ansible::check(cx, tree, node, RULE.id);
    };
    let Some(route) = Route::find(cx.target(), &named.api, &named.kind) else {
        return;
    };
    let rule: RuleId = if route.from.pass.is_kubernetes() {
        RULE.id.into()
    } else {
        route.from.entry.rule.clone().into()
    };
    let subject = format!("The reference to {} names", named.label());
    let finding = route.finding(rule, named.version_site(tree), &subject);
    let mut proposal = Proposal::none();
    if can_follow(tree, node, &route) {
        proposal = Proposal::safe();
        for why in route
            .hops
            .iter()
            .filter_map(|hop| hop.from.entry.unsafe_because.clone())
        {
            proposal.add_doubt(why);
        }
        if route.changes_group()
            && tree
                .keys_above(node)
                .windows(3)
                .any(|keys| keys == ["metrics", "", "object"])
        {
            proposal.add_doubt("The metrics adapter must serve the metric for the new group.");
        }
        if !is_known {
            proposal.add_doubt("Whatever reads this field may expect the old version.");
        }
        route.write_version(tree, node);
    }
    cx.propose(tree, finding, proposal.holding_from(route.holds_from));
}

/// Whether changing the version is all that a reference needs.
fn can_follow(tree: &Tree, reference: Id, route: &Route) -> bool {
    let carries_fields = ["data", "spec"].iter().any(|key| tree.get(reference, key).is_some());
    route.has_successor()
        && route.hops.iter().all(|hop| hop.from.entry.manual.is_none())
        && (!carries_fields || route.keeps_fields())
}

fn check_argo_cd(cx: &mut Context, tree: &mut Tree, object: &Object) {
    if object.group() != "argoproj.io" {
        return;
    }
    for path in ["spec.ignoreDifferences", "spec.template.spec.ignoreDifferences"] {
        for entry in tree.items_at(object.node, path) {
            check_ignored_difference(cx, tree, object, entry);
        }
    }
}

fn check_ignored_difference(cx: &mut Context, tree: &mut Tree, object: &Object, entry: Id) {
    let (Some(group), Some(kind)) = (tree.str_at(entry, "group"), tree.str_at(entry, "kind")) else {
        return;
    };
    let routes = Route::all_for(cx.target(), |api, own_kind| own_kind == kind && group_of(api) == group);
    let Some(route) = routes.iter().find(|route| route.is_error() && route.has_successor()) else {
        return;
    };
    let mark = tree.mark();
    let outcome = ignored_difference::follow(cx.target(), tree, entry, route);
    if tree.mark() == mark && outcome.is_ok() {
        return;
    }
    let subject = format!(
        "{} ignores differences in {} as written for",
        object.label(),
        route.kind
    );
    let finding = route.finding(RULE.id, Site::of(tree, entry), &subject);
    let proposal =
        settle(outcome, Proposal::safe()).unsafe_because("It must change together with the objects that it is for.");
    cx.propose(tree, finding, proposal.holding_from(route.holds_from));
}
