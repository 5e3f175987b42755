//! Finds each object of each build again in the edited tree.

use hashbrown::{HashMap, HashSet};

use super::model::{BuiltObject, LayerId, Model, Resource, ResourceId};
use crate::diagnostic::Position;
use crate::units::edited::Edited;

/// One object in the build of one layer.
#[derive(Clone, Copy)]
pub struct Pair<'p> {
    pub layer: LayerId,
    pub old: &'p BuiltObject,
    pub new: &'p BuiltObject,
}

pub fn start_afterwards(edited: &Edited, Position { file, offset }: Position) -> Option<Position> {
    let document = edited.store[file].document_at(edited.offset_after(file, offset))?;
    Some(Position {
        file,
        offset: document.span.start,
    })
}

/// Each object that is there before and after, once for each way in which it is built. `documents` has the new
/// start of each old resource's document.
pub fn pairs<'m>(before: &'m Model, after: &'m Model, documents: &[Option<Position>]) -> Vec<Pair<'m>> {
    let place = |resource: &Resource| (Some(resource.spot.document), resource.number);
    let successors: HashMap<_, ResourceId> = after.resources.iter().map(place).zip((0..).map(ResourceId)).collect();
    let built_on = before.objects().filter(|(_, built)| !built.steps.is_empty());
    let built_on: HashSet<ResourceId> = built_on.map(|(_, built)| built.resource).collect();
    let mut seen = HashSet::new();
    let mut pairs = Vec::new();
    for layer in before.layer_ids() {
        // A base can come into one build several times, and does so in the same order afterwards.
        let mut waiting: HashMap<ResourceId, Vec<&BuiltObject>> = HashMap::new();
        for new in after.build_of(layer).iter().rev() {
            waiting.entry(new.resource).or_default().push(new);
        }
        for old in before.build_of(layer) {
            let successor = successors.get(&(documents[old.resource.0], before[old.resource].number));
            let Some(new) = successor.and_then(|resource| waiting.get_mut(resource)?.pop()) else {
                continue;
            };
            let has_steps = !old.steps.is_empty() || !new.steps.is_empty();
            // The gate has not asked a document that some build changes to be complete.
            let is_final = !before.inner_layers.contains(&layer);
            let needs_gate = is_final && built_on.contains(&old.resource);
            if (has_steps || needs_gate) && seen.insert((old.resource, &old.steps, &new.steps, is_final)) {
                pairs.push(Pair { layer, old, new });
            }
        }
    }
    pairs
}
