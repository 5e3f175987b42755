//! The rules that the passes define for old API versions, such as `api/ingress-v1beta1`.

use super::half_migrated::{self, ForeignFields};
use super::{credential_plugin, move_pages, not_yet_served, retired};
use crate::diagnostic::{Applicability, FilledHole, Finding, Operation, Proposal};
use crate::rules::context::Context;
use crate::rules::convert::attempt::settle;
use crate::rules::convert::conversion::Conversion;
use crate::rules::convert::conversion::has_new_fields;
use crate::rules::convert::object::{Bodies, Need, body_kind};
use crate::rules::convert::rewrite::FollowedHole;
use crate::rules::convert::route::{Route, Trouble, telling_keys};
use crate::rules::objects::{FoundObject, Object};
use crate::rules::rule::{Check, Family};
use crate::rules::scope::Shape;
use crate::rules::terms;
use crate::rules::trigger::{Term, Trigger};
use crate::settings::Target;
use crate::syntax::yaml::Tree;

pub static FAMILY: Family = Family {
    ids: |catalog| catalog.apis().map(|api| api.entry.rule.as_str()).collect(),
    document: move_pages::document,
    triggers,
    checks: &[Check::Version(check_version), Check::Object(credential_plugin::check)],
};

const GROUP_CHANGE: &str = "While the server has both API groups, Helm deletes the live object when a release changes \
    its group; run `kubelift release fix --allow-group-change` just before you deploy this.";
const RECORD_GROUP_CHANGE: &str = "While the server has both API groups, Helm deletes the live object if record and \
    chart disagree; this takes --allow-group-change, and the converted chart must be deployed next.";
const MOVED_ANYWAY: &str = "The version is moved anyway; a rollback to this revision may be refused.";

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

fn check_version(cx: &mut Context, tree: &mut Tree, found: &FoundObject) {
    let object = &found.object;
    match cx.scope.shape {
        // Their versions follow what they patch.
        Shape::KindPatch => return,
        Shape::KustomizePatch if object.node == tree.root() => return,
        _ => {}
    }
    match Need::of(cx.target(), tree, object) {
        Need::Move(route) => convert(cx, tree, object, &Conversion::Move(route)),
        Need::Finish => convert(
            cx,
            tree,
            object,
            &Conversion::Finish {
                api: object.api.clone(),
            },
        ),
        Need::Retired(route) => retired::report(cx, tree, object, &route),
        Need::TooNew(release) => cx.report(not_yet_served::finding(tree, object, release)),
        Need::Current => {}
    }
}

fn convert(cx: &mut Context, tree: &mut Tree, object: &Object, conversion: &Conversion) {
    let is_ahead =
        matches!(conversion, Conversion::Move(route) if !route.is_error() && has_new_fields(route, tree, object.node));
    let bodies = Bodies::of(tree, object);
    let converted = bodies.convert(cx.catalog, tree, conversion, &cx.scope, cx.template);
    let holes = filled_holes(tree, object, &converted.holes);
    let finding = match conversion {
        Conversion::Move(route) if route.is_error() => move_finding(tree, object, route),
        _ if converted.was_half_done => half_migrated::object(tree, object, ForeignFields::Older),
        _ if is_ahead => half_migrated::object(tree, object, ForeignFields::Newer),
        Conversion::Move(route) => move_finding(tree, object, route),
        Conversion::Finish { .. } => return cx.review.current_holes.extend(holes),
    };
    if converted.outcome.is_err() {
        cx.discard_changes(tree);
    }
    let mut proposal = settle(converted.outcome, converted.proposal);
    let is_record = cx.scope.shape == Shape::Record;
    if is_record {
        proposal = for_record(proposal, conversion);
    }
    match conversion {
        Conversion::Move(route) => {
            proposal.holds_from = route.holds_from;
            if cx.scope.is_from_helm && both_groups_are_served(cx, route) {
                proposal.add_doubt(if is_record { RECORD_GROUP_CHANGE } else { GROUP_CHANGE });
            }
        }
        Conversion::Finish { api } => proposal.holds_from = cx.catalog.arrival(api, body_kind(tree, object)),
    }
    proposal
        .operations
        .extend(holes.into_iter().map(Operation::MigrateValues));
    bodies.write_version(tree, conversion);
    cx.propose(tree, finding, proposal);
}

fn move_finding(tree: &Tree, object: &Object, route: &Route) -> Finding {
    let subject = format!("{} uses", object.label());
    route.finding(route.from.entry.rule.clone(), object.version_site(tree), &subject)
}

/// A record must end up readable whatever else is lost, so what would hold a fix back is only mentioned.
fn for_record(proposal: Proposal, conversion: &Conversion) -> Proposal {
    let applicability = proposal.applicability();
    if applicability == Applicability::Safe {
        return proposal;
    }
    let mut forced = Proposal::safe();
    for reason in proposal.reasons {
        forced.add_remark(reason.text);
    }
    match conversion {
        // No version moves, so a blocked rewrite leaves nothing to do.
        Conversion::Finish { .. } if applicability == Applicability::Manual => forced.manual_because(MOVED_ANYWAY),
        _ => forced.remarking(MOVED_ANYWAY),
    }
}

fn both_groups_are_served(cx: &Context, route: &Route) -> bool {
    if !route.changes_group() {
        return false;
    }
    if let Some(server) = &cx.settings.server {
        return server.serves(route.old_api(), route.kind);
    }
    let running = cx.settings.from.unwrap_or(cx.settings.target);
    route.from.pass.is_kubernetes() && cx.catalog.serves(route.old_api(), route.kind, running)
}

fn filled_holes(tree: &Tree, object: &Object, followed: &[FollowedHole]) -> Vec<FilledHole> {
    let mut holes = Vec::new();
    for &FollowedHole { number, node } in followed {
        let depth = tree.keys_above(object.node).len();
        let keys = tree.keys_above(node).into_iter().skip(depth);
        let hole = FilledHole {
            hole: number,
            path: keys.map(str::to_owned).collect(),
            is_whole: !tree.is_map(node),
            api: object.api.clone(),
            kind: object.kind.clone(),
        };
        if !holes.contains(&hole) {
            holes.push(hole);
        }
    }
    holes
}
