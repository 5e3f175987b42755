//! Each feature gate's history, gathered from the passes.

use std::collections::BTreeMap;

use super::{Catalog, GateState, Pass, Stage};
use crate::version::Version;

/// Whose gates: the five components share one set, and kubeadm has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateSet {
    Components,
    Kubeadm,
}

impl GateSet {
    fn of(self, pass: &Pass) -> &BTreeMap<String, GateState> {
        if self == Self::Kubeadm { &pass.kubeadm_gates } else { &pass.gates }
    }
}

/// Every change to one gate, oldest first.
pub struct GateHistory<'c>(Vec<(Version, &'c GateState)>);

impl<'c> GateHistory<'c> {
    pub fn introduced(&self) -> Option<Version> {
        self.0.first().map(|(release, _)| *release)
    }

    fn until(&self, version: Version) -> impl DoubleEndedIterator<Item = (Version, &'c GateState)> {
        self.0.iter().copied().filter(move |(release, _)| *release <= version)
    }

    /// The gate's state on `version`, and the release that brought it.
    pub fn on(&self, version: Version) -> Option<(Version, &'c GateState)> {
        self.until(version).next_back()
    }

    /// What `version` does when the gate is not set, and the first release that did the same.
    pub fn default_on(&self, version: Version) -> Option<(bool, Version)> {
        let mut states = self.until(version).rev().filter(|(_, state)| state.stage != Stage::Removed).peekable();
        let default = states.peek()?.1.default;
        states.take_while(|(_, state)| state.default == default).last().map(|(release, _)| (default, release))
    }

    /// The first release of the unbroken run in which the gate is locked, up to `version`.
    pub fn locked_since(&self, version: Version) -> Option<Version> {
        let states = self.until(version).rev().filter(|(_, state)| state.stage != Stage::Removed);
        states.take_while(|(_, state)| state.locked).last().map(|(release, _)| release)
    }

    /// The gates that this one needs on `version`, each with the release that began to insist.
    pub fn needs(&self, version: Version) -> impl Iterator<Item = (Version, &'c str)> {
        self.until(version)
            .flat_map(|(release, state)| state.needs.iter().map(move |needed| (release, needed.as_str())))
    }
}

impl Catalog {
    pub fn gate(&self, set: GateSet, name: &str) -> GateHistory<'_> {
        GateHistory(self.kubernetes().filter_map(|pass| Some((pass.release, set.of(pass).get(name)?))).collect())
    }

    /// The gates that, at some time, need `name`.
    pub fn gates_needing(&self, name: &str) -> Vec<&str> {
        let states = self.kubernetes().flat_map(|pass| &pass.gates);
        let mut names: Vec<&str> = states
            .filter(|(_, state)| state.needs.iter().any(|needed| needed == name))
            .map(|(gate, _)| gate.as_str())
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The gates that are on by default in `release` and were not in the one before.
    pub fn gates_turned_on(&self, release: Version) -> Vec<&str> {
        let changed = self.kubernetes().filter(|pass| pass.release == release).flat_map(|pass| pass.gates.keys());
        let turned_on = |name: &&str| self.gate(GateSet::Components, name).default_on(release) == Some((true, release));
        changed.map(String::as_str).filter(turned_on).collect()
    }
}
