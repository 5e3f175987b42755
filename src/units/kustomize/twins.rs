//! Objects of one build that only their versions tell apart. On the same version, kustomize refuses the build.

use hashbrown::{HashMap, HashSet};

use super::model::{BuildStep, BuiltObject, LayerId, Model, ResourceId};
use crate::syntax::yaml;
use crate::units::store::Store;

/// The kinds that the files of a tree name in more than one version.
pub fn mixed_kinds(store: &Store) -> HashSet<&str> {
    let mut first_versions = HashMap::new();
    let mut mixed = HashSet::new();
    for document in store.files().flat_map(|file| store[file].documents()) {
        let [kind, api] = ["kind", "apiVersion"].map(|key| yaml::plain_value(document.text(), key));
        if let Some((kind, api)) = kind.zip(api)
            && *first_versions.entry(kind).or_insert(api) != api
        {
            mixed.insert(kind);
        }
    }
    mixed
}

/// An object's kind and name at the end of a build, and its version after its move.
#[derive(PartialEq, Eq, Hash)]
struct Name<'n> {
    api: &'n str,
    kind: &'n str,
    name: String,
    namespace: Option<&'n str>,
}

/// `None` if something other than a prefix or a suffix renames it.
fn name_of<'n>(model: &'n Model, built: &BuiltObject, api: &'n str) -> Option<Name<'n>> {
    let resource = &model[built.resource];
    let mut name = Name {
        api,
        kind: &resource.object.kind,
        name: resource.object.name.clone()?,
        namespace: resource.data["metadata"]["namespace"].as_str(),
    };
    for step in &built.steps {
        if let BuildStep::Transform(layer) = step {
            let layer = &model[*layer];
            name.name = format!("{}{}{}", layer.prefix, name.name, layer.suffix);
            name.namespace = layer.namespace.as_deref().or(name.namespace);
        }
    }
    let is_followed = built.followers().all(|id| {
        let follower = &model[id].follower;
        !follower.may_rename() && !follower.deletes()
    });
    is_followed.then_some(name)
}

/// Each resource that has a twin, and a layer that builds both. `destinations` has the new version of those that move.
pub fn twins(model: &Model, destinations: &HashMap<ResourceId, String>) -> HashMap<ResourceId, LayerId> {
    let mut twins = HashMap::new();
    let kinds: HashSet<&str> = destinations.keys().map(|id| model[*id].object.kind.as_str()).collect();
    for layer in model.layer_ids().filter(|layer| model[*layer].root.is_some()) {
        let mut firsts = HashMap::new();
        for built in model.build_of(layer) {
            let object = &model[built.resource].object;
            let api = destinations.get(&built.resource).unwrap_or(&object.api);
            if kinds.contains(object.kind.as_str())
                && let Some(name) = name_of(model, built, api)
            {
                let first = *firsts.entry(name).or_insert(built.resource);
                if model[first].object.api != object.api {
                    twins.extend([(first, layer), (built.resource, layer)]);
                }
            }
        }
    }
    twins
}
