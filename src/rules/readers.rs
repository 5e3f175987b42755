//! What reads objects from elsewhere in a repository, and cannot move together with them.

use super::convert::route::Route;
use crate::settings::Target;

/// An object that is about to leave its version.
pub struct MovingObject<'m> {
    pub route: &'m Route<'m>,
    /// `None` if it is not known.
    pub name: Option<&'m str>,
    pub is_in_chart: bool,
}

pub trait Readers: Sync {
    /// Why the move is not safe, if some reader may depend on the old version.
    fn doubt_about(&self, target: Target, object: &MovingObject) -> Option<String>;

    /// A file with a Flux Kustomization that may deploy objects of this repository, and prune them.
    fn pruner(&self) -> Option<&str>;
}
