//! A shell script, a systemd unit or an environment file, with its here-documents.

use crate::diagnostic::{FileId, Operation};
use crate::rules::{self, Scope};
use crate::syntax::action;
use crate::syntax::shell;
use crate::syntax::text::Span;
use crate::units::draft::{Draft, Fault, OwnedEdit, UNWRITABLE, all_owners};
use crate::units::reviewer::{Part, Reviewer};

pub(super) fn propose(reviewer: &Reviewer, file: FileId, script: &str, scope: &Scope, draft: &mut Draft) {
    let mut cx = reviewer.context(scope.clone());
    let here_documents = rules::check_script(&mut cx, script);
    for diagnostic in cx.review.diagnostics {
        for operation in &diagnostic.proposal.operations {
            if let Operation::EditText(edit) = operation {
                let owners = [diagnostic.id()].into();
                draft.edits.push(OwnedEdit {
                    file,
                    edit: edit.clone(),
                    owners,
                });
            }
        }
        draft.diagnostics.push(diagnostic);
    }
    draft.notes.absorb(cx.review.notes);
    let mut outside = 0;
    for here in here_documents {
        quoted_manifests(reviewer, script, outside..here.body.start, draft);
        outside = here.body.end;
        let source_map = Part {
            outer: reviewer.source_map,
            start: here.body.start,
        };
        let scope = rules::here_document_scope(scope, &script[here.opening]);
        let inner = reviewer.embedded(&script[here.body.clone()], &source_map, &scope);
        for OwnedEdit { edit, owners, .. } in inner.edits {
            draft.edits.push(OwnedEdit {
                file,
                edit: edit.shifted(here.body.start),
                owners,
            });
        }
        draft.diagnostics.extend(inner.diagnostics);
        draft.notes.absorb(inner.notes);
        draft.faults.extend(inner.faults);
        draft.ties.extend(inner.ties);
    }
    quoted_manifests(reviewer, script, outside..script.len(), draft);
}

/// Manifests that a script builds in quotes, with `echo` or `printf`, cannot be read.
fn quoted_manifests(reviewer: &Reviewer, script: &str, commands: Span, draft: &mut Draft) {
    let source_map = Part {
        outer: reviewer.source_map,
        start: commands.start,
    };
    let commands = &script[commands];
    if let Some(offset) = rules::not_analysed::quoted_manifest(reviewer.target(), commands) {
        draft.diagnostics.extend(reviewer.through(&source_map).not_analysed(
            commands,
            offset,
            rules::not_analysed::QUOTED_MANIFEST,
        ));
    }
}

/// What deleting or respelling arguments must leave as it was.
#[derive(PartialEq, Eq)]
struct Outline<'s> {
    commands: usize,
    here_documents: usize,
    redirections: Vec<&'s str>,
    ends_open: bool,
    /// The actions of a template that do more than print.
    statements: Vec<&'s str>,
}

fn outline(script: &str) -> Outline<'_> {
    let split = shell::split(script);
    let mut statements = Vec::new();
    for word in split.commands.iter().flat_map(|command| &command.words) {
        let word = &script[word.clone()];
        statements.extend(
            action::all(word)
                .filter(|action| !action.only_prints)
                .map(|action| &word[action.span]),
        );
    }
    Outline {
        commands: split.commands.len(),
        here_documents: split.here_documents.len(),
        redirections: split
            .redirections
            .iter()
            .map(|span| script[span.clone()].trim_end())
            .collect(),
        ends_open: split.ends_open,
        statements,
    }
}

/// Splits the edited script again.
pub(super) fn prove(file: FileId, before: &str, after: &str, draft: &Draft) -> Vec<Fault> {
    if outline(before) == outline(after) {
        return Vec::new();
    }
    let edits = draft.edits.iter().filter(|edit| edit.file == file);
    vec![Fault::of_one(&all_owners(edits.map(|edit| &edit.owners)), UNWRITABLE)]
}
