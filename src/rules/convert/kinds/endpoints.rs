//! Endpoints become the EndpointSlices that the cluster's mirroring controller makes of them.

use std::net::IpAddr;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::diagnostic::Operation;
use crate::rules::convert::attempt::{Attempt, Blocked, blocked};
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::syntax::yaml::Place;

pub static REWRITE: KindRewrite = KindRewrite {
    convert,
    signs: &[],
    new_fields: &[],
    lists: &[],
};

const SERVICE_NAME: &str = "kubernetes.io/service-name";
const SKIP_MIRROR: &str = "endpointslice.kubernetes.io/skip-mirror";
const LEADER: &str = "control-plane.alpha.kubernetes.io/leader";
/// The server refuses a slice with more.
const MAX_ENDPOINTS: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Subset {
    addresses: Option<Vec<Address>>,
    not_ready_addresses: Option<Vec<Address>>,
    ports: Option<Vec<Map<String, Value>>>,
}

#[derive(Deserialize)]
struct Address {
    ip: IpAddr,
    /// `hostname`, `nodeName` and `targetRef`, which an endpoint has too.
    #[serde(flatten)]
    rest: Map<String, Value>,
}

/// A slice has one set of ports and one family of addresses.
struct Slice {
    address_type: &'static str,
    ports: Vec<Map<String, Value>>,
    endpoints: Vec<Value>,
}

fn convert(rewrite: &mut Rewrite) -> Attempt {
    let object = rewrite.object;
    let is_whole = !rewrite.scope.shape.is_patch() && rewrite.template.is_none();
    let Some(data) = rewrite.tree.data(object).filter(|_| is_whole) else {
        return blocked("Its addresses are not all in sight, so it must be changed by hand.");
    };
    let metadata = &data["metadata"];
    if metadata["labels"][SKIP_MIRROR] == "true" || !metadata["annotations"][LEADER].is_null() {
        return blocked("The cluster makes no slices of it, so it serves some other reader.");
    }
    let slices = slices(&data["subsets"])?;
    let (Some(name), Some((first, others))) = (metadata["name"].as_str(), slices.split_first()) else {
        return blocked("It names no address, so whatever fills it must be changed.");
    };
    let tree = &mut *rewrite.tree;
    if !others.is_empty() && (object != tree.root() || tree.is_flow(object)) {
        return blocked("It takes several slices, and only one object can stand here.");
    }
    let metadata = tree.ensure_map(object, "metadata", Place::End);
    let Some(labels) = metadata.and_then(|metadata| tree.ensure_map(metadata, "labels", Place::End)) else {
        return blocked("Its labels are not a map.");
    };
    tree.set(labels, SERVICE_NAME, &json!(name), Place::End);
    tree.set(object, "apiVersion", &json!("discovery.k8s.io/v1"), Place::End);
    tree.set(object, "kind", &json!("EndpointSlice"), Place::End);
    for (key, value) in first.fields() {
        tree.set(object, key, &value, Place::Before("subsets"));
    }
    tree.take(object, "subsets");

    let model = tree.data(object).unwrap_or_default();
    for (number, slice) in (2..).zip(others) {
        let mut document = model.clone();
        document["metadata"]["name"] = json!(format!("{name}-{number}"));
        for (key, value) in slice.fields() {
            document[key] = value;
        }
        rewrite.proposal.operations.push(Operation::CreateDocument(document));
    }
    Ok(())
}

fn slices(subsets: &Value) -> Attempt<Vec<Slice>> {
    let subsets = Option::<Vec<Subset>>::deserialize(subsets)
        .map_err(|_| Blocked("Its `subsets` are not lists of IP addresses and ports.".to_owned()))?;
    let mut slices: Vec<Slice> = Vec::new();
    for subset in subsets.unwrap_or_default() {
        let ports = subset.ports.unwrap_or_default();
        for (addresses, is_ready) in [(subset.addresses, true), (subset.not_ready_addresses, false)] {
            for address in addresses.unwrap_or_default() {
                add(&mut slices, &ports, address, is_ready);
            }
        }
    }
    Ok(slices)
}

fn add(slices: &mut Vec<Slice>, ports: &[Map<String, Value>], address: Address, is_ready: bool) {
    let ip = address.ip.to_canonical();
    let address_type = if ip.is_ipv4() { "IPv4" } else { "IPv6" };
    let mut endpoint = Map::new();
    endpoint.insert("addresses".to_owned(), json!([ip]));
    endpoint.insert("conditions".to_owned(), json!({"ready": is_ready}));
    endpoint.extend(address.rest);
    let has_room = |slice: &&mut Slice| {
        slice.address_type == address_type && slice.ports == ports && slice.endpoints.len() < MAX_ENDPOINTS
    };
    match slices.iter_mut().find(has_room) {
        Some(slice) => slice.endpoints.push(endpoint.into()),
        None => slices.push(Slice {
            address_type,
            ports: ports.to_vec(),
            endpoints: vec![endpoint.into()],
        }),
    }
}

impl Slice {
    fn fields(&self) -> [(&'static str, Value); 3] {
        [
            ("addressType", json!(self.address_type)),
            ("ports", json!(self.ports)),
            ("endpoints", json!(self.endpoints)),
        ]
    }
}
