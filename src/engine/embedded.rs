//! Manifests, configuration and scripts inside strings.

use super::Job;
use crate::finding::Finding;
use crate::rules::{self, Context};
use crate::syntax::text;
use crate::syntax::yaml::{Id, Tree};

/// A script in a cloud-init file in a Secret in a script is as deep as people go.
pub(super) const MAX_DEPTH: usize = 5;

impl Job<'_> {
    pub(super) fn embedded(&self, cx: &mut Context, tree: &mut Tree) {
        let mut strings = Vec::new();
        tree.walk(tree.root(), &mut |slot| {
            let value = tree.value(slot);
            let is_worth_reading = |text: &str| {
                text.len() > 20 && (text.contains([' ', '\n', '{'])) && self.profile.prefilter.matches(text)
            };
            strings.extend((tree.owns_value(slot) && tree.str(value).is_some_and(is_worth_reading)).then_some(value));
            self.depth < MAX_DEPTH && tree.key(slot) != "openAPIV3Schema"
        });
        strings.into_iter().for_each(|string| self.string(cx, tree, string));
    }

    fn string(&self, cx: &mut Context, tree: &mut Tree, string: Id) {
        let (Some(scope), Some(source)) = (rules::embedded_scope(tree, &cx.scope, string), tree.str(string)) else {
            return;
        };
        let (offsets, referee) = (tree.value_offsets(string), cx.referee);
        let outer = |offset: usize| {
            offsets
                .get(offset)
                .or(offsets.last())
                .map_or(0, |offset| *offset as usize)
        };
        let analysis = self.nested(source, &scope, &|rule, at| referee(rule, outer(at)));
        for finding in analysis.findings {
            let message = cx
                .template
                .map_or_else(|| finding.message.clone(), |template| template.source(&finding.message));
            cx.findings.push(Finding {
                span: outer(finding.span.start)..outer(finding.span.end),
                message,
                ..finding
            });
        }
        cx.notes.absorb(analysis.notes);
        if let Some(edited) = text::apply(source, &analysis.edits).filter(|_| !analysis.edits.is_empty()) {
            tree.set_text(string, &edited);
        }
    }
}
