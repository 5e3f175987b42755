//! The rewrites that bring a body to the shape of its version.

use super::attempt::{Attempt, blocked};
use super::rewrite::Rewrite;
use super::route::Route;
use super::{functions, order, steps};
use crate::catalog::{Catalog, Step, StepKind};
use crate::rules::objects::Object;
use crate::rules::select::select;
use crate::syntax::yaml::{Id, Tree};

#[derive(Clone, Debug)]
pub enum Conversion<'c> {
    /// To a later version.
    Move(Route<'c>),
    /// The version stays, and fields that an earlier migration left behind catch up with it.
    Finish { api: String },
}

pub struct Converted {
    /// The body had fields of a version older than its own.
    pub was_half_done: bool,
    pub outcome: Attempt,
}

impl<'c> Conversion<'c> {
    pub fn finish(object: &Object) -> Self {
        Self::Finish {
            api: object.api.clone(),
        }
    }

    /// For a patch whose object is out of sight. With no version named, the patch may well be written for the
    /// new one: only its fields can tell.
    pub fn for_unseen(route: &Route<'c>, names_version: bool) -> Self {
        if names_version {
            Self::Move(route.clone())
        } else {
            Self::Finish {
                api: route.to_api.clone(),
            }
        }
    }

    /// The version that is named before the conversion.
    pub fn old_api(&self) -> &str {
        match self {
            Self::Move(route) => route.old_api(),
            Self::Finish { api } => api,
        }
    }

    /// The keys of the lists that its steps pass through.
    pub(super) fn lists(&self, catalog: &'c Catalog, kind: &str) -> Vec<&'c str> {
        let mut entries: Vec<_> = catalog
            .predecessors(self.old_api(), kind)
            .into_iter()
            .map(|api| api.entry)
            .collect();
        if let Self::Move(route) = self {
            entries.extend(route.hops.iter().map(|hop| hop.from.entry));
        }
        entries
            .into_iter()
            .flat_map(|entry| &entry.rewrite)
            .flat_map(steps::lists)
            .collect()
    }

    /// Rewrites the fields, and leaves `apiVersion` to the caller.
    pub(in crate::rules) fn apply<'r>(&self, catalog: &'r Catalog, rewrite: &mut Rewrite<'r, '_>) -> Converted
    where
        'c: 'r,
    {
        let mut converted = finish(catalog, rewrite, self.old_api());
        if converted.outcome.is_ok()
            && let Self::Move(route) = self
        {
            converted.outcome = travel(route, rewrite);
        }
        converted
    }
}

/// Finishes what an earlier migration to `api` left undone.
fn finish<'r>(catalog: &'r Catalog, rewrite: &mut Rewrite<'r, '_>, api: &str) -> Converted {
    let mut converted = Converted {
        was_half_done: false,
        outcome: Ok(()),
    };
    rewrite.is_finishing = true;
    let predecessors = catalog.predecessors(api, rewrite.kind);
    for (number, earlier) in predecessors.iter().enumerate() {
        rewrite.api = &earlier.entry.api;
        let steps = &earlier.entry.rewrite;
        let later_hops = || predecessors[number + 1..].iter().flat_map(|later| &later.entry.rewrite);
        let is_undone = |at: usize| order::is_undone_by(&steps[at], steps[at + 1..].iter().chain(later_hops()));
        let signs = (0..steps.len()).filter(|at| steps[*at].shows_half_done() && !is_undone(*at));
        if !would_change(rewrite, signs.map(|at| &steps[at])) {
            continue;
        }
        converted.was_half_done = true;
        let mut undone = (0..steps.len()).filter(|at| is_undone(*at)).map(|at| &steps[at]);
        converted.outcome = match undone.find(|step| would_change(rewrite, [*step])) {
            Some(step) => blocked(in_both_versions(step)),
            None => steps::run_all(rewrite, steps),
        };
        if converted.outcome.is_err() {
            break;
        }
    }
    converted
}

fn in_both_versions(step: &Step) -> String {
    let path = order::emptied(step).or(order::filled(step));
    format!(
        "`{}` has another meaning in the older version, and nothing says which is meant here.",
        path.map(ToString::to_string).unwrap_or_default()
    )
}

/// Tries steps, and takes back all that they did. Only the holes that they met stay.
fn would_change<'s>(rewrite: &mut Rewrite, steps: impl IntoIterator<Item = &'s Step>) -> bool {
    let mark = rewrite.tree.mark();
    let known_holes = rewrite.holes.len();
    let proposal = std::mem::take(rewrite.proposal);
    for step in steps {
        // What cannot be seen is no sign of anything, so a step that is blocked counts only if it began.
        let _ = steps::run(rewrite, step);
    }
    let has_changed = rewrite.tree.mark() != mark;
    rewrite.tree.roll_back(mark);
    *rewrite.proposal = proposal;
    if has_changed {
        // The real run meets them again.
        rewrite.holes.truncate(known_holes);
    }
    has_changed
}

fn travel<'r>(route: &Route<'r>, rewrite: &mut Rewrite<'r, '_>) -> Attempt {
    rewrite.is_finishing = false;
    for hop in &route.hops {
        let entry = hop.from.entry;
        if let Some(why) = &entry.manual {
            return blocked(why);
        }
        if let Some(why) = &entry.unsafe_because {
            rewrite.add_doubt(why.clone());
        }
        if let Some(note) = &entry.note {
            rewrite.add_remark(note.clone());
        }
        rewrite.api = &entry.api;
        steps::run_all(rewrite, &entry.rewrite)?;
        rewrite.kind = hop.to_kind;
    }
    Ok(())
}

/// Whether an object has fields that only a later version on its route has.
pub fn has_new_fields(route: &Route, tree: &Tree, object: Id) -> bool {
    let is_present = |path: &&str| !select(tree, object, path).is_empty();
    let mut steps = route.hops.iter().flat_map(|hop| &hop.from.entry.rewrite);
    steps.any(|step| match step.kind {
        StepKind::Call(function) => functions::named(function).new_fields.iter().any(is_present),
        _ => false,
    })
}
