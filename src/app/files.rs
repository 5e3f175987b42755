//! `check`, `diff` and `fix`: analyses each group of files in parallel, writes them, and gathers the results.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rayon::prelude::*;

use super::analyse::{analyse, definitions};
use super::discover::{self, Scan};
use super::groups::{self, FileGroup};
use super::project::Project;
use super::results::{FileReport, Mode, Report};
use super::write::write_group;
use crate::io::read::load;
use crate::rules::{Definitions, Notes};
use crate::solve::FileSolution;
use crate::units::source::{self, Source};

/// Analyses what a scan found and, for `fix`, writes the files.
pub fn run(project: Project, scan: Scan, mode: Mode) -> Report {
    let mut report = report_on(&scan.sources);
    report.problems = scan.problems;
    let runner = Runner {
        project,
        mode,
        definitions: definitions(&scan.sources),
        is_stream: false,
    };
    let parts: Vec<GroupReport> = groups::form(project, &runner.definitions, scan.sources)
        .into_par_iter()
        .with_max_len(1)
        .map(|group| runner.group(group))
        .collect();
    gather(project, report, parts)
}

/// Analyses a stream. The report's one file holds its text, fixed if the mode is `fix`.
pub fn run_on_stream(project: Project, bytes: Vec<u8>, mode: Mode) -> Report {
    let undecoded = source::is_malformed(&bytes).then(|| bytes.clone());
    let group = FileGroup::plain(discover::stream_source(project, bytes));
    let report = report_on(&group.sources);
    let runner = Runner {
        project,
        mode,
        definitions: definitions(&group.sources),
        is_stream: true,
    };
    let mut part = runner.group(group);
    if let Some(file) = part.files.first_mut() {
        file.undecoded = undecoded;
    }
    gather(project, report, vec![part])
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
        report.problems.extend(part.problem);
        report.notes.absorb(part.notes);
    }
    if report.targets.is_empty() {
        report.targets.insert(project.default_profile().settings.target);
    }
    report.drop_undisputed();
    report.sort();
    report
}

#[derive(Default)]
struct GroupReport {
    files: Vec<FileReport>,
    notes: Notes,
    problem: Option<String>,
}

struct Runner<'r> {
    project: Project<'r>,
    mode: Mode,
    definitions: Definitions,
    /// The one source is standard input.
    is_stream: bool,
}

impl Runner<'_> {
    fn group(&self, group: FileGroup) -> GroupReport {
        let first = group.sources.first();
        let name = first.map(|source| self.name(source)).unwrap_or_default();
        catching_panics(&name, || self.process(&name, group)).unwrap_or_else(|problem| GroupReport {
            problem: Some(problem),
            ..GroupReport::default()
        })
    }

    fn process(&self, name: &str, mut group: FileGroup) -> Result<GroupReport, String> {
        self.project.count_progress(group.sources.len());
        for source in &mut group.sources {
            // Without this file, nothing can be proved about the others.
            if let Err(error) = load(source) {
                return Err(format!("cannot read {}: {error}", self.name(source)));
            }
        }
        let outcome = analyse(self.project, &self.definitions, &group, self.mode)
            .ok_or_else(|| format!("a bug in kubelift left the fixes for {name} unproved, so it was left as it is"))?;
        let mut problem = None;
        if self.mode == Mode::Fix && !self.is_stream {
            problem = write_group(self.project.workspace, &group.sources, &outcome.files).err();
        }
        // What could not be written is told as a check would tell it.
        let mode = if problem.is_some() { Mode::Check } else { self.mode };

        let mut files = Vec::new();
        for (source, outcome) in group.sources.into_iter().zip(outcome.files) {
            files.extend(self.file_report(source, outcome, mode));
        }
        let changes_with_others = files.iter().filter(|file| file.is_changed).count() > 1;
        for file in &mut files {
            file.changes_with_others = changes_with_others;
        }
        Ok(GroupReport {
            files,
            notes: outcome.notes,
            problem,
        })
    }

    /// `None` if there is nothing to say of the file.
    fn file_report(&self, source: Source, outcome: FileSolution, mode: Mode) -> Option<FileReport> {
        let name = self.name(&source);
        let content = source.content.unwrap_or_default();
        let mut file = FileReport {
            name,
            diagnostics: outcome.before,
            text: content.text.shared(),
            encoding: content.encoding,
            is_wanted: source.is_wanted,
            is_confidential: outcome.is_confidential,
            ..FileReport::default()
        };
        if mode != Mode::Check {
            file.fixed = outcome.fixed;
            file.is_changed = outcome.new_text.is_some();
        }
        match mode {
            Mode::Check => {}
            Mode::Diff => file.patched = outcome.new_text,
            Mode::Fix => {
                file.diagnostics = outcome.after.unwrap_or(file.diagnostics);
                file.text = outcome.new_text.unwrap_or(file.text);
            }
        }
        if self.is_stream || !file.diagnostics.is_empty() || file.patched.is_some() {
            return Some(file);
        }
        // No output shows this text, and the report lives until the end of the run.
        file.text = Arc::default();
        file.is_changed.then_some(file)
    }

    fn name(&self, source: &Source) -> String {
        if self.is_stream {
            "-".to_owned()
        } else {
            self.project.workspace.display(&source.path)
        }
    }
}

/// A bug that one group trips leaves that group untouched, since writing comes last, and the run goes on.
fn catching_panics<T>(name: &str, work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = match panic.downcast_ref::<String>() {
            Some(message) => message.as_str(),
            None => panic.downcast_ref::<&str>().copied().unwrap_or_default(),
        };
        // After a backtick, a panic's message quotes the text that it was about.
        let cause = message.split('`').next().unwrap_or_default();
        Err(format!(
            "a bug in kubelift stopped the analysis of {name}, which was left as it is: {cause}"
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_problem_that_names_the_file_and_not_its_text() {
        let result = catching_panics::<()>("a.yaml", || panic!("byte index 9 is out of bounds of `{}`", "secret"));
        assert_eq!(
            result.unwrap_err(),
            "a bug in kubelift stopped the analysis of a.yaml, which was left as it is: \
             byte index 9 is out of bounds of "
        );
    }
}
