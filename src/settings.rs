//! What a run aims at and which fixes it may make.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::catalog::Version;
use crate::catalog::{Catalog, KUBERNETES, Pass, group_of};

/// The versions and kinds that a running API server lists.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Discovery {
    /// For each kind, its versions; within a group, the one that the server prefers first.
    served: HashMap<String, Vec<String>>,
    /// Versions whose kinds could not be listed, as when an aggregated API is down.
    pub unanswered: HashSet<String>,
}

impl Discovery {
    pub fn serves(&self, api: &str, kind: &str) -> bool {
        self.unanswered.contains(api)
            || self
                .served
                .get(kind)
                .is_some_and(|versions| versions.iter().any(|own| own == api))
    }

    pub fn add(&mut self, api: &str, kind: &str) {
        self.served.entry(kind.to_owned()).or_default().push(api.to_owned());
    }

    pub fn preferred(&self, group: &str, kind: &str) -> Option<&str> {
        self.served
            .get(kind)?
            .iter()
            .map(String::as_str)
            .find(|api| group_of(api) == group)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub target: Version,
    /// Whether someone chose the target, rather than leaving it at the newest.
    pub target_is_chosen: bool,
    pub from: Option<Version>,
    /// The target of each add-on that has one.
    pub addons: BTreeMap<String, Version>,
    pub deprecated: bool,
    pub unsafe_fixes: bool,
    /// Rule ids or groups; empty for all.
    pub select: Vec<String>,
    pub ignore: Vec<String>,
    /// For release records: the server that will read them.
    pub server: Option<Arc<Discovery>>,
}

/// Whether a rule id or a group's name covers `rule`.
pub fn covers(selector: &str, rule: &str) -> bool {
    rule.strip_prefix(selector)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Settings {
    pub fn new(target: Version) -> Self {
        Self {
            target,
            target_is_chosen: true,
            from: None,
            addons: BTreeMap::new(),
            deprecated: false,
            unsafe_fixes: false,
            select: Vec::new(),
            ignore: Vec::new(),
            server: None,
        }
    }

    pub fn selects(&self, rule: &str) -> bool {
        let covered = |selectors: &[String]| selectors.iter().any(|selector| covers(selector, rule));
        // Selecting some rules must not hide that a file could not be read for them.
        let always = rule == crate::finding::NOT_ANALYSED;
        (self.select.is_empty() || always || covered(&self.select)) && !covered(&self.ignore)
    }

    /// The target of the product that a pass belongs to.
    pub fn target_for(&self, pass: &Pass) -> Option<Version> {
        if pass.product == KUBERNETES {
            Some(self.target)
        } else {
            self.addons.get(&pass.product).copied()
        }
    }

    /// Whether an object of this version can be used on the target and, for a record, on the server too.
    pub fn serves(&self, catalog: &Catalog, pass: &Pass, api: &str, kind: &str) -> bool {
        self.server.as_ref().is_none_or(|server| server.serves(api, kind))
            && self
                .target_for(pass)
                .is_none_or(|target| catalog.serves(api, kind, target))
    }
}
