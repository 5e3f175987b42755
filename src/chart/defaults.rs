//! When an old API's defaults may be written into a chart's values. Unlike a renamed field, a default is only right
//! for the one object that had it, and only where nothing else is merged with it.

use serde_json::Value;

use super::values::shown;
use super::{Chart, Role};
use crate::rules::FollowedHole;
use crate::syntax::yaml::{Id, Tree};
use crate::view::SourceEdit;

const WORKLOADS: [&str; 3] = ["Deployment", "DaemonSet", "StatefulSet"];

/// What the values files hold for one value, before it is edited.
#[derive(Default)]
pub(super) struct Layers {
    /// `None` if the chart's own `values.yaml` lacks the key.
    own: Option<Written>,
    /// Of the other files, those that do not leave it empty.
    overrides: Vec<Written>,
}

#[derive(PartialEq)]
enum Written {
    Empty,
    /// `None` if it cannot be read as plain data.
    Data(Option<Value>),
}

impl Layers {
    pub(super) fn add(&mut self, tree: &Tree, value: Id, is_own: bool) {
        let written = if tree.is_empty(value) {
            Written::Empty
        } else {
            Written::Data(tree.data(value))
        };
        if is_own {
            self.own = Some(written);
        } else if written != Written::Empty {
            self.overrides.push(written);
        }
    }
}

/// The text before and after each place where a template reads the whole of a value.
fn reads<'t>(text: &'t str, path: &[String]) -> Vec<(&'t str, &'t str)> {
    let chain = format!(".Values.{}", shown(path));
    let places = text
        .match_indices(&chain)
        .map(|(at, _)| (&text[..at], &text[at + chain.len()..]));
    places
        .filter(|(_, after)| !after.starts_with(|next: char| next.is_alphanumeric() || "._".contains(next)))
        .collect()
}

impl Chart<'_> {
    /// Whether `file` is the `values.yaml` of the chart that `template` belongs to.
    pub(super) fn holds_defaults(&self, file: usize, template: usize) -> bool {
        self.places[file] == (Role::Values, self.places[template].1)
    }

    /// A template that tests the value first has an arm for the empty case, and the defaults go there.
    pub(super) fn is_left_out_when_empty(&self, template: usize, path: &[String]) -> bool {
        reads(self.texts[template], path).into_iter().any(|(before, after)| {
            matches!(
                before.trim_end_matches('$').split_whitespace().last(),
                Some("if" | "with" | "{{if" | "{{with")
            ) && after.trim_start_matches([' ', '-']).starts_with("}}")
        })
    }

    pub(super) fn why_no_defaults(
        &self,
        template: usize,
        path: &[String],
        hole: &FollowedHole,
        fills_empty: bool,
        layers: Layers,
        edits: &[SourceEdit],
    ) -> Option<String> {
        let refuse = |why: &str| {
            Some(format!(
                "The defaults of the old version belong in the value `{}`, but {why}.",
                shown(path)
            ))
        };
        let Layers { own, overrides } = layers;
        if fills_empty && own.is_none() {
            return refuse("values.yaml does not have it");
        }
        if edits.is_empty() {
            return None;
        }
        let own = own.filter(|own| *own != Written::Empty);
        if (fills_empty || own.is_some()) && overrides.iter().any(|other| Some(other) != own.as_ref()) {
            return refuse("another values file is merged over it");
        }
        let reads_it_too = |file: usize| {
            let text = self.texts[file];
            let has_other_kind = WORKLOADS
                .iter()
                .any(|kind| *kind != hole.kind && text.contains(&format!("kind: {kind}")));
            !reads(text, path).is_empty() && (has_other_kind || file != template && !text.contains(&hole.api))
        };
        if self.files(self.places[template].1, Role::Template).any(reads_it_too) {
            return refuse("an object with other defaults reads it too");
        }
        None
    }
}
