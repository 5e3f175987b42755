//! Removed and renamed metrics in the queries of Prometheus rules and Grafana dashboards.

use super::Context;
use crate::catalog::Version;
use crate::catalog::{Catalog, Metric};
use crate::finding::{Finding, Fix};
use crate::settings::Settings;
use crate::syntax::text::{self, Edit, wildcard_match};
use crate::syntax::yaml::{Id, Tree};

fn gone(catalog: &Catalog, target: Version) -> impl Iterator<Item = (Version, &Metric)> {
    catalog
        .kubernetes()
        .filter(move |pass| pass.release <= target)
        .flat_map(|pass| pass.metrics.iter().map(move |metric| (pass.release, metric)))
}

pub fn triggers(catalog: &Catalog, settings: &Settings) -> Vec<String> {
    gone(catalog, settings.target)
        .map(|(_, metric)| metric.name.trim_end_matches('*').to_owned())
        .collect()
}

pub fn check(cx: &mut Context, tree: &mut Tree) {
    let mut queries = Vec::new();
    tree.walk(tree.root(), &mut |slot| {
        queries.extend(
            matches!(
                tree.key(slot),
                "expr" | "query" | "definition" | "metricsQuery" | "seriesQuery"
            )
            .then(|| tree.value(slot)),
        );
        true
    });
    queries.into_iter().for_each(|query| check_query(cx, tree, query));
}

/// The names in a PromQL expression that stand outside strings and comments.
fn names(query: &str) -> Vec<(usize, &str)> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == ':';
    let (mut names, mut at) = (Vec::new(), 0);
    while let Some(first) = query[at..].chars().next() {
        let rest = &query[at + first.len_utf8()..];
        let length = match first {
            '"' | '\'' | '`' => rest.find(first).map(|end| end + 1),
            '#' => rest.find('\n'),
            _ if is_name(first) => rest.find(|c| !is_name(c)),
            _ => Some(0),
        };
        let end = at + first.len_utf8() + length.unwrap_or(rest.len());
        names.extend(is_name(first).then(|| (at, &query[at..end])));
        at = end;
    }
    names
}

fn check_query(cx: &mut Context, tree: &mut Tree, node: Id) {
    let Some(query) = tree.str(node) else { return };
    let (names, mut edits, mut offsets) = (names(query), Vec::new(), None);
    for &(at, name) in names.iter().filter(|(_, name)| name.contains('_')) {
        let Some((release, metric)) =
            gone(cx.catalog, cx.target()).find(|(_, metric)| wildcard_match(&metric.name, name))
        else {
            continue;
        };
        let suffix = name.get(metric.name.trim_end_matches('*').len()..).unwrap_or_default();
        let new = metric
            .rename
            .as_ref()
            .map(|new| format!("{}{suffix}", new.trim_end_matches('*')));
        // A query that asks for both names already works on either side of the upgrade.
        if new
            .as_ref()
            .is_some_and(|new| names.iter().any(|(_, other)| other == new))
        {
            continue;
        }
        let offsets = offsets.get_or_insert_with(|| tree.value_offsets(node));
        let span = offsets[at] as usize..offsets[at + name.len()] as usize;
        let finding = match &new {
            Some(new) => Finding::error(
                "metric/renamed",
                span,
                format!("The metric `{name}` is `{new}` from {release}, so this query finds nothing."),
            )
            .with_fix(Fix::Safe),
            None => Finding::error(
                "metric/removed",
                span,
                format!("The metric `{name}` is gone from {release}, so this query finds nothing."),
            ),
        };
        let finding = finding
            .since(release)
            .holds_from(metric.rename_from.unwrap_or(release))
            .noting(metric.note.as_deref());
        if cx.offer(finding) {
            edits.extend(new.map(|new| Edit::new(at..at + name.len(), new)));
        }
    }
    if let Some(new) = text::apply(query, &edits).filter(|_| !edits.is_empty()) {
        tree.set_text(node, &new);
    }
}
