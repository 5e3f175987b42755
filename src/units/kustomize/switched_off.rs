//! A patch that its kustomization names only in a comment, as the kubebuilder scaffold has them.

use std::path::Path;

use super::index::{Folders, NAMES, is_called_patch};
use crate::diagnostic::{Diagnostic, Severity};

/// How many folders above a patch its kustomization is looked for.
const REACH: usize = 4;

const UNUSED: &str = "Its kustomization names this patch only in a comment; it fails once that is switched on.";

fn is_commented_out(file: &Path, folders: &dyn Folders) -> bool {
    file.ancestors().skip(1).take(REACH).any(|folder| {
        let text = NAMES.iter().find_map(|name| folders.text(&folder.join(name)));
        let text = text.unwrap_or_default();
        let comments = text.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
        let mut entries = comments.filter_map(|comment| comment.trim_start().strip_prefix('-'));
        entries.any(|entry| folder.join(entry.trim().trim_start_matches("path:").trim_start()) == file)
    })
}

/// Makes warnings of the errors in such a patch. No build may list `file`.
pub fn soften_switched_off<'d>(file: &Path, folders: &dyn Folders, all: impl Iterator<Item = &'d mut Diagnostic>) {
    let findings = all.map(|diagnostic| &mut diagnostic.finding);
    let mut errors = findings
        .filter(|finding| finding.severity == Severity::Error)
        .peekable();
    if errors.peek().is_some() && is_called_patch(file) && is_commented_out(file, folders) {
        for finding in errors {
            finding.severity = Severity::Warning;
            finding.advice.push(UNUSED.to_owned());
        }
    }
}
