//! Gates that are newer than the target.

use crate::catalog::OLDEST;
use crate::diagnostic::Finding;
use crate::rules::args::argument::ArgumentFix;
use crate::rules::args::gate::ReviewedGate;
use crate::rules::context::Context;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::sources;

pub static RULE: Rule = Rule {
    id: "gate/not-yet-known",
    summary: "A feature gate is newer than the target, and an unknown gate stops the start.",
    details: &[],
    example: None,
    sources: &[sources::FEATURE_GATES],
    applies_from: OLDEST,
    triggers: Triggers::OfHolders,
    checks: &[Check::Gate(check)],
};

fn check(cx: &mut Context, reviewed: &ReviewedGate) -> Option<ArgumentFix> {
    let introduced = reviewed.history.introduced()?;
    if introduced > cx.settings.target {
        let name = &reviewed.gate.name;
        let headline =
            format!("The feature gate `{name}` only exists from {introduced}, and an unknown gate stops the start.");
        cx.report(Finding::error(RULE.id, reviewed.site(), headline));
    }
    None
}
