//! The files that could give values to a chart in ways that are not followed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::users::{chart_folders, passes};
use crate::io::paths::resolved;
use crate::units::chart::{CHART_FILE, ChartFolders};
use crate::units::source::{Frozen, Source};
use crate::units::users::{Surroundings, Suspect, names_release_group};

/// What a chart holds is its own, unless it writes Applications or HelmReleases, or links to another's files.
pub fn find(sources: &[Source], bystanders: &[PathBuf], programs: &[PathBuf]) -> Surroundings {
    let folders = ChartFolders::new(sources);
    if folders.is_empty() {
        return Surroundings::default();
    }
    let (deployers, links) = (deployers(&folders, sources), links(&folders, sources));
    let mut suspects = Vec::new();
    for source in sources
        .iter()
        .filter(|source| source.frozen != Some(Frozen::LinkedIntoChart))
    {
        let linked = match folders.top_owner(source) {
            Some(chart) if !deployers.contains(chart) && !is_template_of_values(&folders, source) => {
                match links.get(chart).filter(|_| folders.with_values(source).is_some()) {
                    Some(linked) => Some(linked.clone()),
                    None => continue,
                }
            }
            _ => None,
        };
        suspects.push(Suspect {
            path: source.path.clone(),
            text: source.lasting_text(),
            linked,
        });
    }
    let programs = BTreeSet::from_iter(programs);
    suspects.extend(bystanders.iter().chain(programs).map(|path| Suspect {
        path: path.clone(),
        text: None,
        linked: None,
    }));
    suspects.retain(|suspect| !is_in_folder_of_chart(&folders, &suspect.path, "files"));
    let charts = chart_folders(sources);
    Surroundings {
        suspects,
        chart_names: charts
            .iter()
            .filter_map(|chart| Some(chart.file_name()?.to_owned()))
            .collect(),
        lent: lent(&folders, sources),
    }
}

fn linked(sources: &[Source]) -> impl Iterator<Item = &Source> {
    sources
        .iter()
        .filter(|source| source.frozen == Some(Frozen::LinkedIntoChart))
}

fn lent(folders: &ChartFolders, sources: &[Source]) -> HashSet<PathBuf> {
    let metadata = linked(sources).filter(|source| source.name() == CHART_FILE);
    let whole: HashSet<&Path> = metadata.filter_map(|source| source.path.parent()).collect();
    let is_apart = |source: &&Source| {
        folders
            .nearest(&source.path)
            .is_some_and(|chart| !whole.contains(chart))
    };
    linked(sources)
        .filter(is_apart)
        .flat_map(|source| resolved(&source.path))
        .collect()
}

fn is_in_folder_of_chart(folders: &ChartFolders, path: &Path, name: &str) -> bool {
    folders
        .nearest(path)
        .is_some_and(|chart| path.starts_with(chart.join(name)))
}

/// Such as `values.yaml.tpl`, which another tool fills in.
fn is_template_of_values(folders: &ChartFolders, source: &Source) -> bool {
    source.name().contains("values")
        && !source.name().ends_with(".json")
        && folders.with_values(source).is_none()
        && !is_in_folder_of_chart(folders, &source.path, "templates")
}

fn deployers<'s>(folders: &ChartFolders, sources: &'s [Source]) -> HashSet<&'s Path> {
    const KINDS: [&str; 3] = ["kind: Application", "kind: HelmRelease", "kind: HelmChart"];
    let has_kind = |text: &str| text.lines().any(|line| KINDS.iter().any(|kind| line.starts_with(kind)));
    let deploys = |source: &&Source| {
        names_release_group(source) && folders.owner(&source.path).is_some() && passes(source, &has_kind)
    };
    sources
        .iter()
        .filter(deploys)
        .filter_map(|source| folders.top_owner(source))
        .collect()
}

/// For each chart, the files that it has through links.
fn links<'s>(folders: &ChartFolders, sources: &'s [Source]) -> HashMap<&'s Path, Arc<[PathBuf]>> {
    let mut links: HashMap<&Path, Vec<PathBuf>> = HashMap::new();
    for source in linked(sources) {
        if let Some(chart) = folders.top_owner(source) {
            links.entry(chart).or_default().extend(resolved(&source.path));
        }
    }
    links.into_iter().map(|(chart, files)| (chart, files.into())).collect()
}
