//! A template can include another by its path and take the text apart, so what that one prints must stay as it is.

use hashbrown::HashSet;

use super::attempt::ChartAttempt;
use crate::diagnostic::{Diagnostic, FileId};
use crate::units::draft::Owners;
use crate::units::source::Source;

const INCLUDED: &str =
    "Another template includes this file by its path and reads what it prints, so it must be changed by hand.";

pub fn hold_their_fixes(attempt: &mut ChartAttempt, sources: &[Source]) {
    if !attempt.draft.diagnostics.iter().any(Diagnostic::is_accepted) {
        return;
    }
    let paths = attempt.templates.included_paths();
    if paths.is_empty() {
        return;
    }
    // Every path ends in the empty one, which stands for a name that is computed.
    let is_included = |file: FileId| paths.iter().any(|path| sources[file.0].path.ends_with(path));
    let files: HashSet<FileId> = attempt
        .templates
        .readers(is_included)
        .map(|reader| reader.file)
        .collect();
    let diagnostics = attempt.draft.diagnostics.iter();
    let held = diagnostics.filter(|diagnostic| diagnostic.is_accepted() && files.contains(&diagnostic.file));
    let owners: Owners = held.map(Diagnostic::id).collect();
    if !owners.is_empty() {
        attempt.refuse(&owners, INCLUDED.to_owned());
    }
}
