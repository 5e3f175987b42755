//! The rewrites that need a condition or two, one file for each kind of object.
//!
//! A file's `SIGNS` are the trigger terms for what its rewrite changes in an object that is on the new version.

pub mod autoscaler;
pub mod crd;
mod crd_schema;
pub mod device_requests;
pub mod disruption_budget;
pub mod endpoint_slice;
pub mod endpoints;
pub mod ingress;
pub mod kubeadm;
pub mod rbac;
pub mod scheduler;
pub mod signing_request;
pub mod webhook;
pub mod workload;
