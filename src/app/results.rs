//! What a run over files returns.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};

use crate::catalog::Version;
use crate::finding::{Finding, Severity};
use crate::rules::Notes;
use crate::store::Encoding;
use crate::syntax::text::Locator;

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

/// A finding with its file and its one-based line and column.
#[derive(Clone, Copy)]
pub struct Located<'r> {
    pub file: &'r FileReport,
    pub finding: &'r Finding,
    pub line: usize,
    pub column: usize,
}

impl FileReport {
    /// The text, encoded as it was read.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match &self.undecoded {
            Some(bytes) => bytes.into(),
            None => self.encoding.encode(&self.text),
        }
    }

    pub fn located(&self) -> impl Iterator<Item = Located<'_>> {
        let mut locator = Locator::new(&self.text);
        self.findings.iter().map(move |finding| {
            let (line, column) = locator.locate(finding.span.start);
            Located {
                file: self,
                finding,
                line,
                column,
            }
        })
    }
}

#[derive(Debug, Default)]
pub struct Report {
    pub files: Vec<FileReport>,
    pub files_read: usize,
    /// What kept part of the job from being done.
    pub problems: Vec<String>,
    pub notes: Notes,
    pub targets: BTreeSet<Version>,
    /// Some file had no `from`.
    pub lacks_from: bool,
}

impl Report {
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.files.iter().flat_map(|file| &file.findings)
    }

    pub fn located(&self) -> impl Iterator<Item = Located<'_>> {
        self.files.iter().flat_map(FileReport::located)
    }

    pub fn worst_severity(&self) -> Option<Severity> {
        self.findings().map(|finding| finding.severity).max()
    }

    pub fn changed_files(&self) -> impl Iterator<Item = &FileReport> {
        self.files.iter().filter(|file| file.is_changed)
    }

    /// How many fixes were made, or are in the diff.
    pub fn fix_count(&self) -> usize {
        self.files.iter().map(|file| file.fixed.len()).sum()
    }

    /// The oldest Kubernetes on which all those fixes hold, if any of them has such a limit.
    pub fn holds_from(&self) -> Option<Version> {
        self.files.iter().flat_map(|file| &file.fixed).flatten().max().copied()
    }

    /// Drops the findings that stand only if disputed, where all say the same of their subject.
    pub(super) fn drop_undisputed(&mut self) {
        let mut claims: HashMap<String, HashSet<String>> = HashMap::new();
        for (subject, claim) in self.findings().filter_map(|finding| finding.only_if_disputed.clone()) {
            claims.entry(subject).or_default().insert(claim);
        }
        for file in &mut self.files {
            file.findings.retain(|finding| match &finding.only_if_disputed {
                Some((subject, _)) => claims.get(subject).is_some_and(|claims| claims.len() > 1),
                None => true,
            });
        }
    }

    /// Puts everything in an order that does not depend on thread timing, and tells each finding once.
    pub(super) fn sort(&mut self) {
        for file in &mut self.files {
            file.findings.sort_by(|a, b| sort_key(a).cmp(&sort_key(b)));
            file.findings.dedup_by(|a, b| sort_key(a) == sort_key(b));
        }
        self.files.sort_by(|a, b| a.name.cmp(&b.name));
        self.problems.sort();
    }
}

fn sort_key(finding: &Finding) -> impl Ord + '_ {
    (finding.span.start, &finding.rule, &finding.message)
}
