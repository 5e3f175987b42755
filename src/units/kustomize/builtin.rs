//! What a kustomization's own namespace, prefix, labels and annotations do to an object, as far as a fix can change it.

use serde_json::Value;

use super::effect::{Missing, Pair, each_field};
use super::identity::Identity;
use super::kinds::{is_workload_kind, keeps_name, key_followed_from_v1};
use super::layer::{Label, Layer, Reach};
use crate::catalog::group_of;

pub const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";

/// Whether kustomize leaves an object out of its output.
pub fn is_local(object: &Value) -> bool {
    let mark = &object["metadata"]["annotations"][LOCAL_CONFIG];
    !mark.is_null() && mark != "false" && mark != false
}

/// An object's identity under the namespace, prefix and suffix of a kustomization that consists of `parts`; `None` if
/// those leave it alone. What Flux or Argo CD writes into a kustomization takes the place of its own setting.
pub fn renamed(old: &Identity, parts: &[&Layer]) -> Option<Identity> {
    let last = |setting: fn(&Layer) -> &str| parts.iter().map(|part| setting(part)).rfind(|text| !text.is_empty());
    let (prefix, suffix) = (last(|part| &part.prefix), last(|part| &part.suffix));
    let namespace = last(|part| part.namespace.as_deref().unwrap_or_default());
    let wraps = prefix.or(suffix).is_some() && !keeps_name(&old.kind);
    if !wraps && namespace.is_none() {
        return None;
    }
    let mut new = old.clone();
    if wraps {
        new.name = [prefix.unwrap_or_default(), &old.name, suffix.unwrap_or_default()].concat();
    }
    new.namespace = namespace.map(str::to_owned).or(new.namespace);
    Some(new)
}

pub fn transform(object: &mut Value, layer: &Layer) {
    let identity = Identity::of(object);
    if let Some(Identity { name, namespace, .. }) = renamed(&identity, &[layer])
        && let Some(Value::Object(metadata)) = object.get_mut("metadata")
    {
        metadata.insert("name".into(), name.into());
        metadata.insert("namespace".into(), namespace.into());
    }
    // kustomize sets the namespace of a conversion webhook, but only at the path that v1 has.
    if let Some(namespace) = &layer.namespace
        && let Some(own) = object.pointer_mut("/spec/conversion/webhook/clientConfig/service/namespace")
    {
        *own = namespace.as_str().into();
    }
    for label in &layer.labels {
        add_label(object, &identity, label);
    }
    for annotation in &layer.annotations {
        add_pair(object, "metadata/annotations", Missing::Create, annotation);
        for path in template_annotations(&identity.kind) {
            add_pair(object, path, Missing::Create, annotation);
        }
    }
}

fn template_annotations(kind: &str) -> &'static [&'static str] {
    if kind == "CronJob" {
        &[
            "spec/jobTemplate/metadata/annotations",
            "spec/jobTemplate/spec/template/metadata/annotations",
        ]
    } else if is_workload_kind(kind) || matches!(kind, "Job" | "ReplicationController") {
        &["spec/template/metadata/annotations"]
    } else {
        &[]
    }
}

/// Whether [`transform`] could touch this object in a place that a migration does too.
pub fn is_transformed(kind: &str, text: &str) -> bool {
    let has_selectors = is_workload_kind(kind) || matches!(kind, "NetworkPolicy" | "PodDisruptionBudget");
    has_selectors
        || key_followed_from_v1(kind).is_some()
        || kind == "CustomResourceDefinition" && text.contains("webhookClientConfig")
}

fn add_pair(object: &mut Value, path: &str, missing: Missing, pair: &Pair) {
    let keys: Vec<&str> = path.split('/').collect();
    each_field(object, &keys, missing, &mut |field| pair.add_to(field));
}

/// Adds a label where kustomize's built-in field specs put it. Some of those name a group, so a move changes them.
fn add_label(object: &mut Value, Identity { api, kind, .. }: &Identity, Label { pair, reach }: &Label) {
    add_pair(object, "metadata/labels", Missing::Create, pair);
    if is_workload_kind(kind) && *reach >= Reach::Templates {
        add_pair(object, "spec/template/metadata/labels", Missing::Create, pair);
        if *reach == Reach::Selectors {
            add_pair(object, "spec/selector/matchLabels", Missing::Create, pair);
        }
    }
    if *reach == Reach::Selectors {
        for path in other_selectors(group_of(api), kind) {
            add_pair(object, path, Missing::Skip, pair);
        }
    }
}

fn other_selectors(group: &str, kind: &str) -> &'static [&'static str] {
    match (group, kind) {
        ("apps", "Deployment" | "StatefulSet") => &[
            "spec/template/spec/affinity/*/*/labelSelector/matchLabels",
            "spec/template/spec/affinity/*/*/podAffinityTerm/labelSelector/matchLabels",
            "spec/template/spec/topologySpreadConstraints/labelSelector/matchLabels",
        ],
        ("networking.k8s.io", "NetworkPolicy") => &[
            "spec/podSelector/matchLabels",
            "spec/ingress/from/podSelector/matchLabels",
            "spec/egress/to/podSelector/matchLabels",
        ],
        ("policy", "PodDisruptionBudget") => &["spec/selector/matchLabels"],
        _ => &[],
    }
}
