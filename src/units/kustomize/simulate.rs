//! What kustomize does to one object, as far as a migration can change it.
//!
//! It need not be kustomize: it only has to differ between the old files and the new wherever kustomize would.

use serde_json::{Map, Value, json};

use super::layer::{Label, Layer};
use crate::catalog::group_of;

const WORKLOADS: [&str; 4] = ["Deployment", "DaemonSet", "ReplicaSet", "StatefulSet"];

/// What a merge patch does to a list that has a merge key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lists {
    Merged,
    Replaced,
}

impl Lists {
    /// kustomize 5 only merges the lists of a version whose schema it has.
    pub fn of(object: &Value) -> Self {
        let api = object["apiVersion"].as_str().unwrap_or_default();
        let is_unknown = api.starts_with("apps/v1beta") || api == "extensions/v1beta1" || api == "batch/v2alpha1";
        if is_unknown { Self::Replaced } else { Self::Merged }
    }

    fn merge_key(self, list: &str) -> Option<&'static str> {
        match list {
            _ if self == Self::Replaced => None,
            "containers" | "initContainers" | "env" | "volumes" | "imagePullSecrets" | "webhooks" => Some("name"),
            "volumeMounts" => Some("mountPath"),
            "ports" => Some("containerPort"),
            _ => None,
        }
    }
}

fn has_directive(patch: &Value, directive: &str) -> bool {
    patch["$patch"] == directive
}

/// Applies a JSON patch or a merge patch. `None` if the build would fail, or the object go.
pub fn patch(object: &mut Value, patch: &Value, lists: Lists) -> Option<()> {
    match patch {
        Value::Array(operations) => {
            for operation in operations {
                operate(object, operation)?;
            }
        }
        Value::Object(changes) if !has_directive(patch, "delete") => {
            let mut changes = changes.clone();
            changes.retain(|key, _| key != "apiVersion" && key != "kind");
            merge(object, &changes.into(), "", lists);
        }
        _ => return None,
    }
    Some(())
}

/// `key` is the one under which `base` stands.
fn merge(base: &mut Value, patch: &Value, key: &str, lists: Lists) {
    match (&mut *base, patch, lists.merge_key(key)) {
        (Value::Object(own), Value::Object(changes), _) if !has_directive(patch, "replace") => {
            merge_map(own, changes, lists)
        }
        (Value::Array(own), Value::Array(changes), Some(name))
            if !changes.iter().any(|change| has_directive(change, "replace")) =>
        {
            merge_list(own, changes, name, lists);
        }
        _ => *base = patch.clone(),
    }
}

fn merge_map(own: &mut Map<String, Value>, changes: &Map<String, Value>, lists: Lists) {
    for (key, change) in changes {
        if change.is_null() || has_directive(change, "delete") {
            own.shift_remove(key);
        } else {
            let empty = if change.is_object() { json!({}) } else { Value::Null };
            merge(own.entry(key).or_insert(empty), change, key, lists);
        }
    }
}

/// The patch's items come first, in its order.
fn merge_list(own: &mut Vec<Value>, changes: &[Value], name: &str, lists: Lists) {
    let mut merged = Vec::new();
    for change in changes {
        let mut item = match own.iter().position(|item| item[name] == change[name]) {
            Some(index) => own.remove(index),
            None => Value::Null,
        };
        if !has_directive(change, "delete") {
            merge(&mut item, change, "", lists);
            merged.push(item);
        }
    }
    merged.append(own);
    *own = merged;
}

fn unescaped(key: &str) -> String {
    key.replace("~1", "/").replace("~0", "~")
}

fn take(object: &mut Value, pointer: &str) -> Option<Value> {
    let (parent, key) = pointer.rsplit_once('/')?;
    match object.pointer_mut(parent)? {
        Value::Object(map) => map.shift_remove(&unescaped(key)),
        Value::Array(list) => {
            let index = key.parse().ok().filter(|index| *index < list.len())?;
            Some(list.remove(index))
        }
        _ => None,
    }
}

fn put(object: &mut Value, pointer: &str, value: Value) -> Option<()> {
    let (parent, key) = pointer.rsplit_once('/')?;
    match object.pointer_mut(parent)? {
        Value::Object(map) => {
            map.insert(unescaped(key), value);
        }
        Value::Array(list) if key == "-" => list.push(value),
        Value::Array(list) => list.insert(key.parse().ok().filter(|index| *index <= list.len())?, value),
        _ => return None,
    }
    Some(())
}

/// One operation of a JSON patch.
fn operate(object: &mut Value, operation: &Value) -> Option<()> {
    let path = operation["path"].as_str()?;
    let value = match operation["op"].as_str()? {
        "add" => operation["value"].clone(),
        // kustomize lets `replace` add a key that a map lacks.
        "replace" => {
            take(object, path);
            operation["value"].clone()
        }
        "move" => take(object, operation["from"].as_str()?)?,
        "copy" => object.pointer(operation["from"].as_str()?)?.clone(),
        "remove" => return take(object, path).map(drop),
        _ => return (object.pointer(path) == Some(&operation["value"])).then_some(()),
    };
    put(object, path, value)
}

/// Applies a layer's labels and namespace.
pub fn transform(object: &mut Value, layer: &Layer) {
    for label in &layer.labels {
        add_label(object, label);
    }
    // kustomize sets the namespace of a conversion webhook, but only at the path that v1 has.
    if let Some(namespace) = &layer.namespace
        && let Some(own) = object.pointer_mut("/spec/conversion/webhook/clientConfig/service/namespace")
    {
        *own = namespace.as_str().into();
    }
}

/// Whether [`transform`] could touch this object in a place that a migration does too.
pub fn is_transformed(kind: &str, text: &str) -> bool {
    let has_selectors = WORKLOADS.contains(&kind) || matches!(kind, "NetworkPolicy" | "PodDisruptionBudget");
    has_selectors || kind == "CustomResourceDefinition" && text.contains("webhookClientConfig")
}

/// What a field spec does where its path leads nowhere.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Missing {
    Create,
    Skip,
}

/// Adds a label where kustomize's built-in field specs put it. Some of those name a group, so a move changes them.
fn add_label(object: &mut Value, label: &Label) {
    let group = group_of(object["apiVersion"].as_str().unwrap_or_default()).to_owned();
    let kind = object["kind"].as_str().unwrap_or_default().to_owned();
    let mut add = |path: &str, missing| set_label(object, &path.split('/').collect::<Vec<_>>(), missing, label);
    if WORKLOADS.contains(&kind.as_str()) {
        add("spec/template/metadata/labels", Missing::Create);
        if label.is_in_selectors {
            add("spec/selector/matchLabels", Missing::Create);
        }
    }
    if label.is_in_selectors {
        for path in other_selectors(&group, &kind) {
            add(path, Missing::Skip);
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

fn set_label(node: &mut Value, path: &[&str], missing: Missing, label: &Label) {
    if missing == Missing::Create && node.is_null() {
        *node = json!({});
    }
    match (node, path) {
        (Value::Array(items), _) => {
            for item in items {
                set_label(item, path, missing, label);
            }
        }
        (Value::Object(map), []) => {
            map.insert(label.key.clone(), label.value.as_str().into());
        }
        (Value::Object(map), ["*", rest @ ..]) => {
            for inner in map.values_mut() {
                set_label(inner, rest, missing, label);
            }
        }
        (Value::Object(map), [key, rest @ ..]) if missing == Missing::Create || map.contains_key(*key) => {
            set_label(map.entry(*key).or_insert(Value::Null), rest, missing, label);
        }
        _ => {}
    }
}

/// The keys down to the first place where two objects differ. Null counts as absent.
pub fn first_difference(one: &Value, other: &Value) -> Option<Vec<String>> {
    let below = |key: &dyn ToString, one: &Value, other: &Value| {
        let mut path = first_difference(one, other)?;
        path.insert(0, key.to_string());
        Some(path)
    };
    match (one, other) {
        (Value::Object(left), Value::Object(right)) => {
            let mut keys = left.keys().chain(right.keys().filter(|key| !left.contains_key(*key)));
            keys.find_map(|key| below(key, &one[key], &other[key]))
        }
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => {
            (0..left.len()).find_map(|index| below(&index, &left[index], &right[index]))
        }
        _ => (one != other).then(Vec::new),
    }
}
