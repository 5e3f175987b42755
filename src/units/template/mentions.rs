//! Where the names of templates are written, for the objects that nothing calls on the target.

use hashbrown::{HashMap, HashSet};

use super::library::Library;
use super::subject::Subject;
use crate::syntax::gotmpl::{Expr, each_expr};

pub struct Mentions {
    included_by_files: HashSet<String>,
    /// How many more times each string is written than it is included.
    others: HashMap<String, isize>,
}

impl Mentions {
    pub fn of(library: &Library, files: &[Subject]) -> Self {
        let mut included_by_files = HashSet::new();
        for subject in files {
            each_expr(library.body(subject.root).nodes, &mut |expr| {
                included_by_files.extend(expr.included_name().map(str::to_owned));
            });
        }
        let mut others: HashMap<String, isize> = HashMap::new();
        for nodes in library.named_bodies() {
            each_expr(nodes, &mut |expr| match (expr, expr.included_name()) {
                (Expr::String { text, .. }, _) => *others.entry_ref(&**text).or_default() += 1,
                (_, Some(name)) => *others.entry_ref(name).or_default() -= 1,
                _ => {}
            });
        }
        Self {
            included_by_files,
            others,
        }
    }

    /// Whether any arm of a template file includes it.
    pub fn is_included_by_a_file(&self, name: &str) -> bool {
        self.included_by_files.contains(name)
    }

    /// Whether a named template hands the name to another, as a library does to have an object merged.
    pub fn is_handed_on(&self, name: &str) -> bool {
        self.others.get(name).is_some_and(|count| *count > 0)
    }
}
