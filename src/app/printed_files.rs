//! The files that a chart's template prints as manifests with `.Files.Get` or `.Files.Glob`, whatever their names.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ignore::WalkBuilder;
use ignore::overrides::OverrideBuilder;
use memchr::memmem::Finder;

use crate::io::names;
use crate::io::paths::resolved;
use crate::units::chart::{self, PrintedFiles};

static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(".Files.G"));

/// Those that no walk takes.
pub fn printed_files(template: &Path, text: &str) -> Vec<PathBuf> {
    if FINDER.find(text.as_bytes()).is_none() {
        return Vec::new();
    }
    let Some(chart) = names::chart_of_template(template) else {
        return Vec::new();
    };
    let Ok(real_chart) = resolved(chart) else {
        return Vec::new();
    };
    let named = chart::printed_files(text)
        .into_iter()
        .flat_map(|printed| match printed {
            PrintedFiles::Named(name) => vec![name.into()],
            PrintedFiles::Matching(pattern) => matching(&real_chart, &pattern).unwrap_or_default(),
        });
    // A link or `..` may lead out of the chart.
    let is_own = |name: &PathBuf| {
        name.is_relative()
            && resolved(&chart.join(name)).is_ok_and(|real| real.is_file() && real == real_chart.join(name))
    };
    named
        .filter(|name| !names::is_taken(name))
        .filter(is_own)
        .map(|name| chart.join(name))
        .collect()
}

/// The paths below a chart that a pattern of Helm's matches. `None` if it is no pattern.
fn matching(chart: &Path, pattern: &str) -> Option<Vec<PathBuf>> {
    // To Helm, `**.txt` crosses folders too.
    let pattern = format!("/{}", pattern.replace("**.", "**/*."));
    let only = OverrideBuilder::new(chart).add(&pattern).ok()?.build().ok()?;
    let mut walk = WalkBuilder::new(chart);
    walk.standard_filters(false)
        .overrides(only)
        .sort_by_file_path(Path::cmp);
    let inner = |entry: ignore::DirEntry| Some(entry.path().strip_prefix(chart).ok()?.to_owned());
    Some(walk.build().flatten().filter_map(inner).collect())
}
