//! Arguments written as words, `--a=b` or `--a b`, in a list or on a command line.

use super::argument::{Argument, ArgumentChange, ArgumentFix};
use super::entries::{joined, rewritten};
use super::gate::GATES_FLAG;
use super::review::{Program, Reviewer};
use crate::catalog::Catalog;
use crate::rules::context::{Accepted, Context};
use crate::syntax::text::Span;
use crate::syntax::yaml::Id;

/// A word as it is written, quotes included.
pub struct ArgumentWord<'w> {
    pub text: &'w str,
    pub span: Span,
    /// Whether `text` stands at `span` byte for byte.
    pub is_verbatim: bool,
    /// `None` in a script.
    pub node: Option<Id>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// `--a=b` or `--a b`.
    Dashed,
    /// `a=b`, as k3s takes them: each word is one flag.
    Bare,
}

pub struct WordFix {
    pub index: usize,
    /// `None` if the word goes.
    pub text: Option<String>,
    pub owners: Vec<Accepted>,
}

pub fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\''])
        .trim_start_matches("\\\"")
        .trim_end_matches('\\')
}

/// Where an argument stands among the words.
struct ArgumentLayout<'w> {
    name_word: usize,
    /// The same word, or the next.
    value_word: usize,
    written_name: &'w str,
    /// The value's place in its word.
    value_span: Option<Span>,
}

pub fn review(
    cx: &mut Context,
    reviewer: Reviewer,
    program: Program,
    words: &[ArgumentWord],
    spelling: Spelling,
) -> Vec<WordFix> {
    let mut arguments = Vec::new();
    let mut layouts = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let text = unquoted(word.text);
        if spelling == Spelling::Dashed && !text.starts_with("--") {
            continue;
        }
        let (name, value) = match text.split_once('=') {
            Some((name, value)) => (name, Some(unquoted(value))),
            None => (text, None),
        };
        let mut argument = Argument::new(name, value, word.span.clone(), word.node);
        let mut value_word = index;
        if value.is_none()
            && spelling == Spelling::Dashed
            && let Some(next) = words.get(index + 1).map(|next| unquoted(next.text))
            && !next.starts_with("--")
            && takes_value(cx.catalog, reviewer, program, &argument.name)
        {
            argument.value = Some(next.to_owned());
            value_word += 1;
        }
        let holder = &words[value_word];
        let value_span = argument
            .value
            .as_deref()
            .and_then(|value| last_span_of(value, holder.text));
        if holder.is_verbatim
            && let Some(span) = &value_span
        {
            argument.value_start = Some(holder.span.start + span.start);
        }
        arguments.push(argument);
        layouts.push(ArgumentLayout {
            name_word: index,
            value_word,
            written_name: name.trim_start_matches('-'),
            value_span,
        });
    }
    reviewer.arguments(cx, program, &mut arguments);
    let mut fixes = Vec::new();
    for (argument, layout) in arguments.into_iter().zip(layouts) {
        if let Some(fix) = argument.fix {
            fixes.extend(layout.word_fixes(words, &fix));
        }
    }
    fixes
}

/// Of the flags that were removed, the passes say; of the others, the rules that read their values.
fn takes_value(catalog: &Catalog, reviewer: Reviewer, program: Program, name: &str) -> bool {
    if name == GATES_FLAG || reviewer.checks.of_flag(name).next().is_some() {
        return true;
    }
    match program {
        Program::Component(component) => catalog
            .flag_removal(component, name)
            .is_some_and(|flag| !flag.entry.boolean),
        Program::Kubeadm => false,
    }
}

fn last_span_of(part: &str, text: &str) -> Option<Span> {
    let start = text.rfind(part)?;
    Some(start..start + part.len())
}

impl ArgumentLayout<'_> {
    fn word_fixes(&self, words: &[ArgumentWord], fix: &ArgumentFix) -> Vec<WordFix> {
        let word_fix = |index: usize, text: Option<String>| WordFix {
            index,
            text,
            owners: fix.owners.clone(),
        };
        match (&fix.change, &self.value_span) {
            (ArgumentChange::Remove, _) => (self.name_word..=self.value_word)
                .map(|index| word_fix(index, None))
                .collect(),
            (ArgumentChange::Rename(new), _) => {
                let text = words[self.name_word].text.replacen(self.written_name, new, 1);
                vec![word_fix(self.name_word, Some(text))]
            }
            (ArgumentChange::Entries(new), Some(span)) => {
                let word = words[self.value_word].text;
                let value = rewritten(&word[span.clone()], new);
                let text = joined(&joined(&word[..span.start], &value), &word[span.end..]);
                vec![word_fix(self.value_word, Some(text))]
            }
            (ArgumentChange::Entries(_), None) => Vec::new(),
        }
    }
}
