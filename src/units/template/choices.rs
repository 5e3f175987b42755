//! Answers the conditions that the target leaves open, so that the views between them take every arm.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use hashbrown::HashMap;

use super::evaluate::{Junction, Surroundings, evaluate, resolved};
use super::frame::Binding;
use super::record::Usage;
use super::value::{Data, Dependence};
use crate::syntax::gotmpl::{Arm, Block, Expr, Node};
use crate::syntax::text::Span;

/// How each open condition was answered, by a name that is the same wherever the same thing is tested.
pub type Choices = HashMap<String, bool>;

/// The answer to a condition.
#[derive(Clone, Copy)]
pub struct Answer {
    pub holds: bool,
    /// The target alone gives it.
    pub is_settled: bool,
    pub depends: Dependence,
}

impl Answer {
    fn open(holds: bool) -> Self {
        Self {
            holds,
            is_settled: false,
            depends: Dependence::VALUES,
        }
    }

    fn negated(self) -> Self {
        Self {
            holds: !self.holds,
            ..self
        }
    }
}

/// The guards that a fix has written, which no earlier view knows.
#[derive(Clone, Default)]
pub struct NewGuards {
    /// The new text of the template, in order.
    pub spans: Vec<Span>,
    pub outcome: GuardOutcome,
    pub holes: Vec<KeptHole>,
}

/// New text that prints a value with the old defaults, and stands for the hole that printed it without.
#[derive(Clone)]
pub struct KeptHole {
    pub span: Span,
    pub number: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum GuardOutcome {
    #[default]
    Hold,
    Fail,
}

/// Picks the arms of one view.
#[derive(Default)]
pub struct Chooser {
    pub choices: Choices,
    /// The arms that no view has taken yet.
    pub unseen: BTreeSet<usize>,
    /// If set, only the way to this arm is followed, and nothing is printed.
    pub goal: Option<usize>,
    pub new_guards: NewGuards,
}

impl Chooser {
    /// Answers the test of one arm of a block, so as to see the most.
    pub fn answer(&mut self, around: &mut impl Surroundings, block: &Block, arm: &Arm, test: &Expr) -> Answer {
        let spans = &self.new_guards.spans;
        let written = spans.get(spans.partition_point(|span| span.end <= arm.head.start));
        if written.is_some_and(|span| span.contains(&arm.head.start)) {
            return Answer::open(self.new_guards.outcome == GuardOutcome::Hold);
        }
        let has_unseen = |numbers: Range<usize>| self.unseen.range(numbers).next().is_some();
        // What follows the block is only seen if the turn goes on.
        let ends_turn = arm.body.iter().any(|node| matches!(node, Node::EndOfTurn));
        let wanted = has_unseen(arm.numbers.clone()) || !ends_turn && !has_unseen(arm.numbers.end..block.numbers().end);
        self.decide(around, test, wanted)
    }

    fn decide(&mut self, around: &mut impl Surroundings, test: &Expr, wanted: bool) -> Answer {
        match test {
            Expr::Call("not" | "empty", operands) if operands.len() == 1 => {
                return self.decide(around, &operands[0], !wanted).negated();
            }
            Expr::Call("and", operands) => return self.decide_junction(around, Junction::And, operands, wanted),
            Expr::Call("or", operands) => return self.decide_junction(around, Junction::Or, operands, wanted),
            _ => {}
        }
        let value = resolved(around, test, Usage::Tested);
        if let Some(holds) = value.settled() {
            return Answer {
                depends: value.depends,
                holds,
                is_settled: true,
            };
        }
        match test {
            Expr::Call("eq", operands) if operands.len() == 2 => self.choose_equal(around, operands, wanted),
            Expr::Call("ne", operands) if operands.len() == 2 => self.choose_equal(around, operands, !wanted).negated(),
            _ => Answer::open(*self.choices.entry(name_of(around, test)).or_insert(wanted)),
        }
    }

    /// `and` stops at the first operand that is false, and `or` at the first that is true.
    fn decide_junction(
        &mut self,
        around: &mut impl Surroundings,
        junction: Junction,
        operands: &[Expr],
        wanted: bool,
    ) -> Answer {
        let stop_at = junction.stops_at();
        let mut is_settled = true;
        let mut depends = Dependence::default();
        for operand in operands {
            let answer = self.decide(around, operand, wanted);
            if answer.holds == stop_at {
                return answer;
            }
            is_settled &= answer.is_settled;
            depends = depends.and(answer.depends);
        }
        Answer {
            holds: !stop_at,
            depends,
            is_settled,
        }
    }

    /// One value cannot equal two different constants.
    fn choose_equal(&mut self, around: &mut impl Surroundings, operands: &[Expr], wanted: bool) -> Answer {
        let is_constant = |operand: &Expr| matches!(operand, Expr::String { .. } | Expr::Constant(_));
        let subject_index = usize::from(is_constant(&operands[0]));
        let other = &operands[1 - subject_index];
        let equals_something = format!("{}=", name_of(around, &operands[subject_index]));
        let equals_this = format!("{equals_something}{}", name_of(around, other));
        let is_taken = is_constant(other) && self.choices.contains_key(&equals_something);
        let holds = *self.choices.entry(equals_this).or_insert(wanted && !is_taken);
        if holds {
            self.choices.insert(equals_something, true);
        }
        Answer::open(holds)
    }
}

/// A name that stays the same when the file is edited.
fn name_of(around: &mut impl Surroundings, expr: &Expr) -> String {
    let mut name = String::new();
    write_name(around, expr, &mut name);
    name
}

/// For a `.` or a variable that takes its value from `expr`.
pub fn binding_to(around: &mut impl Surroundings, expr: &Expr) -> Binding {
    let mut hasher = DefaultHasher::new();
    name_of(around, expr).hash(&mut hasher);
    Binding(hasher.finish())
}

fn write_name(around: &mut impl Surroundings, expr: &Expr, name: &mut String) {
    if matches!(expr, Expr::Dot | Expr::Variable(_) | Expr::Fields(..))
        && let Data::Path(path) = evaluate(around, expr, Usage::Tested).data
    {
        return name.push_str(path.as_str());
    }
    match expr {
        Expr::String { text, .. } => _ = write!(name, "{text:?}"),
        Expr::Constant(word) => name.push_str(word),
        Expr::Variable(word) => _ = write!(name, "{word}@{:x}", around.binding(expr).0),
        Expr::Dot => _ = write!(name, ".@{:x}", around.binding(expr).0),
        Expr::Fields(base, fields) => {
            write_name(around, base, name);
            name.push_str(fields);
        }
        Expr::Call(function, arguments) => write_call(around, function, arguments, name),
        Expr::Method(_, arguments) => write_call(around, ".Has", arguments, name),
    }
}

fn write_call(around: &mut impl Surroundings, function: &str, arguments: &[Expr], name: &mut String) {
    name.extend(["(", function]);
    for argument in arguments {
        name.push(' ');
        write_name(around, argument, name);
    }
    name.push(')');
}
