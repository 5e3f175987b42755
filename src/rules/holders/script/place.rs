//! The words of a command, and what is known of the text that it stands in.

use crate::rules::limits::Limit;
use crate::syntax::shell::{Reading, WordId};

/// Whether the commands of a text are run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Run {
    Surely,
    Perhaps,
    /// It is printed, so only the variables that it sets are of interest.
    Never,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub run: Run,
    pub limit: Option<Limit>,
}

impl Place {
    pub fn limited(self, limit: impl Into<Option<Limit>>) -> Self {
        Self {
            limit: self.limit.max(limit.into()),
            ..self
        }
    }

    pub fn at_best(self, run: Run) -> Self {
        Self {
            run: self.run.max(run),
            ..self
        }
    }
}

/// The words of a command, each by its place and by its text.
#[derive(Clone, Copy)]
pub struct Line<'l> {
    pub ids: &'l [WordId],
    pub words: &'l [&'l str],
    /// A variable holds them, so more may join them.
    pub is_held: bool,
}

impl Line<'_> {
    pub fn from(self, start: usize) -> Self {
        Self {
            ids: &self.ids[start..],
            words: &self.words[start..],
            ..self
        }
    }

    pub fn until(self, end: usize) -> Self {
        Self {
            ids: &self.ids[..end],
            words: &self.words[..end],
            ..self
        }
    }
}

/// In HCL and JSON, what follows a string's last quote is no part of it.
pub fn limit_of_string(reading: &Reading, word: WordId) -> Option<Limit> {
    let written = &reading.source()[reading.word_in_file(word)];
    let string = written.trim_end_matches([',', ']', '}']);
    (string.len() < written.len() && string.ends_with(['"', '\''])).then_some(Limit::Garbled)
}
