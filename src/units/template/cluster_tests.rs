//! The findings about a template's tests of the cluster.

use super::objects::{self, Object};
use super::projector::old_version_in;
use super::suffix::Relapse;
use super::value::names_api_version;
use super::writes::DroppedArm;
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

/// Tells of the object in an arm that the cluster rules out. `is_printed` says whether another arm or template stands
/// in for a kind.
pub fn tell_of_dropped(arm: &DroppedArm, is_printed: impl Fn(&str) -> bool, reviewer: &Reviewer, draft: &mut Draft) {
    let catalog = reviewer.target().catalog;
    let tested = arm.tested.iter().find_map(|text| old_version_in(catalog, text));
    if tested.is_none() && old_version_in(catalog, &arm.outline).is_none() {
        return;
    }
    for Object { of_type, .. } in objects::in_text(&arm.outline) {
        // A version that an action prints is taken for the one that the test asks about.
        let api = tested
            .filter(|_| !names_api_version(&of_type.api))
            .unwrap_or(&of_type.api);
        if let Some(route) = Route::find(reviewer.target(), api, &of_type.kind)
            && route.is_error()
            && route.has_successor()
            && !is_printed(&route.to_kind)
        {
            let finding = chart_guards::dropped_object(Site::text(arm.site..arm.site), &route);
            return draft.diagnostics.extend(reviewer.tell(finding, Proposal::none()));
        }
    }
}
