//! Filters and parses the documents of a long stream on every core, a batch ahead of the rules.

use rayon::prelude::*;

use crate::rules::Prefilter;
use crate::syntax::text::Span;
use crate::syntax::yaml::{self, ParseError, Tree};
use crate::units::document::DOCUMENTS_PER_TASK;
use crate::units::store::Text;

/// A batch ends once it holds this much text, which bounds the trees that are held at once.
const BATCH_BYTES: usize = 128 << 10;

pub struct Ahead<'t> {
    pub span: Span,
    /// Its tree, if the prefilter matches it.
    pub matched: Option<Result<Tree<'t>, ParseError>>,
}

/// Every document of a text, in order.
pub fn read_ahead<'t>(text: &'t Text, prefilter: &Prefilter) -> impl Iterator<Item = Ahead<'t>> {
    let read = move |span: Span| {
        let is_matched = prefilter.matches_document(&text.as_str()[span.clone()]);
        Ahead {
            matched: is_matched.then(|| text.open(&span)),
            span,
        }
    };
    batches(text.as_str()).flat_map(move |batch| {
        let spans = batch.into_par_iter().with_min_len(DOCUMENTS_PER_TASK);
        spans.map(read).collect::<Vec<_>>()
    })
}

fn batches(source: &str) -> impl Iterator<Item = Vec<Span>> {
    let mut spans = yaml::documents(source);
    std::iter::from_fn(move || {
        let mut batch = vec![spans.next()?];
        for span in spans.by_ref() {
            let is_full = span.end - batch[0].start >= BATCH_BYTES;
            batch.push(span);
            if is_full {
                break;
            }
        }
        Some(batch)
    })
}
