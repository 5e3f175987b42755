//! Fields that the schema refuses: those that other releases have, and with `--validate` all the rest.

use std::collections::BTreeMap;

use crate::catalog::OLDEST;
use crate::catalog::schema::{self, Gap, GapPlace, Structure};
use crate::diagnostic::{FilledHole, Finding, Proposal, Severity};
use crate::rules::context::Context;
use crate::rules::field::passes::has_entry_for;
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::sources;
use crate::rules::template::Template;
use crate::rules::trigger::{Term, Trigger};
use crate::rules::validate::{Validation, has_built_in_schema};
use crate::rules::violation::{Problem, Violation};
use crate::settings::Target;
use crate::syntax::yaml::{Id, Tree};

const OPTIONAL: &str = "In a chart it is a warning if only some values give the field.";

const DROPPED_EXAMPLE: &str = "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  topologyKeys: []
";

/// Its check serves all the rules of this file, so that an object is only walked once.
pub static DROPPED: Rule = Rule {
    id: "field/dropped",
    summary: "An object has a field that the target no longer knows.",
    details: &[
        "kubectl and server-side apply refuse such an object, and other clients lose the field. The fix deletes it, \
         and is safe if it is empty, or if the release that runs today ignores it already.",
        OPTIONAL,
    ],
    example: Some(DROPPED_EXAMPLE),
    sources: &[sources::OPENAPI, sources::FIELD_VALIDATION],
    applies_from: OLDEST,
    triggers: Triggers::Derived(triggers),
    checks: &[Check::Outcome(check)],
};

pub static NOT_YET_KNOWN: Rule = Rule {
    id: "field/not-yet-known",
    summary: "An object has a field that is newer than the target.",
    details: &[
        "kubectl and server-side apply refuse such an object, and other clients lose the field.",
        OPTIONAL,
    ],
    example: None,
    checks: &[],
    triggers: Triggers::None,
    ..DROPPED
};

pub static UNKNOWN: Rule = Rule {
    id: "schema/unknown-field",
    summary: "With `--validate`: an object has a field that no release knows there, such as a misspelt or misplaced one.",
    details: &["A custom resource is checked against its CustomResourceDefinition, if the tree holds it."],
    ..NOT_YET_KNOWN
};

pub static MISSING: Rule = Rule {
    id: "schema/missing-field",
    summary: "With `--validate`: an object lacks a field that it must have.",
    details: &[
        "It is not said of a patch, of an object that a kustomization builds on, or of a field that some arm of a template writes.",
    ],
    ..NOT_YET_KNOWN
};

pub static INVALID: Rule = Rule {
    id: "schema/invalid-value",
    summary: "With `--validate`: a value has the wrong type, or is none of those that its field takes.",
    details: &["Kubernetes reads YAML 1.1, in which `no` and `on` are booleans unless they are quoted."],
    ..NOT_YET_KNOWN
};

fn triggers(Target { settings, .. }: Target<'_>) -> Vec<Trigger<'_>> {
    if settings.validate {
        return vec![vec![Term::Key("apiVersion"), Term::Key("kind")]];
    }
    let trigger = |Gap { key, place }| match place {
        // A schema holds schemas, at any depth.
        GapPlace::Under("openAPIV3Schema") => vec![Term::Key(key)],
        GapPlace::Under(parent) => vec![Term::Under { parent, key }],
        GapPlace::Kind(kind) => vec![Term::Key(key), Term::Kind(kind)],
    };
    schema::gaps(settings.target).map(trigger).collect()
}

fn check(cx: &mut Context, tree: &mut Tree, object: &Object) {
    // SOPS adds a key of its own, and turns every value into a string.
    if tree.get(tree.root(), "sops").is_some() {
        return;
    }
    let validation = Validation {
        release: cx.settings.target,
        definitions: cx.settings.validate.then_some(cx.definitions),
        is_patch: cx.scope.shape.is_patch(),
    };
    let violations = validation.of_object(tree, object);
    let is_plain_list = object.api == "v1" && object.kind == "List";
    if violations.is_empty() && (has_built_in_schema(object) || is_plain_list) {
        cx.review.valid_objects += 1;
    }
    for violation in violations {
        // What a fix has written is for the gate to judge.
        if !tree.is_parsed(violation.slot) || !is_told(cx, tree, object, &violation) {
            continue;
        }
        let finding = finding(cx, tree, object, &violation);
        if let Problem::Dropped(_) = violation.problem {
            delete(cx, tree, &violation, finding);
        } else {
            cx.report(finding);
        }
    }
    // The values of an object that has just moved are still those of its old version.
    if cx.settings.validate && cx.template.is_some() && !has_just_moved(tree, object) {
        cx.review.holes_to_validate.extend(certain_holes(tree, object));
    }
}

fn has_just_moved(tree: &Tree, object: &Object) -> bool {
    tree.get(object.node, "apiVersion")
        .is_some_and(|version| tree.has_changed(version))
}

/// The holes of an object whose indentation leaves no doubt about what they add to.
fn certain_holes(tree: &Tree, object: &Object) -> Vec<FilledHole> {
    let depth = tree.keys_above(object.node).len();
    let mut by_number: BTreeMap<usize, Vec<Id>> = BTreeMap::new();
    tree.walk(object.node, &mut |slot| {
        for number in tree.holes_in(tree.value(slot)) {
            by_number.entry(number).or_default().push(slot);
        }
        true
    });
    let mut holes = Vec::new();
    for (hole, slots) in by_number {
        if let [slot] = slots[..] {
            holes.push(FilledHole {
                hole,
                path: tree
                    .keys_above(slot)
                    .into_iter()
                    .skip(depth)
                    .map(str::to_owned)
                    .collect(),
                is_whole: !tree.is_map(tree.value(slot)),
                api: object.api.clone(),
                kind: object.kind.clone(),
            });
        }
    }
    holes
}

fn is_told(cx: &Context, tree: &Tree, object: &Object, violation: &Violation) -> bool {
    if !cx.settings.validate && !violation.is_dated() {
        return false;
    }
    match violation.problem {
        Problem::Dropped(_)
            if !tree.is_empty(tree.value(violation.slot)) && has_entry_for(cx.target(), violation.key(tree)) =>
        {
            false
        }
        _ if is_by_chance(cx, tree, object, violation) => false,
        Problem::Dropped(_) | Problem::Later(_) => {
            let depth = tree.keys_above(object.node).len();
            let is_in_status = matches!(tree.keys_above(violation.slot).get(depth..), Some(["status", _, ..]));
            cx.settings.validate || (!is_in_status && !object.kind.ends_with("List"))
        }
        Problem::Missing(name) => {
            let map = tree.value(violation.slot);
            // An empty key in a template is that of a `range` over nothing, or of a test that failed.
            let may_be_written = cx
                .template
                .is_some_and(|template| tree.slot(map, name).is_some() || template.another_arm_writes(tree, map, name));
            // Without metadata it is a piece that some program completes.
            let is_complete = !cx.scope.is_built_on && tree.get(object.node, "metadata").is_some();
            is_complete && !may_be_written
        }
        _ => true,
    }
}

/// Whether the violation may come of the arms that a view happens to take together.
fn is_by_chance(cx: &Context, tree: &Tree, object: &Object, violation: &Violation) -> bool {
    let Some(template) = cx.template else { return false };
    let is_placed = |slot: &Id| template.is_surely_placed(tree, *slot, object.node);
    let first_inner = tree.slots(tree.value(violation.slot)).first();
    let has_chance_contents = matches!(violation.problem, Problem::WrongType(_)) && !first_inner.is_none_or(is_placed);
    has_chance_contents || !is_placed(&violation.slot)
}

/// For a chart's value that goes into an object of `kind`.
pub fn value_finding(target: Target, tree: &Tree, kind: &str, violation: &Violation) -> Finding {
    let mut finding = plain_finding(target, tree, &format!("This value goes into a {kind}"), violation);
    finding.is_confidential = kind == "Secret";
    finding
}

fn plain_finding(target: Target, tree: &Tree, subject: &str, violation: &Violation) -> Finding {
    let rule = match violation.problem {
        Problem::Dropped(_) => &DROPPED,
        Problem::Later(_) => &NOT_YET_KNOWN,
        Problem::Unknown(_) => &UNKNOWN,
        Problem::Missing(_) => &MISSING,
        Problem::WrongType(_) | Problem::NotAllowed(_) | Problem::Malformed(_) => &INVALID,
    };
    let finding = Finding::error(
        rule.id,
        violation.site(tree),
        format!("{subject}: {}.", violation.describe(tree)),
    );
    match violation.problem {
        Problem::Dropped(release) => finding.since(release),
        Problem::Unknown(structure) => suggesting(target, structure, violation.key(tree), finding),
        _ => finding,
    }
}

fn finding(cx: &Context, tree: &Tree, object: &Object, violation: &Violation) -> Finding {
    let mut finding = plain_finding(cx.target(), tree, &object.label(), violation);
    finding.is_confidential = object.kind == "Secret";
    let is_dated = violation.is_dated();
    let is_optional = |template: &dyn Template| {
        template.is_optional(&tree.span(tree.key_node(violation.slot)), &object.version_span(tree))
    };
    // A chart for many releases offers such a field to those of its users who can use it.
    if is_dated && cx.template.is_some_and(is_optional) {
        finding.severity = Severity::Warning;
        return finding.advising("The template only writes it for some values.");
    }
    if cx.scope.may_be_patch && matches!(violation.problem, Problem::Missing(_)) {
        finding.severity = Severity::Warning;
        return finding.advising("That is no fault if the file is a patch, though no kustomization lists it.");
    }
    // Where a patch has a target, its own kind need not be that of the objects that it changes.
    if cx.scope.shape.is_patch() && !is_dated {
        finding.severity = Severity::Warning;
    }
    finding
}

fn delete(cx: &mut Context, tree: &mut Tree, violation: &Violation, finding: Finding) {
    let value = tree.value(violation.slot);
    if finding.severity == Severity::Warning {
        return cx.report(finding);
    }
    // In a patch, an empty value overrides that of the base.
    let is_empty = (tree.is_empty(value) || tree.str(value) == Some("")) && !cx.scope.shape.is_patch();
    let is_ignored_today = finding.since <= Some(cx.settings.from.unwrap_or(OLDEST));
    let mut never_stored = cx.catalog.listed_until(cx.settings.target, |pass| &pass.never_stored);
    let was_never_stored = never_stored.any(|key| key.entry == violation.key(tree));
    let proposal = if is_empty || is_ignored_today || was_never_stored {
        Proposal::safe()
    } else {
        Proposal::safe().unsafe_because("The fix deletes the field, and with it whatever it did.")
    };
    let key = violation.key(tree).to_owned();
    tree.take(tree.parent(violation.slot), &key);
    cx.propose(tree, finding, proposal);
}

fn suggesting(target: Target, structure: &Structure, key: &str, finding: Finding) -> Finding {
    let lower_case = key.to_lowercase();
    let distance = |name: &str| strsim::osa_distance(&lower_case, &name.to_lowercase());
    let names = structure.fields(target.settings.target).map(|field| &*field.name);
    let close = names.filter(|name| name.len().abs_diff(key.len()) <= 2 && distance(name) <= (key.len() / 3).min(2));
    match close.min_by_key(|name| distance(name)) {
        Some(name) => finding.advising(&format!("Did you mean `{name}`?")),
        None => finding,
    }
}
