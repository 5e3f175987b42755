//! Reads YAML as Kubernetes does, without any of kubelift's code.

use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, Options};

/// The data of each document that is not empty; `None` if one does not parse.
pub fn documents(text: &str) -> Option<Vec<Value>> {
    let mut options = Options::default();
    options.duplicate_keys = DuplicateKeyPolicy::LastWins;
    // YAML 1.1: `0644` is octal, and `yes` is true.
    options.legacy_octal_numbers = true;
    options.strict_booleans = false;
    // The default budget takes a small document with many aliases for an attack.
    options.budget = None;
    options.with_snippet = false;
    serde_saphyr::from_str_multiple_with_options(text, options).ok()
}
