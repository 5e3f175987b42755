//! A template as text, actions and blocks, each with its exact place.

use super::expr::Expr;
use crate::syntax::text::Span;

#[derive(Debug, Default)]
pub struct Template<'s> {
    pub body: Vec<Node<'s>>,
    pub defines: Vec<Define<'s>>,
}

/// A named template.
#[derive(Debug)]
pub struct Define<'s> {
    pub name: String,
    pub span: Span,
    pub body: Vec<Node<'s>>,
}

#[derive(Debug)]
pub enum Node<'s> {
    /// Text, less what trim markers take from it.
    Text(Span),
    Print(Print<'s>),
    Assign(Assignment<'s>),
    Block(Block<'s>),
    /// A comment, a definition, `break` or `continue`.
    Silent,
}

#[derive(Debug)]
pub struct Print<'s> {
    /// The whole action, braces included.
    pub span: Span,
    /// What stands between the braces and their trim markers.
    pub pipeline: Span,
    pub expr: Expr<'s>,
}

#[derive(Debug)]
pub struct Assignment<'s> {
    pub offset: usize,
    pub name: &'s str,
    /// `:=`, not `=`.
    pub is_declaration: bool,
    pub value: Expr<'s>,
}

#[derive(Debug)]
pub struct Block<'s> {
    /// The last is the `else`, which every block has, written or not.
    pub arms: Vec<Arm<'s>>,
    /// From the first action to the end of `end`.
    pub span: Span,
}

#[derive(Debug)]
pub struct Arm<'s> {
    /// Arms are numbered in source order from 1. This is the arm's own number, then those of the arms inside it.
    pub numbers: Span,
    /// The action that opens it; empty for an `else` that is not written.
    pub head: Span,
    /// From the end of that action to the start of the next arm's, or of `end`.
    pub inside: Span,
    /// `None` for `else`.
    pub test: Option<Test<'s>>,
    pub body: Vec<Node<'s>>,
}

#[derive(Debug)]
pub struct Test<'s> {
    pub kind: TestKind,
    /// The variables that it declares.
    pub variables: Vec<&'s str>,
    pub expr: Expr<'s>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestKind {
    If,
    With,
    Range,
}

impl Block<'_> {
    /// The numbers of all its arms, and of those inside them.
    pub fn numbers(&self) -> Span {
        let start = self.arms.first().map_or(0, |arm| arm.numbers.start);
        start..self.arms.last().map_or(start, |arm| arm.numbers.end)
    }

    /// Whether it is one `if` or `with` that has no `else`.
    pub fn is_bare(&self) -> bool {
        let [first, other] = &self.arms[..] else {
            return false;
        };
        other.head.is_empty() && first.test.as_ref().is_some_and(|test| test.kind != TestKind::Range)
    }
}

impl<'s> Template<'s> {
    /// The block whose first action starts at `offset`.
    pub fn block_at(&self, offset: usize) -> Option<&Block<'s>> {
        let define = self.defines.iter().find(|define| define.span.contains(&offset));
        let mut nodes = define.map_or(&self.body, |define| &define.body);
        loop {
            let block = nodes.iter().find_map(|node| match node {
                Node::Block(block) if block.span.contains(&offset) => Some(block),
                _ => None,
            })?;
            if block.span.start == offset {
                return Some(block);
            }
            nodes = &block.arms.iter().find(|arm| arm.inside.contains(&offset))?.body;
        }
    }
}
