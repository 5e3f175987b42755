//! Words among a component's arguments that no flag takes.

use crate::catalog::{Component, OLDEST, Version};
use crate::diagnostic::{Finding, Proposal, Severity};
use crate::rules::args::argument::{ArgumentChange, ArgumentFix, ReviewedArgument, Stray};
use crate::rules::context::Context;
use crate::rules::limits::Limit;
use crate::rules::rule::{Check, Rule, Triggers};

const EXAMPLE: &str = "\
kube-apiserver --allow-privileged true --v 2
";

pub static RULE: Rule = Rule {
    id: "flag/stray-word",
    summary: "A component is given a word that is no flag and no value of one, which stops its start from 1.19.",
    details: &[
        "A switch takes a value only after `=`. In `--anonymous-auth false` the switch is on, and the word was ignored. \
         The fix writes the `=`: that is safe for `true`, and unsafe for `false`, which then takes effect. A removed \
         switch goes together with such a word. Any other word gets no fix. The kubelet always refused them.",
    ],
    example: Some(EXAMPLE),
    sources: &["https://github.com/kubernetes/kubernetes/issues/94758"],
    applies_from: OLDEST,
    triggers: Triggers::OfHolders,
    checks: &[Check::Argument(check)],
};

fn check(cx: &mut Context, reviewed: &ReviewedArgument) -> Option<ArgumentFix> {
    let (argument, component) = (reviewed.argument, reviewed.component);
    // Terraform makes one word of `${ name }`.
    let opens_action = argument.value.as_ref().is_some_and(|value| value.ends_with("${"));
    let stray = argument.stray.as_ref().filter(|_| !opens_action)?;
    let release = match component {
        Component::Kubelet => OLDEST,
        _ => Version::kubernetes(19),
    };
    let removal = cx.catalog.flag_removal(component, &argument.name);
    let is_gone = removal.is_some_and(|flag| flag.release <= cx.settings.target);
    if release > cx.settings.target || is_gone && matches!(stray, Stray::MeantAsValue(_)) {
        return None;
    }
    let (component, flag) = (component.name(), &argument.name);
    let headline = format!("{component} does not start with the word after `--{flag}`, which no flag takes.");
    let mut finding = Finding::error(RULE.id, reviewed.site(), headline).since(release);
    let proposal = match stray {
        Stray::MeantAsValue(true) => Proposal::safe().remarking("A switch takes a value only after `=`."),
        Stray::MeantAsValue(false) => Proposal::safe()
            .unsafe_because("Without `=` the switch was on. The fix turns it off, as seems to have been meant."),
        Stray::Other => {
            let is_doubt = |limit: &Limit| !matches!(limit, Limit::BeforeStray | Limit::ReplacesMachines);
            // It may be prose, or the word may be another program's.
            let is_unclear =
                |limit: &Limit| matches!(limit, Limit::UnknownRunner | Limit::UnknownProgram | Limit::Garbled);
            if cx.scope.limits.iter().any(is_unclear) {
                return None;
            }
            if cx.template.is_some() || cx.scope.limit.is_some() || cx.scope.limits.iter().any(is_doubt) {
                finding.severity = Severity::Warning;
            }
            cx.report(finding.advising("Delete it, or make it part of the flag's value."));
            return None;
        }
    };
    ArgumentFix::offer(cx, finding, proposal, ArgumentChange::Join)
}
