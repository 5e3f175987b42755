//! What the schema of the target, or a CustomResourceDefinition, says of an object.

pub(super) mod fields;
pub(super) mod unknown_kind;
