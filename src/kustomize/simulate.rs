//! What kustomize does to one object, as far as a migration can change it.
//!
//! It need not be kustomize: it only has to differ between the old files and the new wherever kustomize would.

use serde_json::{Map, Value, json};

use crate::catalog::group_of;

/// Whether kustomize 5 has the schema of this version, and so merges its lists instead of replacing them.
pub fn merges_lists(object: &Value) -> bool {
    let api = object["apiVersion"].as_str().unwrap_or_default();
    !(api.starts_with("apps/v1beta") || api == "extensions/v1beta1" || api == "batch/v2alpha1")
}

fn merge_key(list: &str) -> Option<&'static str> {
    match list {
        "containers" | "initContainers" | "env" | "volumes" | "imagePullSecrets" | "webhooks" => Some("name"),
        "volumeMounts" => Some("mountPath"),
        "ports" => Some("containerPort"),
        _ => None,
    }
}

pub fn merge(base: &mut Value, patch: &Value, key: &str, merges_lists: bool) {
    let directive = |value: &Value, word: &str| value["$patch"] == word;
    match (&mut *base, patch, merge_key(key).filter(|_| merges_lists)) {
        (Value::Object(own), Value::Object(changes), _) if !directive(patch, "replace") => {
            for (key, change) in changes {
                if change.is_null() || directive(change, "delete") {
                    own.shift_remove(key);
                } else {
                    merge(
                        own.entry(key)
                            .or_insert_with(|| if change.is_object() { json!({}) } else { Value::Null }),
                        change,
                        key,
                        merges_lists,
                    );
                }
            }
        }
        (Value::Array(own), Value::Array(changes), Some(name))
            if !changes.iter().any(|change| directive(change, "replace")) =>
        {
            let mut merged = Vec::new();
            for change in changes {
                let mut item = own
                    .iter()
                    .position(|item| item[name] == change[name])
                    .map_or(Value::Null, |index| own.remove(index));
                merge(&mut item, change, "", merges_lists);
                merged.extend((!directive(change, "delete")).then_some(item));
            }
            merged.append(own);
            *own = merged;
        }
        _ => *base = patch.clone(),
    }
}

fn take(object: &mut Value, pointer: &str) -> Option<Value> {
    let (parent, key) = pointer.rsplit_once('/')?;
    match object.pointer_mut(parent)? {
        Value::Object(map) => map.shift_remove(&key.replace("~1", "/").replace("~0", "~")),
        Value::Array(list) => key
            .parse()
            .ok()
            .filter(|index| *index < list.len())
            .map(|index| list.remove(index)),
        _ => None,
    }
}

fn put(object: &mut Value, pointer: &str, value: Value) -> Option<()> {
    let (parent, key) = pointer.rsplit_once('/')?;
    match object.pointer_mut(parent)? {
        Value::Object(map) => drop(map.insert(key.replace("~1", "/").replace("~0", "~"), value)),
        Value::Array(list) if key == "-" => list.push(value),
        Value::Array(list) => list.insert(key.parse().ok().filter(|index| *index <= list.len())?, value),
        _ => return None,
    }
    Some(())
}

/// Applies a JSON patch; `None` if the build would fail.
pub fn json_patch(object: &mut Value, operations: &[Value]) -> Option<()> {
    operations.iter().try_for_each(|operation| {
        let (path, from, value) = (
            operation["path"].as_str()?,
            operation["from"].as_str(),
            operation["value"].clone(),
        );
        match operation["op"].as_str()? {
            "add" => put(object, path, value),
            // kustomize lets `replace` add a key that a map lacks.
            "replace" => {
                take(object, path);
                put(object, path, value)
            }
            "remove" => take(object, path).map(drop),
            "move" => take(object, from?).and_then(|moved| put(object, path, moved)),
            "copy" => object.pointer(from?).cloned().and_then(|copy| put(object, path, copy)),
            _ => (object.pointer(path) == Some(&value)).then_some(()),
        }
    })
}

fn label(node: &mut Value, path: &[&str], create: bool, (key, value): (&str, &str)) {
    if create && node.is_null() {
        *node = Value::Object(Map::new());
    }
    match (node, path.split_first()) {
        (Value::Array(items), _) => items
            .iter_mut()
            .for_each(|item| label(item, path, create, (key, value))),
        (Value::Object(map), None) => drop(map.insert(key.to_owned(), value.into())),
        (Value::Object(map), Some((&"*", rest))) => map
            .values_mut()
            .for_each(|inner| label(inner, rest, create, (key, value))),
        (Value::Object(map), Some((first, rest))) if create || map.contains_key(*first) => {
            label(map.entry(*first).or_insert(Value::Null), rest, create, (key, value))
        }
        _ => {}
    }
}

/// Adds a label where kustomize's built-in field specs put it. Some of those name a group, so a move changes them.
pub fn add_label(object: &mut Value, pair: (&str, &str), in_selectors: bool) {
    let group = group_of(object["apiVersion"].as_str().unwrap_or_default()).to_owned();
    let kind = object["kind"].as_str().unwrap_or_default().to_owned();
    let mut add = |path: &str, create: bool| label(object, &path.split('/').collect::<Vec<_>>(), create, pair);
    if matches!(kind.as_str(), "Deployment" | "DaemonSet" | "ReplicaSet" | "StatefulSet") {
        add("spec/template/metadata/labels", true);
        if in_selectors {
            add("spec/selector/matchLabels", true);
        }
    }
    let paths: &[&str] = match (group.as_str(), kind.as_str()) {
        _ if !in_selectors => &[],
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
    };
    paths.iter().for_each(|path| add(path, false));
}

/// Whether [`add_label`] or [`set_namespace`] could touch this object in a place that a migration does too.
pub fn is_transformed(kind: &str, text: &str) -> bool {
    let has_selectors = matches!(
        kind,
        "Deployment" | "DaemonSet" | "ReplicaSet" | "StatefulSet" | "NetworkPolicy" | "PodDisruptionBudget"
    );
    has_selectors || kind == "CustomResourceDefinition" && text.contains("webhookClientConfig")
}

/// kustomize sets the namespace of a conversion webhook, but only at the path that v1 has.
pub fn set_namespace(object: &mut Value, namespace: &str) {
    if let Some(own) = object.pointer_mut("/spec/conversion/webhook/clientConfig/service/namespace") {
        *own = namespace.into();
    }
}

/// The keys down to the first place where two objects differ. Null counts as absent.
pub fn first_difference(a: &Value, b: &Value) -> Option<Vec<String>> {
    let below = |key: String, a: &Value, b: &Value| first_difference(a, b).map(|rest| [vec![key], rest].concat());
    match (a, b) {
        (Value::Object(left), Value::Object(right)) => left
            .keys()
            .chain(right.keys().filter(|key| !left.contains_key(*key)))
            .find_map(|key| below(key.clone(), &a[key], &b[key])),
        (Value::Array(left), Value::Array(right)) if left.len() == right.len() => left
            .iter()
            .zip(right)
            .enumerate()
            .find_map(|(index, (a, b))| below(index.to_string(), a, b)),
        _ => (a != b).then(Vec::new),
    }
}
