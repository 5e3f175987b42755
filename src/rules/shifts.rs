//! Finds the fixes that shift the items of a list into which a patch elsewhere may point.

use hashbrown::HashMap;

use super::context::Context;
use super::readers::ShiftedList;
use crate::diagnostic::Operation;
use crate::syntax::stand_in::is_dynamic;
use crate::syntax::text::Span;
use crate::syntax::yaml::Tree;

/// The doubt about each accepted fix that does, by the place of its finding.
pub fn doubts_about_shifts(cx: &Context, tree: &Tree) -> HashMap<Span, String> {
    let mut doubts = HashMap::new();
    let Some(readers) = cx.readers else { return doubts };
    let resized = tree.resized_lists();
    if resized.is_empty() {
        return doubts;
    }
    for diagnostic in &cx.review.diagnostics {
        let Some(object) = &diagnostic.finding.object else {
            continue;
        };
        for operation in &diagnostic.proposal.operations {
            let Operation::ChangeTree(changes) = operation else {
                continue;
            };
            for list in tree.changed_in(changes).filter(|node| resized.contains(node)) {
                let keys = tree.keys_above(list).into_iter();
                let keys = keys.skip_while(|key| matches!(*key, "items" | ""));
                let shifted = ShiftedList {
                    kind: &object.kind,
                    name: object.name.as_deref().filter(|name| !is_dynamic(name)),
                    keys: keys.map(str::to_owned).collect(),
                    is_emptied: tree.slots(list).is_empty(),
                    is_in_chart: cx.template.is_some() || cx.scope.is_from_helm,
                };
                if let Some(doubt) = readers.doubt_about_list(&shifted) {
                    doubts.insert(diagnostic.finding.site.span.clone(), doubt.to_owned());
                }
            }
        }
    }
    doubts
}
