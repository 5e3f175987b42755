//! Which file uses which. A name counts for the file that defines it, not for those that re-export it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::modules::{Crate, Segments};

/// More imports in a row than any real name goes through. Globs may import each other without end.
const MAX_HOPS: usize = 8;

/// What a path names.
enum Target {
    Module(Segments),
    /// Something that this module defines.
    ItemOf(Segments),
}

/// `None` for what lies outside the crate.
fn resolve(library: &Crate, from: &Segments, path: &[String], hops: usize) -> Option<Target> {
    let mut module = from.clone();
    for (index, segment) in path.iter().enumerate() {
        match segment.as_str() {
            "crate" => module.clear(),
            "self" => {}
            "super" => {
                module.pop();
            }
            name => match look_up(library, &module, name, index + 1 == path.len(), hops)? {
                Target::Module(inner) => module = inner,
                item => return Some(item),
            },
        }
    }
    Some(Target::Module(module))
}

/// What a name means in a module. A function may share its name with a module; only the last of a path can be one.
fn look_up(library: &Crate, within: &Segments, name: &str, is_last: bool, hops: usize) -> Option<Target> {
    if hops > MAX_HOPS {
        return None;
    }
    let module = &library.modules[within];
    let child = [within.as_slice(), &[name.to_owned()]].concat();
    let has_child = library.modules.contains_key(&child);
    if is_last || !has_child {
        if let Some(path) = module.imports.get(name)
            && let Some(target) = resolve(library, within, path, hops + 1)
        {
            return Some(target);
        }
        if module.defined.contains(name) {
            return Some(Target::ItemOf(within.clone()));
        }
    }
    if has_child {
        return Some(Target::Module(child));
    }
    for glob in &module.globs {
        if glob[0] != name
            && let Some(Target::Module(other)) = resolve(library, within, glob, hops + 1)
            && let Some(target) = look_up(library, &other, name, is_last, hops + 1)
        {
            return Some(target);
        }
    }
    None
}

pub struct Graph {
    /// For each file, the other files that it uses.
    pub uses: BTreeMap<String, BTreeSet<String>>,
}

impl Graph {
    pub fn of(library: &Crate) -> Self {
        let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (path, module) in &library.modules {
            let used = uses.entry(module.file.clone()).or_default();
            for mention in &module.mentions {
                // Importing a module uses nothing yet; each path through it is a mention of its own.
                if let Some(Target::ItemOf(owner)) = resolve(library, path, mention, 0) {
                    used.insert(library.modules[&owner].file.clone());
                }
            }
            for glob in &module.globs {
                if let Some(Target::ItemOf(owner) | Target::Module(owner)) = resolve(library, path, glob, 0) {
                    used.insert(library.modules[&owner].file.clone());
                }
            }
            used.remove(&module.file);
        }
        Self { uses }
    }

    /// The shortest circle through each file that is on one, as `a -> b -> a`.
    pub fn circles(&self) -> BTreeSet<String> {
        let mut circles = BTreeSet::new();
        for mut circle in self.uses.keys().filter_map(|file| self.shortest_circle(file)) {
            // However it was entered, a circle is written from the same file.
            let first = (0..circle.len()).min_by_key(|index| circle[*index]).unwrap();
            circle.rotate_left(first);
            circles.insert(format!("{} -> {}", circle.join(" -> "), circle[0]));
        }
        circles
    }

    fn shortest_circle<'g>(&'g self, start: &'g str) -> Option<Vec<&'g str>> {
        let mut seen = BTreeSet::new();
        let mut routes = VecDeque::from([vec![start]]);
        while let Some(route) = routes.pop_front() {
            for next in &self.uses[*route.last()?] {
                if next == start {
                    return Some(route);
                }
                if seen.insert(next) {
                    routes.push_back([route.as_slice(), &[next.as_str()]].concat());
                }
            }
        }
        None
    }
}
