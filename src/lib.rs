//! Makes Kubernetes manifests, Helm charts, cluster configuration and Helm release records work on a newer
//! Kubernetes. `docs/architecture.md` is the map. The library is the binary's inside, not a stable interface.

mod app;
pub mod catalog;
pub mod chart;
pub mod cli;
pub mod engine;
pub mod finding;
mod io;
pub mod kustomize;
pub mod release;
mod report;
pub mod rules;
pub mod settings;
mod store;
pub mod syntax;
pub mod view;
