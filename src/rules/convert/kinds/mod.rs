//! The rewrites that need a condition or two, one file for each kind of object.
//!
//! Each has one `REWRITE`, to which `functions.rs` gives the name that migration files call it by.

pub mod autoscaler;
pub mod autoscaler_strays;
pub mod crd;
mod crd_schema;
pub mod device_requests;
pub mod disruption_budget;
pub mod endpoint_slice;
pub mod endpoints;
pub mod event;
mod go_pattern;
pub mod ingress;
mod ingress_checks;
pub mod ingress_class;
pub mod kubeadm;
pub mod rbac;
pub mod scheduler;
pub mod scheduler_checks;
pub mod signing_request;
pub mod webhook;
pub mod workload;
mod workload_rollout;
mod workload_selector;
