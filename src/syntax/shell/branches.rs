//! The parts of a script that only run if a condition holds, or if it does not.

use super::script::{Script, Token};
use crate::syntax::text::Span;

pub struct Branch {
    pub condition: Span,
    /// From the condition to the end of its last alternative.
    pub body: Span,
    /// The end of the group or the function around it, or else of the script.
    pub end_of_group: usize,
}

/// An `if`, a `case` or a group that is not closed yet.
#[derive(Default)]
struct Block {
    conditions: Vec<Span>,
    /// Where the condition that is being read starts.
    condition_start: Option<usize>,
    /// The tests before `&&` or `||` in the list that is being read.
    tests: Vec<Span>,
    command_start: Option<usize>,
}

fn end_of_group(text: &str, ends: &[usize], offset: usize) -> usize {
    ends.get(ends.partition_point(|end| *end < offset))
        .copied()
        .unwrap_or(text.len())
}

impl Script {
    /// The braces that start a line, as the last of a function does.
    fn function_ends(&self, text: &str) -> Vec<usize> {
        let closes = |token: &Token| match token {
            Token::Other(span) if &text[span.clone()] == "}" && text[..span.start].ends_with('\n') => Some(span.start),
            _ => None,
        };
        self.tokens.iter().filter_map(closes).collect()
    }

    pub fn branches(&self, text: &str) -> Vec<Branch> {
        let mut branches = Vec::new();
        let group_ends = self.function_ends(text);
        let mut close = |conditions: &mut Vec<Span>, end: usize| {
            branches.extend(conditions.drain(..).map(|condition| Branch {
                body: condition.end..end,
                end_of_group: end_of_group(text, &group_ends, end),
                condition,
            }));
        };
        let mut outer: Vec<Block> = Vec::new();
        let mut block = Block::default();
        let mut last = 0..0;
        for token in &self.tokens {
            let span = match token {
                Token::Word(word) => self.words[*word].span.clone(),
                Token::Other(span) => span.clone(),
                Token::EndOfLine if !["&&", "||", "|"].contains(&&text[last.clone()]) => {
                    close(&mut block.tests, last.end);
                    block.command_start = None;
                    continue;
                }
                Token::EndOfLine | Token::Comment(_) => continue,
            };
            last = span.clone();
            let start = *block.command_start.get_or_insert(span.start);
            if matches!(token, Token::Word(_)) {
                continue;
            }
            match &text[span.clone()] {
                "if" | "case" | "{" => {
                    outer.push(std::mem::take(&mut block));
                    block.condition_start = Some(span.start);
                }
                "elif" => block.condition_start = Some(span.start),
                "then" | "in" => {
                    let start = block.condition_start.take();
                    block.conditions.extend(start.map(|start| start..span.start));
                }
                "fi" | "esac" | "}" => {
                    close(&mut block.conditions, span.start);
                    close(&mut block.tests, span.start);
                    block = outer.pop().unwrap_or_default();
                }
                "&&" | "||" => {
                    block.tests.push(start.min(span.start)..span.start);
                    block.command_start = None;
                }
                ";" => {
                    close(&mut block.tests, span.start);
                    block.command_start = None;
                }
                _ => {}
            }
        }
        close(&mut block.tests, text.len());
        branches
    }
}
