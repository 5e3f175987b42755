//! The best that a fix can be, by where it is made.

use crate::diagnostic::Applicability::{Manual, Unsafe};
use crate::diagnostic::Reason;

/// Ordered from the mildest. Where several hold, a fix is told the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    RestartsPods,
    UnknownReader,
    ReplacesMachines,
    /// A flag has a new name, and here a field stands for it.
    RenamedField,
    /// What replaces a gate cannot be said on a command line.
    NeedsFile,
    ImmutableField,
    ImmutableJob,
    ImmutablePod,
}

impl Limit {
    /// The limit on what an object of this version hands to its machines: arguments, files and scripts.
    pub fn of_machines(api: &str) -> Option<Self> {
        let replaces_machines = api.contains("cluster.x-k8s.io/")
            || ["kops", "karpenter.", "machineconfiguration.openshift.io/"]
                .iter()
                .any(|start| api.starts_with(start));
        replaces_machines.then_some(Self::ReplacesMachines)
    }

    /// Whether it holds for a component's own arguments. The upgrade restarts the component anyway, and a bare Pod
    /// that runs one is a static Pod, wherever its file lies.
    pub fn binds_arguments(self) -> bool {
        !matches!(self, Self::RestartsPods | Self::ImmutablePod)
    }

    pub fn reason(self) -> Reason {
        let (applicability, text) = match self {
            Self::RestartsPods => (Unsafe, "Applying the fix restarts the pods."),
            Self::UnknownReader => (
                Unsafe,
                "It is nested in a document whose reader may expect the old version.",
            ),
            Self::ReplacesMachines => (Unsafe, "Applying the fix replaces machines."),
            Self::RenamedField => (Manual, "Use the field that stands for the new flag."),
            Self::NeedsFile => (
                Manual,
                "PublicKeysECDSA becomes `encryptionAlgorithm` in a configuration file.",
            ),
            Self::ImmutableField => (Manual, "That field is immutable."),
            Self::ImmutableJob => (
                Manual,
                "A Job's pod template is immutable: change it when the Job is next created.",
            ),
            Self::ImmutablePod => (
                Manual,
                "A Pod's spec is immutable: change it when the Pod is next created.",
            ),
        };
        Reason::fixed(applicability, text)
    }
}
