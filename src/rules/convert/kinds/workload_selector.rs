//! The selector that apps/v1 needs, and that the old versions took from the pod's labels.

use crate::rules::convert::attempt::{Attempt, blocked};
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::labels::{is_variable, placeholder_in};
use crate::rules::scope::Shape;
use crate::rules::setter::doubt_of_copy;
use crate::rules::template::{Printed, Stability};
use crate::syntax::stand_in::{self, Sight};
use crate::syntax::yaml::{Id, Place, Tree};

/// The pod's labels that can go into a selector.
struct SelectorLabels {
    copies: Vec<Id>,
    /// The pod has no others, whatever the values.
    are_all: bool,
    /// That of the least stable one.
    stability: Stability,
    /// A shell or envsubst fills one in.
    has_variable: bool,
    /// One that looks like a word for `sed` to replace.
    marker: Option<String>,
}

/// The old versions took the pod's labels as the selector.
pub fn add_selector(rewrite: &mut Rewrite, spec: Id) -> Attempt {
    const NO_LABELS: &str = "apps/v1 needs `spec.selector`, and the pod template shows no labels to make one from.";
    if !rewrite.lacks(spec, "selector")? {
        return Ok(());
    }
    let Some(labels) = rewrite.tree.at(spec, "template.metadata.labels") else {
        return blocked(NO_LABELS);
    };
    let chosen = copy_stable_labels(rewrite, spec, labels);
    if chosen.copies.is_empty() {
        return blocked(NO_LABELS);
    }
    explain_selector(rewrite, &chosen);
    doubt_setters(rewrite, spec);
    let match_labels = rewrite.tree.new_map_entry("matchLabels", chosen.copies);
    rewrite.tree.style_like(rewrite.tree.value(match_labels), labels);
    let selector = rewrite.tree.new_map(vec![match_labels]);
    if let Some(null) = rewrite.tree.slot(spec, "selector") {
        rewrite.tree.set_value(null, selector);
        return Ok(());
    }
    // In a template, only the place above `template` is sure to share its conditions.
    let place = if rewrite.template.is_some() {
        Place::Before("template")
    } else {
        let followers = ["strategy", "updateStrategy", "template"];
        let first = followers
            .iter()
            .filter_map(|key| rewrite.tree.index_of(spec, key))
            .min();
        first.map_or(Place::End, Place::Index)
    };
    let entry = rewrite.tree.new_entry("selector", selector);
    rewrite.tree.insert(spec, entry, place);
    Ok(())
}

/// A record holds what was rendered, and no tool edits it.
fn doubt_setters(rewrite: &mut Rewrite, spec: Id) {
    let tree = &*rewrite.tree;
    let labels = tree
        .at(spec, "template.metadata")
        .and_then(|metadata| tree.slot(metadata, "labels"));
    let Some(labels) = labels.filter(|_| rewrite.scope.shape != Shape::Record) else {
        return;
    };
    // Some entries may be merged in from an anchor.
    let mut slots = tree.entries(tree.value(labels)).into_iter().chain([labels]);
    if let Some(doubt) = slots.find_map(|slot| doubt_of_copy(tree, slot)) {
        rewrite.add_doubt(doubt + " A selector is immutable, and must match the pod's labels.");
    }
}

pub fn selector_may_render_null(rewrite: &Rewrite) -> bool {
    let tree = &*rewrite.tree;
    let spec = tree.get(rewrite.object, "spec");
    let (Some(template), Some(slot)) = (rewrite.template, spec.and_then(|spec| tree.slot(spec, "selector"))) else {
        // A `spec` with entries of its own is given a selector.
        return !spec.is_some_and(|spec| tree.is_map(spec)) && rewrite.is_left_to_values(&["spec", "selector"]);
    };
    let selector = tree.value(slot);
    if tree.is_dynamic(selector) {
        return tree
            .str(selector)
            .is_some_and(|scalar| template.printed(scalar) != Printed::Unknown);
    }
    tree.is_open(selector)
        && tree.slots(selector).is_empty()
        && tree.holes_in(selector).all(|hole| template.may_stay_empty(hole))
}

fn copy_stable_labels(rewrite: &mut Rewrite, spec: Id, labels: Id) -> SelectorLabels {
    let tree = &mut *rewrite.tree;
    let destination = tree.slot(spec, "template").map_or(0, |slot| tree.span(slot).start);
    let mut chosen = SelectorLabels {
        copies: Vec::new(),
        are_all: !tree.is_open(labels),
        stability: Stability::Stable,
        has_variable: false,
        marker: None,
    };
    // Another value of a variable in the name makes another object.
    let name = tree
        .str_at(rewrite.object, "metadata.name")
        .unwrap_or_default()
        .to_owned();
    for label in tree.entries(labels) {
        if let Some(template) = rewrite.template {
            let spans = [tree.span(tree.key_node(label)), tree.span(tree.value(label))];
            if spans.iter().any(|span| template.may_have_unseen_siblings(span)) {
                chosen.are_all = false;
            }
            let stability = template.stability(&spans[0]).max(template.stability(&spans[1]));
            if stability == Stability::Varies || !spans.iter().all(|span| template.can_be_copied(span, destination)) {
                chosen.are_all = false;
                continue;
            }
            // Another value of an action in the name makes another object too.
            if !tree.str(tree.value(label)).is_some_and(|value| name.contains(value)) {
                chosen.stability = chosen.stability.max(stability);
            }
        }
        chosen.has_variable |= tree
            .str(tree.value(label))
            .is_some_and(|value| is_variable(value) && !name.contains(value));
        if chosen.marker.is_none() {
            chosen.marker = marker_in(tree, label, &name, rewrite.template.is_some());
        }
        chosen.copies.extend(tree.copy(label));
    }
    chosen
}

/// As [`placeholder_in`], for a label in a tree.
fn marker_in(tree: &Tree, label: Id, name: &str, is_templated: bool) -> Option<String> {
    let value = tree.value(label);
    // To YAML, a bare `{{ tag }}` or `[[ tag ]]` is a collection.
    let text = tree
        .str(value)
        .or_else(|| tree.text().get(tree.span(value)).filter(|_| !tree.is_null(value)))?;
    placeholder_in(tree.key(label), text, name, is_templated).map(str::to_owned)
}

fn explain_selector(rewrite: &mut Rewrite, labels: &SelectorLabels) {
    let kind = rewrite.kind.to_lowercase();
    let name = rewrite.tree.str_at(rewrite.object, "metadata.name");
    let name = name.filter(|name| !stand_in::is_dynamic(name)).unwrap_or("NAME");
    if labels.stability == Stability::Unknown {
        rewrite.proposal.add_doubt(
            "A pod label comes from a value that is no name, or from a named template that is out of sight. If it \
             changes, the immutable selector stops the next upgrade.",
        );
    }
    if labels.has_variable {
        rewrite.proposal.add_doubt(
            "A variable fills in a pod label. If its value changes, the immutable selector stops the next apply.",
        );
    }
    if let Some(marker) = &labels.marker
        && rewrite.scope.shape != Shape::Record
    {
        rewrite.proposal.add_doubt(format!(
            "`{marker}` in a pod label looks like a placeholder. If its value changes, the immutable selector stops \
             the next apply."
        ));
    }
    if !labels.are_all {
        rewrite.proposal.add_doubt(format!(
            "The new selector leaves out pod labels that change with the version or the values, so it differs from \
             the immutable one of existing installs; there, run `kubectl delete --cascade=orphan {kind} {name}` \
             before upgrading."
        ));
    } else if rewrite.scope.shape != Shape::Record {
        rewrite.proposal.add_remark(format!(
            "The selector becomes the pod's labels, as the server made it; if labels were added since, compare \
             `kubectl get {kind} {name} -o jsonpath='{{.spec.selector}}'`, which is immutable."
        ));
    }
}

/// The old versions let a selector change, so it may hold the version of a chart or the number of a build.
pub fn doubt_changing_selector(rewrite: &mut Rewrite, spec: Id) {
    let tree = &*rewrite.tree;
    let Some(labels) = tree
        .at(spec, "selector.matchLabels")
        .filter(|_| rewrite.scope.shape != Shape::Record)
    else {
        return;
    };
    // Another value in the name makes another object.
    let name = tree.str_at(rewrite.object, "metadata.name").unwrap_or_default();
    let may_change = |label: &Id| {
        let (node, template) = (tree.value(*label), rewrite.template);
        let varies = template.is_some_and(|template| template.stability(&tree.span(node)) == Stability::Varies);
        tree.str(node)
            .is_some_and(|value| (varies || is_variable(value)) && !name.contains(value))
            || marker_in(tree, *label, name, template.is_some()).is_some()
    };
    if let Some(label) = tree.entries(labels).into_iter().find(may_change) {
        let key = tree.key(label).to_owned();
        rewrite.add_doubt(format!(
            "Its selector's `{key}` may change from one release to the next, and on apps/v1 a selector is immutable: \
             take that label out of the selector first."
        ));
    }
}
