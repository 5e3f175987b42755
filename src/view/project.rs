//! Prints a template once for each choice of arms, until every arm that can be taken has been.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::evaluate::{Data, Taint, Value};
use super::{Actions, Hole, Library, Origin, Passed, Rendered, Segment, Values, View};
use crate::catalog::Catalog;
use crate::catalog::Version;
use crate::settings::Settings;
use crate::syntax::gotmpl::{Arm, ArmKind, Block, Expr, Node};
use crate::syntax::stand_in::{HOLE, placeholder_number};
use crate::syntax::text::Span;

const MAX_VIEWS: usize = 256;
/// Named templates may include each other without end.
const MAX_INCLUDE_DEPTH: usize = 12;
const MAX_INCLUDES: usize = 2000;

/// Keys whose value decides what a rule does, so that it is looked up rather than left as a placeholder.
const DECISIVE_KEYS: [&str; 3] = ["apiVersion", "kind", "sideEffects"];

/// How each condition that the target does not decide was answered.
pub type Choices = HashMap<String, bool>;

/// A template file, or one of the named templates in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub file: usize,
    pub define: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Projector<'p, 's> {
    pub catalog: &'p Catalog,
    pub settings: &'p Settings,
    pub target: Version,
    pub library: &'p Library<'s>,
    /// `None` outside a chart, where every value is unknown.
    pub values: Option<&'p Values<'s>>,
    pub actions: &'p Actions,
}

pub(super) struct Frame<'s> {
    pub file: usize,
    pub dot: Value,
    pub variables: Vec<(&'s str, Value)>,
    out: Rendered,
    arm: usize,
    /// What the conditions passed so far depend on.
    taint: Taint,
    /// The text being printed is there whatever the values are, and `.` is the caller's.
    is_portable: bool,
}

pub(super) struct Render<'p, 's> {
    pub projector: Projector<'p, 's>,
    pub frame: Frame<'s>,
    depth: usize,
    includes: usize,
    run: usize,
    choices: Choices,
    /// If set, only the way to this arm is followed, and nothing is printed.
    goal: Option<usize>,
    unseen: &'p mut BTreeSet<usize>,
    blocks: Vec<Passed>,
}

fn arm_numbers(nodes: &[Node], numbers: &mut BTreeSet<usize>) {
    let blocks = nodes.iter().filter_map(|node| {
        if let Node::Block(block) = node {
            Some(block)
        } else {
            None
        }
    });
    blocks
        .flat_map(|block| &block.arms)
        .for_each(|arm| numbers.extend(arm.number..arm.after));
}

impl<'s> Frame<'s> {
    fn new(file: usize, dot: Value, is_portable: bool) -> Self {
        Self {
            file,
            variables: vec![("$", dot.clone())],
            dot,
            out: Rendered::default(),
            arm: 0,
            taint: Taint::default(),
            is_portable,
        }
    }
}

impl<'p, 's> Projector<'p, 's> {
    fn body(&self, root: Root) -> &'p [Node<'s>] {
        let template = self.library.template(root.file).ok();
        template
            .and_then(|template| {
                root.define.map_or(Some(&template.body), |index| {
                    template.defines.get(index).map(|define| &define.2)
                })
            })
            .map_or(&[], Vec::as_slice)
    }

    /// Views that between them take every arm, and whether the limit on views was enough for that.
    pub fn views(&self, root: Root) -> (Vec<View>, bool) {
        let mut unseen = BTreeSet::new();
        arm_numbers(self.body(root), &mut unseen);
        let mut views = vec![self.render(root, Choices::new(), None, &mut unseen)];
        while let Some(&goal) = unseen.first() {
            // The conditions on the way to one arm are answered first, and the rest so as to see the most.
            let mut pursued = BTreeSet::from([goal]);
            let way = self.render(root, Choices::new(), Some(goal), &mut pursued);
            if pursued.is_empty() {
                if views.len() == MAX_VIEWS {
                    return (views, false);
                }
                views.push(self.render(root, way.choices, None, &mut unseen));
            }
            unseen.remove(&goal);
        }
        (views, true)
    }

    /// The view for choices made earlier.
    pub fn replay(&self, root: Root, choices: &Choices) -> View {
        self.render(root, choices.clone(), None, &mut BTreeSet::new())
    }

    fn render(&self, root: Root, choices: Choices, goal: Option<usize>, unseen: &mut BTreeSet<usize>) -> View {
        let frame = Frame::new(root.file, Data::root().into(), true);
        let mut render = Render {
            projector: *self,
            frame,
            depth: 0,
            includes: 0,
            run: 0,
            choices,
            goal,
            unseen,
            blocks: Vec::new(),
        };
        render.nodes(self.body(root));
        View {
            rendered: render.frame.out,
            choices: render.choices,
            blocks: render.blocks,
        }
    }

    /// Whether an add-on serves a version. With no target for it, its newest release is asked.
    pub(super) fn addon_serves(&self, api: &str, kind: Option<&str>) -> Option<bool> {
        let mut entries = self
            .catalog
            .old_version(api)
            .filter(|entry| kind.is_none_or(|kind| entry.has_kind(kind)))
            .peekable();
        let target = self.settings.target_for(entries.peek()?.pass)?;
        entries
            .all(|entry| entry.removed().is_some_and(|removed| removed <= target))
            .then_some(false)
    }
}

/// The function at the bottom of a pipeline of layout functions, its arguments, and the indentation asked for.
fn layout<'e, 's>(mut expr: &'e Expr<'s>) -> (&'e Expr<'s>, Option<(bool, Option<usize>)>) {
    let mut indent = None;
    while let Expr::Call(name @ ("indent" | "nindent" | "trim" | "trimSuffix" | "trimAll" | "tpl"), arguments) = expr {
        let Some(inner) = (if *name == "tpl" {
            arguments.first()
        } else {
            arguments.last()
        }) else {
            break;
        };
        if name.ends_with("indent") && indent.is_none() {
            indent = Some((
                *name == "nindent",
                if let Expr::Constant(width) = arguments[0] {
                    width.parse().ok()
                } else {
                    None
                },
            ));
        }
        expr = inner;
    }
    (expr, indent)
}

impl<'s> Render<'_, 's> {
    fn nodes(&mut self, nodes: &[Node<'s>]) {
        for node in nodes {
            let goal = self.goal.filter(|_| self.depth == 0);
            match node {
                Node::Text(_) | Node::Print(..) if goal.is_some() => {}
                Node::Block(block)
                    if goal
                        .is_some_and(|goal| !block.arms.iter().any(|arm| (arm.number..arm.after).contains(&goal))) =>
                {
                    self.skip(block)
                }
                Node::Text(span) => self.emit(
                    &self.projector.library.texts[self.frame.file][span.clone()],
                    Origin::Text,
                    span,
                ),
                Node::Print(span, expr) => self.print(span, expr),
                Node::Block(block) => self.block(block),
                Node::Assign { name, is_new, value } => {
                    let mut value = self.evaluate(value);
                    self.run += 1;
                    match self
                        .frame
                        .variables
                        .iter_mut()
                        .rfind(|(own, _)| own == name)
                        .filter(|_| !is_new)
                    {
                        Some((_, old)) => {
                            value.taint.cluster |= self.frame.taint.cluster;
                            *old = value;
                        }
                        None => self.frame.variables.push((name, value)),
                    }
                }
                Node::Silent => self.run += 1,
            }
        }
    }

    /// Passes a block by. A variable that it may change is unknown afterwards.
    fn skip(&mut self, block: &Block<'s>) {
        for node in block.arms.iter().flat_map(|arm| &arm.body) {
            match node {
                Node::Block(inner) => self.skip(inner),
                Node::Assign {
                    name, is_new: false, ..
                } => self.frame.variables.push((name, Data::Unknown.into())),
                _ => {}
            }
        }
    }

    fn emit(&mut self, text: &str, origin: Origin, source: &Span) {
        let frame = &mut self.frame;
        let (start, file, arm, is_portable) = (frame.out.text.len(), frame.file, frame.arm, frame.is_portable);
        frame.out.segments.push(Segment {
            start,
            origin,
            file,
            source: source.clone(),
            site: None,
            arm,
            run: self.run,
            is_portable,
        });
        frame.out.text.push_str(text);
    }

    /// Prints text that an action fetched from elsewhere.
    fn emit_fetched(&mut self, text: &Rendered, action: &Span, taint: Taint) {
        let (first, frame) = (self.frame.out.segments.len(), &mut self.frame);
        frame.out.push(text);
        frame.taint = frame.taint | taint;
        for segment in &mut frame.out.segments[first..] {
            (segment.site, segment.arm) = (Some(action.start), frame.arm);
            segment.is_portable &= frame.is_portable;
        }
        self.run += 1;
    }

    fn print(&mut self, span: &Span, expr: &Expr<'s>) {
        let source = self.projector.library.texts[self.frame.file];
        let (inner, indent) = layout(expr);
        let out = &self.frame.out.text;
        // Only the end of a line can matter, and looking no further keeps one huge line from being slow.
        let tail = &out[out.floor_char_boundary(out.len().saturating_sub(256))..];
        let line = tail.rsplit('\n').next().unwrap_or_default();
        let (starts_line, column) = (line.trim().is_empty(), line.len());
        let rest = source[span.end..].trim_start_matches([' ', '\t']);
        let is_alone = source[..span.start]
            .trim_end_matches([' ', '\t'])
            .chars()
            .next_back()
            .is_none_or(|c| c == '\n' || c == '}')
            && (rest.is_empty() || rest.starts_with(['\n', '\r']));
        let is_include = matches!(inner, Expr::Call("include" | "template", _));
        let key = line.trim_start_matches([' ', '-', '"']);
        let is_decisive = DECISIVE_KEYS.iter().any(|name| {
            key.strip_prefix(name)
                .is_some_and(|rest| rest.trim_start_matches('"').starts_with(':'))
        });
        // Charts older than `nindent` get its effect from a named template that begins with a line break.
        let opens_block = is_include
            && indent.is_some_and(|(breaks, _)| !breaks)
            && line.trim_end().ends_with(':')
            && self
                .resolved(inner)
                .data
                .printed()
                .is_some_and(|printed| printed.text.starts_with(['\n', '\r']));
        let is_lines = opens_block
            || indent.is_some_and(|(breaks, _)| breaks || starts_line)
            || is_alone && (starts_line || is_include);
        // In a named template, a line of its own may be all that it returns.
        let may_be_result =
            self.depth > 0 && self.frame.out.text.trim().is_empty() && !matches!(inner, Expr::Call("toYaml", _));
        if matches!(expr, Expr::Call("fail" | "set" | "unset", _)) {
            self.run += 1;
            return;
        }
        if is_decisive || may_be_result || is_lines && is_include {
            let value = self.resolved(expr);
            let is_guess = value.taint.values && !value.taint.cluster && !is_decisive && !is_include;
            // A named template whose lines are themselves unknown shows nothing.
            let is_unknown_line =
                |line: &str| !line.trim().is_empty() && line.trim().chars().all(|c| placeholder_number(c).is_some());
            let shows_something =
                |text: &Rc<Rendered>| is_decisive || may_be_result || !text.text.lines().any(is_unknown_line);
            if let Some(text) = value.data.printed().filter(|text| !is_guess && shows_something(text)) {
                return self.emit_fetched(&text, span, value.taint);
            }
        }
        if !is_lines || self.depth > 0 && indent.is_none() && may_be_result {
            if indent.is_some() && !starts_line && self.frame.out.text.ends_with(':') {
                self.emit(" ", Origin::Made, &(span.start..span.start));
            }
            let placeholder = self.projector.actions.placeholder(&source[span.clone()]);
            return self.emit(placeholder.encode_utf8(&mut [0; 4]), Origin::Action, span);
        }
        let values = match inner {
            Expr::Call("toYaml", arguments) => arguments.first().map(|argument| self.evaluate(argument).data),
            // Library charts render a value through a helper that takes it under this name.
            Expr::Call("include", arguments) => arguments
                .get(1)
                .map(|argument| self.evaluate(argument))
                .filter(|argument| matches!(argument.data, Data::Dict(_)))
                .map(|argument| argument.field("value").data),
            _ => None,
        };
        let values = if let Some(Data::Path(path)) = values {
            path.strip_prefix(&["Values".to_owned()]).map(<[String]>::to_vec)
        } else {
            None
        };
        let number = self.projector.actions.hole(
            &source[span.clone()],
            Hole {
                values: values.filter(|_| self.projector.values.is_some()),
            },
        );
        let breaks = if indent.is_some_and(|(breaks, _)| breaks) || !starts_line {
            "\n"
        } else {
            ""
        };
        let width = indent.and_then(|(_, width)| width).map(|width: usize| width.min(1000));
        let doubt = if width.is_none() && (column == 0 || !starts_line || indent.is_some()) {
            "?"
        } else {
            ""
        };
        self.emit(
            &format!(
                "{breaks}{:width$}#{HOLE}{number}{doubt}",
                "",
                width = width.unwrap_or(0)
            ),
            Origin::Action,
            span,
        );
        self.run += 1;
    }

    pub(super) fn include(&mut self, name: &Expr<'s>, argument: Option<&Expr<'s>>) -> Value {
        let library = self.projector.library;
        let name = self.resolved(name).data.known().unwrap_or_default();
        self.includes += 1;
        let is_affordable = self.depth < MAX_INCLUDE_DEPTH && self.includes < MAX_INCLUDES;
        let Some((file, _, body)) = library
            .define(&name)
            .filter(|(file, span, _)| is_affordable && !library.is_whole_object(*file, span))
        else {
            return Data::Unknown.into();
        };
        let dot = argument.map_or(Data::Nil.into(), |argument| self.evaluate(argument));
        let caller = std::mem::replace(&mut self.frame, Frame::new(file, dot, argument == Some(&Expr::Dot)));
        self.depth += 1;
        self.nodes(body);
        self.depth -= 1;
        let Frame { out, taint, .. } = std::mem::replace(&mut self.frame, caller);
        Value {
            data: if out.text.len() > 1 << 20 {
                Data::Unknown
            } else {
                Data::Text(Rc::new(out))
            },
            taint,
        }
    }

    fn block(&mut self, block: &Block<'s>) {
        let (mut is_decided, mut taken) = (true, block.arms.len() - 1);
        for (index, arm) in block.arms.iter().enumerate() {
            let Some((_, _, test)) = &arm.test else { break };
            let last = block.arms[block.arms.len() - 1].after;
            let is_unseen = |range: Span| self.depth == 0 && self.unseen.range(range).next().is_some();
            let wanted = is_unseen(arm.number..arm.after) || !is_unseen(arm.after..last);
            let (holds, is_settled) = self.decide(test, wanted);
            is_decided &= is_settled;
            if holds {
                taken = index;
                break;
            }
        }
        self.pass(block, taken, is_decided);
        self.arm(&block.arms[taken], is_decided);
    }

    fn pass(&mut self, block: &Block, taken: usize, is_decided: bool) {
        let ends = block
            .arms
            .iter()
            .skip(1)
            .map(|next| next.head.start)
            .chain([block.end.start]);
        let bodies = block
            .arms
            .iter()
            .zip(ends)
            .map(|(arm, end)| arm.head.end..end)
            .collect();
        let is_bare = matches!(&block.arms[..], [first, other] if other.head.is_empty() && first.test.as_ref().is_some_and(|(kind, ..)| *kind != ArmKind::Range));
        let span = block.arms[0].head.start..block.end.end;
        if is_decided || self.depth == 0 && is_bare {
            self.blocks.push(Passed {
                file: self.frame.file,
                span,
                bodies,
                taken,
                is_decided,
                bare_end: is_bare.then_some(block.end.start),
            });
        }
    }

    fn arm(&mut self, arm: &Arm<'s>, is_decided: bool) {
        let outer = (
            self.frame.dot.clone(),
            self.frame.variables.len(),
            self.frame.arm,
            self.frame.is_portable,
        );
        if let Some((kind, names, test)) = arm
            .test
            .as_ref()
            .filter(|(kind, names, _)| *kind != ArmKind::If || !names.is_empty())
        {
            let value = self.evaluate(test);
            let value = if *kind == ArmKind::Range {
                value.field("")
            } else {
                value
            };
            self.frame
                .variables
                .extend(names.iter().map(|name| (*name, Data::Unknown.into())));
            if let Some((_, last)) = self.frame.variables.last_mut().filter(|_| !names.is_empty()) {
                *last = value.clone();
            }
            if *kind != ArmKind::If {
                self.frame.dot = value;
            }
        }
        if self.depth == 0 {
            self.unseen.remove(&arm.number);
            self.frame.arm = arm.number;
        } else {
            self.frame.is_portable &= is_decided;
        }
        self.run += 1;
        self.nodes(&arm.body);
        self.run += 1;
        self.frame.variables.truncate(outer.1);
        (self.frame.dot, self.frame.arm, self.frame.is_portable) = (outer.0, outer.2, outer.3);
    }

    /// Answers a condition, as `wanted` if that is open. Also returns whether the target alone settles it.
    fn decide(&mut self, test: &Expr<'s>, wanted: bool) -> (bool, bool) {
        // Outside named templates, the parts of these are decided one by one below, and evaluating them twice is dear.
        if let Expr::Call(name @ ("not" | "and" | "or"), operands) = test
            && self.depth == 0
            && !operands.is_empty()
        {
            return self.decide_junction(name, operands, wanted);
        }
        let value = self.resolved(test);
        self.frame.taint = self.frame.taint | value.taint;
        if let Some(truth) = value.settled() {
            return (truth, true);
        }
        if self.depth > 0 {
            // A named template is printed once, as the default values have it.
            self.frame.taint.values = true;
            return (value.data.truth().unwrap_or(true), false);
        }
        let holds = match test {
            Expr::Call("empty", operands) if operands.len() == 1 => !self.decide(&operands[0], !wanted).0,
            Expr::Call(name @ ("eq" | "ne"), operands) if operands.len() == 2 => {
                self.choose_equal(operands, wanted == (*name == "eq")) == (*name == "eq")
            }
            _ => {
                let name = self.name_of(test);
                *self.choices.entry(name).or_insert(wanted)
            }
        };
        (holds, false)
    }

    fn decide_junction(&mut self, name: &str, operands: &[Expr<'s>], wanted: bool) -> (bool, bool) {
        if name == "not" {
            let (holds, is_settled) = self.decide(&operands[0], !wanted);
            return (!holds, is_settled);
        }
        let (stop_at, mut are_settled) = (name == "or", true);
        for operand in operands {
            let (holds, is_settled) = self.decide(operand, wanted);
            if holds == stop_at {
                return (holds, is_settled);
            }
            are_settled &= is_settled;
        }
        (!stop_at, are_settled)
    }

    /// One value cannot equal two different constants.
    fn choose_equal(&mut self, operands: &[Expr<'s>], wanted: bool) -> bool {
        let is_constant = |operand: &Expr| matches!(operand, Expr::String(..) | Expr::Constant(_));
        let (subject, other) = if is_constant(&operands[0]) {
            (&operands[1], &operands[0])
        } else {
            (&operands[0], &operands[1])
        };
        let (subject, other_name) = (self.name_of(subject), self.name_of(other));
        let is_taken = self.choices.get(&format!("{subject}=")).is_some_and(|taken| *taken) && is_constant(other);
        let holds = *self
            .choices
            .entry(format!("{subject}={other_name}"))
            .or_insert(wanted && !is_taken);
        if holds {
            self.choices.insert(format!("{subject}="), true);
        }
        holds
    }

    /// A name that is the same wherever the same thing is tested, and after the file has been edited.
    fn name_of(&mut self, expr: &Expr<'s>) -> String {
        match expr {
            Expr::String(text, _) => format!("{text:?}"),
            Expr::Constant(word) => (*word).to_owned(),
            Expr::Call(name, arguments) => format!(
                "{name}({})",
                arguments
                    .iter()
                    .map(|argument| self.name_of(argument))
                    .collect::<Vec<_>>()
                    .join(" ")
            ),
            Expr::Method(_, arguments) => format!(
                "has({})",
                arguments
                    .iter()
                    .map(|argument| self.name_of(argument))
                    .collect::<Vec<_>>()
                    .join(" ")
            ),
            _ => match (self.evaluate(expr).data, expr) {
                (Data::Path(path), _) => path.join("."),
                (_, Expr::Fields(base, fields)) => format!("{}{fields}", self.name_of(base)),
                (_, other) => format!("{other:?}"),
            },
        }
    }
}
