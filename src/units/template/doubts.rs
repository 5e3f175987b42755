//! Makes warnings of the findings in arms that the target may never take.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::foreign;
use super::library::Library;
use super::subject::{Language, Subject};
use crate::diagnostic::{Applicability, Diagnostic, DiagnosticId, Reason, Severity};
use crate::rules::SourceMap;
use crate::syntax::text::Span;
use crate::units::draft::Fault;

const MAY_SERVE_OLDER: Reason = Reason::fixed(
    Applicability::Unsafe,
    "The template may print it only for older clusters, which need it as it is.",
);

const UNDER_VERSION_TEST: &str = "It stands under a test of a version, which may rule it out.";
const UNDER_MISSING_TEMPLATE: &str =
    "It stands under a test that includes a named template which is not here, and may rule it out.";
const UNDER_CLUSTER_TEST: &str = "It stands under a test of the cluster that cannot be evaluated, and may rule it out.";

pub struct Doubts<'d> {
    pub diagnostics: &'d mut BTreeMap<DiagnosticId, Diagnostic>,
    pub source_map: &'d dyn SourceMap,
}

impl Doubts<'_> {
    /// Returns a fault for the fixes in arms that can be there for older clusters, which a fix would break.
    pub fn cast(&mut self, library: &Library, subject: &Subject) -> Option<Fault> {
        if self.diagnostics.is_empty() {
            return None;
        }
        if subject.language == Language::Foreign {
            self.doubt(
                foreign::version_tests(library.source(subject.root.file)),
                UNDER_VERSION_TEST,
            );
            return None;
        }
        let unsure = subject.views.iter().flat_map(|view| &view.unsure_arms);
        self.doubt(unsure.cloned().collect(), UNDER_MISSING_TEMPLATE);
        let mut guessed = library.flagged_parts(subject.root.file).to_vec();
        guessed.extend(subject.views.iter().flat_map(|view| &view.guessed_arms).cloned());
        let doubted = self.doubt(guessed, UNDER_CLUSTER_TEST);
        (!doubted.is_empty()).then(|| Fault::of_all(&doubted.into(), MAY_SERVE_OLDER))
    }

    /// Returns those of the findings in `arms` whose fixes were accepted.
    fn doubt(&mut self, mut arms: Vec<Span>, advice: &str) -> Vec<DiagnosticId> {
        arms.sort_by_key(|arm| (arm.start, Reverse(arm.end)));
        arms.dedup_by(|inner, outer| inner.end <= outer.end);
        let arms: Vec<Span> = arms.iter().map(|arm| self.source_map.span_in_file(arm)).collect();
        let mut doubted = Vec::new();
        for (id, diagnostic) in self.diagnostics.iter_mut() {
            let is_accepted = diagnostic.is_accepted();
            let finding = &mut diagnostic.finding;
            // An arm may hold only the end of a version.
            let Span { start, end } = finding.site.span;
            let next = arms.get(arms.partition_point(|arm| arm.end <= start));
            if next.is_some_and(|arm| arm.start <= start || arm.start < end) && !finding.outlives_fix {
                finding.severity = Severity::Warning;
                *finding = finding.clone().advising(advice);
                doubted.extend(is_accepted.then(|| id.clone()));
            }
        }
        doubted
    }
}
