//! Flags that a component no longer has.

use crate::catalog::{Beside, Dated, Flag, OLDEST, Version};
use crate::diagnostic::{Finding, Proposal};
use crate::rules::args::argument::{
    Argument, ArgumentChange, ArgumentFix, ReviewedArgument, parse_bool, sparing_actions,
};
use crate::rules::args::runtime::is_cri_socket;
use crate::rules::context::Context;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::scope::{Scope, Shape};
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
         anyway, and unsafe otherwise; that can depend on another flag, such as `--config`. Where the component cannot \
         be told, nothing is reported.",
    ],
    example: Some(EXAMPLE),
    sources: &["https://kubernetes.io/docs/reference/command-line-tools-reference/"],
    applies_from: OLDEST,
    triggers: Triggers::OfHolders,
    checks: &[Check::Argument(check)],
};

/// Each flag is compared with all the others. No component has half as many.
const MAX_ARGUMENTS: usize = 1000;

const MAY_USE_DOCKER: &str = "Nothing here names a CRI runtime, so this kubelet may have used Docker through dockershim, \
    which is gone; install one and set `--container-runtime-endpoint` first.";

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
    if reviewed.all.len() > MAX_ARGUMENTS {
        cx.report(finding.advising(&format!("A command of more than {MAX_ARGUMENTS} flags gets no fix.")));
        return None;
    }
    let neighbour = Neighbour::of(flag, reviewed.all);
    let deletion = match &flag.rename {
        Some(new) if neighbour.is_none() && reviewed.all.iter().any(|other| other.name == *new) => {
            Proposal::safe().unsafe_because(format!("`--{new}` replaces it and is set too; keep that one."))
        }
        Some(new) if neighbour.is_none() => {
            let proposal = propose_rename(cx, flag, reviewed, new);
            return ArgumentFix::offer(cx, finding, proposal, ArgumentChange::Rename(new.clone()));
        }
        _ => propose_deletion(&cx.scope, flag, reviewed, neighbour),
    };
    let proposal = sparing_actions(deletion, value_of(flag, argument));
    ArgumentFix::offer(cx, finding, proposal, ArgumentChange::Remove)
}

fn propose_rename(cx: &Context, flag: &Flag, reviewed: &ReviewedArgument, new: &str) -> Proposal {
    let proposal = Proposal::safe()
        .remarking(format!("Use `--{new}`."))
        .holding_from(dated(&cx.scope, flag.rename_from));
    match &flag.beside {
        Some(Beside { flag: other, .. }) if reviewed.last(other).is_none() && reviewed.may_have_unseen_flags(cx) => {
            proposal.unsafe_because(format!(
                "If the component gets `--{other}` from elsewhere, delete it instead."
            ))
        }
        _ => proposal,
    }
}

fn value_of<'a>(flag: &Flag, argument: &'a Argument) -> &'a str {
    let implied = if flag.boolean { "true" } else { "" };
    let value = argument.value.as_deref().unwrap_or(implied);
    match parse_bool(value).filter(|_| flag.boolean) {
        Some(true) => "true",
        Some(false) => "false",
        None => value,
    }
}

/// Another flag that is given, and that changes what deleting or renaming this one does.
#[derive(Clone, Copy)]
struct Neighbour<'a> {
    beside: &'a Beside,
    /// `None` if it has none of its own: it is a switch, or the next word is its value.
    value: Option<&'a str>,
}

impl<'a> Neighbour<'a> {
    fn of(flag: &'a Flag, all: &'a [Argument]) -> Option<Self> {
        let beside = flag.beside.as_ref()?;
        let value = all.iter().rfind(|other| other.name == beside.flag)?.value.as_deref();
        let written = value.unwrap_or("true");
        let is_same = |except: &String| except == written || except == "true" && parse_bool(written) == Some(true);
        let is_excepted = beside.except.iter().any(is_same);
        (!is_excepted).then_some(Self { beside, value })
    }

    fn is_harmless(self, value: &str) -> bool {
        let own = self.value.map(|own| own.trim_end_matches('/'));
        let covers = |pattern: &String| match pattern.strip_prefix("{}") {
            Some(rest) => own.is_some_and(|own| value.trim_end_matches('/').strip_prefix(own) == Some(rest)),
            None => covers(pattern, value),
        };
        self.beside.harmless.iter().any(covers)
    }
}

fn covers(pattern: &str, value: &str) -> bool {
    pattern == "*" || !stand_in::is_dynamic(value) && wildcard_match(pattern, value)
}

/// A flag that is given twice goes as a whole or not at all: deleting only the last would bring the first to life.
fn propose_deletion(scope: &Scope, flag: &Flag, reviewed: &ReviewedArgument, neighbour: Option<Neighbour>) -> Proposal {
    let is_harmless = |argument: &Argument| {
        let value = value_of(flag, argument);
        match neighbour {
            Some(neighbour) => neighbour.is_harmless(value),
            None => flag.harmless.iter().any(|pattern| covers(pattern, value)),
        }
    };
    let mut given = reviewed.all.iter().filter(|other| other.name == reviewed.argument.name);
    let beside = neighbour.map(|neighbour| &neighbour.beside.flag);
    let proposal = Proposal::safe().holding_from(dated(scope, flag.harmless_from));
    if given.all(is_harmless) {
        if flag.dockershim && !has_cri_runtime(scope, reviewed) {
            return proposal.unsafe_because(MAY_USE_DOCKER);
        }
        return match beside {
            Some(other) => proposal.remarking(format!("Beside `--{other}`, deleting it changes nothing.")),
            None => proposal.remarking("Deleting it changes nothing."),
        };
    }
    let loss = match (&flag.note, beside) {
        (Some(note), _) => note.clone(),
        (None, Some(other)) => format!("Beside this `--{other}`, deleting it drops what it asked for."),
        (None, None) => "Deleting it drops what it asked for.".to_owned(),
    };
    if flag.manual {
        Proposal::safe().manual_because(loss)
    } else {
        proposal.unsafe_because(loss)
    }
}

/// Until 1.24, a kubelet that was told nothing else used Docker.
fn has_cri_runtime(scope: &Scope, reviewed: &ReviewedArgument) -> bool {
    let value = |name: &str| reviewed.all.iter().rfind(|other| other.name == name)?.value.as_deref();
    let is_given_one = scope.has_cri_runtime || scope.shape == Shape::KindPatch || reviewed.argument.is_of_k3s;
    match value("container-runtime") {
        Some("remote") => true,
        Some(_) => false,
        None => value("container-runtime-endpoint").map_or(is_given_one, is_cri_socket),
    }
}

/// What held on the oldest target holds on all. Nothing is known of the defaults of a release before that.
fn dated(scope: &Scope, release: Option<Version>) -> Option<Version> {
    if scope.pinned_to.is_some_and(|pinned| pinned < OLDEST) {
        return release.or(Some(OLDEST));
    }
    release.filter(|release| *release > OLDEST)
}
