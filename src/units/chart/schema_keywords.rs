//! The keywords of a JSON schema that a migration can follow, or that cannot refuse its result.

use regex::Regex;

use crate::syntax::yaml::{Id, Tree};

/// They only describe, or say something of a scalar or of a list's length, which no move changes.
#[rustfmt::skip]
const INERT: &[&str] = &[
    "$schema", "$id", "$comment", "$defs", "definitions", "title", "description", "default", "examples", "deprecated",
    "readOnly", "writeOnly", "nullable", "form", "type", "format", "pattern", "minLength", "maxLength", "minimum",
    "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems", "uniqueItems",
];
const FOLLOWED: &[&str] = &["$ref", "allOf", "anyOf", "oneOf", "properties", "required", "items"];
/// They apply schemas in ways that are not followed, even on the way to a value.
#[rustfmt::skip]
const UNFOLLOWED: &[&str] = &[
    "$dynamicRef", "$recursiveRef", "dependencies", "dependentSchemas", "additionalItems", "unevaluatedItems",
    "unevaluatedProperties",
];
/// Maps whose keys are the user's, which a move leaves as they are.
const FREE_MAPS: &[&str] = &["matchLabels", "labels", "annotations"];

fn holds_for_keywords(tree: &Tree, schema: Id, test: impl Fn(&str, Id) -> bool) -> bool {
    let mut keywords = tree.entries(schema).into_iter();
    keywords.all(|slot| test(tree.key(slot), tree.value(slot)))
}

/// Whether the value of `enum` or `const` spells out a map or a list.
fn has_collection(tree: &Tree, keyword: &str, value: Id) -> bool {
    let is_collection = |value: Id| tree.is_map(value) || tree.is_list(value);
    match keyword {
        "enum" => tree.items(value).into_iter().any(is_collection),
        _ => is_collection(value),
    }
}

/// Whether all that a schema says of the values below its own can be found.
pub fn can_be_passed(tree: &Tree, schema: Id) -> bool {
    holds_for_keywords(tree, schema, |keyword, value| match keyword {
        "enum" | "const" => !has_collection(tree, keyword, value),
        // A list only names keys that go together.
        "dependencies" => holds_for_keywords(tree, value, |_, needed| tree.is_list(needed)),
        _ => !UNFOLLOWED.contains(&keyword) || tree.bool(value).is_some(),
    })
}

/// Whether a schema is understood well enough for the value under `key` to change its shape.
pub fn allows_new_shape(tree: &Tree, schema: Id, key: &str) -> bool {
    holds_for_keywords(tree, schema, |keyword, value| match keyword {
        "enum" | "const" => !has_collection(tree, keyword, value),
        "additionalProperties" => tree.bool(value).is_some() || tree.is_empty(value) || FREE_MAPS.contains(&key),
        _ => INERT.contains(&keyword) || FOLLOWED.contains(&keyword) || keyword.starts_with("x-"),
    })
}

/// Whether a schema's own keywords take a string.
pub fn admits(tree: &Tree, schema: Id, text: &str) -> bool {
    let length = text.chars().count();
    let limit = |value: Id| tree.str(value).and_then(|limit| limit.parse::<usize>().ok());
    holds_for_keywords(tree, schema, |keyword, value| match keyword {
        "enum" => tree.strings_at(schema, keyword).contains(&text),
        "const" => tree.str(value) == Some(text),
        "pattern" => tree
            .str(value)
            .and_then(|own| Regex::new(own).ok())
            .is_some_and(|own| own.is_match(text)),
        "minLength" => limit(value).is_some_and(|least| least <= length),
        "maxLength" => limit(value).is_some_and(|most| length <= most),
        _ => true,
    })
}
