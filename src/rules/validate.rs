//! Compares a tree with a schema. What cannot be seen is never a violation.

use hashbrown::HashSet;

use super::convert::object::{Bodies, body_kind};
use super::definitions::Definitions;
use super::objects::Object;
use super::quantity;
use super::select::select_parts;
use super::violation::{Problem, Violation};
use crate::catalog::schema::{self, Field, Form, Presence, Structure};
use crate::catalog::{Catalog, PathPart, Version};
use crate::syntax::stand_in::{self, Lookup, Sight};
use crate::syntax::yaml::{Id, Style, Tree, Type};

/// How objects are to be compared with their schemas.
#[derive(Clone, Copy)]
pub struct Validation<'s> {
    pub release: Version,
    /// Without them, custom resources are left alone.
    pub definitions: Option<&'s Definitions>,
    /// The object is a merge patch, which has directives and leaves out what it does not change.
    pub is_patch: bool,
}

/// A place in an object, for a value that is written somewhere else.
#[derive(Clone, Copy)]
pub struct Part<'p> {
    pub api: &'p str,
    pub kind: &'p str,
    /// The keys from the object down to it; `""` for a list item.
    pub path: &'p [String],
}

pub fn has_built_in_schema(object: &Object) -> bool {
    schema::of_kind(&object.api, &object.kind).is_some()
}

impl<'s> Validation<'s> {
    /// A tree may hold several releases of one definition.
    fn schemas(&self, api: &str, kind: &str) -> Vec<&'s Structure> {
        match (schema::of_kind(api, kind), self.definitions) {
            (Some(built_in), _) => vec![built_in],
            (None, Some(definitions)) => definitions.schemas(api, kind),
            (None, None) => Vec::new(),
        }
    }

    /// All that is refused in an object, or in the items of a typed list, in the order of the text.
    pub fn of_object(&self, tree: &Tree, object: &Object) -> Vec<Violation<'s>> {
        let bodies = Bodies::of(tree, object);
        let schemas = self.schemas(&object.api, body_kind(tree, object));
        let by_schema = schemas
            .into_iter()
            .map(|schema| self.of_nodes(tree, bodies.nodes(), schema));
        by_schema.min_by_key(Vec::len).unwrap_or_default()
    }

    /// What an object lacks of the fields that the passes say its version requires.
    pub fn required_by_passes(&self, catalog: &'s Catalog, tree: &Tree, object: &Object) -> Vec<Violation<'s>> {
        let mut violations = Vec::new();
        if self.is_patch {
            return violations;
        }
        for path in catalog.required_fields(&object.api, &object.kind) {
            let Some((PathPart::Key(name), parents)) = path.0.split_last() else {
                continue;
            };
            for map in select_parts(tree, object.node, parents) {
                if tree.is_map(map) && tree.lookup(map, name) == Lookup::Absent {
                    let slot = if map == object.node { map } else { tree.parent(map) };
                    let problem = Problem::Missing(name);
                    violations.push(Violation { slot, problem });
                }
            }
        }
        violations
    }

    /// All that is refused in the value of `slot`, if it is a collection. A scalar may be a template for one.
    pub fn of_part(&self, tree: &Tree, slot: Id, part: Part) -> Vec<Violation<'s>> {
        let of_schema = |schema| {
            let mut validator = self.validator(tree);
            if tree.scalar_type(tree.value(slot)).is_none()
                && let Some(pending) = self.follow(schema, part.path, slot)
                && !tree.is_empty(tree.value(slot))
            {
                validator.value(pending);
            }
            validator.finish()
        };
        let by_schema = self.schemas(part.api, part.kind).into_iter().map(of_schema);
        by_schema.min_by_key(Vec::len).unwrap_or_default()
    }

    /// What the value of `slot` must be, if it stands at `path`.
    fn follow(&self, schema: &'s Structure, path: &[String], slot: Id) -> Option<Pending<'s>> {
        let (first, rest) = path.split_first()?;
        let mut field = schema.field(first, self.release)?;
        let mut form = &field.form;
        for key in rest {
            let structure = match form {
                Form::List(inner) | Form::Map(inner) => {
                    form = inner;
                    continue;
                }
                Form::BuiltIn(number) => schema::structure(*number),
                Form::Custom(structure) => structure,
                _ => return None,
            };
            field = structure.field(key, self.release)?;
            form = &field.form;
        }
        Some(Pending {
            slot,
            form,
            field,
            is_status: first == "status",
        })
    }

    fn of_nodes(&self, tree: &Tree, nodes: &[Id], schema: &'s Structure) -> Vec<Violation<'s>> {
        let mut validator = self.validator(tree);
        for &node in nodes.iter().filter(|node| tree.is_map(**node)) {
            validator.structure(node, schema, false);
        }
        validator.finish()
    }

    fn validator<'v, 't>(&self, tree: &'v Tree<'t>) -> Validator<'v, 's, 't> {
        Validator {
            tree,
            release: self.release,
            is_patch: self.is_patch,
            pending: Vec::with_capacity(32),
            seen: HashSet::new(),
            violations: Vec::new(),
        }
    }
}

/// A value that is still to be looked at.
#[derive(Clone, Copy)]
struct Pending<'s> {
    slot: Id,
    form: &'s Form,
    /// The nearest field above, or its own.
    field: &'s Field,
    is_status: bool,
}

struct Validator<'v, 's, 't> {
    tree: &'v Tree<'t>,
    release: Version,
    is_patch: bool,
    /// Aliases can nest deeper than any stack.
    pending: Vec<Pending<'s>>,
    /// Aliases lead to one node by many ways.
    seen: HashSet<(Id, *const Form)>,
    violations: Vec<Violation<'s>>,
}

impl<'s> Validator<'_, 's, '_> {
    fn finish(mut self) -> Vec<Violation<'s>> {
        while let Some(pending) = self.pending.pop() {
            self.collection(pending);
        }
        self.violations
            .sort_by_key(|violation| self.tree.span(violation.slot).start);
        self.violations
    }

    fn refuse(&mut self, slot: Id, problem: Problem<'s>) {
        self.violations.push(Violation { slot, problem });
    }

    fn structure(&mut self, slot: Id, structure: &'s Structure, is_status: bool) {
        let tree = self.tree;
        let map = tree.value(slot);
        for &entry in tree.members(map).iter() {
            let key = tree.key(entry);
            match structure.presence(key, self.release) {
                Presence::Known(field) => self.value(Pending {
                    slot: entry,
                    form: &field.form,
                    field,
                    is_status: is_status || key == "status",
                }),
                Presence::Dropped(release) => self.refuse(entry, Problem::Dropped(release)),
                Presence::Later(release) => self.refuse(entry, Problem::Later(release)),
                Presence::Unknown if structure.keeps_unknown || stand_in::is_dynamic(key) => {}
                Presence::Unknown if self.is_patch && key.starts_with('$') => {}
                Presence::Unknown => self.refuse(entry, Problem::Unknown(structure)),
            }
        }
        // A server decodes a status that it is sent, and then throws it away.
        if self.is_patch || is_status {
            return;
        }
        for field in structure.required_fields(self.release) {
            if tree.lookup(map, &field.name) == Lookup::Absent {
                self.refuse(slot, Problem::Missing(&field.name));
            }
        }
    }

    fn value(&mut self, pending: Pending<'s>) {
        let tree = self.tree;
        let value = tree.value(pending.slot);
        if matches!(pending.form, Form::Any) {
            return;
        }
        let Some(scalar) = tree.scalar_type(value) else {
            if !tree.has_aliases() || self.seen.insert((value, pending.form)) {
                self.pending.push(pending);
            }
            return;
        };
        let Some(text) = tree.str(value) else { return };
        if let Some(problem) = scalar_problem(scalar, text, pending)
            && (is_in_sight(tree, value, text) || self.is_surely_a_string(value, text, problem))
        {
            self.refuse(pending.slot, problem);
        }
    }

    /// Whatever a template prints between quotes is a string. Other tools, as OpenShift's, take the quotes off.
    fn is_surely_a_string(&self, value: Id, text: &str, problem: Problem) -> bool {
        matches!(problem, Problem::WrongType(_))
            && matches!(self.tree.style(value), Some(Style::Single | Style::Double))
            && text
                .chars()
                .any(|character| stand_in::placeholder_number(character).is_some())
    }

    fn collection(&mut self, pending: Pending<'s>) {
        let tree = self.tree;
        let Pending { slot, is_status, .. } = pending;
        let value = tree.value(slot);
        match (pending.form, tree.is_map(value)) {
            (Form::BuiltIn(number), true) => self.structure(slot, schema::structure(*number), is_status),
            (Form::Custom(structure), true) => self.structure(slot, structure, is_status),
            (Form::List(form), false) | (Form::Map(form), true) => {
                for &slot in tree.members(value).iter() {
                    if !self.is_directive(slot) {
                        self.value(Pending { slot, form, ..pending });
                    }
                }
            }
            _ if tree.is_dynamic(value) || self.is_unread_action(value) => {}
            (form, _) => self.refuse(slot, Problem::WrongType(form)),
        }
    }

    /// `$patch: replace`, as an entry or as an item.
    fn is_directive(&self, slot: Id) -> bool {
        let tree = self.tree;
        self.is_patch && (tree.key(slot).starts_with('$') || tree.slot(tree.value(slot), "$patch").is_some())
    }

    /// YAML reads `{{ name }}` as a map whose key is a map.
    fn is_unread_action(&self, value: Id) -> bool {
        let source = self.tree.text().get(self.tree.span(value));
        source.is_some_and(|source| source.starts_with("{{"))
    }
}

/// Inside a scalar of several lines, a hole is text.
fn is_in_sight(tree: &Tree, value: Id, text: &str) -> bool {
    !tree.is_dynamic(value) && !tree.is_open(value) && !text.contains(stand_in::HOLE)
}

fn scalar_problem<'s>(
    scalar: Type,
    text: &str,
    Pending {
        form, field, is_status, ..
    }: Pending<'s>,
) -> Option<Problem<'s>> {
    match (form, scalar) {
        (Form::String, Type::String) => {
            // To a Go program an empty string is a field that was not set.
            let is_free = field.values.is_empty() || text.is_empty() || is_status;
            (!is_free && !field.values.iter().any(|value| value == text)).then_some(Problem::NotAllowed(field))
        }
        (Form::Quantity, Type::String) => (!quantity::is_valid(text.trim())).then_some(Problem::Malformed(form)),
        (Form::Time, Type::String) => (!is_time(text)).then_some(Problem::Malformed(form)),
        (Form::Base64, Type::String) => (!is_base64(text)).then_some(Problem::Malformed(form)),
        (Form::Integer | Form::IntOrString, Type::Number) if has_fraction(text) => Some(Problem::WrongType(form)),
        (Form::Boolean, Type::Bool)
        | (Form::Integer | Form::Number | Form::IntOrString | Form::Quantity, Type::Number)
        | (Form::IntOrString, Type::String) => None,
        _ => Some(Problem::WrongType(form)),
    }
}

fn has_fraction(number: &str) -> bool {
    number.contains(['.', 'e', 'E'])
        && number
            .replace('_', "")
            .parse::<f64>()
            .is_ok_and(|number| number.fract() != 0.0)
}

/// As Go reads it: padded, with line breaks anywhere.
fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches(['=', '\r', '\n']);
    let is_break = |byte: &u8| matches!(byte, b'\r' | b'\n');
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    digits.bytes().all(|byte| is_digit(byte) || is_break(&byte))
        && text.bytes().filter(|byte| !is_break(byte)).count() % 4 == 0
}

/// Goes by how RFC 3339 starts, which tells it from what people and other programs write.
fn is_time(text: &str) -> bool {
    const START: &str = "0000-00-00T00:00:00";
    let shape = text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    text.len() > START.len() && shape.take(START.len()).eq(START.bytes())
}
