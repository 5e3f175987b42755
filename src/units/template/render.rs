//! Walks a template once, and prints what it passes.

use std::rc::Rc;

use super::choices::{Answer, Chooser};
use super::classify::{Class, Cursor, Layout, classify, may_open_block};
use super::evaluate::{Surroundings, evaluate, resolved, use_whole};
use super::frame::{Frame, Variable};
use super::functions::MAX_TEXT;
use super::projector::{Call, Included, PassedBlock, Projector, stability_by_name};
use super::record::{Read, Trace, Usage};
use super::rendered::{Origin, Rendered};
use super::value::{Data, Dependence, Path, Value};
use super::writes::prints_anything;
use crate::catalog::Version;
use crate::diagnostic::{FileId, Position};
use crate::syntax::gotmpl::{Arm, Assignment, Block, Expr, Node, Print, TestKind};
use crate::syntax::stand_in::placeholder_number;
use crate::syntax::text::Span;
use crate::units::draft::Root;

/// Named templates may include each other without end.
const MAX_INCLUDE_DEPTH: usize = 12;
const MAX_INCLUDES: usize = 2000;

pub struct Renderer<'r, 's> {
    projector: Projector<'r, 's>,
    frame: Frame<'s>,
    /// How many includes deep it is.
    depth: usize,
    includes: usize,
    /// Picks one arm of each block of the template itself. With none, every arm that the target allows is walked.
    pub chooser: Option<Chooser>,
    pub blocks: Vec<PassedBlock>,
    /// If set, every action is evaluated, in the arms of named templates too, and what it reads is noted.
    pub trace: Option<Trace>,
    /// The action or block of the template itself that is being evaluated.
    site: Span,
    /// Where the variables that the action at hand has read were last assigned.
    last_assignment: Option<usize>,
    /// How many includes were not followed, for the limits.
    cuts: usize,
    /// Walking every arm does not show all that one choice of arms can print.
    pub hides_something: bool,
}

impl<'r, 's> Renderer<'r, 's> {
    pub fn new(projector: Projector<'r, 's>) -> Self {
        Self {
            projector,
            frame: Frame::new(FileId::default(), Data::Nil.into(), true),
            depth: 0,
            includes: 0,
            chooser: None,
            blocks: Vec::new(),
            trace: None,
            site: 0..0,
            last_assignment: None,
            cuts: 0,
            hides_something: false,
        }
    }

    pub fn render(&mut self, root: Root) -> Rendered {
        self.frame = Frame::new(root.file, Data::Path(Path::default()).into(), true);
        self.nodes(self.projector.library.body(root));
        std::mem::take(&mut self.frame.output)
    }

    fn source(&self) -> &'s str {
        self.projector.library.source(self.frame.file)
    }

    fn nodes(&mut self, nodes: &'s [Node<'s>]) {
        let goal = if self.depth == 0 {
            self.chooser.as_ref().and_then(|chooser| chooser.goal)
        } else {
            None
        };
        for node in nodes {
            match node {
                Node::Text(_) | Node::Print(_) if goal.is_some() => {}
                Node::Block(block) if goal.is_some_and(|goal| !block.numbers().contains(&goal)) => {
                    self.frame.pass_by(block)
                }
                Node::Text(span) => {
                    let (text, segment) = (&self.source()[span.clone()], self.frame.segment(Origin::Text, span));
                    self.projector.actions.push_text(&mut self.frame.output, text, segment);
                }
                Node::Print(print) => self.print(print),
                Node::Block(block) => self.block(block),
                Node::Assign(assignment) => self.assign(assignment),
                Node::Silent => self.frame.end_run(),
            }
        }
    }

    fn arrive_at(&mut self, site: &Span) {
        if self.depth == 0 {
            self.site = site.clone();
        }
    }

    fn assign(&mut self, assignment: &'s Assignment<'s>) {
        self.arrive_at(&(assignment.offset..assignment.offset));
        let value = evaluate(self, &assignment.value, Usage::Used);
        if self.frame.is_one_of_several && !assignment.is_declaration {
            // Which of the two the variable holds from here on is not known, so what reads it could read either.
            let old = self.variable(assignment.name);
            use_whole(self, &old);
            use_whole(self, &value);
        }
        self.frame.assign(assignment, value);
    }

    fn print(&mut self, print: &'s Print<'s>) {
        self.arrive_at(&print.span);
        if self.trace.is_some() {
            self.trace_action(print);
        }
        let layout = Layout::of(&print.expr);
        let opens_block = may_open_block(&layout, self.cursor()) && self.begins_with_line_break(layout.inner);
        let class = classify(self.source(), print, &layout, self.cursor(), opens_block);
        match class {
            Class::Silent => self.frame.end_run(),
            Class::Inline => self.placeholder(print, &layout),
            Class::Lines => self.hole(print, &layout),
            _ if self.fetch(print, &layout, class) => {}
            Class::Decisive | Class::Result => self.placeholder(print, &layout),
            Class::IncludedLines | Class::IndentedResult => self.hole(print, &layout),
        }
    }

    fn cursor(&self) -> Cursor<'_> {
        Cursor {
            line: self.frame.line(),
            begins_named_template: self.depth > 0 && self.frame.output.text.trim_start().is_empty(),
        }
    }

    fn begins_with_line_break(&mut self, include: &Expr) -> bool {
        let printed = resolved(self, include, Usage::Used).data.printed();
        printed.is_some_and(|printed| printed.text.starts_with(['\n', '\r']))
    }

    fn trace_action(&mut self, print: &Print) {
        let outer = self.last_assignment.take();
        let value = resolved(self, &print.expr, Usage::Used);
        self.frame.depends.add_stability(value.depends.stability);
        let mut all_facts = self.projector.memory.facts.borrow_mut();
        let facts = all_facts
            .entry(Position {
                file: self.frame.file,
                offset: print.span.start,
            })
            .or_default();
        facts.stability = facts.stability.max(value.depends.stability);
        facts.last_assignment = facts.last_assignment.max(self.last_assignment);
        self.last_assignment = outer;
    }

    /// Prints the action's own text, if that is known and worth having. Returns whether it was.
    fn fetch(&mut self, print: &Print, layout: &Layout, class: Class) -> bool {
        let value = resolved(self, &print.expr, Usage::Used);
        self.hides_something |= value.depends.on_arms;
        let Some(text) = value.data.printed() else {
            return false;
        };
        let is_unknown =
            |line: &str| !line.is_empty() && line.chars().all(|character| placeholder_number(character).is_some());
        let is_worth_having = match class {
            Class::Decisive => true,
            // A named template whose lines are themselves unknown shows nothing.
            Class::IncludedLines => !text.text.lines().map(str::trim).any(is_unknown),
            _ => layout.is_include() || !value.depends.is_open(),
        };
        if is_worth_having {
            self.frame.push_fetched(&text, print.span.start, value.depends);
        }
        is_worth_having
    }

    fn placeholder(&mut self, print: &Print, layout: &Layout) {
        if layout.indent.is_some() && self.frame.output.text.ends_with(':') {
            self.frame
                .push(" ", Origin::Made, &(print.span.start..print.span.start));
        }
        let source = self.source();
        let trims = print.pipeline.len() + "{{}}".len() < print.span.len();
        let placeholder = if trims {
            // A copy of the action must not trim the text around its new place.
            self.projector
                .actions
                .placeholder(&format!("{{{{ {} }}}}", source[print.pipeline.clone()].trim()))
        } else {
            self.projector.actions.placeholder(&source[print.span.clone()])
        };
        self.frame
            .push(placeholder.encode_utf8(&mut [0; 4]), Origin::Action, &print.span);
    }

    fn hole(&mut self, print: &Print, layout: &Layout) {
        let values = self.projector.values.and_then(|_| self.printed_path(layout.inner));
        let number = self.projector.actions.hole(&self.source()[print.span.clone()], values);
        self.frame.push_hole(number, layout.indent, &print.span);
    }

    /// What an expression prints as YAML, if that is a path.
    fn printed_path(&mut self, expr: &Expr) -> Option<Path> {
        let printed = match expr {
            Expr::Call("toYaml", arguments) => evaluate(self, arguments.first()?, Usage::Used),
            Expr::Call("include", arguments) => {
                // Library charts render a value through a helper that takes it under this name.
                let argument = evaluate(self, arguments.get(1)?, Usage::Used);
                matches!(argument.data, Data::Dict(_)).then(|| argument.field("value"))?
            }
            _ => return None,
        };
        if let Data::Path(path) = printed.data {
            Some(path)
        } else {
            None
        }
    }

    fn block(&mut self, block: &'s Block<'s>) {
        if self.depth == 0 && self.chooser.is_none() {
            return self.every_arm(block);
        }
        let mut is_settled = true;
        let mut taken = block.arms.len() - 1;
        for (index, arm) in block.arms.iter().enumerate() {
            let answer = self.answer(block, arm);
            is_settled &= answer.is_settled;
            if answer.holds {
                taken = index;
                break;
            }
        }
        if is_settled || self.depth == 0 && block.is_bare() {
            self.blocks.push(PassedBlock {
                start: Position {
                    file: self.frame.file,
                    offset: block.span.start,
                },
                taken,
                is_settled,
                offset: (self.depth == 0).then_some(self.frame.output.text.len()),
            });
        }
        if self.depth > 0 && !is_settled {
            self.note_other_arms(block, taken);
        }
        self.arm(&block.arms[taken], is_settled);
    }

    fn answer(&mut self, block: &Block, arm: &Arm) -> Answer {
        let Some(test) = &arm.test else {
            return Answer {
                holds: true,
                is_settled: true,
            };
        };
        if self.depth == 0
            && let Some(mut chooser) = self.chooser.take()
        {
            let answer = chooser.answer(self, block, arm, &test.expr);
            self.chooser = Some(chooser);
            self.frame.depends.on_cluster |= answer.is_settled;
            return answer;
        }
        // A named template is printed once, as the default values have it.
        self.arrive_at(&block.span);
        let value = resolved(self, &test.expr, Usage::Tested);
        let is_settled = value.settled().is_some();
        self.frame.depends = self.frame.depends.and(value.depends);
        self.frame.depends.on_values |= !is_settled;
        self.frame.depends.on_cluster |= is_settled && self.depth == 0;
        Answer {
            holds: value.data.truth().unwrap_or(true),
            is_settled,
        }
    }

    /// For the arms of a named template that other values take.
    fn note_other_arms(&mut self, block: &'s Block<'s>, taken: usize) {
        for (index, arm) in block.arms.iter().enumerate() {
            let repeats = arm.test.as_ref().is_some_and(|test| test.kind == TestKind::Range);
            if index == taken && !repeats {
                continue;
            }
            self.frame.prints_more |= prints_anything(self.source(), &arm.body);
            if self.trace.is_some() && index != taken {
                let aside = self.frame.aside();
                let frame = std::mem::replace(&mut self.frame, aside);
                self.answer(block, arm);
                self.arm(arm, false);
                let aside = std::mem::replace(&mut self.frame, frame);
                self.frame.depends.add_stability(aside.depends.stability);
            }
        }
    }

    /// Prints the arms that the target allows, one after another.
    fn every_arm(&mut self, block: &'s Block<'s>) {
        let cursor = self.cursor();
        let (is_in_a_line, is_decisive) = (!cursor.starts_line(), cursor.follows_decisive_key());
        let mut is_settled = true;
        for arm in &block.arms {
            let answer = self.answer(block, arm);
            is_settled &= answer.is_settled;
            if answer.is_settled && !answer.holds {
                continue;
            }
            let start = self.frame.output.text.len();
            let outer = self.frame.is_one_of_several;
            self.frame.is_one_of_several |= !is_settled;
            self.arm(arm, is_settled);
            self.frame.is_one_of_several = outer;
            let printed = &self.frame.output.text[start..];
            if !is_settled && is_in_a_line && !printed.is_empty() && !printed.starts_with(['\n', '\r']) {
                // The next arm's words must not run into this one's, and half a version says nothing.
                self.hides_something |= is_decisive;
                self.frame.push(" ", Origin::Made, &(0..0));
            }
            if answer.is_settled {
                return;
            }
        }
    }

    fn arm(&mut self, arm: &'s Arm<'s>, is_settled: bool) {
        let outside = self.frame.enter();
        if let Some(test) = &arm.test
            && (test.kind != TestKind::If || !test.variables.is_empty())
        {
            let value = evaluate(self, &test.expr, Usage::Used);
            self.frame.bind(test, value, arm.head.start);
        }
        if self.depth > 0 {
            self.frame.is_portable &= is_settled;
        } else {
            self.frame.arm = arm.numbers.start;
            if let Some(chooser) = &mut self.chooser {
                chooser.unseen.remove(&arm.numbers.start);
            }
        }
        self.nodes(&arm.body);
        self.frame.leave(outside);
    }

    fn render_named(&mut self, name: &str, dot: Value, passes_dot: bool) -> Option<Included> {
        let (file, body) = self.projector.library.part_named(name)?;
        self.includes += 1;
        if self.depth >= MAX_INCLUDE_DEPTH || self.includes >= MAX_INCLUDES {
            self.cuts += 1;
            return None;
        }
        let caller = std::mem::replace(&mut self.frame, Frame::new(file, dot, passes_dot));
        let blocks = std::mem::take(&mut self.blocks);
        let reads = self.trace.as_mut().map(std::mem::take);
        let last_assignment = self.last_assignment;
        self.depth += 1;
        self.nodes(body);
        self.depth -= 1;
        self.last_assignment = last_assignment;
        let frame = std::mem::replace(&mut self.frame, caller);
        let own_reads = std::mem::replace(&mut self.trace, reads);
        Some(Included {
            value: if frame.output.text.len() > MAX_TEXT {
                Data::Unknown.depending(frame.depends)
            } else {
                frame.into_value()
            },
            blocks: std::mem::replace(&mut self.blocks, blocks),
            reads: own_reads.into_iter().flatten().collect(),
        })
    }
}

impl Surroundings for Renderer<'_, '_> {
    fn file(&self) -> FileId {
        self.frame.file
    }

    fn kubernetes(&self) -> Version {
        self.projector.target.settings.target
    }

    fn dot(&mut self) -> Value {
        self.frame.dot.clone()
    }

    fn variable(&mut self, name: &str) -> Value {
        let Some(Variable { value, assigned_at, .. }) = self.frame.variable(name) else {
            return Data::Unknown.depending(Dependence::UNSEEN);
        };
        self.last_assignment = self.last_assignment.max(Some(*assigned_at));
        value.clone()
    }

    fn look_up(&mut self, path: &Path, usage: Usage) -> Value {
        let mut value = self.projector.look_up(path);
        if let Some(trace) = &mut self.trace {
            value.depends.stability = stability_by_name(path.keys());
            if let Some(path) = path.in_values() {
                trace.insert(Read {
                    path,
                    usage,
                    site: self.site.clone(),
                });
            }
        }
        value
    }

    fn has_api(&self, name: &str) -> Value {
        self.projector.has_api(name)
    }

    fn include(&mut self, name: &str, dot: Value, passes_dot: bool) -> Option<Value> {
        let includes = &self.projector.memory.includes;
        let call = match &dot.data {
            Data::Path(path) if dot.depends == Dependence::default() => Some(Call {
                name: name.into(),
                dot: path.clone(),
                passes_dot,
                is_traced: self.trace.is_some(),
            }),
            _ => None,
        };
        let known = call.as_ref().and_then(|call| includes.borrow().get(call).cloned());
        let included = match known {
            Some(included) => included,
            None => {
                let cuts = self.cuts;
                let included = Rc::new(self.render_named(name, dot, passes_dot)?);
                if let Some(call) = call
                    && self.cuts == cuts
                {
                    includes.borrow_mut().insert(call, included.clone());
                }
                included
            }
        };
        self.blocks.extend(&included.blocks);
        if let Some(trace) = &mut self.trace {
            trace.extend(included.reads.iter().map(|read| Read {
                site: self.site.clone(),
                ..read.clone()
            }));
        }
        Some(included.value.clone())
    }
}
