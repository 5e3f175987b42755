//! Objects whose kind has no version on the target.

use super::{Route, Trouble};
use crate::catalog::KUBERNETES;
use crate::finding::Fix;
use crate::rules::{Context, Object, Shape};
use crate::syntax::yaml::{Id, Tree};

pub fn report(cx: &mut Context, tree: &mut Tree, object: &Object, route: &Route) {
    let entry = route.from.entry;
    let chain = || {
        std::iter::once(route.from).chain(
            cx.catalog
                .successors(&entry.api, &object.kind)
                .filter_map(|(_, (api, kind))| cx.catalog.api(api, kind)),
        )
    };
    let mut finding = route.finding(
        &entry.rule,
        object.version_span(tree),
        &format!("{} uses", object.label()),
    );
    // In a record there is no object left to replace, only its trace.
    let is_record = cx.settings.server.is_some();
    for hop in chain().filter(|_| !is_record) {
        finding = finding
            .noting(hop.entry.note.as_deref())
            .noting(hop.entry.manual.as_deref());
    }
    if object.kind == "PodSecurityPolicy" {
        finding = finding.noting(
            tree.get(object.node, "spec")
                .map(|spec| pod_security_advice(tree, spec))
                .as_deref(),
        );
    }
    let is_gone_for_good = chain().last().is_some_and(|last| last.entry.to.is_none());
    let holder = tree.parent(object.node);
    let is_document = holder == tree.top();
    let can_go = if is_document {
        !tree.is_flow(object.node)
    } else {
        tree.is_list(tree.parent(holder))
    };
    if let Some(server) = cx.settings.server.as_ref() {
        let is_built_in = route.from.pass.product == KUBERNETES;
        finding = match server.serves(&object.api, &object.kind) {
            true => finding.noting(Some("It can be repaired after the upgrade.")),
            false if is_built_in => finding
                .with_fix(Fix::Safe)
                .noting(Some("It leaves the record; whatever it enforced is gone.")),
            false => finding,
        };
    } else if is_gone_for_good
        && entry.manual.is_none()
        && matches!(route.trouble, Trouble::Removed(_))
        && can_go
        && cx.template.is_none()
        && cx.scope.shape == Shape::Whole
    {
        finding = finding
            .with_fix(Fix::Unsafe)
            .noting(Some("The unsafe fix deletes the object."))
            .holds_from(route.from.removed().filter(|_| route.from.pass.product == KUBERNETES));
    }
    if !cx.offer(finding) {
        return;
    }
    if is_document {
        cx.epitaph = Some(format!(
            "{} was here: the cluster no longer has that kind.",
            object.label().replace('`', "")
        ));
    } else {
        tree.remove_slot(tree.parent(holder), holder);
    }
}

/// The strictest Pod Security level that admits every pod that the policy admits.
fn pod_security_advice(tree: &Tree, spec: Id) -> String {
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
    let is = |key: &str, value: bool| tree.get(spec, key).and_then(|flag| tree.bool(flag)) == Some(value);
    let (volumes, capabilities) = (
        tree.strings_at(spec, "volumes"),
        [
            tree.strings_at(spec, "allowedCapabilities"),
            tree.strings_at(spec, "defaultAddCapabilities"),
        ]
        .concat(),
    );
    let privileged = ["privileged", "hostNetwork", "hostPID", "hostIPC"]
        .iter()
        .any(|key| is(key, true))
        || ["hostPorts", "allowedUnsafeSysctls"]
            .iter()
            .any(|key| !tree.items_at(spec, key).is_empty())
        || volumes.iter().any(|volume| matches!(*volume, "*" | "hostPath"))
        || capabilities
            .iter()
            .any(|capability| !BASELINE_CAPABILITIES.contains(capability));
    let restricted = is("allowPrivilegeEscalation", false)
        && tree
            .str_at(spec, "runAsUser.rule")
            .is_some_and(|rule| rule != "RunAsAny")
        && tree
            .strings_at(spec, "requiredDropCapabilities")
            .iter()
            .any(|dropped| dropped.eq_ignore_ascii_case("all"))
        && volumes.iter().all(|volume| RESTRICTED_VOLUMES.contains(volume))
        && capabilities.iter().all(|capability| *capability == "NET_BIND_SERVICE");
    let level = if privileged {
        "privileged"
    } else if restricted {
        "restricted"
    } else {
        "baseline"
    };
    format!(
        "The nearest Pod Security level is `{level}`: label its namespaces `pod-security.kubernetes.io/enforce={level}`."
    )
}
