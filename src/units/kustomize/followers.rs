//! Patches, and references to fields: what must follow the objects that it picks.

use serde_json::{Value, json};

use super::index::FileIndex;
use super::layer::{Access, Layer, Missing, PatchEntry, PatchSource, PathNode, Phase, Reference, Spot};
use super::selector::Selector;
use crate::diagnostic::Position;
use crate::syntax::stand_in;
use crate::syntax::yaml::{self, Id, Tree};
use crate::units::store::Store;

/// A replacement can make a map for each key of its path, so a longer one could nest without bound.
const MAX_PATH: usize = 512;

pub struct PatchBody {
    pub spot: Spot,
    /// Which of the documents in a string it is.
    pub number: usize,
    pub data: Value,
}

pub struct ReplacedField {
    /// With dots between its keys.
    pub path: String,
    pub missing: Missing,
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
    /// The fields that it overwrites, if it is a replacement.
    pub replaced: Vec<ReplacedField>,
    /// It is a patch that cannot be read.
    pub is_unread: bool,
    pub phase: Phase,
}

/// The data of a patch's node, or of each document in the text that the node holds. `None` if some is unreadable.
pub fn patch_data(tree: &Tree, node: Id) -> Option<Vec<Value>> {
    let Some(text) = tree.str(node) else {
        return Some(vec![tree.data(node)?]);
    };
    let mut patches = Vec::new();
    for span in yaml::documents(text) {
        let inner = stand_in::parse(&text[span]).ok()?;
        if !inner.slots(inner.root()).is_empty() {
            patches.push(inner.data(inner.root())?);
        } else if inner.str(inner.root()).is_some_and(|scalar| !scalar.is_empty()) {
            return None;
        }
    }
    Some(patches)
}

fn data_at(store: &Store, spot: Spot) -> Option<Value> {
    spot.tree(store)?.data(spot.node)
}

/// What stands in one place of a patch's file or entry.
enum Found<'t> {
    Patch(PatchBody),
    Unreadable(&'t str),
}

fn found_at(store: &Store, spot: Spot) -> Vec<Found<'_>> {
    let Some(tree) = spot.tree(store) else {
        return Vec::new();
    };
    let Some(patches) = patch_data(tree, spot.node) else {
        return vec![Found::Unreadable(tree.str(spot.node).unwrap_or_default())];
    };
    let patch = |(number, data)| Found::Patch(PatchBody { spot, number, data });
    patches.into_iter().enumerate().map(patch).collect()
}

fn found_in<'s>(store: &'s Store, index: &FileIndex, source: &PatchSource) -> Vec<Found<'s>> {
    let file = match source {
        PatchSource::Inline(spot) => return found_at(store, *spot),
        PatchSource::Unread => return vec![Found::Unreadable("")],
        PatchSource::File(link) => index.file(&link.path),
    };
    let Some(file) = file else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for document in store[file].documents() {
        let start = Position {
            file,
            offset: document.span.start,
        };
        if let Some(tree) = document.tree() {
            let root = Spot {
                document: start,
                node: tree.root(),
            };
            found.extend(found_at(store, root));
        } else if document.parsed().is_err() {
            found.push(Found::Unreadable(document.text()));
        }
    }
    found
}

impl Follower {
    pub fn all_of(layer: &Layer, store: &Store, index: &FileIndex) -> Vec<Self> {
        let mut followers = Vec::new();
        for entry in &layer.patches {
            let target = entry.target.and_then(|target| data_at(store, target));
            let target = target.as_ref().map(Selector::of_target);
            for found in found_in(store, index, &entry.body) {
                followers.push(Self::of_patch(entry, target.clone(), found));
            }
        }
        followers.extend(
            layer
                .references
                .iter()
                .map(|reference| Self::of_reference(reference, store)),
        );
        followers
    }

    fn of_patch(entry: &PatchEntry, target: Option<Selector>, found: Found) -> Self {
        let selector = target.unwrap_or_else(|| match &found {
            Found::Patch(patch) => Selector::of_patch(&patch.data),
            Found::Unreadable(text) => Selector::of_patch(&json!({"kind": yaml::plain_value(text, "kind")})),
        });
        let patch = match found {
            Found::Patch(patch) => Some(patch),
            Found::Unreadable(_) => None,
        };
        let speaks_for_itself = entry.target.is_none() && matches!(entry.body, PatchSource::File(_));
        Self {
            entry: match &patch {
                Some(patch) if speaks_for_itself => patch.spot,
                _ => entry.entry,
            },
            target: entry.target,
            selector,
            is_unread: patch.is_none(),
            patch,
            paths: Vec::new(),
            replaced: Vec::new(),
            phase: entry.phase,
        }
    }

    fn of_reference(reference: &Reference, store: &Store) -> Self {
        let mut replaced = Vec::new();
        if let Access::Replaces(missing) = reference.access
            && let Some(tree) = reference.selector.tree(store)
        {
            let paths = reference.paths.iter().filter_map(|path| tree.str(path.node));
            replaced.extend(paths.filter(|path| path.len() <= MAX_PATH).map(|path| ReplacedField {
                path: path.to_owned(),
                missing,
            }));
        }
        Self {
            entry: reference.selector,
            target: Some(reference.selector),
            selector: Selector::of_target(&data_at(store, reference.selector).unwrap_or_default()),
            patch: None,
            paths: reference.paths.clone(),
            replaced,
            is_unread: false,
            phase: Phase::AfterTransformers,
        }
    }

    pub fn data(&self) -> Option<&Value> {
        self.patch.as_ref().map(|patch| &patch.data)
    }

    /// Its entry and its patch.
    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        std::iter::once(self.entry).chain(self.body())
    }

    fn operations(&self) -> &[Value] {
        self.data().and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    pub fn only_drops_selector(&self) -> bool {
        matches!(self.operations(), [only] if only["op"] == "remove" && only["path"] == "/spec/selector")
    }

    /// What a JSON patch sets the field at `pointer` to.
    pub fn value_for(&self, pointer: &str) -> Option<String> {
        let operation = self
            .operations()
            .iter()
            .rfind(|operation| operation["path"] == pointer)?;
        operation["value"].as_str().map(str::to_owned)
    }

    pub fn body(&self) -> Option<Spot> {
        self.patch.as_ref().map(|patch| patch.spot)
    }

    /// One that names no version and touches only metadata suits any object, so it ties none together.
    pub fn depends_on_version(&self) -> bool {
        let is_about_metadata = match self.data() {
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
