//! PodDisruptionBudget to policy/v1.

use crate::rules::convert::attempt::Attempt;
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::syntax::stand_in::Sight;
use crate::syntax::yaml::Id;

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    signs: &[],
    new_fields: &[],
    lists: &[],
};

/// An empty selector matched no pod in v1beta1 and matches every pod in v1, where an absent one matches none.
fn convert(rewrite: &mut Rewrite) -> Attempt {
    if rewrite.is_finishing {
        return Ok(());
    }
    let Some(spec) = rewrite.tree.get(rewrite.object, "spec") else {
        return Ok(());
    };
    let Some(selector) = rewrite.field(spec, "selector")? else {
        return Ok(());
    };
    let tree = &*rewrite.tree;
    let parts: Vec<Id> = tree
        .entries(selector)
        .into_iter()
        .map(|slot| tree.value(slot))
        .collect();
    let selects_something =
        |part: &Id| !tree.slots(*part).is_empty() || (tree.str(*part).is_some() && !tree.is_dynamic(*part));
    if parts.iter().any(selects_something) || rewrite.is_partial(selector) {
        return Ok(());
    }
    let holes: Vec<usize> = parts
        .iter()
        .chain([&selector])
        .flat_map(|part| tree.holes_in(*part))
        .collect();
    let may_stay_empty = |hole: &usize| rewrite.template.is_none_or(|template| template.may_stay_empty(*hole));
    let is_printed = parts.iter().chain([&selector]).any(|part| tree.is_dynamic(*part));
    if is_printed || !holes.is_empty() && holes.iter().all(may_stay_empty) {
        rewrite.add_doubt(
            "Its selector can render empty, which matched no pod and in v1 matches all; write it only if it is set.",
        );
    } else if holes.is_empty() {
        rewrite.tree.take(spec, "selector");
        rewrite.add_remark("Its empty selector goes: it matched no pod, and in v1 would match all.");
    }
    Ok(())
}
