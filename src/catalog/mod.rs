//! The passes under `migrations/` and the user's own, loaded, checked and indexed.

mod gates;
mod pass;
mod path;
mod step;
mod version;

use std::collections::{BTreeSet, HashMap};

pub use gates::{GateHistory, GateSet};
pub use pass::{ApiEntry, Component, Effect, Field, Flag, GateState, ListEntry, Metric, Pass, Stage};
pub use path::{FieldPath, Segment};
pub use step::{Action, Function, Step};

pub use version::Version;

pub const KUBERNETES: &str = "kubernetes";
/// The oldest Kubernetes that can be a target.
pub const OLDEST: Version = Version::kubernetes(16);

/// A mistake in a migration file.
#[derive(Debug, thiserror::Error)]
#[error("{file}:{line}: {message}")]
pub struct CatalogError {
    file: String,
    line: usize,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Removed,
    Deprecated,
    Superseded,
}

/// An API entry, with what its place in a pass says of it.
#[derive(Clone, Copy, Debug)]
pub struct Api<'c> {
    pub pass: &'c Pass,
    pub entry: &'c ApiEntry,
    pub standing: Standing,
}

impl<'c> Api<'c> {
    pub fn removed(&self) -> Option<Version> {
        (self.standing == Standing::Removed).then_some(self.pass.release)
    }

    pub fn deprecated(&self) -> Option<Version> {
        if self.standing == Standing::Deprecated {
            Some(self.pass.release)
        } else {
            self.entry.deprecated
        }
    }

    /// The next `apiVersion` and kind of an object of `kind`.
    pub fn next<'k>(&self, kind: &'k str) -> Option<(&'c str, &'k str)>
    where
        'c: 'k,
    {
        Some((self.entry.to.as_deref()?, self.entry.to_kind.as_deref().unwrap_or(kind)))
    }

    pub fn source(&self) -> &'c str {
        self.entry.source.as_deref().unwrap_or(&self.pass.source)
    }

    pub fn has_kind(&self, kind: &str) -> bool {
        self.entry.kinds.iter().any(|own| own == kind)
    }
}

/// Where an entry stands: its pass, its list, and its place in that list.
type Address = (usize, Standing, usize);

#[derive(Debug, Default)]
pub struct Catalog {
    /// By product, oldest release first.
    passes: Vec<Pass>,
    by_old_version: HashMap<String, Vec<Address>>,
    by_new_version: HashMap<String, Vec<Address>>,
    introducing: HashMap<String, Vec<usize>>,
    abandoned_groups: Vec<String>,
}

impl Catalog {
    /// The built-in passes and `extra` ones, each given as a file's name and text.
    pub fn load(extra: &[(String, String)]) -> Result<Self, CatalogError> {
        let built_in = serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/migrations.json")));
        let built_in = built_in.map_err(|error| CatalogError {
            file: "migrations".into(),
            line: 1,
            message: error.to_string(),
        })?;
        extra.iter().try_fold(Self::index(built_in), |catalog, (file, text)| {
            catalog.with_file(file, text)
        })
    }

    fn index(mut passes: Vec<Pass>) -> Self {
        passes.sort_by(|a, b| (&a.product, a.release).cmp(&(&b.product, b.release)));
        let mut catalog = Self::default();
        for (number, pass) in passes.iter().enumerate() {
            for api in pass.introduced.keys() {
                catalog.introducing.entry(api.clone()).or_default().push(number);
            }
            for standing in [Standing::Removed, Standing::Deprecated, Standing::Superseded] {
                for (index, entry) in list(pass, standing).iter().enumerate() {
                    catalog
                        .by_old_version
                        .entry(entry.api.clone())
                        .or_default()
                        .push((number, standing, index));
                    if let Some(to) = &entry.to {
                        if group_of(to) != group_of(&entry.api) && entry.api.contains('/') {
                            catalog.abandoned_groups.push(group_of(&entry.api).to_owned());
                        }
                        catalog
                            .by_new_version
                            .entry(to.clone())
                            .or_default()
                            .push((number, standing, index));
                    }
                }
            }
        }
        let mut catalog = Self { passes, ..catalog };
        let introduced = catalog.passes.iter().flat_map(|pass| &pass.introduced);
        let lives_on = |group: &String| {
            introduced
                .clone()
                .any(|(api, kinds)| group_of(api) == group && kinds.iter().any(|kind| catalog.api(api, kind).is_none()))
        };
        let left: BTreeSet<&String> = catalog.abandoned_groups.iter().collect();
        catalog.abandoned_groups = left.into_iter().filter(|group| !lives_on(group)).cloned().collect();
        catalog
    }

    fn with_file(self, file: &str, text: &str) -> Result<Self, CatalogError> {
        let mistake = |line: usize, message: String| CatalogError {
            file: file.to_owned(),
            line,
            message,
        };
        let pass: Pass = serde_saphyr::from_str(text).map_err(|error| {
            let line = error.location().map_or(1, |location| location.line() as usize);
            mistake(line.max(1), error.without_snippet().to_string())
        })?;
        let (product, release) = (pass.product.clone(), pass.release);
        let mut passes = self.passes;
        passes.push(pass);
        let catalog = Self::index(passes);
        let added = catalog
            .passes
            .iter()
            .rfind(|pass| pass.product == product && pass.release == release);
        let own = catalog
            .apis()
            .filter(|api| added.is_some_and(|added| std::ptr::eq(added, api.pass)));
        let problem = own
            .into_iter()
            .find_map(|api| Some((api.entry.rule.clone(), catalog.problem(api)?)));
        match problem {
            Some((rule, problem)) => Err(mistake(
                text.lines()
                    .position(|line| line.contains(&rule))
                    .map_or(1, |line| line + 1),
                problem,
            )),
            None => Ok(catalog),
        }
    }

    /// What is wrong with an entry that its shape alone does not show.
    fn problem(&self, api: Api) -> Option<String> {
        let (entry, product) = (api.entry, &api.pass.product);
        let (group, name) = entry.rule.split_once('/').unwrap_or_default();
        if name.is_empty() || product != KUBERNETES && group != product {
            return Some(format!("the rule `{}` must be named `{product}/NAME`", entry.rule));
        }
        if entry.kinds.is_empty() {
            return Some(format!("`{}` names no kind", entry.rule));
        }
        if entry.to.is_none() && (!entry.rewrite.is_empty() || entry.to_kind.is_some()) {
            return Some(format!("`{}` has a rewrite but no `to`", entry.rule));
        }
        entry.kinds.iter().find_map(|kind| {
            if self
                .entries_of(&self.by_old_version, &entry.api)
                .filter(|other| other.has_kind(kind))
                .count()
                > 1
            {
                return Some(format!("{} {kind} already stands in another entry", entry.api));
            }
            let leads_back = self
                .successors(&entry.api, kind)
                .any(|(_, next)| next == (&entry.api, kind));
            leads_back.then(|| format!("following `to` from {} {kind} leads back to it", entry.api))
        })
    }

    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    pub fn kubernetes(&self) -> impl DoubleEndedIterator<Item = &Pass> {
        self.passes.iter().filter(|pass| pass.product == KUBERNETES)
    }

    /// The newest release of a product that a pass describes.
    pub fn newest(&self, product: &str) -> Option<Version> {
        self.passes
            .iter()
            .rfind(|pass| pass.product == product)
            .map(|pass| pass.release)
    }

    pub fn newest_kubernetes(&self) -> Version {
        self.newest(KUBERNETES).unwrap_or(OLDEST)
    }

    pub fn apis(&self) -> impl Iterator<Item = Api<'_>> {
        self.passes.iter().flat_map(|pass| {
            let lists = [Standing::Removed, Standing::Deprecated, Standing::Superseded].into_iter();
            lists.flat_map(move |standing| {
                list(pass, standing)
                    .iter()
                    .map(move |entry| Api { pass, entry, standing })
            })
        })
    }

    fn entries_of<'c>(
        &'c self,
        index: &'c HashMap<String, Vec<Address>>,
        api: &str,
    ) -> impl Iterator<Item = Api<'c>> + use<'c> {
        index.get(api).into_iter().flatten().map(|&(pass, standing, index)| {
            let pass = &self.passes[pass];
            Api {
                pass,
                entry: &list(pass, standing)[index],
                standing,
            }
        })
    }

    /// The entries of an old `apiVersion`, whatever their kinds.
    pub fn old_version<'c>(&'c self, api: &str) -> impl Iterator<Item = Api<'c>> + use<'c> {
        self.entries_of(&self.by_old_version, api)
    }

    pub fn api<'c>(&'c self, api: &str, kind: &str) -> Option<Api<'c>> {
        self.old_version(api).find(|entry| entry.has_kind(kind))
    }

    /// Whether some entry leads to this version.
    pub fn is_successor(&self, api: &str) -> bool {
        self.by_new_version.contains_key(api)
    }

    /// Whether fields change on the way to this version.
    pub fn is_rewritten_to(&self, api: &str) -> bool {
        self.entries_of(&self.by_new_version, api)
            .any(|earlier| !earlier.entry.rewrite.is_empty() || self.is_rewritten_to(&earlier.entry.api))
    }

    /// Whether every kind has left this group.
    pub fn is_abandoned_group(&self, group: &str) -> bool {
        self.abandoned_groups.iter().any(|own| own == group)
    }

    /// Each hop from a version onwards: the entry to apply, and the version and kind that it leads to.
    pub fn successors<'c: 'k, 'k>(
        &'c self,
        api: &'k str,
        kind: &'k str,
    ) -> impl Iterator<Item = (Api<'c>, (&'c str, &'k str))> {
        let hop =
            move |api: &str, kind: &'k str| self.api(api, kind).and_then(|entry| Some((entry, entry.next(kind)?)));
        // The bound keeps a cycle in a file that is still being checked from hanging.
        std::iter::successors(hop(api, kind), move |(_, (api, kind))| hop(api, kind)).take(32)
    }

    /// The entries that lead to this version and kind, however many hops away, oldest first.
    pub fn predecessors<'c>(&'c self, api: &str, kind: &str) -> Vec<Api<'c>> {
        let mut found = Vec::new();
        for earlier in self.entries_of(&self.by_new_version, api) {
            if earlier.entry.to_kind.is_none() && earlier.has_kind(kind) {
                found.extend(self.predecessors(&earlier.entry.api, kind));
                found.push(earlier);
            }
        }
        found
    }

    /// The pass that first serves a version: of one kind, or of any.
    pub fn introduction(&self, api: &str, kind: Option<&str>) -> Option<&Pass> {
        let mut passes = self.introducing.get(api)?.iter().map(|pass| &self.passes[*pass]);
        passes.find(|pass| kind.is_none_or(|kind| pass.introduced[api].iter().any(|own| own == kind)))
    }

    /// Whether `release` of the product that owns this version serves the kind. True for one that no pass knows.
    pub fn serves(&self, api: &str, kind: &str, release: Version) -> bool {
        self.introduction(api, Some(kind))
            .is_none_or(|pass| pass.release <= release.max(self.floor(pass)))
            && self
                .api(api, kind)
                .and_then(|entry| entry.removed())
                .is_none_or(|removed| release < removed)
    }

    /// The oldest Kubernetes pass lists all that was there by then, so it dates nothing.
    fn floor(&self, pass: &Pass) -> Version {
        if pass.product == KUBERNETES {
            OLDEST
        } else {
            Version { major: 0, minor: 0 }
        }
    }

    /// Whether Kubernetes `release` serves a version, of one kind or of any, with nothing switched on.
    /// `None` if the version is not built in.
    pub fn kubernetes_serves_by_default(&self, api: &str, kind: Option<&str>, release: Version) -> Option<bool> {
        let introduced = self
            .introducing
            .get(api)
            .into_iter()
            .flatten()
            .map(|pass| &self.passes[*pass]);
        let kinds: Vec<&String> = introduced
            .filter(|pass| pass.product == KUBERNETES)
            .flat_map(|pass| &pass.introduced[api])
            .collect();
        let known = !kinds.is_empty() || self.old_version(api).any(|old| old.pass.product == KUBERNETES);
        // Alpha versions are off, and so are the beta ones born from 1.24, but for those of APIs that were beta already.
        let is_young = |kind: &str| {
            self.introduction(api, Some(kind))
                .is_some_and(|pass| pass.release >= Version::kubernetes(24))
        };
        let is_off = |kind: &str| {
            api.contains("alpha") || api.contains("beta") && is_young(kind) && !api.starts_with("flowcontrol.")
        };
        known.then(|| {
            kinds
                .iter()
                .any(|own| kind.is_none_or(|kind| kind == *own) && self.serves(api, own, release) && !is_off(own))
        })
    }
}

fn list(pass: &Pass, standing: Standing) -> &[ApiEntry] {
    match standing {
        Standing::Removed => &pass.removed,
        Standing::Deprecated => &pass.deprecated,
        Standing::Superseded => &pass.superseded,
    }
}

/// The group of an `apiVersion`; empty for the core group.
pub fn group_of(api: &str) -> &str {
    api.rsplit_once('/').map_or("", |(group, _)| group)
}

/// The version of an `apiVersion`, without its group.
pub fn version_of(api: &str) -> &str {
    api.rsplit('/').next().unwrap_or(api)
}

#[cfg(test)]
mod tests;
