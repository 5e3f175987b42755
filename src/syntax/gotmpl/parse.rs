//! Template text to a tree of text, actions and blocks, each with its exact place.

use super::expr::{Expr, Reader, string_end};
use crate::syntax::text::Span;

const MAX_NESTING: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub offset: usize,
    pub message: String,
}

#[derive(Debug)]
pub enum Node<'s> {
    /// Text, less what trim markers take from it.
    Text(Span),
    Print(Span, Expr<'s>),
    Assign {
        name: &'s str,
        is_new: bool,
        value: Expr<'s>,
    },
    Block(Block<'s>),
    /// A comment, a definition, `break` or `continue`.
    Silent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArmKind {
    If,
    With,
    Range,
}

#[derive(Debug)]
pub struct Arm<'s> {
    /// Arms are numbered in source order, so those inside this one are `number + 1..after`.
    pub number: usize,
    pub after: usize,
    pub head: Span,
    /// `None` for `else`, which every block has, written or not.
    pub test: Option<(ArmKind, Vec<&'s str>, Expr<'s>)>,
    pub body: Vec<Node<'s>>,
}

#[derive(Debug)]
pub struct Block<'s> {
    pub arms: Vec<Arm<'s>>,
    /// The `end` action.
    pub end: Span,
}

#[derive(Debug, Default)]
pub struct Template<'s> {
    pub body: Vec<Node<'s>>,
    /// Named templates: name, extent and body.
    pub defines: Vec<(String, Span, Vec<Node<'s>>)>,
}

struct Parser<'s> {
    source: &'s str,
    at: usize,
    trim_next: bool,
    /// Number 0 is the text outside every block.
    arms: usize,
    defines: Vec<(String, Span, Vec<Node<'s>>)>,
}

/// What ended a list of nodes: an `else` or `end`, with a reader just past that word.
type Stop<'s> = Option<(Span, Reader<'s>, bool)>;

fn error<T>(offset: usize, message: &str) -> Result<T, SyntaxError> {
    Err(SyntaxError {
        offset,
        message: format!("it is not a valid Go template: {message}"),
    })
}

impl<'s> Template<'s> {
    pub fn parse(source: &'s str) -> Result<Self, SyntaxError> {
        let mut parser = Parser {
            source,
            at: 0,
            trim_next: false,
            arms: 0,
            defines: Vec::new(),
        };
        match parser.nodes(0)? {
            (body, None) => Ok(Self {
                body,
                defines: parser.defines,
            }),
            (_, Some((span, ..))) => error(span.start, "this action closes no block"),
        }
    }
}

impl<'s> Parser<'s> {
    /// Reads text up to the next action, then that action: its span and its inside.
    fn action(&mut self, nodes: &mut Vec<Node<'s>>) -> Result<Option<(Span, Span)>, SyntaxError> {
        const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];
        let (source, bytes) = (self.source, self.source.as_bytes());
        let open = source[self.at..].find("{{").map(|open| self.at + open);
        let trims_left = open.is_some_and(|open| {
            source[open + 2..]
                .strip_prefix('-')
                .is_some_and(|rest| rest.starts_with(BLANKS))
        });
        let mut text = self.at..open.unwrap_or(source.len());
        if std::mem::take(&mut self.trim_next) {
            text.start = text.end - source[text.clone()].trim_start_matches(BLANKS).len();
        }
        if trims_left {
            text.end = text.start + source[text.clone()].trim_end_matches(BLANKS).len();
        }
        nodes.push(Node::Text(text));
        let Some(open) = open else { return Ok(None) };
        let start = open + if trims_left { 4 } else { 2 };
        let mut at = start;
        if source[start..].starts_with("/*") {
            let Some(end) = source[start..].find("*/") else {
                return error(open, "this comment is never closed");
            };
            at += end;
        }
        while !bytes[at..].starts_with(b"}}") {
            at = match bytes.get(at) {
                None => return error(open, "this action is never closed"),
                Some(b'"' | b'`' | b'\'') => {
                    string_end(source, at).map_or_else(|| error(at, "this string is never closed"), Ok)?
                }
                _ => at + 1,
            };
        }
        self.trim_next = source[start..at]
            .strip_suffix('-')
            .is_some_and(|inside| inside.ends_with(BLANKS));
        self.at = at + 2;
        Ok(Some((open..self.at, start..at - usize::from(self.trim_next))))
    }

    fn nodes(&mut self, depth: usize) -> Result<(Vec<Node<'s>>, Stop<'s>), SyntaxError> {
        if depth > MAX_NESTING {
            return error(
                self.at,
                &format!("it nests deeper than the limit of {MAX_NESTING} levels"),
            );
        }
        let mut nodes = Vec::new();
        while let Some((span, inside)) = self.action(&mut nodes)? {
            let mut reader = Reader {
                source: &self.source[..inside.end],
                at: inside.start,
            };
            let is_end = reader.keyword("end");
            if is_end || reader.keyword("else") {
                return Ok((nodes, Some((span, reader, is_end))));
            }
            nodes.push(
                if self.source[inside].starts_with("/*") || reader.keyword("break") || reader.keyword("continue") {
                    Node::Silent
                } else if reader.keyword("define") || reader.keyword("block") {
                    self.define(span, reader, depth)?
                } else if let Some(test) = test(&mut reader, &span)? {
                    Node::Block(self.block(span, test, depth)?)
                } else {
                    let (names, is_new) = reader.declaration();
                    let value = expression(&mut reader, &span)?;
                    match names.first() {
                        Some(name) => Node::Assign { name, is_new, value },
                        None => Node::Print(span, value),
                    }
                },
            );
        }
        Ok((nodes, None))
    }

    fn define(&mut self, head: Span, mut reader: Reader<'s>, depth: usize) -> Result<Node<'s>, SyntaxError> {
        let Some(Expr::String(name, _)) = reader.operand(0) else {
            return error(head.start, "a definition needs a name");
        };
        let (body, Some((end, _, true))) = self.nodes(depth + 1)? else {
            return error(head.start, "this definition has no `end`");
        };
        self.defines.push((name.into_owned(), head.start..end.end, body));
        Ok(Node::Silent)
    }

    fn block(
        &mut self,
        mut head: Span,
        first: (ArmKind, Vec<&'s str>, Expr<'s>),
        depth: usize,
    ) -> Result<Block<'s>, SyntaxError> {
        let (mut arms, mut next, start) = (Vec::new(), Some(first), head.start);
        loop {
            self.arms += 1;
            let number = self.arms;
            let (body, Some((stop, mut reader, is_end))) = self.nodes(depth + 1)? else {
                return error(start, "this block has no `end`");
            };
            let is_else = next.is_none();
            arms.push(Arm {
                number,
                after: self.arms + 1,
                head,
                test: next,
                body,
            });
            if is_end {
                if !is_else {
                    self.arms += 1;
                    arms.push(Arm {
                        number: self.arms,
                        after: self.arms + 1,
                        head: stop.start..stop.start,
                        test: None,
                        body: Vec::new(),
                    });
                }
                return Ok(Block { arms, end: stop });
            }
            next = test(&mut reader, &stop)?;
            head = stop;
        }
    }
}

type Test<'s> = (ArmKind, Vec<&'s str>, Expr<'s>);

fn test<'s>(reader: &mut Reader<'s>, span: &Span) -> Result<Option<Test<'s>>, SyntaxError> {
    let kinds = [("if", ArmKind::If), ("with", ArmKind::With), ("range", ArmKind::Range)];
    let Some((_, kind)) = kinds.into_iter().find(|(word, _)| reader.keyword(word)) else {
        return Ok(None);
    };
    Ok(Some((kind, reader.declaration().0, expression(reader, span)?)))
}

fn expression<'s>(reader: &mut Reader<'s>, span: &Span) -> Result<Expr<'s>, SyntaxError> {
    reader
        .whole()
        .map_or_else(|| error(span.start, "this action cannot be read"), Ok)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trim_markers_shorten_the_text_and_strings_may_hold_braces() {
        let source = "a \n{{- print \"}}\" -}}\n b {{-3}}";
        let texts: Vec<&str> = Template::parse(source)
            .unwrap()
            .body
            .iter()
            .filter_map(|node| {
                if let Node::Text(span) = node {
                    Some(&source[span.clone()])
                } else {
                    None
                }
            })
            .collect();
        assert_eq!(texts, ["a", "b ", ""]);
    }

    #[test]
    fn errors_point_at_what_was_left_open() {
        for (source, offset) in [
            ("x {{ if .a }} y", 2),
            ("{{ .a ", 0),
            ("a {{ end }}", 2),
            ("{{ \"a }}\n", 3),
            ("{{ (a }}", 0),
        ] {
            assert_eq!(Template::parse(source).unwrap_err().offset, offset, "{source}");
        }
    }
}
