//! Which chart a file belongs to.

use std::ffi::OsString;
use std::path::Path;

use hashbrown::HashSet;

use crate::units::source::Source;

pub const CHART_FILE: &str = "Chart.yaml";

/// Whether a path that starts at a chart's folder says that the file holds values, or their schema.
pub fn is_named_as_values(path: &Path) -> bool {
    !path.starts_with("crds") && path.to_string_lossy().contains("values")
}

/// The folders that hold a `Chart.yaml`.
pub struct ChartFolders(HashSet<OsString>);

impl ChartFolders {
    pub fn new(sources: &[Source]) -> Self {
        let chart_files = sources.iter().filter(|source| source.name() == CHART_FILE);
        Self(
            chart_files
                .filter_map(|source| Some(source.path.parent()?.as_os_str().to_owned()))
                .collect(),
        )
    }

    fn nearest<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        if self.0.is_empty() {
            return None;
        }
        path.ancestors()
            .skip(1)
            .find(|folder| self.0.contains(folder.as_os_str()))
    }

    /// The chart that this one is a subchart of. To Helm, only `charts` holds subcharts.
    pub fn parent<'p>(&self, chart: &'p Path) -> Option<&'p Path> {
        self.nearest(chart)
            .filter(|parent| chart.starts_with(parent.join("charts")))
    }

    /// The chart or subchart that a file is part of. A repository can have `Chart.yaml` at its top, so not
    /// everything below that file is the chart's.
    pub fn owner<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let chart = self.nearest(path)?;
        let inner = path.strip_prefix(chart).ok()?;
        let is_in_own_folder = ["templates", "charts", "crds", "ci"]
            .iter()
            .any(|own| inner.starts_with(own));
        let is_metadata = inner == Path::new(CHART_FILE) || inner == Path::new("requirements.yaml");
        let is_values = inner.components().count() <= 2 && is_named_as_values(inner);
        (is_in_own_folder || is_metadata || is_values || self.parent(chart).is_some()).then_some(chart)
    }

    /// The chart that is installed when this file is.
    pub fn top_owner<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        std::iter::successors(self.owner(path), |chart| self.parent(chart)).last()
    }
}
