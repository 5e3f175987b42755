//! A script's functions, told by their first and last lines.

use hashbrown::HashSet;

use crate::syntax::text::{self, Span};

#[derive(Default)]
pub struct Functions {
    /// In order. One inside another is part of that one.
    all: Vec<(String, Span)>,
    /// Those that take their arguments by position.
    counting: HashSet<String>,
}

impl Functions {
    pub fn of(source: &str) -> Self {
        let mut functions = Self::default();
        // The indentation of the first line of the function that is being read.
        let mut depth = None;
        for (start, line) in text::lines(source) {
            let code = line.trim_start();
            let indentation = line.len() - code.len();
            let opened = opened_by(code);
            if let Some(name) = opened.filter(|_| depth.is_none()) {
                functions.all.push((name.to_owned(), start..start));
                depth = Some(indentation);
            }
            let Some((outer, (name, span))) = depth.zip(functions.all.last_mut()) else {
                continue;
            };
            span.end = start + line.len();
            if counts_arguments(code) {
                functions.counting.insert(name.clone());
            }
            if indentation <= outer && (code.starts_with('}') || opened.is_some() && code.trim_end().ends_with('}')) {
                depth = None;
            }
        }
        functions
    }

    pub fn counts_arguments(&self, name: &str) -> bool {
        self.counting.contains(name)
    }

    /// The name of the function in which an offset lies.
    pub fn around(&self, offset: usize) -> Option<&str> {
        let (name, span) = self.all.get(self.all.partition_point(|(_, span)| span.end <= offset))?;
        span.contains(&offset).then_some(name)
    }
}

/// The function that a line opens.
fn opened_by(code: &str) -> Option<&str> {
    let head = code.strip_prefix("function ").unwrap_or(code);
    let (name, rest) = head.split_at(head.find([' ', '(', '{']).unwrap_or(head.len()));
    let opens = !name.ends_with('=') && (head.len() < code.len() || rest.trim_start().starts_with("()"));
    opens.then_some(name)
}

fn counts_arguments(code: &str) -> bool {
    let is_positional = |rest: &str| {
        let rest = rest.trim_start_matches('{');
        rest.starts_with(|c: char| ('1'..='9').contains(&c)) || rest.starts_with("@:") || rest.starts_with("*:")
    };
    code.split('$').skip(1).any(is_positional) || ["$#", "shift", "getopts"].iter().any(|sign| code.contains(sign))
}
