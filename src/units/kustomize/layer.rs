//! What a kustomization, or a Flux or Argo CD object that acts as one, says about other files.

use std::path::PathBuf;

use crate::diagnostic::{FileId, Position, Site};
use crate::rules::convert::Pointer;
use crate::syntax::text::{self, Span};
use crate::syntax::yaml::{Id, Tree};
use crate::units::store::Store;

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
    /// Where it is written. `None` for the path of a Flux or Argo CD object, whose folder needs no kustomization.
    pub place: Option<LinkPlace>,
}

#[derive(Clone, Debug)]
pub struct LinkPlace {
    pub file: FileId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Body {
    Inline(Spot),
    File(Link),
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
    pub body: Body,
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
}

/// A label that goes into pod templates.
#[derive(Clone, Debug)]
pub struct Label {
    pub key: String,
    pub value: String,
    pub is_in_selectors: bool,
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
    pub prefix: String,
    pub suffix: String,
    pub namespace: Option<String>,
    pub remote_bases: usize,
    pub helm_charts: usize,
}

impl Layer {
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        let patches = self.patches.iter().filter_map(|patch| match &patch.body {
            Body::File(link) => Some(link),
            Body::Inline(_) => None,
        });
        self.resources
            .iter()
            .chain(&self.components)
            .chain(&self.configurations)
            .chain(patches)
    }
}
