//! Views with the default values in place of placeholders and holes, so that the rules for fields see an image, a
//! label or an annotation that comes from the values. No edit can be written back through them.

use std::cell::OnceCell;

use hashbrown::HashSet;
use memchr::memmem;

use super::answers::Answers;
use super::projector::{Memory, Projector};
use super::rendered::Rendered;
use super::stack::ValuesFile;
use super::subject::{Language, Subject};
use super::views::{self, Views};
use crate::diagnostic::{Diagnostic, Proposal};
use crate::rules::{FieldWord, Scope, field_words};
use crate::syntax::stand_in;
use crate::units::reviewer::Reviewer;

const ADVICE: &str = "It comes from the chart's default values, so change it there.";

/// For a chart whose default values hold something that a rule for fields looks for.
pub struct Filler {
    words: Vec<FieldWord>,
    memory: Memory,
}

impl Filler {
    pub fn new(projector: Projector) -> Option<Self> {
        let (values, store) = (projector.values?, projector.library.store);
        let defaults = ValuesFile {
            file: values.defaults?,
            keys: Vec::new(),
        };
        let text = store[defaults.file].as_str().as_bytes();
        let mut words = field_words();
        words.retain(|word| memmem::find(text, word.text.as_bytes()).is_some());
        if !words.is_empty() {
            // Most of a values file is comments, which often name what is old.
            let strings = defaults.strings_in(store);
            words.retain(|word| strings.iter().any(|string| string.contains(word.text)));
        }
        (!words.is_empty()).then(|| Self {
            words,
            memory: Memory {
                fills_values: true,
                ..Memory::default()
            },
        })
    }

    /// The same template with its values filled in, if it may print one of the words.
    pub fn fill(&self, projector: Projector, unfilled: &Subject) -> Option<Subject> {
        let projector = Projector {
            memory: &self.memory,
            ..projector
        };
        let start = &unfilled.reach.start;
        let has_word = |survey: Rendered| self.words.iter().any(|word| survey.text.contains(word.text));
        if unfilled.obstacle.is_some() || !views::survey(projector, start).rendered.is_none_or(has_word) {
            return None;
        }
        let mut all = Views::sparing();
        all.add(projector, start);
        let mut subject = Subject::unrendered(unfilled.reach.clone(), Language::Go);
        subject.views = all.views;
        Some(subject)
    }

    /// The findings about the words, but for those that are `known` from the template's own views.
    pub fn diagnostics(
        &self,
        projector: Projector,
        filled: &Subject,
        reviewer: &Reviewer,
        scope: &Scope,
        known: &[Diagnostic],
    ) -> Vec<Diagnostic> {
        let mut told: HashSet<_> = known.iter().map(Diagnostic::id).collect();
        let mut diagnostics = Vec::new();
        for document in filled.documents() {
            let Ok(tree) = stand_in::parse(filled.text_of(&document)) else {
                continue;
            };
            let answers = Answers {
                projector,
                subject: filled,
                view: &filled.views[document.view],
                transcripts: OnceCell::new(),
                start: document.span.start,
                outer: reviewer.source_map,
            };
            let reviewed = reviewer.through(&answers).document(tree, scope, Some(&answers));
            for diagnostic in reviewed.review.diagnostics {
                let is_about_a_word = self.words.iter().any(|word| *word.rule == *diagnostic.finding.rule);
                if is_about_a_word && told.insert(diagnostic.id()) {
                    diagnostics.extend(reviewer.tell(diagnostic.finding.advising(ADVICE), Proposal::none()));
                }
            }
        }
        diagnostics
    }
}
