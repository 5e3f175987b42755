//! Changes to Pods and pod templates that take more than one path to see.

use serde_json::{Value, json};

use super::objects::{check_addresses, check_registry};
use crate::catalog::Version;
use crate::catalog::{Component, FieldPath};
use crate::finding::{Finding, Fix};
use crate::rules::args::yaml::{container_arguments, remove_entry};
use crate::rules::{Context, Object, Shape, select};
use crate::syntax::stand_in::{self, Lookup, Sight};
use crate::syntax::yaml::{Id, Place, Tree};

fn containers(tree: &Tree, pod: Id) -> Vec<Id> {
    [
        tree.items_at(pod, "spec.initContainers"),
        tree.items_at(pod, "spec.containers"),
    ]
    .concat()
}

/// A bare Pod is static if its folder says so, or if it runs the control plane on the host's network.
pub fn is_static(cx: &Context, tree: &Tree, pod: Id) -> bool {
    let runs_component = || {
        containers(tree, pod)
            .into_iter()
            .any(|container| container_arguments(tree, container).is_some())
    };
    let on_host = tree.at(pod, "spec.hostNetwork").and_then(|flag| tree.bool(flag)) == Some(true);
    cx.scope.static_pods || tree.keys_above(pod).starts_with(&["machine", "pods"]) || on_host && runs_component()
}

pub fn check(cx: &mut Context, tree: &mut Tree, object: &Object, pod: Id, is_static: bool) {
    let subject = &object.label();
    if is_static {
        api_references(cx, tree, pod, subject);
    }
    profile_annotations(cx, tree, pod, subject);
    critical_pod(cx, tree, pod, subject);
    shared_volumes(cx, tree, object, pod);
    for container in containers(tree, pod) {
        tree.get(container, "image")
            .into_iter()
            .for_each(|image| check_registry(cx, tree, image, subject));
        proxy_mode(cx, tree, container, subject);
    }
    check_addresses(
        cx,
        tree,
        pod,
        &["spec.hostAliases[].ip", "spec.dnsConfig.nameservers[]"],
        subject,
    );
    for image in select(tree, pod, &FieldPath::of("spec.volumes[].image").0) {
        if cx.reaches(37)
            && object.kind != "Pod"
            && cx.scope.shape == Shape::Whole
            && !tree.is_open(image)
            && tree.str_at(image, "reference").is_none_or(str::is_empty)
        {
            let message = format!("{subject} has an image volume with no `reference`, which is refused from 1.37.");
            cx.offer(
                Finding::error("field/image-volume", tree.span(tree.parent(image)), message)
                    .since(Version::kubernetes(37)),
            );
        }
    }
}

fn api_references(cx: &mut Context, tree: &Tree, pod: Id, subject: &str) {
    const KEYS: [&str; 19] = [
        "serviceAccountName",
        "serviceAccount",
        "imagePullSecrets",
        "resourceClaims",
        "secretKeyRef",
        "configMapKeyRef",
        "secretRef",
        "configMapRef",
        "secret",
        "configMap",
        "persistentVolumeClaim",
        "ephemeral",
        "csi",
        "glusterfs",
        "azureFile",
        "serviceAccountToken",
        "clusterTrustBundle",
        "podCertificate",
        "secretName",
    ];
    let Some(spec) = tree.get(pod, "spec").filter(|_| cx.reaches(34)) else {
        return;
    };
    let way_out = if cx.reaches(37) {
        ""
    } else {
        " The gate PreventStaticPodAPIReferences=false allows it until 1.36."
    };
    tree.walk(spec, &mut |slot| {
        let value = tree.value(slot);
        let refers = KEYS.contains(&tree.key(slot)) && !tree.is_empty(value) && tree.str(value) != Some("");
        if refers {
            let message = format!("Static {subject} refers to an API object by `{}`, so from 1.34 the kubelet refuses it; use files on the host.{way_out}", tree.key(slot));
            cx.offer(Finding::error("field/static-pod-reference", tree.span(tree.key_node(slot)), message).since(Version::kubernetes(34)));
        }
        !refers
    });
}

fn profile(annotation: &str) -> Option<Value> {
    Some(match annotation {
        "runtime/default" | "docker/default" => json!({"type": "RuntimeDefault"}),
        "unconfined" => json!({"type": "Unconfined"}),
        _ => json!({"type": "Localhost", "localhostProfile": annotation.strip_prefix("localhost/")?}),
    })
}

/// The seccomp and AppArmor annotations, which became fields of the security context.
fn profile_annotations(cx: &mut Context, tree: &mut Tree, pod: Id, subject: &str) {
    let Some((metadata, annotations)) = tree.get(pod, "metadata").zip(tree.at(pod, "metadata.annotations")) else {
        return;
    };
    for slot in tree.entries(annotations) {
        let key = tree.key(slot).to_owned();
        let (rule, field, minor, container) = match key.split_once('/') {
            Some(("seccomp.security.alpha.kubernetes.io", "pod")) => {
                ("field/seccomp-annotation", "seccompProfile", 19, None)
            }
            Some(("container.seccomp.security.alpha.kubernetes.io", name)) => {
                ("field/seccomp-annotation", "seccompProfile", 19, Some(name))
            }
            Some(("container.apparmor.security.beta.kubernetes.io", name)) => {
                ("field/apparmor-annotation", "appArmorProfile", 30, Some(name))
            }
            _ => continue,
        };
        let named = |name| {
            containers(tree, pod)
                .into_iter()
                .find(|container| tree.str_at(*container, "name") == Some(name))
        };
        let owner = container.map_or(tree.get(pod, "spec"), named);
        let context = owner.and_then(|owner| tree.get(owner, "securityContext"));
        let has_field = context.is_some_and(|context| tree.get(context, field).is_some());
        let (span, since) = (tree.span(tree.key_node(slot)), Version::kubernetes(minor));
        let finding = match minor {
            _ if !cx.reaches(minor) => continue,
            19 if cx.reaches(27) && !has_field => {
                let message = format!(
                    "{subject} sets its seccomp profile by annotation, which is ignored from 1.27; use `securityContext.{field}`."
                );
                Finding::error(rule, span, message).since(Version::kubernetes(27))
            }
            _ => Finding::deprecation(
                rule,
                span,
                format!(
                    "{subject} has the annotation `{key}`, deprecated since {since} for `securityContext.{field}`."
                ),
            )
            .since(since),
        };
        let value = tree.str(tree.value(slot)).and_then(profile);
        let is_in_sight = context.is_none_or(|context| tree.is_map(context) && !tree.is_open(context));
        let can_move = has_field || owner.is_some() && value.is_some() && is_in_sight;
        if cx.offer(
            finding
                .with_fix(if can_move { Fix::Safe } else { Fix::None })
                .holds_from(since),
        ) {
            remove_entry(tree, metadata, "annotations", &key);
            let context = owner
                .filter(|_| !has_field)
                .and_then(|owner| tree.ensure_map(owner, "securityContext", Place::Before("containers")));
            context
                .into_iter()
                .zip(value)
                .for_each(|(context, value)| tree.set(context, field, &value, Place::End));
        }
    }
}

fn critical_pod(cx: &mut Context, tree: &mut Tree, pod: Id, subject: &str) {
    const KEY: &str = "scheduler.alpha.kubernetes.io/critical-pod";
    let (Some(metadata), Some(spec)) = (tree.get(pod, "metadata"), tree.get(pod, "spec")) else {
        return;
    };
    let Some(slot) = tree
        .get(metadata, "annotations")
        .and_then(|annotations| tree.slot(annotations, KEY))
    else {
        return;
    };
    if tree.lookup(spec, "priorityClassName") != Lookup::Absent || cx.scope.shape != Shape::Whole {
        return;
    }
    let message = format!(
        "{subject} is marked critical by an annotation that does nothing since 1.16; use `priorityClassName: system-cluster-critical`."
    );
    if cx.offer(
        Finding::deprecation("field/critical-pod", tree.span(tree.key_node(slot)), message)
            .since(Version::kubernetes(16))
            .with_fix(Fix::Safe),
    ) {
        remove_entry(tree, metadata, "annotations", KEY);
        tree.set(
            spec,
            "priorityClassName",
            &json!("system-cluster-critical"),
            Place::Before("containers"),
        );
    }
}

/// From 1.37 a volume is mounted with one SELinux label, so two users with different ones cannot share it.
fn shared_volumes(cx: &mut Context, tree: &Tree, object: &Object, pod: Id) {
    if !cx.reaches(37) || tree.str_at(pod, "spec.securityContext.seLinuxChangePolicy") == Some("Recursive") {
        return;
    }
    let namespace = tree.str_at(object.node, "metadata.namespace").unwrap_or_default();
    for container in containers(tree, pod) {
        let Some(options) = tree
            .at(container, "securityContext.seLinuxOptions")
            .or(tree.at(pod, "spec.securityContext.seLinuxOptions"))
        else {
            continue;
        };
        let label = ["user", "role", "type", "level"]
            .map(|part| tree.str_at(options, part).unwrap_or_default())
            .join(":");
        let mounts = |volume: &Id| {
            tree.items_at(container, "volumeMounts")
                .into_iter()
                .any(|mount| tree.str_at(mount, "name") == tree.str_at(*volume, "name"))
        };
        for claim in tree
            .items_at(pod, "spec.volumes")
            .into_iter()
            .filter(mounts)
            .filter_map(|volume| tree.str_at(volume, "persistentVolumeClaim.claimName"))
        {
            let message = format!(
                "{} shares the claim `{claim}` with a container that has another SELinux label. From 1.37, on SELinux nodes, only one of them \
                 can mount it; give them one label, or set `seLinuxChangePolicy: Recursive`.",
                object.label()
            );
            let finding = Finding::warning("field/selinux-shared-volume", tree.span(tree.parent(options)), message)
                .since(Version::kubernetes(37));
            cx.offer(Finding {
                only_if_disputed: Some((format!("{namespace}/{claim}"), label.clone())),
                ..finding
            });
        }
    }
}

fn proxy_mode(cx: &mut Context, tree: &Tree, container: Id, subject: &str) {
    let Some((Component::Proxy, arguments)) =
        container_arguments(tree, container).filter(|_| cx.reaches(37) && cx.scope.shape == Shape::Whole)
    else {
        return;
    };
    let may_set_mode = |text: &str| {
        ["--config", "--proxy-mode", "--proxy_mode"]
            .iter()
            .any(|flag| text.starts_with(flag))
            || !text.starts_with('-') && stand_in::is_dynamic(text)
    };
    let is_open = ["command", "args"]
        .into_iter()
        .filter_map(|key| tree.get(container, key))
        .any(|list| tree.is_open(list));
    if !is_open
        && !arguments
            .iter()
            .any(|(_, word)| tree.str(*word).is_some_and(may_set_mode))
    {
        let message = format!(
            "{subject} runs kube-proxy with no mode, which is deprecated since 1.37; on Linux, pass today's default, `--proxy-mode=iptables`."
        );
        let shown = tree
            .slot(container, "command")
            .or(tree.slot(container, "image"))
            .map_or(container, |slot| tree.key_node(slot));
        cx.offer(
            Finding::deprecation("field/proxy-mode-unset", tree.span(shown), message).since(Version::kubernetes(37)),
        );
    }
}
