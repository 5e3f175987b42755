//! Reads layers from Flux Kustomizations and Argo CD Applications, which run kustomize on a folder.

use std::path::{Path, PathBuf};

use super::index::NAMES;
use super::layer::{Layer, Link, LinkOrigin, Reach};
use super::reader::Reader;
use crate::rules::Object;
use crate::syntax::paths::normalized;
use crate::syntax::yaml::Id;

/// Whether a Git revision looks like a version's tag or a commit, rather than a branch.
fn is_fixed_revision(revision: &str) -> bool {
    let version = revision.trim_start_matches('v');
    let is_version = version.contains('.') && version.starts_with(|first: char| first.is_ascii_digit());
    let is_commit = revision.len() >= 7 && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_version || is_commit || revision.starts_with("refs/tags/")
}

/// The name of the repository that a URL leads to.
fn name_in(url: &str) -> &str {
    let url = url.trim_end_matches('/').trim_end_matches(".git");
    url.rsplit(['/', ':']).next().unwrap_or(url)
}

impl Reader<'_> {
    /// Each source of a Flux Kustomization or an Argo CD Application whose path is a folder of this repository.
    pub fn carriers(&self) -> Vec<Layer> {
        let tree = self.tree;
        let Some(object) = Object::at(tree, tree.root()) else {
            return Vec::new();
        };
        let path = if object.kind == "ApplicationSet" {
            "spec.template.spec"
        } else {
            "spec"
        };
        let Some(spec) = tree.at(object.node, path) else {
            return Vec::new();
        };
        if object.kind == "Kustomization" {
            return self.carrier(spec, spec).into_iter().collect();
        }
        let sources = tree
            .get(spec, "source")
            .into_iter()
            .chain(tree.items_at(spec, "sources"));
        sources
            .filter_map(|source| self.carrier(source, tree.get(source, "kustomize")?))
            .collect()
    }

    /// `source` has the path, and `options` says what is done to the objects there.
    fn carrier(&self, source: Id, options: Id) -> Option<Layer> {
        let tree = self.tree;
        let reach = if !self.is_set(options, "labelWithoutSelector") {
            Reach::Selectors
        } else if self.is_set(options, "labelIncludeTemplates") {
            Reach::Templates
        } else {
            Reach::Metadata
        };
        let mut layer = Layer {
            file: self.document.file,
            patches: self.patches(options),
            labels: self.labels(tree.get(options, "commonLabels"), reach),
            is_pinned: tree.str_at(source, "targetRevision").is_some_and(is_fixed_revision),
            may_be_foreign: tree
                .str_at(source, "repoURL")
                .is_some_and(|url| self.is_other_repository(url)),
            ..Layer::default()
        };
        if layer.patches.is_empty() && layer.labels.is_empty() && self.items(options, "components").is_empty() {
            return None;
        }
        let written = tree.str_at(source, "path")?.trim_start_matches("./").trim_matches('/');
        let path = self.folder_in_repository(written)?;
        let in_folder = Reader { folder: &path, ..*self };
        layer.components = in_folder.links(options, &["components"]);
        // The source may be another repository, which has components that this one lacks.
        layer.components.retain(|link| self.folders.exists(&link.path));
        layer.resources.push(Link {
            path,
            written: written.to_owned(),
            origin: LinkOrigin::DeployedFolder,
        });
        Some(layer)
    }

    /// Only the name counts, since a fork or a mirror has another owner or host.
    fn is_other_repository(&self, url: &str) -> bool {
        let remotes = self.folders.remotes(self.folder);
        !remotes.is_empty()
            && remotes
                .iter()
                .all(|remote| !name_in(remote).eq_ignore_ascii_case(name_in(url)))
    }

    /// A path starts at the top of a repository, which a copy of one does not mark: the outermost that fits is taken.
    fn folder_in_repository(&self, written: &str) -> Option<PathBuf> {
        // Every repository has a top, so only a kustomization there suggests that this one is meant.
        let is_top = written.is_empty() || written == ".";
        let fits = |path: &Path| {
            if is_top {
                NAMES.iter().any(|name| self.folders.exists(&path.join(name))) && path != self.folder
            } else {
                self.folders.is_folder(path)
            }
        };
        let mut found = None;
        for top in self.folder.ancestors() {
            let path = normalized(&top.join(written));
            if fits(&path) {
                found = Some(path);
            }
            if self.folders.exists(&top.join(".git")) {
                break;
            }
        }
        found
    }
}
