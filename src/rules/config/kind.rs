//! kind's cluster configuration. kind picks the kubeadm version from the node's, and skips a patch for any other.

use serde_json::json;

use crate::catalog::Version;
use crate::catalog::{GateSet, version_of};
use crate::finding::Finding;
use crate::rules::api::Route;
use crate::rules::api::patches::Patch;
use crate::rules::api::rewrite::Verdict;
use crate::rules::args::gates;
use crate::rules::{Context, Object};
use crate::syntax::yaml::{Id, Place, Tree};

/// The first Kubernetes minor for which kind writes each kubeadm version.
const KUBEADM_VERSIONS: [(u16, &str); 3] = [
    (36, "kubeadm.k8s.io/v1beta4"),
    (23, "kubeadm.k8s.io/v1beta3"),
    (15, "kubeadm.k8s.io/v1beta2"),
];

pub fn check(cx: &mut Context, tree: &mut Tree, cluster: Id) {
    gates::check_map(cx, tree, cluster, GateSet::Components, &[]);
    let holders = [vec![cluster], tree.items_at(cluster, "nodes")].concat();
    for entry in holders
        .into_iter()
        .flat_map(|holder| tree.items_at(holder, "kubeadmConfigPatchesJSON6902"))
        .collect::<Vec<_>>()
    {
        let field = |key| tree.str_at(entry, key).unwrap_or_default();
        let (api, kind) = (
            format!("{}/{}", field("group"), field("version")),
            field("kind").to_owned(),
        );
        if let Some((version, patch)) = tree.get(entry, "version").zip(tree.get(entry, "patch"))
            && let Some(new) = convert(cx, tree, &api, &kind, version, patch)
        {
            tree.set(entry, "version", &json!(version_of(new)), Place::End);
        }
    }
}

/// A merge patch that names no version suits them all: kind converts its `extraArgs` itself.
pub fn check_patch(cx: &mut Context, tree: &mut Tree, patch: &Object) {
    if let Some(version) = tree.get(patch.node, "apiVersion") {
        convert(cx, tree, &patch.api, &patch.kind, version, patch.node);
    }
}

/// Converts a patch to the version that kind will use, and returns that version.
fn convert(cx: &mut Context, tree: &mut Tree, api: &str, kind: &str, version: Id, body: Id) -> Option<&'static str> {
    let (minor, wanted) = KUBEADM_VERSIONS.into_iter().find(|(minor, _)| cx.reaches(*minor))?;
    let route = Route::between(cx.catalog, api, kind, wanted)?;
    let (mark, release) = (tree.mark(), Version::kubernetes(minor));
    let mut patch = Patch {
        cx,
        api,
        kind,
        route: Some(&route),
        base: None,
        verdict: Verdict::default(),
    };
    let outcome = patch.convert(tree, body);
    let message = format!("From {release}, kind writes {wanted} and skips this patch for {api} without a word.");
    let finding = Finding::error("kubeadm/kind-patch", tree.span(version), message)
        .since(release)
        .holds_from(release);
    let finding = patch.verdict.judge(&outcome, finding);
    let applied = cx.offer(finding);
    if !applied {
        tree.roll_back(mark);
    }
    applied.then_some(wanted)
}
