//! From 1.35, a component refuses to start with a gate on while one that it needs is off.

use crate::catalog::{Dated, GateSet, OLDEST, Stage};
use crate::diagnostic::Finding;
use crate::rules::args::argument::ArgumentFix;
use crate::rules::args::gate::ReviewedGate;
use crate::rules::context::Context;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::scope::Shape;
use crate::rules::sources;
use crate::settings::Target;

const EXAMPLE: &str = "\
kubelet --feature-gates=GracefulNodeShutdown=false
";

pub static RULE: Rule = Rule {
    id: "gate/dependency",
    summary: "A feature gate is off while another that needs it is on, which stops the start from 1.35.",
    details: &[],
    example: Some(EXAMPLE),
    sources: &[sources::FEATURE_GATES],
    applies_from: OLDEST,
    triggers: Triggers::OfHolders,
    checks: &[Check::Gate(check)],
};

fn check(cx: &mut Context, reviewed: &ReviewedGate) -> Option<ArgumentFix> {
    let target = cx.target();
    let state = reviewed.history.on(target.settings.target)?.entry;
    if state.stage == Stage::Removed || state.locked {
        return None;
    }
    let is_set_on = reviewed.gate.value?;
    // A patch does not show all that is set.
    if is_set_on && cx.scope.shape != Shape::Whole {
        return None;
    }
    let clashes = if is_set_on {
        needed_but_off(target, reviewed)
    } else {
        on_and_needing(target, reviewed)
    };
    let since = clashes.iter().map(|clash| clash.release).min()?;
    let names: Vec<String> = clashes.iter().map(|clash| format!("`{}`", clash.entry)).collect();
    let others = names.join(", ");
    let problem = if is_set_on {
        format!("needs {others}, which is off by default; that stops the start, so switch it on too")
    } else {
        format!("is off but needed by {others}, which stops the start; switch it on, or those off")
    };
    let headline = format!("The feature gate `{}` {problem}.", reviewed.gate.name);
    cx.report(Finding::error(RULE.id, reviewed.site(), headline).since(since));
    None
}

/// The gates that this one needs and that are off by default. One that is set to false reports the clash itself.
fn needed_but_off<'c>(target: Target<'c>, reviewed: &ReviewedGate) -> Vec<Dated<&'c str>> {
    let history = target.catalog.gate(GateSet::Components, &reviewed.gate.name);
    history
        .needs(target.settings.target)
        .filter(|need| reviewed.setting(need.entry).is_none() && reviewed.is_on(target, need.entry) == Some(false))
        .collect()
}

/// The gates that are on and need this one.
fn on_and_needing<'c>(target: Target<'c>, reviewed: &ReviewedGate) -> Vec<Dated<&'c str>> {
    let name = &reviewed.gate.name;
    let mut clashes = Vec::new();
    for user in target.catalog.gates_needing(name) {
        let history = target.catalog.gate(GateSet::Components, user);
        if reviewed.is_on(target, user) == Some(true)
            && let Some(need) = history.needs(target.settings.target).find(|need| need.entry == name)
        {
            clashes.push(Dated {
                release: need.release,
                entry: user,
            });
        }
    }
    clashes
}
