//! Removed flags, admission plugins and controllers, and flag values whose meaning changed.

use super::gates::{self, Gate};
use super::{Argument, Change, sparing_actions};
use crate::catalog::Version;
use crate::catalog::{Catalog, Component, Flag, GateSet, ListEntry, OLDEST, Pass};
use crate::finding::{Finding, Fix};
use crate::rules::Context;
use crate::syntax::stand_in::is_dynamic;
use crate::syntax::text::wildcard_match;

/// The flag's removal from a component, and the release that made it.
pub fn removal<'c>(catalog: &'c Catalog, component: Component, name: &str) -> Option<(Version, &'c Flag)> {
    let mut flags = catalog
        .kubernetes()
        .flat_map(|pass| pass.flags.iter().map(move |flag| (pass.release, flag)));
    flags.find(|(_, flag)| flag.components.contains(&component) && flag.names.iter().any(|own| own == name))
}

/// Marks the arguments that must change, and reports them.
pub fn review(cx: &mut Context, component: Component, arguments: &mut [Argument]) {
    let names: Vec<String> = arguments.iter().map(|argument| argument.name.clone()).collect();
    for argument in arguments.iter_mut() {
        match (component, argument.name.as_str(), argument.value.as_deref()) {
            (
                Component::ApiServer,
                "enable-admission-plugins" | "admission-control" | "disable-admission-plugins",
                _,
            ) => {
                list(cx, argument, "flag/admission-plugin", "admission plugin", |pass| {
                    &pass.admission_plugins
                });
            }
            (Component::ControllerManager, "controllers", _) => {
                list(cx, argument, "flag/controller", "controller", |pass| &pass.controllers)
            }
            (Component::Kubelet, "event-qps", Some("0")) => same_as_field(cx, argument, "field/event-qps", Some("50")),
            (Component::Kubelet, "fail-cgroupv1", Some("false")) => {
                same_as_field(cx, argument, "field/cgroup-v1", None)
            }
            (Component::Proxy, "proxy-mode", Some("ipvs")) => same_as_field(cx, argument, "field/proxy-ipvs", None),
            (Component::Proxy, "proxy-mode", Some("userspace")) => {
                same_as_field(cx, argument, "field/proxy-userspace", None)
            }
            (Component::Kubelet | Component::ControllerManager, "cloud-provider", Some(_)) => {
                cloud_provider(cx, component, argument)
            }
            _ => removed(cx, component, argument, &names),
        }
    }
    feature_gates(cx, GateSet::Components, arguments);
}

fn removed(cx: &mut Context, component: Component, argument: &mut Argument, others: &[String]) {
    let Some((release, flag)) =
        removal(cx.catalog, component, &argument.name).filter(|(release, _)| *release <= cx.target())
    else {
        return;
    };
    let dated = |release: Option<Version>| release.filter(|release| *release > OLDEST);
    let message = format!(
        "{} no longer has `--{}` (removed in {release}) and will not start with it.",
        component.name(),
        argument.name
    );
    let finding = Finding::error("flag/removed", argument.span.clone(), message)
        .since(release)
        .with_fix(Fix::Safe);
    let value = argument
        .value
        .as_deref()
        .unwrap_or(if flag.boolean { "true" } else { "" });
    let is_harmless = flag
        .harmless
        .iter()
        .any(|harmless| harmless == "*" || !is_dynamic(value) && wildcard_match(harmless, value));
    let note = flag.note.as_deref().unwrap_or("Deleting it drops what it asked for.");
    let (finding, change) = match &flag.rename {
        Some(new) if others.contains(new) => (
            finding.demoted(
                Fix::Unsafe,
                &format!("`--{new}` replaces it and is set too; keep that one."),
            ),
            Change::Remove,
        ),
        Some(new) => (
            finding
                .noting(Some(&format!("Use `--{new}`.")))
                .holds_from(dated(flag.rename_from)),
            Change::Rename(new.clone()),
        ),
        None if is_harmless => (
            finding
                .noting(Some("Deleting it changes nothing."))
                .holds_from(dated(flag.harmless_from)),
            Change::Remove,
        ),
        None if flag.manual => (finding.demoted(Fix::None, note), Change::Keep),
        None => (
            finding.demoted(Fix::Unsafe, note).holds_from(dated(flag.harmless_from)),
            Change::Remove,
        ),
    };
    let finding = if change == Change::Remove {
        sparing_actions(finding, value)
    } else {
        finding
    };
    if cx.offer(finding) {
        argument.change = change;
    }
}

/// The flag lives on for `external`, but the providers that were built in are gone.
fn cloud_provider(cx: &mut Context, component: Component, argument: &Argument) {
    let (provider, minor) = match argument.value.as_deref().unwrap_or_default() {
        provider @ "openstack" => (provider, 26),
        provider @ "aws" => (provider, 27),
        provider @ ("azure" | "gce" | "vsphere") => (provider, 29),
        _ => return,
    };
    let release = Version::kubernetes(minor);
    if release <= cx.target() {
        let message = format!(
            "{} no longer starts with the built-in cloud provider `{provider}` from {release}. Install that cloud's controller manager and CSI driver, then pass `--cloud-provider=external`.",
            component.name()
        );
        cx.offer(Finding::error("flag/cloud-provider", argument.span.clone(), message).since(release));
    }
}

/// A flag that means what a configuration field does, and so shares its entry in the passes.
fn same_as_field(cx: &mut Context, argument: &mut Argument, rule: &str, new_value: Option<&str>) {
    let fields = cx
        .catalog
        .kubernetes()
        .flat_map(|pass| pass.fields.iter().map(move |field| (pass.release, field)));
    let Some((release, field)) = fields
        .rev()
        .find(|(release, field)| field.rule == rule && *release <= cx.target())
    else {
        return;
    };
    let subject = format!(
        "`--{}={}`",
        argument.name,
        argument.value.as_deref().unwrap_or_default()
    );
    let mut finding = field.finding(release, argument.span.clone(), &subject);
    if let Some(why) = field.unsafe_because.as_deref().filter(|_| new_value.is_some()) {
        finding = finding.with_fix(Fix::Safe).demoted(Fix::Unsafe, why);
    }
    if let Some(value) = new_value.filter(|_| cx.offer(finding.clone())) {
        argument.change = Change::Value(value.to_owned());
    } else if new_value.is_none() {
        cx.offer(finding);
    }
}

/// Reviews the entries of a list of plugins or controllers. An unknown name is fatal even where it is switched off.
fn list(cx: &mut Context, argument: &mut Argument, rule: &str, noun: &str, removed: fn(&Pass) -> &Vec<ListEntry>) {
    let mut kept = Vec::new();
    let entries = argument.entries();
    for (entry, span) in &entries {
        let name = entry.trim().trim_start_matches('-');
        let is_off = entry.trim().starts_with('-') || argument.name.starts_with("disable");
        let mut passes = cx.catalog.kubernetes().filter(|pass| pass.release <= cx.target());
        let gone = passes.find_map(|pass| Some((pass.release, removed(pass).iter().find(|own| own.name == name)?)));
        let goes = gone.is_some_and(|(release, gone)| {
            let message = format!(
                "The {noun} `{name}` was removed in {release}, and naming it in `--{}` stops the start.",
                argument.name
            );
            let finding = Finding::error(rule, span.clone(), message)
                .since(release)
                .with_fix(Fix::Safe);
            let finding = sparing_actions(finding, entry);
            // Without `--controllers`, every controller runs.
            let widens =
                noun == "controller" && kept.is_empty() && entries.last().is_some_and(|(last, _)| last == entry);
            cx.offer(match gone.harmless_from {
                _ if widens => finding.demoted(
                    Fix::None,
                    "It is the last entry, and without the flag every controller would run.",
                ),
                Some(harmless_from) => finding.holds_from(harmless_from),
                // Plugins that could be removed were off unless someone enabled them.
                None if is_off => finding,
                None => finding
                    .demoted(Fix::Unsafe, gone.note.as_deref().unwrap_or("What it enforced is gone."))
                    .holds_from(release),
            })
        });
        if !goes {
            kept.push(entry.clone());
        }
    }
    if kept.len() < entries.len() {
        argument.set_entries(&kept);
    }
}

/// Repeated `--feature-gates` flags add up, so they are reviewed as one.
pub fn feature_gates(cx: &mut Context, set: GateSet, arguments: &mut [Argument]) {
    let mut flags: Vec<_> = arguments
        .iter_mut()
        .filter(|argument| argument.name == "feature-gates")
        .map(|argument| (argument.entries(), argument))
        .collect();
    let entries = flags.iter().flat_map(|(entries, _)| entries);
    let mut gates: Vec<Gate> = entries
        .map(|(entry, span)| {
            let (name, value) = entry.split_once('=').unwrap_or((entry, ""));
            Gate::new(name.trim(), value.trim(), span.clone())
        })
        .collect();
    gates::review(cx, set, &mut gates);
    let mut gates = gates.into_iter();
    for (entries, argument) in &mut flags {
        let written = entries
            .iter()
            .zip(gates.by_ref())
            .filter_map(|((entry, _), gate)| match gate.change {
                Change::Remove => None,
                Change::Rename(new) => Some(entry.replacen(&gate.name, &new, 1)),
                _ => Some(entry.clone()),
            });
        let written: Vec<String> = written.collect();
        if argument.value.is_some() {
            argument.set_entries(&written);
        }
    }
}
