//! Changes to other kinds that take more than one path to see.

use std::net::IpAddr;

use serde_json::json;

use super::nodes;
use crate::catalog::FieldPath;
use crate::catalog::Version;
use crate::finding::{Finding, Fix};
use crate::rules::{Context, Object, Shape, select};
use crate::syntax::stand_in::{Lookup, Sight};
use crate::syntax::yaml::{Id, Place, Tree};

pub fn check(cx: &mut Context, tree: &mut Tree, object: &Object) {
    let (node, subject) = (object.node, &object.label());
    match object.kind.as_str() {
        "StatefulSet" => service_name(cx, tree, node, subject),
        "KubeProxyConfiguration" => proxy_mode(cx, tree, node),
        "ClusterConfiguration" => cx.limited(
            Some((Fix::Unsafe, "Nodes must be able to pull from the new registry.")),
            |cx| {
                tree.get(node, "imageRepository")
                    .into_iter()
                    .for_each(|repository| check_registry(cx, tree, repository, subject));
            },
        ),
        "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration" => review_webhooks(cx, tree, node, subject),
        "Role" | "ClusterRole" => claim_status(cx, tree, node, subject),
        "StorageClass" | "PersistentVolume" => {
            let names = tree
                .get(node, "allowedTopologies")
                .or(tree.at(node, "spec.nodeAffinity"))
                .map(|section| nodes::label_names(tree, section));
            cx.limited(
                Some((Fix::Unsafe, "The storage driver must know the new label.")),
                |cx| nodes::check_labels(cx, tree, &names.unwrap_or_default(), subject),
            );
        }
        "Service" => check_addresses(
            cx,
            tree,
            node,
            &[
                "spec.clusterIP",
                "spec.clusterIPs[]",
                "spec.externalIPs[]",
                "spec.loadBalancerSourceRanges[]",
            ],
            subject,
        ),
        "NetworkPolicy" => check_addresses(
            cx,
            tree,
            node,
            &["spec.*[].*[].ipBlock.cidr", "spec.*[].*[].ipBlock.except[]"],
            subject,
        ),
        "Endpoints" => check_addresses(cx, tree, node, &["subsets[].addresses[].ip"], subject),
        "EndpointSlice" => check_addresses(cx, tree, node, &["endpoints[].addresses[]"], subject),
        _ => {}
    }
}

fn service_name(cx: &mut Context, tree: &Tree, node: Id, subject: &str) {
    let Some((field, name)) = tree
        .at(node, "spec.serviceName")
        .and_then(|field| Some((field, tree.str(field)?)))
    else {
        return;
    };
    let is_label = name.len() <= 63
        && !name.starts_with('-')
        && !name.ends_with('-')
        && name
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    if !is_label && !tree.is_dynamic(field) && cx.reaches(33) {
        let message = format!(
            "{subject} has the `serviceName` `{name}`, which is not a DNS label, so from 1.33 it cannot be created. The field is immutable: create the StatefulSet anew with a valid name."
        );
        cx.offer(
            Finding::error("field/statefulset-service-name", tree.span(field), message).since(Version::kubernetes(33)),
        );
    }
}

fn proxy_mode(cx: &mut Context, tree: &mut Tree, node: Id) {
    let is_for_windows = ["winkernel.networkName", "winkernel.sourceVip"]
        .iter()
        .any(|path| tree.str_at(node, path).is_some_and(|value| !value.is_empty()));
    let is_unset = tree.str_at(node, "mode") == Some("")
        || cx.scope.shape == Shape::Whole && tree.lookup(node, "mode") == Lookup::Absent;
    if !cx.reaches(37) || is_for_windows || !is_unset {
        return;
    }
    let message = "KubeProxyConfiguration leaves `mode` unset, which is deprecated since 1.37; on Linux, write today's default, `iptables`.";
    let shown = tree.get(node, "mode").or(tree.get(node, "kind")).unwrap_or(node);
    if cx.offer(
        Finding::deprecation("field/proxy-mode-unset", tree.span(shown), message)
            .since(Version::kubernetes(37))
            .with_fix(Fix::Safe),
    ) {
        tree.set(node, "mode", &json!("iptables"), Place::After("kind"));
    }
}

pub fn check_registry(cx: &mut Context, tree: &mut Tree, image: Id, subject: &str) {
    let Some(path) = tree
        .str(image)
        .and_then(|text| text.strip_prefix("k8s.gcr.io"))
        .filter(|path| path.is_empty() || path.starts_with('/'))
    else {
        return;
    };
    let new = format!("registry.k8s.io{path}");
    let message =
        format!("{subject} pulls from k8s.gcr.io, which is frozen and gets no new images; use registry.k8s.io.");
    if cx.reaches(25)
        && cx.offer(
            Finding::deprecation("field/frozen-registry", tree.span(image), message)
                .since(Version::kubernetes(25))
                .with_fix(Fix::Safe),
        )
    {
        tree.set_text(image, &new);
    }
}

fn review_webhooks(cx: &mut Context, tree: &Tree, node: Id, subject: &str) {
    for resource in select(tree, node, &FieldPath::of("webhooks[].rules[].resources[]").0) {
        let is_review = |name: &&str| {
            *name == "tokenreviews"
                || name.ends_with("subjectaccessreviews")
                || matches!(*name, "selfsubjectreviews" | "selfsubjectrulesreviews")
        };
        if let Some(name) = tree.str(resource).filter(is_review).filter(|_| cx.reaches(37)) {
            let message = format!(
                "{subject} intercepts `{name}`, but from 1.37 admission webhooks are not called for token and access reviews."
            );
            cx.offer(
                Finding::warning("field/webhook-on-reviews", tree.span(resource), message)
                    .since(Version::kubernetes(37)),
            );
        }
    }
}

fn claim_status(cx: &mut Context, tree: &Tree, node: Id, subject: &str) {
    let rules = tree.items_at(node, "rules");
    let is_finer = |name: &&str| matches!(*name, "resourceclaims/driver" | "resourceclaims/binding" | "*");
    if !cx.reaches(36)
        || rules
            .iter()
            .any(|rule| tree.strings_at(*rule, "resources").iter().any(is_finer))
    {
        return;
    }
    let writes = |rule: &Id| {
        tree.strings_at(*rule, "verbs")
            .iter()
            .any(|verb| matches!(*verb, "update" | "patch" | "*"))
    };
    let resources = rules
        .into_iter()
        .filter(writes)
        .flat_map(|rule| tree.items_at(rule, "resources"));
    for resource in resources.filter(|resource| tree.str(*resource) == Some("resourceclaims/status")) {
        let message = format!(
            "{subject} may write the status of ResourceClaims; from 1.36 a driver also needs `resourceclaims/driver`, and a controller that allocates `resourceclaims/binding`."
        );
        cx.offer(
            Finding::warning("field/claim-status-access", tree.span(resource), message).since(Version::kubernetes(36)),
        );
    }
}

/// What makes an address or a range ambiguous.
fn ambiguity(text: &str) -> Option<&'static str> {
    let (address, prefix) = text
        .trim()
        .split_once('/')
        .map_or((text, None), |(address, prefix)| (address, prefix.parse::<u32>().ok()));
    let octets: Vec<&str> = address.split('.').collect();
    if octets.len() == 4
        && octets.iter().all(|octet| octet.parse::<u8>().is_ok())
        && octets.iter().any(|octet| octet.len() > 1 && octet.starts_with('0'))
    {
        return Some("has leading zeros");
    }
    let bits = match address.parse().ok()? {
        IpAddr::V6(address) if address.to_ipv4_mapped().is_some() => return Some("is an IPv4 address written as IPv6"),
        IpAddr::V6(address) => address.to_bits(),
        IpAddr::V4(address) => u128::from(address.to_bits()) << 96,
    };
    (bits.checked_shl(prefix?)? != 0).then_some("has bits set past its prefix")
}

pub fn check_addresses(cx: &mut Context, tree: &Tree, node: Id, paths: &[&str], subject: &str) {
    for value in paths
        .iter()
        .filter(|_| cx.reaches(36))
        .flat_map(|path| select(tree, node, &FieldPath::of(path).0))
        .collect::<Vec<_>>()
    {
        if let Some((text, problem)) = tree.str(value).and_then(|text| Some((text, ambiguity(text)?))) {
            let message = format!(
                "{subject} holds `{text}`, which {problem}; from 1.36 a new object with such a value is refused. Write the address that is meant."
            );
            cx.offer(
                Finding::error("field/ambiguous-address", tree.span(value), message).since(Version::kubernetes(36)),
            );
        }
    }
}
