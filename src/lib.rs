//! Makes Kubernetes manifests, Helm charts, cluster configuration and Helm release records work on a newer
//! Kubernetes. `docs/architecture.md` is the map. The library is the binary's inside, not a stable interface.

mod app;
pub mod catalog;
mod chart;
pub mod cli;
pub mod engine;
mod finding;
mod io;
mod kustomize;
mod release;
mod report;
mod rules;
mod settings;
mod store;
pub mod syntax;
mod view;
