//! What a server is, and what it serves.

use hashbrown::HashMap;
use http::StatusCode;
use serde_json::Value;

use super::client::{Cluster, collection_path, percent_encoded, version_path};
use super::error::ClusterError;
use crate::catalog::Discovery;
use crate::catalog::Version;

pub struct ServerInfo {
    pub version: Option<Version>,
    pub served: Discovery,
    pub resources: ApiResources,
}

/// Where the objects of each API version and kind are found.
#[derive(Default)]
pub struct ApiResources(HashMap<(String, String), ApiResource>);

pub struct ObjectReference<'o> {
    pub api: &'o str,
    pub kind: &'o str,
    /// Unused if the kind has no namespaces.
    pub namespace: &'o str,
    pub name: &'o str,
}

struct ApiResource {
    name: String,
    is_namespaced: bool,
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn discover(cluster: &Cluster) -> Result<ServerInfo, ClusterError> {
    let about = cluster.get("/version")?;
    let mut server = ServerInfo {
        version: about["gitVersion"].as_str().and_then(|version| version.parse().ok()),
        served: Discovery::default(),
        resources: ApiResources::default(),
    };
    let groups = cluster.get("/apis")?;
    let mut apis = vec!["v1"];
    for group in items(&groups["groups"]) {
        for version in items(&group["versions"]) {
            apis.extend(version["groupVersion"].as_str());
        }
    }
    let paths = apis.iter().map(|api| version_path(api)).collect();
    for (api, answer) in apis.into_iter().zip(cluster.get_all(paths)) {
        match answer {
            Some(answer) => server.add_resources(api, items(&answer["resources"])),
            None => {
                server.served.unanswered.insert(api.to_owned());
            }
        }
    }
    Ok(server)
}

impl ServerInfo {
    fn add_resources(&mut self, api: &str, resources: &[Value]) {
        for resource in resources {
            let (Some(name), Some(kind)) = (resource["name"].as_str(), resource["kind"].as_str()) else {
                continue;
            };
            let is_subresource = name.contains('/');
            if is_subresource {
                continue;
            }
            self.served.add(api, kind);
            let resource = ApiResource {
                name: name.to_owned(),
                is_namespaced: resource["namespaced"] == true,
            };
            self.resources.0.insert((api.to_owned(), kind.to_owned()), resource);
        }
    }
}

impl ApiResources {
    /// Whether an object is in the cluster, and not being deleted.
    pub fn exists(&self, cluster: &Cluster, object: &ObjectReference) -> Result<bool, ClusterError> {
        let Some(resource) = self.0.get(&(object.api.to_owned(), object.kind.to_owned())) else {
            return Ok(false);
        };
        let namespace = resource.is_namespaced.then_some(object.namespace);
        let collection = collection_path(object.api, &resource.name, namespace);
        match cluster.get(&format!("{collection}/{}", percent_encoded(object.name))) {
            Ok(live) => Ok(live["metadata"]["deletionTimestamp"].is_null()),
            Err(error) if error.has_status(StatusCode::NOT_FOUND) => Ok(false),
            Err(error) => Err(error),
        }
    }
}
