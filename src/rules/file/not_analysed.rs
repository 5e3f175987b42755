//! What to say about text that names something a rule looks for and cannot be analysed.

use hashbrown::HashSet;

use crate::catalog::{Api, GateSet, Mention, OLDEST, Stage, versions_in};
use crate::diagnostic::{Finding, Severity, Site};
use crate::rules::rule::{Rule, Triggers};
use crate::settings::{NOT_ANALYSED, Target};

const EXAMPLE: &str = "\
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: web
";

pub static RULE: Rule = Rule {
    id: NOT_ANALYSED,
    summary: "A file names something that a rule looks for, and cannot be analysed.",
    details: &[
        "It is an error if the target has removed that thing, and a warning otherwise. `--select` does not hide it; \
         `--ignore` does.",
    ],
    example: Some(EXAMPLE),
    sources: &[],
    applies_from: OLDEST,
    triggers: Triggers::None,
    checks: &[],
};

/// The finding for a text that cannot be analysed because of `cause`, at `offset`.
pub fn finding(target: Target, text: &str, offset: usize, cause: &str) -> Finding {
    let version = old_version(target, text);
    let removed = match version {
        Some(version) if version.is_removed => Some(version.mention.api),
        _ => removed_setting(target, text),
    };
    let advice = match (removed, version) {
        (Some(name), _) => format!("It names {name}, which the target has removed."),
        (None, Some(version)) => format!("It names {}.", version.mention.api),
        (None, None) => "It may hold something that the target changes.".to_owned(),
    };
    let severity = if removed.is_some() {
        Severity::Error
    } else {
        Severity::Warning
    };
    let headline = format!("This was not analysed: {cause}.");
    let mut finding = Finding::new(NOT_ANALYSED, severity, Site::text(offset..offset), headline).advising(&advice);
    // Whatever it is, its text may be a secret that a snippet would show.
    finding.is_confidential = text.contains("Secret") || text.contains("client.authentication.k8s.io");
    finding
}

#[derive(Clone, Copy)]
struct OldVersion<'t> {
    mention: Mention<'t>,
    is_removed: bool,
}

/// An old API version that the text names beside one of its kinds: the first removed one, else the first.
fn old_version<'t>(target: Target, text: &'t str) -> Option<OldVersion<'t>> {
    let names_a_kind = |old: &Api| old.entry.kinds.iter().any(|kind| text.contains(kind));
    let mut first = None;
    let mut seen = HashSet::new();
    for mention in versions_in(text).filter(|mention| seen.insert(mention.api)) {
        for old in target.catalog.old_version(mention.api).filter(names_a_kind) {
            let releases = old.removed().zip(target.settings.target_for(old.pass));
            let is_removed = releases.is_some_and(|(removed, wanted)| removed <= wanted);
            let version = OldVersion { mention, is_removed };
            if is_removed {
                return Some(version);
            }
            first.get_or_insert(version);
        }
    }
    first
}

/// A gate or flag that the text names and the target has removed.
fn removed_setting<'t>(Target { catalog, settings }: Target, text: &'t str) -> Option<&'t str> {
    let has_gates = text.contains("feature-gates") || text.contains("featureGates");
    let is_removed_gate = |word: &str| {
        if !has_gates || word.len() <= 6 || !word.starts_with(char::is_uppercase) {
            return false;
        }
        let state = catalog.gate(GateSet::Components, word).on(settings.target);
        state.is_some_and(|state| state.entry.stage == Stage::Removed)
    };
    let flags: Vec<&str> = catalog
        .removed_flags()
        .filter(|flag| flag.release <= settings.target)
        .filter(|flag| {
            flag.entry
                .components
                .iter()
                .any(|component| text.contains(component.name()))
        })
        .flat_map(|flag| flag.entry.names.iter().map(String::as_str))
        .collect();
    let is_removed_flag = |word: &str| {
        word.strip_prefix("--")
            .is_some_and(|name| name.contains('-') && flags.contains(&name))
    };
    text.split(|c: char| !c.is_alphanumeric() && c != '-')
        .find(|word| is_removed_flag(word) || is_removed_gate(word))
}
