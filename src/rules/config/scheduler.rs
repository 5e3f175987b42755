//! The plugins of a KubeSchedulerConfiguration, from one version to the next.

use serde_json::json;

use crate::catalog::{FieldPath, version_of};
use crate::rules::api::rewrite::{Attempt, Rewrite, blocked};
use crate::syntax::yaml::{Id, Place, Tree};

const FIT: &str = "NodeResourcesFit";
/// Score plugins of v1beta1 that became strategies of NodeResourcesFit.
const STRATEGIES: [(&str, &str); 3] = [
    ("NodeResourcesLeastAllocated", "LeastAllocated"),
    ("NodeResourcesMostAllocated", "MostAllocated"),
    ("RequestedToCapacityRatio", "RequestedToCapacityRatio"),
];

pub fn rewrite(rw: &mut Rewrite) -> Attempt {
    match version_of(rw.api) {
        _ if rw.finishing => Ok(()),
        "v1beta1" => {
            refuse_enabled(
                rw,
                &["NodeLabel", "ServiceAffinity", "NodePreferAvoidPods"],
                "has no successor; use node or pod affinity, or taints",
            )?;
            rw.each("profiles[]")?
                .into_iter()
                .try_for_each(|profile| scoring_strategy(rw, profile))
        }
        "v1beta2" => old_weights(rw),
        _ => refuse_enabled(rw, &["SelectorSpread"], "is gone; PodTopologySpread is the nearest"),
    }
}

fn refuse_enabled(rw: &mut Rewrite, gone: &[&str], fate: &str) -> Attempt {
    let names = rw.each("profiles[].plugins.*.enabled[].name")?;
    let found = names
        .into_iter()
        .find_map(|name| rw.tree.str(name).filter(|name| gone.contains(name)));
    found.map_or(Ok(()), |name| blocked(format!("The plugin {name} {fate}.")))
}

fn named(tree: &Tree, from: Id, list: &str, name: &str) -> Option<Id> {
    tree.items_at(from, list)
        .into_iter()
        .find(|item| tree.str_at(*item, "name") == Some(name))
}

fn is_disabled(tree: &Tree, profile: Id, name: &str) -> bool {
    [name, "*"]
        .iter()
        .any(|name| named(tree, profile, "plugins.score.disabled", name).is_some())
}

/// One plugin with one strategy now does what any number of the old three did.
fn scoring_strategy(rw: &mut Rewrite, profile: Id) -> Attempt {
    let tree = &*rw.tree;
    let enabled = |name| named(tree, profile, "plugins.score.enabled", name);
    let is_active = |name| enabled(name).is_some() || name == STRATEGIES[0].0 && !is_disabled(tree, profile, name);
    let active: Vec<_> = STRATEGIES.into_iter().filter(|(name, _)| is_active(name)).collect();
    let disabled_default = named(tree, profile, "plugins.score.disabled", STRATEGIES[0].0);
    let (name, strategy) = match active[..] {
        [] => {
            disabled_default
                .into_iter()
                .for_each(|entry| rw.tree.set(entry, "name", &json!(FIT), Place::End));
            return Ok(());
        }
        [only] => only,
        _ => {
            return blocked(
                "A profile scores with more than one of the resource plugins, and NodeResourcesFit takes one strategy; choose it.",
            );
        }
    };
    let (entry, config) = (enabled(name), named(tree, profile, "pluginConfig", name));
    if config.is_some() && named(tree, profile, "pluginConfig", FIT).is_some() {
        return blocked(format!(
            "The arguments of {name} must be merged into those of {FIT}, as its `scoringStrategy`."
        ));
    }
    let fit_config = config.or(named(tree, profile, "pluginConfig", FIT));
    [entry, disabled_default, config]
        .into_iter()
        .flatten()
        .for_each(|item| rw.tree.set(item, "name", &json!(FIT), Place::End));
    if let Some(args) = config.and_then(|config| rw.tree.get(config, "args")) {
        rw.relocate(args, &["resources"], &["scoringStrategy", "resources"])?;
        rw.relocate(
            args,
            &["shape"],
            &["scoringStrategy", "requestedToCapacityRatio", "shape"],
        )?;
        if rw.tree.get(args, "kind").is_some() {
            rw.tree.set(args, "kind", &json!("NodeResourcesFitArgs"), Place::End);
        }
    }
    match fit_config {
        Some(own) if config.is_some() || name != STRATEGIES[0].0 => rw.default(
            own,
            &["args", "scoringStrategy", "type"],
            &json!(strategy),
            Place::Index(1),
        ),
        None if name != STRATEGIES[0].0 => append(
            rw,
            profile,
            &["pluginConfig"],
            &json!({"name": FIT, "args": {"scoringStrategy": {"type": strategy}}}),
        ),
        _ => Ok(()),
    }
}

fn append(rw: &mut Rewrite, map: Id, keys: &[&str], item: &serde_json::Value) -> Attempt {
    rw.default(map, keys, &json!([]), Place::End)?;
    for list in rw.select(map, &FieldPath::of(&keys.join(".")).0)? {
        let value = rw.tree.build(item);
        let slot = rw.tree.new_item(value);
        rw.tree.insert(list, slot, Place::End);
    }
    Ok(())
}

/// v1beta3 raised the default weights of three score plugins.
fn old_weights(rw: &mut Rewrite) -> Attempt {
    if rw.each("profiles[]")?.is_empty() {
        append(
            rw,
            rw.object,
            &["profiles"],
            &json!({"schedulerName": "default-scheduler"}),
        )?;
    }
    for profile in rw.each("profiles[]")? {
        for name in ["InterPodAffinity", "NodeAffinity", "TaintToleration"] {
            if named(rw.tree, profile, "plugins.score.enabled", name).is_none() && !is_disabled(rw.tree, profile, name)
            {
                append(
                    rw,
                    profile,
                    &["plugins", "score", "enabled"],
                    &json!({"name": name, "weight": 1}),
                )?;
            }
        }
    }
    rw.note("The old default weights of the score plugins are written out.");
    Ok(())
}
