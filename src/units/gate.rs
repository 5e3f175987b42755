//! No fix may write what a schema refuses. The gate asks no rule: it compares each object before and after.

use std::cell::LazyCell;
use std::mem::{Discriminant, discriminant};

use hashbrown::HashSet;
use serde_json::Value;

use super::draft::{Fault, Owners, accepted};
use super::reviewed::Reviewed;
use super::size;
use crate::diagnostic::{Operation, Reason};
use crate::rules::{self, Definitions, Object, Part, Problem, Scope, Shape, SourceMap, Validation, Violation};
use crate::settings::Target;
use crate::syntax::yaml::{Id, Tree};

#[derive(Clone, Copy)]
pub struct Gate<'g> {
    pub target: Target<'g>,
    pub definitions: &'g Definitions,
}

/// How much of an object is in sight.
#[derive(Clone, Copy)]
struct Extent<'e> {
    is_patch: bool,
    /// What it lacks, no overlay or other setting of values adds.
    is_complete: bool,
    supplied: &'e [&'static str],
}

const WHOLE: Extent = Extent {
    is_patch: false,
    is_complete: true,
    supplied: &[],
};

/// Tells a violation from the others, wherever a fix has moved or copied its field.
#[derive(PartialEq, Eq, Hash)]
struct Identity<'i> {
    /// `None` for each way in which a key is not known.
    problem: Option<Discriminant<Problem<'i>>>,
    key: String,
    missing: &'i str,
}

impl<'i> Identity<'i> {
    fn of(tree: &Tree, violation: &Violation<'i>) -> Self {
        let is_about_key = matches!(
            violation.problem,
            Problem::Unknown(_) | Problem::Dropped(_) | Problem::Later(_)
        );
        Self {
            problem: (!is_about_key).then(|| discriminant(&violation.problem)),
            key: violation.key(tree).to_owned(),
            missing: match violation.problem {
                Problem::Missing(name) => name,
                _ => "",
            },
        }
    }
}

/// The violations that a part of an object had before it was rewritten.
pub struct Known<'k>(HashSet<Identity<'k>>);

impl<'g> Gate<'g> {
    fn validation(&self, is_patch: bool) -> Validation<'g> {
        Validation {
            release: self.target.settings.target,
            definitions: Some(self.definitions),
            is_patch,
        }
    }

    /// For the value of `slot`, which is written apart from its object. A map may be merged with others.
    fn violations_in_part(&self, tree: &Tree, slot: Id, part: Part) -> Vec<Violation<'g>> {
        self.validation(!tree.is_list(tree.value(slot)))
            .of_part(tree, slot, part)
    }

    pub fn before_part(&self, tree: &Tree, slot: Id, part: Part) -> Known<'g> {
        let violations = self.violations_in_part(tree, slot, part);
        Known(violations.iter().map(|old| Identity::of(tree, old)).collect())
    }

    /// What speaks against a part that has been rewritten.
    pub fn check_part(&self, tree: &Tree, slot: Id, part: Part, known: &Known<'g>) -> Option<Reason> {
        let mut violations = self.violations_in_part(tree, slot, part).into_iter();
        let added = violations.find(|violation| !known.0.contains(&Identity::of(tree, violation)))?;
        Some(refusal(&added.describe(tree)))
    }

    /// What speaks against the fixes that the rules have made in a document.
    pub fn check_document(
        &self,
        reviewed: &Reviewed,
        scope: &Scope,
        is_view: bool,
        source_map: &dyn SourceMap,
    ) -> Vec<Fault> {
        let Reviewed { tree, review, .. } = reviewed;
        let mut faults = Vec::new();
        // A record must end up readable, whatever a server would say to it.
        if scope.shape == Shape::Record || review.deletes_document() {
            return faults;
        }
        for diagnostic in &review.diagnostics {
            for operation in &diagnostic.proposal.operations {
                if let Operation::CreateDocument(data) = operation
                    && let Some(reason) = self.check_data(&Value::Null, data)
                {
                    faults.push(Fault::of_fix(diagnostic.id(), reason));
                }
            }
        }
        if !tree.is_changed() {
            return faults;
        }
        faults.extend(size::objection(tree).map(|reason| Fault::of_all(&accepted(&review.diagnostics), reason)));
        if review.valid_at == Some(tree.mark()) {
            return faults;
        }
        let extent = Extent {
            is_patch: scope.shape.is_patch(),
            is_complete: !is_view && !scope.is_built_on,
            supplied: &scope.supplied,
        };
        let original = LazyCell::new(|| tree.as_parsed());
        for object in objects_in(tree) {
            if let Some(clause) = self.objection(tree, &object, || (&*original, object.node), extent) {
                let reason = refusal(&source_map.text_in_file(clause));
                faults.push(Fault::of_one(&suspects(reviewed, &object, source_map), reason));
            }
        }
        faults
    }

    /// What speaks against a whole object, such as a build's, that was `before` until it was fixed.
    pub fn check_data(&self, before: &Value, after: &Value) -> Option<Reason> {
        let mut tree = Tree::parse("").ok()?;
        let node = tree.build(after);
        let object = Object::at(&tree, node)?;
        let original = LazyCell::new(|| {
            let mut original = tree.clone();
            let node = original.build(before);
            (original, node)
        });
        let clause = self.objection(&tree, &object, || (&original.0, original.1), WHOLE)?;
        Some(refusal(&clause))
    }

    /// Few objects have any violation, so the object as it was is only made when one has.
    fn objection<'o>(
        &self,
        tree: &Tree,
        object: &Object,
        original: impl FnOnce() -> (&'o Tree<'o>, Id),
        extent: Extent,
    ) -> Option<String> {
        let validation = self.validation(extent.is_patch || only_names(tree, object));
        let violations_of = |tree: &Tree, object: &Object| {
            let mut violations = validation.of_object(tree, object);
            violations.extend(validation.required_by_passes(self.target.catalog, tree, object));
            violations
        };
        let mut violations = violations_of(tree, object);
        violations.retain(
            |violation| !matches!(violation.problem, Problem::Missing(name) if extent.supplied.contains(&name)),
        );
        if violations.is_empty() {
            return None;
        }
        let (old_tree, old_node) = original();
        let old_object = Object::at(old_tree, old_node);
        let has_moved = old_object.as_ref().is_none_or(|old| old.api != object.api);
        let old_violations = old_object.iter().flat_map(|old| violations_of(old_tree, old));
        let known: HashSet<Identity> = old_violations.map(|old| Identity::of(old_tree, &old)).collect();
        for violation in &violations {
            let is_left_lacking = has_moved && extent.is_complete && matches!(violation.problem, Problem::Missing(_));
            if is_left_lacking || !known.contains(&Identity::of(tree, violation)) {
                return Some(violation.describe(tree));
            }
        }
        None
    }
}

fn objects_in(tree: &Tree) -> Vec<Object> {
    match Object::at(tree, tree.root()) {
        // It holds no other, which saves a walk.
        Some(object) if rules::has_built_in_schema(&object) => vec![object],
        _ => rules::find_objects(tree)
            .into_iter()
            .map(|found| found.object)
            .collect(),
    }
}

/// Such a text says which object to delete or to wait for.
fn only_names(tree: &Tree, object: &Object) -> bool {
    let mut keys = tree.slots(object.node).iter().map(|slot| tree.key(*slot));
    keys.all(|key| matches!(key, "apiVersion" | "kind" | "metadata"))
}

fn refusal(clause: &str) -> Reason {
    Reason::manual(format!("The target would refuse the result: {clause}."))
}

/// The fixes inside an object, so that a list of many need not be searched for each.
fn suspects(reviewed: &Reviewed, object: &Object, source_map: &dyn SourceMap) -> Owners {
    let diagnostics = &reviewed.review.diagnostics;
    let span = source_map.span_in_file(&reviewed.tree.span(object.node));
    let inside = accepted(
        diagnostics
            .iter()
            .filter(|diagnostic| span.contains(&diagnostic.finding.site.span.start)),
    );
    if inside.is_empty() || object.node == reviewed.tree.root() {
        accepted(diagnostics)
    } else {
        inside
    }
}
