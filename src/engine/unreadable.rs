//! What to say about text that names something a rule looks for and cannot be analysed.

use super::prefilter::versions_in;
use super::{Analysis, Job};
use crate::catalog::{Catalog, GateSet, Stage};
use crate::finding::{Finding, NOT_ANALYSED, Severity};
use crate::rules::{Context, Referee, Scope};
use crate::settings::Settings;
use crate::syntax::text;

/// The first old API version that the text names beside one of its kinds, and whether the target has removed it.
fn old_version<'t>(catalog: &Catalog, settings: &Settings, source: &'t str) -> Option<(usize, &'t str, bool)> {
    let mut named = versions_in(source).filter_map(|(at, api)| {
        let entries: Vec<_> = catalog
            .old_version(api)
            .filter(|entry| entry.entry.kinds.iter().any(|kind| source.contains(kind)))
            .collect();
        let is_removed = entries.iter().any(|entry| {
            entry
                .removed()
                .zip(settings.target_for(entry.pass))
                .is_some_and(|(removed, target)| removed <= target)
        });
        (!entries.is_empty()).then_some((at, api, is_removed))
    });
    let first = named.next()?;
    Some(if first.2 {
        first
    } else {
        named.find(|(.., is_removed)| *is_removed).unwrap_or(first)
    })
}

/// A gate or flag that the text names and the target has removed.
fn removed_setting<'t>(catalog: &Catalog, settings: &Settings, source: &'t str) -> Option<&'t str> {
    let has_gates = source.contains("feature-gates") || source.contains("featureGates");
    let is_gone_gate = |word: &str| {
        has_gates
            && word.len() > 6
            && catalog
                .gate(GateSet::Components, word)
                .on(settings.target)
                .is_some_and(|(_, state)| state.stage == Stage::Removed)
    };
    let flags = catalog
        .kubernetes()
        .filter(|pass| pass.release <= settings.target)
        .flat_map(|pass| &pass.flags);
    let flags: Vec<&String> = flags
        .filter(|flag| {
            flag.components
                .iter()
                .any(|component| source.contains(component.name()))
        })
        .flat_map(|flag| &flag.names)
        .collect();
    let is_gone_flag = |word: &str| {
        word.strip_prefix("--")
            .is_some_and(|name| name.contains('-') && flags.iter().any(|flag| *flag == name))
    };
    source
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .find(|word| is_gone_flag(word) || word.starts_with(char::is_uppercase) && is_gone_gate(word))
}

/// The finding for a text that cannot be analysed because of `cause`, at `offset`.
pub fn not_analysed(catalog: &Catalog, settings: &Settings, source: &str, offset: usize, cause: &str) -> Finding {
    let version = old_version(catalog, settings, source);
    let removed = version
        .filter(|(.., is_removed)| *is_removed)
        .map(|(_, api, _)| api)
        .or_else(|| removed_setting(catalog, settings, source));
    let (severity, stake) = match (removed, version) {
        (Some(name), _) => (
            Severity::Error,
            format!("It names {name}, which the target has removed."),
        ),
        (None, Some((_, api, _))) => (Severity::Warning, format!("It names {api}.")),
        (None, None) => (
            Severity::Warning,
            "It may hold something that the target changes.".to_owned(),
        ),
    };
    // Whatever it is, its text may be a secret that a snippet would show.
    let confidential = source.contains("Secret") || source.contains("client.authentication.k8s.io");
    Finding {
        confidential,
        ..Finding::new(
            NOT_ANALYSED,
            severity,
            offset..offset,
            format!("This was not analysed: {cause}. {stake}"),
        )
    }
}

impl Job<'_> {
    pub fn report(&self, finding: Finding, referee: Referee) -> Analysis {
        let mut cx = Context::new(self.catalog, &self.profile.settings, Scope::default(), referee);
        cx.offer(finding);
        Analysis {
            findings: cx.findings,
            ..Analysis::default()
        }
    }

    pub fn unreadable(&self, source: &str, offset: usize, cause: &str, referee: Referee) -> Analysis {
        let finding = not_analysed(self.catalog, &self.profile.settings, source, offset, cause);
        // A string holds all sorts of text, and that it is not YAML is news only if it looks like a manifest.
        if self.depth > 0 && finding.severity == Severity::Warning {
            Analysis::default()
        } else {
            self.report(finding, referee)
        }
    }

    /// Manifests that a script builds in quotes, with `echo` or `printf`, cannot be read.
    pub(super) fn quoted_manifests(&self, source: &str, referee: Referee) -> Analysis {
        let is_in_a_manifest = |at: usize| {
            let line = &source[text::line_start(source, at)..at];
            line.trim_end_matches(['"', '\'', '\\', ':', ' '])
                .ends_with("apiVersion")
                && !line.trim_start().starts_with('#')
                && !line.contains("sed ")
        };
        match old_version(self.catalog, &self.profile.settings, source).filter(|(at, ..)| is_in_a_manifest(*at)) {
            Some((at, ..)) => self.unreadable(
                source,
                at,
                "the manifest is not in a file or a here-document of its own",
                referee,
            ),
            None => Analysis::default(),
        }
    }
}
