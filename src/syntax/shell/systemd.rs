//! Units and environment files, by the rules of systemd.syntax(7), systemd.service(5) and systemd.exec(5).

use super::expansion::name_length;
use super::script::{Command, Role, Script, Token, Word};
use super::template;
use super::value::{Quotes, Value, blanks, c_escape, continuation, line_break};
use crate::syntax::stand_in::{STATEMENT, VARIABLE};
use crate::syntax::text;

/// What a command's program can be prefixed with.
const PREFIXES: [char; 6] = ['-', '@', ':', '+', '!', '|'];

/// A line of the form `Name = value`.
pub(super) struct Setting<'s> {
    pub name: &'s str,
    /// Where its value starts in the line.
    pub value_start: usize,
}

impl<'s> Setting<'s> {
    pub fn at_start(line: &'s str) -> Option<Self> {
        let (name, rest) = line.split_at(name_length(line));
        let value = rest[blanks(rest)..].strip_prefix('=').filter(|_| !name.is_empty())?;
        Some(Self {
            name,
            value_start: line.len() - value.len() + blanks(value),
        })
    }

    /// What its words are in a unit, if they are read.
    pub fn role(&self) -> Option<Role> {
        let is_command = ["ExecStart", "ExecStop", "ExecReload", "ExecCondition"]
            .iter()
            .any(|start| self.name.starts_with(start));
        match self.name {
            "Environment" => Some(Role::Assignments),
            _ => is_command.then_some(Role::Run),
        }
    }
}

pub(super) fn split_unit(source: &str) -> Script {
    let mut reader = Reader::new(source);
    while reader.skip_to_setting() {
        let setting = Setting::at_start(reader.rest());
        match setting.and_then(|setting| Some((setting.role()?, setting.value_start))) {
            Some((role, value_start)) => {
                reader.take(value_start);
                reader.words(role);
            }
            // Flags that a missing backslash has cut off.
            None if reader.rest().starts_with("--") => reader.words(Role::Run),
            None => reader.other_setting(),
        }
        reader.script.tokens.push(Token::EndOfLine);
    }
    reader.script
}

/// Each assignment is one word. Any other line is ignored, as systemd ignores it.
pub(super) fn split_environment(source: &str) -> Script {
    let mut reader = Reader::new(source);
    while reader.skip_to_setting() {
        match Setting::at_start(reader.rest()) {
            Some(setting) => reader.variable(&setting),
            None => reader.take(text::line_end(source, reader.at) - reader.at),
        }
    }
    reader.script
}

struct Reader<'s> {
    source: &'s str,
    at: usize,
    script: Script,
}

impl<'s> Reader<'s> {
    fn new(source: &'s str) -> Self {
        Self {
            source,
            at: 0,
            script: Script::default(),
        }
    }

    fn rest(&self) -> &'s str {
        &self.source[self.at..]
    }

    fn is_at_line_end(&self) -> bool {
        self.rest().is_empty() || line_break(self.rest()) > 0
    }

    fn take(&mut self, length: usize) {
        self.script.tokens.push(Token::Other(self.at..self.at + length));
        self.at += length;
    }

    fn push(&mut self, value: &mut Value, character: char, length: usize) {
        value.push(character, self.at..self.at + length);
        self.at += length;
    }

    /// Takes one character, and the ordinary ones after it.
    fn character(&mut self, value: &mut Value) {
        let mut end = self.source.ceil_char_boundary(self.at + 1);
        let is_ordinary = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'/' | b'_' | b'=');
        if self.source.as_bytes().get(self.at).is_some_and(is_ordinary) {
            end += self.source.as_bytes()[end..]
                .iter()
                .take_while(|byte| is_ordinary(byte))
                .count();
        }
        value.push_verbatim(self.source, self.at..end);
        self.at = end;
    }

    /// Passes a comment that has its line to itself, or a template's statements. Returns whether one stood here.
    fn skip_aside(&mut self) -> bool {
        let start = self.at + blanks(self.rest());
        let starts_line = self.at == 0 || self.source[..self.at].ends_with('\n');
        if starts_line && self.source[start..].starts_with(['#', ';']) {
            let end = text::line_end(self.source, start);
            self.script.tokens.push(Token::Comment(start..end));
            self.at = text::next_line(self.source, end);
            return true;
        }
        let length = template::statements(self.source, start);
        if length > 0 {
            self.at = start + length;
        }
        length > 0
    }

    /// Returns whether there is one.
    fn skip_to_setting(&mut self) -> bool {
        while self.at < self.source.len() {
            if self.skip_aside() {
                continue;
            }
            self.at += blanks(self.rest());
            if !self.is_at_line_end() {
                return true;
            }
            self.at += line_break(self.rest());
        }
        false
    }

    fn other_setting(&mut self) {
        loop {
            let line = &self.source[self.at..text::line_end(self.source, self.at)];
            self.take(line.len());
            let backslashes = line.len() - line.trim_end_matches('\\').len();
            if backslashes.is_multiple_of(2) {
                return;
            }
            self.at += line_break(self.rest());
            while self.skip_aside() {}
        }
    }

    /// Where the blanks and continuations that start here end. They end before a line that is a comment.
    fn end_of_blanks(&self) -> usize {
        let mut at = self.at;
        loop {
            at += blanks(&self.source[at..]);
            let rest = &self.source[at..];
            if rest.strip_prefix('\\').is_some_and(|next| next.starts_with(STATEMENT)) {
                return at + 1;
            }
            if continuation(rest) == 0 {
                return at;
            }
            at += continuation(rest);
            if self.source[at..]
                .trim_start_matches([' ', '\t'])
                .starts_with(['#', ';'])
            {
                return at;
            }
        }
    }

    fn words(&mut self, role: Role) {
        let new_command = || Command {
            role: role.clone(),
            ..Command::default()
        };
        let mut command = new_command();
        loop {
            while self.skip_aside() {}
            let gap = self.at;
            self.at = self.end_of_blanks();
            if self.skip_aside() {
                continue;
            }
            if self.is_at_line_end() {
                if self.rest().is_empty() || !template::goes_on(self.source, self.at) {
                    break;
                }
                self.at += line_break(self.rest());
                continue;
            }
            let rest = self.rest();
            if role == Role::Run && rest.starts_with(';') && rest[1..].starts_with(char::is_whitespace) {
                self.take(1);
                self.script.add_command(std::mem::replace(&mut command, new_command()));
            } else if role == Role::Run
                && command.words.is_empty()
                && rest.starts_with(PREFIXES)
                && !rest.starts_with("--")
            {
                self.take(1);
            } else {
                self.word(gap, &mut command);
            }
        }
        self.script.add_command(command);
    }

    fn word(&mut self, gap: usize, command: &mut Command) {
        let start = self.at;
        let is_command = command.role == Role::Run;
        let mut value = Value::default();
        // Where the quote that is open stands.
        let mut quote: Option<usize> = None;
        while !self.is_at_line_end() {
            let rest = self.rest();
            let ends_word = rest.starts_with([' ', '\t'])
                || continuation(rest) > 0
                || rest.strip_prefix('\\').is_some_and(|next| next.starts_with(STATEMENT))
                || rest.starts_with(STATEMENT)
                    && !value.text.ends_with(STATEMENT)
                    && template::ends_word(self.source, self.at);
            match (quote, rest.as_bytes()) {
                (None, _) if ends_word && self.at > start => break,
                (None, [b'"' | b'\'', ..]) => {
                    quote = Some(self.at);
                    self.at += 1;
                }
                (Some(open), [byte, ..]) if *byte == self.source.as_bytes()[open] => {
                    value.quotes.push(Quotes {
                        open: open..open + 1,
                        close: self.at..self.at + 1,
                    });
                    quote = None;
                    self.at += 1;
                }
                (Some(_), _) if continuation(rest) > 0 => {
                    self.push(&mut value, ' ', continuation(rest));
                    self.skip_lines_in_quotes(&mut value);
                }
                (_, [b'\\', b's', ..]) => self.push(&mut value, ' ', 2),
                (_, [b'\\', ..]) => match c_escape(rest) {
                    Some((character, length)) => self.push(&mut value, character, length),
                    None => self.character(&mut value),
                },
                (_, [b'%', b'%', ..]) => self.push(&mut value, '%', 2),
                (_, [b'%', specifier, ..]) if specifier.is_ascii_alphabetic() => self.push(&mut value, VARIABLE, 2),
                (_, [b'$', b'$', ..]) if is_command => self.push(&mut value, '$', 2),
                (_, [b'$', ..]) if is_command && variable(rest) > 0 => self.push(&mut value, VARIABLE, variable(rest)),
                _ => self.character(&mut value),
            }
        }
        if let Some(open) = quote {
            self.script.unclosed.push(open..self.at);
            command.is_garbled = true;
        }
        let word = Word {
            room: gap..self.end_of_blanks(),
            // Quotes stay as an empty word if a shell fills them in before systemd reads them.
            is_split: !self.source[start..self.at].contains("${") && value.quotes.is_empty(),
            ..Word::alone(start..self.at, value)
        };
        command.words.push(self.script.add_word(word));
    }

    /// A comment is dropped even there, and a line of statements prints nothing.
    fn skip_lines_in_quotes(&mut self, value: &mut Value) {
        loop {
            let start = self.at + blanks(self.rest());
            let statements = template::statements(self.source, start);
            if statements > 0 {
                self.at = start;
                self.push(value, STATEMENT, statements);
            } else if !self.source[..self.at].ends_with('\n') || !self.skip_aside() {
                return;
            }
        }
    }

    /// Quotes only count at the start of a value, or after others. Blanks at its end are dropped.
    fn variable(&mut self, setting: &Setting) {
        let start = self.at;
        let mut value = Value::default();
        value.push_verbatim(self.source, start..start + setting.name.len());
        value.push('=', start + setting.name.len()..start + setting.value_start);
        self.at += setting.value_start;
        let mut command = Command {
            role: Role::Assignments,
            ..Command::default()
        };
        while self.rest().starts_with(['"', '\'']) {
            command.is_garbled |= !self.quoted_value(&mut value);
            self.at += blanks(self.rest());
        }
        while !self.is_at_line_end() {
            let rest = self.rest();
            let after_blanks = &rest[blanks(rest)..];
            match rest.strip_prefix('\\').and_then(|escaped| escaped.chars().next()) {
                _ if continuation(rest) > 0 => {
                    self.at += continuation(rest);
                    let statements = template::statements(self.source, self.at);
                    if statements > 0 {
                        self.push(&mut value, STATEMENT, statements);
                    }
                }
                Some(escaped) => self.push(&mut value, escaped, 1 + escaped.len_utf8()),
                None if after_blanks.is_empty() || line_break(after_blanks) > 0 => self.at += blanks(rest),
                None if blanks(rest) > 0 => {
                    value.push_verbatim(self.source, self.at..self.at + blanks(rest));
                    self.at += blanks(rest);
                }
                None => self.character(&mut value),
            }
        }
        let word = self.script.add_word(Word::alone(start..self.at, value));
        command.words.push(word);
        self.script.add_command(command);
    }

    /// Returns whether it is closed.
    fn quoted_value(&mut self, value: &mut Value) -> bool {
        let open = self.at..self.at + 1;
        let quote = &self.source[open.clone()];
        self.at += 1;
        while !self.rest().starts_with(quote) {
            let rest = self.rest();
            match rest.as_bytes() {
                [] => {
                    self.script.unclosed.push(open.start..self.at);
                    return false;
                }
                _ if quote == "'" => self.character(value),
                _ if continuation(rest) > 0 => self.at += continuation(rest),
                [b'\\', escaped @ (b'"' | b'\\' | b'`' | b'$'), ..] => self.push(value, char::from(*escaped), 2),
                _ => self.character(value),
            }
        }
        let close = self.at..self.at + 1;
        value.quotes.push(Quotes { open, close });
        self.at += 1;
        true
    }
}

/// The length of the `$NAME` or `${NAME}` that `text` starts with, or 0.
fn variable(text: &str) -> usize {
    match text[1..].strip_prefix('{') {
        Some(name) if name_length(name) > 0 && name[name_length(name)..].starts_with('}') => name_length(name) + 3,
        _ if name_length(&text[1..]) > 0 => name_length(&text[1..]) + 1,
        _ => 0,
    }
}
