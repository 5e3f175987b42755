//! Which proposals each printed edit of a tree belongs to.

use std::ops::Range;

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

impl Ownership {
    pub fn of(diagnostics: &[Diagnostic]) -> Self {
        let mut ownership = Self::default();
        for diagnostic in diagnostics {
            let mut owner: Option<Owners> = None;
            for operation in &diagnostic.proposal.operations {
                if let Operation::ChangeTree(run) = operation {
                    ownership.add(run.clone(), owner.get_or_insert_with(|| [diagnostic.id()].into()));
                }
            }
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
                several => all_owners(several.iter().map(|footprint| &self.owners[footprint.run])),
            });
        }
        owners
    }
}
