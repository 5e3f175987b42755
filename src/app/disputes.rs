//! Findings that stand only if another document says something else of their subject.

use hashbrown::{HashMap, HashSet};

use super::results::Report;
use crate::diagnostic::Diagnostic;

/// What has been said of each subject.
#[derive(Default)]
pub struct Claims(HashMap<String, HashSet<String>>);

impl Claims {
    pub fn add(&mut self, report: &Report) {
        let findings = report.diagnostics().map(|diagnostic| &diagnostic.finding);
        for claim in findings.filter_map(|finding| finding.only_if_disputed.as_deref()) {
            let values = self.0.entry(claim.subject.clone()).or_default();
            values.insert(claim.value.clone());
        }
    }

    pub fn has_undisputed(&self) -> bool {
        self.0.values().any(|values| values.len() == 1)
    }

    pub fn drop_undisputed(&self, report: &mut Report) {
        let stands = |diagnostic: &Diagnostic| match &diagnostic.finding.only_if_disputed {
            Some(claim) => self.0.get(&claim.subject).is_some_and(|values| values.len() > 1),
            None => true,
        };
        for file in &mut report.files {
            file.diagnostics.retain(stands);
        }
    }
}
