//! Sorts the files of a run into the groups that change together, each of which is analysed as one unit.

use std::cmp::Reverse;
use std::ffi::OsStr;

use hashbrown::HashMap;

use super::project::Project;
use super::trees;
use crate::rules::Definitions;
use crate::units::chart::ChartFolders;
use crate::units::source::Source;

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

/// The groups that may have something to report. The largest come first, so that no core is left with one at the end.
pub fn form(project: Project, definitions: &Definitions, mut sources: Vec<Source>) -> Vec<FileGroup> {
    let mut groups = Vec::new();
    let mut group_of = add_charts(&sources, &mut groups);
    // A kustomization can name files that the walk did not take, and these are added to `sources`.
    let trees = trees::find(project, &mut sources, |file| {
        group_of.get(file.0).is_none_or(Option::is_none)
    });
    group_of.resize(sources.len(), None);
    for files in trees {
        for file in files {
            group_of[file.0] = Some(groups.len());
        }
        groups.push(FileGroup::empty(GroupKind::Kustomize));
    }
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

/// Adds an empty group for each chart. Returns the group of each source that has one.
fn add_charts(sources: &[Source], groups: &mut Vec<FileGroup>) -> Vec<Option<usize>> {
    let folders = ChartFolders::new(sources);
    let mut charts: HashMap<&OsStr, usize> = HashMap::new();
    let mut group_of = Vec::with_capacity(sources.len());
    for source in sources {
        let new_group = || {
            groups.push(FileGroup::empty(GroupKind::Chart));
            groups.len() - 1
        };
        let chart = folders.top_owner(&source.path);
        group_of.push(chart.map(|chart| *charts.entry(chart.as_os_str()).or_insert_with(new_group)));
    }
    group_of
}

fn may_have_findings(source: &Source, definitions: &Definitions) -> bool {
    source.matches || source.malformed_at().is_some() || source.uses_doubted_version(definitions)
}
