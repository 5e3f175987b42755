//! Counts the objects that deploy manifests from elsewhere, which a run names among what it did not look into.

use crate::rules::context::Context;
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Family};
use crate::rules::scope::Shape;
use crate::rules::trigger::{Term, Trigger};
use crate::settings::Target;
use crate::syntax::yaml::Tree;

/// It has no findings, and so no rules.
pub static FAMILY: Family = Family {
    ids: |_| Vec::new(),
    document: |_, _| {},
    triggers,
    checks: &[Check::Object(count)],
};

fn triggers(_: Target<'_>) -> Vec<Trigger<'_>> {
    vec![
        vec![Term::Kind("HelmRelease"), Term::Key("chart")],
        vec![Term::Kind("HelmRelease"), Term::Key("chartRef")],
        vec![Term::Version("argoproj.io/v1alpha1"), Term::Key("repoURL")],
    ]
}

fn count(cx: &mut Context, _: &mut Tree, object: &Object) {
    let sort = match (object.group(), object.kind.as_str()) {
        ("helm.toolkit.fluxcd.io", "HelmRelease") => "Flux HelmRelease",
        ("argoproj.io", "Application" | "ApplicationSet") => "Argo CD Application",
        _ => return,
    };
    if cx.scope.shape == Shape::Whole {
        cx.review.notes.saw_reference(sort, 1);
    }
}
