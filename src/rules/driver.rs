//! Walks a document or a script, and runs the registry's checks at each place, under the limit that holds there.

use hashbrown::HashMap;

use super::checks::Checks;
use super::context::Context;
use super::convert::object::Bodies;
use super::limits::Limit;
use super::named_release::NamedRelease;
use super::objects::{FoundObject, Object, Survey, find_queries};
use super::pod::PodTemplate;
use super::scope::Shape;
use super::version::ReviewedVersion;
use super::{holders, pinned, registry};
use crate::syntax::shell::Reading;
use crate::syntax::yaml::{Id, Tree};

/// Runs every rule on one document.
pub fn check_document(cx: &mut Context, tree: &mut Tree) {
    cx.begin(tree);
    let checks = registry::checks(cx.settings.target);
    if cx.scope.shape == Shape::ChartMetadata {
        return check_chart_metadata(cx, tree, checks);
    }
    let root = tree.root();
    let mut survey = Survey::of(tree);
    if survey.objects.first().is_none_or(|found| found.object.node != root) {
        holders::review_untyped(cx, tree, checks);
    }
    if cx.scope.shape == Shape::Record {
        // Helm only looks up what is plainly an object, so the rest of a record stays as it was deployed.
        survey.objects.retain(|found| found.limit.is_none());
        survey.references.retain(|reference| reference.is_known);
    }
    for found in &survey.objects {
        cx.enter(tree, found.object.node, &found.object.kind);
        let outer = cx.scope.pinned_to;
        cx.scope.pinned_to = pinned::of_cluster(tree, &found.object).or(outer);
        cx.limited(found.limit, |cx| check_found(cx, tree, checks, found));
        cx.scope.pinned_to = outer;
        cx.leave();
        if is_deleted(cx, tree, found) {
            return;
        }
    }
    // Through an alias, the fix of one object could have reached another.
    if cx.review.valid_objects == survey.objects.len() && !tree.has_aliases() {
        cx.review.valid_at = Some(tree.mark());
    }
    check_references_and_queries(cx, tree, checks, &survey);
}

/// Runs every rule on a script. Its here-documents of YAML are texts of their own.
pub fn check_script(cx: &mut Context, reading: &mut Reading) {
    let checks = registry::checks(cx.settings.target);
    cx.for_arguments(|cx| holders::review_script(cx, reading, checks));
}

fn check_chart_metadata(cx: &mut Context, tree: &mut Tree, checks: &'static Checks) {
    for check in &checks.chart_metadata {
        check(cx, tree);
    }
}

fn is_deleted(cx: &Context, tree: &Tree, found: &FoundObject) -> bool {
    found.object.node == tree.root() && cx.review.deletes_document()
}

fn check_found(cx: &mut Context, tree: &mut Tree, checks: &'static Checks, found: &FoundObject) {
    let reviewed = ReviewedVersion::of(cx, tree, found);
    for check in &checks.version {
        check(cx, tree, &reviewed);
        if is_deleted(cx, tree, found) {
            return;
        }
    }
    // The other rules see the object as its new version has it.
    if cx.scope.shape != Shape::Record
        && let Some(object) = Object::at(tree, found.object.node)
    {
        // The move of a kubeadm file is for kubeadm to read, and its settings for the release that it installs.
        let outer = (cx.scope.pinned_to, cx.scope.named_release.clone());
        if let Some(version) = cx
            .scope
            .kubeadm
            .release
            .filter(|_| object.kind.ends_with("Configuration"))
        {
            cx.scope.pin(NamedRelease { version, file: None });
        }
        check_object(cx, tree, checks, &object);
        (cx.scope.pinned_to, cx.scope.named_release) = outer;
        if object.kind.ends_with("List") {
            for item in Bodies::of(tree, &object).items(tree) {
                cx.enter(tree, item.node, &item.kind);
                check_object(cx, tree, checks, &item);
            }
            cx.enter(tree, object.node, &object.kind);
        }
        if found.limit.is_none() {
            for check in &checks.outcome {
                check(cx, tree, &object);
            }
        }
    }
}

fn check_object(cx: &mut Context, tree: &mut Tree, checks: &'static Checks, object: &Object) {
    for check in &checks.object {
        check(cx, tree, object);
    }
    holders::review_object(cx, tree, checks, object);
    let pods = PodTemplate::all_in(tree, object, &cx.scope);
    for pod in &pods {
        let limit = pod.limit_of_arguments(tree);
        cx.limited(limit, |cx| holders::review_containers(cx, tree, checks, pod));
    }
    if object.is_built_in() && object.kind != "Pod" {
        check_built_in(cx, tree, checks, object);
    }
    for pod in &pods {
        check_pod(cx, tree, checks, pod);
    }
}

fn check_built_in(cx: &mut Context, tree: &mut Tree, checks: &'static Checks, object: &Object) {
    let limit = (object.kind == "PersistentVolume").then_some(Limit::ImmutableField);
    cx.limited(limit, |cx| {
        for check in &checks.built_in {
            check(cx, tree, object);
        }
    });
}

fn check_pod(cx: &mut Context, tree: &mut Tree, checks: &'static Checks, pod: &PodTemplate) {
    cx.limited(pod.limit(), |cx| {
        for check in &checks.pod {
            check(cx, tree, pod);
        }
    });
}

/// These can stand anywhere in a document, in an object or outside any.
fn check_references_and_queries(cx: &mut Context, tree: &mut Tree, checks: &'static Checks, survey: &Survey) {
    let queries = if cx.scope.shape == Shape::Record {
        Vec::new()
    } else {
        find_queries(tree)
    };
    if survey.references.is_empty() && queries.is_empty() {
        return;
    }
    let mut enclosing = EnclosingObjects::new(&survey.objects);
    for &reference in &survey.references {
        let limit = enclosing.enter(cx, tree, reference.node).and_then(|found| found.limit);
        cx.limited(limit, |cx| {
            for check in &checks.reference {
                check(cx, tree, reference);
            }
        });
    }
    for query in queries {
        enclosing.enter(cx, tree, query);
        for check in &checks.query {
            check(cx, tree, query);
        }
    }
    cx.leave();
}

/// Tells the context which object a node lies in.
struct EnclosingObjects<'o> {
    by_node: HashMap<Id, &'o FoundObject>,
    entered: Option<Id>,
}

impl<'o> EnclosingObjects<'o> {
    fn new(objects: &'o [FoundObject]) -> Self {
        let by_node = objects.iter().map(|found| (found.object.node, found)).collect();
        Self { by_node, entered: None }
    }

    fn enter(&mut self, cx: &mut Context, tree: &Tree, mut node: Id) -> Option<&'o FoundObject> {
        while !self.by_node.contains_key(&node) && tree.parent(node) != node {
            node = tree.parent(node);
        }
        let found = self.by_node.get(&node).copied();
        if self.entered != Some(node) {
            self.entered = Some(node);
            match found {
                Some(found) => cx.enter(tree, node, &found.object.kind),
                None => cx.leave(),
            }
        }
        found
    }
}
