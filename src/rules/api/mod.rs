//! Objects on API versions that the target has removed or deprecated.

mod crd;
mod crd_schema;
mod fragment;
pub mod functions;
mod hpa;
mod ingress;
pub mod matchers;
pub mod patches;
pub mod references;
mod retired;
pub mod rewrite;
mod route;
mod small;
pub mod steps;
mod workload;

pub use fragment::Fragment;
use rewrite::{Attempt, Rewrite, Verdict};
pub use route::{Route, Trouble};

use super::{Context, FollowedHole, Object, Shape};
use crate::catalog::{Action, Catalog, KUBERNETES, OLDEST};
use crate::finding::{Finding, Fix};
use crate::settings::Settings;
use crate::syntax::yaml::{Id, Place, Tree};

pub const HALF_MIGRATED: &str = "api/half-migrated";
const GROUP_CHANGE: &str = "While the server has both API groups, Helm deletes the live object when a release changes \
    its group; run `kubelift release fix --allow-group-change` just before you deploy this.";
const RECORD_GROUP_CHANGE: &str = "While the server has both API groups, Helm deletes the live object if record and chart \
    disagree; this takes --allow-group-change, and the converted chart must be deployed next.";

/// The triggers of old versions, of versions that the target lacks, and of migrations left half done.
pub fn triggers(catalog: &Catalog, settings: &Settings) -> Vec<String> {
    let mut triggers = Vec::new();
    for api in catalog.apis() {
        let troubled = api
            .entry
            .kinds
            .iter()
            .any(|kind| route::trouble(settings, api, kind).is_some());
        if troubled {
            // The scheduler's legacy policy is plain `v1`, so only its fields tell it.
            triggers.extend(if api.entry.api.contains('/') {
                vec![api.entry.api.clone()]
            } else {
                vec!["predicates:".into(), "priorities:".into()]
            });
        }
        let mut signs: Vec<String> = Vec::new();
        for step in api
            .entry
            .rewrite
            .iter()
            .filter(|step| step.shows_half_done() && settings.target_for(api.pass).is_some())
        {
            match &step.action {
                Action::Call(function) => signs.extend(
                    functions::half_done_triggers(*function)
                        .iter()
                        .map(|sign| (*sign).to_owned()),
                ),
                Action::Move { path, .. } | Action::Remove(path) | Action::MapToList { path, .. } => {
                    signs.extend(path.last_key().map(|key| format!("{key}:")))
                }
                _ => signs.push(String::new()),
            }
        }
        for kind in api.entry.kinds.iter().filter(|_| !signs.is_empty()) {
            for (_, (later, kind)) in catalog.successors(&api.entry.api, kind) {
                triggers.extend(signs.iter().map(|sign| format!("{later} kind={kind} {sign}")));
            }
        }
    }
    for pass in catalog
        .passes()
        .iter()
        .filter(|pass| settings.target_for(pass).is_some_and(|target| pass.release > target))
    {
        triggers.extend(
            pass.introduced
                .iter()
                .flat_map(|(api, kinds)| kinds.iter().map(move |kind| format!("{api} kind={kind}"))),
        );
    }
    triggers
}

/// Rewrites one body for its route, or with none, finishes it. Returns whether it was half migrated.
pub fn rewrite_body<'r>(
    cx: &Context<'r>,
    rw: &mut Rewrite<'r, '_>,
    api: &str,
    route: Option<&Route<'r>>,
) -> (bool, Attempt) {
    let (earlier, outcome) = route::finish(cx.catalog, rw, api);
    (
        earlier.is_some(),
        outcome.and_then(|()| route.map_or(Ok(()), |route| route.rewrite(rw))),
    )
}

/// The object's own body or, for a typed list such as `DeploymentList`, its items'.
fn bodies<'o>(tree: &Tree, object: &'o Object) -> (Vec<Id>, &'o str) {
    match (object.kind.strip_suffix("List"), tree.get(object.node, "items")) {
        (Some(kind), Some(items)) => (tree.items(items), kind),
        _ => (vec![object.node], &object.kind),
    }
}

pub fn migrate(cx: &mut Context, tree: &mut Tree, object: &Object) {
    let (mut bodies, kind) = bodies(tree, object);
    bodies.retain(|body| tree.str_at(*body, "apiVersion").is_none_or(|own| own == object.api));
    if object.api == "v1"
        && kind == "Policy"
        && ["predicates", "priorities"]
            .iter()
            .all(|key| tree.get(object.node, key).is_none())
    {
        return;
    }
    let route = Route::find(cx.catalog, cx.settings, &object.api, kind);
    let introduction = cx.catalog.introduction(&object.api, Some(kind));
    match (&route, introduction.map(|pass| (pass, cx.settings.target_for(pass)))) {
        (Some(route), _) if route.hops.is_empty() => return retired::report(cx, tree, object, route),
        // With no target for an add-on, nothing says which fields its version has.
        (None, Some((_, None))) => return,
        (None, Some((pass, Some(target)))) if pass.release > target && cx.settings.server.is_none() => {
            let message = format!(
                "{} uses {}, which is only served from {}.",
                object.label(),
                object.api,
                pass.release
            );
            cx.offer(Finding::error("api/not-yet-served", object.version_span(tree), message));
            return;
        }
        _ => {}
    }
    let has_new_fields = route
        .as_ref()
        .is_some_and(|route| !route.is_error() && route.has_new_fields(tree, object.node));
    let mark = tree.mark();
    let (mut verdict, mut outcome, mut half_done) = (Verdict::default(), Ok(()), false);
    for &body in &bodies {
        let mut rw = Rewrite::new(cx, tree, body, kind);
        rw.verdict = verdict;
        let (was_half_done, result) = rewrite_body(cx, &mut rw, &object.api, route.as_ref());
        (verdict, outcome, half_done) = (rw.verdict, outcome.and(result), half_done || was_half_done);
    }
    let span = object.version_span(tree);
    let finding = match &route {
        Some(route) if route.is_error() || !half_done && !has_new_fields => {
            route.finding(&route.from.entry.rule, span, &format!("{} uses", object.label()))
        }
        _ if half_done || has_new_fields => {
            let (label, api) = (object.label(), &object.api);
            let problem = if half_done {
                "has the fields of an older version, or lacks ones that it now needs"
            } else {
                "has fields of a newer version"
            };
            let arrival = introduction
                .filter(|pass| pass.product == KUBERNETES && pass.release > OLDEST)
                .map(|pass| pass.release);
            let finding = Finding::error(HALF_MIGRATED, span, format!("{label} uses {api} but {problem}."));
            finding.holds_from(route.as_ref().map_or(arrival, |route| route.holds_from))
        }
        _ => return note_holes(cx, tree, object, &verdict, (HALF_MIGRATED.to_owned(), span.start), true),
    };
    let mut finding = verdict.judge(&outcome, finding);
    if cx.scope.shape == Shape::Record {
        if outcome.is_err() {
            tree.roll_back(mark);
        }
        let doubt = (finding.fix != Fix::Safe)
            .then_some("The version is moved anyway; a rollback to this revision may be refused.");
        finding = finding.noting(doubt).with_fix(if route.is_some() || outcome.is_ok() {
            Fix::Safe
        } else {
            Fix::None
        });
    }
    if route
        .as_ref()
        .is_some_and(|route| cx.scope.from_helm && both_groups_are_served(cx, route, kind))
    {
        finding = finding.demoted(
            Fix::Unsafe,
            if cx.scope.shape == Shape::Record {
                RECORD_GROUP_CHANGE
            } else {
                GROUP_CHANGE
            },
        );
    }
    let identity = (finding.rule.clone(), finding.span.start);
    if !cx.offer(finding) {
        return tree.roll_back(mark);
    }
    note_holes(cx, tree, object, &verdict, identity, route.is_none());
    if let Some(route) = route {
        for node in bodies.into_iter().chain([object.node]) {
            set_version(tree, node, &route, kind);
        }
    }
}

/// Writes a route's destination into an object or a reference, where it names a version.
pub fn set_version(tree: &mut Tree, node: Id, route: &Route, kind: &str) {
    if tree.get(node, "apiVersion").is_some() {
        tree.set(node, "apiVersion", &route.to_api.as_str().into(), Place::End);
    }
    if route.to_kind != kind && tree.str_at(node, "kind") == Some(kind) {
        tree.set(node, "kind", &route.to_kind.as_str().into(), Place::End);
    }
}

fn both_groups_are_served(cx: &Context, route: &Route, kind: &str) -> bool {
    let old = &route.from.entry.api;
    let by_catalog = || {
        route.from.pass.product == KUBERNETES && cx.catalog.serves(old, kind, cx.settings.from.unwrap_or(cx.target()))
    };
    route.changes_group()
        && cx
            .settings
            .server
            .as_ref()
            .map_or_else(by_catalog, |server| server.serves(old, kind))
}

fn note_holes(
    cx: &mut Context,
    tree: &Tree,
    object: &Object,
    verdict: &Verdict,
    finding: (String, usize),
    finishing: bool,
) {
    let depth = tree.keys_above(object.node).len();
    for &(hole, node) in &verdict.holes {
        let path = tree
            .keys_above(node)
            .into_iter()
            .skip(depth)
            .map(str::to_owned)
            .collect();
        let (api, kind) = (object.api.clone(), object.kind.clone());
        let followed = FollowedHole {
            hole,
            path,
            whole: !tree.is_map(node),
            api,
            kind,
            finishing,
            finding: finding.clone(),
        };
        if !cx.followed.contains(&followed) {
            cx.followed.push(followed);
        }
    }
}
