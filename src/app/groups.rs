//! Sorts the files of a run into the groups that change together, each of which is analysed as one unit.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;

use super::definitions::Definitions;
use super::project::{Arrival, Project};
use crate::store::Source;
use crate::{chart, kustomize};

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

    let mut charts: HashMap<PathBuf, usize> = HashMap::new();
    for folder in chart::top_level(&sources) {
        charts.insert(folder, groups.len());
        groups.push(FileGroup::empty(GroupKind::Chart));
    }
    let mut group_of: Vec<Option<usize>> = sources.iter().map(|source| chart_of(&charts, source)).collect();

    // A kustomization can name files that the walk did not take, and these are added to `sources`.
    let is_outside_charts = |file: usize| group_of.get(file).is_none_or(Option::is_none);
    let new_source = |path| project.source(path, Arrival::Nearby);
    let trees = kustomize::units(&new_source, &mut sources, &is_outside_charts);
    group_of.resize(sources.len(), None);
    for files in trees {
        for file in files {
            group_of[file] = Some(groups.len());
        }
        groups.push(FileGroup::empty(GroupKind::Kustomize));
    }

    for (source, group) in sources.into_iter().zip(group_of) {
        if let Some(group) = group {
            groups[group].sources.push(source);
        } else if source.is_wanted && may_have_findings(&source, definitions) {
            groups.push(FileGroup::plain(source));
        }
    }
    groups.retain(|group| group.sources.iter().any(|source| source.is_wanted));
    groups.sort_by_cached_key(|group| Reverse(group.size()));
    groups
}

fn chart_of(charts: &HashMap<PathBuf, usize>, source: &Source) -> Option<usize> {
    if charts.is_empty() {
        return None;
    }
    for folder in source.path.ancestors() {
        if let Some(group) = charts.get(folder)
            && chart::owns(folder, &source.path)
        {
            return Some(*group);
        }
    }
    None
}

fn may_have_findings(source: &Source, definitions: &Definitions) -> bool {
    source.matches
        || source.malformed_at().is_some()
        || source.custom_versions.iter().any(|api| definitions.doubts(api))
}
