//! What a kustomization, or a Flux or Argo CD object that acts as one, says about other files.

use std::path::PathBuf;

use crate::diagnostic::{FileId, Position, Site};
use crate::rules::convert::Pointer;
use crate::syntax::text::{self, Span};
use crate::syntax::yaml::{Id, Tree};
use crate::units::store::{Store, Text};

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
    /// The path of a Flux or Argo CD object, whose folder needs no kustomization.
    DeployedFolder,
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
}

#[derive(Clone, Debug)]
pub struct PatchEntry {
    /// The entry, for findings.
    pub entry: Spot,
    pub target: Option<Spot>,
    pub body: PatchSource,
    pub phase: Phase,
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
    pub selector: Spot,
    pub paths: Vec<PathNode>,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It is the target of a replacement.
    Replaces(Missing),
    Names,
}

/// What is done where a path leads nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    Create,
    Skip,
}

/// A label or an annotation that a layer adds.
#[derive(Clone, Debug)]
pub struct Label {
    pub key: String,
    pub value: String,
    pub reach: Reach,
}

/// Where a label goes. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Metadata,
    Templates,
    Selectors,
}

#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub file: FileId,
    /// The root of a kustomization; `None` for a Flux or Argo CD object.
    pub root: Option<Spot>,
    pub is_component: bool,
    pub resources: Vec<Link>,
    pub components: Vec<Link>,
    /// Files of transformers, replacements and field specs.
    pub configurations: Vec<Link>,
    pub patches: Vec<PatchEntry>,
    pub references: Vec<Reference>,
    pub labels: Vec<Label>,
    pub annotations: Vec<Label>,
    /// The files from which it generates a ConfigMap or a Secret whose name has a hash of them.
    pub hashed_files: Vec<PathBuf>,
    /// Something in it that may change any object, and that kubelift cannot follow.
    pub unread: Option<&'static str>,
    /// It takes its resources from a tag or a commit, which no fix changes.
    pub is_pinned: bool,
    /// It names a repository that is none of this one's remotes, though its path is here.
    pub may_be_foreign: bool,
    pub prefix: String,
    pub suffix: String,
    pub namespace: Option<String>,
    pub remote_bases: usize,
    pub helm_charts: usize,
    /// Where kustomize looks for the chart of each `helmCharts` entry.
    pub local_charts: Vec<PathBuf>,
}

impl Layer {
    pub fn transforms(&self) -> bool {
        !self.labels.is_empty() || !self.annotations.is_empty() || self.namespace.is_some() || self.unread.is_some()
    }

    /// The kinds that its targets name; `None` if something in it may pick another.
    pub fn targeted_kinds<'t>(&self, text: &'t Text) -> Option<Vec<&'t str>> {
        let targets = self.patches.iter().map(|patch| patch.target);
        let selectors = targets.chain(self.references.iter().map(|reference| Some(reference.selector)));
        let kind_of = |selector: Option<Spot>| {
            let selector = selector.filter(|spot| spot.file() == self.file)?;
            let tree = text.document_at(selector.document.offset)?.tree()?;
            let kind = tree.str_at(selector.node, "kind")?;
            kind.chars().all(char::is_alphanumeric).then_some(kind)
        };
        selectors.map(kind_of).collect()
    }

    pub fn has_followers(&self) -> bool {
        !self.patches.is_empty() || !self.references.is_empty()
    }

    pub fn links(&self) -> impl Iterator<Item = &Link> {
        let patches = self.patches.iter().filter_map(|patch| match &patch.body {
            PatchSource::File(link) => Some(link),
            PatchSource::Inline(_) | PatchSource::Unread => None,
        });
        self.resources
            .iter()
            .chain(&self.components)
            .chain(&self.configurations)
            .chain(patches)
    }
}
