//! A unit whose edits are also put to the other files that read its own.

use std::collections::BTreeMap;

use super::index::OtherFiles;
use super::{live, programs};
use crate::diagnostic::{FileId, Objections};
use crate::units::draft::{Blame, Draft, Fault, OwnedEdit};
use crate::units::edited::Edited;
use crate::units::readers::Edits;
use crate::units::source::Source;
use crate::units::store::Store;
use crate::units::unit::{OpenUnit, Unit};

pub struct WatchedFiles<'w> {
    pub files: &'w dyn OpenUnit,
    pub sources: &'w [Source],
    pub others: &'w OtherFiles<'w>,
    /// They are neither a chart nor a kustomize tree.
    pub is_plain: bool,
}

impl OpenUnit for WatchedFiles<'_> {
    fn open<'u>(&'u self, store: &'u Store) -> Box<dyn Unit + 'u> {
        Box::new(WatchedUnit {
            unit: self.files.open(store),
            store,
            sources: self.sources,
            others: self.others,
            is_plain: self.is_plain,
        })
    }
}

struct WatchedUnit<'u> {
    unit: Box<dyn Unit + 'u>,
    store: &'u Store,
    sources: &'u [Source],
    others: &'u OtherFiles<'u>,
    is_plain: bool,
}

impl Unit for WatchedUnit<'_> {
    fn objections(&self) -> Objections {
        self.unit.objections()
    }

    fn propose(&self, objections: &Objections) -> Draft {
        let mut draft = self.unit.propose(objections);
        self.others.judge_workloads(&mut draft, self.sources, self.is_plain);
        self.others.judge_releases(&mut draft, self.sources, self.is_plain);
        self.others.judge_gates(&mut draft, self.sources);
        self.others.judge_pods(&mut draft, self.sources, self.is_plain);
        self.others.judge_feeds(&mut draft, self.sources);
        draft
    }

    fn prove(&self, draft: &Draft, edited: &Edited) -> Vec<Fault> {
        let mut by_file: BTreeMap<FileId, Vec<&OwnedEdit>> = BTreeMap::new();
        for edit in &draft.edits {
            by_file.entry(edit.file).or_default().push(edit);
        }
        let mut faults = self.unit.prove(draft, edited);
        for (file, edits) in by_file {
            faults.extend(self.faults_of_readers(file, edits));
        }
        faults
    }
}

impl WatchedUnit<'_> {
    fn faults_of_readers(&self, file: FileId, edits: Vec<&OwnedEdit>) -> Vec<Fault> {
        let (others, source, text) = (self.others, &self.sources[file.0], &self.store[file]);
        let watches = others.watches(source, text);
        let text = text.as_str();
        let edits = Edits::new(text, edits);
        let mut faults = programs::faults(&others.programs_naming(&source.path), source, text, &edits);
        faults.extend(watches.iter().flat_map(|watch| watch.faults(&edits, others)));
        faults.extend(live::faults(&others.live_patches(source, text), source, text, &edits));
        if others.may_be_edited(text) {
            let mut more = others.faults_of_editors(source, text, &edits);
            // A reader that is known to have this file says it better.
            let is_told = |one: &Fault| {
                faults
                    .iter()
                    .any(|known| known.blame == Blame::All && known.suspects == one.suspects)
            };
            more.retain(|one| !is_told(one));
            faults.extend(more);
        }
        faults
    }
}
