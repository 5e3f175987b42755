//! Which proposals each printed edit of a tree belongs to.

use std::ops::Range;

use hashbrown::HashMap;

use super::draft::{Owners, all_owners};
use crate::diagnostic::{Diagnostic, Operation};
use crate::syntax::text::Span;
use crate::syntax::yaml::{Mark, Tree};

/// The runs of a tree's journal, each with the proposals that own it.
#[derive(Default)]
pub struct Ownership {
    runs: Vec<Range<Mark>>,
    owners: Vec<Owners>,
}

/// Part of the text that a run concerns.
struct Footprint {
    span: Span,
    run: usize,
}

struct Claim<'d> {
    run: &'d Range<Mark>,
    diagnostic: &'d Diagnostic,
}

impl Ownership {
    pub fn of(diagnostics: &[Diagnostic]) -> Self {
        let mut claims = Vec::new();
        for diagnostic in diagnostics {
            for operation in &diagnostic.proposal.operations {
                if let Operation::ChangeTree(run) = operation {
                    claims.push(Claim { run, diagnostic });
                }
            }
        }
        claims.sort_by_key(|claim| (claim.run.start, claim.run.end));
        // All the fixes inside one string claim one run, and its edits share one list of them.
        let mut ownership = Self::default();
        for same_run in claims.chunk_by(|a, b| a.run == b.run) {
            let owners = same_run.iter().map(|claim| claim.diagnostic.id()).collect();
            ownership.add(same_run[0].run.clone(), &owners);
        }
        ownership
    }

    pub fn add(&mut self, run: Range<Mark>, owners: &Owners) {
        if !run.is_empty() {
            self.runs.push(run);
            self.owners.push(owners.clone());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn everyone(&self) -> Owners {
        match &self.owners[..] {
            [only] => only.clone(),
            owners => all_owners(owners),
        }
    }

    /// The owners of edits at these spans, which are in order. An edit that no change lies near, such as the
    /// indentation of a line that moved, is everyone's.
    pub fn of_edits<'s>(&self, tree: &Tree, spans: impl Iterator<Item = &'s Span>) -> Vec<Owners> {
        let everyone = self.everyone();
        if self.owners.iter().all(|owners| owners.len() == everyone.len()) {
            return spans.map(|_| everyone.clone()).collect();
        }
        let mut footprints = Vec::new();
        for (run, spans) in tree.footprints(&self.runs).into_iter().enumerate() {
            footprints.extend(spans.into_iter().map(|span| Footprint { span, run }));
        }
        footprints.sort_by_key(|footprint| footprint.span.start);
        let mut ahead = footprints.iter().peekable();
        let mut near: Vec<&Footprint> = Vec::new();
        let mut shared: HashMap<Vec<usize>, Owners> = HashMap::new();
        let mut owners = Vec::new();
        for span in spans {
            near.extend(std::iter::from_fn(|| {
                ahead.next_if(|footprint| footprint.span.start <= span.end)
            }));
            near.retain(|footprint| span.start <= footprint.span.end);
            near.sort_by_key(|footprint| footprint.run);
            owners.push(match &near[..] {
                [] => everyone.clone(),
                [only] => self.owners[only.run].clone(),
                several => shared
                    .entry(several.iter().map(|footprint| footprint.run).collect())
                    .or_insert_with_key(|runs| all_owners(runs.iter().map(|run| &self.owners[*run])))
                    .clone(),
            });
        }
        owners
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::diagnostic::{Decision, FileId, Finding, Proposal, Site};

    #[test]
    fn the_edits_of_one_string_share_one_list_of_owners() {
        let mut tree = Tree::parse("a: one two").unwrap();
        let start = tree.mark();
        tree.set_text(tree.get(tree.root(), "a").unwrap(), "1 2");
        let mut proposal = Proposal::safe();
        proposal.operations.push(Operation::ChangeTree(start..tree.mark()));
        let spans = [3..6, 7..10];
        let diagnostics = spans.clone().map(|span| Diagnostic {
            file: FileId::ONLY,
            finding: Finding::error("test/word", Site::text(span), "It is a word."),
            proposal: proposal.clone(),
            decision: Decision::Accepted,
        });
        let owners = Ownership::of(&diagnostics).of_edits(&tree, spans.iter());
        assert_eq!(owners[0].len(), 2);
        assert!(Rc::ptr_eq(&owners[0], &owners[1]));
    }
}
