//! IP addresses and ranges that programs read in different ways.

use std::net::IpAddr;

use crate::catalog::Version;
use crate::diagnostic::{Finding, Site};
use crate::rules::context::Context;
use crate::rules::glance::{Glance, KeyInText, Seen};
use crate::rules::objects::Object;
use crate::rules::pod::PodTemplate;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::select::select;
use crate::rules::sources;
use crate::rules::trigger::Term;
use crate::syntax::yaml::{Id, Tree};

const EXAMPLE: &str = "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  loadBalancerSourceRanges: [192.0.2.5/24]
";

pub static RULE: Rule = Rule {
    id: "field/ambiguous-address",
    summary: "An IP address has leading zeros or is IPv4 written as IPv6, or a range has bits set past its prefix.",
    details: &["From 1.36 the server refuses these in new objects. What was meant is not clear, so there is no fix."],
    example: Some(EXAMPLE),
    sources: &[sources::RELEASE_NOTES_1_36],
    applies_from: Version::kubernetes(36),
    triggers: Triggers::Any(&[
        &[addresses_under("clusterIP")],
        &[addresses_under("clusterIPs")],
        &[addresses_under("externalIPs")],
        &[addresses_under("loadBalancerSourceRanges")],
        &[addresses_under("ipBlock"), Term::Kind("NetworkPolicy")],
        &[addresses_under("addresses"), Term::Kind("Endpoints")],
        &[addresses_under("addresses"), Term::Kind("EndpointSlice")],
        &[addresses_under("hostAliases"), Term::Key("ip")],
        &[addresses_under("nameservers")],
    ]),
    checks: &[Check::BuiltIn(check_object), Check::Pod(check_pod)],
};

const fn addresses_under(key: &str) -> Term<'_> {
    Term::Glance {
        key,
        glance: Glance(may_be_ambiguous),
    }
}

fn may_be_ambiguous(key: KeyInText) -> bool {
    let is_in_address = |c: char| c.is_ascii_hexdigit() || matches!(c, '.' | ':' | '/' | '+');
    // An alias or an escape can stand for any address.
    let may_hold_one = |text: &str| {
        text.contains(['*', '\\']) || text.split(|c| !is_in_address(c)).any(|word| ambiguity(word).is_some())
    };
    match key.value() {
        Seen::Scalar(text) | Seen::Flow(text) => may_hold_one(text),
        Seen::Block => key.lines_inside().any(|line| may_hold_one(line.content)),
        Seen::Dynamic => false,
        Seen::Unknown => true,
    }
}

fn check_object(cx: &mut Context, tree: &mut Tree, object: &Object) {
    let paths: &[&str] = match object.kind.as_str() {
        "Service" => &[
            "spec.clusterIP",
            "spec.clusterIPs[]",
            "spec.externalIPs[]",
            "spec.loadBalancerSourceRanges[]",
        ],
        "NetworkPolicy" => &["spec.*[].*[].ipBlock.cidr", "spec.*[].*[].ipBlock.except[]"],
        "Endpoints" => &["subsets[].addresses[].ip"],
        "EndpointSlice" => &["endpoints[].addresses[]"],
        _ => return,
    };
    check_paths(cx, tree, object, object.node, paths);
}

fn check_pod(cx: &mut Context, tree: &mut Tree, pod: &PodTemplate) {
    let paths = ["spec.hostAliases[].ip", "spec.dnsConfig.nameservers[]"];
    check_paths(cx, tree, pod.object, pod.node, &paths);
}

fn check_paths(cx: &mut Context, tree: &Tree, object: &Object, from: Id, paths: &[&str]) {
    for value in paths.iter().flat_map(|path| select(tree, from, path)) {
        let Some(text) = tree.str(value) else { continue };
        let Some(problem) = ambiguity(text) else { continue };
        let headline = format!(
            "{} holds `{text}`, which {problem}; from 1.36 a new object with such a value is refused.",
            object.label()
        );
        let finding = Finding::error(RULE.id, Site::of(tree, value), headline).since(RULE.applies_from);
        cx.report(finding.advising("Write the address that is meant."));
    }
}

/// What makes an address or a range ambiguous.
fn ambiguity(text: &str) -> Option<&'static str> {
    let (address, prefix) = text.trim().split_once('/').unwrap_or((text, ""));
    if has_leading_zeros(address) {
        return Some("has leading zeros");
    }
    let bits = match address.parse().ok()? {
        IpAddr::V6(address) if address.to_ipv4_mapped().is_some() => return Some("is an IPv4 address written as IPv6"),
        IpAddr::V6(address) => address.to_bits(),
        IpAddr::V4(address) => u128::from(address.to_bits()) << 96,
    };
    let past_prefix = bits.checked_shl(prefix.parse().ok()?)?;
    (past_prefix != 0).then_some("has bits set past its prefix")
}

fn has_leading_zeros(address: &str) -> bool {
    let octets: Vec<&str> = address.split('.').collect();
    let is_ipv4 = octets.len() == 4 && octets.iter().all(|octet| octet.parse::<u8>().is_ok());
    is_ipv4 && octets.iter().any(|octet| octet.len() > 1 && octet.starts_with('0'))
}
