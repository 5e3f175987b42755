//! What a schema refuses, and the words for it.

use crate::catalog::Version;
use crate::catalog::schema::{Field, Form, Structure};
use crate::diagnostic::Site;
use crate::syntax::yaml::{Id, Tree, Type};

#[derive(Clone, Copy, Debug)]
pub enum Problem<'s> {
    /// No release has this key in this structure.
    Unknown(&'s Structure),
    /// This release was the first without the key.
    Dropped(Version),
    /// This release is the first with the key.
    Later(Version),
    /// The slot's value lacks the field of this name.
    Missing(&'s str),
    WrongType(&'s Form),
    NotAllowed(&'s Field),
    /// A string that is not written as its form must be.
    Malformed(&'s Form),
}

#[derive(Clone, Copy, Debug)]
pub struct Violation<'s> {
    /// The entry or item at fault, or the object itself.
    pub slot: Id,
    pub problem: Problem<'s>,
}

impl Violation<'_> {
    /// Whether another release takes it.
    pub fn is_dated(&self) -> bool {
        matches!(self.problem, Problem::Dropped(_) | Problem::Later(_))
    }

    /// The key at fault; for an item, that of its list.
    pub fn key<'t>(&self, tree: &'t Tree) -> &'t str {
        let own = tree.key(self.slot);
        if own.is_empty() {
            tree.key(tree.parent(tree.parent(self.slot)))
        } else {
            own
        }
    }

    pub fn site(&self, tree: &Tree) -> Site {
        let node = match self.problem {
            Problem::Missing(_) if tree.is_map(self.slot) => tree.get(self.slot, "kind").unwrap_or(self.slot),
            Problem::NotAllowed(_) | Problem::Malformed(_) if tree.owns_value(self.slot) => tree.value(self.slot),
            _ => tree.key_node(self.slot),
        };
        Site::of(tree, node)
    }

    /// A clause without a full stop: "`ports` must be a list, and is a map".
    pub fn describe(&self, tree: &Tree) -> String {
        let key = self.key(tree);
        let subject = if tree.is_map(self.slot) {
            "it".to_owned()
        } else if tree.is_item(self.slot) {
            format!("an item of `{key}`")
        } else {
            format!("`{key}`")
        };
        match self.problem {
            Problem::Unknown(_) => format!("{subject} is an unknown field"),
            Problem::Dropped(release) => format!("{subject} is a field that Kubernetes dropped in {release}"),
            Problem::Later(release) => format!("{subject} is a field that Kubernetes only has from {release}"),
            Problem::Missing(name) => format!("{subject} lacks the required field `{name}`"),
            Problem::WrongType(form) => {
                format!(
                    "{subject} must be {}, and is {}",
                    wanted(form),
                    found(tree, tree.value(self.slot))
                )
            }
            Problem::NotAllowed(field) => format!("{subject} must be one of {}", field.values.join(", ")),
            Problem::Malformed(form) => format!("{subject} must be {}", wanted(form)),
        }
    }
}

fn wanted(form: &Form) -> &'static str {
    match form {
        Form::Boolean => "true or false",
        Form::Integer => "an integer",
        Form::Number => "a number",
        Form::String => "a string",
        Form::IntOrString => "an integer or a string",
        Form::Quantity => "a quantity, such as 500m or 2Gi",
        Form::Time => "a time, such as 2026-01-31T12:00:00Z",
        Form::Base64 => "a string of base64",
        Form::List(_) => "a list",
        Form::Any | Form::Map(_) | Form::BuiltIn(_) | Form::Custom(_) => "a map",
    }
}

fn found(tree: &Tree, value: Id) -> &'static str {
    match tree.scalar_type(value) {
        Some(Type::Bool) => "a boolean",
        Some(Type::Number) => "a number",
        Some(Type::String | Type::Null) => "a string",
        None if tree.is_list(value) => "a list",
        None => "a map",
    }
}
