//! The files that a chart's template prints as manifests with `.Files.Get`, whatever their names.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::io::names;
use crate::io::paths::resolved;
use crate::units::chart::CHART_FILE;

const CALL: &str = ".Files.Get \"";

static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(CALL));

/// Those that no walk takes.
pub fn printed_files(template: &Path, text: &str) -> Vec<PathBuf> {
    if FINDER.find(text.as_bytes()).is_none() {
        return Vec::new();
    }
    let folders = template.ancestors().filter(|folder| folder.ends_with("templates"));
    let Some(chart) = folders
        .filter_map(Path::parent)
        .find(|chart| chart.join(CHART_FILE).exists())
    else {
        return Vec::new();
    };
    let Ok(real_chart) = resolved(chart) else {
        return Vec::new();
    };
    // What is indented is part of an object, such as a file in a ConfigMap.
    let at_margin = text
        .lines()
        .filter(|line| line.starts_with("{{") && !line.contains("indent"));
    let named = at_margin.filter_map(|line| Some(Path::new(line.split_once(CALL)?.1.split_once('"')?.0)));
    // A link or `..` may lead out of the chart.
    let is_own = |name: &&Path| {
        name.is_relative()
            && resolved(&chart.join(name)).is_ok_and(|real| real.is_file() && real == real_chart.join(name))
    };
    named
        .filter(|name| !names::is_taken(name))
        .filter(is_own)
        .map(|name| chart.join(name))
        .collect()
}
