//! The `healthChecks` of Flux Kustomizations that nobody asked about, which name an object that moves.

use hashbrown::{HashMap, HashSet};

use super::layer::Spot;
use super::model::{Model, Resource};
use super::moves::Moves;
use crate::diagnostic::Position;
use crate::rules::Object;
use crate::units::store::Store;

/// Each is where a version is named.
pub struct HealthCheck {
    pub entry: Position,
    pub object: Position,
}

pub fn drawn_in(store: &Store, model: &Model, moves: &Moves) -> Vec<HealthCheck> {
    let mut checks = Vec::new();
    for id in model.layer_ids() {
        let layer = &model[id];
        if layer.health_checks.is_empty() {
            continue;
        }
        let mut by_kind: HashMap<(&str, &str), Vec<&Resource>> = HashMap::new();
        for resource in model.build_of(id).iter().map(|built| &model[built.resource]) {
            let Object { api, kind, .. } = &resource.object;
            by_kind.entry((api, kind)).or_default().push(resource);
        }
        for (entry, named) in layer.health_checks.iter().filter_map(|spot| read(store, *spot)) {
            // A build may have put a prefix or a suffix around the name.
            let is_named = |resource: &&&Resource| {
                let names = named.name.as_deref().zip(resource.object.name.as_deref());
                names.is_some_and(|(wanted, own)| wanted.contains(own))
            };
            let of_kind = by_kind
                .get(&(named.api.as_str(), named.kind.as_str()))
                .into_iter()
                .flatten();
            checks.extend(of_kind.filter(is_named).map(|resource| HealthCheck {
                entry,
                object: resource.version,
            }));
        }
    }
    if !checks.is_empty() {
        let moving: HashSet<&Position> = moves.members().collect();
        checks.retain(|check| moving.contains(&check.object));
    }
    checks
}

fn read(store: &Store, spot: Spot) -> Option<(Position, Object)> {
    let tree = spot.tree(store)?;
    let named = Object::at(tree, spot.node)?;
    let version = Position {
        file: spot.file(),
        offset: spot.document.offset + named.version_span(tree).start,
    };
    Some((version, named))
}
