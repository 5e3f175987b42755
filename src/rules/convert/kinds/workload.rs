//! Deployment, DaemonSet, ReplicaSet and StatefulSet to apps/v1.

use serde_json::json;

use super::workload_rollout::{keep_endless_deadline, keep_rollout};
use super::workload_selector::{add_selector, doubt_changing_selector, selector_may_render_null};
use crate::catalog::group_of;
use crate::diagnostic::{LENIENT_WORKLOAD_VERSIONS, Workload};
use crate::rules::convert::attempt::Attempt;
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::trigger::Term;
use crate::rules::wholeness::Wholeness;
use crate::syntax::yaml::{Id, Place};

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    signs: &[
        Term::Lacks {
            anchor: "template",
            key: "selector",
        },
        Term::Key("rollbackTo"),
        Term::Key("templateGeneration"),
    ],
    new_fields: &[],
    lists: &[],
};

fn convert(rewrite: &mut Rewrite) -> Attempt {
    if !rewrite.is_finishing && LENIENT_WORKLOAD_VERSIONS.contains(&rewrite.api) && selector_may_render_null(rewrite) {
        rewrite.add_doubt("Its selector can render empty, and apps/v1 no longer takes the pod's labels for it.");
    }
    let Some(spec) = rewrite.field(rewrite.object, "spec")? else {
        return Ok(());
    };
    drop_rollback(rewrite, spec);
    rewrite.tree.take(spec, "templateGeneration");
    let wholeness = Wholeness::of_workload(rewrite.tree, rewrite.object);
    if rewrite.is_finishing {
        // A file for `kubectl patch` has no selector either.
        if wholeness == Wholeness::Whole && !rewrite.tree.is_open(spec) {
            add_selector(rewrite, spec)?;
        }
        return Ok(());
    }
    if let Some(metadata) = rewrite.tree.get(rewrite.object, "metadata") {
        rewrite.tree.take(metadata, "initializers");
    }
    if LENIENT_WORKLOAD_VERSIONS.contains(&rewrite.api) && !rewrite.scope.shape.is_patch() {
        let workload = Workload::read(rewrite.tree, rewrite.object, rewrite.kind);
        rewrite.proposal.workloads.extend(workload);
        doubt_changing_selector(rewrite, spec);
    }
    let before = rewrite.tree.mark();
    write_old_defaults(rewrite, spec)?;
    // A custom resource may borrow this rewrite, and has rules of its own.
    let is_built_in = !group_of(rewrite.api).contains('.');
    if rewrite.tree.mark() != before && is_built_in && wholeness == Wholeness::Part {
        rewrite.doubt_as_patch();
    }
    Ok(())
}

/// The old versions took `rollbackTo` as an order to replace the pod template with that of an earlier revision.
fn drop_rollback(rewrite: &mut Rewrite, spec: Id) {
    if rewrite.tree.get(spec, "rollbackTo").is_some() {
        rewrite.add_remark("The fix deletes `spec.rollbackTo`, which apps/v1 does not have.");
        if !rewrite.is_finishing {
            rewrite
                .add_doubt("The manifest then no longer rolls the Deployment back; `kubectl rollout undo` does that.");
        }
    }
    rewrite.tree.take(spec, "rollbackTo");
}

fn write_old_defaults(rewrite: &mut Rewrite, spec: Id) -> Attempt {
    add_selector(rewrite, spec)?;
    match (rewrite.api, rewrite.kind) {
        ("extensions/v1beta1", "Deployment") => {
            keep_endless_deadline(rewrite, spec)?;
            keep_rollout(rewrite, spec)
        }
        ("extensions/v1beta1", "DaemonSet") | ("apps/v1beta1", "StatefulSet") => {
            let place = Place::Before("template");
            rewrite.default(spec, &["updateStrategy", "type"], &json!("OnDelete"), place)
        }
        _ => Ok(()),
    }
}
