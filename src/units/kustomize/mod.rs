//! A base with the overlays and components that use it, as one change.
//!
//! The rules migrate each object in its own file. This module converts the patches and references that pick those
//! objects, simulates each build before and after, and ties the objects together so that all move or none does.

mod amend;
mod assess;
mod builds;
mod files;
mod followers;
mod groups;
mod index;
mod layer;
mod model;
mod moves;
mod partition;
mod reader;
mod selector;
mod simulate;
mod strays;
mod unit;

pub use files::KustomizeFiles;
pub use index::{FileIndex, Folders, NAMES, is_kustomization};
pub use layer::Link;
pub use partition::Partition;
pub use reader::{LinkedFile, holds_layers, layers_of};
