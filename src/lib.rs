//! Makes Kubernetes manifests, Helm charts, cluster configuration and Helm release records work on a newer
//! Kubernetes. `docs/architecture.md` is the map. The library is the binary's inside, not a stable interface.

mod app;
mod catalog;
pub mod cli;
mod credentials;
mod diagnostic;
mod io;
mod release;
mod report;
mod rules;
mod settings;
mod solve;
mod syntax;
mod units;
