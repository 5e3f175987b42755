//! What the built-in migration files hold, read from the files themselves.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::{files_below, project, word, yaml};

static PASSES: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let mut passes = Vec::new();
    for (name, bytes) in files_below(&project("migrations")) {
        if name.ends_with(".yaml") {
            passes.extend(yaml::documents(str::from_utf8(&bytes).unwrap()).unwrap());
        }
    }
    passes.retain(|pass| pass["product"].is_string());
    passes
});

/// The arguments that allow every fix, for Kubernetes 1.`minor` and the newest release of each add-on.
pub fn every_fix(minor: u16) -> String {
    let numbers = |release: &str| -> Vec<u32> { release.split('.').map(|part| part.parse().unwrap()).collect() };
    let mut newest = BTreeMap::new();
    for pass in PASSES.iter().filter(|pass| pass["product"] != "kubernetes") {
        let release = word(pass, "release");
        let known = newest.entry(word(pass, "product")).or_insert(release);
        if numbers(release) > numbers(known) {
            *known = release;
        }
    }
    let mut arguments = format!("--deprecated --unsafe-fixes --target 1.{minor}");
    for (product, release) in newest {
        arguments += &format!(" --target {product}={release}");
    }
    arguments
}

/// The `example` of each API entry that has one.
pub fn examples() -> Vec<String> {
    let mut examples = Vec::new();
    for pass in PASSES.iter() {
        for list in ["removed", "deprecated", "superseded"] {
            let entries = pass[list].as_array().into_iter().flatten();
            examples.extend(entries.filter_map(|entry| entry["example"].as_str()).map(str::to_owned));
        }
    }
    examples
}
