//! The layers of `src` depend on each other in one direction, and so do its files.

#![allow(clippy::unwrap_used, reason = "a test's helper may stop at the first surprise")]

mod graph;
mod modules;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use graph::Graph;
use modules::Crate;

/// Each uses only those before it.
const LAYERS: [&str; 13] = [
    "syntax",
    "credentials",
    "catalog",
    "settings",
    "diagnostic",
    "rules",
    "units",
    "solve",
    "release",
    "io",
    "app",
    "report",
    "cli",
];

fn library() -> Crate {
    Crate::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
}

/// The top-level module of a file below `src`.
fn layer(file: &str) -> &str {
    file.split(['/', '.']).next().unwrap()
}

#[test]
fn each_layer_uses_only_those_before_it() {
    let graph = Graph::of(&library());
    let rank = |file: &str| LAYERS.iter().position(|name| *name == layer(file));
    let mut faults = BTreeSet::new();
    let mut crossings = 0;
    for (file, used) in graph.uses.iter().filter(|(file, _)| *file != "lib.rs") {
        let Some(own) = rank(file) else {
            faults.insert(format!("`{}` is not one of the layers", layer(file)));
            continue;
        };
        for other in used.iter().filter(|other| layer(other) != layer(file)) {
            crossings += 1;
            if rank(other).is_none_or(|theirs| theirs > own) {
                faults.insert(format!("{file} uses {other}"));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", Vec::from_iter(faults).join("\n"));
    assert!(
        crossings >= LAYERS.len(),
        "only {crossings} uses of another layer were found"
    );
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    let circles = Graph::of(&library()).circles();
    assert!(circles.is_empty(), "\n{}", Vec::from_iter(circles).join("\n"));
}

#[test]
fn every_way_to_name_another_file_is_seen() {
    let source = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("lib.rs", "mod a; mod b; #[cfg(test)] mod tests;"),
        (
            "a/mod.rs",
            "mod x; mod y; mod z; pub use self::x::X as Renamed; pub use y::*; fn f() { z::g() }",
        ),
        (
            "a/x.rs",
            "use super::{Y}; pub struct X; #[cfg(test)] mod tests { use crate::b::B; }",
        ),
        ("a/y.rs", "pub struct Y; fn f() { vec![crate::b::B, \"super::z::g\"]; }"),
        (
            "a/z.rs",
            "use crate::a; pub fn g() {} mod inner { fn f(_: super::super::Y) {} }",
        ),
        (
            "b.rs",
            "use crate::a::{self}; pub struct B(a::Renamed); impl B { #[cfg(test)] fn f(_: a::Y) {} }",
        ),
    ] {
        let path = source.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let graph = Graph::of(&Crate::read(source.path()));
    let uses = |file: &str| Vec::from_iter(&graph.uses[file]);
    assert_eq!(uses("a/mod.rs"), ["a/x.rs", "a/y.rs", "a/z.rs"]);
    assert_eq!(uses("a/x.rs"), ["a/y.rs"]);
    assert_eq!(uses("a/y.rs"), ["b.rs"]);
    assert_eq!(uses("a/z.rs"), ["a/y.rs"]);
    assert_eq!(uses("b.rs"), ["a/x.rs"]);
    assert_eq!(Vec::from_iter(graph.circles()), ["a/x.rs -> a/y.rs -> b.rs -> a/x.rs"]);
}
