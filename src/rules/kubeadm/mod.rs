//! kubeadm's configuration, and kind's patches of it.

pub mod file;
pub mod flex_volume;
pub mod key_algorithm;
pub mod kind_patch;
pub mod kubernetes_version;
