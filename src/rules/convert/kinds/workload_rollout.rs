//! The rollout that a Deployment of extensions/v1beta1 had by default.

use serde_json::json;

use crate::diagnostic::{Condition, Guard, Operation};
use crate::rules::convert::attempt::{Attempt, blocked};
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::template::Printed;
use crate::syntax::stand_in;
use crate::syntax::yaml::{Id, Place};

/// extensions/v1beta1 had no deadline. apps/v1 has one by default, and refuses a `minReadySeconds` that reaches it.
pub fn keep_endless_deadline(rewrite: &mut Rewrite, spec: Id) -> Attempt {
    const DEFAULT_DEADLINE: i64 = 600;
    let tree = &*rewrite.tree;
    let Some(seconds) = tree.get(spec, "minReadySeconds").filter(|node| !tree.is_null(*node)) else {
        return Ok(());
    };
    // What is no number is still to be filled in.
    if tree.integer(seconds).is_none_or(|seconds| seconds >= DEFAULT_DEADLINE) {
        let place = Place::After("minReadySeconds");
        rewrite.default(spec, &["progressDeadlineSeconds"], &json!(i32::MAX), place)?;
    }
    Ok(())
}

/// extensions/v1beta1 rolled one pod at a time; apps/v1 rolls a quarter of them.
pub fn keep_rollout(rewrite: &mut Rewrite, spec: Id) -> Attempt {
    if rewrite
        .tree
        .get(spec, "strategy")
        .is_some_and(|strategy| is_cleared_for_recreate(rewrite, strategy))
    {
        return Ok(());
    }
    if let Some(strategy) = rewrite.tree.get(spec, "strategy")
        && let Some(strategy_type) = rewrite.tree.str_at(strategy, "type")
    {
        if strategy_type == "Recreate" {
            // A view with another type gives the same action its defaults.
            if may_print_no_rollout(rewrite, strategy) {
                return blocked(TYPE_UNKNOWN);
            }
            return Ok(());
        }
        if stand_in::is_dynamic(strategy_type) && rewrite.tree.get(strategy, "rollingUpdate").is_none() {
            let strategy_type = strategy_type.to_owned();
            return keep_rollout_under_guard(rewrite, strategy, strategy_type);
        }
        if stand_in::is_dynamic(strategy_type) && may_print_no_rollout(rewrite, strategy) {
            return blocked(TYPE_UNKNOWN);
        }
        let is_known = matches!(strategy_type, "" | "RollingUpdate") || stand_in::is_dynamic(strategy_type);
        if !is_known && rewrite.tree.get(strategy, "rollingUpdate").is_none() {
            return blocked(TYPE_UNKNOWN);
        }
    }
    let unprinted_type = unprinted_type(rewrite, spec);
    let place = Place::Before("template");
    for key in ["maxSurge", "maxUnavailable"] {
        rewrite.default(spec, &["strategy", "rollingUpdate", key], &json!(1), place)?;
    }
    if let Some((strategy_type, strategy)) = unprinted_type.zip(rewrite.tree.get(spec, "strategy")) {
        guard_rollout(rewrite, strategy, strategy_type);
    }
    Ok(())
}

/// The type that a template only prints if it is set. A new rollout gets its guard in the views without it too.
fn unprinted_type(rewrite: &Rewrite, spec: Id) -> Option<String> {
    let tree = &*rewrite.tree;
    let slot = tree.slot(spec, "strategy").filter(|slot| tree.is_parsed(*slot))?;
    let strategy = tree.value(slot);
    if tree.is_open(strategy) || !tree.slots(strategy).is_empty() {
        return None;
    }
    rewrite.template?.value_if_set(tree, slot, "type")
}

/// Whether this is the arm in which a chart adds `rollingUpdate: null` to a `Recreate` from the values, so that an
/// upgrade removes the live one.
fn is_cleared_for_recreate(rewrite: &Rewrite, strategy: Id) -> bool {
    let tree = &*rewrite.tree;
    let (Some(template), [slot]) = (rewrite.template, tree.slots(strategy)) else {
        return false;
    };
    let is_for_recreate = |hole: usize| {
        !template.omits(hole, "type") && template.is_printed_only_if(&tree.span(*slot), hole, "type", "Recreate")
    };
    tree.key(*slot) == "rollingUpdate" && tree.holes_in(strategy).any(is_for_recreate)
}

/// Whether a template prints `rollingUpdate` whatever the type is, and from values that may be null for `Recreate`.
fn may_print_no_rollout(rewrite: &Rewrite, strategy: Id) -> bool {
    let tree = &*rewrite.tree;
    let (Some(template), Some(slot)) = (rewrite.template, tree.slot(strategy, "rollingUpdate")) else {
        return false;
    };
    let (key, rollout) = (tree.span(tree.key_node(slot)), tree.value(slot));
    if tree.is_map(rollout) || tree.is_null(rollout) && !tree.is_open(rollout) {
        return false;
    }
    !tree.holes_in(rollout).any(|hole| template.needs_filling(&key, hole))
        && !template.needs_comparison(&key, "RollingUpdate", true)
        && !template.needs_comparison(&key, "Recreate", false)
}

const TYPE_UNKNOWN: &str =
    "The strategy's type is only known once it is rendered, and the old rollout defaults depend on it.";

/// The server refuses `rollingUpdate` beside `type: Recreate`, which this type may render as.
fn keep_rollout_under_guard(rewrite: &mut Rewrite, strategy: Id, strategy_type: String) -> Attempt {
    let can_be_tested = matches!(rewrite.printed(&strategy_type), Printed::Testable | Printed::Quoted);
    if !can_be_tested || rewrite.tree.is_open(strategy) {
        return blocked(TYPE_UNKNOWN);
    }
    let old_defaults = json!({"maxSurge": 1, "maxUnavailable": 1});
    rewrite.tree.set(strategy, "rollingUpdate", &old_defaults, Place::End);
    guard_rollout(rewrite, strategy, strategy_type);
    Ok(())
}

fn guard_rollout(rewrite: &mut Rewrite, strategy: Id, strategy_type: String) {
    if let Some(entry) = rewrite.tree.slot(strategy, "rollingUpdate") {
        rewrite.proposal.operations.push(Operation::Guard(Guard {
            entry,
            subject: strategy_type,
            condition: Condition::IsNot("Recreate"),
            otherwise: None,
        }));
    }
}
