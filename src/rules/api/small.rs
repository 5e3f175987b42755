//! Rewrites that need a condition or two, and so cannot be data.

use std::collections::HashSet;

use serde_json::json;

use super::rewrite::{Attempt, Rewrite, blocked};
use crate::syntax::stand_in::{self, Sight};
use crate::syntax::yaml::{Id, Place};

pub fn webhook(rw: &mut Rewrite) -> Attempt {
    let mut names = HashSet::new();
    for webhook in rw.each("webhooks[]")? {
        if let Some(name) = rw
            .tree
            .str_at(webhook, "name")
            .filter(|name| !names.insert((*name).to_owned()) && !rw.finishing)
        {
            return blocked(format!("Two webhooks are named `{name}`, and v1 needs each name once."));
        }
        let place = Place::Before("clientConfig");
        rw.default(webhook, &["admissionReviewVersions"], &json!(["v1beta1"]), place)?;
        if !rw.finishing {
            for (key, old) in [
                ("failurePolicy", json!("Ignore")),
                ("matchPolicy", json!("Exact")),
                ("timeoutSeconds", json!(30)),
            ] {
                rw.default(webhook, &[key], &old, place)?;
            }
        }
        let claim = match rw.tree.str_at(webhook, "sideEffects").map(str::to_owned).as_deref() {
            Some("Some") => "NoneOnDryRun",
            Some("Unknown") => "None",
            Some(text) if stand_in::is_dynamic(text) && !rw.finishing => {
                rw.review("v1 takes only `None` or `NoneOnDryRun` for `sideEffects`; make sure that it renders as one of them.");
                continue;
            }
            _ if rw.lacks(webhook, "sideEffects")? => "None",
            _ => continue,
        };
        rw.review(format!("v1 needs `sideEffects`, and the fix claims `{claim}`: make sure that the webhook changes nothing on a dry run."));
        rw.tree.set(webhook, "sideEffects", &json!(claim), place);
    }
    Ok(())
}

/// An empty selector matched no pod in v1beta1 and matches every pod in v1, where an absent one matches none.
pub fn disruption_budget(rw: &mut Rewrite) -> Attempt {
    let Some(spec) = rw.tree.get(rw.object, "spec").filter(|_| !rw.finishing) else {
        return Ok(());
    };
    let Some(selector) = rw.field(spec, "selector")? else {
        return Ok(());
    };
    let tree = &*rw.tree;
    let parts: Vec<Id> = tree
        .entries(selector)
        .into_iter()
        .map(|slot| tree.value(slot))
        .collect();
    if parts
        .iter()
        .any(|part| !tree.slots(*part).is_empty() || tree.str(*part).is_some())
        || rw.is_partial(selector)
    {
        return Ok(());
    }
    let holes: Vec<usize> = parts
        .iter()
        .chain([&selector])
        .flat_map(|part| tree.holes_in(*part))
        .collect();
    // A named template gives a chart's own labels; only values are apt to be empty.
    let is_empty_by_default = |hole: &usize| rw.template.is_some_and(|template| template.values_are_empty(*hole));
    if tree.is_dynamic(selector) || !holes.is_empty() && holes.iter().all(is_empty_by_default) {
        rw.review(
            "Its selector can render empty, which matched no pod and in v1 matches all; write it only if it is set.",
        );
    } else if holes.is_empty() {
        rw.tree.take(spec, "selector");
        rw.note("Its empty selector goes: it matched no pod, and in v1 would match all.");
    }
    Ok(())
}

pub fn endpoint_slice(rw: &mut Rewrite) -> Attempt {
    const HOSTNAME: &str = "kubernetes.io/hostname";
    for endpoint in rw.each("endpoints[]")? {
        let Some(topology) = rw.field(endpoint, "topology")? else {
            continue;
        };
        if rw.tree.get(topology, HOSTNAME).is_some() && rw.tree.get(endpoint, "nodeName").is_none() {
            rw.review("The topology's host name becomes `nodeName`, which must be the name of the Node.");
        }
        rw.relocate(endpoint, &["topology", HOSTNAME], &["nodeName"])?;
        rw.relocate(endpoint, &["topology", "topology.kubernetes.io/zone"], &["zone"])?;
        if rw
            .tree
            .take(endpoint, "topology")
            .is_some_and(|rest| !rw.tree.is_empty(rw.tree.value(rest)))
        {
            rw.review("v1 has no place for topology keys other than the zone and the host name, so they go.");
        }
    }
    Ok(())
}

pub fn signing_request(rw: &mut Rewrite) -> Attempt {
    let Some(spec) = rw.field(rw.object, "spec")?.filter(|_| !rw.finishing) else {
        return Ok(());
    };
    if rw.lacks(spec, "signerName")? || rw.tree.str_at(spec, "signerName") == Some("kubernetes.io/legacy-unknown") {
        return blocked(
            "v1 needs a `spec.signerName` other than kubernetes.io/legacy-unknown; choose the signer that should sign it.",
        );
    }
    rw.default(
        spec,
        &["usages"],
        &json!(["digital signature", "key encipherment"]),
        Place::End,
    )
}

/// A v1alpha1 subject named its `apiVersion`, and the user `*` meant everyone who is logged in.
pub fn rbac_subjects(rw: &mut Rewrite) -> Attempt {
    for subject in if rw.finishing {
        Vec::new()
    } else {
        rw.each("subjects[]")?
    } {
        rw.tree.take(subject, "apiVersion");
        if rw.tree.str_at(subject, "kind") == Some("User") && rw.tree.str_at(subject, "name") == Some("*") {
            rw.tree.set(subject, "kind", &json!("Group"), Place::End);
            rw.tree.set(subject, "name", &json!("system:authenticated"), Place::End);
        }
    }
    Ok(())
}

/// From v1beta2, what a request for one class of device says stands under `exactly`.
pub fn device_requests(rw: &mut Rewrite) -> Attempt {
    let path = if rw.kind == "ResourceClaimTemplate" {
        "spec.spec.devices.requests[]"
    } else {
        "spec.devices.requests[]"
    };
    for request in rw.each(path)? {
        let keys = |slot: Id| rw.tree.key(slot).to_owned();
        let keys: Vec<String> = rw.tree.entries(request).into_iter().map(keys).collect();
        for key in keys
            .iter()
            .filter(|key| !matches!(key.as_str(), "name" | "firstAvailable" | "exactly"))
        {
            rw.relocate(request, &[key], &["exactly", key])?;
        }
    }
    Ok(())
}
