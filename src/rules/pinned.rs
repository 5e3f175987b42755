//! Components that run from an image which an upgrade of the cluster leaves as it is.

use super::objects::Object;
use crate::catalog::{OLDEST, Version};
use crate::syntax::stand_in;
use crate::syntax::yaml::{Id, Tree};

/// The oldest release that the nodes of a cluster of kind or eksctl are held to.
pub fn of_cluster(tree: &Tree, object: &Object) -> Option<Version> {
    match object.kind.as_str() {
        "Cluster" if object.group().starts_with("kind.") => {
            let nodes = tree.items_at(object.node, "nodes").into_iter();
            nodes.filter_map(|node| release_of_image(tree, node)).min()
        }
        "ClusterConfig" if object.group() == "eksctl.io" => {
            tree.str_at(tree.get(object.node, "metadata")?, "version")?.parse().ok()
        }
        _ => None,
    }
}

/// The cluster's own components are static Pods and DaemonSets. Any other workload is a second scheduler, or the
/// control plane of another cluster.
pub fn of_container(tree: &Tree, object: &Object, container: Id) -> Option<Version> {
    if matches!(object.kind.as_str(), "Pod" | "DaemonSet") {
        return None;
    }
    release_of_image(tree, container)
}

/// The release that must still read a container's arguments after a fix. A static Pod or a DaemonSet is meant to follow
/// the cluster, but runs the tag that it spells out until someone raises that.
pub fn of_arguments(tree: &Tree, object: &Object, container: Id) -> Option<Version> {
    let of_tag = || match tree.str_at(container, "image")? {
        // No script is in sight that says what a template fills in.
        image if image.contains("{{") => Some(OLDEST),
        image => release_of_tag(image),
    };
    of_container(tree, object, container).or_else(of_tag)
}

/// The oldest release that the `image` of a map may be of, if it has a tag that says so.
pub fn release_of_image(tree: &Tree, holder: Id) -> Option<Version> {
    let image = tree.str_at(holder, "image")?;
    if stand_in::is_dynamic(image) {
        return Some(OLDEST);
    }
    release_of_tag(image)
}

fn release_of_tag(image: &str) -> Option<Version> {
    let tag = image.split('@').next()?.rsplit_once(':')?.1;
    // A tag cannot have the `+` of a build, and has `_` in its place.
    tag.split('_').next()?.parse().ok()
}
