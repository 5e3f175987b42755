//! Labels that get another value with each release, which an immutable selector cannot follow.

use super::marker::{has_format_verb, has_marker, is_bare_word, names_build};
use super::names::{is_label_key, is_label_value};
use crate::syntax::stand_in;

/// For a label in plain YAML. Another value in the object's `name` makes another object.
pub fn label_may_change(key: &str, value: &str, name: &str) -> bool {
    is_variable(value) && !name.contains(value) || placeholder_in(key, value, name, false).is_some()
}

/// A command's output is never copied, which whoever reads the script sees to.
pub fn is_variable(label: &str) -> bool {
    label.contains('$') && !label.contains("$(") && !label.contains("RANDOM")
}

/// A pipeline's `$(tag)` has no arguments.
fn is_command(label: &str) -> bool {
    label.contains("$(") && label.contains(' ')
        || label.contains("$RANDOM")
        || label.contains("${RANDOM")
        || label.contains('`')
}

/// The key or value of a label that something else must fill in, or seems to, unless it is part of the object's name.
pub fn placeholder_in<'l>(key: &'l str, text: &'l str, name: &str, is_templated: bool) -> Option<&'l str> {
    /// These say what a pod is, not which build it runs.
    const LASTING_KEYS: [&str; 9] = [
        "app",
        "component",
        "env",
        "environment",
        "k8s-app",
        "name",
        "part-of",
        "role",
        "tier",
    ];
    let is_judged_elsewhere =
        |text: &str| is_variable(text) || is_command(text) || is_templated && stand_in::is_dynamic(text);
    let is_lasting = is_bare_word(text) && key.rsplit('/').next().is_some_and(|key| LASTING_KEYS.contains(&key));
    let odd_key = (!is_label_key(key) && !is_judged_elsewhere(key)).then_some(key);
    let is_odd = !is_label_value(text)
        || has_marker(text) && !is_lasting && !text.ends_with("-SNAPSHOT")
        || !is_templated && names_build(key, text);
    let odd_value = (is_odd && !is_judged_elsewhere(text)).then_some(text);
    odd_key
        .into_iter()
        .chain(odd_value)
        .find(|odd| !name.contains(odd) || has_format_verb(odd))
}
