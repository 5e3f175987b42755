//! Changes inside stable APIs. Those that one path shows are data in the passes; the rest are here.

mod nodes;
mod objects;
mod pods;

use super::api::rewrite::Rewrite;
use super::api::steps;
use super::{Context, Object, RESTARTS_PODS, Trigger, pod_specs, select};
use crate::catalog::Version;
use crate::catalog::{Catalog, Effect, Field};
use crate::finding::{Finding, Fix};
use crate::settings::Settings;
use crate::syntax::text::Span;
use crate::syntax::yaml::{Id, Tree};

pub const TRIGGERS: &[Trigger] = &[
    "beta.kubernetes.io/os",
    "beta.kubernetes.io/arch",
    "beta.kubernetes.io/instance-type",
    "failure-domain.beta.kubernetes.io/",
    "node-role.kubernetes.io/master",
    "seccomp.security.alpha.kubernetes.io/",
    "container.apparmor.security.beta.kubernetes.io/",
    "scheduler.alpha.kubernetes.io/critical-pod",
    "k8s.gcr.io",
    "seLinuxOptions: claimName:",
    "kind=StatefulSet serviceName:~",
    "kind=Pod",
    "volumes: image:>imagePullPolicy: reference:",
    "clientConfig: reviews",
    "resourceclaims/status",
    "cidr:",
    "except:",
    "clusterIP:~",
    "clusterIPs:",
    "loadBalancerSourceRanges:",
    "hostAliases:",
    "nameservers:",
    "addresses:",
];

/// The entries in force on the target. A later one for the same rule and path replaces an earlier one.
fn in_force(catalog: &Catalog, target: Version) -> impl Iterator<Item = (Version, &Field)> {
    let reached = move || {
        catalog
            .kubernetes()
            .filter(move |pass| pass.release <= target)
            .flat_map(|pass| pass.fields.iter().map(move |field| (pass.release, field)))
    };
    reached().filter(move |(release, field)| {
        !reached().any(|(later, other)| later > *release && other.rule == field.rule && other.path == field.path)
    })
}

pub fn triggers(catalog: &Catalog, settings: &Settings) -> Vec<String> {
    let mut triggers = Vec::new();
    for (_, field) in in_force(catalog, settings.target) {
        let key = field.path.last_key().unwrap_or_default();
        let words: Vec<&str> = field
            .values
            .iter()
            .map(|value| value.trim_matches(['*', '/']))
            .collect();
        match &field.kinds[..] {
            _ if !words.is_empty() && words.iter().all(|word| word.len() > 5 && !word.contains('*')) => {
                triggers.extend(words.into_iter().map(str::to_owned))
            }
            _ if key.contains('/') => triggers.push(key.to_owned()),
            [kind] if kind != "Pod" => triggers.push(format!("kind={kind} {key}:")),
            _ => triggers.push(format!("{key}:")),
        }
    }
    triggers
}

impl Field {
    fn applies_to(&self, tree: &Tree, node: Id) -> bool {
        let is_excepted = !self.except.is_empty() && steps::has_value(tree, node, &self.except);
        steps::has_value(tree, node, &self.values) && !tree.is_empty(node) && !is_excepted
    }

    pub fn finding(&self, release: Version, span: Span, subject: &str) -> Finding {
        let message = format!("{subject}: {}", self.message.trim_end());
        match self.effect {
            Effect::Breaks => Finding::error(&self.rule, span, message),
            Effect::Deprecated => Finding::deprecation(&self.rule, span, message),
            Effect::Changed => Finding::warning(&self.rule, span, message),
        }
        .since(release)
        .holds_from(self.rewrite_from)
    }
}

/// Checks the passes' entries for `kind` on the map at `node`.
pub fn check_data(cx: &mut Context, tree: &mut Tree, node: Id, kind: &str, subject: &str) {
    let (catalog, target) = (cx.catalog, cx.target());
    let entries = catalog
        .kubernetes()
        .flat_map(|pass| &pass.fields)
        .filter(|field| field.kinds.iter().any(|own| own == kind));
    for field in entries {
        let found: Vec<Id> = select(tree, node, &field.path.0)
            .into_iter()
            .filter(|found| field.applies_to(tree, *found))
            .collect();
        let Some((release, _)) = found
            .first()
            .and_then(|_| in_force(catalog, target).find(|(_, own)| std::ptr::eq(*own, field)))
        else {
            continue;
        };
        for found in found {
            let shown = if field.values.is_empty() {
                tree.key_node(tree.parent(found))
            } else {
                found
            };
            let mut finding = Finding {
                confidential: kind == "Config",
                ..field.finding(release, tree.span(shown), subject)
            };
            let mark = tree.mark();
            if !field.rewrite.is_empty() && field.rewrite_from.is_none_or(|first| first <= target) {
                let mut rw = Rewrite::new(cx, tree, node, kind);
                let outcome = field.rewrite.iter().try_for_each(|step| steps::run(&mut rw, step));
                rw.verdict.reviews.extend(field.unsafe_because.clone());
                finding = rw.verdict.judge(&outcome, finding);
            }
            if !cx.offer(finding) {
                tree.roll_back(mark);
            }
        }
    }
}

pub fn check(cx: &mut Context, tree: &mut Tree, object: &Object) {
    let group = object.group();
    // Custom resources reuse the names of built-in kinds, such as Service.
    let is_built_in = !group.contains('.') || group.ends_with(".k8s.io");
    let label = object.label();
    if is_built_in && object.kind != "Pod" {
        let immutable = (object.kind == "PersistentVolume").then_some((Fix::None, "That field is immutable."));
        cx.limited(immutable, |cx| {
            check_data(cx, tree, object.node, &object.kind, &label);
            objects::check(cx, tree, object);
        });
    }
    for pod in pod_specs(tree, object) {
        let is_static = object.kind == "Pod" && pods::is_static(cx, tree, pod);
        let limit = match object.kind.as_str() {
            "Job" => (
                Fix::None,
                "A Job's pod template is immutable: change it when the Job is next created.",
            ),
            "Pod" if !is_static => (
                Fix::None,
                "A Pod's spec is immutable: change it when the Pod is next created.",
            ),
            _ => RESTARTS_PODS,
        };
        cx.limited(Some(limit), |cx| {
            check_data(cx, tree, pod, "Pod", &label);
            pods::check(cx, tree, object, pod, is_static);
            nodes::check(cx, tree, pod, &label);
        });
    }
}
