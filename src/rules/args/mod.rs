//! A component's arguments, wherever they are written.
//!
//! Each place reads its arguments into a list of [`Argument`], has [`review`] mark what must change, and writes
//! the marks back in its own syntax.

mod flags;
pub mod gates;
pub mod script;
mod words;
pub mod yaml;

pub use flags::review;

use super::Trigger;
use crate::catalog::Component;
use crate::finding::{Finding, Fix};
use crate::syntax::text::Span;

pub const TRIGGERS: &[Trigger] = &[
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
    "kube-proxy",
    "hyperkube",
    "kubelet",
    "KUBELET_",
    "KUBE_API",
    "KUBE_CONTROLLER",
    "KUBE_SCHEDULER",
    "KUBE_PROXY",
    "kubectl+run",
    "kubeadm+init",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Change {
    #[default]
    Keep,
    Remove,
    Rename(String),
    Value(String),
}

#[derive(Clone, Debug)]
pub struct Argument {
    /// With dashes for underscores, and none in front.
    pub name: String,
    pub value: Option<String>,
    pub span: Span,
    /// Where the value starts, if it stands in the text as it is.
    pub value_start: Option<usize>,
    pub change: Change,
}

impl Argument {
    pub fn new(name: &str, value: Option<&str>, span: Span) -> Self {
        let name = name.trim_start_matches('-').replace('_', "-");
        Self {
            name,
            value: value.map(str::to_owned),
            span,
            value_start: None,
            change: Change::Keep,
        }
    }

    /// The entries of a comma-separated value, each with its place.
    fn entries(&self) -> Vec<(String, Span)> {
        let mut offset = 0;
        let entries = self.value.as_deref().unwrap_or_default().split(',').map(|entry| {
            let start = offset + entry.len() - entry.trim_start().len();
            offset += entry.len() + 1;
            (
                entry.to_owned(),
                self.value_start.map_or_else(
                    || self.span.clone(),
                    |base| base + start..base + start + entry.trim().len(),
                ),
            )
        });
        entries.collect()
    }

    /// Writes a list value back. An emptied flag goes with its last entry.
    fn set_entries(&mut self, entries: &[String]) {
        let value = entries.join(",");
        if Some(&value) != self.value.as_ref() {
            self.change = if entries.iter().all(|entry| entry.trim().is_empty()) {
                Change::Remove
            } else {
                Change::Value(value.trim_start().to_owned())
            };
        }
    }
}

/// Takes the fix from a finding if deleting `text` would break the template that it stands in.
fn sparing_actions(finding: Finding, text: &str) -> Finding {
    if crate::syntax::action::is_self_contained(text) {
        return finding;
    }
    finding.demoted(
        Fix::None,
        "Its value holds a template's own logic, so it must be deleted by hand.",
    )
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".exe")
}

/// The component that an image's entry point runs.
fn component_of_image(image: &str) -> Option<Component> {
    let name = base_name(image).split([':', '@']).next()?;
    let plain = ["-amd64", "-arm64", "-arm", "-ppc64le", "-s390x"]
        .iter()
        .find_map(|arch| name.strip_suffix(arch));
    Component::named(plain.unwrap_or(name))
}

/// The component that a command line runs, and the index of its first argument. `None` unless that is certain.
fn component_of_command(words: &[&str]) -> Option<(Component, usize)> {
    const WRAPPERS: [&str; 12] = [
        "exec",
        "sudo",
        "env",
        "nohup",
        "time",
        "nice",
        "then",
        "do",
        "else",
        "go-runner",
        "kube-log-runner",
        "dumb-init",
    ];
    let is_prelude = |word: &str| {
        WRAPPERS.contains(&base_name(word))
            || word.starts_with('-')
            || word.split_once('=').is_some_and(|(name, _)| !name.contains('/'))
    };
    let mut at = words.iter().position(|word| !is_prelude(word))?;
    if matches!(base_name(words[at]), "docker" | "podman" | "nerdctl") && words.get(at + 1) == Some(&"run") {
        let is_image = |word: &&str| {
            word.contains(':')
                && !word.contains(":/")
                && !word.starts_with('-')
                && (component_of_image(word).is_some() || word.contains("hyperkube"))
        };
        at += words[at..].iter().position(is_image)?;
        let command = component_of_command(&words[at + 1..]).map(|(component, first)| (component, at + 1 + first));
        return command.or(component_of_image(words[at]).map(|component| (component, at + 1)));
    }
    match base_name(words[at]) {
        "kubelet-wrapper" => Some((Component::Kubelet, at + 1)),
        "hyperkube" => {
            let name = words.get(at + 1)?;
            Some((
                Component::named(name).or(Component::named(&format!("kube-{name}")))?,
                at + 2,
            ))
        }
        name => Some((Component::named(name)?, at + 1)),
    }
}
