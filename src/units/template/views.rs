//! The three ways to render a template: with every arm, with every arm and a trace, and as views.

use std::collections::BTreeSet;

use super::choices::{Choices, Chooser, NewGuards};
use super::projector::{PassedBlock, Projector};
use super::record::Trace;
use super::render::{Gap, Mode, Walk, walk};
use super::rendered::Rendered;
use super::value::Value;
use crate::syntax::gotmpl::Node;
use crate::units::draft::Root;

pub const MAX_VIEWS: usize = 256;

/// What a template prints for one choice of arms.
#[derive(Debug, Default)]
pub struct View {
    pub rendered: Rendered,
    pub choices: Choices,
    pub blocks: Vec<PassedBlock>,
}

pub struct Views {
    pub views: Vec<View>,
    /// The limit on views was enough to take every arm.
    pub are_complete: bool,
}

/// Where a rendering starts.
#[derive(Clone)]
pub struct Start {
    pub root: Root,
    pub dot: Value,
}

impl Start {
    pub fn at_top(root: Root) -> Self {
        Self {
            root,
            dot: Value::top(),
        }
    }

    fn walk(&self, projector: Projector, mode: Mode) -> Walk {
        walk(projector, projector.library.body(self.root), self.dot.clone(), mode)
    }
}

pub struct Survey {
    /// All that a template can print on the target, arm after arm. It need not be YAML, but it holds each word that
    /// a view can, for the cost of one. `None` where it would not.
    pub rendered: Option<Rendered>,
    pub gap: Option<Gap>,
}

pub fn survey(projector: Projector, start: &Start) -> Survey {
    let walk = start.walk(projector, Mode::Survey);
    Survey {
        rendered: (!walk.hides_something).then_some(walk.rendered),
        gap: walk.gap,
    }
}

/// Evaluates every action that the target allows.
pub fn trace(projector: Projector, start: &Start) -> Trace {
    match start.walk(projector, Mode::Trace(Trace::default())).mode {
        Mode::Trace(trace) => trace,
        _ => Trace::default(),
    }
}

/// Views that between them take every arm.
pub fn views(projector: Projector, start: &Start) -> Views {
    let mut unseen = BTreeSet::new();
    for node in projector.library.body(start.root).nodes {
        if let Node::Block(block) = node {
            unseen.extend(block.numbers());
        }
    }
    let mut views = Vec::new();
    let mut choices = Some(Choices::new());
    while let Some(first_choices) = choices {
        if views.len() == MAX_VIEWS {
            return Views {
                views,
                are_complete: false,
            };
        }
        let mut chooser = Chooser {
            choices: first_choices,
            unseen,
            ..Chooser::default()
        };
        views.push(render(projector, start, &mut chooser));
        unseen = chooser.unseen;
        choices = way_to_next_arm(projector, start, &mut unseen);
    }
    Views {
        views,
        are_complete: true,
    }
}

/// The answers that lead to the first unseen arm that can be taken. It counts as seen from here on.
fn way_to_next_arm(projector: Projector, start: &Start, unseen: &mut BTreeSet<usize>) -> Option<Choices> {
    while let Some(goal) = unseen.pop_first() {
        if let Some(way) = way_to_arm(projector, start, goal, Choices::new()) {
            return Some(way);
        }
    }
    None
}

/// The answers that lead to an arm, if there are any that agree with those `given`.
pub fn way_to_arm(projector: Projector, start: &Start, goal: usize, given: Choices) -> Option<Choices> {
    let mut chooser = Chooser {
        choices: given,
        unseen: [goal].into(),
        goal: Some(goal),
        ..Chooser::default()
    };
    let way = render(projector, start, &mut chooser);
    chooser.unseen.is_empty().then_some(way.choices)
}

/// The view for choices made earlier.
pub fn replay(projector: Projector, start: &Start, choices: &Choices, new_guards: NewGuards) -> View {
    let mut chooser = Chooser {
        choices: choices.clone(),
        new_guards,
        ..Chooser::default()
    };
    render(projector, start, &mut chooser)
}

fn render(projector: Projector, start: &Start, chooser: &mut Chooser) -> View {
    let walk = start.walk(projector, Mode::View(std::mem::take(chooser)));
    if let Mode::View(after) = walk.mode {
        *chooser = after;
    }
    View {
        rendered: walk.rendered,
        choices: std::mem::take(&mut chooser.choices),
        blocks: walk.blocks,
    }
}
