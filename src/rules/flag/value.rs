//! Values that a flag has lost, as the passes list them under `flag-values`.

use crate::catalog::{Dated, Effect, FlagValue, OLDEST};
use crate::diagnostic::{Finding, Proposal};
use crate::rules::args::argument::{ArgumentChange, ArgumentFix, ReviewedArgument};
use crate::rules::context::Context;
use crate::rules::marker::is_marker;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::syntax::stand_in;
use crate::syntax::text::wildcard_match;

const EXAMPLE: &str = "\
kubelet --node-labels=node-role.kubernetes.io/worker=,pool=web
";

pub static RULE: Rule = Rule {
    id: "flag/value",
    summary: "A flag that stays is given a value that no longer works.",
    details: &[
        "Among them: a node role in the kubelet's `--node-labels` (1.16), `--master` on the plain-HTTP port (1.20), \
        `--container-runtime=docker` and the old audit versions (1.24), and CORS origins with no anchors (1.31).",
    ],
    example: Some(EXAMPLE),
    sources: &["https://kubernetes.io/docs/reference/command-line-tools-reference/"],
    applies_from: OLDEST,
    triggers: Triggers::OfHolders,
    checks: &[Check::Argument(check)],
};

fn check(cx: &mut Context, reviewed: &ReviewedArgument) -> Option<ArgumentFix> {
    let (catalog, target) = (cx.catalog, cx.settings.target);
    let name = &reviewed.argument.name;
    let is_gone = || {
        catalog
            .flag_removal(reviewed.component, name)
            .is_some_and(|flag| flag.release <= target)
    };
    let mut reached = catalog
        .flag_values(reviewed.component, name)
        .filter(|lost| lost.release <= target && !is_gone());
    reached.find_map(|lost| check_against(cx, reviewed, lost))
}

fn check_against(cx: &mut Context, reviewed: &ReviewedArgument, lost: Dated<&FlagValue>) -> Option<ArgumentFix> {
    let argument = reviewed.argument;
    if lost.entry.entries {
        for entry in argument.entries() {
            let text = entry.unquoted();
            let key = text.split('=').next().unwrap_or_default();
            if is_lost(lost.entry, key) && counts(lost.entry, reviewed) {
                let mut finding = finding(reviewed, lost, key);
                finding.site = finding.site.narrowed(entry.span);
                cx.report(finding.advising(&lost.entry.note));
            }
        }
        return None;
    }
    let value = argument
        .value
        .as_deref()
        .filter(|value| is_lost(lost.entry, value) && counts(lost.entry, reviewed))?;
    let finding = finding(reviewed, lost, value);
    let Some(new) = &lost.entry.to else {
        cx.report(finding.advising(&lost.entry.note));
        return None;
    };
    let proposal = Proposal::safe().unsafe_because(lost.entry.note.clone());
    ArgumentFix::offer(cx, finding, proposal, ArgumentChange::Entries(vec![Some(new.clone())]))
}

fn is_lost(lost: &FlagValue, value: &str) -> bool {
    let is_among = |patterns: &[String]| patterns.iter().any(|pattern| wildcard_match(pattern, value));
    let is_known = !value.is_empty() && !stand_in::is_dynamic(value) && !is_marker(value);
    is_known && is_among(&lost.values) && !is_among(&lost.except)
}

fn counts(lost: &FlagValue, reviewed: &ReviewedArgument) -> bool {
    let is_given = |flag: &String| reviewed.all.iter().any(|other| other.name == *flag);
    lost.only_beside.as_ref().is_none_or(is_given)
}

fn finding(reviewed: &ReviewedArgument, Dated { release, entry }: Dated<&FlagValue>, value: &str) -> Finding {
    let (component, flag) = (reviewed.component.name(), &reviewed.argument.name);
    let headline = |fate: &str| format!("`{value}` in {component}'s `--{flag}` {fate} from {release}.");
    let finding = match entry.effect {
        Effect::Breaks => Finding::error(RULE.id, reviewed.site(), headline("stops the start")),
        Effect::Deprecated => Finding::deprecation(RULE.id, reviewed.site(), headline("is deprecated")),
        Effect::Changed => Finding::warning(RULE.id, reviewed.site(), headline("may not work")),
    };
    finding.since(release)
}
