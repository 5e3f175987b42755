//! Flags that a chart stores with `set` after a test of the cluster. No walk follows a change to a map.

use hashbrown::HashSet;

use super::library::Library;
use crate::syntax::gotmpl::{Expr, Node, each_expr};
use crate::syntax::text::Span;
use crate::units::draft::Root;

/// The arms of a template that stand under a test of such a flag.
pub fn arms_under(library: &Library, root: Root) -> Vec<Span> {
    let own = library.body(root).nodes;
    let mut flags = HashSet::new();
    find_flags(own, false, &mut flags);
    for define in library.definers().iter().flat_map(|file| library.defines(*file)) {
        find_flags(&define.body, false, &mut flags);
    }
    let mut arms = Vec::new();
    if !flags.is_empty() {
        find_arms(own, &flags, &mut arms);
    }
    arms
}

fn asks_cluster(expr: &Expr) -> bool {
    expr.has_part(&|part| matches!(part, Expr::Fields(_, fields) if fields.contains(".Capabilities")))
}

fn find_flags(nodes: &[Node], is_under_test: bool, flags: &mut HashSet<String>) {
    for node in nodes {
        if let Node::Block(block) = node {
            let mut is_under_test = is_under_test;
            for arm in &block.arms {
                is_under_test |= arm.test.as_ref().is_some_and(|test| asks_cluster(&test.expr));
                find_flags(&arm.body, is_under_test, flags);
            }
            continue;
        }
        each_expr(std::slice::from_ref(node), &mut |expr| {
            if let Expr::Call("set", arguments) = expr
                && let [_, Expr::String { text: key, .. }, value] = &arguments[..]
                && (is_under_test || asks_cluster(value))
            {
                flags.insert(key.to_string());
            }
        });
    }
}

fn find_arms(nodes: &[Node], flags: &HashSet<String>, arms: &mut Vec<Span>) {
    let is_flag = |expr: &Expr| match expr {
        Expr::Fields(_, fields) => fields.rsplit('.').next().is_some_and(|key| flags.contains(key)),
        Expr::Call("get" | "index" | "hasKey", arguments) => {
            matches!(arguments.last(), Some(Expr::String { text: key, .. }) if flags.contains(&**key))
        }
        _ => false,
    };
    for node in nodes {
        let Node::Block(block) = node else { continue };
        let mut is_under_test = false;
        for arm in &block.arms {
            is_under_test |= arm.test.as_ref().is_some_and(|test| test.expr.has_part(&is_flag));
            if is_under_test {
                arms.push(arm.inside.clone());
            } else {
                find_arms(&arm.body, flags, arms);
            }
        }
    }
}
