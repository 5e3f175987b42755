//! Objects on API versions that the target has removed or deprecated, and whatever names those versions.

pub(super) mod chart_kube_version;
mod credential_plugin;
pub(super) mod custom_resource;
mod deletion;
pub mod half_migrated;
pub(super) mod missing_kind;
mod move_pages;
pub(super) mod moves;
pub(super) mod not_yet_served;
pub mod patch;
mod pod_security;
pub(super) mod reference;
mod retired;
pub(super) mod stale_match;
pub mod values_override;
