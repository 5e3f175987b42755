//! What kustomize does to one object, as far as a migration can change it.
//!
//! It need not be kustomize: it only has to differ between the old files and the new wherever kustomize would.

use serde_json::{Map, Value, json};

use super::layer::{Label, Layer, Missing, Reach};
use crate::catalog::group_of;
use crate::syntax::text;

const WORKLOADS: [&str; 4] = ["Deployment", "DaemonSet", "ReplicaSet", "StatefulSet"];

/// A patch that copies a field into itself doubles it each time.
const MAX_COPIED_BYTES: usize = 1 << 20;

pub fn is_workload_kind(kind: &str) -> bool {
    WORKLOADS.contains(&kind)
}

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
            "volumeDevices" => Some("devicePath"),
            "hostAliases" => Some("ip"),
            "topologySpreadConstraints" => Some("topologyKey"),
            "ports" => Some("containerPort"),
            _ => None,
        }
    }
}

fn has_directive(patch: &Value, directive: &str) -> bool {
    patch["$patch"] == directive
}

pub struct TooLarge;

/// An object on its way through patches.
pub struct Patching {
    pub object: Value,
    pub is_deleted: bool,
    /// How many operations could not be applied.
    pub failures: usize,
    /// How many fields a replacement did not find.
    pub unfound: usize,
    lists: Lists,
    copied_bytes: usize,
}

impl Patching {
    pub fn new(object: Value, lists: Lists) -> Self {
        Self {
            object,
            is_deleted: false,
            failures: 0,
            unfound: 0,
            lists,
            copied_bytes: 0,
        }
    }

    /// Applies a JSON patch or a merge patch.
    pub fn apply(&mut self, patch: &Value) -> Result<(), TooLarge> {
        match patch {
            Value::Array(operations) => {
                for operation in operations {
                    self.count_copy(operation)?;
                    if operate(&mut self.object, operation).is_none() {
                        self.failures += 1;
                    }
                }
            }
            Value::Object(_) if has_directive(patch, "delete") => self.is_deleted = true,
            Value::Object(changes) => {
                let mut changes = changes.clone();
                changes.retain(|key, _| key != "apiVersion" && key != "kind");
                merge(&mut self.object, &changes.into(), "", self.lists);
            }
            _ => self.failures += 1,
        }
        Ok(())
    }

    fn count_copy(&mut self, operation: &Value) -> Result<(), TooLarge> {
        if operation["op"] == "copy"
            && let Some(copied) = operation["from"].as_str().and_then(|from| self.object.pointer(from))
        {
            self.copied_bytes += copied.to_string().len();
        }
        if self.copied_bytes > MAX_COPIED_BYTES {
            Err(TooLarge)
        } else {
            Ok(())
        }
    }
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

pub fn pointer_keys(pointer: &str) -> Vec<String> {
    let keys = text::split_short(pointer, b'/').skip(1);
    let unescaped = |key: &str| {
        if key.contains('~') {
            key.replace("~1", "/").replace("~0", "~")
        } else {
            key.to_owned()
        }
    };
    keys.map(unescaped).collect()
}

/// kustomize counts a negative index from the end.
fn index_in(list: &[Value], key: &str) -> Option<usize> {
    match key.strip_prefix('-') {
        Some(from_end) => list.len().checked_sub(from_end.parse().ok()?),
        None => key.parse().ok(),
    }
}

/// The map or the list that holds the field at `pointer`, and the field's key.
fn parent_of<'o>(object: &'o mut Value, pointer: &str) -> Option<(&'o mut Value, String)> {
    let mut keys = pointer_keys(pointer);
    let last = keys.pop()?;
    let mut parent = object;
    for key in keys {
        parent = match parent {
            Value::Array(list) => {
                let index = index_in(list, &key)?;
                list.get_mut(index)?
            }
            Value::Object(map) => {
                // kustomize keeps annotations of its own on every object while it builds.
                if key == "annotations" {
                    map.entry(&key).or_insert(json!({}));
                }
                map.get_mut(&key)?
            }
            _ => return None,
        };
    }
    Some((parent, last))
}

fn take(object: &mut Value, pointer: &str) -> Option<Value> {
    match parent_of(object, pointer)? {
        (Value::Object(map), key) => map.shift_remove(&key),
        (Value::Array(list), key) => {
            let index = index_in(list, &key).filter(|index| *index < list.len())?;
            Some(list.remove(index))
        }
        _ => None,
    }
}

fn put(object: &mut Value, pointer: &str, value: Value) -> Option<()> {
    match parent_of(object, pointer)? {
        (Value::Object(map), key) => {
            map.insert(key, value);
        }
        (Value::Array(list), key) if key == "-" => list.push(value),
        (Value::Array(list), key) => {
            // Here -1 is the place after the last item.
            let index = index_in(list, &key)? + usize::from(key.starts_with('-'));
            if index > list.len() {
                return None;
            }
            list.insert(index, value);
        }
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

/// Does to the field at a dotted path what a replacement might, and says whether there is one. What it really writes
/// is the same before and after a fix, so any other text than the field's own will do.
pub fn replace(node: &mut Value, path: &str, missing: Missing) -> bool {
    let path = path.trim_start_matches('.');
    if path.is_empty() {
        if node.is_string() || node.is_null() {
            *node = format!("{}-replaced", node.as_str().unwrap_or_default()).into();
        }
        return true;
    }
    let (key, rest) = match path.strip_prefix('[') {
        Some(inside) => inside.split_once(']').unwrap_or((inside, "")),
        None => path.split_at(path.find(['.', '[']).unwrap_or(path.len())),
    };
    let is_item = key.contains(['=', '*']) || key.parse::<usize>().is_ok();
    if node.is_null() && missing == Missing::Create && !is_item {
        *node = json!({});
    }
    match node {
        Value::Object(map) if missing == Missing::Create || map.contains_key(key) => {
            replace(map.entry(key).or_insert(Value::Null), rest, missing)
        }
        Value::Array(items) => {
            let mut is_found = false;
            for (index, item) in items.iter_mut().enumerate() {
                let is_picked = match key.split_once('=') {
                    Some(("", value)) => *item == value,
                    Some((field, value)) => item[field] == value,
                    None => key == "*" || key.parse() == Ok(index),
                };
                if is_picked {
                    is_found |= replace(item, rest, missing);
                }
            }
            is_found
        }
        _ => false,
    }
}

/// Applies a layer's labels, annotations and namespace.
pub fn transform(object: &mut Value, layer: &Layer) {
    for label in &layer.labels {
        add_label(object, label);
    }
    for annotation in &layer.annotations {
        set_label(object, &["metadata", "annotations"], Missing::Create, annotation);
        if is_workload_kind(object["kind"].as_str().unwrap_or_default()) {
            let path = ["spec", "template", "metadata", "annotations"];
            set_label(object, &path, Missing::Create, annotation);
        }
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
    let has_selectors = is_workload_kind(kind) || matches!(kind, "NetworkPolicy" | "PodDisruptionBudget");
    has_selectors || kind == "CustomResourceDefinition" && text.contains("webhookClientConfig")
}

/// Adds a label where kustomize's built-in field specs put it. Some of those name a group, so a move changes them.
fn add_label(object: &mut Value, label: &Label) {
    let group = group_of(object["apiVersion"].as_str().unwrap_or_default()).to_owned();
    let kind = object["kind"].as_str().unwrap_or_default().to_owned();
    let mut add = |path: &str, missing| set_label(object, &path.split('/').collect::<Vec<_>>(), missing, label);
    add("metadata/labels", Missing::Create);
    if is_workload_kind(&kind) && label.reach >= Reach::Templates {
        add("spec/template/metadata/labels", Missing::Create);
        if label.reach == Reach::Selectors {
            add("spec/selector/matchLabels", Missing::Create);
        }
    }
    if label.reach == Reach::Selectors {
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
