//! Comments that look as if they silenced a finding, and do not.

use crate::catalog::OLDEST;
use crate::diagnostic::{Finding, Site, ineffective_comments};
use crate::rules::rule::{Rule, Triggers};

const EXAMPLE: &str = "\
apiVersion: batch/v1beta1 # kubelift: ignore old cluster
kind: CronJob
";

pub static RULE: Rule = Rule {
    id: "file/ineffective-ignore",
    summary: "A `kubelift: ignore` comment is not written so that it silences anything.",
    details: &["It is only told of a file that has another finding."],
    example: Some(EXAMPLE),
    sources: &[],
    applies_from: OLDEST,
    triggers: Triggers::None,
    checks: &[],
};

const HEADLINE: &str = "This comment silences nothing.";
const ADVICE: &str = "Write `ignore[RULE] reason` to silence one rule, or `ignore -- reason` to silence all.";

pub fn findings(text: &str) -> impl Iterator<Item = Finding> {
    ineffective_comments(text).map(|comment| Finding::warning(RULE.id, Site::text(comment), HEADLINE).advising(ADVICE))
}
