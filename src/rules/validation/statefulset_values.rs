//! Single values that no pod can have, and that older servers let a StatefulSet's template keep.

use super::refusal::Refusal;
use super::subject::Subject;
use crate::rules::glance::KeyInText;
use crate::rules::names::is_subdomain;
use crate::rules::pod::PodTemplate;
use crate::rules::select::select;
use crate::syntax::yaml::{Id, Type};

const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];

pub fn is_odd_pull_policy(value: &str) -> bool {
    !matches!(value, "" | "Always" | "IfNotPresent" | "Never")
}

pub fn is_odd_protocol(value: &str) -> bool {
    !matches!(value, "" | "TCP" | "UDP" | "SCTP")
}

pub fn is_odd_account(name: &str) -> bool {
    !name.is_empty() && !is_subdomain(name)
}

/// Only a readiness probe can ask for more than one success.
pub fn is_several(count: &str) -> bool {
    count.parse().is_ok_and(|count: u32| count > 1)
}

pub fn may_be_quoted_number(port: KeyInText) -> bool {
    let written = port.text[port.offset..].trim_start_matches("port");
    let value = written
        .trim_start_matches(['"', '\''])
        .trim_start_matches([':', ' ', '\t']);
    // A plain scalar is a number or a name, in flow style too.
    !value.starts_with(|c: char| c.is_ascii_alphanumeric()) && port.may_be(is_number)
}

fn is_number(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}

pub fn odd_values(subject: &Subject, pod: &PodTemplate) -> Vec<Refusal> {
    let tree = subject.tree;
    let mut refusals = odd_at(subject, pod.node, "spec.serviceAccountName", is_odd_account);
    for container in pod.containers(tree) {
        refusals.extend(odd_at(subject, container, "imagePullPolicy", is_odd_pull_policy));
        refusals.extend(odd_at(subject, container, "ports[].protocol", is_odd_protocol));
        for path in ["livenessProbe.successThreshold", "startupProbe.successThreshold"] {
            refusals.extend(odd_at(subject, container, path, is_several));
        }
        for probe in PROBES.iter().filter_map(|name| tree.get(container, name)) {
            for port in select(tree, probe, "*.port") {
                if tree.scalar_type(port) == Some(Type::String) && subject.text(port).is_some_and(is_number) {
                    let refusal = Refusal::new(port, "has a probe whose port is a number in quotes");
                    refusals.push(refusal.advising("A string must be the name of a port."));
                }
            }
        }
    }
    refusals
}

fn odd_at(subject: &Subject, from: Id, path: &str, is_odd: fn(&str) -> bool) -> Vec<Refusal> {
    let odd = subject.texts(from, path).into_iter().filter(|(_, value)| is_odd(value));
    odd.map(|(node, value)| Refusal::new(node, format!("has `{value}` for `{path}`")))
        .collect()
}
