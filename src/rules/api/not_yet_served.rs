//! Objects on versions that are newer than the target.

use crate::catalog::{OLDEST, Pass};
use crate::diagnostic::Finding;
use crate::rules::context::Context;
use crate::rules::convert::object::Need;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::sources;
use crate::rules::terms;
use crate::rules::trigger::{Term, Trigger};
use crate::rules::version::ReviewedVersion;
use crate::settings::Target;
use crate::syntax::yaml::Tree;

pub static RULE: Rule = Rule {
    id: "api/not-yet-served",
    summary: "An object is on a version that is newer than the target.",
    details: &["kubelift never rewrites backwards, so there is no fix."],
    example: None,
    sources: &[sources::DEPRECATION_GUIDE],
    applies_from: OLDEST,
    triggers: Triggers::Derived(triggers),
    checks: &[Check::Version(check)],
};

fn triggers(Target { catalog, settings }: Target<'_>) -> Vec<Trigger<'_>> {
    let is_ahead = |pass: &&Pass| settings.target_for(pass).is_some_and(|target| pass.release > target);
    let mut triggers = Vec::new();
    for (api, kinds) in catalog
        .passes()
        .iter()
        .filter(is_ahead)
        .flat_map(|pass| &pass.introduced)
    {
        let version = terms::version(api);
        for kind in kinds {
            triggers.push(version.into_iter().chain([Term::Kind(kind)]).collect());
        }
    }
    triggers
}

fn check(cx: &mut Context, tree: &mut Tree, reviewed: &ReviewedVersion) {
    let Need::TooNew(release) = reviewed.need else { return };
    let object = reviewed.object;
    let headline = format!(
        "{} uses {}, which is only served from {release}.",
        object.label(),
        object.api
    );
    cx.report(Finding::error(RULE.id, object.version_site(tree), headline));
}
