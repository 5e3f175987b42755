//! The findings about a template's tests of the cluster.

use hashbrown::HashSet;

use super::subject::Subject;
use super::suffix::Relapse;
use super::writes::{WrittenObject, values_at_margin};
use crate::diagnostic::{Position, Proposal, Site};
use crate::rules::chart_guards;
use crate::rules::convert::Route;
use crate::syntax::text::Edit;
use crate::units::draft::{Draft, OwnedEdit};
use crate::units::reviewer::Reviewer;

const NO_BOUND: &str = "Test `.Capabilities.KubeVersion.Version`, not `Minor`, and add `-0` to each bound.";

pub fn propose_for_relapse(relapse: &Relapse, reviewer: &Reviewer, draft: &mut Draft) {
    let consequence = format!(
        "a test fails and this prints {}, which the target has removed",
        relapse.api
    );
    let site = Site::text(relapse.site..relapse.site);
    let finding = chart_guards::on_managed_clusters(reviewer.target().settings, site, &consequence);
    let proposal = if relapse.lower_bounds.is_empty() {
        Proposal::safe().manual_because(NO_BOUND)
    } else {
        Proposal::safe().remarking("The fix adds `-0` to the bound of `semverCompare`.")
    };
    let Some(diagnostic) = reviewer.tell(finding, proposal) else {
        return;
    };
    if diagnostic.is_accepted() {
        draft
            .edits
            .extend(relapse.lower_bounds.iter().map(|&Position { file, offset }| OwnedEdit {
                file,
                edit: Edit::new(offset..offset, "-0"),
                owners: [diagnostic.id()].into(),
            }));
    }
    draft.diagnostics.push(diagnostic);
}

/// The kinds that some templates print on the target.
pub fn kinds_printed(subjects: &[Subject]) -> HashSet<&str> {
    let views = subjects
        .iter()
        .flat_map(|subject| &subject.views)
        .map(|view| &view.rendered.text);
    let surveys = subjects.iter().filter_map(|subject| subject.survey.as_ref());
    surveys
        .chain(views)
        .flat_map(|text| values_at_margin(text, "kind"))
        .collect()
}

/// `is_printed` says whether another arm or template stands in for a kind.
pub fn tell_of_dropped(
    object: &WrittenObject,
    is_printed: impl Fn(&str) -> bool,
    reviewer: &Reviewer,
    draft: &mut Draft,
) {
    let route = Route::find(reviewer.target(), &object.api, &object.kind);
    if let Some(route) = route.filter(|route| route.is_error() && route.has_successor() && !is_printed(&route.to_kind))
    {
        let finding = chart_guards::dropped_object(Site::text(object.site..object.site), &route);
        draft.diagnostics.extend(reviewer.tell(finding, Proposal::none()));
    }
}
