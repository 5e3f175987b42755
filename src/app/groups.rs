//! Sorts the files of a run into the groups that change together, each of which is analysed as one unit.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::path::Path;

use hashbrown::HashMap;
use rayon::prelude::*;

use super::charts::{self, LocalDependency};
use super::project::Project;
use super::trees::{self, Trees};
use crate::io::names;
use crate::rules::Definitions;
use crate::units::chart::{CHART_FILE, ChartFolders};
use crate::units::kustomize::{Partition, Tied};
use crate::units::source::Source;

/// Fewer are not worth handing to another core.
const FILES_PER_TASK: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupKind {
    Plain,
    Chart,
    Kustomize,
}

pub struct FileGroup {
    pub kind: GroupKind,
    pub sources: Vec<Source>,
}

impl FileGroup {
    pub fn plain(source: Source) -> Self {
        Self {
            kind: GroupKind::Plain,
            sources: vec![source],
        }
    }

    fn empty(kind: GroupKind) -> Self {
        Self {
            kind,
            sources: Vec::new(),
        }
    }

    fn size(&self) -> usize {
        self.sources.iter().map(|source| source.text().len()).sum()
    }
}

/// Which files change together.
pub struct Grouping {
    /// The charts and trees, still empty.
    groups: Vec<FileGroup>,
    /// For each source, its place in `groups`.
    group_of: Vec<Option<usize>>,
}

/// A kustomization can name files that the walk did not take, and these are added to `sources`.
pub fn find(project: Project, sources: &mut Vec<Source>) -> (Grouping, Tied) {
    let mut groups = Vec::new();
    let local_dependencies = charts::prepare(sources);
    let folders = ChartFolders::new(sources);
    let mut group_of = add_charts(&folders, &local_dependencies, sources, &mut groups);
    let is_bound: Vec<bool> = sources
        .par_iter()
        .zip(&group_of)
        .with_min_len(FILES_PER_TASK)
        .map(|(source, chart)| chart.is_some() && is_bound_to_chart(&folders, &source.path))
        .collect();
    let Trees { trees, tied } = trees::find(project, sources, |file| is_bound.get(file.0) != Some(&true));
    group_of.resize(sources.len(), None);
    for files in trees {
        for file in files {
            group_of[file.0] = Some(groups.len());
        }
        groups.push(FileGroup::empty(GroupKind::Kustomize));
    }
    (Grouping { groups, group_of }, tied)
}

/// The groups that may have something to report. The largest come first, so that no core is left with one at the end.
pub fn form(grouping: Grouping, definitions: &Definitions, sources: Vec<Source>) -> Vec<FileGroup> {
    let Grouping { mut groups, group_of } = grouping;
    for (source, group) in sources.into_iter().zip(group_of) {
        if let Some(group) = group {
            groups[group].sources.push(source);
        } else if source.is_wanted && (may_have_findings(&source, definitions) || source.profile.prefilter.is_off()) {
            groups.push(FileGroup::plain(source));
        }
    }
    groups.retain(|group| group.sources.iter().any(|source| source.is_wanted));
    groups.sort_by_cached_key(|group| Reverse(group.size()));
    groups
}

/// Adds an empty group for each chart, which it shares with its `file://` dependencies. Returns the group of each
/// source that has one.
fn add_charts(
    folders: &ChartFolders,
    local_dependencies: &[LocalDependency],
    sources: &[Source],
    groups: &mut Vec<FileGroup>,
) -> Vec<Option<usize>> {
    let mut charts: HashMap<&OsStr, usize> = HashMap::new();
    let mut group_of = Vec::with_capacity(sources.len());
    let owners = sources
        .par_iter()
        .with_min_len(FILES_PER_TASK)
        .map(|source| folders.top_owner(source));
    for chart in owners.collect::<Vec<_>>() {
        let new_group = || {
            groups.push(FileGroup::empty(GroupKind::Chart));
            groups.len() - 1
        };
        group_of.push(chart.map(|chart| *charts.entry(chart.as_os_str()).or_insert_with(new_group)));
    }
    let mut partition = Partition::default();
    for LocalDependency { chart, folder } in local_dependencies {
        let [user, used] = [chart, folder].map(|chart| charts.get(folders.top(chart).as_os_str()));
        if let (Some(user), Some(used)) = (user, used) {
            partition.join(*user, *used);
        }
    }
    for group in group_of.iter_mut().flatten() {
        *group = partition.leader(*group);
    }
    group_of
}

/// Whether a chart must keep a file that a kustomization names too. Its templates and values are read together,
/// while a file such as one in `crds` means the same without the rest.
fn is_bound_to_chart(folders: &ChartFolders, path: &Path) -> bool {
    let Some(inner) = folders.owner(path).and_then(|chart| path.strip_prefix(chart).ok()) else {
        return false;
    };
    inner.starts_with("templates")
        || [CHART_FILE, "requirements.yaml"]
            .iter()
            .any(|name| inner == Path::new(name))
        || inner.to_string_lossy().contains("values")
        || path.ancestors().any(names::is_archive)
}

fn may_have_findings(source: &Source, definitions: &Definitions) -> bool {
    source.matches || source.malformed_at().is_some() || source.uses_doubted_version(definitions)
}
