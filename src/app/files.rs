//! `check`, `diff` and `fix`: analyses each group of files in parallel, writes them, and gathers the results.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::analyse::{Analyser, definitions};
use super::discover::{self, Scan};
use super::disputes::{Claims, assumes_gate, doubt_assumed_gates};
use super::groups::{self, FileGroup, Found};
use super::joint;
use super::loading::Loader;
use super::panics::catching_panic;
use super::project::Project;
use super::reading::stream_source;
use super::results::{Change, FileReport, Mode, Report, Secrecy};
use super::suspects;
use super::workspace::{Workspace, with_slashes};
use super::write::{unwritable, write_group};
use crate::credentials::mask_sentence;
use crate::diagnostic::Diagnostic;
use crate::io::git::repository;
use crate::io::read::read_modest;
use crate::rules::{Definitions, Notes};
use crate::solve::FileSolution;
use crate::syntax::paths::normalized;
use crate::units::Goal;
use crate::units::elsewhere::OtherFiles;
use crate::units::kustomize::{Folders, Tied, UntiedReaders};
use crate::units::source::{self, Frozen, Source};
use crate::units::users::Strays;

/// Analyses what a scan found and, for `fix`, writes the files.
pub fn run(project: Project, scan: Scan, mode: Mode) -> Report {
    let mut report = run_groups(project, scan, mode);
    let mut claims = Claims::default();
    claims.add(&report);
    let mut gates = report.notes.gates.clone();
    if claims.has_undisputed() || assumes_gate(&report) {
        let surroundings = check_surroundings(project);
        claims.add(&surroundings);
        gates.extend(surroundings.notes.gates);
    }
    doubt_assumed_gates(&mut report, &gates);
    claims.drop_undisputed(&mut report);
    start_patch_at_top(project.workspace, &mut report);
    report
}

/// What a run on the whole repository would find. It is empty if this run is one.
fn check_surroundings(project: Project) -> Report {
    let folders = Vec::from_iter(discover::nearby_folders(project.workspace));
    let workspace = &Workspace::new(&folders);
    let project = Project { workspace, ..project };
    run_groups(project, discover::scan(project), Mode::Check)
}

/// Git takes no path that climbs out of the folder in which a patch is applied.
fn start_patch_at_top(workspace: &Workspace, report: &mut Report) {
    let mut patched = report.files.iter().filter(|file| file.proposed_text().is_some());
    if !patched.any(|file| file.patch_path.starts_with("..")) {
        return;
    }
    let here = &workspace.current_folder;
    let Some(top) = repository(here) else { return };
    for file in &mut report.files {
        if let Ok(inner) = normalized(&here.join(&file.patch_path)).strip_prefix(top) {
            file.patch_path = inner.to_owned();
        }
    }
    report.is_patch_from_top = true;
}

fn run_groups(project: Project, mut scan: Scan, mode: Mode) -> Report {
    let Found {
        grouping,
        tied,
        inlets,
        accounted,
    } = groups::find(project, &mut scan.sources, scan.named_values.as_ref());
    let mut report = report_on(&scan.sources);
    report.problems = scan.problems;
    report.notes = scan.notes;
    let display = |path: &Path| project.workspace.display(path);
    let surroundings = suspects::find(&scan.sources, &scan.bystanders, &project.workspace.programs());
    let runner = Runner {
        project,
        mode,
        definitions: definitions(&scan.sources),
        readers: UntiedReaders::new(
            project.catalog,
            project.workspace,
            read_modest,
            &scan.sources,
            &scan.bystanders,
            tied,
        ),
        strays: Some(Strays::new(surroundings, accounted, read_modest, &display)),
        others: OtherFiles::new(project.workspace, read_modest, &scan.sources, scan.bystanders, inlets),
        loader: Loader {
            workspace: project.workspace,
            gaps: scan.gaps,
            is_stream: false,
        },
    };
    let parts: Vec<GroupReport> = groups::form(grouping, &runner.definitions, scan.sources)
        .into_par_iter()
        .with_max_len(1)
        .map(|group| runner.group(group))
        .collect();
    gather(project, report, parts)
}

/// Analyses a stream. The report's one file holds its text, fixed if the mode is `fix`.
pub fn run_on_stream(project: Project, bytes: Vec<u8>, mode: Mode) -> Report {
    let undecoded = source::is_malformed(&bytes).then(|| bytes.clone());
    let group = FileGroup::plain(stream_source(project, bytes));
    let report = report_on(&group.sources);
    let runner = Runner {
        project,
        mode,
        definitions: definitions(&group.sources),
        readers: UntiedReaders::new(
            project.catalog,
            project.workspace,
            read_modest,
            &[],
            &[],
            Tied::default(),
        ),
        strays: None,
        others: OtherFiles::new(project.workspace, read_modest, &[], Vec::new(), Vec::new()),
        loader: Loader {
            workspace: project.workspace,
            gaps: Vec::new(),
            is_stream: true,
        },
    };
    let mut part = runner.group(group);
    if let Some(file) = part.files.first_mut() {
        file.undecoded = undecoded;
    }
    let mut report = gather(project, report, vec![part]);
    let mut claims = Claims::default();
    claims.add(&report);
    claims.drop_undisputed(&mut report);
    let gates = report.notes.gates.clone();
    doubt_assumed_gates(&mut report, &gates);
    report
}

/// A report that so far only says what was read, and for which targets.
fn report_on(sources: &[Source]) -> Report {
    let mut report = Report::default();
    for source in sources.iter().filter(|source| source.is_wanted) {
        let settings = &source.profile.settings;
        report.files_read += 1;
        report.targets.insert(settings.target);
        report.lacks_from |= settings.from.is_none();
    }
    report
}

fn gather(project: Project, mut report: Report, parts: Vec<GroupReport>) -> Report {
    for part in parts {
        report.files.extend(part.files);
        report.problems.extend(part.problems);
        report.notes.absorb(part.notes);
    }
    if report.targets.is_empty() {
        report.targets.insert(project.default_profile().settings.target);
    }
    report.sort();
    report
}

#[derive(Default)]
struct GroupReport {
    files: Vec<FileReport>,
    notes: Notes,
    problems: Vec<String>,
}

/// What became of the fixes of a group, which is the same for all of its files.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    NotAskedFor,
    Proposed,
    Withheld,
    Written,
    Failed,
}

struct Runner<'r> {
    project: Project<'r>,
    mode: Mode,
    definitions: Definitions,
    readers: UntiedReaders<'r>,
    others: OtherFiles<'r>,
    strays: Option<Strays<'r>>,
    loader: Loader<'r>,
}

impl Runner<'_> {
    fn group(&self, group: FileGroup) -> GroupReport {
        let first = group.sources.first();
        let path = first.map(|source| source.path.clone()).unwrap_or_default();
        let name = || self.name(&self.project.workspace.shown_path(&path));
        catching_panics(&name, || self.process(&name, group)).unwrap_or_else(|problem| GroupReport {
            problems: vec![problem],
            ..GroupReport::default()
        })
    }

    fn process(&self, name: &dyn Fn() -> String, mut group: FileGroup) -> Result<GroupReport, String> {
        self.project.count_progress(group.sources.len());
        let mut problems = Vec::new();
        let limit = self.loader.load(&mut group, &mut problems);
        let analyser = Analyser {
            project: self.project,
            definitions: &self.definitions,
            readers: &self.readers,
            others: &self.others,
            strays: self.strays.as_ref(),
            limit: limit.as_ref(),
        };
        let goal = match self.mode {
            Mode::Check => Goal::Diagnostics,
            Mode::Diff | Mode::Fix => Goal::NewTexts,
        };
        let solve = |group: &FileGroup| {
            joint::analyse(&analyser, group, goal).ok_or_else(|| {
                format!(
                    "a bug in kubelift left the fixes for {} unproved, so it was left as it is",
                    name()
                )
            })
        };
        let mut solution = solve(&group)?;
        if self.loader.freeze_unwritable(&mut group, &solution) {
            if self.mode == Mode::Fix {
                problems.extend(unwritable(self.project.workspace, &group.sources, &solution.files));
            }
            solution = solve(&group)?;
        }
        let changed = || solution.files.iter().filter(|file| file.new_text.is_some());
        let fate = match self.mode {
            Mode::Check => Fate::NotAskedFor,
            Mode::Diff if changed().any(|file| file.is_confidential) => Fate::Withheld,
            Mode::Diff => Fate::Proposed,
            Mode::Fix if self.loader.is_stream => Fate::Written,
            Mode::Fix => match write_group(self.project.workspace, &group.sources, &solution.files) {
                Ok(()) => Fate::Written,
                Err(problem) => {
                    problems.push(problem);
                    Fate::Failed
                }
            },
        };
        let changes_with_others = changed().count() > 1;

        let mut files = Vec::new();
        for (source, solved) in group.sources.into_iter().zip(solution.files) {
            if let Some(mut file) = self.file_report(source, solved, fate) {
                file.changes_with_others = changes_with_others;
                files.push(file);
            }
        }
        Ok(GroupReport {
            files,
            notes: solution.notes,
            problems,
        })
    }

    /// `None` if there is nothing to say of the file.
    fn file_report(&self, source: Source, solved: FileSolution, fate: Fate) -> Option<FileReport> {
        let patch_path = self.project.workspace.shown_path(&source.path);
        let origin = match source.frozen {
            Some(Frozen::ByTool(origin)) => Some(origin),
            _ => None,
        };
        let content = source.content.unwrap_or_default();
        let mut file = FileReport {
            name: self.name(&patch_path),
            patch_path,
            origin,
            diagnostics: solved.before,
            text: content.text.shared(),
            encoding: content.encoding,
            target: Some(source.profile.settings.target),
            from: source.profile.settings.from,
            is_wanted: source.is_wanted,
            is_deleted: solved.is_deleted,
            ..FileReport::default()
        };
        if matches!(fate, Fate::Proposed | Fate::Written) {
            file.fixed = solved.fixed;
        }
        if fate == Fate::Written {
            file.diagnostics = solved.after.unwrap_or(file.diagnostics);
        }
        for Diagnostic { finding, .. } in &mut file.diagnostics {
            mask_sentence(&mut finding.headline);
            finding.advice.iter_mut().for_each(mask_sentence);
        }
        if let Some(new_text) = solved.new_text {
            file.change = match fate {
                Fate::NotAskedFor => Change::None,
                Fate::Proposed => Change::Proposed(new_text),
                Fate::Withheld if solved.is_confidential => Change::Withheld(Secrecy::HoldsCredentials),
                Fate::Withheld => Change::Withheld(Secrecy::ChangesWithCredentials),
                Fate::Written => {
                    file.text = new_text;
                    Change::Written
                }
                Fate::Failed => Change::Failed,
            };
        }
        if self.loader.is_stream || !file.diagnostics.is_empty() || file.proposed_text().is_some() {
            return Some(file);
        }
        // Its fixes count even if they were all made in other files.
        if matches!(file.change, Change::None) && file.fixed.is_empty() {
            return None;
        }
        // No output shows this text, and the report lives until the end of the run.
        file.text = Arc::default();
        Some(file)
    }

    fn name(&self, shown_path: &Path) -> String {
        if self.loader.is_stream {
            "-".to_owned()
        } else {
            with_slashes(shown_path)
        }
    }
}

/// A bug that one group trips leaves that group untouched, since writing comes last, and the run goes on.
fn catching_panics<T>(name: &dyn Fn() -> String, work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catching_panic(work).unwrap_or_else(|cause| {
        Err(format!(
            "a bug in kubelift stopped the analysis of {}, which was left as it is: {cause}",
            name()
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_problem_that_names_the_file_and_not_its_text() {
        let result = catching_panics::<()>(&|| "a.yaml".to_owned(), || {
            panic!("byte index 9 is out of bounds of `{}`", "secret")
        });
        assert_eq!(
            result.unwrap_err(),
            "a bug in kubelift stopped the analysis of a.yaml, which was left as it is: \
             byte index 9 is out of bounds of "
        );
    }
}
