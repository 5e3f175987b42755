//! Values that a fix changes, which a chart's users may have overridden. Only a chart can see them.

use crate::catalog::OLDEST;
use crate::diagnostic::{Finding, Site};
use crate::rules::rule::{Rule, Triggers};

pub static RULE: Rule = Rule {
    id: "api/values-override",
    summary: "A chart's value changes with the object that it goes into, so users' overrides must change too.",
    details: &[
        "kubelift migrates the chart's own values files and schema. It cannot reach those of the chart's users.",
    ],
    example: None,
    sources: &["https://helm.sh/docs/chart_template_guide/values_files/"],
    applies_from: OLDEST,
    triggers: Triggers::None,
    checks: &[],
};

pub fn new_fields(site: Site, value_path: &str) -> Finding {
    finding(site, value_path, "has other fields in the new version")
}

pub fn new_version(site: Site, value_path: &str, version: &str) -> Finding {
    finding(site, value_path, &format!("is now `{version}`"))
}

pub fn new_fallback(site: Site, value_path: &str, version: &str) -> Finding {
    finding(site, value_path, &format!("must now be `{version}` if it is set"))
}

fn finding(site: Site, value_path: &str, change: &str) -> Finding {
    let headline = format!(
        "The chart takes this from the value `{value_path}`, which {change}; whoever overrides it must make the same \
         change."
    );
    Finding {
        outlives_fix: true,
        ..Finding::warning(RULE.id, site, headline)
    }
}
