//! What takes the place of a PodSecurityPolicy.

use crate::diagnostic::Finding;
use crate::rules::objects::Object;
use crate::syntax::yaml::{Id, Tree};

const BASELINE_CAPABILITIES: [&str; 13] = [
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    "NET_BIND_SERVICE",
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
];
const RESTRICTED_VOLUMES: [&str; 8] = [
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "persistentVolumeClaim",
    "projected",
    "secret",
];

/// For a PodSecurityPolicy, names the strictest Pod Security level that admits every pod that it admits.
pub fn advise(finding: Finding, tree: &Tree, object: &Object) -> Finding {
    let spec = match tree.get(object.node, "spec") {
        Some(spec) if object.kind == "PodSecurityPolicy" => spec,
        _ => return finding,
    };
    let level = if is_privileged(tree, spec) {
        "privileged"
    } else if is_restricted(tree, spec) {
        "restricted"
    } else {
        "baseline"
    };
    finding.advising(&format!(
        "The nearest Pod Security level is `{level}`: label its namespaces \
         `pod-security.kubernetes.io/enforce={level}`."
    ))
}

fn flag(tree: &Tree, spec: Id, key: &str) -> Option<bool> {
    tree.bool(tree.get(spec, key)?)
}

fn capabilities<'t>(tree: &'t Tree, spec: Id) -> Vec<&'t str> {
    let mut capabilities = tree.strings_at(spec, "allowedCapabilities");
    capabilities.extend(tree.strings_at(spec, "defaultAddCapabilities"));
    capabilities
}

fn is_privileged(tree: &Tree, spec: Id) -> bool {
    let is_on = |key: &str| flag(tree, spec, key) == Some(true);
    let has_items = |key: &str| !tree.items_at(spec, key).is_empty();
    let volumes = tree.strings_at(spec, "volumes");
    ["privileged", "hostNetwork", "hostPID", "hostIPC"]
        .into_iter()
        .any(is_on)
        || ["hostPorts", "allowedUnsafeSysctls"].into_iter().any(has_items)
        || volumes.iter().any(|volume| matches!(*volume, "*" | "hostPath"))
        || capabilities(tree, spec)
            .iter()
            .any(|name| !BASELINE_CAPABILITIES.contains(name))
}

fn is_restricted(tree: &Tree, spec: Id) -> bool {
    let user_rule = tree.str_at(spec, "runAsUser.rule");
    let dropped = tree.strings_at(spec, "requiredDropCapabilities");
    let volumes = tree.strings_at(spec, "volumes");
    flag(tree, spec, "allowPrivilegeEscalation") == Some(false)
        && user_rule.is_some_and(|rule| rule != "RunAsAny")
        && dropped.iter().any(|name| name.eq_ignore_ascii_case("all"))
        && volumes.iter().all(|volume| RESTRICTED_VOLUMES.contains(volume))
        && capabilities(tree, spec).iter().all(|name| *name == "NET_BIND_SERVICE")
}
