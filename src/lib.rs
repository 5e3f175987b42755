//! Makes Kubernetes manifests, Helm charts, cluster configuration and Helm release records work on a newer
//! Kubernetes. `docs/architecture.md` is the map. The library is the binary's inside, not a stable interface.

pub mod catalog;
pub mod chart;
pub mod cli;
pub mod engine;
pub mod files;
pub mod finding;
pub mod kustomize;
pub mod release;
pub mod report;
pub mod rules;
pub mod run;
pub mod settings;
pub mod syntax;
pub mod view;
