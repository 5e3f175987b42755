//! Rules that pick objects by group or version, and so stop matching when a kind moves: RBAC, admission
//! webhooks and policies, audit policies, Gatekeeper, Kyverno, and Argo CD's `ignoreDifferences`.

use serde_json::json;

use super::patches::{self, Pointer};
use super::{Route, Trouble};
use crate::catalog::{FieldPath, KUBERNETES, group_of, version_of};
use crate::finding::{Finding, Fix};
use crate::rules::{Context, Object, Trigger, select};
use crate::syntax::yaml::{Id, Place, Tree};

const RULE: &str = "api/stale-match";
pub const TRIGGERS: &[Trigger] = &[
    "apiGroups: extensions",
    "apiGroups: traefik.containo.us",
    "group: extensions",
    "apiVersions:",
    "ignoreDifferences:",
    "kyverno.io/ kinds:",
];

/// One entry of a list of rules. A match is any of its groups, with any of its versions, and any of its names.
struct Matcher {
    node: Id,
    groups_key: &'static str,
    groups: Vec<String>,
    /// Empty for any.
    versions: Vec<String>,
    /// Kinds or resources.
    names: Vec<String>,
}

fn plural(kind: &str) -> String {
    let lower = kind.to_lowercase();
    match lower.strip_suffix('y').filter(|stem| !stem.ends_with('a')) {
        Some(stem) => format!("{stem}ies"),
        None if lower.ends_with('s') => format!("{lower}es"),
        None => format!("{lower}s"),
    }
}

impl Matcher {
    fn read(tree: &Tree, node: Id) -> Self {
        let strings = |key: &str| -> Vec<String> {
            tree.strings_at(node, key)
                .into_iter()
                .chain(tree.str_at(node, key))
                .map(str::to_owned)
                .collect()
        };
        let groups_key = if tree.get(node, "group").is_some() {
            "group"
        } else {
            "apiGroups"
        };
        let mut names = [strings("resources"), strings("kinds")].concat();
        if names.is_empty() && groups_key == "group" {
            names.push("*".to_owned());
        }
        Self {
            node,
            groups_key,
            groups: strings(groups_key),
            versions: strings("apiVersions"),
            names,
        }
    }

    fn matches(&self, api: &str, kind: &str) -> bool {
        let has = |list: &[String], wanted: &str| list.iter().any(|own| own == wanted || own == "*");
        let is_named = |name: &String| name == "*" || name == kind || name.split('/').next() == Some(&plural(kind));
        has(&self.groups, group_of(api))
            && (self.versions.is_empty() || has(&self.versions, version_of(api)))
            && self.names.iter().any(is_named)
    }
}

pub fn check(cx: &mut Context, tree: &mut Tree, object: &Object) {
    let (path, verb) = match (object.group(), object.kind.as_str()) {
        ("rbac.authorization.k8s.io", "Role" | "ClusterRole") => ("rules[]", "grants"),
        ("admissionregistration.k8s.io", kind) if kind.ends_with("WebhookConfiguration") => {
            ("webhooks[].rules[]", "intercepts")
        }
        ("admissionregistration.k8s.io", kind) if kind.ends_with("Binding") => {
            ("spec.matchResources.resourceRules[]", "matches")
        }
        ("admissionregistration.k8s.io", _) => ("spec.matchConstraints.resourceRules[]", "matches"),
        ("audit.k8s.io", "Policy") => ("rules[].resources[]", "matches"),
        ("constraints.gatekeeper.sh", _) => ("spec.match.kinds[]", "matches"),
        ("kyverno.io", _) => return kyverno(cx, tree, object),
        ("argoproj.io", _) => return ignored_differences(cx, tree, object),
        _ => return,
    };
    let matchers: Vec<Matcher> = select(tree, object.node, &FieldPath::of(path).0)
        .into_iter()
        .map(|node| Matcher::read(tree, node))
        .collect();
    // Only a rule that names a version, or a group that kinds have left, can have gone stale.
    let may_be_stale = |matcher: &&Matcher| {
        !matcher.versions.is_empty() || matcher.groups.iter().any(|group| cx.catalog.is_abandoned_group(group))
    };
    for matcher in matchers.iter().filter(may_be_stale).collect::<Vec<_>>() {
        let mut lost = Route::all_for(cx.catalog, cx.settings, |api, kind| {
            matcher.groups.iter().any(|group| group == group_of(api)) && matcher.matches(api, kind)
        });
        lost.retain(|(kind, route)| {
            let mut later = cx.catalog.successors(&route.from.entry.api, kind).map(|(_, next)| next);
            let still_matched = later.any(|(api, kind)| {
                cx.settings.serves(cx.catalog, route.from.pass, api, kind)
                    && matchers.iter().any(|other| other.matches(api, kind))
            });
            let is_vague = matcher.names.iter().all(|name| name.starts_with('*')) && !route.changes_group();
            matches!(route.trouble, Trouble::Removed(_))
                && !route.hops.is_empty()
                && route.from.entry.manual.is_none()
                && !still_matched
                && !is_vague
        });
        if !lost.is_empty() {
            widen(cx, tree, object, matcher, verb, &lost);
        }
    }
}

fn distinct<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut words: Vec<&str> = words.collect();
    words.sort_unstable();
    words.dedup();
    words
}

fn widen(cx: &mut Context, tree: &mut Tree, object: &Object, matcher: &Matcher, verb: &str, lost: &[(&str, Route)]) {
    let shown = |api| {
        if matcher.versions.is_empty() {
            group_of(api)
        } else {
            api
        }
    };
    let kinds = distinct(lost.iter().map(|(kind, _)| *kind)).join(", ");
    let old = distinct(lost.iter().map(|(_, route)| shown(&route.from.entry.api))).join(", ");
    let new = distinct(lost.iter().map(|(_, route)| shown(&route.to_api))).join(", ");
    let message = format!(
        "{} {verb} {kinds} only in {old}, where the target no longer serves it; add {new}.",
        object.label()
    );
    let span = tree
        .get(matcher.node, matcher.groups_key)
        .map_or(0..0, |groups| tree.span(groups));
    let is_kubernetes = lost.iter().all(|(_, route)| route.from.pass.product == KUBERNETES);
    let since = lost
        .iter()
        .filter_map(|(_, route)| route.from.removed())
        .max()
        .filter(|_| is_kubernetes);
    let finding = Finding::warning(RULE, span, message).since(since).with_fix(Fix::Safe);
    if !cx.offer(finding.demoted(Fix::Unsafe, &format!("That widens what it {verb}."))) {
        return;
    }
    let groups = distinct(lost.iter().map(|(_, route)| group_of(&route.to_api)));
    if matcher.groups_key == "group" {
        // An audit rule names one group an entry, so each new group gets an entry like it.
        let (list, slot) = (tree.parent(tree.parent(matcher.node)), tree.parent(matcher.node));
        for group in groups {
            let Some(copy) = tree.copy(slot) else { continue };
            tree.set(tree.value(copy), "group", &json!(group), Place::End);
            tree.insert(list, copy, Place::End);
        }
        return;
    }
    let versions = distinct(lost.iter().map(|(_, route)| version_of(&route.to_api)));
    for (key, own, new) in [
        ("apiGroups", &matcher.groups, groups),
        ("apiVersions", &matcher.versions, versions),
    ] {
        let Some(list) = tree.get(matcher.node, key) else {
            continue;
        };
        for word in new
            .into_iter()
            .filter(|word| !own.iter().any(|own| own == word || own == "*"))
        {
            append_like_neighbour(tree, list, word);
        }
    }
}

fn append_like_neighbour(tree: &mut Tree, list: Id, word: &str) {
    if let Some(copy) = tree.slots(list).last().copied().and_then(|last| tree.copy(last)) {
        tree.set_text(tree.value(copy), word);
        tree.insert(list, copy, Place::End);
    }
}

/// Kyverno writes a kind as `group/version/Kind`.
fn kyverno(cx: &mut Context, tree: &mut Tree, object: &Object) {
    let mut lists = Vec::new();
    tree.walk(object.node, &mut |slot| {
        lists.extend((tree.key(slot) == "kinds").then(|| tree.value(slot)));
        true
    });
    for (list, item) in lists
        .into_iter()
        .flat_map(|list| tree.items(list).into_iter().map(move |item| (list, item)))
        .collect::<Vec<_>>()
    {
        let Some((api, kind)) = tree.str(item).and_then(|text| text.rsplit_once('/')) else {
            continue;
        };
        let Some(route) =
            Route::find(cx.catalog, cx.settings, api, kind).filter(|route| route.is_error() && !route.hops.is_empty())
        else {
            continue;
        };
        let new = format!("{}/{}", route.to_api, route.to_kind);
        if tree
            .items(list)
            .iter()
            .any(|other| tree.str(*other).is_some_and(|other| other == new || other == kind))
        {
            continue;
        }
        let finding = route
            .finding(
                RULE,
                tree.span(item),
                &format!("{} matches {kind} only as", object.label()),
            )
            .with_fix(Fix::Safe);
        if cx.offer(finding.demoted(
            Fix::Unsafe,
            "That widens what it matches, and its patterns may name old fields.",
        )) {
            tree.set_text(item, &new);
        }
    }
}

fn ignored_differences(cx: &mut Context, tree: &mut Tree, object: &Object) {
    for entry in [
        tree.items_at(object.node, "spec.ignoreDifferences"),
        tree.items_at(object.node, "spec.template.spec.ignoreDifferences"),
    ]
    .concat()
    {
        let (Some(group), Some(kind)) = (tree.str_at(entry, "group"), tree.str_at(entry, "kind")) else {
            continue;
        };
        let routes = Route::all_for(cx.catalog, cx.settings, |api, own| {
            own == kind && group_of(api) == group
        });
        let Some((kind, route)) = routes
            .into_iter()
            .find(|(_, route)| route.is_error() && !route.hops.is_empty())
        else {
            continue;
        };
        let mark = tree.mark();
        let pointers = tree.items_at(entry, "jsonPointers");
        let moved = pointers.into_iter().try_for_each(|pointer| {
            patches::follow(
                cx,
                tree,
                pointer,
                Pointer::Json,
                &route.from.entry.api,
                kind,
                Some(&route),
            )
        });
        if route.changes_group() {
            tree.set(entry, "group", &json!(group_of(&route.to_api)), Place::End);
        }
        if tree.mark() == mark && moved.is_ok() {
            continue;
        }
        let subject = format!("{} ignores differences in {kind} as written for", object.label());
        let mut finding = super::Verdict::default().judge(
            &moved,
            route.finding(super::references::RULE, tree.span(entry), &subject),
        );
        if tree.get(entry, "jqPathExpressions").is_some() && !route.keeps_fields() {
            finding = finding.demoted(Fix::Unsafe, "Its `jqPathExpressions` may name fields that moved.");
        }
        if !cx.offer(finding) {
            tree.roll_back(mark);
        }
    }
}
