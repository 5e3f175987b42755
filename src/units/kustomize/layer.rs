//! What a kustomization, or a Flux or Argo CD object that acts as one, says about other files.

use std::path::PathBuf;

use hashbrown::HashMap;
use serde_json::{Map, Value, json};

use super::effect::{Effect, Pair};
use super::images::ImageChange;
use super::selector::Aim;
use crate::diagnostic::{FileId, Position, Site};
use crate::rules::Limit;
use crate::rules::convert::Pointer;
use crate::syntax::text::{self, Span};
use crate::syntax::yaml::{Id, Tree};
use crate::units::store::Store;

/// The values of Flux's variables, by name.
pub type Substitutions = HashMap<String, String>;

/// A node in one document of a file. A copy of a tree has the same ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    /// Where the document starts.
    pub document: Position,
    pub node: Id,
}

impl Spot {
    pub fn file(self) -> FileId {
        self.document.file
    }

    /// Its document, as the store has it.
    pub fn tree(self, store: &Store) -> Option<&Tree<'_>> {
        store[self.file()].document_at(self.document.offset)?.parsed().ok()
    }

    /// Where it stands in its file.
    pub fn span(self, store: &Store) -> Span {
        let span = self.tree(store).map(|tree| tree.span(self.node));
        text::shift(&span.unwrap_or_default(), self.document.offset)
    }

    /// Where a finding about a patch or a selector points: from the version that it names, if it names one.
    pub fn site(self, store: &Store) -> Site {
        let Some(tree) = self.tree(store) else {
            return Site::default();
        };
        let version = tree.get(self.node, "apiVersion").or(tree.get(self.node, "version"));
        let site = Site::of(tree, version.unwrap_or(self.node));
        let line = site.span.start..text::line_end(tree.text(), site.span.start);
        site.narrowed(text::shift(&line, self.document.offset))
    }
}

#[derive(Clone, Debug)]
pub struct Link {
    pub path: PathBuf,
    pub written: String,
    pub origin: LinkOrigin,
}

#[derive(Clone, Debug)]
pub enum LinkOrigin {
    Entry {
        file: FileId,
        span: Span,
    },
    /// A remote base whose URL leads into this very repository.
    OwnUrl,
    /// The path of a Flux or Argo CD object, whose folder needs no kustomization.
    DeployedFolder,
    /// The same with parameters: each kustomization whose folder fits it, where `*` and `**` are wildcards.
    DeployedPattern,
}

#[derive(Clone, Debug)]
pub enum PatchSource {
    Inline(Spot),
    File(Link),
    /// It is remote, or its entry cannot be followed.
    Unread,
}

/// When a layer does something, seen from its labels, namespace and names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    BeforeTransformers,
    AfterTransformers,
    /// A configuration holds for all objects of each build that takes its layer in.
    EndOfBuild,
}

#[derive(Clone, Debug)]
pub struct PatchEntry {
    /// The entry, for findings.
    pub entry: Spot,
    pub target: Option<Spot>,
    pub body: PatchSource,
    pub phase: Phase,
    pub options: PatchOptions,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PatchOptions {
    pub allows_name_change: bool,
    pub allows_kind_change: bool,
    /// It stands in `patchesJson6902`, which forgets the name that it changes.
    pub forgets_name: bool,
}

/// A string that holds the path of a field.
#[derive(Clone, Copy, Debug)]
pub struct PathNode {
    pub node: Id,
    pub syntax: Pointer,
}

/// Something that picks objects by group, version and kind, and names fields in them.
#[derive(Clone, Debug)]
pub struct Reference {
    /// Where findings about it point.
    pub entry: Spot,
    /// `None` if it picks every object.
    pub selector: Option<Spot>,
    pub aim: Aim,
    /// The selectors of the objects that it passes by.
    pub rejects: Vec<Spot>,
    /// Those that can follow their fields.
    pub paths: Vec<PathNode>,
    pub effect: Effect,
    pub phase: Phase,
}

/// What a file that a kustomization names holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Transformers,
    Replacements,
    FieldSpecs,
}

#[derive(Clone, Debug)]
pub enum Entry {
    Patch(PatchEntry),
    Reference(Reference),
    /// Once the file is read, its own entries follow this one.
    File(Link, Role),
}

#[derive(Clone, Debug)]
pub struct Label {
    pub pair: Pair,
    pub reach: Reach,
}

/// Where a label goes. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Metadata,
    Templates,
    Selectors,
}

/// An entry of `configMapGenerator` or `secretGenerator`.
#[derive(Clone, Debug)]
pub struct Generator {
    pub kind: &'static str,
    pub name: String,
    /// Those of a ConfigMap.
    pub literals: Map<String, Value>,
}

impl Generator {
    /// What is known of its object.
    pub fn data(&self) -> Value {
        json!({"data": self.literals})
    }
}

#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub file: FileId,
    /// The root of a kustomization; `None` for a Flux or Argo CD object.
    pub root: Option<Spot>,
    /// Where the document of a Flux or Argo CD object starts.
    pub carrier: Option<Position>,
    pub is_component: bool,
    pub resources: Vec<Link>,
    pub components: Vec<Link>,
    /// In the order in which kustomize takes them.
    pub entries: Vec<Entry>,
    pub labels: Vec<Label>,
    pub annotations: Vec<Pair>,
    pub images: Vec<ImageChange>,
    pub generators: Vec<Generator>,
    pub limited_files: Vec<LimitedFile>,
    /// The objects that a Flux Kustomization waits for, if nobody asked about its file.
    pub health_checks: Vec<Spot>,
    /// What Flux fills in after the build, if some value may be an old version.
    pub substitutions: Substitutions,
    /// Something in it that may change any object, and that kubelift cannot follow.
    pub unread: Option<&'static str>,
    /// It takes its resources from a tag, a commit or a side branch, which no fix changes.
    pub is_pinned: bool,
    /// It names a repository that is none of this one's remotes, though its path is here.
    pub may_be_foreign: bool,
    pub prefix: String,
    pub suffix: String,
    pub namespace: Option<String>,
    pub remote_bases: usize,
    pub helm_charts: usize,
    /// It has `generators`, which may yield any object.
    pub has_generators: bool,
    /// It has `openapi`, which says what lists are merged.
    pub has_own_schema: bool,
    /// Where kustomize looks for the chart of each `helmCharts` entry.
    pub local_charts: Vec<PathBuf>,
}

impl Layer {
    pub fn wraps_names(&self) -> bool {
        !self.prefix.is_empty() || !self.suffix.is_empty()
    }

    pub fn transforms(&self) -> bool {
        let adds_pairs = !self.labels.is_empty() || !self.annotations.is_empty();
        adds_pairs || self.wraps_names() || self.namespace.is_some() || !self.images.is_empty() || self.unread.is_some()
    }

    pub fn makes_selectors(&self) -> bool {
        self.labels.iter().any(|label| label.reach == Reach::Selectors)
    }

    /// Whether its build has objects that no file here shows.
    pub fn has_unseen_objects(&self) -> bool {
        self.remote_bases + self.helm_charts > 0 || self.has_generators
    }

    pub fn has_followers(&self) -> bool {
        self.entries.iter().any(|entry| !matches!(entry, Entry::File(..)))
    }

    pub fn links(&self) -> impl Iterator<Item = &Link> {
        let of_entries = self.entries.iter().filter_map(|entry| match entry {
            Entry::File(link, _)
            | Entry::Patch(PatchEntry {
                body: PatchSource::File(link),
                ..
            }) => Some(link),
            Entry::Patch(_) | Entry::Reference(_) => None,
        });
        self.resources.iter().chain(&self.components).chain(of_entries)
    }
}

/// A file from which a ConfigMap or a Secret is generated that is immutable, or has a hash of it in its name.
#[derive(Clone, Debug)]
pub struct LimitedFile {
    pub path: PathBuf,
    pub limit: Limit,
}
