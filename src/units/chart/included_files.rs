//! A template can include another by its path and take its text apart or hash it, so a change to it is noticed.

use hashbrown::HashSet;

use super::attempt::ChartAttempt;
use crate::diagnostic::{Applicability, Diagnostic, FileId, Reason};
use crate::units::draft::{Fault, accepted};
use crate::units::source::Source;
use crate::units::template::{CHECKSUM_CHANGES, ValueUse};

const INCLUDED: Reason = Reason::fixed(
    Applicability::Manual,
    "Another template includes this file by its path and reads what it prints, so it must be changed by hand.",
);

pub fn hold_their_fixes(attempt: &mut ChartAttempt, sources: &[Source], uses: &[ValueUse]) {
    if !attempt.draft.diagnostics.iter().any(Diagnostic::is_accepted) {
        return;
    }
    let included = attempt.templates.included_paths();
    for (paths, reason) in [(included.read, INCLUDED), (included.hashed, CHECKSUM_CHANGES)] {
        // Every path ends in the empty one, which stands for a name that is computed.
        let is_included = |file: FileId| paths.iter().any(|path| sources[file.0].path.ends_with(path));
        let mut files: HashSet<FileId> = attempt.templates.printed_by(is_included).collect();
        // Where the object has moved before, the fix stands in the values that it prints.
        let unowned = uses.iter().filter(|own| own.owner.is_none() && is_included(own.caller));
        let stacks = unowned.map(|own| (&attempt.tree.chart_of(own.caller).values, &own.path));
        let places = stacks.flat_map(|(stack, path)| stack.places_that_are_set(attempt.store, path));
        files.extend(places.map(|place| place.file));
        let diagnostics = attempt.draft.diagnostics.iter();
        let owners = accepted(diagnostics.filter(|diagnostic| files.contains(&diagnostic.file)));
        if !owners.is_empty() {
            attempt.draft.faults.push(Fault::of_all(&owners, reason));
        }
    }
}
