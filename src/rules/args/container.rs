//! The arguments of a container that runs a component.

use super::command::{Launch, component_of_image};
use crate::catalog::Component;
use crate::syntax::yaml::{Id, Tree};

/// A scalar that is one word of a command line.
#[derive(Clone, Copy)]
pub struct ListedWord<'k> {
    /// The key of the list that holds it.
    pub key: &'k str,
    pub node: Id,
}

pub struct ContainerArguments {
    pub component: Component,
    pub words: Vec<ListedWord<'static>>,
}

impl ContainerArguments {
    /// `None` unless the container runs a component directly.
    pub fn read(tree: &Tree, container: Id) -> Option<Self> {
        let image = tree.str_at(container, "image").unwrap_or_default();
        let entry_point = component_of_image(image);
        // Kubernetes' own images are tagged v1. Others, such as scheduler-plugins, are not upgraded with the cluster.
        if entry_point.is_some() && image.contains(":v0.") {
            return None;
        }
        let mut words = Vec::new();
        for key in ["command", "args"] {
            words.extend(
                tree.items_at(container, key)
                    .into_iter()
                    .map(|node| ListedWord { key, node }),
            );
        }
        let texts: Vec<&str> = words
            .iter()
            .map(|word| tree.str(word.node).unwrap_or_default())
            .collect();
        if texts.first().is_some_and(|first| !first.starts_with('-')) {
            let launch = Launch::read(&texts)?;
            return Some(Self {
                component: launch.component,
                words: words.split_off(launch.first_argument),
            });
        }
        if tree.get(container, "command").is_some() {
            return None;
        }
        Some(Self {
            component: entry_point?,
            words,
        })
    }
}
