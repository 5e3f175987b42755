//! A chart that Helm refuses to install on the target.

use crate::catalog::{OLDEST, Version};
use crate::diagnostic::{Finding, Site};
use crate::rules::context::Context;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::trigger::Term;
use crate::syntax::gotmpl::semver;
use crate::syntax::yaml::Tree;

pub static RULE: Rule = Rule {
    id: "api/chart-kube-version",
    summary: "A chart's `kubeVersion` excludes the target.",
    details: &[
        "Helm refuses to install or upgrade such a chart. Only its author knows whether it works, so there is no fix.",
        "It is a warning if `kubeVersion` admits a release on which the fixed chart no longer works.",
    ],
    example: None,
    sources: &["https://helm.sh/docs/topics/charts/"],
    applies_from: OLDEST,
    triggers: Triggers::Any(&[&[Term::Key("kubeVersion")]]),
    checks: &[Check::ChartMetadata(check)],
};

fn check(cx: &mut Context, tree: &mut Tree) {
    let Some(node) = tree.get(tree.root(), "kubeVersion") else {
        return;
    };
    let Some(constraint) = tree.str(node) else { return };
    let target = cx.settings.target;
    let excludes =
        |minor: Version, patch: u32| semver::satisfies(constraint, &format!("{minor}.{patch}")) == Some(false);
    // A constraint may begin or end within a minor.
    if !excludes(target, 0) || !excludes(target, 999) {
        return;
    }
    let newest_first = OLDEST.through(target).rev();
    let since = newest_first.take_while(|minor| excludes(*minor, 0)).last();
    let headline =
        format!("The chart's `kubeVersion`, `{constraint}`, excludes {target}, so Helm refuses to install it there.");
    let finding = Finding::error(RULE.id, Site::of(tree, node), headline).since(since);
    cx.report(finding.advising("Widen it once the chart works."));
}

/// For a constraint that admits a release older than the one that the chart's fixes need.
pub fn left_too_low(site: Site, constraint: &str, needed: Version) -> Option<Finding> {
    let admits_older = semver::satisfies(constraint, &format!("{}.999", needed.previous())) == Some(true);
    let headline =
        format!("The fixed chart needs Kubernetes {needed}, and its `kubeVersion`, `{constraint}`, admits older ones.");
    admits_older.then(|| Finding {
        outlives_fix: true,
        ..Finding::warning(RULE.id, site, headline).advising(&format!("Raise it to `>={needed}.0-0`."))
    })
}
