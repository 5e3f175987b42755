//! Hands files to the solver, as the unit that they are.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::groups::GroupKind;
use super::guessed::{Doubt, SolvedChart};
use super::limited::LimitedFiles;
use super::project::Project;
use crate::diagnostic::{Diagnostic, FileId, Reason};
use crate::io::read::read_content;
use crate::rules::Readers;
use crate::rules::definitions::{Definitions, GROUP_PREFIX, SharedText};
use crate::solve::{Solution, solve};
use crate::units::chart::ChartFiles;
use crate::units::elsewhere::{OtherFiles, WatchedFiles};
use crate::units::kustomize::{KustomizeFiles, may_be_patch, soften_switched_off};
use crate::units::source::Source;
use crate::units::users::{GivenValues, Strays};
use crate::units::{Environment, Goal, OpenUnit, PlainFile, Store};

/// Reads the CustomResourceDefinitions of the groups that the wanted files use.
pub fn definitions(sources: &[Source]) -> Definitions {
    let wanted = sources.iter().filter(|source| source.is_wanted);
    let versions = wanted.flat_map(|source| &source.custom_versions).map(AsRef::as_ref);
    let used: Vec<&str> = versions
        .filter(|version: &&str| !version.starts_with(GROUP_PREFIX))
        .collect();
    if used.is_empty() {
        return Definitions::default();
    }
    let holders = sources.par_iter().filter(|source| source.names_version(GROUP_PREFIX));
    let texts: Vec<SharedText> = holders
        .filter_map(|source| source.content.clone().or_else(|| read_content(&source.path).ok()))
        .map(|content| -> SharedText { content.text.unparsed() })
        .collect();
    Definitions::read(&used, &texts)
}

/// What each unit of a group is analysed with.
#[derive(Clone, Copy)]
pub struct Analyser<'a> {
    pub project: Project<'a>,
    pub definitions: &'a Definitions,
    pub readers: &'a (dyn Readers + Sync),
    pub others: &'a OtherFiles<'a>,
    /// `None` where there is no repository.
    pub strays: Option<&'a Strays<'a>>,
    /// Why nothing may be fixed, if some file could not be loaded.
    pub limit: Option<&'a Reason>,
}

impl Analyser<'_> {
    /// The last of a chart's sources stand for the values that are `given`. `None` if kubelift contradicts itself.
    pub fn unit(&self, kind: GroupKind, sources: &[Source], given: &[GivenValues], goal: Goal) -> Option<Solution> {
        let project = self.project;
        let mut solution = self.solved(kind, sources, given, goal, None)?;
        if let Some(strays) = self.strays.filter(|_| kind == GroupKind::Chart) {
            let chart = SolvedChart {
                sources,
                given,
                solution: &solution,
            };
            let trial =
                |sources: &[Source], given: &[GivenValues]| self.solved(kind, sources, given, Goal::Diagnostics, None);
            if let Some(doubt) = chart.doubt(strays, &trial) {
                solution = self.solved(kind, sources, given, goal, Some(&doubt))?;
            }
        }
        let own = &sources[..sources.len() - given.len()];
        for (number, (source, file)) in own.iter().zip(&mut solution.files).enumerate() {
            if source.is_wanted
                && source.malformed_at().is_some()
                && (source.matches || project.workspace.is_named(&source.path))
            {
                file.before = Vec::from_iter(source.why_unreadable(project.catalog, FileId(number)));
                file.after = None;
            }
            if matches!(kind, GroupKind::Plain) {
                let diagnostics = file.before.iter_mut().chain(file.after.iter_mut().flatten());
                soften_switched_off(&source.path, project.workspace, diagnostics);
            }
            if source.is_wanted && !file.before.is_empty() {
                let comments = |text: &str| source.ineffective_ignores(FileId(number), text);
                file.before.extend(comments(source.text()));
                if let Some(after) = &mut file.after {
                    after.extend(comments(file.new_text.as_ref().map_or(source.text(), |text| text)));
                }
            }
        }
        Some(solution)
    }

    fn solved(
        &self,
        kind: GroupKind,
        sources: &[Source],
        given: &[GivenValues],
        goal: Goal,
        doubt: Option<&Doubt>,
    ) -> Option<Solution> {
        let Self {
            project,
            definitions,
            readers,
            others,
            strays,
            limit,
        } = *self;
        let watched: Vec<OnceLock<bool>> = vec![OnceLock::new(); sources.len()];
        let environment = Environment {
            catalog: project.catalog,
            definitions,
            readers: Some(readers),
            goal,
            is_watched: &|file| *watched[file.0].get_or_init(|| others.watch(&sources[file.0])),
        };
        let store = Store::new(sources.iter().map(Source::readable_text).collect());
        let is_plain = kind == GroupKind::Plain;
        let solve_files = |files: &dyn OpenUnit| {
            let files = &WatchedFiles {
                files,
                sources,
                others,
                is_plain,
            };
            if limit.is_none() && doubt.is_none() {
                return solve(&store, goal, files);
            }
            let limit = &|diagnostic: &Diagnostic| limit.cloned().or_else(|| doubt?.about(diagnostic));
            solve(&store, goal, &LimitedFiles { files, limit })
        };
        match kind {
            GroupKind::Plain => {
                let source = sources.first()?;
                let mut file = PlainFile::of(environment, source);
                file.scope.may_be_patch =
                    source.profile.settings.validate && may_be_patch(&source.path, project.workspace);
                if let Some(release) = others.release_for(source) {
                    file.scope.pin(release);
                }
                solve_files(&file)
            }
            GroupKind::Chart => solve_files(&ChartFiles::new(environment, sources, given).among(strays)),
            GroupKind::Kustomize => {
                solve_files(&KustomizeFiles::new(environment, sources, &store, project.workspace).among(others))
            }
        }
    }
}
