//! Labels that Pod Security admission cannot read.

use super::refusal::Refusal;
use super::subject::Subject;
use super::tightening::{Search, Tightening, glance};
use crate::catalog::Version;
use crate::rules::glance::KeyInText;
use crate::rules::trigger::Term;

const EXAMPLE: &str = "\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/enforce-version: \"1.22\"
";

pub static RULE: Tightening = Tightening {
    id: "validation/pod-security-label",
    summary: "A Namespace has a Pod Security label with an unknown level or version, which 1.23 refuses.",
    details: &[],
    example: EXAMPLE,
    source: "https://kubernetes.io/docs/concepts/security/pod-security-admission/",
    since: Version::kubernetes(23),
    triggers: &[
        &[glance("enforce", may_be_no_level), Term::Kind("Namespace")],
        &[glance("enforce-version", may_be_no_version), Term::Kind("Namespace")],
        &[glance("audit", may_be_no_level), Term::Kind("Namespace")],
        &[glance("audit-version", may_be_no_version), Term::Kind("Namespace")],
        &[glance("warn", may_be_no_level), Term::Kind("Namespace")],
        &[glance("warn-version", may_be_no_version), Term::Kind("Namespace")],
    ],
    searches: &[Search::Object(&["Namespace"], search)],
};

fn search(subject: &Subject) -> Vec<Refusal> {
    let tree = subject.tree;
    let mut refusals = Vec::new();
    for slot in subject
        .select("metadata.labels")
        .into_iter()
        .flat_map(|labels| tree.entries(labels))
    {
        let (key, node) = (tree.key(slot), tree.value(slot));
        let Some(value) = subject.text(node) else { continue };
        let advice = match key.strip_prefix("pod-security.kubernetes.io/") {
            Some("enforce" | "audit" | "warn") if !is_level(value) => "Write privileged, baseline or restricted.",
            Some("enforce-version" | "audit-version" | "warn-version") if !is_version(value) => {
                "Write `latest`, or a version such as `v1.25`."
            }
            _ => continue,
        };
        let refusal = Refusal::new(node, format!("has the label `{key}: {value}`"));
        refusals.push(refusal.advising(advice).sparing_existing());
    }
    refusals
}

fn is_level(value: &str) -> bool {
    matches!(value, "privileged" | "baseline" | "restricted")
}

fn is_version(value: &str) -> bool {
    let is_number = |minor: &str| minor.parse::<u32>().is_ok_and(|number| number.to_string() == minor);
    value == "latest" || value.strip_prefix("v1.").is_some_and(is_number)
}

fn may_be_no_level(key: KeyInText) -> bool {
    key.may_be(|value| !is_level(value))
}

fn may_be_no_version(key: KeyInText) -> bool {
    key.may_be(|value| !is_version(value))
}
