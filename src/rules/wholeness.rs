//! Tells a whole object from a file for `kubectl patch`, which names a version and a kind too.

use crate::syntax::stand_in::{Lookup, Sight};
use crate::syntax::yaml::{Id, Tree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wholeness {
    /// It has what a patch rarely has.
    Whole,
    /// No server takes it by itself.
    Part,
    Unknown,
}

impl Wholeness {
    /// Of a Deployment or its like, by its pod template.
    pub fn of_workload(tree: &Tree, object: Id) -> Self {
        let Some(pod) = tree.at(object, "spec.template") else {
            return Self::Unknown;
        };
        match Self::of_pod(tree, object, pod) {
            Self::Whole if tree.at(pod, "metadata.labels").is_none() => Self::Unknown,
            own => own,
        }
    }

    /// Of a Pod, or a template for one, in `object`.
    pub fn of_pod(tree: &Tree, object: Id, pod: Id) -> Self {
        let containers = tree.items_at(pod, "spec.containers");
        let has_image = |container: &Id| tree.get(*container, "image").is_some();
        if !containers.is_empty() && containers.iter().all(has_image) {
            return Self::Whole;
        }
        let lacks_image = |container: &Id| tree.lookup(*container, "image") == Lookup::Absent;
        // OpenShift fills in the images that this annotation names.
        let annotations = tree.at(object, "metadata.annotations");
        let has_triggers = annotations.is_some_and(|map| tree.get(map, "image.openshift.io/triggers").is_some());
        if tree.lookup(pod, "spec") == Lookup::Absent || !has_triggers && containers.iter().any(lacks_image) {
            Self::Part
        } else {
            Self::Unknown
        }
    }
}
