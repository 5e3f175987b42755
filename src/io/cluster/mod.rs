//! The API server, reached as Helm would reach it. The only code that opens a connection.

mod client;
mod connection;
pub mod discovery;
mod error;
pub mod records;

pub use client::Cluster;
pub use connection::ConnectionOptions;
pub use error::ClusterError;
