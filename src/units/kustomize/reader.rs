//! Reads the parts that kustomizations, transformers, and Flux and Argo CD objects have in common.

use std::path::Path;

use super::effect::{Missing, Pair};
use super::images::ImageChange;
use super::index::Folders;
use super::layer::{Entry, Label, Link, LinkOrigin, PatchEntry, PatchOptions, PatchSource, Phase, Reach, Spot};
use super::selector::Pattern;
use crate::diagnostic::{FileId, Position};
use crate::syntax::paths::normalized;
use crate::syntax::text;
use crate::syntax::yaml::{Id, Tree};
use crate::units::store::Text;

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

pub fn is_remote(written: &str) -> bool {
    let is_on_a_host = written
        .split_once('/')
        .is_some_and(|(host, _)| [".com", ".org", ".io"].iter().any(|end| host.ends_with(end)));
    let has_user = written
        .split_once(':')
        .is_some_and(|(host, _)| host.contains('@') && !host.contains('/'));
    is_on_a_host || has_user || written.contains("://") || written.contains("?ref=") || written.starts_with("git@")
}

/// One document being read into a layer.
pub struct Reader<'r> {
    pub tree: &'r Tree<'r>,
    pub document: Position,
    /// The kustomization's, from which paths start.
    pub folder: &'r Path,
    pub folders: &'r dyn Folders,
}

impl<'r> Reader<'r> {
    pub fn of_each_document(
        file: FileId,
        text: &'r Text,
        folder: &'r Path,
        folders: &'r dyn Folders,
    ) -> impl Iterator<Item = Self> {
        text.documents().iter().filter_map(move |document| {
            let start = Position {
                file,
                offset: document.span.start,
            };
            Some(Self {
                tree: document.tree()?,
                document: start,
                folder,
                folders,
            })
        })
    }

    pub fn spot(&self, node: Id) -> Spot {
        Spot {
            document: self.document,
            node,
        }
    }

    pub fn link(&self, node: Id) -> Option<Link> {
        self.link_to(self.tree.str(node)?, node)
    }

    /// `node` holds the path, alone or among other text.
    pub fn link_to(&self, written: &str, node: Id) -> Option<Link> {
        if written.contains('\n') || written.starts_with('{') {
            return None;
        }
        Some(Link {
            path: normalized(&self.folder.join(written)),
            written: written.to_owned(),
            origin: LinkOrigin::Entry {
                file: self.document.file,
                span: text::shift(&self.tree.span(node), self.document.offset),
            },
        })
    }

    pub fn is_remote(&self, link: &Link) -> bool {
        is_remote(&link.written) && !self.folders.exists(&link.path)
    }

    /// kustomize reads the keys of a kustomization whatever their case.
    pub fn get(&self, map: Id, key: &str) -> Option<Id> {
        let tree = self.tree;
        let in_any_case = || {
            let slots = tree.slots(map);
            let slot = slots.iter().rfind(|slot| tree.key(**slot).eq_ignore_ascii_case(key))?;
            Some(tree.value(*slot))
        };
        tree.get(map, key).or_else(in_any_case)
    }

    pub fn items(&self, map: Id, key: &str) -> Vec<Id> {
        self.get(map, key).map(|list| self.tree.items(list)).unwrap_or_default()
    }

    pub fn text(&self, map: Id, key: &str) -> Option<String> {
        self.tree.str(self.get(map, key)?).map(str::to_owned)
    }

    pub fn is_set(&self, map: Id, key: &str) -> bool {
        self.get(map, key).and_then(|flag| self.tree.bool(flag)) == Some(true)
    }

    pub fn links(&self, map: Id, keys: &[&str]) -> Vec<Link> {
        let items = keys.iter().flat_map(|key| self.items(map, key));
        items.filter_map(|item| self.link(item)).collect()
    }

    /// The entries of `patchesStrategicMerge` and `patches`.
    pub fn early_patches(&self, holder: Id) -> Vec<Entry> {
        let entries = [
            self.items(holder, "patchesStrategicMerge"),
            self.items(holder, "patches"),
        ]
        .concat();
        let patch = |entry| Entry::Patch(self.patch(entry, Phase::BeforeTransformers));
        entries.into_iter().map(patch).collect()
    }

    /// An entry of `patchesJson6902`, or the transformer of that name.
    pub fn late_json_patch(&self, entry: Id) -> Entry {
        let mut patch = self.patch(entry, Phase::AfterTransformers);
        patch.options.forgets_name = true;
        Entry::Patch(patch)
    }

    pub fn patch(&self, entry: Id, phase: Phase) -> PatchEntry {
        let tree = self.tree;
        let inline = self.get(entry, "patch").or(self.get(entry, "jsonOp")).unwrap_or(entry);
        let target = self.get(entry, "target");
        let is_in_capitals = |slot| tree.key(slot).starts_with(char::is_uppercase);
        // Such a target is not read, and so may pick anything.
        let has_odd_target = target.is_some_and(|target| tree.entries(target).into_iter().any(is_in_capitals));
        let body = match self.link(self.get(entry, "path").unwrap_or(entry)) {
            _ if has_odd_target => PatchSource::Unread,
            Some(link) if self.is_remote(&link) => PatchSource::Unread,
            Some(link) => PatchSource::File(link),
            None => PatchSource::Inline(self.spot(inline)),
        };
        let allows = |key| {
            self.get(entry, "options")
                .is_some_and(|options| self.is_set(options, key))
        };
        PatchEntry {
            options: PatchOptions {
                allows_name_change: allows("allowNameChange"),
                allows_kind_change: allows("allowKindChange"),
                forgets_name: false,
            },
            entry: self.spot(entry),
            target: target.map(|target| self.spot(target)),
            body,
            phase,
        }
    }

    pub fn pairs(&self, map: Option<Id>) -> Vec<Pair> {
        let tree = self.tree;
        let pair = |slot| Pair {
            key: tree.key(slot).to_owned(),
            value: tree.str(tree.value(slot)).unwrap_or_default().to_owned(),
        };
        map.into_iter().flat_map(|map| tree.entries(map)).map(pair).collect()
    }

    pub fn labels(&self, map: Option<Id>, reach: Reach) -> Vec<Label> {
        self.pairs(map).into_iter().map(|pair| Label { pair, reach }).collect()
    }

    /// An entry of `images`.
    pub fn image_change(&self, entry: Id) -> ImageChange {
        if let Some(text) = self.tree.str(entry) {
            return ImageChange::from_text(text);
        }
        let text = |key| self.text(entry, key).filter(|text| !text.is_empty());
        ImageChange {
            name: text("name").map(|name| Pattern::regular(&name)),
            new_name: text("newName"),
            new_tag: text("newTag"),
            digest: text("digest"),
        }
    }

    /// For a field spec, or the options of a replacement.
    pub fn missing(&self, map: Option<Id>) -> Missing {
        if map.is_some_and(|map| self.is_set(map, "create")) {
            Missing::Create
        } else {
            Missing::Skip
        }
    }
}
