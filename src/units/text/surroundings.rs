//! What the rest of a script says against its edits: who else reads what they change, and under which condition.

use hashbrown::HashSet;

use crate::rules::{self, Limit};
use crate::syntax::shell::{Grammar, Layer, Reading};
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
        faults.extend(under_version_tests(reading, layer, &edits));
    }
    for (layer, text) in written {
        let span = reading.span_in_file(layer, &text.span);
        faults.extend(edits.judge(&span, |change| text.fault(&readers, change)));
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

fn under_version_tests(reading: &Reading, layer: &Layer, edits: &Edits) -> Vec<Fault> {
    let mut bodies: Vec<Span> = Vec::new();
    let mut branches = layer.script.branches(&layer.text);
    branches.sort_by_key(|branch| branch.condition.start);
    // The variables that are set under such a test, and so stand for it.
    let mut verdicts = HashSet::new();
    let mut read_up_to = 0;
    for branch in branches {
        let condition = &layer.text[branch.condition];
        let is_test =
            rules::is_version_test(condition) || readers::names(condition).any(|name| verdicts.contains(name));
        if !is_test || branch.body.end <= read_up_to.max(branch.body.start) {
            continue;
        }
        read_up_to = branch.body.end;
        let words = || layer.text[branch.body.clone()].split([' ', '\t', '\r', '\n', ';']);
        let settings = words().filter_map(|word| word.split_once('='));
        let is_verdict =
            |value: &str| ["true", "yes", "1", "false", "no", "0"].contains(&value.trim_matches(['"', '\'']));
        verdicts.extend(settings.filter(|(_, value)| is_verdict(value)).map(|(name, _)| name));
        // After an early return, the rest of the function is the other branch.
        let returns = words().any(|word| word == "return");
        bodies.push(branch.body.start..if returns { branch.end_of_group } else { branch.body.end });
    }
    bodies.sort_by_key(|body| body.start);
    bodies.dedup_by(|inner, outer| inner.end <= outer.end);
    let mut faults = Vec::new();
    for body in bodies {
        // The body of a here-document follows the line that opens it.
        let opened = layer
            .script
            .here_documents
            .partition_point(|here| here.opening.start < body.end);
        let last = layer.script.here_documents[..opened].last();
        let end = last.map_or(body.end, |here| here.body.end.max(body.end));
        let inside = edits.within(&reading.span_in_file(layer, &(body.start..end)));
        if !inside.is_empty() {
            let owners = all_owners(inside.iter().map(|owned| &owned.owners));
            faults.push(Fault::of_all(&owners, Limit::VersionTest.reason()));
        }
    }
    faults
}
