//! A base with the overlays and components that use it, as one change.
//!
//! The rules migrate each object in its own file. This module converts the patches and references that pick those
//! objects, and ties objects that share such a change so that all move or none does. Its proof simulates each build
//! from the edited files, and compares it with the build from the old ones.

mod adapt;
mod additions;
mod amend;
mod assess;
mod audience;
mod builds;
mod built_review;
mod builtin;
mod candidate;
mod carriers;
mod carry;
mod charts;
mod compare;
mod corrections;
mod effect;
mod files;
mod flaw;
mod followers;
mod generated;
mod groups;
mod health_checks;
mod holders;
mod identity;
mod images;
mod index;
mod kinds;
mod kustomization;
mod layer;
mod loose;
mod merge;
mod model;
mod moves;
mod operations;
mod origin;
mod pairs;
mod parameters;
mod partition;
mod passages;
mod picking;
mod proof;
mod reader;
mod references;
mod reliance;
mod resources;
mod run;
mod scopes;
mod screen;
mod selector;
mod sightings;
mod signs;
mod strays;
mod substituted;
mod supplied;
mod switched_off;
mod tied;
mod touched;
mod transformers;
mod twins;
mod unit;
mod unprinted;
mod untied;

pub use charts::{PatchedChart, patched_charts};
pub use files::KustomizeFiles;
pub use holders::{holds_layers, layers_of};
pub use index::{FileIndex, Folders, NAMES, is_kustomization, may_be_patch};
pub use layer::{Layer, Link};
pub use partition::Partition;
pub use signs::may_hold_readers;
pub use switched_off::soften_switched_off;
pub use tied::Tied;
pub use transformers::LinkedFile;
pub use untied::UntiedReaders;
