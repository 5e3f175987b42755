//! Removed and renamed metrics in the queries of Prometheus rules and Grafana dashboards.

use super::context::Context;
use super::objects::QUERY_KEYS;
use super::rule::{Check, Rule, Triggers};
use super::terms;
use super::trigger::{Term, Trigger};
use crate::catalog::{Dated, Metric, OLDEST};
use crate::diagnostic::{Finding, Proposal, Site};
use crate::settings::Target;
use crate::syntax::text::{self, Edit, Span, wildcard_match};
use crate::syntax::yaml::{Id, Tree};

const RENAMED_EXAMPLE: &str = "\
expr: rate(volume_operation_total_errors[5m]) > 0
";

pub static RENAMED: Rule = Rule {
    id: "metric/renamed",
    summary: "A Prometheus rule or a Grafana dashboard queries a metric by its old name.",
    details: &[],
    example: Some(RENAMED_EXAMPLE),
    sources: &["https://kubernetes.io/docs/reference/instrumentation/metrics/"],
    applies_from: OLDEST,
    triggers: Triggers::Derived(triggers),
    checks: &[Check::Query(check_query)],
};

const REMOVED_EXAMPLE: &str = "\
expr: container_cpu_load_average_10s > 4
";

/// The triggers and the check of [`RENAMED`] find these too.
pub static REMOVED: Rule = Rule {
    id: "metric/removed",
    summary: "A Prometheus rule or a Grafana dashboard queries a metric that is gone.",
    details: &[],
    example: Some(REMOVED_EXAMPLE),
    sources: &["https://kubernetes.io/docs/reference/instrumentation/metrics/"],
    applies_from: OLDEST,
    triggers: Triggers::None,
    checks: &[],
};

fn triggers(target: Target<'_>) -> Vec<Trigger<'_>> {
    let mut triggers = Vec::new();
    for metric in target
        .catalog
        .listed_until(target.settings.target, |pass| &pass.metrics)
    {
        let start = metric.entry.name.split('*').next().unwrap_or_default();
        match terms::text(start) {
            Some(term) => triggers.push(vec![term]),
            None => triggers.extend(QUERY_KEYS.map(|key| vec![Term::Key(key)])),
        }
    }
    triggers
}

fn check_query(cx: &mut Context, tree: &mut Tree, node: Id) {
    let Some(query) = tree.str(node) else { return };
    let names = names_in(query);
    let mut offsets = None;
    let mut edits = Vec::new();
    let mut owners = Vec::new();
    for span in &names {
        let name = &query[span.clone()];
        let Some(Dated { release, entry: metric }) = find_change(cx.target(), name) else {
            continue;
        };
        let new_name = new_name(metric, name);
        // A query that asks for both names already works on either side of the upgrade.
        if let Some(new_name) = &new_name
            && names.iter().any(|other| query[other.clone()] == *new_name)
        {
            continue;
        }
        let offsets = offsets.get_or_insert_with(|| tree.value_offsets(node));
        let site = Site::of(tree, node).narrowed(offsets[span.start] as usize..offsets[span.end] as usize);
        let finding = match &new_name {
            Some(new) => {
                let headline = format!("The metric `{name}` is `{new}` from {release}, so this query finds nothing.");
                Finding::error(RENAMED.id, site, headline)
            }
            None => {
                let headline = format!("The metric `{name}` is gone from {release}, so this query finds nothing.");
                Finding::error(REMOVED.id, site, headline)
            }
        };
        let finding = finding
            .since(release)
            .advising(metric.note.as_deref().unwrap_or_default());
        let proposal = if new_name.is_some() {
            Proposal::safe()
        } else {
            Proposal::none()
        };
        let proposal = proposal.holding_from(metric.rename_from.unwrap_or(release));
        if let Some(accepted) = cx.offer(finding, proposal)
            && let Some(new_name) = new_name
        {
            edits.push(Edit::new(span.clone(), new_name));
            owners.push(accepted);
        }
    }
    if !edits.is_empty()
        && let Some(edited) = text::apply(query, &edits)
    {
        tree.set_text(node, &edited);
        cx.own_changes(tree, &owners);
    }
}

fn find_change<'c>(target: Target<'c>, name: &str) -> Option<Dated<&'c Metric>> {
    if !name.contains('_') {
        return None;
    }
    let mut metrics = target
        .catalog
        .listed_until(target.settings.target, |pass| &pass.metrics);
    metrics.find(|metric| wildcard_match(&metric.entry.name, name))
}

/// What the old name's `*` stood for is kept.
fn new_name(metric: &Metric, name: &str) -> Option<String> {
    let start = metric.rename.as_ref()?.trim_end_matches('*');
    let suffix = name.get(metric.name.trim_end_matches('*').len()..).unwrap_or_default();
    Some(format!("{start}{suffix}"))
}

/// The names in a PromQL expression that stand outside strings and comments.
fn names_in(query: &str) -> Vec<Span> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == ':';
    let mut names = Vec::new();
    let mut at = 0;
    while let Some(first) = query[at..].chars().next() {
        let rest = &query[at + first.len_utf8()..];
        let length = match first {
            '"' | '\'' | '`' => rest.find(first).map(|end| end + 1),
            '#' => rest.find('\n'),
            _ if is_name(first) => rest.find(|c| !is_name(c)),
            _ => Some(0),
        };
        let end = at + first.len_utf8() + length.unwrap_or(rest.len());
        if is_name(first) {
            names.push(at..end);
        }
        at = end;
    }
    names
}
