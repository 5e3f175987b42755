//! Flags that a component no longer has.

use crate::catalog::{Dated, Flag, OLDEST, Version};
use crate::diagnostic::{Finding, Proposal};
use crate::rules::args::argument::sparing_actions;
use crate::rules::args::argument::{Argument, ArgumentChange, ArgumentFix, ReviewedArgument};
use crate::rules::context::Context;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::syntax::stand_in;
use crate::syntax::text::wildcard_match;

const EXAMPLE: &str = "\
kube-apiserver --insecure-port=0 --service-account-api-audiences api --v=2
";

pub static RULE: Rule = Rule {
    id: "flag/removed",
    summary: "A component is given a flag that was removed, which stops its start.",
    details: &[
        "A renamed flag gets its new name. Deleting one is safe if its value asked for what the component now does \
         anyway, and unsafe otherwise. Where the component cannot be told, nothing is reported.",
    ],
    example: Some(EXAMPLE),
    sources: &["https://kubernetes.io/docs/reference/command-line-tools-reference/"],
    applies_from: OLDEST,
    triggers: Triggers::OfHolders,
    checks: &[Check::Argument(check)],
};

fn check(cx: &mut Context, reviewed: &ReviewedArgument) -> Option<ArgumentFix> {
    let argument = reviewed.argument;
    let Dated { release, entry: flag } = cx.catalog.flag_removal(reviewed.component, &argument.name)?;
    if release > cx.settings.target {
        return None;
    }
    let headline = format!(
        "{} no longer has `--{}` (removed in {release}) and will not start with it.",
        reviewed.component.name(),
        argument.name
    );
    let finding = Finding::error(RULE.id, reviewed.site(), headline).since(release);
    let value = value_of(flag, argument);
    let deletion = match &flag.rename {
        Some(new) if reviewed.all.iter().any(|other| other.name == *new) => {
            Proposal::safe().unsafe_because(format!("`--{new}` replaces it and is set too; keep that one."))
        }
        Some(new) => {
            let proposal = Proposal::safe()
                .remarking(format!("Use `--{new}`."))
                .holding_from(dated(flag.rename_from));
            return ArgumentFix::offer(cx, finding, proposal, ArgumentChange::Rename(new.clone()));
        }
        None => propose_deletion(flag, reviewed),
    };
    ArgumentFix::offer(cx, finding, sparing_actions(deletion, value), ArgumentChange::Remove)
}

fn value_of<'a>(flag: &Flag, argument: &'a Argument) -> &'a str {
    let implied = if flag.boolean { "true" } else { "" };
    argument.value.as_deref().unwrap_or(implied)
}

fn is_harmless(flag: &Flag, value: &str) -> bool {
    let covers = |pattern: &String| pattern == "*" || !stand_in::is_dynamic(value) && wildcard_match(pattern, value);
    flag.harmless.iter().any(covers)
}

/// A flag that is given twice goes as a whole or not at all: deleting only the last would bring the first to life.
fn propose_deletion(flag: &Flag, reviewed: &ReviewedArgument) -> Proposal {
    let mut given = reviewed.all.iter().filter(|other| other.name == reviewed.argument.name);
    let loss = flag.note.as_deref().unwrap_or("Deleting it drops what it asked for.");
    let proposal = Proposal::safe().holding_from(dated(flag.harmless_from));
    if given.all(|argument| is_harmless(flag, value_of(flag, argument))) {
        proposal.remarking("Deleting it changes nothing.")
    } else if flag.manual {
        Proposal::safe().manual_because(loss.to_owned())
    } else {
        proposal.unsafe_because(loss.to_owned())
    }
}

/// What held on the oldest target holds on all.
fn dated(release: Option<Version>) -> Option<Version> {
    release.filter(|release| *release > OLDEST)
}
