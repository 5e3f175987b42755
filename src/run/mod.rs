//! A run over files or a stream: walk, form units, analyse them in parallel, and gather the results.

mod definitions;
mod unit;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use definitions::Definitions;
use rayon::prelude::*;
use unit::{Sort, Unit};

use crate::catalog::Version;
use crate::files::{Content, Encoding, Scan, Source, Workspace};
use crate::finding::Finding;
use crate::rules::Notes;
use crate::{chart, kustomize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Check,
    Diff,
    Fix,
}

#[derive(Debug, Default)]
pub struct FileReport {
    pub name: String,
    /// In order. After `fix`, those that are left.
    pub findings: Vec<Finding>,
    /// The text that the findings point into.
    pub text: String,
    /// For `diff`: the text that `fix` would write.
    pub patched: Option<String>,
    pub encoding: Encoding,
    /// For each fix that was made or is in the diff, the oldest Kubernetes on which it holds.
    pub fixed: Vec<Option<Version>>,
    pub is_changed: bool,
    /// The user asked about it, rather than about a file that changes with it.
    pub is_wanted: bool,
    /// It holds credentials, so no diff of it is shown.
    pub is_confidential: bool,
    /// Other files of its unit change too, and its change may depend on theirs.
    pub changes_with_others: bool,
    /// For a stream that is not text: its bytes, to be passed on as they came.
    pub undecoded: Option<Vec<u8>>,
}

impl FileReport {
    /// The text, encoded as it was read.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        self.undecoded
            .as_deref()
            .map_or_else(|| self.encoding.encode(&self.text), Cow::from)
    }
}

#[derive(Debug, Default)]
pub struct Report {
    pub files: Vec<FileReport>,
    pub read: usize,
    /// What kept part of the job from being done.
    pub problems: Vec<String>,
    pub notes: Notes,
    pub targets: BTreeSet<Version>,
    /// Some file had no `from`.
    pub lacks_from: bool,
}

impl Report {
    pub fn of_problem(problem: String) -> Self {
        Self {
            problems: vec![problem],
            ..Self::default()
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.files.extend(other.files);
        self.read += other.read;
        self.problems.extend(other.problems);
        self.notes.absorb(other.notes);
        self.targets.extend(other.targets);
        self.lacks_from |= other.lacks_from;
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.files.iter().flat_map(|file| &file.findings)
    }

    fn note_sources(&mut self, sources: &[Source]) {
        for settings in sources
            .iter()
            .filter(|source| source.is_wanted)
            .map(|source| &source.profile.settings)
        {
            self.read += 1;
            self.targets.insert(settings.target);
            self.lacks_from |= settings.from.is_none();
        }
    }

    /// Puts everything in an order that does not depend on thread timing.
    fn settle(&mut self) {
        let mut claims: HashMap<String, HashSet<String>> = HashMap::new();
        for (subject, claim) in self.findings().filter_map(|finding| finding.only_if_disputed.clone()) {
            claims.entry(subject).or_default().insert(claim);
        }
        for file in &mut self.files {
            file.findings.retain(|finding| {
                finding
                    .only_if_disputed
                    .as_ref()
                    .is_none_or(|(subject, _)| claims[subject].len() > 1)
            });
            file.findings
                .sort_by(|a, b| (a.span.start, &a.rule, &a.message).cmp(&(b.span.start, &b.rule, &b.message)));
            file.findings
                .dedup_by(|a, b| (a.span.start, &a.rule, &a.message) == (b.span.start, &b.rule, &b.message));
        }
        self.files.sort_by(|a, b| a.name.cmp(&b.name));
        self.problems.sort();
    }
}

struct Runner<'r> {
    workspace: &'r Workspace<'r>,
    mode: Mode,
    definitions: Definitions,
    /// The one source is standard input.
    stream: bool,
}

/// Analyses what a scan found and, for `fix`, writes the files.
pub fn files(workspace: &Workspace, scan: Scan, mode: Mode) -> Report {
    let mut report = Report {
        problems: scan.problems,
        ..Report::default()
    };
    report.note_sources(&scan.sources);
    let runner = Runner {
        workspace,
        mode,
        definitions: Definitions::read(&scan.sources),
        stream: false,
    };
    let parts: Vec<Report> = runner
        .units(scan.sources)
        .into_par_iter()
        .with_max_len(1)
        .map(|unit| runner.unit(unit))
        .collect();
    parts.into_iter().for_each(|part| report.absorb(part));
    report.settle();
    report
}

/// Analyses a stream. The report's one file holds its text, fixed if the mode is `fix`.
pub fn stream(workspace: &Workspace, bytes: Vec<u8>, mode: Mode) -> Report {
    let (mut report, mut source) = (Report::default(), workspace.source(workspace.directory.join("-")));
    (source.is_wanted, source.frozen) = (true, None);
    let undecoded = encoding_rs::UTF_8.decode(&bytes).2.then(|| bytes.clone());
    source.content = Some(Content::decode(bytes));
    (source.matches, source.custom_versions) = (true, workspace.custom_versions(source.text()));
    let sources = vec![source];
    report.note_sources(&sources);
    let runner = Runner {
        workspace,
        mode,
        definitions: Definitions::read(&sources),
        stream: true,
    };
    report.absorb(runner.unit(Unit {
        sort: Sort::Plain,
        sources,
    }));
    report
        .files
        .first_mut()
        .into_iter()
        .zip(undecoded)
        .for_each(|(file, bytes)| file.undecoded = Some(bytes));
    report.settle();
    report
}

impl Runner<'_> {
    fn units(&self, mut sources: Vec<Source>) -> Vec<Unit> {
        let charts: HashMap<PathBuf, usize> = chart::top_level(&sources).into_iter().zip(0..).collect();
        let chart_of = |source: &Source| {
            source
                .path
                .ancestors()
                .filter(|folder| !charts.is_empty() && charts.contains_key(*folder))
                .find(|folder| chart::owns(folder, &source.path))
                .map(|folder| charts[folder])
        };
        let in_chart: Vec<Option<usize>> = sources.iter().map(chart_of).collect();
        let is_free = |file: usize| in_chart.get(file).is_none_or(Option::is_none);
        let trees = kustomize::units(self.workspace, &mut sources, &is_free);
        let mut homes = in_chart.clone();
        homes.resize(sources.len(), None);
        trees
            .iter()
            .zip(charts.len()..)
            .for_each(|(files, unit)| files.iter().for_each(|file| homes[*file] = Some(unit)));
        let sorts =
            std::iter::repeat_n(Sort::Chart, charts.len()).chain(std::iter::repeat_n(Sort::Kustomize, trees.len()));
        let mut units: Vec<Unit> = sorts
            .map(|sort| Unit {
                sort,
                sources: Vec::new(),
            })
            .collect();
        for (source, home) in sources.into_iter().zip(homes) {
            let is_of_interest = source.matches
                || source
                    .content
                    .as_ref()
                    .is_some_and(|content| content.malformed_at.is_some())
                || source.custom_versions.iter().any(|api| self.definitions.doubts(api));
            match home {
                Some(unit) => units[unit].sources.push(source),
                None if source.is_wanted && is_of_interest => units.push(Unit {
                    sort: Sort::Plain,
                    sources: vec![source],
                }),
                None => {}
            }
        }
        units.retain(|unit| unit.sources.iter().any(|source| source.is_wanted));
        // The largest go first, so that no core is left with one at the end.
        units.sort_by_cached_key(|unit| {
            std::cmp::Reverse(unit.sources.iter().map(|source| source.text().len()).sum::<usize>())
        });
        units
    }
}
