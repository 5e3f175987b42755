//! The three ways to render a template: with every arm, with every arm and a trace, and as views.

use std::collections::BTreeSet;

use super::choices::{Choices, Chooser, NewGuards};
use super::projector::{PassedBlock, Projector};
use super::record::Trace;
use super::render::Renderer;
use super::rendered::Rendered;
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

/// All that a template can print on the target, arm after arm. It need not be YAML, but it holds each word that a
/// view can, for the cost of one. `None` where it would not.
pub fn survey(projector: Projector, root: Root) -> Option<Rendered> {
    let mut renderer = Renderer::new(projector);
    let rendered = renderer.render(root);
    (!renderer.hides_something).then_some(rendered)
}

/// Evaluates every action that the target allows. What each depends on goes into the projector's memory.
pub fn trace(projector: Projector, root: Root) -> Trace {
    let mut renderer = Renderer::new(projector);
    renderer.trace = Some(Trace::default());
    renderer.render(root);
    renderer.trace.unwrap_or_default()
}

/// Views that between them take every arm.
pub fn views(projector: Projector, root: Root) -> Views {
    let mut unseen = BTreeSet::new();
    for node in projector.library.body(root) {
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
        views.push(render(projector, root, &mut chooser));
        unseen = chooser.unseen;
        choices = way_to_next_arm(projector, root, &mut unseen);
    }
    Views {
        views,
        are_complete: true,
    }
}

/// The answers that lead to the first unseen arm that can be taken. It counts as seen from here on.
fn way_to_next_arm(projector: Projector, root: Root, unseen: &mut BTreeSet<usize>) -> Option<Choices> {
    while let Some(&goal) = unseen.first() {
        let mut chooser = Chooser {
            unseen: [goal].into(),
            goal: Some(goal),
            ..Chooser::default()
        };
        let way = render(projector, root, &mut chooser);
        unseen.remove(&goal);
        if chooser.unseen.is_empty() {
            return Some(way.choices);
        }
    }
    None
}

/// The view for choices made earlier.
pub fn replay(projector: Projector, root: Root, choices: &Choices, new_guards: NewGuards) -> View {
    render(
        projector,
        root,
        &mut Chooser {
            choices: choices.clone(),
            new_guards,
            ..Chooser::default()
        },
    )
}

fn render(projector: Projector, root: Root, chooser: &mut Chooser) -> View {
    let mut renderer = Renderer::new(projector);
    renderer.chooser = Some(std::mem::take(chooser));
    let rendered = renderer.render(root);
    *chooser = renderer.chooser.unwrap_or_default();
    View {
        rendered,
        choices: std::mem::take(&mut chooser.choices),
        blocks: renderer.blocks,
    }
}
