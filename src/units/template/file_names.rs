//! To Helm, each file is a named template too, and its name is its path.

use super::functions::is_checksum;
use crate::syntax::gotmpl::{Expr, Node};

const FOLDER: &str = "/templates";

/// Stands for `.Template.BasePath`.
pub const BASE_PATH: &str = "chart/templates";

/// The path below `templates`, if the name of a template has one.
pub fn path_in(name: &str) -> Option<&str> {
    let (_, below) = name.split_once(FOLDER)?;
    below.strip_prefix('/').or(below.is_empty().then_some(below))
}

/// Whether an expression, by itself, is the start of a file's name.
pub fn begins_one(expr: &Expr) -> bool {
    match expr {
        Expr::Fields(_, fields) => fields.ends_with(".BasePath"),
        Expr::String { text, .. } => path_in(text).is_some(),
        _ => false,
    }
}

/// Whether such a name stands in these nodes, and not only for a checksum.
pub fn is_in(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| match node {
        Node::Print(print) => is_read_in(&print.expr),
        Node::Assign(assignment) => is_read_in(&assignment.value),
        Node::Block(block) => block
            .arms
            .iter()
            .any(|arm| arm.test.as_ref().is_some_and(|test| is_read_in(&test.expr)) || is_in(&arm.body)),
        Node::Text(_) | Node::EndOfTurn | Node::Silent => false,
    })
}

fn is_read_in(expr: &Expr) -> bool {
    match expr {
        Expr::Call(name, _) if is_checksum(name) => false,
        _ if begins_one(expr) => true,
        Expr::Call(_, arguments) | Expr::Method(_, arguments) => arguments.iter().any(is_read_in),
        Expr::Fields(base, _) => is_read_in(base),
        _ => false,
    }
}
