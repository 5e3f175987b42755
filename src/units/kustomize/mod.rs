//! A base with the overlays and components that use it, as one change.
//!
//! The rules migrate each object in its own file. This module converts the patches and references that pick those
//! objects, and ties objects that share such a change so that all move or none does. Its proof simulates each build
//! from the edited files, and compares it with the build from the old ones.

mod amend;
mod assess;
mod builds;
mod carriers;
mod compare;
mod files;
mod followers;
mod groups;
mod holders;
mod index;
mod layer;
mod model;
mod moves;
mod partition;
mod proof;
mod reader;
mod run;
mod selector;
mod simulate;
mod strays;
mod supplied;
mod transformers;
mod unit;

pub use files::KustomizeFiles;
pub use holders::{holds_layers, layers_of};
pub use index::{FileIndex, Folders, NAMES, is_kustomization};
pub use layer::{Layer, Link};
pub use partition::Partition;
pub use transformers::LinkedFile;
