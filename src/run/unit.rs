//! One unit, from its files to its findings and, for `diff` and `fix`, its new text.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{FileReport, Mode, Report, Runner};
use crate::catalog::Version;
use crate::engine::prefilter::versions_in;
use crate::engine::{Analysis, Job};
use crate::files::{self, Replacement, Source};
use crate::finding::{Finding, Fix};
use crate::rules::{self, Ruling, Scope};
use crate::syntax::text;
use crate::{chart, kustomize};

/// A fix can bring the next into sight, as when a patch's version moves and its arguments are then read.
const MAX_ROUNDS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Plain,
    Chart,
    Kustomize,
}

/// The files that change together.
pub struct Unit {
    pub sort: Sort,
    pub sources: Vec<Source>,
}

/// What became of one file.
#[derive(Default)]
struct Progress {
    first: Vec<Finding>,
    /// Those of the last round, if there was more than one.
    last: Option<Vec<Finding>>,
    /// Findings about fixes that were made, which no later round finds again.
    lasting: Vec<Finding>,
    /// For each fix that was made, the oldest Kubernetes on which it holds.
    fixed: Vec<Option<Version>>,
    is_confidential: bool,
    text: Option<String>,
}

/// A bug that one unit trips leaves that unit untouched, since writing comes last, and the run goes on.
fn contained(name: &str, process: impl FnOnce() -> Report) -> Report {
    catch_unwind(AssertUnwindSafe(process)).unwrap_or_else(|panic| {
        let cause = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        // After a backtick, a panic's message quotes the text that it was about.
        let cause = cause.and_then(|cause| cause.split('`').next()).unwrap_or_default();
        Report::of_problem(format!(
            "a bug in kubelift stopped the analysis of {name}, which was left as it is: {cause}"
        ))
    })
}

impl Runner<'_> {
    pub(super) fn unit(&self, unit: Unit) -> Report {
        let name = unit.sources.first().map(|source| self.name(source)).unwrap_or_default();
        contained(&name, || self.process(unit))
    }

    fn job<'j>(&'j self, source: &'j Source) -> Job<'j> {
        Job {
            catalog: self.workspace.catalog,
            profile: &source.profile,
            wants_edits: self.mode != Mode::Check,
            depth: 0,
        }
    }

    fn analyse(&self, unit: &Unit, texts: &[&str]) -> Vec<Analysis> {
        let (catalog, wants_edits) = (self.workspace.catalog, self.mode != Mode::Check);
        let mut analyses = match unit.sort {
            Sort::Chart => chart::analyse(catalog, &unit.sources, texts, wants_edits),
            Sort::Kustomize => kustomize::analyse(catalog, &unit.sources, texts, wants_edits, &|path| {
                self.workspace.display(path)
            }),
            Sort::Plain => {
                let plain = |(source, text): (&Source, &&str)| {
                    let static_pods = rules::is_static_pod_path(&source.path.to_string_lossy());
                    let scope = Scope {
                        static_pods,
                        limit: source.frozen.map(|why| (Fix::None, why)),
                        ..Scope::default()
                    };
                    self.job(source)
                        .text(text, source.syntax(text), &|_| scope.clone(), &|_, _| Ruling::Allow)
                };
                unit.sources.iter().zip(texts).map(plain).collect()
            }
        };
        for ((source, text), analysis) in unit
            .sources
            .iter()
            .zip(texts)
            .zip(&mut analyses)
            .filter(|((source, _), _)| source.is_wanted)
        {
            self.definitions
                .check(self.job(source), source, text, &mut analysis.findings);
        }
        analyses
    }

    fn process(&self, mut unit: Unit) -> Report {
        let mut report = Report::default();
        self.workspace
            .progress
            .fetch_add(unit.sources.len(), std::sync::atomic::Ordering::Relaxed);
        for source in &mut unit.sources {
            if let Err(error) = source.load() {
                // Without this file, nothing can be proved about the others.
                return Report::of_problem(format!("cannot read {}: {error}", self.workspace.display(&source.path)));
            }
        }
        let mut progress: Vec<Progress> = unit.sources.iter().map(|_| Progress::default()).collect();
        let is_text = |source: &Source| {
            source
                .content
                .as_ref()
                .is_some_and(|content| content.malformed_at.is_none())
        };
        for round in 0..MAX_ROUNDS {
            let texts: Vec<&str> = unit
                .sources
                .iter()
                .zip(&progress)
                .map(|(source, own)| {
                    own.text
                        .as_deref()
                        .unwrap_or(if is_text(source) { source.text() } else { "" })
                })
                .collect();
            let analyses = self.analyse(&unit, &texts);
            let has_edits = analyses.iter().any(|analysis| !analysis.edits.is_empty())
                && self.mode != Mode::Check
                && round + 1 < MAX_ROUNDS;
            let edited = |(text, analysis): (&&str, &Analysis)| {
                if analysis.edits.is_empty() || !has_edits {
                    Some(None)
                } else {
                    text::apply(text, &analysis.edits).map(Some)
                }
            };
            let Some(edited) = texts.iter().zip(&analyses).map(edited).collect::<Option<Vec<_>>>() else {
                return Report::of_problem(format!(
                    "the fixes for {} overlap, so it was left as it is",
                    self.name(&unit.sources[0])
                ));
            };
            for ((own, analysis), new) in progress.iter_mut().zip(analyses).zip(edited) {
                if round == 0 {
                    report.notes.absorb(analysis.notes);
                }
                own.record(round, analysis.findings, &analysis.edits, has_edits);
                own.text = new.or(own.text.take());
            }
            if !has_edits {
                break;
            }
        }
        let written = if self.mode == Mode::Fix {
            self.write(&unit, &progress)
        } else {
            Ok(())
        };
        let is_written = self.mode == Mode::Fix && written.is_ok();
        report.problems.extend(written.err());
        for (source, mut own) in unit.sources.into_iter().zip(progress) {
            if let Some(at) = source
                .content
                .as_ref()
                .and_then(|content| content.malformed_at)
                .filter(|_| source.is_wanted && (source.matches || self.workspace.roots.contains(&source.path)))
            {
                let cause = if source.text()[at..].starts_with('\0') {
                    "it is a binary file, or UTF-16 without a byte order mark"
                } else {
                    "it is not valid UTF-8; save it as UTF-8"
                };
                own.first = self
                    .job(&source)
                    .unreadable(source.text(), at, cause, &|_, _| Ruling::Allow)
                    .findings;
                (own.last, own.text) = (None, None);
            }
            report.files.extend(self.file_report(source, own, is_written));
        }
        let changed = report.files.iter().filter(|file| file.is_changed).count();
        report
            .files
            .iter_mut()
            .for_each(|file| file.changes_with_others = changed > 1);
        report
    }

    fn file_report(&self, source: Source, own: Progress, is_written: bool) -> Option<FileReport> {
        let name = self.name(&source);
        let content = source.content.unwrap_or_default();
        let counts = is_written || self.mode == Mode::Diff;
        let (is_changed, is_confidential) = (counts && own.text.is_some(), own.is_confidential);
        let (findings, text, patched) = match own.last.filter(|_| is_written) {
            Some(last) => ([last, own.lasting].concat(), own.text.unwrap_or(content.text), None),
            None => (own.first, content.text, own.text.filter(|_| counts)),
        };
        let fixed = if counts { own.fixed } else { Vec::new() };
        let keeps_text = self.stream || !findings.is_empty() || patched.is_some();
        (is_changed || keeps_text).then(|| FileReport {
            name,
            findings,
            text: if keeps_text { text } else { String::new() },
            patched,
            encoding: content.encoding,
            fixed,
            is_changed,
            is_wanted: source.is_wanted,
            is_confidential,
            ..FileReport::default()
        })
    }

    /// Files are renamed so that a run killed between two of them leaves a state that the next run finishes:
    /// first those where only fields changed, then patches and definitions, and the objects' own files last.
    fn write(&self, unit: &Unit, progress: &[Progress]) -> Result<(), String> {
        let mut changed: Vec<(&Source, &Progress, &str)> = unit
            .sources
            .iter()
            .zip(progress)
            .filter_map(|(source, own)| Some((source, own, own.text.as_deref()?)))
            .collect();
        let versions = |text| versions_in(text).map(|(_, version)| version);
        if changed.len() > 1 {
            changed.sort_by_cached_key(|(source, own, new)| {
                (!versions(source.text()).eq(versions(new)), !own.fixed.is_empty())
            });
        }
        let encoding = |source: &Source| {
            source
                .content
                .as_ref()
                .map(|content| content.encoding)
                .unwrap_or_default()
        };
        let bytes: Vec<_> = changed
            .iter()
            .filter(|_| !self.stream)
            .map(|(source, _, new)| (encoding(source).encode(source.text()), encoding(source).encode(new)))
            .collect();
        let replacements: Vec<Replacement> = changed
            .iter()
            .zip(&bytes)
            .map(|((source, ..), (old, new))| Replacement {
                path: &source.path,
                old,
                new,
            })
            .collect();
        files::replace_all(&replacements).map_err(|(index, error)| {
            let others = if changed.len() > 1 {
                "; the files that change with it wait for it"
            } else {
                ""
            };
            format!("cannot write {}: {error}{others}", self.name(changed[index].0))
        })
    }

    fn name(&self, source: &Source) -> String {
        if self.stream {
            "-".to_owned()
        } else {
            self.workspace.display(&source.path)
        }
    }
}

impl Progress {
    fn record(&mut self, round: usize, findings: Vec<Finding>, edits: &[text::Edit], is_applied: bool) {
        if is_applied {
            self.lasting
                .extend(findings.iter().filter(|finding| finding.outlives_fix).cloned());
            for finding in &mut self.lasting {
                let start = text::offset_after(edits, finding.span.start);
                finding.span = start..start;
            }
            self.is_confidential |= findings.iter().any(|finding| finding.confidential);
            self.fixed.extend(
                findings
                    .iter()
                    .filter(|finding| finding.applied)
                    .map(|finding| finding.holds_from),
            );
        }
        if round == 0 {
            self.first = findings;
        } else {
            self.last = Some(findings);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_problem_that_names_the_file_and_not_its_text() {
        let report = contained("a.yaml", || panic!("byte index 9 is out of bounds of `{}`", "secret"));
        assert_eq!(
            report.problems,
            [
                "a bug in kubelift stopped the analysis of a.yaml, which was left as it is: byte index 9 is out of bounds of "
            ]
        );
    }
}
