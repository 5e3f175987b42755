//! What is known of a document's surroundings.

use std::collections::BTreeSet;

use super::limits::Limit;
use super::named_release::NamedRelease;
use crate::catalog::{Component, Version};
use crate::diagnostic::{Applicability, Reason};
use crate::syntax::shell::Backslashes;
use crate::syntax::yaml::Id;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// A complete object: what it leaves out is absent.
    #[default]
    Whole,
    /// A merge patch of a kustomization. Its own version moves with the object that it patches.
    KustomizePatch,
    /// One of a kind cluster's `kubeadmConfigPatches`.
    KindPatch,
    /// An object in a Helm release record, which must end up readable whatever else is lost.
    Record,
    /// The `Chart.yaml` of a chart that is no subchart.
    ChartMetadata,
}

impl Shape {
    /// Whether what the document leaves out is someone else's to say.
    pub fn is_patch(self) -> bool {
        matches!(self, Self::KustomizePatch | Self::KindPatch)
    }
}

/// What the documents of a kubeadm file say that the others need.
#[derive(Clone, Debug, Default)]
pub struct KubeadmFile {
    /// v1beta4 moved it to another document.
    pub control_plane_timeout: Option<String>,
    pub has_node_configuration: bool,
    /// Its `kubernetesVersion`.
    pub release: Option<Version>,
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub shape: Shape,
    /// Helm manages these objects.
    pub is_from_helm: bool,
    /// It is in a chart that must keep working on the `oldest` release.
    pub keeps_oldest: bool,
    /// It is in such a chart, in a file that a template may print as it is.
    pub cannot_be_guarded: bool,
    /// The file is in a folder of static Pod manifests.
    pub holds_static_pods: bool,
    /// The release that the component at hand stays on when the cluster is upgraded.
    pub pinned_to: Option<Version>,
    /// The release that the script or the playbook around it names.
    pub named_release: Option<NamedRelease>,
    /// A shell expands it, and the script around it judges its substitutions.
    pub is_expanded: bool,
    pub backslashes: Backslashes,
    /// The component that its file is named after.
    pub namesake: Option<Component>,
    /// It stands in a ConfigMap or a Secret, for a pod to read.
    pub is_mounted: bool,
    /// It is in a `.d` folder, whose files override another's settings.
    pub is_drop_in: bool,
    /// Its file is named as the main configuration of k3s is, which overrides no other.
    pub is_main_configuration: bool,
    /// What starts the kubelet at hand gives it a CRI runtime.
    pub has_cri_runtime: bool,
    /// A patch of a kustomization merges items into one of its lists.
    pub has_merged_list: bool,
    /// A kustomization builds on it, and may add what it lacks.
    pub is_built_on: bool,
    /// No kustomization lists its file, but the name or the place of that is a patch's.
    pub may_be_patch: bool,
    /// Some build changes an object of this document.
    pub is_patched: bool,
    /// The keys of `spec` that those builds may change, if the others are known to stay.
    pub patched_in_spec: Option<BTreeSet<String>>,
    /// A build may give its objects other names.
    pub may_be_renamed: bool,
    /// The best that any fix in this file can be, and why. The unit sets it.
    pub limit: Option<Reason>,
    /// The limits of the place that the rules are looking at.
    pub limits: Vec<Limit>,
    /// Keys that a kustomize build supplies, so that no default is written for them.
    pub supplied: Vec<&'static str>,
    /// Entries of lists of patches, and maps that name an object, that a kustomize tree follows to their objects.
    pub followed: Vec<Id>,
    pub kubeadm: KubeadmFile,
}

impl Scope {
    pub const NO_GUARD: Reason = Reason::fixed(
        Applicability::Manual,
        "The fix does not hold on every release from `oldest` on, and only a file in `templates` can get a guard: move it there.",
    );

    /// Holds back the fixes whose result that release would read differently.
    pub fn pin(&mut self, release: NamedRelease) {
        if self.pinned_to.is_none_or(|known| release.version < known) {
            self.pinned_to = Some(release.version);
            self.named_release = Some(release);
        }
    }

    /// Sets the file's limit, unless it has one that is as tight.
    pub fn restrict(&mut self, limit: Option<Reason>) {
        let applicability = |limit: &Option<Reason>| limit.as_ref().map(|reason| reason.applicability);
        if applicability(&limit) > applicability(&self.limit) {
            self.limit = limit;
        }
    }

    /// The best that a fix can be here, and why.
    pub fn tightest_limit(&self) -> Option<Reason> {
        let of_place = self.limits.iter().max().map(|limit| limit.reason());
        let both = of_place.into_iter().chain(self.limit.clone());
        both.max_by_key(|reason| reason.applicability)
    }
}
