//! The expression inside an action.

use std::borrow::Cow;
use std::cell::RefCell;

use super::lex::string_end;
use crate::syntax::text::Span;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr<'s> {
    String {
        text: Cow<'s, str>,
        /// Where the text starts, if it stands in the source as it is.
        offset: Option<usize>,
    },
    /// A number, `true`, `false` or `nil`.
    Constant(&'s str),
    Dot,
    Variable(&'s str),
    /// Fields of something, as written after it: `.Values.image`.
    Fields(Box<Expr<'s>>, &'s str),
    /// A function, with a piped value as its last argument.
    Call(&'s str, Vec<Expr<'s>>),
    /// A method, such as `.Capabilities.APIVersions.Has`.
    Method(Box<Expr<'s>>, Vec<Expr<'s>>),
}

impl Expr<'_> {
    /// The name of the template that it includes, if that is written out.
    pub fn included_name(&self) -> Option<&str> {
        match self {
            Self::Call("include" | "template", arguments) => arguments.first()?.as_string(),
            _ => None,
        }
    }

    /// Its text, if it is a string that is written out.
    pub fn as_string(&self) -> Option<&str> {
        match self {
            Self::String { text, .. } => Some(text),
            _ => None,
        }
    }

    /// Calls `visit` for it, and for each expression inside it.
    pub fn each_part(&self, visit: &mut impl FnMut(&Self)) {
        let visit = RefCell::new(visit);
        self.has_part(&|part| {
            visit.borrow_mut()(part);
            false
        });
    }

    /// Its source, if it is `.` or a variable, with or without fields.
    pub fn as_reference(&self) -> Option<String> {
        match self {
            Self::Dot => Some(".".to_owned()),
            Self::Variable(name) => Some((*name).to_owned()),
            Self::Fields(base, fields) => match **base {
                Self::Dot => Some((*fields).to_owned()),
                Self::Variable(name) => Some([name, fields].concat()),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether it, or any expression inside it, passes `test`.
    pub fn has_part(&self, test: &impl Fn(&Self) -> bool) -> bool {
        let is_in = |arguments: &[Self]| arguments.iter().any(|argument| argument.has_part(test));
        test(self)
            || match self {
                Self::Fields(base, _) => base.has_part(test),
                Self::Call(_, arguments) => is_in(arguments),
                Self::Method(method, arguments) => method.has_part(test) || is_in(arguments),
                Self::String { .. } | Self::Constant(_) | Self::Dot | Self::Variable(_) => false,
            }
    }
}

/// How a pipeline is written, which its expression does not say: `a | b` and `b a` are one expression.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Commands<'s> {
    /// The function that the first command calls.
    pub first_function: Option<&'s str>,
    /// The offset of the bar in front of the last command.
    pub last_bar: Option<usize>,
}

const MAX_NESTING: usize = 64;

/// The `$a, $b :=` or `$a =` in front of a pipeline.
#[derive(Default)]
pub(super) struct Declaration<'s> {
    pub names: Vec<&'s str>,
    pub is_new: bool,
}

pub(super) struct Reader<'s> {
    /// The source up to the end of the action.
    source: &'s str,
    at: usize,
    /// Those of the outermost pipeline.
    pub commands: Commands<'s>,
}

fn with_fields<'s>(base: Expr<'s>, fields: &'s str) -> Expr<'s> {
    if fields.len() > 1 {
        Expr::Fields(Box::new(base), fields)
    } else {
        base
    }
}

impl<'s> Reader<'s> {
    pub fn new(source: &'s str, inside: &Span) -> Self {
        Self {
            source: &source[..inside.end],
            at: inside.start,
            commands: Commands::default(),
        }
    }

    /// Skips blanks, and returns what follows them.
    fn rest(&mut self) -> &'s str {
        let rest = self.source[self.at..].trim_ascii_start();
        self.at = self.source.len() - rest.len();
        rest
    }

    /// Reads `sign` if it comes next.
    fn take(&mut self, sign: &str) -> bool {
        let is_next = self.rest().starts_with(sign);
        if is_next {
            self.at += sign.len();
        }
        is_next
    }

    fn word(&mut self) -> &'s str {
        let rest = &self.source[self.at..];
        let is_in_word =
            |character: char| character.is_alphanumeric() || matches!(character, '_' | '.' | '$' | '-' | '+');
        let length = rest.find(|character| !is_in_word(character)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Reads past strings, brackets and bars, and the word after them.
    pub fn next_word(&mut self) -> Option<Span> {
        loop {
            let next = self.rest().chars().next()?;
            let start = self.at;
            if matches!(next, '"' | '`' | '\'') {
                self.string()?;
            } else if self.word().is_empty() {
                self.at += next.len_utf8();
            } else {
                return Some(start..self.at);
            }
        }
    }

    /// Reads `word` if it comes next, and is not the start of a longer one.
    pub fn keyword(&mut self, word: &str) -> bool {
        let Some(tail) = self.rest().strip_prefix(word) else {
            return false;
        };
        if tail.starts_with(|next: char| next.is_alphanumeric() || next == '_') {
            return false;
        }
        self.at += word.len();
        true
    }

    pub fn declaration(&mut self) -> Declaration<'s> {
        let start = self.at;
        let mut names = Vec::new();
        while self.rest().starts_with('$') {
            let name = self.word();
            let is_new = self.take(":=");
            if is_new || self.take("=") {
                names.push(name);
                return Declaration { names, is_new };
            }
            if !self.take(",") {
                break;
            }
            names.push(name);
        }
        self.at = start;
        Declaration::default()
    }

    /// Reads a pipeline that takes up the rest of the action.
    pub fn whole(&mut self) -> Option<Expr<'s>> {
        let expr = self.pipeline(0)?;
        self.rest().is_empty().then_some(expr)
    }

    fn pipeline(&mut self, mut depth: usize) -> Option<Expr<'s>> {
        let is_outermost = depth == 0;
        let mut piped = None;
        loop {
            // Each stage wraps the one before, so it nests as brackets do.
            depth += 1;
            let head = self.operand(depth)?;
            if is_outermost
                && piped.is_none()
                && let Expr::Call(name, own) = &head
                && own.is_empty()
            {
                self.commands.first_function = Some(name);
            }
            let mut arguments = Vec::new();
            while !matches!(self.rest().bytes().next(), None | Some(b'|' | b')')) {
                arguments.push(self.operand(depth)?);
            }
            arguments.extend(piped);
            let command = match head {
                _ if arguments.is_empty() => head,
                Expr::Call(name, own) if own.is_empty() => Expr::Call(name, arguments),
                _ => Expr::Method(Box::new(head), arguments),
            };
            let bar = self.at;
            // Go lets a pipeline end in a bar.
            if !self.take("|") || matches!(self.rest().bytes().next(), None | Some(b')')) {
                return Some(command);
            }
            if is_outermost {
                self.commands.last_bar = Some(bar);
            }
            piped = Some(command);
        }
    }

    pub fn operand(&mut self, depth: usize) -> Option<Expr<'s>> {
        if depth > MAX_NESTING {
            return None;
        }
        match self.rest().bytes().next()? {
            b'"' | b'`' | b'\'' => self.string(),
            b'(' => self.bracketed(depth),
            _ => self.name(),
        }
    }

    fn string(&mut self) -> Option<Expr<'s>> {
        let start = self.at;
        self.at = string_end(self.source, start)?;
        let quoted = &self.source[start..self.at];
        let inner = &quoted[1..quoted.len() - 1];
        if quoted.starts_with('`') || !inner.contains('\\') {
            return Some(Expr::String {
                text: inner.into(),
                offset: Some(start + 1),
            });
        }
        let unescaped = serde_json::from_str::<String>(quoted).map_or(inner.into(), Cow::Owned);
        Some(Expr::String {
            text: unescaped,
            offset: None,
        })
    }

    fn bracketed(&mut self, depth: usize) -> Option<Expr<'s>> {
        self.at += 1;
        self.declaration();
        let inner = self.pipeline(depth)?;
        if !self.take(")") {
            return None;
        }
        let fields = if self.source[self.at..].starts_with('.') {
            self.word()
        } else {
            ""
        };
        Some(with_fields(inner, fields))
    }

    fn name(&mut self) -> Option<Expr<'s>> {
        let word = self.word();
        let (name, fields) = word.split_at(word.find('.').unwrap_or(word.len()));
        Some(match word.bytes().next()? {
            b'.' => with_fields(Expr::Dot, word),
            b'$' => with_fields(Expr::Variable(name), fields),
            b'0'..=b'9' | b'-' | b'+' => Expr::Constant(word),
            _ if matches!(word, "true" | "false" | "nil") => Expr::Constant(word),
            _ => with_fields(Expr::Call(name, Vec::new()), fields),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pipeline_may_end_in_a_bar() {
        let whole = |source: &'static str| Reader::new(source, &(0..source.len())).whole();
        assert_eq!(
            whole("(.a | trim |) | "),
            Some(Expr::Call("trim", vec![whole(".a").unwrap()]))
        );
        assert_eq!(whole(".a | | trim"), None);
    }

    #[test]
    fn a_pipeline_is_cut_at_its_own_bars_only() {
        let source = r#" include "a|b" (dict "c" (.d | quote)) |trim "#;
        let mut reader = Reader::new(source, &(0..source.len()));
        reader.whole().unwrap();
        assert_eq!(reader.commands.first_function, Some("include"));
        assert_eq!(reader.commands.last_bar, source.rfind('|'));
    }
}
