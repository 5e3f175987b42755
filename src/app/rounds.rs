//! Runs the rules over a group of files, and again over the result, until nothing changes.

use super::definitions::Definitions;
use super::groups::{FileGroup, GroupKind};
use super::project::Project;
use super::results::Mode;
use crate::catalog::Version;
use crate::engine::{Analysis, Job};
use crate::finding::{Finding, Fix};
use crate::rules::{self, Notes, Ruling, Scope};
use crate::store::Source;
use crate::syntax::text::{self, Edit};
use crate::{chart, kustomize};

/// A fix can bring the next into sight, as when a patch's version moves and its arguments are then read.
const MAX_ROUNDS: usize = 6;

pub struct GroupOutcome {
    /// One for each source, in order.
    pub files: Vec<FileOutcome>,
    pub notes: Notes,
}

/// What became of one file.
#[derive(Default)]
pub struct FileOutcome {
    /// The findings in the text as it was read.
    pub first_findings: Vec<Finding>,
    /// The findings once the fixes are made; `None` if no file of the group changes.
    pub findings_left: Option<Vec<Finding>>,
    pub new_text: Option<String>,
    /// For each fix that was made, the oldest Kubernetes on which it holds.
    pub fixed: Vec<Option<Version>>,
    /// A finding said that the text holds credentials.
    pub is_confidential: bool,
}

/// Two fixes change the same bytes.
pub struct Overlap;

/// The sources must be loaded. A check stops after the first round, with no new text.
pub fn run(
    project: Project,
    definitions: &Definitions,
    group: &FileGroup,
    mode: Mode,
) -> Result<GroupOutcome, Overlap> {
    let analyser = Analyser {
        project,
        definitions,
        wants_edits: mode != Mode::Check,
    };
    let mut notes = Notes::default();
    let mut files: Vec<Progress> = group.sources.iter().map(|_| Progress::default()).collect();
    for round in 0..MAX_ROUNDS {
        let texts: Vec<&str> = files
            .iter()
            .zip(&group.sources)
            .map(|(file, source)| file.text(source))
            .collect();
        let analyses = analyser.analyse(group, &texts);
        let has_edits = analyses.iter().any(|analysis| !analysis.edits.is_empty());
        let applies_edits = has_edits && analyser.wants_edits && round + 1 < MAX_ROUNDS;
        for ((file, source), analysis) in files.iter_mut().zip(&group.sources).zip(analyses) {
            if applies_edits {
                file.apply(source, &analysis.findings, &analysis.edits)?;
            }
            if round == 0 {
                notes.absorb(analysis.notes);
                file.outcome.first_findings = analysis.findings;
            } else {
                file.outcome.findings_left = Some(analysis.findings);
            }
        }
        if !applies_edits {
            break;
        }
    }
    let mut files: Vec<FileOutcome> = files.into_iter().map(Progress::finish).collect();
    for (file, source) in files.iter_mut().zip(&group.sources) {
        if let Some(findings) = analyser.malformed(source) {
            file.first_findings = findings;
            file.findings_left = None;
            file.new_text = None;
        }
    }
    Ok(GroupOutcome { files, notes })
}

#[derive(Default)]
struct Progress {
    outcome: FileOutcome,
    /// Findings about fixes that were made, which no later round finds again.
    lasting: Vec<Finding>,
}

impl Progress {
    /// What the next round reads. Bytes that are not text are read as nothing.
    fn text<'t>(&'t self, source: &'t Source) -> &'t str {
        match &self.outcome.new_text {
            Some(text) => text,
            None if source.malformed_at().is_some() => "",
            None => source.text(),
        }
    }

    fn apply(&mut self, source: &Source, findings: &[Finding], edits: &[Edit]) -> Result<(), Overlap> {
        if !edits.is_empty() {
            self.outcome.new_text = Some(text::apply(self.text(source), edits).ok_or(Overlap)?);
        }
        for finding in findings {
            if finding.outlives_fix {
                self.lasting.push(finding.clone());
            }
            if finding.applied {
                self.outcome.fixed.push(finding.holds_from);
            }
            self.outcome.is_confidential |= finding.confidential;
        }
        for finding in &mut self.lasting {
            let start = text::offset_after(edits, finding.span.start);
            finding.span = start..start;
        }
        Ok(())
    }

    fn finish(mut self) -> FileOutcome {
        if let Some(left) = &mut self.outcome.findings_left {
            left.append(&mut self.lasting);
        }
        self.outcome
    }
}

struct Analyser<'a> {
    project: Project<'a>,
    definitions: &'a Definitions,
    wants_edits: bool,
}

impl Analyser<'_> {
    fn job<'j>(&'j self, source: &'j Source) -> Job<'j> {
        Job {
            catalog: self.project.catalog,
            profile: &source.profile,
            wants_edits: self.wants_edits,
            depth: 0,
        }
    }

    fn analyse(&self, group: &FileGroup, texts: &[&str]) -> Vec<Analysis> {
        let Project { catalog, workspace, .. } = self.project;
        let sources = &group.sources;
        let mut analyses = match group.kind {
            GroupKind::Chart => chart::analyse(catalog, sources, texts, self.wants_edits),
            GroupKind::Kustomize => kustomize::analyse(catalog, sources, texts, self.wants_edits, &|path| {
                workspace.display(path)
            }),
            GroupKind::Plain => {
                let files = sources.iter().zip(texts);
                files.map(|(source, text)| self.plain(source, text)).collect()
            }
        };
        for ((source, text), analysis) in sources.iter().zip(texts).zip(&mut analyses) {
            if source.is_wanted {
                self.definitions
                    .check(self.job(source), source, text, &mut analysis.findings);
            }
        }
        analyses
    }

    fn plain(&self, source: &Source, text: &str) -> Analysis {
        let scope = Scope {
            static_pods: rules::is_static_pod_path(&source.path.to_string_lossy()),
            limit: source.frozen.map(|why| (Fix::None, why)),
            ..Scope::default()
        };
        self.job(source)
            .text(text, source.syntax(text), &|_| scope.clone(), &|_, _| Ruling::Allow)
    }

    /// The findings of a file that is not text, if the user named it or a rule could match it.
    fn malformed(&self, source: &Source) -> Option<Vec<Finding>> {
        let offset = source.malformed_at()?;
        let matters = source.is_wanted && (source.matches || self.project.workspace.roots.contains(&source.path));
        if !matters {
            return None;
        }
        let cause = if source.text()[offset..].starts_with('\0') {
            "it is a binary file, or UTF-16 without a byte order mark"
        } else {
            "it is not valid UTF-8; save it as UTF-8"
        };
        let job = self.job(source);
        Some(
            job.unreadable(source.text(), offset, cause, &|_, _| Ruling::Allow)
                .findings,
        )
    }
}
