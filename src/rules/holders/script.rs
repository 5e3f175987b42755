//! Shell scripts, systemd units and environment files.

use crate::catalog::Component;
use crate::diagnostic::Operation;
use crate::rules::args::command::{Launch, ScriptCommand, base_name, component_of_k3s_key, component_of_variable};
use crate::rules::args::gate::ECDSA_GATE;
use crate::rules::args::review::{Program, Reviewer};
use crate::rules::args::words::{self, ArgumentWord, Spelling, WordFix, unquoted};
use crate::rules::checks::Checks;
use crate::rules::context::Context;
use crate::rules::limits::Limit;
use crate::syntax::shell::{self, HereDocument};
use crate::syntax::text::{self, Edit, Span};

/// How far `sh -c` is followed.
const MAX_SHELLS: usize = 3;
const SYSTEMD_DIRECTIVES: [&str; 3] = ["ExecStart=", "ExecStartPre=", "Environment="];

/// Reviews every command of a script. Returns its here-documents, for the caller to read.
pub fn review(cx: &mut Context, text: &str, checks: &'static Checks) -> Vec<HereDocument> {
    let script = shell::split(text);
    let reader = ScriptReader {
        text,
        checks,
        shells: 0,
    };
    for command in script.commands {
        reader.command(cx, command.words);
    }
    script.here_documents
}

#[derive(Clone, Copy)]
struct ScriptReader<'t> {
    text: &'t str,
    checks: &'static Checks,
    /// How many `sh -c` deep it is.
    shells: usize,
}

/// A word read as `name=value`, with the quotes around it and around its value taken off.
struct Assignment<'t> {
    name: &'t str,
    value: Option<Span>,
}

impl<'t> ScriptReader<'t> {
    /// The words of each command in a part of the text.
    fn commands_in(self, span: &Span) -> Vec<Vec<Span>> {
        let moved = |command: shell::Command| command.words.iter().map(|word| text::shift(word, span.start)).collect();
        let script = shell::split(&self.text[span.clone()]);
        script.commands.into_iter().map(moved).collect()
    }

    /// What lies inside the quotes of a part of the text, if it has any.
    fn inside_quotes(self, span: Span) -> Span {
        match &self.text.as_bytes()[span.clone()] {
            [b'"', .., b'"'] | [b'\'', .., b'\''] => span.start + 1..span.end - 1,
            _ => span,
        }
    }

    fn assignment(self, word: &Span) -> Assignment<'t> {
        let whole = self.inside_quotes(word.clone());
        match self.text[whole.clone()].split_once('=') {
            Some((name, _)) => Assignment {
                name,
                value: Some(self.inside_quotes(whole.start + name.len() + 1..whole.end)),
            },
            None => Assignment {
                name: unquoted(&self.text[word.clone()]),
                value: None,
            },
        }
    }

    /// Makes a command's first word start after a systemd directive and its prefixes.
    fn skip_directive(self, word: &mut Span) {
        let text = &self.text[word.clone()];
        if let Some(value) = SYSTEMD_DIRECTIVES
            .iter()
            .find_map(|directive| text.strip_prefix(directive))
        {
            word.start = word.end - value.trim_start_matches(['-', '@', '+', '!']).len();
        }
    }

    fn command(self, cx: &mut Context, mut spans: Vec<Span>) {
        if let Some(first) = spans.first_mut() {
            self.skip_directive(first);
        }
        let words: Vec<&str> = spans.iter().map(|span| unquoted(&self.text[span.clone()])).collect();
        if let Some(launch) = Launch::read(&words) {
            return self.arguments(cx, Program::Component(launch.component), &spans, launch.first_argument);
        }
        let command = ScriptCommand {
            words: &words,
            spans: &spans,
        };
        if let Some(kubeadm) = command.find("kubeadm", "init") {
            let has_key_gate = words.iter().any(|word| word.contains(ECDSA_GATE));
            cx.limited(has_key_gate.then_some(Limit::NeedsFile), |cx| {
                self.arguments(cx, Program::Kubeadm, &spans, kubeadm)
            });
        }
        for check in &self.checks.command {
            check(cx, &command);
        }
        self.carried_arguments(cx, &command);
    }

    /// Reviews the arguments that a command only passes on: in a variable, in a flag of its own, or to a shell.
    fn carried_arguments(self, cx: &mut Context, command: &ScriptCommand) {
        for (index, word) in command.spans.iter().enumerate() {
            let Assignment { name, value } = self.assignment(word);
            let rest = &command.spans[index + 1..];
            let next = rest.first().map(|next| self.inside_quotes(next.clone()));
            if let Some(component) = component_of_variable(name)
                && let Some(value) = value.clone()
            {
                let is_unquoted = value == (word.start + name.len() + 1..word.end);
                // In an environment file, and in an array, the value goes on to the end of the command.
                if is_unquoted && (value.is_empty() || self.text[value.clone()].starts_with("--")) {
                    let mut spans = [&[value], rest].concat();
                    spans.retain(|span| !span.is_empty());
                    return self.arguments(cx, Program::Component(component), &spans, 0);
                }
                self.argument_string(cx, component, &value);
            } else if name == "--kubelet-extra-args" {
                if let Some(value) = value.or(next) {
                    self.argument_string(cx, Component::Kubelet, &value);
                }
            } else if let Some(component) = name.strip_prefix("--").and_then(component_of_k3s_key) {
                // Each takes the blanks before it, so that two in a row do not claim the same ones.
                let start = command.spans[..index]
                    .last()
                    .map_or(word.start, |previous| previous.end);
                if let Some(value) = value {
                    self.k3s_argument(cx, component, value, start..word.end);
                } else if let Some(value) = next {
                    self.k3s_argument(cx, component, value, start..rest[0].end);
                }
            } else if name == "-c"
                && let Some(script) = next
                && command.words[..index]
                    .last()
                    .is_some_and(|program| base_name(program).ends_with("sh"))
            {
                self.inner_script(cx, &script);
            }
        }
    }

    fn inner_script(mut self, cx: &mut Context, script: &Span) {
        self.shells += 1;
        if self.shells <= MAX_SHELLS {
            for command in self.commands_in(script) {
                self.command(cx, command);
            }
        }
    }

    fn argument_string(self, cx: &mut Context, component: Component, value: &Span) {
        let spans = self.commands_in(value).concat();
        self.arguments(cx, Program::Component(component), &spans, 0);
    }

    fn review_words(self, cx: &mut Context, program: Program, spans: &[Span], spelling: Spelling) -> Vec<WordFix> {
        let word = |span: &Span| ArgumentWord {
            text: &self.text[span.clone()],
            span: span.clone(),
            is_verbatim: true,
            node: None,
        };
        let words: Vec<ArgumentWord> = spans.iter().map(word).collect();
        let reviewer = Reviewer {
            checks: self.checks,
            tree: None,
        };
        words::review(cx, reviewer, program, &words, spelling)
    }

    /// Reviews the words from `first` on.
    fn arguments(self, cx: &mut Context, program: Program, spans: &[Span], first: usize) {
        let fixes = self.review_words(cx, program, &spans[first..], Spelling::Dashed);
        let changes = fixes.iter().map(|fix| (first + fix.index, fix.text.clone())).collect();
        for edit in shell::edits(self.text, spans, changes) {
            // One edit deletes a whole run of words.
            let mut owners = Vec::new();
            for fix in &fixes {
                if edit.span.contains(&spans[first + fix.index].start) {
                    owners.extend(&fix.owners);
                }
            }
            owners.dedup();
            cx.attach(&owners, &Operation::EditText(edit));
        }
    }

    /// `--kubelet-arg=a=b` or `--kubelet-arg a=b`. The flag goes with the argument that it carries: both are `whole`.
    fn k3s_argument(self, cx: &mut Context, component: Component, value: Span, whole: Span) {
        let program = Program::Component(component);
        for fix in self.review_words(cx, program, std::slice::from_ref(&value), Spelling::Bare) {
            let edit = match fix.text {
                Some(text) => Edit::new(value.clone(), text),
                None => Edit::new(whole.clone(), ""),
            };
            cx.attach(&fix.owners, &Operation::EditText(edit));
        }
    }
}
