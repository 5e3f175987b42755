//! Each feature gate's history, gathered from the passes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::version::Version;
use super::{Catalog, GateState, Stage};

/// Whose gates: the five components share one set, and kubeadm has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateSet {
    Components,
    Kubeadm,
}

type Changes = BTreeMap<String, GateState>;

/// The `gates` of the built-in passes, which the build keeps apart.
static BUILT_IN: LazyLock<Vec<(Version, Changes)>> =
    LazyLock::new(|| serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/gates.json"))).unwrap_or_default());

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
        let mut states = self
            .until(version)
            .rev()
            .filter(|(_, state)| state.stage != Stage::Removed)
            .peekable();
        let default = states.peek()?.1.default;
        states
            .take_while(|(_, state)| state.default == default)
            .last()
            .map(|(release, _)| (default, release))
    }

    /// The first release of the unbroken run in which the gate is locked, up to `version`.
    pub fn locked_since(&self, version: Version) -> Option<Version> {
        let states = self
            .until(version)
            .rev()
            .filter(|(_, state)| state.stage != Stage::Removed);
        states
            .take_while(|(_, state)| state.locked)
            .last()
            .map(|(release, _)| release)
    }

    /// The gates that this one needs on `version`, each with the release that began to insist.
    pub fn needs(&self, version: Version) -> impl Iterator<Item = (Version, &'c str)> {
        self.until(version)
            .flat_map(|(release, state)| state.needs.iter().map(move |needed| (release, needed.as_str())))
    }
}

impl Catalog {
    fn gate_changes(&self, set: GateSet) -> impl Iterator<Item = (Version, &Changes)> {
        let built_in = if set == GateSet::Components { &BUILT_IN[..] } else { &[] };
        let in_passes = self.kubernetes().map(move |pass| {
            (
                pass.release,
                if set == GateSet::Kubeadm {
                    &pass.kubeadm_gates
                } else {
                    &pass.gates
                },
            )
        });
        built_in
            .iter()
            .map(|(release, changes)| (*release, changes))
            .chain(in_passes)
    }

    pub fn gate(&self, set: GateSet, name: &str) -> GateHistory<'_> {
        let mut history: Vec<_> = self
            .gate_changes(set)
            .filter_map(|(release, changes)| Some((release, changes.get(name)?)))
            .collect();
        history.sort_by_key(|(release, _)| *release);
        GateHistory(history)
    }

    /// The gates that, at some time, need `name`.
    pub fn gates_needing(&self, name: &str) -> BTreeSet<&str> {
        let states = self.gate_changes(GateSet::Components).flat_map(|(_, changes)| changes);
        states
            .filter(|(_, state)| state.needs.iter().any(|needed| needed == name))
            .map(|(gate, _)| gate.as_str())
            .collect()
    }

    /// The gates that are on by default in `release` and were not in the one before.
    pub fn gates_turned_on(&self, release: Version) -> Vec<&str> {
        let changed = self
            .gate_changes(GateSet::Components)
            .filter(|(own, _)| *own == release)
            .flat_map(|(_, changes)| changes.keys());
        let turned_on = |name: &&str| self.gate(GateSet::Components, name).default_on(release) == Some((true, release));
        changed.map(String::as_str).filter(turned_on).collect()
    }
}
