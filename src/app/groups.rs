//! Sorts the files of a run into the groups that change together.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::ops::Range;
use std::path::{Path, PathBuf};

use hashbrown::HashMap;
use rayon::prelude::*;

use super::charts::{self, LocalDependency};
use super::project::Project;
use super::trees::{self, Trees};
use super::users;
use crate::diagnostic::FileId;
use crate::io::names;
use crate::rules::Definitions;
use crate::units::chart::{CHART_FILE, ChartFolders};
use crate::units::kustomize::{Inlet, Partition, Tied};
use crate::units::source::{Frozen, Source};
use crate::units::users::{Accounted, GivenValues, NamedValues, Users};

/// Fewer are not worth handing to another core.
const FILES_PER_TASK: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupKind {
    Plain,
    Chart,
    Kustomize,
}

/// The files of one unit or, where they hold values for each other's charts, of several.
#[derive(Default)]
pub struct FileGroup {
    pub sources: Vec<Source>,
    pub members: Vec<Member>,
}

/// One unit of a group.
pub struct Member {
    pub kind: GroupKind,
    /// Its places among the group's sources.
    pub files: Range<usize>,
    /// What its charts' users give them. The files that hold those values are in the group.
    pub given: Vec<GivenValues>,
}

impl FileGroup {
    pub fn plain(source: Source) -> Self {
        let mut group = Self::default();
        group.add(GroupKind::Plain, vec![source], Vec::new());
        group
    }

    fn add(&mut self, kind: GroupKind, sources: Vec<Source>, given: Vec<GivenValues>) {
        let files = self.sources.len()..self.sources.len() + sources.len();
        self.members.push(Member { kind, files, given });
        if self.sources.is_empty() {
            self.sources = sources;
        } else {
            self.sources.extend(sources);
        }
    }

    fn size(&self) -> usize {
        self.sources.iter().map(|source| source.text().len()).sum()
    }
}

/// Which files change together.
pub struct Grouping {
    /// The charts and trees.
    units: Vec<GroupKind>,
    /// For each source, its place in `units`.
    unit_of: Vec<Option<usize>>,
    /// With the place in `units` of each one's chart.
    given: Vec<(usize, GivenValues)>,
}

pub struct Found {
    pub grouping: Grouping,
    pub tied: Tied,
    pub inlets: Vec<Inlet>,
    pub accounted: Accounted,
}

/// A kustomization or a chart's user can name files that the walk did not take, and these are added to `sources`.
pub fn find(project: Project, sources: &mut Vec<Source>, named: Option<&NamedValues>) -> Found {
    let mut units = Vec::new();
    let local_dependencies = charts::prepare(sources);
    let Users {
        given,
        accounted,
        given_elsewhere,
    } = users::find(project, sources, named);
    let folders = ChartFolders::new(sources);
    for FileId(file) in given_elsewhere {
        if folders.with_values(&sources[file]).is_some() {
            sources[file].frozen.get_or_insert(Frozen::SharedValues);
        }
    }
    let mut unit_of = add_charts(&folders, &local_dependencies, sources, &mut units);
    let is_bound: Vec<bool> = sources
        .par_iter()
        .zip(&unit_of)
        .with_min_len(FILES_PER_TASK)
        .map(|(source, chart)| chart.is_some() && is_bound_to_chart(&folders, &source.path))
        .collect();
    let Trees { trees, tied, inlets } = trees::find(project, sources, |file| is_bound.get(file.0) != Some(&true));
    unit_of.resize(sources.len(), None);
    for files in trees {
        for file in files {
            unit_of[file.0] = Some(units.len());
        }
        units.push(GroupKind::Kustomize);
    }
    let mut grouping = Grouping {
        units,
        unit_of,
        given: Vec::new(),
    };
    grouping.add_given(given, &folders, sources);
    Found {
        grouping,
        tied,
        inlets,
        accounted,
    }
}

impl Grouping {
    fn add_given(&mut self, all: Vec<GivenValues>, folders: &ChartFolders, sources: &mut [Source]) {
        if all.is_empty() {
            return;
        }
        let metadata = sources
            .iter()
            .zip(&self.unit_of)
            .filter(|(source, _)| source.name() == CHART_FILE);
        let unit_of_chart: HashMap<PathBuf, usize> = metadata
            .filter_map(|(source, unit)| Some((source.path.parent()?.to_owned(), (*unit)?)))
            .collect();
        for given in all {
            let Some(&unit) = unit_of_chart.get(&given.chart) else {
                continue;
            };
            let file = given.excerpt.file.0;
            let is_in_chart = self.unit_of[file].is_some_and(|own| self.units[own] == GroupKind::Chart);
            let is_whole_file = given.excerpt.place().is_empty();
            if let Some(owner) = folders
                .with_values(&sources[file])
                .filter(|_| is_in_chart && is_whole_file)
            {
                let is_own = owner == given.chart;
                // The chart that holds the file would change it for itself alone.
                if !is_own || given.is_shared {
                    sources[file].frozen.get_or_insert(Frozen::SharedValues);
                }
                if is_own {
                    continue;
                }
            }
            self.given.push((unit, given));
        }
    }

    /// Leaves only the units that hold a file which the user asked about, or that take values from one. Each other
    /// file with values for those becomes a unit of its own.
    fn keep_wanted(&mut self, sources: &[Source]) {
        let mut is_wanted = vec![false; self.units.len()];
        let own = self.unit_of.iter().zip(sources).filter(|(_, source)| source.is_wanted);
        let given = self
            .given
            .iter()
            .filter(|(_, given)| sources[given.excerpt.file.0].is_wanted);
        for unit in own.filter_map(|(unit, _)| *unit).chain(given.map(|(unit, _)| *unit)) {
            is_wanted[unit] = true;
        }
        self.given.retain(|(unit, _)| is_wanted[*unit]);
        for unit in &mut self.unit_of {
            unit.take_if(|unit| !is_wanted[*unit]);
        }
        for (_, given) in &self.given {
            self.unit_of[given.excerpt.file.0].get_or_insert_with(|| {
                self.units.push(GroupKind::Plain);
                self.units.len() - 1
            });
        }
    }
}

/// The groups that may have something to report. The largest come first, so that no core is left with one at the end.
pub fn form(mut grouping: Grouping, definitions: &Definitions, sources: Vec<Source>) -> Vec<FileGroup> {
    grouping.keep_wanted(&sources);
    let Grouping { units, unit_of, given } = grouping;
    let mut partition = Partition::default();
    let mut given_to = vec![Vec::new(); units.len()];
    for (unit, given) in given {
        partition.join(unit, unit_of[given.excerpt.file.0].unwrap_or(unit));
        given_to[unit].push(given);
    }
    let mut groups: Vec<FileGroup> = units.iter().map(|_| FileGroup::default()).collect();
    let mut files = vec![Vec::new(); units.len()];
    for (source, unit) in sources.into_iter().zip(unit_of) {
        if let Some(unit) = unit {
            files[unit].push(source);
        } else if source.is_wanted && (may_have_findings(&source, definitions) || source.profile.prefilter.is_off()) {
            groups.push(FileGroup::plain(source));
        }
    }
    for (unit, (files, given)) in files.into_iter().zip(given_to).enumerate() {
        if !files.is_empty() {
            groups[partition.leader(unit)].add(units[unit], files, given);
        }
    }
    groups.retain(|group| !group.sources.is_empty());
    groups.sort_by_cached_key(|group| Reverse(group.size()));
    groups
}

/// Adds a unit for each chart, which it shares with its `file://` dependencies. Returns the unit of each source that
/// has one.
fn add_charts(
    folders: &ChartFolders,
    local_dependencies: &[LocalDependency],
    sources: &[Source],
    units: &mut Vec<GroupKind>,
) -> Vec<Option<usize>> {
    let mut charts: HashMap<&OsStr, usize> = HashMap::new();
    let mut unit_of = Vec::with_capacity(sources.len());
    let owners = sources
        .par_iter()
        .with_min_len(FILES_PER_TASK)
        .map(|source| folders.top_owner(source));
    for chart in owners.collect::<Vec<_>>() {
        let new_unit = || {
            units.push(GroupKind::Chart);
            units.len() - 1
        };
        unit_of.push(chart.map(|chart| *charts.entry(chart.as_os_str()).or_insert_with(new_unit)));
    }
    let mut partition = Partition::default();
    for LocalDependency { chart, folder } in local_dependencies {
        let [user, used] = [chart, folder].map(|chart| charts.get(folders.top(chart).as_os_str()));
        if let (Some(user), Some(used)) = (user, used) {
            partition.join(*user, *used);
        }
    }
    for unit in unit_of.iter_mut().flatten() {
        *unit = partition.leader(*unit);
    }
    unit_of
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
