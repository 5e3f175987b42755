//! Admission plugins and controllers that were removed. An unknown name is fatal even where it is switched off.

use crate::catalog::{Component, ListEntry, OLDEST, Pass};
use crate::diagnostic::{Finding, Proposal};
use crate::rules::args::argument::{ArgumentFix, ReviewedArgument};
use crate::rules::args::argument::{set_entries, sparing_actions};
use crate::rules::context::Context;
use crate::rules::rule::{Check, Rule, Triggers};

const ADMISSION_PLUGIN_EXAMPLE: &str = "\
kube-apiserver --enable-admission-plugins=NodeRestriction,PodSecurityPolicy
";

pub static ADMISSION_PLUGIN: Rule = Rule {
    id: "flag/admission-plugin",
    summary: "kube-apiserver is given the name of an admission plugin that was removed, which stops its start.",
    details: &[
        "Deleting it from the disabled plugins is safe. Deleting an enabled one is unsafe unless it did nothing any \
         more.",
    ],
    example: Some(ADMISSION_PLUGIN_EXAMPLE),
    sources: &["https://kubernetes.io/docs/reference/command-line-tools-reference/kube-apiserver/"],
    applies_from: OLDEST,
    triggers: Triggers::OfHolders,
    checks: &[Check::Flag(&PLUGIN_FLAGS, check_plugins)],
};

const CONTROLLER_EXAMPLE: &str = "\
kube-controller-manager --controllers=*,-service,bootstrapsigner
";

pub static CONTROLLER: Rule = Rule {
    id: "flag/controller",
    summary: "kube-controller-manager's `--controllers` names a controller that was removed, which stops its start.",
    details: &[],
    example: Some(CONTROLLER_EXAMPLE),
    sources: &["https://github.com/kubernetes/kubernetes/pull/138002"],
    applies_from: OLDEST,
    triggers: Triggers::OfHolders,
    checks: &[Check::Flag(&["controllers"], check_controllers)],
};

const PLUGIN_FLAGS: [&str; 3] = [
    "enable-admission-plugins",
    "disable-admission-plugins",
    "admission-control",
];

/// A flag whose value is a list of names.
struct NameList {
    rule: &'static Rule,
    noun: &'static str,
    removed: fn(&Pass) -> &Vec<ListEntry>,
    /// Why its last entry must stay, if it must.
    never_empty_because: Option<&'static str>,
}

fn check_plugins(cx: &mut Context, reviewed: &ReviewedArgument) -> Option<ArgumentFix> {
    if reviewed.component != Component::ApiServer {
        return None;
    }
    let list = NameList {
        rule: &ADMISSION_PLUGIN,
        noun: "admission plugin",
        removed: |pass| &pass.admission_plugins,
        never_empty_because: None,
    };
    list.check(cx, reviewed)
}

fn check_controllers(cx: &mut Context, reviewed: &ReviewedArgument) -> Option<ArgumentFix> {
    if reviewed.component != Component::ControllerManager {
        return None;
    }
    let list = NameList {
        rule: &CONTROLLER,
        noun: "controller",
        removed: |pass| &pass.controllers,
        never_empty_because: Some("It is the last entry, and without the flag every controller would run."),
    };
    list.check(cx, reviewed)
}

impl NameList {
    fn check(&self, cx: &mut Context, reviewed: &ReviewedArgument) -> Option<ArgumentFix> {
        let flag = &reviewed.argument.name;
        let entries = reviewed.argument.entries();
        let mut kept = Vec::new();
        let mut owners = Vec::new();
        for entry in &entries {
            let text = entry.unquoted();
            let name = text.trim_start_matches('-');
            let mut removals = cx.catalog.listed_until(cx.settings.target, self.removed);
            let Some(removal) = removals.find(|removal| removal.entry.name == name) else {
                kept.push(Some(entry.text.to_owned()));
                continue;
            };
            let headline = format!(
                "The {} `{name}` was removed in {}, and naming it in `--{flag}` stops the start.",
                self.noun, removal.release
            );
            let site = reviewed.site().narrowed(entry.span.clone());
            let finding = Finding::error(self.rule.id, site, headline).since(removal.release);
            let is_off = text.starts_with('-') || flag.starts_with("disable");
            let is_last = kept.len() + 1 == entries.len() && kept.iter().all(Option::is_none);
            let proposal = sparing_actions(Proposal::safe(), entry.text);
            let proposal = match (self.never_empty_because, removal.entry.harmless_from) {
                (Some(why), _) if is_last => proposal.manual_because(why),
                (_, Some(harmless_from)) => proposal.holding_from(harmless_from),
                // Plugins that could be removed were off unless someone enabled them.
                (_, None) if is_off => proposal,
                (_, None) => {
                    let loss = removal.entry.note.as_deref().unwrap_or("What it enforced is gone.");
                    proposal.unsafe_because(loss.to_owned()).holding_from(removal.release)
                }
            };
            match cx.offer(finding, proposal) {
                Some(accepted) => {
                    owners.push(accepted);
                    kept.push(None);
                }
                None => kept.push(Some(entry.text.to_owned())),
            }
        }
        set_entries(kept, owners)
    }
}
