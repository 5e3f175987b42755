//! What follows from a view that is not valid YAML.

use super::projector::Projector;
use super::subject::{Subject, ViewText};
use crate::diagnostic::{Applicability, Reason};
use crate::syntax::yaml::ParseError;
use crate::units::draft::{Draft, Fault, Owners};
use crate::units::reviewer::Reviewer;

const BRANCH_UNREAD: Reason = Reason::fixed(
    Applicability::Manual,
    "One of the template's branches does not give valid YAML, so the fix cannot be proved.",
);

/// A document that the rules have seen.
pub struct Seen {
    /// Where in the template its kind is written. Every view of that object passes there.
    pub kind_site: usize,
    /// Its fields change on the way to a later version.
    pub has_rewrites: bool,
    pub accepted: Owners,
}

/// One that they could not see, though it has a trigger.
pub struct Unread {
    pub document: ViewText,
    pub error: ParseError,
}

/// Such a view is news only if no other view shows that object. If one does, a move that can change fields cannot
/// be proved.
pub fn tell(
    projector: Projector,
    subject: &Subject,
    reviewer: &Reviewer,
    unread: &[Unread],
    seen: &[Seen],
    draft: &mut Draft,
) {
    let mut is_told = false;
    for Unread { document, error } in unread {
        let (rendered, text) = (&subject.views[document.view].rendered, subject.text_of(document));
        let is_same_object = |seen: &&Seen| rendered.passes_site(&document.span, seen.kind_site);
        let other_views: Vec<&Seen> = seen.iter().filter(is_same_object).collect();
        let moving = other_views.iter().filter(|seen| !seen.accepted.is_empty());
        let unproved = moving.clone().filter(|seen| seen.has_rewrites);
        draft
            .faults
            .extend(unproved.map(|seen| Fault::of_all(&seen.accepted, BRANCH_UNREAD)));
        let names_old_version = projector.old_version_in(text).is_some();
        // A view that is fixed stops speaking for one that has a trigger of its own.
        let is_spoken_for = !other_views.is_empty() && (moving.count() == 0 || names_old_version);
        if !is_spoken_for && !is_told {
            let site = rendered.site(document.span.start + error.offset);
            let cause = match subject.views.len() {
                1 => error.message.clone(),
                _ => format!("with some of its branches taken, {}", error.message),
            };
            let diagnostic = reviewer.not_analysed(text, site, &cause);
            is_told = diagnostic.is_some();
            draft.diagnostics.extend(diagnostic);
        }
    }
}
