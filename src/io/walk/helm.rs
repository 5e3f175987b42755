//! What Helm loads of a chart's folder, whatever Git makes of it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ignore::gitignore::Gitignore;

use super::ignored::patterns;
use crate::io::names;
use crate::units::chart::CHART_FILE;

const TOP_FILES: [&str; 4] = [CHART_FILE, "values.yaml", "values.schema.json", "requirements.yaml"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Top,
    Templates,
    Definitions,
    Subcharts,
}

struct Chart {
    folder: PathBuf,
    helm_ignore: OnceLock<Gitignore>,
}

/// A folder of which Helm loads something.
#[derive(Clone)]
pub struct ChartFolder {
    chart: Arc<Chart>,
    part: Part,
}

impl ChartFolder {
    pub fn top(folder: &Path) -> Self {
        let chart = Chart {
            folder: folder.to_owned(),
            helm_ignore: OnceLock::new(),
        };
        Self {
            chart: Arc::new(chart),
            part: Part::Top,
        }
    }

    /// A subchart's folder is no part of this chart: its own `Chart.yaml` starts another.
    pub fn child(&self, folder: &Path) -> Option<Self> {
        let part = match (self.part, names::file_name(folder).as_ref()) {
            (Part::Top, "templates") | (Part::Templates, _) => Part::Templates,
            (Part::Top, "crds") | (Part::Definitions, _) => Part::Definitions,
            (Part::Top, "charts") => Part::Subcharts,
            _ => return None,
        };
        Some(Self { part, ..self.clone() })
    }

    pub fn holds_templates(&self) -> bool {
        self.part == Part::Templates
    }

    /// Helm skips a hidden template only directly in the `templates` of the chart that it was given.
    fn renders_hidden(&self, path: &Path) -> bool {
        let chart = &self.chart.folder;
        let is_in_subfolder = path.ancestors().nth(2) != Some(chart);
        self.holds_templates() && (is_in_subfolder || names::is_subchart(chart))
    }

    /// Whether Helm reads an entry of this folder for the objects that it installs.
    pub fn loads(&self, path: &Path, is_folder: bool) -> bool {
        let name = names::file_name(path);
        let has_a_role = match self.part {
            Part::Top if is_folder => self.child(path).is_some(),
            Part::Top => TOP_FILES.contains(&name.as_ref()),
            Part::Templates => true,
            Part::Definitions => is_folder || names::is_taken(path),
            Part::Subcharts => !name.starts_with('_') && (is_folder || names::is_archive(path)),
        };
        if !has_a_role || name.starts_with('.') && !self.renders_hidden(path) {
            return false;
        }
        let Chart { folder, helm_ignore } = &*self.chart;
        let helm_ignore = helm_ignore.get_or_init(|| patterns(folder, &folder.join(".helmignore")));
        !helm_ignore.matched_path_or_any_parents(path, is_folder).is_ignore()
    }
}
