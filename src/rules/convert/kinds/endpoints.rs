//! Endpoints become the EndpointSlices that the cluster's mirroring controller makes of them.

use std::net::IpAddr;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::diagnostic::Operation;
use crate::rules::convert::attempt::{Attempt, Blocked, blocked};
use crate::rules::convert::kind_rewrite::KindRewrite;
use crate::rules::convert::rewrite::Rewrite;
use crate::syntax::yaml::{Id, Place, Tree};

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
const MAX_LABEL_LENGTH: usize = 63;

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
    if rewrite.scope.may_be_renamed {
        return blocked("A build renames its Service, and would not rename the label that ties a slice to that.");
    }
    if name.len() > MAX_LABEL_LENGTH {
        return blocked("Its name is too long to be a Service's.");
    }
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
    if others.is_empty()
        && !tree.has_aliases()
        && let [subset] = tree.items_at(object, "subsets")[..]
    {
        reuse_subset(tree, object, subset);
    }
    tree.take(object, "subsets");

    let model = tree.data(object).unwrap_or_default();
    for (number, slice) in (2..).zip(others) {
        let mut document = model.clone();
        // No Service has a dot in its name, so no other Service's slice has this one.
        document["metadata"]["name"] = json!(format!("{name}.{number}"));
        for (key, value) in slice.fields() {
            document[key] = value;
        }
        rewrite.proposal.operations.push(Operation::CreateDocument(document));
    }
    Ok(())
}

/// Moves the subset's own ports and addresses in place of the new ones, so that their comments go with them.
fn reuse_subset(tree: &mut Tree, slice: Id, subset: Id) {
    if let (Some(ports), Some(place)) = (tree.take(subset, "ports"), tree.index_of(slice, "ports"))
        && tree.is_list(tree.value(ports))
    {
        tree.take(slice, "ports");
        tree.insert(slice, ports, Place::Index(place));
    }
    let Some(endpoints) = tree.get(slice, "endpoints") else {
        return;
    };
    let lists = ["addresses", "notReadyAddresses"]
        .into_iter()
        .filter_map(|key| tree.get(subset, key));
    let items: Vec<Id> = lists.flat_map(|list| tree.slots(list).to_vec()).collect();
    for (item, endpoint) in items.iter().zip(tree.items(endpoints)) {
        let address = tree.value(*item);
        let (Some(ip), Some(new)) = (tree.slot(address, "ip"), tree.data(endpoint)) else {
            continue;
        };
        let addresses = tree.build(&new["addresses"]);
        tree.rename(ip, "addresses");
        tree.set_value(ip, addresses);
        tree.set(address, "conditions", &new["conditions"], Place::After("addresses"));
    }
    tree.set_slots(endpoints, items);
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
