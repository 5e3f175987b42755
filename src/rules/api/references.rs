//! Fields that name another object by version and kind, such as `scaleTargetRef`.

use super::{Route, set_version};
use crate::finding::Fix;
use crate::rules::{Context, Object, Trigger};
use crate::syntax::yaml::{Id, Tree};

pub const RULE: &str = "api/reference";
/// A reference names an old version in full, and that is a trigger already. These count what cannot be seen.
pub const TRIGGERS: &[Trigger] = &[
    "kind=HelmRelease chart:",
    "kind=HelmRelease chartRef:",
    "argoproj.io/v1alpha1 repoURL:",
];

/// `is_known` if the field is one that is known to do nothing but point at an object.
pub fn check(cx: &mut Context, tree: &mut Tree, node: Id, is_known: bool) {
    let Some(target) = Object::at(tree, node) else { return };
    let Some(route) = Route::find(cx.catalog, cx.settings, &target.api, &target.kind) else {
        return;
    };
    let rule = if route.from.pass.product == crate::catalog::KUBERNETES {
        RULE
    } else {
        &route.from.entry.rule
    };
    let mut finding = route.finding(
        rule,
        target.version_span(tree),
        &format!("The reference to {} names", target.label()),
    );
    let carries_fields = ["data", "spec"].iter().any(|key| tree.get(node, key).is_some());
    if !route.hops.is_empty()
        && route.hops.iter().all(|hop| hop.entry.manual.is_none())
        && (!carries_fields || route.keeps_fields())
    {
        let doubts = route.hops.iter().filter_map(|hop| hop.entry.unsafe_because.as_deref());
        let doubts = doubts.chain((!is_known).then_some("Whatever reads this field may expect the old version."));
        finding = doubts.fold(finding.with_fix(Fix::Safe), |finding, why| {
            finding.demoted(Fix::Unsafe, why)
        });
    }
    if cx.offer(finding) {
        set_version(tree, node, &route, &target.kind);
    }
}
