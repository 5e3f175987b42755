//! What the rest of a script says against its edits: who else reads what they change, and under which condition.

use crate::rules::Limit;
use crate::syntax::shell::{Grammar, Reading};
use crate::syntax::text::{self, Edit, Span};
use crate::units::draft::{Fault, OwnedEdit, all_owners};
use crate::units::readers::{self, Change, Commands, Readers};

/// The edits of one script, in order.
struct Edits<'e> {
    source: &'e str,
    all: Vec<&'e OwnedEdit>,
}

impl Edits<'_> {
    fn within(&self, span: &Span) -> &[&OwnedEdit] {
        let first = self.all.partition_point(|owned| owned.edit.span.start < span.start);
        let length = self.all[first..].partition_point(|owned| owned.edit.span.end <= span.end);
        &self.all[first..first + length]
    }

    /// Asks `judge` about what the edits make of a span, if anything.
    fn judge(&self, span: &Span, judge: impl FnOnce(Change) -> Option<Fault>) -> Option<Fault> {
        let inside = self.within(span);
        if inside.is_empty() {
            return None;
        }
        let moved = |OwnedEdit { edit, .. }: &&OwnedEdit| {
            Edit::new(edit.span.start - span.start..edit.span.end - span.start, &edit.text)
        };
        let old = &self.source[span.clone()];
        judge(Change {
            old,
            new: &text::apply(old, &inside.iter().map(moved).collect::<Vec<_>>())?,
            owners: &all_owners(inside.iter().map(|owned| &owned.owners)),
        })
    }
}

pub(super) fn faults(reading: &Reading, edits: &[OwnedEdit]) -> Vec<Fault> {
    let mut all: Vec<&OwnedEdit> = edits.iter().collect();
    if all.is_empty() {
        return Vec::new();
    }
    all.sort_by_key(|owned| (owned.edit.span.start, owned.edit.span.end));
    let source = reading.source();
    let edits = Edits { source, all };
    let mut faults = Vec::new();
    let mut readers = Readers::default();
    let mut written = Vec::new();
    let mut manifests = Vec::new();
    for layer in reading.layers() {
        let here_documents = layer.script.here_documents.iter();
        let yaml = here_documents.filter(|here| reading.holds_yaml(layer, here));
        manifests.extend(yaml.map(|here| reading.span_in_file(layer, &here.body)));
        if ![Grammar::Shell, Grammar::Unit].contains(&layer.grammar) {
            continue;
        }
        let texts = readers.add_commands(Commands {
            text: &layer.text,
            script: &layer.script,
            may_be_prose: layer.depth > 1,
        });
        written.extend(texts.into_iter().map(|text| (layer, text)));
    }
    if readers.tests_version {
        let owners = all_owners(edits.all.iter().map(|owned| &owned.owners));
        faults.push(Fault::of_all(&owners, Limit::VersionTest.reason()));
    }
    for (layer, text) in written {
        let span = reading.span_in_file(layer, &text.span);
        faults.extend(edits.judge(&span, |change| {
            text.fault(&readers, change)
                .or_else(|| text.fault_of_replacements(&readers, change))
        }));
    }
    // A manifest is judged whole, since a fix moves its fields about.
    manifests.sort_by_key(|span| span.start);
    let is_in_manifest = |span: &Span| {
        let next = manifests.partition_point(|manifest| manifest.start <= span.start);
        manifests[..next]
            .last()
            .is_some_and(|manifest| span.end <= manifest.end)
    };
    let of_words = edits.all.iter().map(|owned| &owned.edit.span);
    let of_words = of_words.filter(|span| !is_in_manifest(span));
    for span in of_words
        .map(|span| readers::whole_terms(source, span))
        .chain(manifests.iter().cloned())
    {
        faults.extend(edits.judge(&span, |change| readers.of_terms(change)));
    }
    faults
}
