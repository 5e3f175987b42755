//! Trees as data: for proving that edited text says what was meant.

use std::collections::HashMap;

use serde_json::Value;

use super::scalar::{self, Type};
use super::tree::{Id, Kind, Tree};
use super::{MAX_DEPTH, ParseError};
use crate::syntax::text::{self, Edit};

/// How many nodes reading through aliases may add. It keeps an alias bomb from being expanded.
const ALIAS_BUDGET: usize = 200_000;

impl Tree<'_> {
    /// The node as Kubernetes reads it; `None` if aliases make it huge.
    pub fn data(&self, id: Id) -> Option<Value> {
        self.data_within(id, &mut (self.nodes.len() + ALIAS_BUDGET), 0)
    }

    fn data_within(&self, id: Id, budget: &mut usize, depth: usize) -> Option<Value> {
        *budget = budget.checked_sub(1).filter(|_| depth <= MAX_DEPTH)?;
        let mut child = |slot: Id| self.data_within(self.value(slot), budget, depth + 1);
        let text = self.str(id).unwrap_or_default();
        Some(match self.scalar_type(id) {
            Some(Type::Null) => Value::Null,
            Some(Type::Bool) => self.bool(id).into(),
            Some(Type::Number) => {
                scalar::integer(text).map_or_else(|| text.replace('_', "").parse::<f64>().ok().into(), Value::from)
            }
            Some(Type::String) => text.into(),
            None if self.is_list(id) => {
                Value::Array(self.slots(id).iter().map(|slot| child(*slot)).collect::<Option<_>>()?)
            }
            None => {
                let entries = self
                    .entries(id)
                    .into_iter()
                    .map(|slot| Some((self.key(slot).to_owned(), child(slot)?)));
                Value::Object(entries.collect::<Option<_>>()?)
            }
        })
    }

    /// Whether `written` is this tree, changes included, with every comment that its text had.
    pub fn is_written_as(&self, written: &Tree) -> bool {
        let mut kept: HashMap<&str, usize> = HashMap::new();
        for comment in written.comments() {
            *kept.entry(written.text[comment].trim_end()).or_default() += 1;
        }
        let mut comments = self
            .comments()
            .into_iter()
            .filter(|comment| !self.has_hole(comment))
            .map(|comment| self.text[comment].trim_end());
        let mut is_kept = |comment| {
            kept.get_mut(comment)
                .is_some_and(|count| std::mem::replace(count, count.saturating_sub(1)) > 0)
        };
        comments.all(&mut is_kept) && self.same(self.top, written, written.top)
    }

    fn by_key(&self, slots: &[Id]) -> Vec<Id> {
        let mut sorted = slots.to_vec();
        sorted.sort_by_key(|slot| self.key(*slot));
        sorted
    }

    fn same(&self, id: Id, other: &Tree, other_id: Id) -> bool {
        let same_kind = match (self.kind(id), other.kind(other_id)) {
            (Kind::Scalar { text: a, .. }, Kind::Scalar { text: b, .. }) => {
                self.scalar_type(id) == other.scalar_type(other_id) && (a == b || self.is_null(id))
            }
            (
                Kind::Collection { slots: a, list, .. },
                Kind::Collection {
                    slots: b,
                    list: other_list,
                    ..
                },
            ) => {
                let all_same = |a: &[Id], b: &[Id]| a.iter().zip(b).all(|(a, b)| self.same(*a, other, *b));
                // Keys may come in another order, unless a merge makes the order matter.
                let is_reordered =
                    !list && !self.has_merges && a.iter().zip(b).any(|(a, b)| self.key(*a) != other.key(*b));
                list == other_list
                    && a.len() == b.len()
                    && if is_reordered {
                        all_same(&self.by_key(a), &other.by_key(b))
                    } else {
                        all_same(a, b)
                    }
            }
            (Kind::Slot { value: a, .. }, Kind::Slot { value: b, .. }) => {
                self.key(id) == other.key(other_id) && self.same(*a, other, *b)
            }
            (Kind::Alias(a), Kind::Alias(b)) if self.reuses_anchor_names => {
                self.data(*a).is_some_and(|data| Some(data) == other.data(*b))
            }
            (Kind::Alias(_), Kind::Alias(_)) => self.text[self.span(id)] == other.text[other.span(other_id)],
            _ => false,
        };
        same_kind && self.holes_in(id).eq(other.holes_in(other_id))
    }

    /// The edits that write the changes, once the edited text has been parsed and found to say the same.
    pub fn verified_edits(&self) -> Option<Vec<Edit>> {
        self.verified_edits_with(|text| Tree::parse(text))
    }

    /// As [`Tree::verified_edits`], for a tree with holes. `parse` must attach those of the edited text.
    pub fn verified_edits_with(&self, parse: fn(&str) -> Result<Tree<'_>, ParseError>) -> Option<Vec<Edit>> {
        let edits = self.edits().into_iter().map(|placed| placed.edit).collect::<Vec<_>>();
        let edited = text::apply(self.text, &edits)?;
        self.is_written_as(&parse(&edited).ok()?).then_some(edits)
    }
}
