//! Removed and renamed metrics in the queries of Prometheus rules and Grafana dashboards.

use std::collections::BTreeSet;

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
    details: &["A dead query stops no upgrade, so this is a warning. The fix is unsafe: it can wake a silent alert."],
    example: Some(RENAMED_EXAMPLE),
    sources: &["https://kubernetes.io/docs/reference/instrumentation/metrics/"],
    applies_from: OLDEST,
    triggers: Triggers::Derived(|target| triggers(target, is_renamed)),
    checks: &[Check::Query(check_renamed)],
};

const REMOVED_EXAMPLE: &str = "\
expr: container_cpu_load_average_10s > 4
";

pub static REMOVED: Rule = Rule {
    id: "metric/removed",
    summary: "A Prometheus rule or a Grafana dashboard queries a metric that is gone.",
    details: &[],
    example: Some(REMOVED_EXAMPLE),
    sources: &["https://kubernetes.io/docs/reference/instrumentation/metrics/"],
    applies_from: OLDEST,
    triggers: Triggers::Derived(|target| triggers(target, is_removed)),
    checks: &[Check::Query(check_removed)],
};

fn is_renamed(metric: &Metric) -> bool {
    metric.rename.is_some()
}

fn is_removed(metric: &Metric) -> bool {
    metric.rename.is_none()
}

fn changes<'c>(target: Target<'c>, is_wanted: fn(&Metric) -> bool) -> impl Iterator<Item = Dated<&'c Metric>> {
    let all = target
        .catalog
        .listed_until(target.settings.target, |pass| &pass.metrics);
    all.filter(move |metric| is_wanted(metric.entry))
}

fn triggers(target: Target<'_>, is_wanted: fn(&Metric) -> bool) -> Vec<Trigger<'_>> {
    let mut triggers = Vec::new();
    for metric in changes(target, is_wanted) {
        let start = metric.entry.name.split('*').next().unwrap_or_default();
        match terms::text(start) {
            Some(term) => triggers.push(vec![term]),
            None => triggers.extend(QUERY_KEYS.map(|key| vec![Term::Key(key)])),
        }
    }
    triggers
}

/// A metric that has changed, where a query names it.
struct OldName<'c> {
    /// Its place in the query.
    span: Span,
    site: Site,
    change: Dated<&'c Metric>,
}

impl OldName<'_> {
    fn finding(&self, rule: &Rule, query: &str, fate: &str) -> Finding {
        let Dated { release, entry } = self.change;
        let name = &query[self.span.clone()];
        let headline = format!("The metric `{name}` is {fate} from {release}, so this query finds nothing.");
        let finding = Finding::warning(rule.id, self.site.clone(), headline).since(release);
        finding.advising(entry.note.as_deref().unwrap_or_default())
    }

    fn dated(&self, proposal: Proposal) -> Proposal {
        proposal.holding_from(self.change.entry.rename_from.unwrap_or(self.change.release))
    }
}

fn old_names<'c>(target: Target<'c>, tree: &Tree, node: Id, is_wanted: fn(&Metric) -> bool) -> Vec<OldName<'c>> {
    let query = tree.str(node).unwrap_or_default();
    let mut offsets = None;
    let mut found = Vec::new();
    for span in names_in(query) {
        let name = &query[span.clone()];
        if name.contains('_')
            && let Some(change) = changes(target, is_wanted).find(|metric| wildcard_match(&metric.entry.name, name))
        {
            let offsets = offsets.get_or_insert_with(|| tree.value_offsets(node));
            let site = Site::of(tree, node).narrowed(offsets[span.start] as usize..offsets[span.end] as usize);
            found.push(OldName { span, site, change });
        }
    }
    found
}

fn check_removed(cx: &mut Context, tree: &mut Tree, node: Id) {
    let Some(query) = tree.str(node) else { return };
    for old in old_names(cx.target(), tree, node, is_removed) {
        cx.offer(old.finding(&REMOVED, query, "gone"), old.dated(Proposal::none()));
    }
}

fn check_renamed(cx: &mut Context, tree: &mut Tree, node: Id) {
    let Some(query) = tree.str(node) else { return };
    let old_names = old_names(cx.target(), tree, node, is_renamed);
    if old_names.is_empty() {
        return;
    }
    let all_names: BTreeSet<&str> = names_in(query).into_iter().map(|span| &query[span]).collect();
    let mut edits = Vec::new();
    let mut owners = Vec::new();
    for old in old_names {
        let Some(new) = new_name(old.change.entry, &query[old.span.clone()]) else {
            continue;
        };
        // A query that asks for both names already works on either side of the upgrade.
        if all_names.contains(new.as_str()) {
            continue;
        }
        let proposal = match changes(cx.target(), is_removed).find(|gone| wildcard_match(&gone.entry.name, &new)) {
            Some(Dated { release, entry }) => {
                let note = entry.note.as_deref().unwrap_or_default();
                let why = format!("That one is gone from {release}. {note}");
                Proposal::safe().manual_because(why.trim_end().to_owned())
            }
            None => Proposal::safe().unsafe_because("An alert that has been silent may start to fire."),
        };
        if let Some(accepted) = cx.offer(old.finding(&RENAMED, query, &format!("`{new}`")), old.dated(proposal)) {
            edits.push(Edit::new(old.span, new));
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
