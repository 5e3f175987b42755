//! What the passes say of the components' flags.

use std::sync::LazyLock;

use super::index::Catalog;
use super::pass::{Component, Dated, Flag, FlagValue, Pass};
use super::version::Version;

/// The `flags`, `flag-values` and `unregistered` of the built-in passes, which the build keeps apart because most runs
/// meet no component.
static BUILT_IN: LazyLock<Vec<Pass>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/arguments.json"))).unwrap_or_default()
});

impl Catalog {
    fn of_arguments<'c, T: 'c>(&'c self, list: fn(&Pass) -> &Vec<T>) -> impl Iterator<Item = Dated<&'c T>> {
        BUILT_IN.iter().chain(self.kubernetes()).flat_map(move |pass| {
            let release = pass.release;
            list(pass).iter().map(move |entry| Dated { release, entry })
        })
    }

    pub fn removed_flags(&self) -> impl Iterator<Item = Dated<&Flag>> {
        self.of_arguments(|pass| &pass.flags)
    }

    pub fn flag_removal(&self, component: Component, name: &str) -> Option<Dated<&Flag>> {
        self.removed_flags()
            .filter(|flag| flag.entry.components.contains(&component) && flag.entry.names.iter().any(|own| own == name))
            .min_by_key(|flag| flag.release)
    }

    /// The entries on the values of one flag.
    pub fn flag_values(&self, component: Component, name: &str) -> impl Iterator<Item = Dated<&FlagValue>> {
        self.of_arguments(|pass| &pass.flag_values).filter(move |lost| {
            lost.entry.components.contains(&component) && lost.entry.names.iter().any(|own| own == name)
        })
    }

    /// The release from which the API server no longer knows a version, not even to switch it off.
    pub fn unregistered_in(&self, api: &str) -> Option<Version> {
        let mut versions = self.of_arguments(|pass| &pass.unregistered);
        Some(versions.find(|version| version.entry == api)?.release)
    }
}
