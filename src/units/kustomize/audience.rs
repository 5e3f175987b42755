//! What the surroundings of a patch say about the objects that it is for.

use super::carriers::name_in;
use super::reader::{Reader, is_remote};
use crate::syntax::stand_in::is_dynamic;
use crate::syntax::yaml::Id;

/// What a sighting's surroundings say of the objects that it is for.
#[derive(Clone, PartialEq, Eq)]
pub enum Audience {
    Any,
    Charts,
    /// Those of a chart from a registry.
    Published,
    /// Those at a path that this repository lacks.
    Elsewhere,
    /// Those at the path of a Flux or Argo CD object.
    Deployed {
        flux_source: Option<String>,
    },
    /// Those at the top of the source of a Flux or Argo CD object, where no kustomization is.
    Top {
        flux_source: Option<String>,
    },
}

/// One tree being searched.
#[derive(Clone, Copy)]
pub struct Search<'s> {
    pub reader: &'s Reader<'s>,
    /// How many strings deep the tree is.
    pub depth: usize,
    pub is_patch: bool,
}

impl Search<'_> {
    pub fn is_foreign(self, url: &str) -> bool {
        !is_dynamic(url) && self.reader.is_other_repository(url)
    }

    /// Whether a remote base lies in a repository that has the name of one of this one's remotes.
    pub fn is_own_url(self, link: &str) -> bool {
        let Reader { folders, folder, .. } = self.reader;
        let names_repository =
            |remote: &String| link.split(['/', ':', '?']).any(|part| name_in(part) == name_in(remote));
        is_remote(link) && folders.remotes(folder).iter().any(names_repository)
    }

    /// Whether the value of an operation becomes Argo CD's `kustomize`, or the `spec` of a Flux Kustomization.
    pub fn is_set_as_options(self, value: Id) -> bool {
        let tree = self.reader.tree;
        let pointer = tree.str_at(tree.parent(tree.parent(value)), "path").unwrap_or_default();
        pointer.ends_with("/kustomize") || pointer == "/spec" && tree.get(value, "sourceRef").is_some()
    }

    pub fn is_in_flux_kustomization(self, spec: Id) -> bool {
        let tree = self.reader.tree;
        let api = tree.str_at(tree.parent(tree.parent(spec)), "apiVersion");
        api.is_some_and(|api| api.starts_with("kustomize.toolkit."))
    }

    /// Whether a `prune` is that of a Flux Kustomization, or of a patch that may be for one, and may be true.
    pub fn turns_pruning_on(self, slot: Id) -> bool {
        let tree = self.reader.tree;
        let spec = tree.parent(slot);
        tree.str(tree.value(slot)) != Some("false")
            && tree.keys_above(spec).pop() == Some("spec")
            && (self.is_patch || self.is_in_flux_kustomization(spec))
    }

    /// The nearest map around a node that says what is deployed decides.
    pub fn audience(self, node: Id) -> Audience {
        let tree = self.reader.tree;
        for slot in tree.slots_above(node) {
            let holder = tree.parent(slot);
            let audience = match tree.key(slot) {
                "postRenderers" | "driftDetection" => Some(self.audience_of_release(holder)),
                "ignoreDifferences" => self.audience_of_application(holder),
                "kustomize" => self.audience_of_source(holder),
                _ if tree.get(holder, "sourceRef").is_some() => self.audience_of_source(holder),
                _ => None,
            };
            if let Some(audience) = audience {
                return audience;
            }
        }
        Audience::Any
    }

    fn audience_of_release(self, spec: Id) -> Audience {
        let kind = |path| self.reader.tree.str_at(spec, path);
        match kind("chart.spec.sourceRef.kind").or(kind("chartRef.kind")) {
            Some("HelmRepository" | "OCIRepository") => Audience::Published,
            _ => Audience::Charts,
        }
    }

    fn audience_of_application(self, spec: Id) -> Option<Audience> {
        let sources = self.reader.sources(spec);
        let is_elsewhere = |source: &Id| {
            matches!(
                self.audience_of_source(*source),
                Some(Audience::Elsewhere | Audience::Published)
            )
        };
        (!sources.is_empty() && sources.iter().all(is_elsewhere)).then_some(Audience::Elsewhere)
    }

    fn audience_of_source(self, source: Id) -> Option<Audience> {
        let tree = self.reader.tree;
        let flux_source = tree.str_at(source, "sourceRef.name").map(str::to_owned);
        let Some(path) = tree.str_at(source, "path").or(flux_source.as_ref().map(|_| "")) else {
            let is_chart = tree.get(source, "chart").is_some() || tree.get(source, "ref").is_some();
            return is_chart.then_some(Audience::Published);
        };
        Some(
            if is_dynamic(path) || !self.reader.deployed_folders(source).is_empty() {
                Audience::Deployed { flux_source }
            } else if path.trim_matches(['.', '/']).is_empty()
                && !tree.str_at(source, "repoURL").is_some_and(|url| self.is_foreign(url))
            {
                Audience::Top { flux_source }
            } else {
                Audience::Elsewhere
            },
        )
    }
}
