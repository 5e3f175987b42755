//! The findings about a template's tests of the cluster.

use super::objects::{self, Object};
use super::projector::Projector;
use super::signs::DroppedArm;
use super::suffix::Relapse;
use super::views::Start;
use crate::diagnostic::{Position, Proposal, Site};
use crate::rules::chart_guards;
use crate::rules::convert::Route;
use crate::syntax::text::Edit;
use crate::units::draft::{Draft, OwnedEdit};
use crate::units::reviewer::Reviewer;

const NO_BOUND: &str = "Test `.Capabilities.KubeVersion.Version`, not `Minor`, and add `-0` to each bound.";

/// Comes after the moves, since one may take the whole test away.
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
        for &Position { file, offset } in &relapse.lower_bounds {
            let deletes =
                |own: &OwnedEdit| own.file == file && own.edit.span.start < offset && offset < own.edit.span.end;
            if !draft.edits.iter().any(deletes) {
                draft.edits.push(OwnedEdit {
                    file,
                    edit: Edit::new(offset..offset, "-0"),
                    owners: [diagnostic.id()].into(),
                });
            }
        }
    }
    draft.diagnostics.push(diagnostic);
}

/// Tells of the object in an arm that the cluster rules out. `is_printed` says whether another arm or template stands
/// in for a kind.
pub fn tell_of_dropped(
    arm: &DroppedArm,
    projector: Projector,
    start: &Start,
    is_printed: impl Fn(&str) -> bool,
    reviewer: &Reviewer,
    draft: &mut Draft,
) {
    let tested = arm.tested.iter().find_map(|text| projector.old_version_in(text));
    let source = &projector.library.source(start.root.file)[arm.inside.clone()];
    // Few arms are worth rendering.
    if !source.contains("kind") || tested.is_none() && projector.old_version_in(source).is_none() {
        return;
    }
    for Object { of_type, .. } in objects::dropped_with(arm, projector, start) {
        // An action may print another version on the target than the one that the test asks about.
        let api = tested
            .filter(|_| projector.old_version_in(&of_type.api).is_none())
            .unwrap_or(&of_type.api);
        if let Some(route) = Route::find(reviewer.target(), api, &of_type.kind)
            && route.is_error()
            && route.has_successor()
            && !is_printed(&route.to_kind)
        {
            let finding = chart_guards::dropped_object(Site::text(arm.head.start..arm.head.start), &route);
            return draft.diagnostics.extend(reviewer.tell(finding, Proposal::none()));
        }
    }
}
