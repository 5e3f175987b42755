//! A default that a fix writes out would, with the next apply, undo what a script has patched into the live object.

use super::file::OtherFile;
use super::index::OtherFiles;
use super::programs::judge_parts;
use crate::diagnostic::{Applicability, Reason};
use crate::units::draft::Fault;
use crate::units::readers::{Change, Edits, LivePatch, may_patch};
use crate::units::source::Source;

impl OtherFiles<'_> {
    /// Those that may be for an object in `text`, which is that of `source`.
    pub(super) fn live_patches(&self, source: &Source, text: &str) -> Vec<(&OtherFile, &LivePatch)> {
        let files = self.all();
        let may_have_one = |number: &usize| may_patch(files[*number].text());
        let patchers = self
            .patchers
            .get_or_init(|| (0..files.len()).filter(may_have_one).collect());
        let near = patchers
            .iter()
            .map(|number| &files[*number])
            .filter(|file| file.may_pick_from(&source.path));
        let all = near.flat_map(|file| file.readers().live_patches.iter().map(move |patch| (file, patch)));
        all.filter(|(_, patch)| patch.may_be_for(text)).collect()
    }
}

pub(super) fn faults(patches: &[(&OtherFile, &LivePatch)], source: &Source, text: &str, edits: &Edits) -> Vec<Fault> {
    if patches.is_empty() {
        return Vec::new();
    }
    judge_parts(source, text, edits, |change: Change| {
        patches.iter().find_map(|(file, patch)| {
            let reason = format!(
                "{} may patch `{}` in the live object, which the fixed file would override: set it in the file instead.",
                file.name,
                patch.field_pinned_by(change)?
            );
            Some(Fault::of_all(change.owners, Reason::new(Applicability::Unsafe, reason)))
        })
    })
}
