//! Tells the actions whose result is what YAML will read from those whose result is YAML text, which may hold quotes,
//! blanks, a comment, `null`, or the `<no value>` that Helm strips only at the very end.

use hashbrown::{HashMap, HashSet};

use super::projector::Projector;
use super::record::Read;
use crate::syntax::gotmpl::{Expr, Node, TestKind, each_expr};
use crate::units::draft::Root;

const DOT: &str = ".";

/// The keys, the variables and the dot that may hold YAML text somewhere in a template. Scopes are not told apart:
/// a name too many only makes a guard longer.
#[derive(Default)]
pub struct TextHolders(HashSet<String>);

impl TextHolders {
    pub fn of(projector: Projector, reads: &HashSet<Read>, root: Root) -> Self {
        let mut holders = Self::default();
        let library = projector.library;
        for read in reads {
            let places = projector.values.into_iter().flat_map(|stack| stack.places(&read.path));
            let has_text = places
                .filter_map(|place| place.values_in(library.store))
                .any(|(tree, values)| {
                    let mut set = values.into_iter().filter(|value| !tree.is_null(*value));
                    set.any(|value| tree.str(value).is_some_and(is_read_otherwise))
                });
            if has_text {
                holders.0.extend(read.path.iter().rfind(|key| !key.is_empty()).cloned());
            }
        }
        let mut bindings = Vec::new();
        for nodes in library.bodies_in_reach(root) {
            collect_variables(nodes, &mut bindings);
            each_expr(nodes, &mut |expr| collect_arguments(expr, &mut bindings));
        }
        holders.spread(&bindings);
        holders
    }

    /// Adds the names that take their value from one that holds text.
    fn spread(&mut self, bindings: &[Binding]) {
        let mut takers: HashMap<&str, Vec<&str>> = HashMap::new();
        for Binding { name, sources } in bindings {
            let Some(sources) = sources else {
                self.0.insert(name.clone());
                continue;
            };
            for source in sources {
                takers.entry(source).or_default().push(name);
            }
        }
        let mut pending: Vec<String> = self.0.iter().cloned().collect();
        while let Some(holder) = pending.pop() {
            for taker in takers.remove(holder.as_str()).unwrap_or_default() {
                self.0.insert(taker.to_owned());
                pending.push(taker.to_owned());
            }
        }
    }

    /// Whether the result of `expr` is what YAML reads where it is printed.
    pub fn is_plain(&self, expr: &Expr) -> bool {
        sources_of(expr).is_some_and(|sources| sources.iter().all(|source| !self.0.contains(source)))
    }
}

/// A name that is given a value.
struct Binding {
    name: String,
    sources: Option<Vec<String>>,
}

impl Binding {
    fn new(name: &str, value: &Expr) -> Self {
        Self {
            name: name.to_owned(),
            sources: sources_of(value),
        }
    }
}

fn collect_variables(nodes: &[Node], bindings: &mut Vec<Binding>) {
    for node in nodes {
        match node {
            Node::Assign(assignment) => bindings.push(Binding::new(assignment.name, &assignment.value)),
            Node::Block(block) => {
                for arm in &block.arms {
                    if let Some(test) = &arm.test {
                        let dot = (test.kind != TestKind::If).then_some(&DOT);
                        let names = test.variables.iter().chain(dot);
                        bindings.extend(names.map(|name| Binding::new(name, &test.expr)));
                    }
                    collect_variables(&arm.body, bindings);
                }
            }
            Node::Text(_) | Node::Print(_) | Node::EndOfTurn | Node::Silent => {}
        }
    }
}

/// The entries of a map that a template builds, and the dot of a named template.
fn collect_arguments(expr: &Expr, bindings: &mut Vec<Binding>) {
    match expr {
        Expr::Call("dict" | "set", arguments) => {
            for pair in arguments.rchunks_exact(2) {
                if let [Expr::String { text, .. }, value] = pair {
                    bindings.push(Binding::new(text, value));
                }
            }
        }
        Expr::Call("include" | "template", arguments) => {
            for argument in arguments.iter().skip(1) {
                bindings.extend([DOT, "$"].map(|name| Binding::new(name, argument)));
            }
        }
        _ => {}
    }
}

/// The names whose values an expression hands on. `None` if it may make YAML text itself.
fn sources_of(expr: &Expr) -> Option<Vec<String>> {
    let handed_on = match expr {
        Expr::String { text, .. } => return (!is_read_otherwise(text)).then(Vec::new),
        Expr::Dot(_) => return Some(vec![DOT.to_owned()]),
        Expr::Variable(name) => return Some(vec![(*name).to_owned()]),
        Expr::Fields(_, fields) => return Some(vec![fields.rsplit('.').next()?.to_owned()]),
        Expr::Constant(_)
        | Expr::Call("int" | "int64" | "add" | "add1" | "sub" | "mul" | "div" | "max" | "min" | "dict", _) => &[],
        Expr::Call("default" | "coalesce" | "title" | "lower" | "upper" | "toString" | "trim" | "list", arguments) => {
            &arguments[..]
        }
        Expr::Call("required", arguments) => arguments.get(1..)?,
        Expr::Call("ternary", arguments) => arguments.get(..2)?,
        Expr::Call(..) | Expr::Method(..) => return None,
    };
    let sources: Option<Vec<_>> = handed_on.iter().map(sources_of).collect();
    Some(sources?.concat())
}

/// Whether YAML may read a string, printed bare, as another one or as null.
fn is_read_otherwise(text: &str) -> bool {
    text.trim() != text
        || text.starts_with(['"', '\'', '#', '!', '&', '*', '|', '>', '~'])
        || text.contains(['#', '\n'])
        || text.eq_ignore_ascii_case("null")
}
