//! Patches, and references to fields: what must follow the objects that it picks.

use serde_json::Value;

use super::index::FileIndex;
use super::layer::{Body, Layer, PatchEntry, PathNode, Phase, Spot};
use super::selector::Selector;
use crate::diagnostic::Position;
use crate::syntax::yaml::{self, Id, Tree};
use crate::units::store::Store;

pub struct PatchBody {
    pub spot: Spot,
    pub data: Value,
}

pub struct Follower {
    /// Where findings about it point.
    pub entry: Spot,
    /// The map that names group, version and kind, unless the patch names them itself.
    pub target: Option<Spot>,
    pub selector: Selector,
    pub patch: Option<PatchBody>,
    /// In the target's document.
    pub paths: Vec<PathNode>,
    pub phase: Phase,
}

/// The data of a patch's node, or of the text that the node holds. Of several documents, each is a patch.
pub fn patch_data(tree: &Tree, node: Id) -> Vec<Value> {
    let Some(text) = tree.str(node) else {
        return Vec::from_iter(tree.data(node));
    };
    let trees = yaml::documents(text).filter_map(|span| Tree::parse(&text[span]).ok());
    trees
        .filter(|inner| !inner.slots(inner.root()).is_empty())
        .filter_map(|inner| inner.data(inner.root()))
        .collect()
}

fn data_at(store: &Store, spot: Spot) -> Option<Value> {
    spot.tree(store)?.data(spot.node)
}

fn bodies_of(store: &Store, index: &FileIndex, patch: &PatchEntry) -> Vec<Spot> {
    let link = match &patch.body {
        Body::Inline(spot) => return vec![*spot],
        Body::File(link) => link,
    };
    let Some(file) = index.file(&link.path) else {
        return Vec::new();
    };
    let roots = store[file].documents().iter().filter_map(|document| {
        let node = document.tree()?.root();
        Some(Spot {
            document: Position {
                file,
                offset: document.span.start,
            },
            node,
        })
    });
    roots.collect()
}

impl Follower {
    pub fn all_of(layer: &Layer, store: &Store, index: &FileIndex) -> Vec<Self> {
        let mut followers = Vec::new();
        for patch in &layer.patches {
            let target = patch
                .target
                .and_then(|target| data_at(store, target))
                .map(|target| Selector::of_target(&target));
            let speaks_for_itself = patch.target.is_none() && matches!(patch.body, Body::File(_));
            for spot in bodies_of(store, index, patch) {
                for data in spot
                    .tree(store)
                    .map(|tree| patch_data(tree, spot.node))
                    .unwrap_or_default()
                {
                    followers.push(Self {
                        entry: if speaks_for_itself { spot } else { patch.entry },
                        target: patch.target,
                        selector: target.clone().unwrap_or_else(|| Selector::of_patch(&data)),
                        patch: Some(PatchBody { spot, data }),
                        paths: Vec::new(),
                        phase: patch.phase,
                    });
                }
            }
        }
        for reference in &layer.references {
            followers.push(Self {
                entry: reference.selector,
                target: Some(reference.selector),
                selector: Selector::of_target(&data_at(store, reference.selector).unwrap_or_default()),
                patch: None,
                paths: reference.paths.clone(),
                phase: Phase::AfterTransformers,
            });
        }
        followers
    }

    pub fn body(&self) -> Option<Spot> {
        self.patch.as_ref().map(|patch| patch.spot)
    }

    /// One that names no version and touches only metadata suits any object, so it ties none together.
    pub fn depends_on_version(&self) -> bool {
        let is_about_metadata = match self.patch.as_ref().map(|patch| &patch.data) {
            Some(Value::Array(operations)) => operations.iter().all(|operation| {
                operation["path"]
                    .as_str()
                    .is_some_and(|path| path.starts_with("/metadata/"))
            }),
            Some(Value::Object(fields)) => fields
                .keys()
                .all(|key| matches!(key.as_str(), "apiVersion" | "kind" | "metadata")),
            _ => false,
        };
        self.selector.group.is_some() || self.selector.version.is_some() || !is_about_metadata
    }
}
