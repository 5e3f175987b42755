//! Flags that were removed, or whose values were.

pub mod cloud_provider;
pub mod kubectl_run_filename;
pub mod leader_lock;
pub mod list_entry;
pub mod removed;
