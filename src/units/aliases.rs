//! Keeps a fix under an anchor from changing what the anchor's aliases stand for.

use super::draft::{Fault, UNWRITABLE, accepted};
use super::reviewed::Reviewed;
use crate::diagnostic::Applicability;
use crate::syntax::yaml::{Id, Tree};

/// Runs the rules on a document. Where its aliases matter, they also run on a copy without any, and both must end as
/// the same data. If they do not, the aliases are written out: the merged ones, or else the disturbed, or else all.
pub fn review<'t>(tree: Tree<'t>, run_rules: impl Fn(Tree<'t>) -> Reviewed<'t>) -> Reviewed<'t> {
    if !tree.has_aliases() {
        return run_rules(tree);
    }
    let original = tree.clone();
    let as_written = run_rules(tree);
    let disturbed = if as_written.tree.is_changed() {
        as_written.tree.disturbed_aliases()
    } else {
        Vec::new()
    };
    if disturbed.is_empty() && !may_be_blocked_by_an_alias(&as_written) {
        return as_written;
    }

    let without = |aliases: &[Id]| {
        let mut copy = original.clone();
        (!aliases.is_empty() && copy.inline(aliases)).then(|| run_rules(copy))
    };
    let data = |reviewed: &Reviewed| reviewed.tree.data(reviewed.tree.root());
    let without_any = without(&original.aliases());
    let Some(expected) = without_any.as_ref().and_then(data) else {
        // They cannot be written out, so only a fix that leaves them alone will do.
        return if disturbed.is_empty() {
            as_written
        } else {
            refused(as_written)
        };
    };
    let is_sound =
        |reviewed: &Reviewed| data(reviewed).as_ref() == Some(&expected) && reviewed.tree.keeps_its_anchors();
    if is_sound(&as_written) {
        return as_written;
    }
    without(&original.merged_aliases())
        .filter(is_sound)
        .or_else(|| without(&disturbed).filter(is_sound))
        .or_else(|| without_any.filter(is_sound))
        .unwrap_or_else(|| refused(as_written))
}

fn may_be_blocked_by_an_alias(reviewed: &Reviewed) -> bool {
    let mut diagnostics = reviewed.review.diagnostics.iter();
    diagnostics.any(|diagnostic| diagnostic.proposal.applicability() == Applicability::Manual)
}

fn refused(mut reviewed: Reviewed) -> Reviewed {
    let suspects = accepted(&reviewed.review.diagnostics);
    reviewed.faults.push(Fault::of_one(&suspects, UNWRITABLE));
    reviewed
}
