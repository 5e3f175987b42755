//! A chart's unit tests, which expect what its templates printed before a fix. Only a chart can see them.

use crate::catalog::OLDEST;
use crate::diagnostic::{Finding, Site};
use crate::rules::rule::{Rule, Triggers};

pub static RULE: Rule = Rule {
    id: "api/chart-tests",
    summary: "A helm-unittest suite tests a template that a fix changes.",
    details: &["kubelift does not edit a suite or its snapshots: run it, and update what fails."],
    example: None,
    sources: &["https://github.com/helm-unittest/helm-unittest"],
    applies_from: OLDEST,
    triggers: Triggers::None,
    checks: &[],
};

pub fn finding(site: Site, template: &str) -> Finding {
    let headline = format!("This suite tests `{template}`, which the fix changes; its assertions must follow.");
    Finding {
        outlives_fix: true,
        ..Finding::warning(RULE.id, site, headline)
    }
}
