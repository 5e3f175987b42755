//! The fix that converts a whole object.

use super::{constraints, schema_comment};
use crate::catalog::{OLDEST, Version};
use crate::diagnostic::{Applicability, FilledHole, Finding, Moved, Operation, Proposal};
use crate::rules::context::Context;
use crate::rules::convert::attempt::settle;
use crate::rules::convert::conversion::Conversion;
use crate::rules::convert::object::{Bodies, ConvertedBodies, body_kind};
use crate::rules::convert::rewrite::FollowedHole;
use crate::rules::convert::route::Route;
use crate::rules::kubeadm::kubernetes_version;
use crate::rules::kubectl;
use crate::rules::objects::Object;
use crate::rules::readers::MovingObject;
use crate::rules::scope::{Scope, Shape};
use crate::rules::validation::family::weigh_move;
use crate::syntax::stand_in::is_dynamic;
use crate::syntax::yaml::Tree;

const GROUP_CHANGE: &str = "While the server has both API groups, Helm deletes the live object when a release changes \
    its group; run `kubelift release fix --allow-group-change` just before you deploy this.";
const RECORD_GROUP_CHANGE: &str = "While the server has both API groups, Helm deletes the live object if record and \
    chart disagree; this takes --allow-group-change, and the converted chart must be deployed next.";
const FLUX_PRUNE: &str = "kustomize.toolkit.fluxcd.io/prune";
const MOVED_ANYWAY: &str = "The version is moved anyway; a rollback to this revision may be refused.";

/// An object whose fields have been converted, and whose fix is still to be proposed.
pub struct ObjectFix<'f> {
    object: &'f Object,
    conversion: Conversion<'f>,
    bodies: Bodies<'f>,
    converted: ConvertedBodies,
    /// Those that hold something that the conversion looked for.
    pub holes: Vec<FilledHole>,
}

impl<'f> ObjectFix<'f> {
    pub fn make(cx: &Context, tree: &mut Tree, object: &'f Object, conversion: Conversion<'f>) -> Self {
        let bodies = Bodies::of(tree, object);
        let converted = bodies.convert(cx.catalog, tree, &conversion, &cx.scope, cx.template);
        let holes = filled_holes(tree, object, &converted.holes);
        Self {
            object,
            conversion,
            bodies,
            converted,
            holes,
        }
    }

    pub fn was_half_done(&self) -> bool {
        self.converted.was_half_done
    }

    pub fn propose(self, cx: &mut Context, tree: &mut Tree, finding: Finding) {
        if self.converted.outcome.is_err() {
            cx.discard_changes(tree);
        }
        let mut proposal = settle(self.converted.outcome, self.converted.proposal);
        self.bodies.write_version(tree, &self.conversion);
        let is_record = cx.scope.shape == Shape::Record;
        let mut sound_move = None;
        if !is_record
            && proposal.applicability() != Applicability::Manual
            && let Some(moved) = Object::at(tree, self.object.node)
        {
            sound_move = weigh_move(cx, tree, &moved, &mut proposal);
            constraints::weigh(cx, tree, &moved, &mut proposal);
            for item in Bodies::of(tree, &moved).items(tree) {
                weigh_move(cx, tree, &item, &mut proposal);
                constraints::weigh(cx, tree, &item, &mut proposal);
            }
        }
        if is_record {
            proposal = for_record(proposal, &self.conversion);
        }
        match &self.conversion {
            Conversion::Move(route) => {
                proposal.holds_from = route.holds_from.max(kubectl::first_to_build(route.kind, &cx.scope));
                if let Some(doubt) = doubt_of_readers(cx, tree, self.object, route) {
                    proposal.add_doubt(doubt);
                }
                if let Some(doubt) = kubernetes_version::doubt_about_move(cx, route) {
                    proposal.add_doubt(doubt);
                }
                if !is_record && cx.template.is_none() && self.object.node == tree.root() {
                    schema_comment::follow(tree, route, &mut proposal);
                }
                if cx.scope.keeps_oldest {
                    proposal.moved = Some(Box::new(Moved {
                        api: route.old_api().to_owned(),
                        kind: route.kind.to_owned(),
                    }));
                }
                if cx.scope.cannot_be_guarded && !route.from.pass.is_kubernetes() {
                    proposal.add(Scope::NO_GUARD);
                }
                // Behind a guard, the object stays in its group for as long as the server has that.
                let is_guarded = cx.scope.keeps_oldest && cx.settings.oldest < end_of_old_group(route);
                if cx.scope.is_from_helm && !is_guarded && both_groups_are_served(cx, route) {
                    proposal.add_doubt(if is_record { RECORD_GROUP_CHANGE } else { GROUP_CHANGE });
                } else if cx.scope.is_from_helm && !is_record {
                    proposal = proposal.holding_from(end_of_old_group(route));
                } else if !is_record && let Some(pruner) = pruner_of(cx, tree, self.object, route) {
                    if both_groups_are_served(cx, route) {
                        proposal.add_doubt(format!(
                            "While the server has both API groups, Flux deletes the live object that changes its \
                             group, and {pruner} may prune this one; annotate it with `{FLUX_PRUNE}: disabled` first."
                        ));
                    } else {
                        proposal = proposal.holding_from(end_of_old_group(route));
                    }
                }
            }
            Conversion::Finish { api } => proposal.holds_from = cx.catalog.arrival(api, body_kind(tree, self.object)),
        }
        proposal
            .operations
            .extend(self.holes.iter().cloned().map(Operation::MigrateValues));
        if cx.propose(tree, finding, proposal).is_some() {
            cx.review.sound_move = sound_move;
        } else {
            cx.review.held_holes.extend(self.holes);
        }
    }
}

fn doubt_of_readers(cx: &Context, tree: &Tree, object: &Object, route: &Route) -> Option<String> {
    let readers = cx
        .readers
        .filter(|_| route.has_successor() && !cx.scope.shape.is_patch())?;
    let moving = MovingObject {
        route,
        name: object.name.as_deref().filter(|name| !is_dynamic(name)),
        is_in_chart: cx.template.is_some() || cx.scope.is_from_helm,
        // The move drops an empty selector, which labels would have filled.
        ignores_options: route.kind == "PodDisruptionBudget" && tree.at(object.node, "spec.selector").is_some(),
    };
    readers.doubt_about(cx.target(), &moving)
}

/// Flux's inventory tells objects apart by group, so it prunes the old entry, which is the same live object.
/// Argo CD goes by the UID.
fn pruner_of<'c>(cx: &'c Context, tree: &Tree, object: &Object, route: &Route) -> Option<&'c str> {
    let disables_pruning = |path| {
        let value = tree.at(object.node, path).and_then(|map| tree.get(map, FLUX_PRUNE));
        value.and_then(|value| tree.str(value)) == Some("disabled")
    };
    let leaves_group = route.has_successor() && route.changes_group() && route.from.pass.is_kubernetes();
    if !leaves_group
        || cx.scope.shape.is_patch()
        || ["metadata.annotations", "metadata.labels"]
            .into_iter()
            .any(disables_pruning)
    {
        return None;
    }
    cx.readers?.pruner()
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

/// Until the old group is gone, Helm or Flux would delete the live object that leaves it.
fn end_of_old_group(route: &Route) -> Option<Version> {
    let leaves_group = route.changes_group() && route.from.pass.is_kubernetes();
    route.from.removed().filter(|removed| leaves_group && *removed > OLDEST)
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
