//! Patches that cannot move together with their object.

use serde_json::Value;

use crate::catalog::{OLDEST, group_of, version_of};
use crate::diagnostic::{Finding, Proposal, Site};
use crate::rules::context::Context;
use crate::rules::convert::attempt::settle;
use crate::rules::convert::conversion::Conversion;
use crate::rules::convert::patch::Patch;
use crate::rules::convert::route::Route;
use crate::rules::convert::route::unseen_route;
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::select::select;
use crate::rules::trigger::Term;
use crate::settings::Target;
use crate::syntax::stand_in;
use crate::syntax::yaml::{self, Id, Tree};

pub const ID: &str = "api/patch";
pub const UNPROVED: &str = "What it patches is not here to be read, so check that it has moved too.";

const EXAMPLE: &str = "\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shop
spec:
  patches:
    - target: {group: extensions, version: v1beta1, kind: Ingress}
      patch: |
        - op: replace
          path: /spec/rules/0/http/paths/0/backend/serviceName
          value: shop
";

pub static RULE: Rule = Rule {
    id: ID,
    summary: "A patch, a target or a field path is written for a version that its object has left, or must leave.",
    details: &[
        "kustomize passes by a patch whose target names another version, and exits with 0. A patch whose base is in \
         the tree moves with that base and gets no finding of its own. This rule is for the rest: the base is \
         remote or missing, or someone moved it alone. Both fixes are unsafe.",
    ],
    example: Some(EXAMPLE),
    sources: &["https://kubectl.docs.kubernetes.io/references/kustomize/kustomization/patches/"],
    applies_from: OLDEST,
    triggers: Triggers::Any(&[
        &[Term::Key("patchesJson6902")],
        &[Term::Key("patchesStrategicMerge")],
        &[Term::Key("patches"), Term::Key("target")],
        &[Term::Key("patches"), Term::Text("toolkit.fluxcd.io/")],
        &[Term::Key("patches"), Term::Text("argoproj.io/")],
    ]),
    checks: &[Check::Object(check_carried)],
};

/// For a patch that names a version which its object has left.
pub fn left_behind(site: Site, old_api: &str, object: &Object) -> Finding {
    let headline = format!(
        "This is written for {old_api}, but {} is on {} now, so kustomize passes it by or fails.",
        object.label(),
        object.api
    );
    Finding::error(ID, site, headline)
}

/// For a patch that still picks its object, and has the fields of an older version.
pub fn has_old_fields(site: Site, object: &Object) -> Finding {
    let headline = format!(
        "This names fields that {} no longer has on {}, or leaves out ones that it needs.",
        object.label(),
        object.api
    );
    Finding::error(ID, site, headline)
}

/// For a patch or reference of a kustomization that picks nothing in sight.
pub fn unseen(site: Site, route: &Route, kind: &str) -> Finding {
    route.finding(ID, site, &format!("A patch or reference for {kind} is written for"))
}

/// The lists of patches in an object that is not a kustomization but runs kustomize.
pub fn carried_lists(tree: &Tree, object: &Object) -> Vec<Id> {
    let holders: &[&str] = match (object.group(), object.kind.as_str()) {
        ("kustomize.toolkit.fluxcd.io", _) => &["spec"],
        ("helm.toolkit.fluxcd.io", _) => &["spec.postRenderers[].kustomize"],
        ("argoproj.io", "Application") => &[
            "spec.source.kustomize",
            "spec.sources[].kustomize",
            "spec.sourceHydrator.drySource.kustomize",
        ],
        ("argoproj.io", "ApplicationSet") => &[
            "spec.template.spec.source.kustomize",
            "spec.template.spec.sources[].kustomize",
        ],
        _ => &[],
    };
    let mut lists = Vec::new();
    for holder in holders.iter().flat_map(|path| select(tree, object.node, path)) {
        for key in ["patches", "patchesStrategicMerge", "patchesJson6902"] {
            lists.extend(tree.get(holder, key));
        }
    }
    lists
}

/// Checks the patches of Flux and Argo CD objects, but for those that a kustomize tree follows to their objects.
fn check_carried(cx: &mut Context, tree: &mut Tree, object: &Object) {
    for list in carried_lists(tree, object) {
        for entry in tree.items(list) {
            if !cx.scope.followed.contains(&entry) {
                check_entry(cx, tree, entry);
            }
        }
    }
}

fn check_entry(cx: &mut Context, tree: &mut Tree, entry: Id) {
    let body = tree.get(entry, "patch").unwrap_or(entry);
    let selector = tree.get(entry, "target");
    let Some(aim) = read_aim(tree, body, selector) else {
        return;
    };
    let Some(kind) = aim["kind"].as_str() else { return };
    let api = aim["apiVersion"].as_str();
    let group = aim["group"].as_str().or(api.map(group_of));
    let version = aim["version"].as_str().or(api.map(version_of));
    let Some(route) = unseen_route(cx.target(), group, version, kind) else {
        return;
    };
    if read_aim(tree, body, None).is_some_and(|patch| moves_object(cx.target(), &patch, &route)) {
        return;
    }
    let conversion = &Conversion::for_unseen(&route, version.is_some());
    let patch = Patch {
        target: cx.target(),
        conversion,
        kind,
        base: None,
    };
    let mark = tree.mark();
    let mut proposal = Proposal::safe();
    let outcome = patch.convert(tree, body, &mut proposal);
    if let Some(selector) = selector {
        patch.retarget(tree, selector);
    }
    let has_old_fields = tree.mark() != mark || (outcome.is_err() && is_readable(tree, body));
    if version.is_some() || has_old_fields {
        let finding = route.finding(ID, Site::of(tree, entry), &format!("A patch for {kind} is written for"));
        let proposal = settle(outcome, proposal).unsafe_because(UNPROVED);
        cx.propose(tree, finding, proposal.holding_from(route.holds_from));
    }
}

/// Whether a JSON patch itself takes an object off its old version, as people do for a chart that they cannot change.
pub fn moves_object(target: Target, patch: &Value, route: &Route) -> bool {
    let is_served = |api: &str| {
        api == route.to_api
            || route.hops.iter().any(|hop| hop.to_api == api) && Route::find(target, api, route.kind).is_none()
    };
    let mut operations = patch.as_array().into_iter().flatten();
    operations.any(|operation| operation["path"] == "/apiVersion" && operation["value"].as_str().is_some_and(is_served))
}

/// A patch that cannot be read is no sign of any version.
fn is_readable(tree: &Tree, body: Id) -> bool {
    let text = tree.str(body).unwrap_or_default();
    yaml::documents(text).all(|span| stand_in::parse(&text[span]).is_ok())
}

/// The data that says what a patch is for: its selector, or else the patch itself.
fn read_aim(tree: &Tree, body: Id, selector: Option<Id>) -> Option<Value> {
    if selector.is_none()
        && let Some(text) = tree.str(body)
    {
        let inner = stand_in::parse(text).ok()?;
        return inner.data(inner.root());
    }
    tree.data(selector.unwrap_or(body))
}
