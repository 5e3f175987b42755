//! One word of shell: its quotes, escapes and expansions.

use super::parser::Parser;
use super::template;
use super::value::{Quotes, Value, c_escape, continuation};
use crate::syntax::stand_in::{EFFECT, STATEMENT, VARIABLE};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WordEnd {
    BlankOrOperator,
    /// In a string of arguments, `<` and its kin are text.
    Blank,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expanded {
    DoubleQuotes,
    HereDocument,
}

impl Parser<'_> {
    pub fn word(&mut self, end: WordEnd) -> Value {
        let mut value = Value::default();
        let start = self.at;
        while let Some(byte) = self.peek() {
            let rest = self.rest();
            match byte {
                b' ' | b'\t' | b'\r' | b'\n' => break,
                b'\\' if self.is_last_continuation() => break,
                b'\\' => self.escape(&mut value, |_| true),
                b'\'' | b'"' if end == WordEnd::Blank && !rest[1..].contains(char::from(byte)) => {
                    self.character(&mut value)
                }
                b'\'' => self.single_quotes(&mut value),
                b'"' => self.double_quotes(&mut value, 1),
                b'$' if rest.starts_with("$'") => self.c_quotes(&mut value),
                b'$' if rest.starts_with("$\"") => self.double_quotes(&mut value, 2),
                b'$' | b'`' => self.expansion(&mut value),
                b'{' if brace_list(rest) > 0 => self.unknown(&mut value, VARIABLE, brace_list(rest)),
                b'<' if blank_to_fill(rest) > 0 => self.unknown(&mut value, VARIABLE, blank_to_fill(rest)),
                b'<' | b'>' if end == WordEnd::BlankOrOperator && rest[1..].starts_with('(') => {
                    let opening = self.at;
                    self.substitution(2);
                    value.push(EFFECT, opening..self.at);
                }
                b'(' if self.at > start && self.source[..self.at].ends_with(['?', '*', '+', '@', '!']) => {
                    let opening = self.at;
                    self.balanced(b'(', b')');
                    value.push(EFFECT, opening..self.at);
                }
                b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')' if end == WordEnd::BlankOrOperator => break,
                _ if rest.starts_with(STATEMENT) => {
                    if template::ends_word(self.source, self.at) {
                        break;
                    }
                    let end = self.source.len() - rest.trim_start_matches(STATEMENT).len();
                    value.push_verbatim(self.source, self.at..end);
                    self.at = end;
                }
                _ => self.character(&mut value),
            }
        }
        value
    }

    /// Whether a continuation stands here, and the word does not go on after it.
    fn is_last_continuation(&self) -> bool {
        let rest = self.rest();
        let after = &rest[continuation(rest)..];
        let ends_word = after.is_empty() || after.starts_with([' ', '\t', '\r', '\n', STATEMENT]);
        continuation(rest) > 0 && ends_word || rest[1..].starts_with(STATEMENT)
    }

    pub fn character(&mut self, value: &mut Value) {
        let end = self.source.ceil_char_boundary(self.at + 1);
        value.push_verbatim(self.source, self.at..end);
        self.at = end;
    }

    fn unknown(&mut self, value: &mut Value, character: char, length: usize) {
        value.push(character, self.at..self.at + length);
        self.at += length;
    }

    /// Reads a backslash, which stands for itself unless it `escapes` the next character.
    fn escape(&mut self, value: &mut Value, escapes: impl Fn(char) -> bool) {
        let rest = self.rest();
        match rest[1..].chars().next() {
            _ if continuation(rest) > 0 => self.at += continuation(rest),
            Some(next) if escapes(next) => self.unknown(value, next, 1 + next.len_utf8()),
            _ => self.character(value),
        }
    }

    pub fn single_quotes(&mut self, value: &mut Value) {
        let start = self.at;
        let Some(length) = self.rest()[1..].find('\'') else {
            return self.never_closed(start);
        };
        self.at = start + 1 + length;
        value.push_verbatim(self.source, start + 1..self.at);
        self.close_quotes(value, start, 1);
    }

    fn c_quotes(&mut self, value: &mut Value) {
        let start = self.at;
        self.at += 2;
        while self.peek().is_some_and(|byte| byte != b'\'') {
            match self.rest().starts_with('\\').then(|| c_escape(self.rest())) {
                Some(Some((character, length))) => self.unknown(value, character, length),
                _ => self.character(value),
            }
        }
        self.close_quotes(value, start, 2);
    }

    pub fn double_quotes(&mut self, value: &mut Value, opening_length: usize) {
        let start = self.at;
        self.at += opening_length;
        self.expanded_text(value, Expanded::DoubleQuotes);
        self.close_quotes(value, start, opening_length);
    }

    fn close_quotes(&mut self, value: &mut Value, start: usize, opening_length: usize) {
        if self.peek().is_none() {
            return self.never_closed(start);
        }
        value.quotes.push(Quotes {
            open: start..start + opening_length,
            close: self.at..self.at + 1,
        });
        self.at += 1;
    }

    pub fn expanded_text(&mut self, value: &mut Value, place: Expanded) {
        let is_quoted = place == Expanded::DoubleQuotes;
        while let Some(byte) = self.peek() {
            match byte {
                b'"' if is_quoted => break,
                b'"' => self.character(value),
                b'\\' => self.escape(value, |next| "$`\\".contains(next) || is_quoted && next == '"'),
                b'$' | b'`' => self.expansion(value),
                _ => {
                    let is_special = |byte| matches!(byte, b'"' | b'\\' | b'$' | b'`');
                    let length = self.rest().bytes().position(is_special);
                    let end = length.map_or(self.source.len(), |length| self.at + length);
                    value.push_verbatim(self.source, self.at..end);
                    self.at = end;
                }
            }
        }
    }
}

/// The length of the `{a,b}` that `text` starts with, or 0. Its commas are the shell's.
fn brace_list(text: &str) -> usize {
    let is_plain = |c: char| c.is_alphanumeric() || "-_=.,/:".contains(c);
    let after = text[1..].trim_start_matches(is_plain);
    let length = text.len() - after.len();
    let is_list = after.starts_with('}') && text[..length].contains(',');
    if is_list { length + 1 } else { 0 }
}

/// The length of the `<address>` that `text` starts with, or 0. Manuals leave those for their readers to fill in.
pub(super) fn blank_to_fill(text: &str) -> usize {
    let name = text[1..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '-' || c == '_');
    let length = text.len() - name.len();
    let Some(after) = name.strip_prefix('>').filter(|_| length > 1) else {
        return 0;
    };
    let next = after.trim_start_matches([' ', '\t']);
    let has_no_target = next.is_empty() || next.starts_with(['-', '\\', '\r', '\n', '#', ',', ':']);
    if has_no_target { length + 1 } else { 0 }
}
