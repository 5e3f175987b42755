//! Answers the rules' questions about the template behind one document of a view.

use super::foreign;
use super::projector::{Projector, stability_by_name};
use super::record::ActionFacts;
use super::rendered::{Origin, Rendered, Segment};
use super::subject::{KeyInMap, Language, Subject};
use crate::diagnostic::Position;
use crate::rules::{Filling, Printed, SourceMap, Stability, Template};
use crate::syntax::text::{self, Span};
use crate::syntax::yaml::{Id, Tree};

pub struct Answers<'a, 's> {
    pub projector: Projector<'a, 's>,
    pub subject: &'a Subject,
    pub rendered: &'a Rendered,
    /// Where the document starts in the view.
    pub start: usize,
    /// The way from the template to its file.
    pub outer: &'a dyn SourceMap,
}

impl Answers<'_, '_> {
    fn segments(&self, span: &Span) -> Vec<&Segment> {
        self.rendered.segments_in(&text::shift(span, self.start)).collect()
    }

    /// `None` if the action was never evaluated.
    fn facts(&self, action: &Segment) -> Option<ActionFacts> {
        if self.subject.language == Language::Foreign {
            // Such an action is not evaluated, so its names are all that there is to go by.
            let source = &self.projector.library.source(action.file)[action.source.clone()];
            return Some(ActionFacts {
                stability: stability_by_name(foreign::words(source)),
                last_assignment: None,
            });
        }
        let position = Position {
            file: action.file,
            offset: action.source.start,
        };
        self.subject.trace(self.projector).facts.get(&position).copied()
    }
}

impl SourceMap for Answers<'_, '_> {
    fn span_in_file(&self, span: &Span) -> Span {
        self.outer
            .span_in_file(&self.rendered.site_span(&text::shift(span, self.start)))
    }

    fn text_in_file(&self, text: String) -> String {
        self.outer.text_in_file(self.projector.actions.source(text))
    }
}

impl Template for Answers<'_, '_> {
    fn printed(&self, scalar: &str) -> Printed {
        let form = self.projector.actions.form_of(scalar);
        form.map_or(Printed::Unknown, |form| form.printed)
    }

    fn stability(&self, span: &Span) -> Stability {
        let actions = self
            .segments(span)
            .into_iter()
            .filter(|segment| segment.origin == Origin::Action);
        let of_each = actions.map(|action| self.facts(action).map_or(Stability::Unknown, |facts| facts.stability));
        of_each.max().unwrap_or_default()
    }

    fn can_be_copied(&self, span: &Span, offset: usize) -> bool {
        let Some(destination) = self.rendered.segment_at(self.start + offset) else {
            return false;
        };
        let site = self.rendered.site(self.start + offset);
        self.segments(span).into_iter().all(|segment| {
            let last_assignment = if segment.origin == Origin::Action {
                self.facts(segment).and_then(|facts| facts.last_assignment)
            } else {
                None
            };
            // A named template has variables of its own, and a copy would read the caller's.
            let has_its_variables =
                last_assignment.is_none_or(|assigned| segment.fetched_at.is_none() && assigned <= site);
            segment.arm == destination.arm && segment.is_portable && has_its_variables
        })
    }

    fn may_have_unseen_siblings(&self, span: &Span) -> bool {
        self.segments(span)
            .into_iter()
            .any(|segment| segment.has_unseen_siblings)
    }

    fn is_optional(&self, span: &Span, other: &Span) -> bool {
        let segment = |span: &Span| self.rendered.segment_at(self.start + span.start);
        segment(span)
            .zip(segment(other))
            .is_none_or(|(own, other)| own.arm != other.arm || (own.fetched_at.is_some() && !own.is_portable))
    }

    fn another_arm_writes(&self, tree: &Tree, map: Id, key: &str) -> bool {
        self.subject.views.len() > 1
            && self
                .subject
                .keys_written()
                .in_maps
                .contains(&KeyInMap::new(self.rendered, self.start, tree, map, key))
    }

    fn filling(&self, hole: usize) -> Option<Filling> {
        let path = self.projector.actions.values_path(hole)?;
        let store = self.projector.library.store;
        let values = self.projector.values.filter(|values| !values.may_be_imported)?;
        let Some(default) = values.default_at(store, path.iter().map(String::as_str)) else {
            return Some(Filling {
                keys: Vec::new(),
                is_empty: true,
            });
        };
        let tree = default.tree;
        let set = tree
            .entries(default.node)
            .into_iter()
            .filter(|slot| !tree.is_null(tree.value(*slot)));
        Some(Filling {
            keys: set.map(|slot| tree.key(slot).to_owned()).collect(),
            is_empty: tree
                .slots(default.node)
                .iter()
                .all(|slot| tree.is_empty(tree.value(*slot))),
        })
    }
}
