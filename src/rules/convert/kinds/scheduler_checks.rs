//! What an old scheduler took and a new one refuses, or runs differently.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::catalog::parts_of;
use crate::rules::convert::attempt::{Attempt, blocked};
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::emptied::drop_if_empty;
use crate::rules::marker::is_marker;
use crate::syntax::stand_in::Sight;
use crate::syntax::yaml::{Id, Tree};

pub const FIT: &str = "NodeResourcesFit";
const ALL: &str = "*";

/// Default plugins that turn no node down before `filter`, and need nothing of it afterwards.
const PLAIN_FILTERS: [&str; 11] = [
    "AzureDiskLimits",
    "EBSLimits",
    "GCEPDLimits",
    "InterPodAffinity",
    "NodeName",
    "NodePorts",
    "NodeResourcesFit",
    "NodeUnschedulable",
    "NodeVolumeLimits",
    "PodTopologySpread",
    "TaintToleration",
];

/// The other default plugins that filter, score or reserve.
const OTHER_DEFAULTS: [&str; 7] = [
    "DynamicResources",
    "ImageLocality",
    "NodeAffinity",
    "NodeResourcesBalancedAllocation",
    "VolumeBinding",
    "VolumeRestrictions",
    "VolumeZone",
];

/// The rest of those that kube-scheduler has, or had while it read these versions.
const OTHER_PLUGINS: [&str; 14] = [
    "CinderLimits",
    "DefaultBinder",
    "DefaultPreemption",
    "GangScheduling",
    "NodeDeclaredFeatures",
    "NodeLabel",
    "NodePreferAvoidPods",
    "NodeResourcesLeastAllocated",
    "NodeResourcesMostAllocated",
    "PrioritySort",
    "RequestedToCapacityRatio",
    "SchedulingGates",
    "SelectorSpread",
    "ServiceAffinity",
];

pub fn is_built_in(plugin: &str) -> bool {
    [&PLAIN_FILTERS[..], &OTHER_DEFAULTS, &OTHER_PLUGINS]
        .iter()
        .any(|plugins| plugins.contains(&plugin))
}

/// The extension points whose plugins hand state on, or depend on it. At the others any plugin can be left out.
const LINKED_POINTS: [&str; 5] = ["preFilter", "filter", "preScore", "reserve", "preBind"];

struct Bound {
    plugin: &'static str,
    path: &'static str,
    range: RangeInclusive<i64>,
}

/// Old schedulers checked some of these not at all, and the rest only for a plugin that ran. A weight of 0 means 1.
const BOUNDS: [Bound; 7] = [
    bound(FIT, "scoringStrategy.resources[].weight", 100),
    bound(FIT, "scoringStrategy.requestedToCapacityRatio.shape[].score", 10),
    bound(FIT, "scoringStrategy.requestedToCapacityRatio.shape[].utilization", 100),
    bound("NodeResourcesBalancedAllocation", "resources[].weight", 1),
    bound("InterPodAffinity", "hardPodAffinityWeight", 100),
    bound("DefaultPreemption", "minCandidateNodesPercentage", 100),
    bound("VolumeBinding", "shape[].score", 10),
];

const fn bound(plugin: &'static str, path: &'static str, most: i64) -> Bound {
    let range = 0..=most;
    Bound { plugin, path, range }
}

/// Runs on a profile that is already in its next version's form.
pub fn check_profile(rewrite: &mut Rewrite, profile: Id) -> Attempt {
    for point in LINKED_POINTS {
        if let Some(plugin) = half_disabled(rewrite.tree, profile, point) {
            rewrite.add_doubt(format!(
                "`{point}` disables `{plugin}`, but default plugins now run at more extension points, and one that \
                 runs at only some can fail every Pod; disable whole plugins under `multiPoint`."
            ));
        }
    }
    check_bounds(rewrite, profile)?;
    drop_unused_shape(rewrite, profile);
    Ok(())
}

pub fn named(tree: &Tree, from: Id, list: &str, name: &str) -> Option<Id> {
    tree.items_at(from, list)
        .into_iter()
        .find(|item| tree.str_at(*item, "name") == Some(name))
}

fn names<'t>(tree: &'t Tree, profile: Id, point: &str, list: &str) -> Vec<&'t str> {
    let items = tree.items_at(profile, &format!("plugins.{point}.{list}"));
    items.into_iter().filter_map(|item| tree.str_at(item, "name")).collect()
}

fn defaults() -> impl Iterator<Item = &'static str> {
    PLAIN_FILTERS.into_iter().chain(OTHER_DEFAULTS)
}

/// Whether a profile keeps a default plugin from running at an extension point.
pub fn is_off(tree: &Tree, profile: Id, point: &str, plugin: &str) -> bool {
    let lists = |point: &str, list: &str, plugin: &str| names(tree, profile, point, list).contains(&plugin);
    let is_disabled = |point: &str| lists(point, "disabled", plugin) || lists(point, "disabled", ALL);
    let is_off_everywhere = is_disabled("multiPoint") && !lists("multiPoint", "enabled", plugin);
    (is_disabled(point) || is_off_everywhere) && !lists(point, "enabled", plugin)
}

/// What `point` disables, unless that is known to be harmless.
fn half_disabled(tree: &Tree, profile: Id, point: &str) -> Option<&'static str> {
    let lists = |point: &str, list: &str, plugin: &str| names(tree, profile, point, list).contains(&plugin);
    let is_off = |point: &str, plugin: &str| is_off(tree, profile, point, plugin);
    if lists(point, "disabled", ALL) {
        // With no default plugins at all, a new release adds none.
        let is_closed = lists("multiPoint", "disabled", ALL);
        let is_prepared = |plugin: &str| is_off("score", plugin) || !is_off(point, plugin);
        let is_harmless = is_closed || point == "preScore" && defaults().all(is_prepared);
        return (!is_harmless).then_some(ALL);
    }
    let is_harmless = |plugin: &str| match point {
        "filter" => PLAIN_FILTERS.contains(&plugin),
        "preFilter" => PLAIN_FILTERS.contains(&plugin) && is_off("filter", plugin),
        "preScore" => is_off("score", plugin),
        _ => false,
    };
    defaults().find(|plugin| lists(point, "disabled", plugin) && is_off(point, plugin) && !is_harmless(plugin))
}

fn arguments(tree: &Tree, profile: Id, plugin: &str) -> Option<Id> {
    tree.get(named(tree, profile, "pluginConfig", plugin)?, "args")
}

fn check_bounds(rewrite: &mut Rewrite, profile: Id) -> Attempt {
    for Bound { plugin, path, range } in BOUNDS {
        let Some(args) = arguments(rewrite.tree, profile, plugin) else {
            continue;
        };
        for node in rewrite.descend(args, parts_of(path))? {
            let limit = format!("`{path}` of {plugin} must now be from 0 to {}", range.end());
            match rewrite.tree.integer(node) {
                Some(number) if range.contains(&number) => {}
                Some(number) => return blocked(format!("{limit}, not {number}.")),
                None => rewrite.add_doubt(format!("{limit}.")),
            }
        }
    }
    Ok(())
}

/// The other strategies ignored the shape, and newer schedulers refuse it.
fn drop_unused_shape(rewrite: &mut Rewrite, profile: Id) {
    let tree = &mut *rewrite.tree;
    if let Some(strategy) = arguments(tree, profile, FIT).and_then(|args| tree.get(args, "scoringStrategy"))
        && matches!(tree.str_at(strategy, "type"), Some("LeastAllocated" | "MostAllocated"))
    {
        tree.take(strategy, "requestedToCapacityRatio");
    }
}

/// v1beta2 compared the profiles' `queueSort` with the defaults merged in. Later versions compare it as written.
pub fn align_queue_sort(rewrite: &mut Rewrite) -> Attempt {
    let profiles = rewrite.each("profiles[]")?;
    let enabled = rewrite.each("profiles[].plugins.queueSort.enabled[].name")?;
    let tree = &mut *rewrite.tree;
    let written = |profile: Id| -> [Vec<Option<Value>>; 2] {
        ["plugins.queueSort.enabled", "plugins.queueSort.disabled"].map(|list| {
            let items = tree.items_at(profile, list);
            items.into_iter().map(|item| tree.data(item)).collect()
        })
    };
    if profiles.windows(2).all(|pair| written(pair[0]) == written(pair[1])) {
        return Ok(());
    }
    if enabled.iter().any(|name| tree.str(*name) != Some("PrioritySort")) {
        return blocked("`plugins.queueSort` must now be written the same in every profile.");
    }
    for profile in profiles {
        if let Some(plugins) = tree.get(profile, "plugins")
            && tree.take(plugins, "queueSort").is_some()
        {
            drop_if_empty(tree, profile, "plugins");
        }
    }
    rewrite.add_remark("`queueSort` must now be written the same in every profile, so the default is left unsaid.");
    Ok(())
}

/// Whether a template or a script fills in a plugin's name.
pub fn is_filled_in(tree: &Tree, name: Id) -> bool {
    tree.is_dynamic(name) || tree.str(name).is_some_and(is_marker)
}
