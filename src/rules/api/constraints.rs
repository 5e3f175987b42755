//! Holds back the move of a custom resource that the add-on's definitions would refuse on the target.

use hashbrown::HashSet;

use crate::catalog::{Condition, Constraint, Pass, PathPart};
use crate::diagnostic::{Proposal, Reason, RuleId, Site};
use crate::rules::context::Context;
use crate::rules::objects::Object;
use crate::rules::select::select_field;
use crate::syntax::stand_in::{Lookup, Sight};
use crate::syntax::yaml::{Id, Tree};

/// A field that breaks a constraint.
struct Breach<'c> {
    field: String,
    why: &'c str,
}

/// `object` has its new version and fields already. What is out of sight passes.
pub fn weigh(cx: &Context, tree: &Tree, object: &Object, proposal: &mut Proposal) {
    for Breach { field, why } in breaches(cx, tree, object) {
        proposal.add(Reason::manual(format!("`{field}`: {why}")));
    }
}

/// For an object that a build has finished. Each is the id of a rule that moves its kind, and a clause with no subject.
pub fn refusals(cx: &Context, tree: &Tree, object: &Object) -> Vec<(RuleId, String)> {
    let Some(earlier) = cx.catalog.predecessors(&object.api, &object.kind).pop() else {
        return Vec::new();
    };
    let refusal = |breach: Breach| {
        (
            earlier.entry.rule.clone().into(),
            format!("has this `{}`", breach.field),
        )
    };
    breaches(cx, tree, object).into_iter().map(refusal).collect()
}

fn breaches<'c>(cx: &Context<'c>, tree: &Tree, object: &Object) -> Vec<Breach<'c>> {
    if cx.settings.addons.is_empty() {
        return Vec::new();
    }
    let is_reached = |pass: &&Pass| cx.settings.target_for(pass).is_some_and(|own| pass.release <= own);
    let reached = cx.catalog.constraining_passes().filter(is_reached);
    let judge = Judge {
        tree,
        is_whole: cx.template.is_none() && !cx.scope.shape.is_patch() && !cx.scope.is_patched,
    };
    let mut breaches = Vec::new();
    for constraint in reached.flat_map(|pass| &pass.constraints) {
        if constraint.group == object.group()
            && constraint.kinds.contains(&object.kind)
            && let Some(node) = judge.first_refused(constraint, object.node)
        {
            breaches.push(Breach {
                field: Site::of(tree, node).field,
                why: &constraint.why,
            });
        }
    }
    breaches
}

struct Judge<'j> {
    tree: &'j Tree<'j>,
    /// No template or patch adds to the object.
    is_whole: bool,
}

impl<'j> Judge<'j> {
    fn first_refused(&self, constraint: &Constraint, object: Id) -> Option<Id> {
        let tree = self.tree;
        let is_meant = |node: &Id| constraint.conditions.iter().all(|own| self.meets(*node, own));
        let mut nodes: Vec<Id> = constraint
            .at
            .iter()
            .flat_map(|path| select_field(tree, object, path))
            .filter(is_meant)
            .collect();
        if let Some(field) = &constraint.field {
            nodes = nodes.iter().flat_map(|node| select_field(tree, *node, field)).collect();
        }
        nodes.retain(|node| !tree.is_null(*node) && !tree.is_dynamic(*node));
        let refused = nodes.iter().copied().find(|node| !self.accepts(constraint, *node));
        refused.or_else(|| self.first_repeated(&nodes, constraint.unique.as_ref()?))
    }

    /// A field that is absent counts as empty.
    fn meets(&self, node: Id, condition: &Condition) -> bool {
        let found = select_field(self.tree, node, &condition.path);
        if let ([], [PathPart::Key(key)]) = (&found[..], &condition.path.0[..]) {
            return self.lacks(node, key) && condition.is.is_match("");
        }
        let mut texts = found.into_iter().filter_map(|value| self.text(value));
        texts.any(|text| condition.is.is_match(text))
    }

    fn accepts(&self, constraint: &Constraint, node: Id) -> bool {
        let tree = self.tree;
        if let Some(text) = self.text(node) {
            let number = tree.integer(node).or_else(|| text.parse().ok());
            return constraint.matches.as_ref().is_none_or(|own| own.is_match(text))
                && !constraint.avoids.as_ref().is_some_and(|own| own.is_match(text))
                && constraint.minimum.zip(number).is_none_or(|(least, own)| least <= own)
                && constraint.min_size.is_none_or(|least| least <= text.chars().count())
                && constraint.max_size.is_none_or(|most| text.chars().count() <= most);
        }
        let size = tree.members(node).len();
        let may_grow = !self.is_whole || tree.is_open(node);
        constraint.max_size.is_none_or(|most| size <= most)
            && constraint.min_size.is_none_or(|least| least <= size || may_grow)
            && (constraint.has.is_empty() || !constraint.has.iter().all(|key| self.lacks(node, key)))
            && constraint.lacks.iter().all(|key| tree.get(node, key).is_none())
    }

    /// The first item that is like an earlier one of its list.
    fn first_repeated(&self, items: &[Id], keys: &[String]) -> Option<Id> {
        let tree = self.tree;
        let identity = |item: Id| -> Option<Vec<&str>> {
            if keys.is_empty() {
                return Some(vec![self.text(item)?]);
            }
            let part = |key: &String| match tree.get(item, key) {
                Some(value) => self.text(value),
                None => self.lacks(item, key).then_some(""),
            };
            keys.iter().map(part).collect()
        };
        let mut seen = HashSet::new();
        let list_of = |item: Id| tree.parent(tree.parent(item));
        let mut items = items.iter().copied();
        items.find(|item| identity(*item).is_some_and(|own| !seen.insert((list_of(*item), own))))
    }

    fn text(&self, node: Id) -> Option<&'j str> {
        self.tree.str(node).filter(|_| !self.tree.is_dynamic(node))
    }

    fn lacks(&self, map: Id, key: &str) -> bool {
        self.is_whole && self.tree.lookup(map, key) == Lookup::Absent
    }
}
