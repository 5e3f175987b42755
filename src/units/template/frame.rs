//! The state of one template or named template while it is rendered.

use std::rc::Rc;

use super::classify::Indent;
use super::rendered::{Origin, Rendered, Segment};
use super::value::{Data, Dependence, Value};
use crate::diagnostic::FileId;
use crate::syntax::gotmpl::{Assignment, Block, Node, Test, TestKind};
use crate::syntax::stand_in::HOLE;
use crate::syntax::text::Span;

/// Only the end of a line can matter, and looking no further keeps one huge line from being slow.
const MAX_LINE: usize = 256;
const MAX_INDENT: usize = 1000;

#[derive(Clone)]
pub struct Variable<'s> {
    name: &'s str,
    pub value: Value,
    pub assigned_at: usize,
}

pub struct Frame<'s> {
    pub file: FileId,
    pub dot: Value,
    variables: Vec<Variable<'s>>,
    pub output: Rendered,
    pub arm: usize,
    run: usize,
    /// What the conditions passed and the texts fetched so far depend on.
    pub depends: Dependence,
    /// The text being printed is there whatever the values are, and `.` is the caller's.
    pub is_portable: bool,
    /// Other values have it print more.
    pub prints_more: bool,
    /// The arm at hand is being walked beside others that would be taken instead.
    pub is_one_of_several: bool,
}

/// What an arm changes only for as long as it lasts.
pub struct Outside {
    dot: Value,
    variables: usize,
    arm: usize,
    is_portable: bool,
}

impl<'s> Frame<'s> {
    pub fn new(file: FileId, dot: Value, is_portable: bool) -> Self {
        Self {
            file,
            variables: vec![Variable {
                name: "$",
                value: dot.clone(),
                assigned_at: 0,
            }],
            dot,
            output: Rendered::default(),
            arm: 0,
            run: 0,
            depends: Dependence::default(),
            is_portable,
            prints_more: false,
            is_one_of_several: false,
        }
    }

    /// A frame in which an arm can be walked that leaves no mark on this one.
    pub fn aside(&self) -> Self {
        Self {
            variables: self.variables.clone(),
            ..Self::new(self.file, self.dot.clone(), false)
        }
    }

    /// What a named template returns.
    pub fn into_value(mut self) -> Value {
        for segment in &mut self.output.segments {
            segment.has_unseen_siblings |= self.prints_more;
        }
        Data::Text(Rc::new(self.output)).depending(self.depends)
    }

    pub fn enter(&mut self) -> Outside {
        self.end_run();
        Outside {
            dot: self.dot.clone(),
            variables: self.variables.len(),
            arm: self.arm,
            is_portable: self.is_portable,
        }
    }

    pub fn leave(&mut self, outside: Outside) {
        self.end_run();
        self.dot = outside.dot;
        self.variables.truncate(outside.variables);
        self.arm = outside.arm;
        self.is_portable = outside.is_portable;
    }

    /// Sets the `.` and the variables of an arm whose test, at `offset`, gave `value`.
    pub fn bind(&mut self, test: &Test<'s>, mut value: Value, offset: usize) {
        if test.kind == TestKind::Range {
            value = value.field("");
        }
        // Of two variables, the first is the index or the key.
        for (index, name) in test.variables.iter().enumerate() {
            let value = if index + 1 == test.variables.len() {
                value.clone()
            } else {
                Data::Unknown.into()
            };
            self.variables.push(Variable {
                name,
                value,
                assigned_at: offset,
            });
        }
        if test.kind != TestKind::If {
            self.dot = value;
        }
    }

    pub fn variable(&self, name: &str) -> Option<&Variable<'s>> {
        self.variables.iter().rfind(|variable| variable.name == name)
    }

    pub fn assign(&mut self, assignment: &Assignment<'s>, mut value: Value) {
        self.end_run();
        let index = self
            .variables
            .iter()
            .rposition(|variable| variable.name == assignment.name);
        let variable = |value| Variable {
            name: assignment.name,
            value,
            assigned_at: assignment.offset,
        };
        match index {
            Some(index) if !assignment.is_declaration => {
                if self.is_one_of_several {
                    let depends = value.depends.and(self.variables[index].value.depends);
                    value = Data::Unknown.depending(depends.and(Dependence::ARMS));
                }
                value.depends.on_cluster |= self.depends.on_cluster;
                self.variables[index] = variable(value);
            }
            _ => self.variables.push(variable(value)),
        }
    }

    /// Passes a block by. A variable that it may change is unknown afterwards.
    pub fn pass_by(&mut self, block: &Block<'s>) {
        for node in block.arms.iter().flat_map(|arm| &arm.body) {
            match node {
                Node::Block(inner) => self.pass_by(inner),
                Node::Assign(assignment) if !assignment.is_declaration => self.variables.push(Variable {
                    name: assignment.name,
                    value: Data::Unknown.into(),
                    assigned_at: assignment.offset,
                }),
                _ => {}
            }
        }
    }

    /// What has been printed of the current line.
    pub fn line(&self) -> &str {
        let text = &self.output.text;
        let tail = &text[text.floor_char_boundary(text.len().saturating_sub(MAX_LINE))..];
        &tail[crate::syntax::text::line_start(tail, tail.len())..]
    }

    /// Notes that a control action comes between what was printed and what will be.
    pub fn end_run(&mut self) {
        self.run += 1;
    }

    pub fn segment(&self, origin: Origin, source: &Span) -> Segment {
        Segment {
            arm: self.arm,
            run: self.run,
            is_portable: self.is_portable,
            ..Segment::new(origin, self.file, source.clone())
        }
    }

    pub fn push(&mut self, text: &str, origin: Origin, source: &Span) {
        self.output.push_segment(text, self.segment(origin, source));
    }

    /// Prints text that the action at `action` fetched from elsewhere.
    pub fn push_fetched(&mut self, text: &Rendered, action: usize, depends: Dependence) {
        let first = self.output.segments.len();
        self.output.push(text);
        for segment in &mut self.output.segments[first..] {
            segment.fetched_at = Some(action);
            segment.arm = self.arm;
            segment.is_portable &= self.is_portable;
            self.prints_more |= segment.has_unseen_siblings;
        }
        self.depends = self.depends.and(depends);
        self.end_run();
    }

    pub fn push_hole(&mut self, number: usize, indent: Option<Indent>, action: &Span) {
        let line = self.line();
        let starts_line = line.trim().is_empty();
        let line_break = if !starts_line || indent.is_some_and(|indent| indent.breaks_line) {
            "\n"
        } else {
            ""
        };
        // With no function to indent it, its first line starts where the action does, unless that is the margin.
        let width = match indent {
            Some(indent) => indent.width,
            None => (starts_line && !line.is_empty()).then_some(0),
        };
        let doubt = if width.is_none() { "?" } else { "" };
        let margin = " ".repeat(width.unwrap_or(0).min(MAX_INDENT));
        self.push(
            &format!("{line_break}{margin}#{HOLE}{number}{doubt}"),
            Origin::Action,
            action,
        );
        self.end_run();
    }
}
