//! Deployment, DaemonSet, ReplicaSet and StatefulSet to apps/v1.

use serde_json::json;

use super::rewrite::{Attempt, Rewrite, blocked};
use crate::rules::Shape;
use crate::syntax::stand_in::{self, Sight};
use crate::syntax::yaml::{Id, Place, Tree};

pub fn rewrite(rw: &mut Rewrite) -> Attempt {
    let Some(spec) = rw.field(rw.object, "spec")? else {
        return Ok(());
    };
    for gone in ["rollbackTo", "templateGeneration"] {
        rw.tree.take(spec, gone);
    }
    if rw.finishing {
        // A file for `kubectl patch` has no selector either, but it rarely has whole containers and labels.
        return if looks_complete(rw.tree, spec) {
            selector(rw, spec)
        } else {
            Ok(())
        };
    }
    rw.tree
        .get(rw.object, "metadata")
        .into_iter()
        .for_each(|metadata| _ = rw.tree.take(metadata, "initializers"));
    selector(rw, spec)?;
    match (rw.api, rw.kind.as_str()) {
        ("extensions/v1beta1", "Deployment") => rollout(rw, spec),
        ("extensions/v1beta1", "DaemonSet") | ("apps/v1beta1", "StatefulSet") => rw.default(
            spec,
            &["updateStrategy", "type"],
            &json!("OnDelete"),
            Place::Before("template"),
        ),
        _ => Ok(()),
    }
}

fn looks_complete(tree: &Tree, spec: Id) -> bool {
    let containers = tree.items_at(spec, "template.spec.containers");
    let has_images = containers
        .iter()
        .all(|container| tree.get(*container, "image").is_some());
    !containers.is_empty() && has_images && tree.at(spec, "template.metadata.labels").is_some() && !tree.is_open(spec)
}

/// The old versions took the pod's labels as the selector.
fn selector(rw: &mut Rewrite, spec: Id) -> Attempt {
    if !rw.lacks(spec, "selector")? {
        return Ok(());
    }
    let labels = rw.tree.at(spec, "template.metadata.labels");
    let beside = rw
        .tree
        .slot(spec, "template")
        .map_or(0, |template| rw.tree.span(template).start);
    let (mut chosen, mut is_whole) = (Vec::new(), labels.is_none_or(|labels| !rw.tree.is_open(labels)));
    for label in labels.map(|labels| rw.tree.entries(labels)).unwrap_or_default() {
        let text = format!(
            "{}{}",
            rw.tree.key(label),
            rw.tree.str(rw.tree.value(label)).unwrap_or_default()
        );
        let is_stable = |template: &dyn crate::rules::Template| {
            !template.is_volatile(&text) && template.goes_with(rw.tree.span(label).start, &text, beside)
        };
        is_whole &= !rw
            .template
            .is_some_and(|template| template.has_unseen_siblings(rw.tree.span(label).start));
        if rw.template.is_none_or(is_stable) {
            chosen.extend(rw.tree.copy(label));
        } else {
            is_whole = false;
        }
    }
    if chosen.is_empty() {
        return blocked("apps/v1 needs `spec.selector`, and the pod template shows no labels to make one from.");
    }
    let (kind, name) = (
        rw.kind.to_lowercase(),
        rw.tree.str_at(rw.object, "metadata.name").unwrap_or("NAME").to_owned(),
    );
    let name = if stand_in::is_dynamic(&name) { "NAME" } else { &name };
    if !is_whole {
        rw.review(format!(
            "The new selector leaves out pod labels that change with the version or the values, so it differs from the \
             immutable one of existing installs; there, run `kubectl delete --cascade=orphan {kind} {name}` before upgrading."
        ));
    } else if rw.scope.shape != Shape::Record {
        rw.note(format!(
            "The selector becomes the pod's labels, as the server made it; if labels were added since, compare \
             `kubectl get {kind} {name} -o jsonpath='{{.spec.selector}}'`, which is immutable."
        ));
    }
    let match_labels = rw.tree.new_map_entry("matchLabels", chosen);
    if let Some(labels) = labels {
        rw.tree.style_like(rw.tree.value(match_labels), labels);
    }
    let selector = rw.tree.new_map(vec![match_labels]);
    match rw.tree.slot(spec, "selector") {
        Some(null) => rw.tree.set_value(null, selector),
        None => {
            let entry = rw.tree.new_entry("selector", selector);
            let place = ["strategy", "updateStrategy", "template"]
                .into_iter()
                .filter_map(|key| rw.tree.index_of(spec, key));
            let place = if rw.template.is_some() {
                Place::Before("template")
            } else {
                place.min().map_or(Place::End, Place::Index)
            };
            rw.tree.insert(spec, entry, place);
        }
    }
    Ok(())
}

/// extensions/v1beta1 rolled one pod at a time; apps/v1 rolls a quarter of them.
fn rollout(rw: &mut Rewrite, spec: Id) -> Attempt {
    let strategy = rw.tree.get(spec, "strategy");
    let kind = strategy.and_then(|strategy| rw.tree.get(strategy, "type"));
    if kind.is_some_and(|kind| rw.tree.str(kind) == Some("Recreate")) {
        return Ok(());
    }
    if let Some((strategy, kind)) = strategy.zip(kind.filter(|kind| rw.tree.is_dynamic(*kind)))
        && rw.tree.get(strategy, "rollingUpdate").is_none()
    {
        let key = rw
            .template
            .and_then(|template| template.key_unless("rollingUpdate", rw.tree.str(kind)?, "Recreate"));
        let Some(key) = key else {
            return blocked(
                "The strategy's type is only known once it is rendered, and the old rollout defaults depend on it.",
            );
        };
        rw.tree
            .set(strategy, &key, &json!({"maxSurge": 1, "maxUnavailable": 1}), Place::End);
        return Ok(());
    }
    for key in ["maxSurge", "maxUnavailable"] {
        rw.default(
            spec,
            &["strategy", "rollingUpdate", key],
            &json!(1),
            Place::Before("template"),
        )?;
    }
    Ok(())
}
