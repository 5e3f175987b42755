//! Evaluates the scalars of a view with each values file, for the checks that a move makes of their text.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashSet;

use super::choices::NewGuards;
use super::projector::{Memory, Projector};
use super::rendered::Rendered;
use super::stack::Mount;
use super::subject::Subject;
use super::transcript::{Transcript, printers};
use super::views::{self, View};
use crate::syntax::text::Span;

/// How many files beside the defaults a view is evaluated with.
const MAX_FILES: usize = 64;

/// One for the defaults, and one for each other file that sets something which the template reads.
pub fn transcripts(projector: Projector, subject: &Subject, view: &View) -> Vec<Transcript> {
    let transcribe = |overlay: Option<&Mount>| {
        let memory = Memory {
            fills_values: true,
            transcript: Some(Transcript::default()),
            ..Memory::default()
        };
        let projector = Projector {
            overlay,
            memory: &memory,
            ..projector
        };
        views::with_choices(projector, &subject.reach.start, view, NewGuards::default());
        memory.transcript
    };
    let others = mounts_that_are_read(projector, subject).into_iter().map(Some);
    [None].into_iter().chain(others).filter_map(transcribe).collect()
}

fn mounts_that_are_read<'p>(projector: Projector<'p, '_>, subject: &Subject) -> Vec<&'p Mount> {
    let Some(values) = projector.values else {
        return Vec::new();
    };
    let mut mounts: Vec<&Mount> = values.mounts.iter().collect();
    mounts.retain(|mount| Some(mount.file) != values.defaults);
    if mounts.is_empty() {
        return mounts;
    }
    let paths: BTreeSet<&Vec<String>> = subject.trace(projector).reads.iter().map(|read| &read.path).collect();
    let is_read = |mount: &&Mount| {
        let mut places = paths.iter().filter_map(|path| mount.place(path));
        places.any(|place| place.values_in(projector.library.store).is_some())
    };
    mounts.into_iter().filter(is_read).take(MAX_FILES).collect()
}

/// For each file and each document that is printed with it, all the texts of the scalars at `spans`.
pub fn of_scalars(transcripts: &[Transcript], view: &Rendered, mut spans: Vec<Span>) -> Vec<Vec<String>> {
    let mut seen = HashSet::new();
    spans.retain(|span| seen.insert(printers(view, span)));
    let mut all = Vec::new();
    for transcript in transcripts {
        let mut documents: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for (document, texts) in spans.iter().flat_map(|span| transcript.of_span(view, span)) {
            let read = texts.iter().map(|text| unquoted(text).to_owned());
            documents.entry(document).or_default().extend(read);
        }
        all.extend(documents.into_values());
    }
    all
}

/// What YAML reads, as far as a name can need it.
fn unquoted(text: &str) -> &str {
    let text = text.split(" #").next().unwrap_or(text).trim();
    let inside = |quote: char| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}
