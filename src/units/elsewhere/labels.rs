//! What else counts on the labels or the selector that the old version gave a workload.

use std::path::Path;

use hashbrown::HashMap;

use super::index::OtherFiles;
use super::reach::Deployed;
use super::sets::glob_of;
use crate::diagnostic::{Applicability, Reason, Workload};
use crate::units::draft::{Draft, Fault};
use crate::units::readers::may_select;
use crate::units::source::Source;

/// No more texts of one name are compared, which would take quadratic time.
const MAX_NAMESAKES: usize = 64;

impl OtherFiles<'_> {
    /// Finds fault with the moves of a draft, and takes their workloads out of it. In a chart or a build, two texts of
    /// one name are no twins, so `is_plain` says whether to look for any.
    pub(super) fn judge_workloads(&self, draft: &mut Draft, sources: &[Source], is_plain: bool) {
        let mut moves = Vec::new();
        for diagnostic in &mut draft.diagnostics {
            for workload in std::mem::take(&mut diagnostic.proposal.workloads) {
                moves.push((diagnostic.id(), workload));
            }
        }
        let mut namesakes: HashMap<&str, Vec<&Workload>> = HashMap::new();
        for (_, workload) in moves
            .iter()
            .filter(|(_, workload)| is_plain && !workload.name.is_empty())
        {
            namesakes.entry(&workload.name).or_default().push(workload);
        }
        for (id, workload) in &moves {
            let source = &sources[id.position.file.0];
            let of_twin = namesakes
                .get(workload.name.as_str())
                .and_then(|own| self.of_twin(source, workload, own));
            let reason = of_twin.or_else(|| self.of_selections(source, workload));
            draft
                .faults
                .extend(reason.map(|reason| Fault::of_fix(id.clone(), reason)));
        }
    }

    /// `own` are those of the same name in its own file.
    fn of_twin(&self, source: &Source, workload: &Workload, own: &[&Workload]) -> Option<Reason> {
        let place = if own.iter().take(MAX_NAMESAKES).any(|twin| workload.clashes_with(twin)) {
            "this file".to_owned()
        } else {
            let beside = self.neighbours.clashing(&source.path, workload, self.read);
            self.folders
                .display(beside.or_else(|| self.applied_twin(&source.path, workload))?)
        };
        let reason = format!(
            "Another text of this {} in {place} gets another selector, and on apps/v1 neither can be applied over the \
             other: give both the same selector first.",
            workload.kind
        );
        Some(Reason::new(Applicability::Unsafe, reason))
    }

    /// A file with another selector that some script applies to the same place as the file at `path`.
    fn applied_twin(&self, path: &Path, workload: &Workload) -> Option<&Path> {
        let (deployments, own) = (self.deployments(), glob_of(path));
        let appliers = Vec::from_iter(deployments.of_path(&own).take(MAX_NAMESAKES + 1));
        // Where not all scripts are tried, any may apply both.
        let is_unknown = appliers.len() > MAX_NAMESAKES || deployments.numbers.are_too_many(&own);
        let is_applied_too = |other: &Path| {
            let goes_along = |one: &Deployed| appliers.iter().any(|applier| applier.goes_with(one));
            let glob = glob_of(other);
            other != path
                && (is_unknown || deployments.numbers.are_too_many(&glob) || deployments.of_path(&glob).any(goes_along))
        };
        if appliers.is_empty() && !is_unknown {
            return None;
        }
        self.neighbours.clashing_among(workload, self.read, &is_applied_too)
    }

    fn of_selections(&self, source: &Source, workload: &Workload) -> Option<Reason> {
        if !workload.takes_pod_labels {
            return None;
        }
        let files = self.all();
        let may_pick = |number: &usize| may_select(files[*number].text());
        let selectors = self
            .selectors
            .get_or_init(|| (0..files.len()).filter(may_pick).collect());
        let selectors = selectors.iter().map(|number| &files[*number]);
        selectors
            .filter(|file| file.may_pick_from(&source.path))
            .find_map(|file| file.readers().of_selections(workload, source.name()))
    }
}
