//! The kinds that kustomize treats in a way of their own.

pub const WORKLOADS: [&str; 4] = ["Deployment", "DaemonSet", "ReplicaSet", "StatefulSet"];

/// Whether kustomize takes these for cluster-wide depends on their version, and on its own.
pub const CLUSTER_WIDE: [&str; 20] = [
    "APIService",
    "CSIDriver",
    "CSINode",
    "CertificateSigningRequest",
    "ClusterRole",
    "ClusterRoleBinding",
    "CustomResourceDefinition",
    "FlowSchema",
    "IngressClass",
    "MutatingWebhookConfiguration",
    "Namespace",
    "Node",
    "PersistentVolume",
    "PodSecurityPolicy",
    "PriorityClass",
    "PriorityLevelConfiguration",
    "RuntimeClass",
    "StorageClass",
    "ValidatingWebhookConfiguration",
    "VolumeAttachment",
];

/// Whether prefixes and suffixes pass objects of this kind by.
pub fn keeps_name(kind: &str) -> bool {
    matches!(kind, "APIService" | "CustomResourceDefinition" | "Namespace")
}

pub fn is_workload_kind(kind: &str) -> bool {
    WORKLOADS.contains(&kind)
}

/// The key under which other objects name one of this kind, if kustomize makes them follow a new name only on v1.
pub fn key_followed_from_v1(kind: &str) -> Option<&'static str> {
    match kind {
        "PriorityClass" => Some("priorityClassName"),
        "StorageClass" => Some("storageClassName"),
        _ => None,
    }
}
