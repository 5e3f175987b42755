//! Reads and writes the Secrets and ConfigMaps that hold Helm's records.

use std::collections::BTreeMap;

use serde_json::Value;

use super::client::{Cluster, collection_path, percent_encoded};
use super::error::ClusterError;
use crate::release::stored::{Driver, Release, ReleaseId, Stored};

/// Records can be a MiB each, and a page is held whole.
const PAGE_SIZE: usize = 50;
const NAME_PREFIX: &str = "sh.helm.release.v1.";

/// The releases of one driver, a page's worth at a time. It ends after an error.
pub struct ReleasePages<'c> {
    cluster: &'c Cluster,
    driver: Driver,
    /// The request, but for the token.
    path: String,
    /// What continues the list: empty at first, and `None` at its end.
    token: Option<String>,
    /// Releases that may have more revisions on the next page.
    incomplete: BTreeMap<ReleaseId, Vec<Stored>>,
}

/// The last object of a page.
struct ListPosition {
    namespace: String,
    name: String,
}

impl ListPosition {
    /// The list is in order of name, so a release is whole once the names have moved past its own.
    fn is_past(&self, release: &ReleaseId) -> bool {
        self.namespace != release.namespace || !self.name.starts_with(&format!("{NAME_PREFIX}{}.v", release.name))
    }
}

/// Without a namespace or a name, all are listed.
pub fn list<'c>(cluster: &'c Cluster, driver: Driver, namespace: Option<&str>, name: Option<&str>) -> ReleasePages<'c> {
    let collection = collection_path("v1", driver.resource(), namespace);
    let selector = match name {
        Some(name) => percent_encoded(&format!("owner=helm,name={name}")),
        None => percent_encoded("owner=helm"),
    };
    ReleasePages {
        cluster,
        driver,
        path: format!("{collection}?labelSelector={selector}&limit={PAGE_SIZE}"),
        token: Some(String::new()),
        incomplete: BTreeMap::new(),
    }
}

impl Iterator for ReleasePages<'_> {
    type Item = Result<Vec<Release>, ClusterError>;

    fn next(&mut self) -> Option<Self::Item> {
        let token = self.token.take()?;
        Some(self.read_page(&token))
    }
}

impl ReleasePages<'_> {
    fn read_page(&mut self, token: &str) -> Result<Vec<Release>, ClusterError> {
        let mut page = self
            .cluster
            .get(&format!("{}&continue={}", self.path, percent_encoded(token)))?;
        let next_token = page["metadata"]["continue"].as_str();
        self.token = next_token.filter(|token| !token.is_empty()).map(str::to_owned);
        let position = match page.get_mut("items").map(Value::take) {
            Some(Value::Array(objects)) => self.add(objects),
            _ => None,
        };
        let is_last_page = self.token.is_none();
        let is_whole = |id: &ReleaseId| is_last_page || position.as_ref().is_some_and(|position| position.is_past(id));
        let mut releases = Vec::new();
        for (id, mut revisions) in self.incomplete.extract_if(.., |id, _| is_whole(id)) {
            revisions.sort_by_key(Stored::revision);
            releases.push(Release { id, revisions });
        }
        Ok(releases)
    }

    fn add(&mut self, objects: Vec<Value>) -> Option<ListPosition> {
        let driver = self.driver;
        let mut position = None;
        for mut object in objects.into_iter().filter(Value::is_object) {
            // The items of a list lack these, and a backup needs them.
            object["apiVersion"] = "v1".into();
            object["kind"] = driver.kind().into();
            let stored = Stored { driver, object };
            position = Some(ListPosition {
                namespace: stored.metadata("namespace").to_owned(),
                name: stored.metadata("name").to_owned(),
            });
            if stored.metadata("name").starts_with(NAME_PREFIX) {
                self.incomplete.entry(stored.release_id()).or_default().push(stored);
            }
        }
        position
    }
}

pub fn get(cluster: &Cluster, id: &ReleaseId) -> Result<Option<Release>, ClusterError> {
    let mut found = None;
    for page in list(cluster, id.driver, Some(&id.namespace), Some(&id.name)) {
        if let Some(release) = page?.pop() {
            found = Some(release);
        }
    }
    Ok(found)
}

/// Writes a record. It carries the `resourceVersion` that was read, so the server refuses it if Helm was faster.
pub fn replace(cluster: &Cluster, stored: &Stored) -> Result<Stored, ClusterError> {
    let driver = stored.driver;
    let collection = collection_path("v1", driver.resource(), Some(stored.metadata("namespace")));
    let path = format!("{collection}/{}", percent_encoded(stored.metadata("name")));
    let object = cluster.put(&path, &stored.object)?;
    Ok(Stored { driver, object })
}
