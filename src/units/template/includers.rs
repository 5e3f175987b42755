//! Which templates an edit of a named template can reach, read from their syntax trees.

use hashbrown::{HashMap, HashSet};

use super::library::Library;
use crate::syntax::gotmpl::{Expr, Node, each_expr};

/// Stands for a name that is computed, or is written in a text for `tpl`.
const ANY: &str = "";

/// The named templates that are edited, and those that include one, however indirectly.
pub struct Includers<'s> {
    names: HashSet<&'s str>,
    /// A text for `tpl` may include one of them.
    follows_tpl: bool,
}

impl<'s> Includers<'s> {
    /// `is_in_values` says whether the values may hold a template's name.
    pub fn of(library: &Library<'s>, edited: Vec<&'s str>, is_in_values: impl Fn(&str) -> bool) -> Self {
        let mut includers = Self {
            names: HashSet::new(),
            follows_tpl: false,
        };
        if edited.is_empty() {
            return includers;
        }
        includers.spread(library, &edited);
        if includers.names.iter().any(|name| *name != ANY && is_in_values(name)) {
            includers.follows_tpl = true;
            includers.spread(library, &edited);
        }
        includers
    }

    fn spread(&mut self, library: &Library<'s>, edited: &[&'s str]) {
        let mut callers: HashMap<String, Vec<&'s str>> = HashMap::new();
        for define in library.definers().iter().flat_map(|file| library.defines(*file)) {
            each_expr(&define.body, &mut |expr| {
                if let Some(name) = self.included(expr) {
                    callers.entry_ref(name).or_default().push(&define.name);
                }
            });
        }
        let mut pending = [edited, &[ANY]].concat();
        while let Some(name) = pending.pop() {
            self.names.insert(name);
            pending.extend(callers.remove(name).unwrap_or_default());
        }
    }

    fn included<'e>(&self, expr: &'e Expr) -> Option<&'e str> {
        let names_a_file = |part: &Expr| matches!(part, Expr::Fields(_, fields) if fields.ends_with(".BasePath"));
        match expr {
            Expr::Call("include" | "template", arguments) if !arguments.first()?.has_part(&names_a_file) => {
                Some(expr.included_name().unwrap_or(ANY))
            }
            Expr::Call("tpl", _) if self.follows_tpl => Some(ANY),
            _ => None,
        }
    }

    /// Whether any arm of these nodes includes one of them.
    pub fn are_in(&self, nodes: &[Node]) -> bool {
        let is_one = |expr: &Expr| self.included(expr).is_some_and(|name| self.names.contains(name));
        !self.names.is_empty() && nodes.iter().any(|node| node.has_expr(&is_one))
    }
}
