//! The parts of a script that decide whether others run.

use super::script::{Role, Script, Token};
use crate::syntax::text::{self, Span};

impl Script {
    /// Those of `if` and `case`, what stands before `&&` and `||`, tests anywhere, and Make's conditionals.
    pub fn conditions(&self, text: &str) -> Vec<Span> {
        let mut conditions = Vec::new();
        let mut condition_start = None;
        let mut command_start = None;
        let mut last = "";
        for token in &self.tokens {
            let span = match token {
                Token::Word(word) => self.words[*word].span.clone(),
                Token::Other(span) => span.clone(),
                Token::EndOfLine if last != "|" => {
                    command_start = None;
                    continue;
                }
                Token::EndOfLine | Token::Comment(_) => continue,
            };
            last = &text[span.clone()];
            let start = *command_start.get_or_insert(span.start);
            if matches!(token, Token::Word(_)) {
                continue;
            }
            match last {
                "if" | "elif" | "case" => condition_start = Some(span.start),
                "then" | "in" => conditions.extend(condition_start.take().map(|start| start..span.start)),
                "&&" | "||" => {
                    conditions.push(start.min(span.start)..span.start);
                    command_start = None;
                }
                ";" | "{" => command_start = None,
                _ if last.starts_with("((") => conditions.push(span),
                _ => {}
            }
        }
        for command in &self.commands {
            let (first, last) = (command.words[0], command.words[command.words.len() - 1]);
            let (first, last) = (&self.words[first], &self.words[last]);
            match first.value.text.as_str() {
                "[" | "test" if command.role == Role::Run => conditions.push(first.span.start..last.span.end),
                "[[" => conditions.push(first.span.start..last.span.end),
                _ => {}
            }
        }
        for (start, line) in text::lines(text) {
            let directive = line.trim_start().trim_start_matches("else ");
            let compares = directive.starts_with("ifeq") || directive.starts_with("ifneq");
            if compares || line.contains("$(if $(") {
                conditions.push(start..start + line.len());
            }
        }
        conditions
    }
}
