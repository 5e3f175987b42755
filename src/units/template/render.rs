//! Walks a template once, and prints what it passes.

use std::rc::Rc;

use super::choices::{Answer, Chooser, binding_to};
use super::classify::{Class, Cursor, Layout, classify, may_open_block};
use super::documents;
use super::evaluate::{Surroundings, evaluate, resolved, use_whole};
use super::frame::{Binding, Body, Frame, IncludedObject, Variable};
use super::functions::MAX_TEXT;
use super::projector::{Call, Included, PassedBlock, Projector, stability_by_name};
use super::record::{ActionFacts, ObjectCall, Read, Trace, Usage};
use super::rendered::{Origin, Rendered};
use super::value::{Data, Dependence, Path, Value};
use super::writes::{has_content, key_of, prints_anything, prints_its_value};
use crate::catalog::Version;
use crate::diagnostic::{FileId, Position};
use crate::rules::Stability;
use crate::syntax::gotmpl::{self, Arm, Assignment, Block, Expr, Node, Print, TestKind};
use crate::syntax::stand_in::placeholder_number;
use crate::syntax::text::Span;

/// Named templates may include each other without end.
const MAX_INCLUDE_DEPTH: usize = 12;
pub const MAX_INCLUDES: usize = 2000;
/// How many turns of loops over literal lists one trace follows.
const MAX_TURNS: usize = 256;

pub enum Mode {
    /// Every arm that the target allows is walked.
    Survey,
    /// The same, and every action is evaluated, in all arms of named templates too, and what it reads is noted.
    Trace(Trace),
    /// One arm of each block of the template itself is walked.
    View(Chooser),
}

/// Why a walk does not show what the template prints.
pub enum Gap {
    TooManyIncludes {
        site: usize,
    },
    /// The items of a list in the values have different versions, and only the first is taken.
    ItemsDiffer {
        site: usize,
        old_version: String,
    },
}

/// What came of one walk.
pub struct Walk {
    pub rendered: Rendered,
    pub mode: Mode,
    pub blocks: Vec<PassedBlock>,
    /// Walking every arm does not show all that one choice of arms can print.
    pub hides_something: bool,
    pub gap: Option<Gap>,
}

pub fn walk<'r>(projector: Projector<'r, '_>, body: Body<'r>, dot: Value, mode: Mode) -> Walk {
    let mut renderer = Renderer::new(projector, Frame::new(body, dot), mode);
    renderer.body();
    Walk {
        rendered: renderer.frame.output,
        mode: renderer.mode,
        blocks: renderer.blocks,
        hides_something: renderer.hides_something,
        gap: renderer.gap,
    }
}

struct Renderer<'r, 's> {
    projector: Projector<'r, 's>,
    frame: Frame<'r>,
    mode: Mode,
    /// How many includes deep it is.
    depth: usize,
    includes: usize,
    turns: usize,
    blocks: Vec<PassedBlock>,
    /// The action or block of the template itself that is being evaluated.
    site: Span,
    /// Where the variables that the action at hand has read were last assigned.
    last_assignment: Option<usize>,
    /// The action at hand gives the value of a decisive key.
    is_deciding: bool,
    /// How many includes were not followed, for the limits.
    cuts: usize,
    hides_something: bool,
    gap: Option<Gap>,
}

impl<'r, 's> Renderer<'r, 's> {
    fn new(projector: Projector<'r, 's>, frame: Frame<'r>, mode: Mode) -> Self {
        Self {
            projector,
            frame,
            mode,
            depth: 0,
            includes: 0,
            turns: 0,
            blocks: Vec::new(),
            site: 0..0,
            last_assignment: None,
            is_deciding: false,
            cuts: 0,
            hides_something: false,
            gap: None,
        }
    }

    fn source(&self) -> &'r str {
        self.frame.body.source
    }

    fn is_in_named_template(&self) -> bool {
        self.depth > 0
    }

    fn trace(&mut self) -> Option<&mut Trace> {
        match &mut self.mode {
            Mode::Trace(trace) => Some(trace),
            _ => None,
        }
    }

    /// What picks the arms here. Nothing does in a named template.
    fn chooser(&mut self) -> Option<&mut Chooser> {
        match &mut self.mode {
            Mode::View(chooser) if self.depth == 0 => Some(chooser),
            _ => None,
        }
    }

    /// Runs `work`, and returns what it traced apart from the rest.
    fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Option<Trace>) {
        let outer = self.trace().map(std::mem::take);
        let result = work(self);
        let own = self
            .trace()
            .zip(outer)
            .map(|(own, outer)| std::mem::replace(own, outer));
        (result, own)
    }

    fn absorb(&mut self, inner: Option<&Trace>) {
        if let (Mode::Trace(trace), Some(inner)) = (&mut self.mode, inner) {
            trace.absorb(inner, &self.site);
        }
    }

    fn body(&mut self) {
        self.nodes(self.frame.body.nodes);
        if let Mode::Trace(trace) = &mut self.mode {
            let extended = self
                .frame
                .objects
                .iter()
                .filter(|object| is_extended(&self.frame.output.text, object));
            trace
                .extended_objects
                .extend(extended.map(|object| object.name.to_owned()));
        }
    }

    fn nodes(&mut self, nodes: &'r [Node<'r>]) {
        let goal = self.chooser().and_then(|chooser| chooser.goal);
        for node in nodes {
            if self.frame.has_ended_turn {
                return;
            }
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
                Node::EndOfTurn => self.frame.has_ended_turn = true,
                Node::Silent => self.frame.end_run(),
            }
        }
    }

    fn arrive_at(&mut self, site: &Span) {
        if !self.is_in_named_template() {
            self.site = site.clone();
        }
    }

    /// Only a choice needs it, and a path has a name of its own.
    fn binding_to(&mut self, expr: &Expr, value: &Value) -> Binding {
        if self.chooser().is_none() || matches!(value.data, Data::Path(_)) {
            return Binding::default();
        }
        binding_to(self, expr)
    }

    fn assign(&mut self, assignment: &'r Assignment<'r>) {
        self.arrive_at(&(assignment.offset..assignment.offset));
        let mut value = evaluate(self, &assignment.value, Usage::Used);
        if value.is_too_large() {
            value = Value::open().also(use_whole(self, &value));
        }
        if self.frame.is_one_of_several && !assignment.is_declaration {
            // Which of the two the variable holds from here on is not known, so what reads it could read either.
            let old = self.variable(assignment.name);
            use_whole(self, &old);
            use_whole(self, &value);
        }
        let binding = self.binding_to(&assignment.value, &value);
        self.frame.assign(assignment, value, binding);
    }

    fn print(&mut self, print: &'r Print<'r>) {
        self.arrive_at(&print.span);
        if self.is_tracing() {
            self.trace_action(print);
        }
        let layout = Layout::of(&print.expr);
        let is_at_margin = self.frame.line().is_empty() && layout.indent.is_none();
        let opens_block = may_open_block(&layout, self.cursor()) && self.begins_with_line_break(layout.inner);
        let class = classify(print, &layout, self.cursor(), opens_block);
        match class {
            Class::Silent => self.pass_silently(print),
            Class::Inline => self.placeholder(print, &layout),
            Class::Lines => self.hole(print, &layout),
            _ if self.fetch(print, &layout, class) => {}
            Class::Decisive | Class::Result => self.placeholder(print, &layout),
            Class::IncludedLines | Class::IndentedResult => self.hole(print, &layout),
        }
        let is_unindented = layout.indent.is_some_and(|indent| indent.width == Some(0));
        if self.is_tracing() && (is_at_margin || is_unindented) {
            self.note_object(layout.inner);
        }
    }

    fn pass_silently(&mut self, print: &Print) {
        // It may change a map.
        evaluate(self, &print.expr, Usage::Used);
        self.frame.end_run();
    }

    fn note_object(&mut self, printed: &'r Expr<'r>) {
        if let Expr::Call("include" | "template", arguments) = printed
            && let Some(Expr::String { text: name, .. }) = arguments.first()
            && self
                .projector
                .library
                .named(name)
                .is_some_and(|named| named.is_object())
        {
            let end = self.frame.output.text.len();
            self.frame.objects.push(IncludedObject { name, end });
        }
    }

    fn cursor(&self) -> Cursor<'_> {
        Cursor {
            line: self.frame.line(),
            begins_named_template: self.is_in_named_template() && self.frame.output.text.trim_start().is_empty(),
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
        self.frame.depends.on_files |= value.depends.on_files;
        let action = Position {
            file: self.file(),
            offset: print.span.start,
        };
        let facts = ActionFacts {
            stability: value.depends.stability,
            last_assignment: self.last_assignment,
        };
        if let Some(trace) = self.trace() {
            trace.note(action, facts);
        }
        self.last_assignment = outer;
    }

    /// Prints the action's own text, if that is known and worth having. Returns whether it was.
    fn fetch(&mut self, print: &Print, layout: &Layout, class: Class) -> bool {
        let outer = self.is_deciding;
        self.is_deciding |= class == Class::Decisive;
        let value = resolved(self, &print.expr, Usage::Used);
        self.is_deciding = outer;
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
            _ => layout.is_include() || !value.depends.on_values,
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
        let placeholder = self.projector.actions.placeholder_of(self.source(), print);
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
            Expr::Call("include", arguments) if self.passes_value_on(arguments.first()?) => {
                let argument = evaluate(self, arguments.get(1)?, Usage::Used);
                matches!(argument.data, Data::Dict(_)).then(|| argument.field("value"))?
            }
            _ => return None,
        };
        match printed.data {
            Data::Path(path) if !printed.depends.on_values => Some(path),
            _ => None,
        }
    }

    /// Library charts render a value through a helper that takes it as `value`. One that is not here is taken to.
    fn passes_value_on(&self, name: &Expr) -> bool {
        let Expr::String { text: name, .. } = name else {
            return false;
        };
        let named = self.projector.library.named(name);
        named.is_none_or(|named| prints_its_value(named.body.source, named.body.nodes))
    }

    fn block(&mut self, block: &'r Block<'r>) {
        if !self.is_in_named_template() && self.chooser().is_none() {
            return self.every_arm(block);
        }
        let mut is_settled = true;
        let mut tests = Dependence::default();
        let mut taken = block.arms.len() - 1;
        for (index, arm) in block.arms.iter().enumerate() {
            let answer = self.answer(block, arm);
            is_settled &= answer.is_settled;
            tests = tests.and(answer.depends);
            if answer.holds {
                taken = index;
                break;
            }
        }
        let is_own = !self.is_in_named_template();
        if is_settled || is_own && block.is_bare() {
            self.blocks.push(PassedBlock {
                start: Position {
                    file: self.file(),
                    offset: block.span.start,
                },
                taken,
                is_settled,
                is_users_switch: tests.on_override && !tests.on_cluster,
                offset: is_own.then_some(self.frame.output.text.len()),
            });
        }
        if is_own || is_settled {
            self.frame.depends = self.frame.depends.and(tests);
            return self.arm(&block.arms[taken], is_settled);
        }
        self.open_block(block, taken, tests);
    }

    /// A block of a named template whose arm the values choose. It is printed as the default values have it.
    fn open_block(&mut self, block: &'r Block<'r>, taken: usize, mut tests: Dependence) {
        self.note_other_arms(block, taken);
        let outer = std::mem::take(&mut self.frame.depends);
        let (start, reassignments) = (self.frame.output.text.len(), self.frame.reassignments);
        self.arm(&block.arms[taken], false);
        self.frame.has_ended_turn = false;
        let own = self.frame.depends;
        let is_fixed = !own.on_values && reassignments == self.frame.reassignments;
        tests.on_values = !(is_fixed && self.other_arms_print_the_same(block, taken, start));
        self.frame.depends = outer.and(own).and(tests);
    }

    /// Charts test a map before they read an override in it, and ask the cluster either way.
    fn other_arms_print_the_same(&mut self, block: &'r Block<'r>, taken: usize, start: usize) -> bool {
        let has_inner_block = |arm: &Arm| arm.body.iter().any(|node| matches!(node, Node::Block(_)));
        let may_ask_cluster = self.frame.depends.on_cluster || block.arms.iter().any(has_inner_block);
        if !may_ask_cluster || block.arms.iter().any(Arm::repeats) {
            return false;
        }
        // With the arms of each block traced twice, nested blocks would take exponential time.
        let mode = std::mem::replace(&mut self.mode, Mode::Survey);
        let blocks = self.blocks.len();
        let mut others = block.arms.iter().enumerate().filter(|(index, _)| *index != taken);
        let are_the_same = others.all(|(_, arm)| {
            let aside = self.aside(block, arm);
            !aside.depends.on_values && aside.reassignments == 0 && aside.output.text == self.frame.output.text[start..]
        });
        self.blocks.truncate(blocks);
        self.mode = mode;
        are_the_same
    }

    fn answer(&mut self, block: &Block, arm: &Arm) -> Answer {
        let Some(test) = &arm.test else {
            return Answer {
                holds: true,
                is_settled: true,
                depends: Dependence::default(),
            };
        };
        self.arrive_at(&block.span);
        if let Some(mut chooser) = self.chooser().map(std::mem::take) {
            let answer = chooser.answer(self, block, arm, &test.expr);
            self.mode = Mode::View(chooser);
            return answer;
        }
        let value = resolved(self, &test.expr, Usage::Tested);
        Answer {
            holds: value.data.truth().unwrap_or(true),
            is_settled: value.settled().is_some(),
            depends: value.depends,
        }
    }

    /// Walks an arm that is not taken, in a frame of its own.
    fn aside(&mut self, block: &Block, arm: &'r Arm<'r>) -> Frame<'r> {
        let aside = self.frame.aside();
        let frame = std::mem::replace(&mut self.frame, aside);
        let test = self.answer(block, arm);
        self.frame.depends.add_stability(test.depends.stability);
        if test.holds || !test.is_settled {
            self.arm(arm, false);
        }
        std::mem::replace(&mut self.frame, frame)
    }

    /// For the arms of a named template that other values take.
    fn note_other_arms(&mut self, block: &'r Block<'r>, taken: usize) {
        for (index, arm) in block.arms.iter().enumerate() {
            if index == taken && !arm.repeats() {
                continue;
            }
            self.frame.prints_more |= prints_anything(self.source(), &arm.body);
            if self.is_tracing() && index != taken {
                let aside = self.aside(block, arm).depends;
                self.frame.depends.add_stability(aside.stability);
                self.frame.depends.on_files |= aside.on_files;
            }
        }
    }

    /// Prints the arms that the target allows, one after another.
    fn every_arm(&mut self, block: &'r Block<'r>) {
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
            self.frame.has_ended_turn &= is_settled;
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

    fn arm(&mut self, arm: &'r Arm<'r>, is_settled: bool) {
        let binds = |test: &&gotmpl::Test| test.kind != TestKind::If || !test.variables.is_empty();
        let Some(test) = arm.test.as_ref().filter(binds) else {
            return self.turn(arm, is_settled, |_| {});
        };
        let value = evaluate(self, &test.expr, Usage::Used);
        let binding = self.binding_to(&test.expr, &value);
        let values = if arm.repeats() {
            self.items_of(&value)
        } else {
            vec![value]
        };
        for value in values {
            self.turn(arm, is_settled, |frame| {
                frame.bind(test, value, binding, arm.head.start)
            });
            self.frame.has_ended_turn &= !arm.repeats();
        }
    }

    /// What `.` is in each turn of a `range`. One turn stands for all, but where a trace can follow each item.
    fn items_of(&mut self, collection: &Value) -> Vec<Value> {
        match &collection.data {
            Data::List(items)
                if self.is_tracing() && collection.settled() == Some(true) && self.turns + items.len() <= MAX_TURNS =>
            {
                self.turns += items.len();
                items.iter().map(|item| item.clone().also(collection.depends)).collect()
            }
            Data::List(_) | Data::Dict(_) => vec![Data::Unknown.depending(use_whole(self, collection))],
            _ => vec![collection.field("")],
        }
    }

    fn turn(&mut self, arm: &'r Arm<'r>, is_settled: bool, bind: impl FnOnce(&mut Frame<'r>)) {
        let outside = self.frame.enter();
        bind(&mut self.frame);
        if self.is_in_named_template() {
            self.frame.is_portable &= is_settled;
        } else {
            self.frame.arm = arm.numbers.start;
            if let Some(chooser) = self.chooser() {
                chooser.unseen.remove(&arm.numbers.start);
            }
        }
        self.nodes(&arm.body);
        self.frame.leave(outside);
    }

    /// Counts an include, and says whether the limits let it be followed.
    fn may_go_deeper(&mut self) -> bool {
        self.includes += 1;
        if self.includes >= MAX_INCLUDES {
            self.gap.get_or_insert(Gap::TooManyIncludes { site: self.site.start });
            self.expose_values();
        }
        let may = self.depth < MAX_INCLUDE_DEPTH && self.includes < MAX_INCLUDES;
        self.cuts += usize::from(!may);
        may
    }

    fn render_named(&mut self, name: &str, dot: Value, passes_dot: bool) -> Option<Included> {
        let named = self.projector.library.named(name)?;
        if named.is_object() {
            self.trace()?.object_calls.push(ObjectCall {
                name: name.to_owned(),
                dot,
            });
            return None;
        }
        if !self.may_go_deeper() {
            return None;
        }
        let mut frame = Frame::new(named.body, dot);
        frame.is_portable = passes_dot;
        let caller = std::mem::replace(&mut self.frame, frame);
        let blocks = std::mem::take(&mut self.blocks);
        let last_assignment = self.last_assignment;
        self.depth += 1;
        let ((), trace) = self.apart(Self::body);
        self.depth -= 1;
        self.last_assignment = last_assignment;
        let frame = std::mem::replace(&mut self.frame, caller);
        Some(Included {
            value: if frame.output.text.len() > MAX_TEXT {
                Data::Unknown.depending(frame.depends)
            } else {
                frame.into_value()
            },
            blocks: std::mem::replace(&mut self.blocks, blocks),
            trace,
        })
    }

    /// The strings that may be part of a text for `tpl`: those of the values that went into it, in the whole stack.
    fn strings_behind(&self, text: &Value, own: &Trace) -> Vec<&'s str> {
        let (Some(values), Mode::Trace(all)) = (self.projector.values, &self.mode) else {
            return Vec::new();
        };
        // A variable's reads were made where it was assigned.
        let is_from_variable = own.reads.is_empty() && text.depends.on_values;
        let reads = if is_from_variable { &all.reads } else { &own.reads };
        let used = reads.iter().filter(|read| read.usage == Usage::Used);
        let mut strings: Vec<&str> = used
            .flat_map(|read| values.strings_at(self.projector.library.store, &read.path))
            .collect();
        strings.sort_unstable();
        strings.dedup();
        strings
    }

    /// Traces a text as `tpl` evaluates it, and says how stable its result is.
    fn trace_text(&mut self, source: &str, dot: &Value) -> Stability {
        let template = gotmpl::parse(source);
        let nodes = match &template {
            Ok(template) if template.body.iter().all(|node| matches!(node, Node::Text(_))) => return Stability::Stable,
            Ok(template) if self.may_go_deeper() => &template.body,
            // One action may open in one string and close in the next.
            _ => return use_whole(self, dot).and(Dependence::UNSEEN).stability,
        };
        let frame = Frame::new(
            Body {
                file: self.file(),
                source,
                nodes,
            },
            dot.clone(),
        );
        let mut inner = Renderer {
            depth: self.depth + 1,
            includes: self.includes,
            ..Renderer::new(self.projector, frame, Mode::Trace(Trace::default()))
        };
        inner.body();
        self.includes = inner.includes;
        self.cuts += inner.cuts;
        if let Some(trace) = inner.trace() {
            // Its actions stand in no file.
            trace.facts.clear();
            self.absorb(Some(trace));
        }
        inner.frame.depends.stability
    }
}

/// Whether the document that an object is printed into goes on with entries that belong to that object.
fn is_extended(output: &str, object: &IncludedObject) -> bool {
    let documents = documents::as_helm_does(output);
    let Some(document) = documents.iter().find(|document| document.end >= object.end) else {
        return false;
    };
    let mut keys = output[document.clone()]
        .lines()
        .filter(|line| has_content(line))
        .filter_map(key_of)
        .peekable();
    // With a `kind` of its own it is another object, in another arm.
    keys.peek().is_some() && keys.all(|key| key != "kind")
}

impl Surroundings for Renderer<'_, '_> {
    fn file(&self) -> FileId {
        self.frame.body.file
    }

    fn is_tracing(&self) -> bool {
        matches!(self.mode, Mode::Trace(_))
    }

    fn binding(&self, expr: &Expr) -> Binding {
        match expr {
            Expr::Variable(name) => self
                .frame
                .variable(name)
                .map(|variable| variable.binding)
                .unwrap_or_default(),
            _ => self.frame.dot_binding,
        }
    }

    fn expose_values(&mut self) {
        if self.is_tracing() {
            self.look_up(&Path::of_values(&[]), Usage::Used);
        }
    }

    fn hashed(&mut self, expr: &Expr) -> Value {
        let (value, mut trace) = self.apart(|renderer| resolved(renderer, expr, Usage::Used));
        if let Some(trace) = &mut trace {
            // A checksum of all the values is meant to change with any of them.
            trace.reads.retain(|read| !read.path.is_empty());
        }
        self.absorb(trace.as_ref());
        value
    }

    fn tpl(&mut self, text: &Expr, dot: Value) -> Value {
        let (text, trace) = self.apart(|renderer| resolved(renderer, text, Usage::Used));
        let known = text.data.known();
        let mut depends = text.depends;
        if let Some(trace) = &trace {
            let strings = self.strings_behind(&text, trace);
            for source in strings.into_iter().chain(known.as_deref()) {
                depends.add_stability(self.trace_text(source, &dot));
            }
            if text.depends.on_files {
                depends = depends.and(use_whole(self, &dot)).and(Dependence::UNSEEN);
            }
        }
        self.absorb(trace.as_ref());
        let is_plain =
            |known: &str| gotmpl::parse(known).is_ok_and(|template| matches!(template.body[..], [Node::Text(_)]));
        if known.as_deref().is_some_and(is_plain) {
            text.data.clone().depending(depends)
        } else {
            Data::Unknown.depending(depends)
        }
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
        if self.is_deciding
            && let Some(old_version) = self.projector.old_version_of_later_item(path)
        {
            let site = self.site.start;
            self.gap.get_or_insert(Gap::ItemsDiffer { site, old_version });
        }
        if let Mode::Trace(trace) = &mut self.mode {
            value.depends.stability = stability_by_name(path.keys());
            if let Some(path) = path.in_values() {
                trace.reads.insert(Read {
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
                is_traced: self.is_tracing(),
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
        self.absorb(included.trace.as_ref());
        Some(included.value.clone())
    }
}
