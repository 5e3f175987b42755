//! A manifest, a configuration or a script inside a string or a here-document.

use super::document::prove_documents;
use super::draft::{Draft, Fault};
use super::edited::Edited;
use super::profile::{Environment, Printing, Profile};
use super::reviewer::{EmbeddedDraft, Reviewer};
use super::store::{Store, Text};
use super::text::{Syntax, TextModel};
use super::unit::Unit;
use crate::diagnostic::{FileId, Objections, Policy};
use crate::rules::{Scope, SourceMap};
use crate::syntax::text::Span;

struct Embedded<'e> {
    /// Its findings are the outer file's.
    reviewer: Reviewer<'e>,
    scope: &'e Scope,
    store: &'e Store,
    model: TextModel<'e>,
}

impl Unit for Embedded<'_> {
    fn propose(&self, objections: &Objections) -> Draft {
        let mut reviewer: Reviewer = self.reviewer;
        reviewer.policy.objections = objections;
        let mut draft = Draft::default();
        self.model.propose(&reviewer, &mut self.scope.clone(), &mut draft);
        draft
    }

    fn prove(&self, draft: &Draft, edited: &Edited) -> Vec<Fault> {
        let mut faults = prove_documents(self.store, draft, edited);
        faults.extend(self.model.prove(draft, edited));
        faults
    }
}

/// Makes one attempt. Its faults go up with the outer unit's, and the solver tries again from the top.
fn read_embedded(outer: Reviewer, text: &str, scope: &Scope) -> EmbeddedDraft {
    let store = Store::new(vec![Text::new(text.to_owned())]);
    let mut reviewer: Reviewer = outer;
    // The edited text goes back into a scalar, which may not be able to hold it.
    reviewer.environment.printing = Printing::Always;
    // A comment in it can speak for one of its documents, which the file around it does not have.
    let own_comments = store[FileId::ONLY]
        .suppressions()
        .placed(|span| outer.source_map.span_in_file(span));
    if !own_comments.is_empty() {
        reviewer.policy.suppressions = &own_comments;
        reviewer.policy.outer = Some(&outer.policy);
    }
    let model = TextModel::new(
        reviewer.environment,
        reviewer.profile,
        &store,
        FileId::ONLY,
        Syntax::guess(text),
    );
    let unit = Embedded {
        reviewer,
        scope,
        store: &store,
        model,
    };
    let mut draft = unit.propose(outer.policy.objections);
    let mut edited_text = None;
    if draft.faults.is_empty() && !draft.edits.is_empty() {
        match Edited::new(&store, &draft.edits) {
            Ok(edited) => {
                draft.faults = unit.prove(&draft, &edited);
                edited_text = Some(edited.store[FileId::ONLY].as_str().to_owned());
            }
            Err(faults) => draft.faults = faults,
        }
    }
    EmbeddedDraft {
        diagnostics: draft.diagnostics,
        notes: draft.notes,
        faults: draft.faults,
        ties: draft.ties,
        edits: draft.edits,
        edited: edited_text,
    }
}

/// A file's own text.
struct WholeFile;

impl SourceMap for WholeFile {
    fn span_in_file(&self, span: &Span) -> Span {
        span.clone()
    }

    fn text_in_file(&self, text: String) -> String {
        text
    }
}

/// The reviewer of a file's own text, which reads what is embedded in it as a unit of its own.
pub fn file_reviewer<'r>(
    environment: Environment<'r>,
    profile: &'r Profile,
    store: &'r Store,
    file: FileId,
    objections: &'r Objections,
) -> Reviewer<'r> {
    Reviewer {
        environment,
        profile,
        policy: Policy {
            file,
            settings: &profile.settings,
            suppressions: store[file].suppressions(),
            objections,
            outer: None,
        },
        source_map: &WholeFile,
        depth: 0,
        read_embedded,
    }
}
