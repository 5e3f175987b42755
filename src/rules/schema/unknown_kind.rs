//! Objects of Kubernetes' own kinds or groups, on a version that no release serves them in.

use serde_json::json;

use crate::catalog::schema::{self, Home};
use crate::catalog::{OLDEST, group_of};
use crate::diagnostic::{Finding, Proposal};
use crate::rules::context::Context;
use crate::rules::convert::attempt::settle;
use crate::rules::convert::conversion::Conversion;
use crate::rules::convert::object::{Bodies, body_kind};
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::scope::Shape;
use crate::rules::sources;
use crate::rules::trigger::{Term, is_in_name};
use crate::rules::version::ReviewedVersion;
use crate::syntax::yaml::{Place, Tree};

const EXAMPLE: &str = "\
apiVersion: extensions/v1
kind: Ingress
metadata:
  name: web
spec:
  backend:
    serviceName: web
    servicePort: 80
";

pub static RULE: Rule = Rule {
    id: "api/unknown-kind",
    summary: "An object has a version and a kind that no Kubernetes serves together.",
    details: &[
        "It comes of a typing mistake, or of a search and replace that took `v1beta1` to `v1`. If the target has the \
         kind elsewhere, the fix moves the object there. It is unsafe, since the object has never been deployed as it is.",
    ],
    example: Some(EXAMPLE),
    sources: &[sources::OPENAPI],
    applies_from: OLDEST,
    triggers: Triggers::Any(&[&[Term::UnknownKind]]),
    checks: &[Check::Version(check)],
};

fn check(cx: &mut Context, tree: &mut Tree, reviewed: &ReviewedVersion) {
    let object = reviewed.object;
    if !is_unknown(cx, tree, object) {
        return;
    }
    let kind = body_kind(tree, object);
    let headline = format!(
        "{} uses {}, in which no Kubernetes serves that kind",
        object.label(),
        object.api
    );
    let site = object.version_site(tree);
    let Some(home) = best_home(cx, object, kind) else {
        let finding = Finding::error(RULE.id, site, format!("{headline}."));
        return cx.report(finding.advising(&last_seen(cx, kind).unwrap_or_default()));
    };
    let finding = Finding::error(RULE.id, site, format!("{headline}; use {}.", home.api));
    let conversion = Conversion::Finish {
        api: home.api.to_owned(),
    };
    let converted = Bodies::of(tree, object).convert(cx.catalog, tree, &conversion, &cx.scope, cx.template);
    tree.set(object.node, "apiVersion", &json!(home.api), Place::End);
    let proposal = settle(converted.outcome, converted.proposal)
        .unsafe_because("No server has taken this object, so nothing shows what it was meant to be.")
        .holding_from(cx.catalog.arrival(home.api, kind));
    // Values, patches and the items of a list would have to follow.
    if converted.holes.is_empty() && !cx.scope.is_built_on && kind == object.kind {
        cx.propose(tree, finding, proposal);
    } else {
        cx.propose(tree, finding, Proposal::none());
    }
}

fn is_unknown(cx: &Context, tree: &Tree, object: &Object) -> bool {
    let Object { api, kind, .. } = object;
    if api.is_empty() || !schema::is_unknown_kind(api, kind) {
        return false;
    }
    let kind = body_kind(tree, object);
    let is_sent =
        cx.scope.shape == Shape::Whole && tree.get(object.node, "metadata").is_some() && object.is_looked_up(tree);
    // The passes know what went before the tables begin, and the kinds that only a component reads.
    let is_known = cx.catalog.api(api, kind).is_some()
        || cx.catalog.introduction(api, Some(kind)).is_some()
        || !cx.definitions.schemas(api, kind).is_empty();
    // Anything else is a variable of some tool.
    let is_literal = |name: &str| name.bytes().all(|byte| is_in_name(byte) || byte == b'/');
    is_sent && !is_known && is_literal(api) && is_literal(kind)
}

/// Of the versions in which the target serves a kind: one of the object's own group, and the most stable.
fn best_home(cx: &Context, object: &Object, kind: &str) -> Option<&'static Home> {
    let target = cx.settings.target;
    let is_served = |home: &&Home| cx.catalog.kubernetes_serves_by_default(home.api, Some(kind), target) == Some(true);
    let homes = schema::homes_of(kind).iter().filter(is_served);
    homes.max_by_key(|home| {
        let is_own_group = [object.group(), &object.api].contains(&group_of(home.api));
        (!home.api.contains("beta"), is_own_group, home.releases.first)
    })
}

fn last_seen(cx: &Context, kind: &str) -> Option<String> {
    let entries = schema::homes_of(kind)
        .iter()
        .filter_map(|home| cx.catalog.api(home.api, kind));
    let last = entries.max_by_key(|api| api.removed())?;
    let release = last.removed().filter(|release| *release <= cx.settings.target)?;
    let note = last.entry.note.as_deref().unwrap_or_default();
    Some(format!(
        "Its last version, {}, was removed in {release}. {note}",
        last.entry.api
    ))
}
