//! Each feature gate's history, gathered from the passes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::pass::{Dated, GateState, Pass, Stage};
use super::version::Version;

/// Whose gates: the five components share one set, and kubeadm has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateSet {
    Components,
    Kubeadm,
}

/// The new state of each gate that one release changed.
type GateChanges = BTreeMap<String, GateState>;

/// The `gates` of the built-in passes, which the build keeps apart because most runs meet no gate.
static BUILT_IN: LazyLock<Vec<(Version, GateChanges)>> =
    LazyLock::new(|| serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/gates.json"))).unwrap_or_default());

impl GateSet {
    /// The built-in changes to this set, then those of `passes`.
    pub(super) fn changes<'c>(
        self,
        passes: impl Iterator<Item = &'c Pass>,
    ) -> impl Iterator<Item = Dated<&'c GateChanges>> {
        let built_in = match self {
            Self::Components => BUILT_IN.as_slice(),
            Self::Kubeadm => &[],
        };
        let built_in = built_in.iter().map(|(release, entry)| Dated {
            release: *release,
            entry,
        });
        built_in.chain(passes.map(move |pass| Dated {
            release: pass.release,
            entry: match self {
                Self::Components => &pass.gates,
                Self::Kubeadm => &pass.kubeadm_gates,
            },
        }))
    }
}

/// What a release does when a gate is not set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GateDefault {
    pub is_on: bool,
    /// The first release that did the same.
    pub since: Version,
}

/// Every change to one gate, oldest first.
pub struct GateHistory<'c>(Vec<Dated<&'c GateState>>);

impl<'c> GateHistory<'c> {
    pub(super) fn gather(changes: impl Iterator<Item = Dated<&'c GateChanges>>, name: &str) -> Self {
        let mut history = Vec::new();
        for Dated { release, entry } in changes {
            if let Some(entry) = entry.get(name) {
                history.push(Dated { release, entry });
            }
        }
        history.sort_by_key(|state| state.release);
        Self(history)
    }

    pub fn introduced(&self) -> Option<Version> {
        self.0.first().map(|state| state.release)
    }

    fn until(&self, version: Version) -> impl DoubleEndedIterator<Item = Dated<&'c GateState>> {
        self.0.iter().copied().filter(move |state| state.release <= version)
    }

    /// The states in which the gate could be set, going back from `version`.
    fn back_from(&self, version: Version) -> impl Iterator<Item = Dated<&'c GateState>> {
        self.until(version)
            .rev()
            .filter(|state| state.entry.stage != Stage::Removed)
    }

    /// The gate's state on `version`, and the release that brought it.
    pub fn on(&self, version: Version) -> Option<Dated<&'c GateState>> {
        self.until(version).next_back()
    }

    pub fn default_on(&self, version: Version) -> Option<GateDefault> {
        if let Some(since) = self.on(version)?.entry.on_from.filter(|since| *since <= version) {
            return Some(GateDefault { is_on: true, since });
        }
        let is_on = self.back_from(version).next()?.entry.default;
        let alike = self.back_from(version).take_while(|state| state.entry.default == is_on);
        let since = alike.last()?.release;
        Some(GateDefault { is_on, since })
    }

    /// The first release of the unbroken run in which the gate is locked, up to `version`.
    pub fn locked_since(&self, version: Version) -> Option<Version> {
        let locked = self.back_from(version).take_while(|state| state.entry.locked);
        Some(locked.last()?.release)
    }

    /// The release from which neither `AllAlpha` nor `AllBeta` switches the gate, up to `version`.
    pub fn settled_since(&self, version: Version) -> Option<Version> {
        let is_settled = |state: &Dated<&GateState>| !matches!(state.entry.stage, Stage::Alpha | Stage::Beta);
        Some(self.until(version).rev().take_while(is_settled).last()?.release)
    }

    /// The gates that this one needs on `version`, each with the release that began to insist.
    pub fn needs(&self, version: Version) -> impl Iterator<Item = Dated<&'c str>> {
        self.until(version).flat_map(|Dated { release, entry }| {
            let names = entry.needs.iter().map(String::as_str);
            names.map(move |entry| Dated { release, entry })
        })
    }
}
