//! The chart's files that a template prints as manifests, read from its syntax tree.

use hashbrown::HashMap;

use super::classify::Layout;
use crate::syntax::gotmpl::{self, Expr, Node, Print};
use crate::syntax::text;

/// Paths start at the chart's folder.
#[derive(Debug, PartialEq, Eq)]
pub enum PrintedFiles {
    Named(String),
    Matching(String),
}

/// What each was last assigned.
type Variables<'t> = HashMap<&'t str, &'t Expr<'t>>;

pub fn printed_files(source: &str) -> Vec<PrintedFiles> {
    let mut printed = Vec::new();
    if let Ok(template) = gotmpl::parse(source) {
        collect(source, &template.body, None, &mut HashMap::new(), &mut printed);
    }
    printed
}

/// `pattern` is that of the innermost `range` over `.Files.Glob`.
fn collect<'t>(
    source: &str,
    nodes: &'t [Node<'t>],
    pattern: Option<&str>,
    variables: &mut Variables<'t>,
    printed: &mut Vec<PrintedFiles>,
) {
    for node in nodes {
        match node {
            Node::Print(print) if is_at_margin(source, print) => {
                printed.extend(printed_by(&print.expr, pattern, variables))
            }
            Node::Assign(assignment) => _ = variables.insert(assignment.name, &assignment.value),
            Node::Block(block) => {
                for arm in &block.arms {
                    let own = arm
                        .test
                        .as_ref()
                        .and_then(|test| argument_of(&test.expr, ".Files.Glob")?.as_string());
                    collect(source, &arm.body, own.or(pattern), variables, printed);
                }
            }
            _ => {}
        }
    }
}

/// What is indented is part of an object, such as a file in a ConfigMap.
fn is_at_margin(source: &str, print: &Print) -> bool {
    let line = &source[text::line_start(source, print.span.start)..];
    let indent = Layout::of(&print.expr).indent;
    let starts_at_margin = line.starts_with("{{") || indent.is_some_and(|indent| indent.breaks_line);
    starts_at_margin && indent.is_none_or(|indent| indent.width == Some(0))
}

fn printed_by(expr: &Expr, pattern: Option<&str>, variables: &Variables) -> Option<PrintedFiles> {
    let matching = || pattern.map(|pattern| PrintedFiles::Matching(pattern.to_owned()));
    let inner = Layout::of(expr).inner;
    match argument_of(inner, ".Files.Get") {
        Some(Expr::Variable(name)) => matching().or_else(|| named_by(variables.get(name)?)),
        Some(name) => named_by(name).or_else(matching),
        // The `range` gives each file's bytes too.
        None if matches!(inner, Expr::Call("toString" | "printf", _)) => matching(),
        None => None,
    }
}

/// A part that `printf` fills in may be any, as long as some of the file's own name is written.
fn named_by(name: &Expr) -> Option<PrintedFiles> {
    let Expr::Call("printf", arguments) = name else {
        return Some(PrintedFiles::Named(name.as_string()?.to_owned()));
    };
    let pattern = arguments.first()?.as_string()?.replace("%s", "*").replace("%v", "*");
    (!pattern.ends_with('*')).then_some(PrintedFiles::Matching(pattern))
}

fn argument_of<'e, 's>(expr: &'e Expr<'s>, method: &str) -> Option<&'e Expr<'s>> {
    match expr {
        Expr::Method(name, arguments) if matches!(**name, Expr::Fields(_, fields) if fields.ends_with(method)) => {
            arguments.first()
        }
        _ => None,
    }
}
