//! What a running API server serves.

use hashbrown::{HashMap, HashSet};

use super::api_version::group_of;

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
