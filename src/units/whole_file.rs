//! The reviewer of a file's own text.

use super::embedded::read_embedded;
use super::profile::{Environment, Goal, Profile};
use super::reviewer::Reviewer;
use super::store::Store;
use crate::diagnostic::{FileId, Objections, Policy};
use crate::rules::SourceMap;
use crate::syntax::text::Span;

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
    mut environment: Environment<'r>,
    profile: &'r Profile,
    store: &'r Store,
    file: FileId,
    objections: &'r Objections,
) -> Reviewer<'r> {
    // Only the edits show whether a fix reaches a silenced line.
    if !store[file].suppressions().lines().is_empty() {
        environment.goal = Goal::NewTexts;
    }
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
