//! kind picks the kubeadm version from the node's, and skips a patch for any other.

use serde_json::json;

use crate::catalog::{Api, Dated, OLDEST, Version, group_of, version_of};
use crate::diagnostic::{Finding, Proposal, Site};
use crate::rules::context::Context;
use crate::rules::convert::attempt::settle;
use crate::rules::convert::conversion::Conversion;
use crate::rules::convert::patch::Patch;
use crate::rules::convert::route::Route;
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::scope::Shape;
use crate::rules::trigger::{Term, Trigger};
use crate::rules::version::ReviewedVersion;
use crate::settings::Target;
use crate::syntax::yaml::{Id, Place, Tree};

const EXAMPLE: &str = "\
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
kubeadmConfigPatches:
  - |
    apiVersion: kubeadm.k8s.io/v1beta3
    kind: ClusterConfiguration
    apiServer:
      extraArgs:
        v: \"4\"
";

pub static RULE: Rule = Rule {
    id: "kubeadm/kind-patch",
    summary: "A kind cluster has a patch for a kubeadm version other than the one that kind writes for the target.",
    details: &[
        "kind skips such a patch without a word. A merge patch with no `apiVersion` suits every version and is left \
         alone. A patch for a newer version gets a warning.",
    ],
    example: Some(EXAMPLE),
    sources: &["https://kind.sigs.k8s.io/docs/user/configuration/"],
    applies_from: OLDEST,
    triggers: Triggers::Derived(triggers),
    checks: &[Check::Version(check_merge_patch), Check::Object(check_json_patches)],
};

const JSON_PATCHES: &str = "kubeadmConfigPatchesJSON6902";

/// The first Kubernetes for which kind writes each kubeadm version, newest first.
const KUBEADM_VERSIONS: [Dated<&str>; 3] = [
    Dated {
        release: Version::kubernetes(36),
        entry: "kubeadm.k8s.io/v1beta4",
    },
    Dated {
        release: Version::kubernetes(23),
        entry: "kubeadm.k8s.io/v1beta3",
    },
    Dated {
        release: Version::kubernetes(15),
        entry: "kubeadm.k8s.io/v1beta2",
    },
];

fn triggers(target: Target<'_>) -> Vec<Trigger<'_>> {
    let mut triggers = vec![vec![Term::Key(JSON_PATCHES)]];
    triggers.extend(KUBEADM_VERSIONS.map(|written| vec![Term::Version(written.entry)]));
    // A merge patch is a text of its own, which does not show that it is kind's.
    for Api { entry, .. } in target.catalog.apis() {
        if group_of(&entry.api) == "kubeadm.k8s.io" {
            triggers.push(vec![Term::Version(&entry.api)]);
        }
    }
    triggers
}

/// One patch, and what it is written for.
struct KubeadmPatch<'p> {
    api: &'p str,
    kind: &'p str,
    /// The scalar that names its version.
    version: Id,
    body: Id,
}

/// A merge patch that names no version suits them all: kind converts its `extraArgs` itself.
fn check_merge_patch(cx: &mut Context, tree: &mut Tree, reviewed: &ReviewedVersion) {
    let Object { node, api, kind, .. } = reviewed.object;
    if cx.scope.shape == Shape::KindPatch
        && let Some(version) = tree.get(*node, "apiVersion")
    {
        check_patch(
            cx,
            tree,
            &KubeadmPatch {
                api,
                kind,
                version,
                body: *node,
            },
            None,
        );
    }
}

fn check_json_patches(cx: &mut Context, tree: &mut Tree, object: &Object) {
    if object.kind != "Cluster" || !matches!(object.group(), "kind.x-k8s.io" | "kind.sigs.k8s.io") {
        return;
    }
    let mut entries = tree.items_at(object.node, JSON_PATCHES);
    for node in tree.items_at(object.node, "nodes") {
        entries.extend(tree.items_at(node, JSON_PATCHES));
    }
    for entry in entries {
        let (Some(version), Some(body)) = (tree.get(entry, "version"), tree.get(entry, "patch")) else {
            continue;
        };
        let field = |key: &str| tree.str_at(entry, key).unwrap_or_default();
        let api = &format!("{}/{}", field("group"), field("version"));
        let kind = &field("kind").to_owned();
        check_patch(
            cx,
            tree,
            &KubeadmPatch {
                api,
                kind,
                version,
                body,
            },
            Some(entry),
        );
    }
}

/// Converts a patch to the version that kind will use. A JSON patch names its version in `selector`.
fn check_patch(cx: &mut Context, tree: &mut Tree, patch: &KubeadmPatch, selector: Option<Id>) {
    let KubeadmPatch { api, kind, .. } = *patch;
    let is_reached = |written: &Dated<&str>| written.release <= cx.settings.target;
    let Some(Dated { release, entry: wanted }) = KUBEADM_VERSIONS.into_iter().find(is_reached) else {
        return;
    };
    if let Some(later) = KUBEADM_VERSIONS
        .iter()
        .find(|later| later.entry == api && later.release > release)
    {
        // It may stand beside one for this version, so that the cluster can be made on either.
        let headline = format!(
            "Before {}, kind writes {wanted} and skips this patch for {api} without a word.",
            later.release
        );
        return cx.report(Finding::warning(RULE.id, Site::of(tree, patch.version), headline));
    }
    let Some(route) = Route::between(cx.catalog, api, kind, wanted) else {
        return;
    };
    let headline = format!("From {release}, kind writes {wanted} and skips this patch for {api} without a word.");
    let finding = Finding::error(RULE.id, Site::of(tree, patch.version), headline).since(release);
    let converter = Patch {
        target: cx.target(),
        conversion: &Conversion::Move(route),
        kind,
        base: None,
    };
    let mut proposal = Proposal::safe();
    let outcome = converter.convert(tree, patch.body, &mut proposal);
    if let Some(selector) = selector {
        tree.set(selector, "version", &json!(version_of(wanted)), Place::End);
    }
    cx.propose(tree, finding, settle(outcome, proposal).holding_from(release));
}
