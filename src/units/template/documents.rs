//! Splits a view into its documents.

use crate::syntax::text::Span;
use crate::syntax::yaml;

const MARKER: &str = "---";

/// Helm also ends a document at a `---` with no blank after it, which a trim marker often leaves. Such a marker is
/// part of neither document.
pub fn as_helm_does(text: &str) -> Vec<Span> {
    let mut documents = Vec::new();
    for span in yaml::documents(text) {
        let mut start = span.start;
        for found in memchr::memmem::find_iter(text[span.clone()].as_bytes(), MARKER) {
            let marker = span.start + found;
            let starts_line = marker == 0 || text[..marker].ends_with('\n');
            if starts_line && text[marker + MARKER.len()..].starts_with(|next: char| !next.is_whitespace()) {
                documents.push(start..marker);
                start = marker + MARKER.len();
            }
        }
        documents.push(start..span.end);
    }
    documents.retain(|span| !span.is_empty());
    documents
}
