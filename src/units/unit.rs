//! What the solver needs of anything that changes as one.

use super::draft::{Draft, Fault};
use super::edited::Edited;
use super::store::Store;
use crate::diagnostic::Objections;

/// A plain file, a text inside another, a chart, a kustomize tree or a release record, parsed.
pub trait Unit {
    /// What the unit knows against proposals before any is made.
    fn objections(&self) -> Objections {
        Objections::default()
    }

    /// Gives each document to the rules, and turns the proposals that are accepted into edits.
    fn propose(&self, objections: &Objections) -> Draft;

    /// Reads the edited files anew, and compares them with what the draft meant. The draft's YAML documents
    /// are proved for every unit, so this is for whatever else the edits must keep.
    fn prove(&self, _draft: &Draft, _edited: &Edited) -> Vec<Fault> {
        Vec::new()
    }
}

/// Makes a unit of some texts: first those that were read, then those that each round of fixes leaves.
pub trait OpenUnit {
    fn open<'u>(&'u self, store: &'u Store) -> Box<dyn Unit + 'u>;
}
