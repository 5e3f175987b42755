//! The commands of a script that edit text, and may rely on how a here-document is written.

use hashbrown::{HashMap, HashSet};

use crate::diagnostic::{Applicability, Reason};
use crate::syntax::paths::base_name;
use crate::syntax::shell::{HereDocument, Layer, Reading, Reference, WordId};
use crate::syntax::text::Span;
use crate::units::readers::{EDITORS, names, only_replaces};

const NAMES_CHANGED_TEXT: Reason = Reason::fixed(
    Applicability::Manual,
    "The here-document goes through a filter that names text which the fix would change: change both by hand.",
);
const MAY_NAME_CHANGED_TEXT: Reason = Reason::fixed(
    Applicability::Unsafe,
    "The script may edit this text later, with a filter that names text which the fix changes.",
);
const MAY_COUNT_ON_LAYOUT: Reason = Reason::fixed(
    Applicability::Unsafe,
    "The here-document goes through a filter that may count on its lines or its fields.",
);

/// Outside a here-document's own pipeline, these most likely read something else.
const READERS: [&str; 5] = ["grep", "head", "tail", "cut", "tr"];
const CLIENTS: [&str; 3] = ["kubectl", "oc", "kubeadm"];

#[derive(Default)]
struct Pipeline {
    /// The names in its filters' arguments.
    names: HashSet<String>,
    /// A filter does more than replace text wherever it stands.
    is_intricate: bool,
    /// It hands its text to a cluster, so nothing edits it later.
    is_consumed: bool,
    is_kept: bool,
}

/// A pipeline, by the first word of its layer and its number there.
type PipelineId = (WordId, usize);

#[derive(Default)]
pub(super) struct Filters {
    pipelines: HashMap<PipelineId, Pipeline>,
    /// The names in all commands and expansions that could edit a file or a variable.
    names: HashSet<String>,
    /// Where their arguments stand.
    pub spans_in_file: Vec<Span>,
}

impl Filters {
    pub fn of(reading: &Reading) -> Self {
        let mut filters = Self::default();
        for layer in reading.layers() {
            for command in &layer.script.commands {
                let pipeline = filters.pipelines.entry((layer.id(0), command.pipeline)).or_default();
                let values: Vec<&str> = command.words.iter().map(|word| layer.value(*word)).collect();
                let mut programs = values.iter().map(|value| base_name(value));
                let is_client = |name: &str| CLIENTS.contains(&name);
                let Some(at) = programs
                    .clone()
                    .position(|name| is_client(name) || EDITORS.contains(&name))
                else {
                    pipeline.is_kept |= programs.any(|name| name == "tee");
                    continue;
                };
                let name = programs.nth(at).unwrap_or_default();
                if is_client(name) {
                    pipeline.is_consumed |= !values.iter().any(|value| value.starts_with("--dry-run"));
                    continue;
                }
                let arguments = &values[at + 1..];
                let named = || arguments.iter().flat_map(|value| names(value)).map(str::to_owned);
                pipeline.names.extend(named());
                pipeline.is_intricate |= !name.ends_with("sed") || !arguments.iter().all(|value| only_replaces(value));
                if !READERS.contains(&name) {
                    filters.names.extend(named());
                }
                if name.ends_with("sed") || name == "grep" {
                    let words = command.words[at..].iter();
                    filters
                        .spans_in_file
                        .extend(words.map(|word| reading.word_in_file(layer.id(*word))));
                }
            }
        }
        let references = Reference::all_in(reading.source()).map(|(_, reference)| reference);
        for reference in references.filter(|reference| reference.operation.starts_with(['/', '#', '%'])) {
            filters.names.extend(names(reference.operation).map(str::to_owned));
        }
        filters
    }

    /// What speaks against giving a here-document a new text.
    pub fn objection(&self, layer: &Layer, here: &HereDocument, old: &str, new: &str) -> Option<Reason> {
        let unknown = Pipeline::default();
        let pipeline = self.pipelines.get(&(layer.id(0), here.pipeline?)).unwrap_or(&unknown);
        let changed = changed_names(old, new);
        let is_named_by = |names: &HashSet<String>| changed.iter().any(|name| names.contains(*name));
        if is_named_by(&pipeline.names) {
            Some(NAMES_CHANGED_TEXT)
        } else if pipeline.is_intricate {
            Some(MAY_COUNT_ON_LAYOUT)
        } else {
            let may_be_edited_later = !pipeline.is_consumed || pipeline.is_kept;
            (may_be_edited_later && is_named_by(&self.names)).then_some(MAY_NAME_CHANGED_TEXT)
        }
    }
}

/// The names that stand more or less often in the new text. A placeholder is replaced in each of its copies.
fn changed_names<'t>(old: &'t str, new: &'t str) -> Vec<&'t str> {
    let mut counts: HashMap<&str, [usize; 2]> = HashMap::new();
    for (side, text) in [old, new].into_iter().enumerate() {
        for name in names(text) {
            counts.entry(name).or_default()[side] += 1;
        }
    }
    let is_changed = |name: &str, [before, after]: [usize; 2]| {
        let is_placeholder = !name.contains(char::is_lowercase) || name.starts_with('_');
        before != after && !(is_placeholder && before > 0 && after > before)
    };
    let changed = counts.into_iter().filter(|(name, count)| is_changed(name, *count));
    changed.map(|(name, _)| name).collect()
}
