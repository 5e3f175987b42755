//! The rules. Each sees a tree, hands in findings, and asks for operations; none touches bytes.

pub mod api;
pub mod args;
pub mod config;
mod context;
pub mod docs;
mod field;
mod metric;
mod objects;

pub use context::{Context, FollowedHole, KubeadmFile, Notes, Referee, Ruling, Scope, Shape, Template};
pub use objects::{Object, find as find_objects, pod_specs, select};

use crate::catalog::Catalog;
use crate::finding::Fix;
use crate::settings::Settings;
use crate::syntax::yaml::{Id, Tree};

/// What a document's text must hold before a rule can find anything in it. Terms are joined by blanks:
///
/// | Term | Holds if the text has |
/// | --- | --- |
/// | `apps/v1` | that API version |
/// | `selector:` | that key |
/// | `serviceName:~` | that key, with a value other than `None` or a DNS label |
/// | `kind=Ingress` | that kind |
/// | `k8s.gcr.io` | that text, of four bytes or more; `+` stands for a blank |
/// | `!TERM` | no such term |
/// | `A>B` | more of the first than of the second |
pub type Trigger = &'static str;

/// Every trigger of the rules that can fire under these settings.
pub fn triggers(catalog: &Catalog, settings: &Settings) -> Vec<String> {
    let fixed = [
        api::references::TRIGGERS,
        api::matchers::TRIGGERS,
        api::patches::TRIGGERS,
        args::TRIGGERS,
        config::TRIGGERS,
        field::TRIGGERS,
    ];
    let mut triggers: Vec<String> = fixed.concat().into_iter().map(str::to_owned).collect();
    triggers.extend(api::triggers(catalog, settings));
    triggers.extend(field::triggers(catalog, settings));
    triggers.extend(metric::triggers(catalog, settings));
    triggers
}

/// Runs every rule on one document.
pub fn run(cx: &mut Context, tree: &mut Tree) {
    let (root, is_record) = (tree.root(), cx.scope.shape == Shape::Record);
    let found = objects::find(tree);
    if found.objects.first().is_none_or(|(object, _)| object.node != root) {
        config::check_untyped(cx, tree, root);
    }
    for (object, limit) in found
        .objects
        .into_iter()
        .filter(|(_, limit)| limit.is_none() || !is_record)
    {
        cx.limited(limit, |cx| check_object(cx, tree, object));
    }
    for (node, is_known) in found
        .references
        .into_iter()
        .filter(|(_, is_known)| *is_known || !is_record)
    {
        api::references::check(cx, tree, node, is_known);
    }
    if !is_record {
        metric::check(cx, tree);
    }
}

fn check_object(cx: &mut Context, tree: &mut Tree, object: Object) {
    if cx.scope.kind_patch {
        config::kind::check_patch(cx, tree, &object);
    } else if !cx.scope.version_is_handled || object.node != tree.root() {
        api::migrate(cx, tree, &object);
    }
    // The other rules see the object as its new version has it.
    let Some(object) =
        Object::at(tree, object.node).filter(|_| cx.epitaph.is_none() && cx.scope.shape != Shape::Record)
    else {
        return;
    };
    api::matchers::check(cx, tree, &object);
    api::patches::check_unresolved(cx, tree, &object);
    config::check(cx, tree, &object);
    field::check(cx, tree, &object);
}

pub const RESTARTS_PODS: (Fix, &str) = (Fix::Unsafe, "Applying the fix restarts the pods.");
pub const REPLACES_MACHINES: (Fix, &str) = (Fix::Unsafe, "Applying the fix replaces machines.");

/// The scope in which the text inside a string is read; `None` if it is not ours to read.
pub fn embedded_scope(tree: &Tree, outer: &Scope, string: Id) -> Option<Scope> {
    let keys = tree.keys_above(string);
    let has = |names: &[&str]| keys.iter().any(|key| names.contains(key));
    let is_prose = has(&["description", "openAPIV3Schema", "annotations", "status"]);
    let has_own_rules = has(&[
        "patches",
        "patchesJson6902",
        "patchesStrategicMerge",
        "patch",
        "jsonOp",
        "kubeadmConfigPatchesJSON6902",
        "expr",
        "query",
    ]);
    if is_prose || has_own_rules || outer.shape == Shape::Record {
        return None;
    }
    let owner = tree.parent(tree.parent(string));
    let kind_patch = has(&["kubeadmConfigPatches"]);
    let is_in_a_pod = has(&["containers", "initContainers"]);
    let api = tree.str_at(tree.root(), "apiVersion").unwrap_or_default();
    let limit = if is_in_a_pod {
        Some(RESTARTS_PODS)
    } else {
        config::replaces_machines(api).then_some(REPLACES_MACHINES)
    };
    Some(Scope {
        shape: if kind_patch { Shape::Patch } else { Shape::Whole },
        static_pods: tree.str_at(owner, "path").is_some_and(is_static_pod_path),
        limit: limit.max(outer.limit),
        kind_patch,
        ..Scope::default()
    })
}

/// Whether a path lies in a folder from which the kubelet takes static Pods.
pub fn is_static_pod_path(path: &str) -> bool {
    let path = path.replace('\\', "/");
    [
        "etc/kubernetes/manifests",
        "static-pod",
        "staticpod",
        "static_pod",
        "agent/pod-manifests",
    ]
    .iter()
    .any(|folder| path.contains(folder))
}
