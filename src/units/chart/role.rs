//! The part that a file plays in its chart.

use std::path::Path;

use super::metadata::{CHART_FILE, REQUIREMENTS_FILE};
use crate::units::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Template,
    /// A file under `templates` whose name starts with `_`: Helm reads its definitions and does not print it.
    Partial,
    /// `NOTES.txt`.
    Notes,
    /// `values.yaml`.
    Defaults,
    /// A file whose name or folder says that it holds values.
    OtherValues,
    /// Any other YAML that is no manifest. It counts as values where it has those that a template prints.
    PossibleValues,
    Schema,
    /// `Chart.yaml`.
    Metadata,
    Requirements,
    /// The tests of helm-unittest.
    Suite,
    /// A manifest or a template that `.helmignore` excludes, or that is in the chart's own `tests`.
    Undeployed,
    /// `crds`, and the rest of a subchart.
    Plain,
}

impl Role {
    /// `path` starts at the chart's folder.
    pub fn of(path: &Path, source: &Source) -> Self {
        let name = source.name();
        if path.starts_with("templates") {
            return match name {
                _ if source.is_helm_ignored => Self::Undeployed,
                _ if name.starts_with('_') => Self::Partial,
                "NOTES.txt" => Self::Notes,
                _ => Self::Template,
            };
        }
        let is_yaml = is_yaml(source);
        match path.to_str().unwrap_or_default() {
            "values.yaml" => Self::Defaults,
            "values.schema.json" => Self::Schema,
            CHART_FILE => Self::Metadata,
            REQUIREMENTS_FILE => Self::Requirements,
            _ if name.ends_with("_test.yaml") && !is_manifest(source) => Self::Suite,
            _ if is_yaml && (path.starts_with("ci") || is_named_as_values(path)) => Self::OtherValues,
            _ if may_hold_values(path, source) => Self::PossibleValues,
            _ if is_undeployed(path, source) => Self::Undeployed,
            _ => Self::Plain,
        }
    }

    pub fn holds_values(self) -> bool {
        matches!(self, Self::Defaults | Self::OtherValues | Self::PossibleValues)
    }
}

fn is_yaml(source: &Source) -> bool {
    source.name().ends_with(".yaml") || source.name().ends_with(".yml")
}

/// False for a file that is not loaded.
fn is_manifest(source: &Source) -> bool {
    let document = source
        .content
        .as_ref()
        .and_then(|content| content.text.first_document());
    let tree = document.and_then(|document| document.tree());
    tree.is_some_and(|tree| {
        ["apiVersion", "kind"]
            .iter()
            .all(|key| tree.get(tree.root(), key).is_some())
    })
}

/// Whether a path that starts at a chart's folder says that the file holds values, or their schema.
pub fn is_named_as_values(path: &Path) -> bool {
    !path.starts_with("crds") && path.to_string_lossy().contains("values")
}

/// What is in `files` is there for the templates to read, and what is hidden is some other tool's.
pub fn may_hold_values(path: &Path, source: &Source) -> bool {
    let is_for_others =
        path.starts_with("crds") || path.starts_with("files") || path.to_string_lossy().starts_with('.');
    is_yaml(source) && !is_for_others && !is_manifest(source)
}

pub fn is_undeployed(path: &Path, source: &Source) -> bool {
    let could_be_deployed = is_yaml(source) || source.name().ends_with(".json");
    could_be_deployed && (source.is_helm_ignored || path.starts_with("tests"))
}
