//! Objects whose version and fields disagree.

use super::object_fix::ObjectFix;
use crate::catalog::{OLDEST, Step, StepKind};
use crate::diagnostic::{Finding, Site};
use crate::rules::context::Context;
use crate::rules::convert::conversion::Conversion;
use crate::rules::convert::functions;
use crate::rules::convert::object::Need;
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::sources;
use crate::rules::terms;
use crate::rules::trigger::{Term, Trigger};
use crate::rules::version::{ForeignFields, ReviewedVersion};
use crate::settings::Target;
use crate::syntax::yaml::Tree;

const EXAMPLE: &str = "\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  backend:
    serviceName: web
    servicePort: http
";

pub static RULE: Rule = Rule {
    id: "api/half-migrated",
    summary: "An object has the `apiVersion` of one version and fields of another.",
    details: &[
        "The server refuses such an object, or drops the fields that it does not know. The fix finishes the move. It \
         writes no old default, since nothing says which version the object came from.",
    ],
    example: Some(EXAMPLE),
    sources: &[sources::DEPRECATION_GUIDE],
    applies_from: OLDEST,
    triggers: Triggers::Derived(triggers),
    checks: &[Check::Version(check)],
};

/// An object with fields of a newer version is on an old one, which is a trigger already.
fn triggers(Target { catalog, settings }: Target<'_>) -> Vec<Trigger<'_>> {
    let mut triggers = Vec::new();
    for api in catalog.apis() {
        let signs = signs(&api.entry.rewrite);
        if signs.is_empty() {
            continue;
        }
        let has_target = settings.target_for(api.pass).is_some();
        for hop in api
            .entry
            .kinds
            .iter()
            .flat_map(|kind| catalog.successors(&api.entry.api, kind))
        {
            if !has_target && catalog.introduction(hop.to_api, Some(hop.to_kind)).is_some() {
                continue;
            }
            let version = terms::version(hop.to_api);
            for &sign in &signs {
                triggers.push(
                    [version, Some(Term::Kind(hop.to_kind)), sign]
                        .into_iter()
                        .flatten()
                        .collect(),
                );
            }
        }
    }
    triggers
}

/// What a text shows of the old forms that these steps look for. `None` is a form that shows nothing.
fn signs(steps: &[Step]) -> Vec<Option<Term<'_>>> {
    let mut signs = Vec::new();
    for step in steps.iter().filter(|step| step.shows_half_done()) {
        match &step.kind {
            StepKind::Call(function) => signs.extend(functions::named(*function).signs.iter().copied().map(Some)),
            StepKind::Move { path, .. } | StepKind::Remove(path) | StepKind::MapToList { path, .. } => {
                signs.push(path.last_key().and_then(terms::key));
            }
            _ => signs.push(None),
        }
    }
    signs
}

fn check(cx: &mut Context, tree: &mut Tree, reviewed: &ReviewedVersion) {
    let object = reviewed.object;
    match (&reviewed.need, reviewed.foreign_fields) {
        (Need::Finish, _) => finish(cx, tree, object),
        (Need::Move(route), Some(fields)) => {
            let finding = finding(tree, object, fields);
            ObjectFix::make(cx, tree, object, Conversion::Move(route.clone())).propose(cx, tree, finding);
        }
        _ => {}
    }
}

fn finish(cx: &mut Context, tree: &mut Tree, object: &Object) {
    let fix = ObjectFix::make(cx, tree, object, Conversion::finish(object));
    if fix.was_half_done() {
        let finding = finding(tree, object, ForeignFields::Older);
        fix.propose(cx, tree, finding);
    } else {
        cx.review.current_holes.extend(fix.holes);
    }
}

fn finding(tree: &Tree, object: &Object, fields: ForeignFields) -> Finding {
    let problem = match fields {
        ForeignFields::Older => "has the fields of an older version, or lacks ones that it now needs",
        ForeignFields::Newer => "has fields of a newer version",
    };
    let headline = format!("{} uses {} but {problem}.", object.label(), object.api);
    Finding::error(RULE.id, object.version_site(tree), headline)
}

/// For a chart's value that goes into an object whose template has moved without it.
pub fn value(site: Site, value_path: &str, kind: &str, api: &str) -> Finding {
    let headline =
        format!("The value `{value_path}` goes into a {kind} of {api}, but has the fields of an older version.");
    Finding::error(RULE.id, site, headline)
}
