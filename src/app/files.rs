//! `check`, `diff` and `fix`: analyses each group of files in parallel, writes them, and gathers the results.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rayon::prelude::*;

use super::analyse::{analyse, definitions};
use super::discover::{self, Scan};
use super::gaps::{self, Gap};
use super::groups::{self, FileGroup};
use super::project::Project;
use super::results::{Change, FileReport, Mode, Report, Secrecy};
use super::write::write_group;
use crate::diagnostic::Reason;
use crate::io::read::load;
use crate::rules::{Definitions, Notes};
use crate::solve::FileSolution;
use crate::units::source::{self, Source};

const MALFORMED: &str = "The fix would change a file that is not valid UTF-8.";

/// Analyses what a scan found and, for `fix`, writes the files.
pub fn run(project: Project, scan: Scan, mode: Mode) -> Report {
    let mut report = report_on(&scan.sources);
    report.problems = scan.problems;
    report.notes = scan.notes;
    let runner = Runner {
        project,
        mode,
        definitions: definitions(&scan.sources),
        gaps: scan.gaps,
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
        gaps: Vec::new(),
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
        report.problems.extend(part.problems);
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
    gaps: Vec<Gap>,
    /// The one source is standard input.
    is_stream: bool,
}

impl Runner<'_> {
    fn group(&self, group: FileGroup) -> GroupReport {
        let first = group.sources.first();
        let name = first.map(|source| self.name(source)).unwrap_or_default();
        catching_panics(&name, || self.process(&name, group)).unwrap_or_else(|problem| GroupReport {
            problems: vec![problem],
            ..GroupReport::default()
        })
    }

    fn process(&self, name: &str, mut group: FileGroup) -> Result<GroupReport, String> {
        self.project.count_progress(group.sources.len());
        let mut problems = Vec::new();
        let limit = self.load(&mut group, &mut problems);
        let solution = analyse(self.project, &self.definitions, &group, limit.as_ref(), self.mode)
            .ok_or_else(|| format!("a bug in kubelift left the fixes for {name} unproved, so it was left as it is"))?;
        let changed = || solution.files.iter().filter(|file| file.new_text.is_some());
        let fate = match self.mode {
            Mode::Check => Fate::NotAskedFor,
            Mode::Diff if changed().any(|file| file.is_confidential) => Fate::Withheld,
            Mode::Diff => Fate::Proposed,
            Mode::Fix if self.is_stream => Fate::Written,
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

    /// Reads the files that the scan did not keep. Returns why nothing may be fixed, if the group is not whole.
    fn load(&self, group: &mut FileGroup, problems: &mut Vec<String>) -> Option<Reason> {
        let workspace = self.project.workspace;
        let gap = self.gaps.iter().find(|gap| gap.may_touch(group));
        let mut missing = gap.map(|gap| workspace.display(gap.path()));
        for source in &mut group.sources {
            if let Err(cause) = load(source) {
                if source.is_wanted {
                    problems.push(workspace.cannot_read(&source.path, &cause));
                }
                missing.get_or_insert_with(|| workspace.display(&source.path));
            }
            if source.malformed_at().is_some() {
                source.frozen = Some(MALFORMED);
            }
        }
        missing.map(|name| gaps::limit(&name))
    }

    /// `None` if there is nothing to say of the file.
    fn file_report(&self, source: Source, solved: FileSolution, fate: Fate) -> Option<FileReport> {
        let name = self.name(&source);
        let content = source.content.unwrap_or_default();
        let mut file = FileReport {
            name,
            diagnostics: solved.before,
            text: content.text.shared(),
            encoding: content.encoding,
            target: Some(source.profile.settings.target),
            from: source.profile.settings.from,
            is_wanted: source.is_wanted,
            ..FileReport::default()
        };
        if matches!(fate, Fate::Proposed | Fate::Written) {
            file.fixed = solved.fixed;
        }
        if fate == Fate::Written {
            file.diagnostics = solved.after.unwrap_or(file.diagnostics);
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
        if self.is_stream || !file.diagnostics.is_empty() || file.proposed_text().is_some() {
            return Some(file);
        }
        if matches!(file.change, Change::None) {
            return None;
        }
        // No output shows this text, and the report lives until the end of the run.
        file.text = Arc::default();
        Some(file)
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
