//! Patches, and references to fields: what must follow the objects that it picks.

use serde_json::{Value, json};

use super::effect::Effect;
use super::index::FileIndex;
use super::layer::{Entry, Layer, PatchEntry, PatchOptions, PatchSource, PathNode, Phase, Reference, Spot};
use super::merge::has_directive;
use super::selector::{Aim, Selector};
use crate::diagnostic::Position;
use crate::syntax::stand_in;
use crate::syntax::yaml::{self, Id, Tree};
use crate::units::store::Store;

const SELECTOR_KEYS: [&str; 8] = [
    "annotationSelector",
    "apiVersion",
    "group",
    "kind",
    "labelSelector",
    "name",
    "namespace",
    "version",
];

pub struct PatchBody {
    pub spot: Spot,
    /// Which of the documents in a string it is.
    pub number: usize,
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
    /// The selectors of the objects that it passes by.
    pub rejects: Vec<Selector>,
    /// What it does if it is no patch.
    pub effect: Effect,
    pub options: PatchOptions,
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

/// Whether a patch neither changes nor reads anything but an object's metadata.
pub fn is_about_metadata(patch: &Value) -> bool {
    let is_in_metadata = |path: &str| path.starts_with("/metadata/");
    match patch {
        Value::Array(operations) => operations.iter().all(|operation| {
            operation["path"].as_str().is_some_and(is_in_metadata)
                && operation["from"].as_str().is_none_or(is_in_metadata)
        }),
        Value::Object(_) if has_directive(patch, "replace") => false,
        Value::Object(fields) => fields
            .keys()
            .all(|key| matches!(key.as_str(), "apiVersion" | "kind" | "metadata" | "$patch")),
        _ => false,
    }
}

fn selector_at(store: &Store, spot: Option<Spot>, aim: Aim) -> Selector {
    let data = spot.and_then(|spot| spot.tree(store)?.data(spot.node));
    let Some(Value::Object(fields)) = data else {
        return Selector::read(&Value::Null, aim);
    };
    // kustomize reads the keys whatever their case.
    let spelled = |key: String| {
        let known = SELECTOR_KEYS.iter().find(|known| known.eq_ignore_ascii_case(&key));
        known.map_or(key, |known| (*known).to_owned())
    };
    Selector::read(
        &fields.into_iter().map(|(key, value)| (spelled(key), value)).collect(),
        aim,
    )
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
    let patch = |(number, data): (usize, Value)| {
        // kustomize takes each item of a list for a patch.
        if data["kind"].as_str().is_some_and(|kind| kind.ends_with("List")) && data["items"].is_array() {
            Found::Unreadable("")
        } else {
            Found::Patch(PatchBody { spot, number, data })
        }
    };
    patches.into_iter().enumerate().map(patch).collect()
}

fn found_in<'s>(store: &'s Store, index: &FileIndex, source: &PatchSource) -> Vec<Found<'s>> {
    let file = match source {
        PatchSource::Inline(spot) => return found_at(store, *spot),
        PatchSource::Unread => return vec![Found::Unreadable("")],
        PatchSource::File(link) => index.file(&link.path),
    };
    // A script may write it before the build.
    let Some(file) = file else {
        return vec![Found::Unreadable("")];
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
        for entry in &layer.entries {
            match entry {
                Entry::Patch(entry) => {
                    let target = entry.target.map(|target| selector_at(store, Some(target), Aim::Target));
                    for found in found_in(store, index, &entry.body) {
                        followers.push(Self::of_patch(entry, target.clone(), found));
                    }
                }
                Entry::Reference(reference) => followers.push(Self::of_reference(reference, store)),
                Entry::File(..) => {}
            }
        }
        followers
    }

    fn of_patch(entry: &PatchEntry, target: Option<Selector>, found: Found) -> Self {
        let selector = target.unwrap_or_else(|| match &found {
            Found::Patch(patch) => Selector::read(&patch.data, Aim::Own),
            Found::Unreadable(text) => Selector::read(&json!({"kind": yaml::plain_value(text, "kind")}), Aim::Target),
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
            rejects: Vec::new(),
            effect: Effect::None,
            options: entry.options,
            phase: entry.phase,
        }
    }

    fn of_reference(reference: &Reference, store: &Store) -> Self {
        let selector = |spot| selector_at(store, spot, reference.aim);
        Self {
            entry: reference.entry,
            target: reference.selector,
            selector: selector(reference.selector),
            patch: None,
            paths: reference.paths.clone(),
            rejects: reference.rejects.iter().map(|spot| selector(Some(*spot))).collect(),
            effect: reference.effect.clone(),
            options: PatchOptions::default(),
            is_unread: false,
            phase: reference.phase,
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

    /// Whether it is a merge patch with a list in it.
    pub fn merges_list(&self) -> bool {
        fn has_list(map: &Value) -> bool {
            map.as_object()
                .is_some_and(|map| map.values().any(|value| value.is_array() || has_list(value)))
        }
        self.data().is_some_and(has_list)
    }

    pub fn deletes(&self) -> bool {
        self.data().is_some_and(|patch| has_directive(patch, "delete"))
    }

    /// Whether it may change an object's version, kind, name or namespace.
    pub fn may_rename(&self) -> bool {
        let pointers = [
            "/apiVersion",
            "/kind",
            "/metadata",
            "/metadata/name",
            "/metadata/namespace",
        ];
        let renames = |operation: &Value| operation["path"].as_str().is_some_and(|path| pointers.contains(&path));
        match &self.effect {
            Effect::Replaces(replacement) => replacement.may_rename(),
            Effect::Writes(spec) => spec.may_rename(),
            Effect::Reads(_) => false,
            Effect::None => {
                let PatchOptions {
                    allows_name_change,
                    allows_kind_change,
                    ..
                } = self.options;
                allows_name_change || allows_kind_change || self.operations().iter().any(renames)
            }
        }
    }

    pub fn body(&self) -> Option<Spot> {
        self.patch.as_ref().map(|patch| patch.spot)
    }

    /// One that names no version and no field that could move suits any object, so it ties none together.
    pub fn depends_on_version(&self) -> bool {
        let is_about_metadata = match self.data() {
            Some(patch) => is_about_metadata(patch) && !self.deletes(),
            None => !self.is_unread && self.paths.is_empty(),
        };
        self.selector.group.is_some() || self.selector.version.is_some() || !is_about_metadata
    }
}
