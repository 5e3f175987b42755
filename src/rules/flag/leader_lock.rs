//! Locks for leader election other than Leases.

use crate::catalog::{Component, Version};
use crate::diagnostic::{Finding, Proposal};
use crate::rules::args::argument::{ArgumentChange, ArgumentFix, ReviewedArgument};
use crate::rules::context::Context;
use crate::rules::rule::{Check, Rule, Triggers};

const EXAMPLE: &str = "\
kube-controller-manager --leader-elect-resource-lock=endpointsleases
";

pub static RULE: Rule = Rule {
    id: "flag/leader-lock",
    summary: "The scheduler or the controller manager is given a leader lock that was removed, which stops it.",
    details: &[
        "`endpoints` and `configmaps` went in 1.24, and `endpointsleases` and `configmapsleases` in 1.28. The fix writes \
         `leases`, and is safe for the last two, which hold a Lease already.",
    ],
    example: Some(EXAMPLE),
    sources: &["https://github.com/kubernetes/client-go/blob/master/tools/leaderelection/resourcelock/interface.go"],
    applies_from: Version::kubernetes(24),
    triggers: Triggers::OfHolders,
    checks: &[Check::Flag(&["leader-elect-resource-lock"], check)],
};

const TWO_LEADERS: &str =
    "Old and new instances hold different locks, so two can lead at once until all have been restarted.";

fn check(cx: &mut Context, reviewed: &ReviewedArgument) -> Option<ArgumentFix> {
    if !matches!(reviewed.component, Component::Scheduler | Component::ControllerManager) {
        return None;
    }
    let lock = reviewed.argument.value.as_deref()?;
    let (release, proposal) = match lock {
        "endpoints" | "configmaps" => (Version::kubernetes(24), Proposal::safe().unsafe_because(TWO_LEADERS)),
        "endpointsleases" | "configmapsleases" => (Version::kubernetes(28), Proposal::safe()),
        _ => return None,
    };
    if release > cx.settings.target {
        return None;
    }
    let component = reviewed.component.name();
    let headline = format!("{component} no longer runs with the leader lock `{lock}` from {release}; use `leases`.");
    let finding = Finding::error(RULE.id, reviewed.site(), headline).since(release);
    let change = ArgumentChange::Entries(vec![Some("leases".to_owned())]);
    ArgumentFix::offer(cx, finding, proposal, change)
}
