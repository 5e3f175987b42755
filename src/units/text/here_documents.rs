//! The YAML that a script holds: in here-documents, which are read, and in quotes, which are not.

use hashbrown::HashSet;

use super::filters::Filters;
use super::versions;
use crate::catalog::versions_in;
use crate::diagnostic::{Applicability, FileId, Reason};
use crate::rules::{self, Scope, SourceMap};
use crate::syntax::dedented::Dedented;
use crate::syntax::shell::{self, HereDocument, Layer, Reading};
use crate::syntax::text::{self, Edit, Span};
use crate::units::draft::{Draft, Fault, OwnedEdit, UNWRITABLE, all_owners};
use crate::units::reviewer::Reviewer;

const REPEATS_EFFECT: Reason = Reason::fixed(
    Applicability::Manual,
    "The fix would copy or drop an expansion that runs a command, or that gives another value each time.",
);
const QUOTED_MANIFEST: &str = "the manifest is not in a file or a here-document of its own";

/// A here-document's text, without the indentation that all of its lines have.
struct Body<'b> {
    outer: &'b dyn SourceMap,
    start: usize,
    dedented: &'b Dedented<'b>,
}

impl SourceMap for Body<'_> {
    fn span_in_file(&self, span: &Span) -> Span {
        self.outer
            .span_in_file(&text::shift(&self.dedented.source_of(span), self.start))
    }

    fn text_in_file(&self, text: String) -> String {
        self.outer.text_in_file(text)
    }
}

pub(super) fn propose(reviewer: &Reviewer, file: FileId, reading: &Reading, scope: &Scope, draft: &mut Draft) {
    let filters = Filters::of(reading);
    let mut read: Vec<Span> = filters.spans_in_file.clone();
    for layer in reading.layers() {
        read.extend(
            layer
                .script
                .comments()
                .map(|comment| reading.span_in_file(layer, comment)),
        );
        let documents = layer.script.here_documents.iter();
        for here in documents.filter(|here| reading.holds_yaml(layer, here)) {
            let span = reading.span_in_file(layer, &here.body);
            let old = &reading.source()[span.clone()];
            let dedented = Dedented::new(old);
            let source_map = Body {
                outer: reviewer.source_map,
                start: span.start,
                dedented: &dedented,
            };
            let scope = rules::here_document_scope(scope, &layer.text[here.opening.clone()]);
            let inner = reviewer.embedded(&dedented.text, &source_map, &scope);
            let edits: Vec<Edit> = inner
                .edits
                .iter()
                .map(|owned| dedented.edit_of_source(&owned.edit))
                .collect();
            if inner.edited.is_some() {
                let owners = all_owners(inner.edits.iter().map(|owned| &owned.owners));
                let new =
                    text::apply(old, &edits).filter(|new| Some(&*Dedented::new(new).text) == inner.edited.as_deref());
                let objection = match new {
                    Some(new) => {
                        objection(layer, here, old, &new).or_else(|| filters.objection(layer, here, old, &new))
                    }
                    None => Some(UNWRITABLE),
                };
                draft
                    .faults
                    .extend(objection.map(|reason| Fault::of_one(&owners, reason)));
            }
            for (OwnedEdit { owners, .. }, edit) in inner.edits.into_iter().zip(edits) {
                let edit = edit.shifted(span.start);
                draft.edits.push(OwnedEdit { file, edit, owners });
            }
            draft.diagnostics.extend(inner.diagnostics);
            draft.notes.absorb(inner.notes);
            draft.faults.extend(inner.faults);
            draft.ties.extend(inner.ties);
            read.push(span);
        }
    }
    quoted_manifests(reviewer, reading.source(), read, draft);
}

/// What speaks against the new text, given that the shell reads it first.
fn objection(layer: &Layer, here: &HereDocument, old: &str, new: &str) -> Option<Reason> {
    let is_in_a_word = layer.depth > 1;
    if is_in_a_word
        && ['"', '\'', '\\']
            .iter()
            .any(|mark| old.matches(*mark).count() != new.matches(*mark).count())
    {
        return Some(UNWRITABLE);
    }
    if !here.is_expanded && !is_in_a_word {
        return None;
    }
    let (before, after) = (shell::expansions(old), shell::expansions(new));
    let with_effect = |expansion: &&shell::Expansion| expansion.has_effect;
    if !before.iter().filter(with_effect).eq(after.iter().filter(with_effect)) {
        return Some(REPEATS_EFFECT);
    }
    let known: HashSet<_> = before.iter().collect();
    (!after.iter().all(|expansion| known.contains(expansion))).then_some(UNWRITABLE)
}

/// Tells of each version of a manifest that is built with `echo` or `printf`, or written in another language.
fn quoted_manifests(reviewer: &Reviewer, script: &str, mut read: Vec<Span>, draft: &mut Draft) {
    read.sort_by_key(|span| span.start);
    let mut read = read.into_iter().peekable();
    let mut told = HashSet::new();
    for mention in versions_in(script) {
        while read.next_if(|span| span.end <= mention.offset).is_some() {}
        let key = script[..mention.offset].trim_end_matches(['"', '\'', '\\', ':', '=', ' ']);
        let is_of_manifest = key.ends_with("apiVersion") || key.ends_with("api_version");
        let is_old = reviewer.target().catalog.old_version(mention.api).next().is_some();
        let is_read = read.peek().is_some_and(|span| span.contains(&mention.offset));
        if is_of_manifest && is_old && !is_read && told.insert(mention.api) {
            let named = versions::with_kinds(reviewer.target(), mention.api, script);
            draft
                .diagnostics
                .extend(named.and_then(|named| reviewer.not_analysed(&named, mention.offset, QUOTED_MANIFEST)));
        }
    }
}
