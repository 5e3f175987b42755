//! When an old API's defaults may be written into a chart's values. Unlike a renamed field, a default is only right
//! for the one object that had it, and only where nothing else is merged with it.

use super::values::{shown, slots_at};
use super::{Chart, Role};
use crate::rules::FollowedHole;
use crate::view::SourceEdit;
use crate::yaml::Tree;

const WORKLOADS: [&str; 3] = ["Deployment", "DaemonSet", "StatefulSet"];

/// The text before and after each place where a template reads the whole of a value.
fn reads<'t>(text: &'t str, path: &[String]) -> Vec<(&'t str, &'t str)> {
    let chain = format!(".Values.{}", shown(path));
    let places = text.match_indices(&chain).map(|(at, _)| (&text[..at], &text[at + chain.len()..]));
    places.filter(|(_, after)| !after.starts_with(|next: char| next.is_alphanumeric() || "._".contains(next))).collect()
}

impl Chart<'_> {
    /// Whether `file` is the `values.yaml` of the chart that `template` belongs to.
    pub(super) fn holds_defaults(&self, file: usize, template: usize) -> bool {
        self.places[file] == (Role::Values, self.places[template].1)
    }

    /// A template that tests the value first has an arm for the empty case, and the defaults go there.
    pub(super) fn is_left_out_when_empty(&self, template: usize, path: &[String]) -> bool {
        reads(self.texts[template], path).into_iter().any(|(before, after)| {
            matches!(before.trim_end_matches('$').split_whitespace().last(), Some("if" | "with" | "{{if" | "{{with"))
                && after.trim_start_matches([' ', '-']).starts_with("}}")
        })
    }

    pub(super) fn why_no_defaults(
        &self,
        template: usize,
        path: &[String],
        hole: &FollowedHole,
        fills_empty: bool,
        edits: &[SourceEdit],
    ) -> Option<String> {
        let refuse = |why: &str| {
            Some(format!("The defaults of the old version belong in the value `{}`, but {why}.", shown(path)))
        };
        let (mut own, mut overrides) = (None, Vec::new());
        for (file, prefix) in self.values_files(template) {
            let Ok(tree) = Tree::parse(self.texts[file]) else { continue };
            let Some(value) = slots_at(&tree, &[&prefix, path].concat()).first().map(|slot| tree.value(*slot)) else {
                continue;
            };
            let data = (!tree.is_empty(value)).then(|| tree.data(value));
            if self.holds_defaults(file, template) {
                own = Some(data);
            } else {
                overrides.extend(data);
            }
        }
        if fills_empty && own.is_none() {
            return refuse("values.yaml does not have it");
        }
        if edits.is_empty() {
            return None;
        }
        let own = own.flatten();
        if (fills_empty || own.is_some()) && overrides.iter().any(|other| Some(other) != own.as_ref()) {
            return refuse("another values file is merged over it");
        }
        let reads_it_too = |file: usize| {
            let text = self.texts[file];
            let has_other_kind =
                WORKLOADS.iter().any(|kind| *kind != hole.kind && text.contains(&format!("kind: {kind}")));
            !reads(text, path).is_empty() && (has_other_kind || file != template && !text.contains(&hole.api))
        };
        if self.files(self.places[template].1, Role::Template).any(reads_it_too) {
            return refuse("an object with other defaults reads it too");
        }
        None
    }
}
