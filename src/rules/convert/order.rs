//! What the order of a rewrite's steps means: a later step can put something where an earlier one took it away.

use crate::catalog::{FieldPath, Step, StepKind};

/// The field that a step leaves absent.
pub fn emptied(step: &Step) -> Option<&FieldPath> {
    match &step.kind {
        StepKind::Move { path, .. } | StepKind::Remove(path) => Some(path),
        _ => None,
    }
}

/// The field that a step can bring into being.
pub fn filled(step: &Step) -> Option<&FieldPath> {
    match &step.kind {
        StepKind::Move { to, .. } => Some(to),
        StepKind::Default(default) | StepKind::Require(default) => Some(&default.path),
        _ => None,
    }
}

/// Whether a finished object can look as if `step` had not run, because of the steps after it.
pub fn is_undone_by<'s>(step: &Step, later: impl IntoIterator<Item = &'s Step>) -> bool {
    let mut later = later.into_iter();
    match &step.kind {
        // A field that moves below its own key shows by itself whether it has.
        StepKind::Move { path, to } if to.0.starts_with(&path.0) => false,
        StepKind::Move { path, .. } | StepKind::Remove(path) => later.any(|other| refills(other, path)),
        StepKind::Require(default) => later.filter_map(emptied).any(|path| path == &default.path),
        _ => false,
    }
}

pub fn refills(step: &Step, path: &FieldPath) -> bool {
    filled(step).is_some_and(|filled| filled.0.starts_with(&path.0) || path.0.starts_with(&filled.0))
}

/// Whether running the steps on their own result could change it again.
pub fn must_run_once(steps: &[Step]) -> bool {
    let mut numbered = steps.iter().enumerate();
    numbered.any(|(number, step)| is_undone_by(step, &steps[number + 1..]))
}
