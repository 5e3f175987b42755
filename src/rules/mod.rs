//! The rules. Each sees a tree or a script, and hands in findings with proposals; none writes a file.
//!
//! To add one, copy `field/frozen_registry.rs`, name the file in its folder's `mod.rs` and the rule in
//! `registry.rs`. `rule.rs` lists the places that a check can look at, and `trigger.rs` the terms of a trigger.

mod api;
mod args;
mod checks;
mod context;
pub mod convert;
mod custom_schema;
pub mod definitions;
pub mod docs;
mod driver;
mod emptied;
mod field;
mod file;
mod flag;
mod gate;
mod glance;
mod holders;
mod kubeadm;
mod kubectl;
mod labels;
mod limits;
mod lines;
mod marker;
mod metric;
mod named_release;
mod names;
mod nested;
mod notes;
mod objects;
mod outline;
mod page;
mod pinned;
mod pod;
mod prefilter;
mod quantity;
mod readers;
mod registry;
mod rule;
mod schema;
mod scope;
mod select;
mod setter;
mod shifts;
mod sources;
mod template;
mod terms;
mod trigger;
mod validate;
mod validation;
mod version;
mod version_test;
mod violation;
mod wholeness;

pub use api::stale_match::plural;
pub use api::{
    chart_guards, chart_kube_version, chart_range, chart_tests, half_migrated, ignored_difference, patch,
    values_override,
};
pub use args::command::{Launch, Prelude, carries_arguments, is_given_to_shell};
pub use args::switches::awaits_value;
pub use context::{Context, Review, SourceMap};
pub use definitions::Definitions;
pub use driver::{check_document, check_script};
pub use file::{broken_reference, ineffective_ignore, not_analysed};
pub use glance::Arms;
pub use kubeadm::file::Siblings;
pub use kubectl::KUBECTL_WITH_KUSTOMIZE_4;
pub use labels::label_may_change;
pub use limits::Limit;
pub use named_release::NamedRelease;
pub use nested::{embedded_scope, field_beside, here_document_scope, is_immutable, is_pattern, is_static_pod_path};
pub use notes::Notes;
pub use objects::{FoundObject, Object, describe_object, find_objects, is_followed_key};
pub use outline::without_schemas;
pub use prefilter::{Prefilter, Scan, may_stand_beside};
pub use readers::{GivenValue, MovingObject, Readers, ShiftedList};
pub use registry::{FieldWord, field_words, triggers};
pub use schema::fields::value_finding;
pub use scope::{Scope, Shape};
pub use shifts::doubts_about_shifts;
pub use template::{Fallback, Filling, Printed, Stability, Template};
#[cfg(test)]
pub use trigger::Term;
pub use validate::{Part, Validation, has_built_in_schema};
pub use validation::family::refusals_added;
pub use version_test::is_version_test;
pub use violation::{Problem, Violation};
