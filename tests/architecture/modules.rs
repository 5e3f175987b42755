//! Reads what each module of a library defines, imports and mentions, leaving out the code of its tests.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, ItemMod, Meta, UseTree};

/// The segments of a Rust path.
pub type Segments = Vec<String>;

#[derive(Default)]
pub struct Module {
    /// From `src`. An inline module shares its parent's.
    pub file: String,
    pub defined: BTreeSet<String>,
    /// What `use` brings in, by the name that it has here.
    pub imports: BTreeMap<String, Segments>,
    /// What stands before `::*`.
    pub globs: Vec<Segments>,
    /// Every path, as it is written.
    pub mentions: Vec<Segments>,
}

pub struct Crate {
    /// By their paths from `crate`.
    pub modules: BTreeMap<Segments, Module>,
}

impl Crate {
    pub fn read(source: &Path) -> Self {
        let mut reader = Reader {
            source,
            modules: BTreeMap::new(),
            current: Segments::new(),
        };
        reader.read_file("lib.rs");
        Self {
            modules: reader.modules,
        }
    }
}

struct Reader<'s> {
    source: &'s Path,
    modules: BTreeMap<Segments, Module>,
    current: Segments,
}

impl Reader<'_> {
    fn module(&mut self) -> &mut Module {
        self.modules.entry(self.current.clone()).or_default()
    }

    fn read_file(&mut self, file: &str) {
        let text = fs::read_to_string(self.source.join(file)).unwrap_or_else(|error| panic!("{file}: {error}"));
        let syntax = syn::parse_file(&text).unwrap();
        self.module().file = file.to_owned();
        if !is_for_tests(&syntax.attrs) {
            self.visit_file(&syntax);
        }
    }

    fn read_use(&mut self, tree: &UseTree, mut path: Segments) {
        let (original, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.read_use(&step.tree, path);
            }
            UseTree::Group(group) => {
                for item in &group.items {
                    self.read_use(item, path.clone());
                }
                return;
            }
            UseTree::Glob(_) => return self.module().globs.push(path),
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        if original != "self" {
            path.push(original.to_string());
        }
        let name = name.unwrap_or_else(|| path.last().unwrap().clone());
        self.module().imports.insert(name, path.clone());
        self.module().mentions.push(path);
    }
}

/// A path among a macro's tokens, or a string, which is matched so that nothing inside it is.
static PATH_OR_STRING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"'\\?"'|"(?s:\\.|[^"\\])*"|(\w+(?:\s*::\s*\w+)+)"#).unwrap());

impl Visit<'_> for Reader<'_> {
    fn visit_item(&mut self, item: &Item) {
        let (attributes, name) = match item {
            Item::Const(item) => (&item.attrs, Some(&item.ident)),
            Item::Enum(item) => (&item.attrs, Some(&item.ident)),
            Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
            Item::Static(item) => (&item.attrs, Some(&item.ident)),
            Item::Struct(item) => (&item.attrs, Some(&item.ident)),
            Item::Trait(item) => (&item.attrs, Some(&item.ident)),
            Item::Type(item) => (&item.attrs, Some(&item.ident)),
            Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
            Item::Impl(item) => (&item.attrs, None),
            Item::Mod(item) => (&item.attrs, None),
            Item::Use(item) => (&item.attrs, None),
            _ => return visit::visit_item(self, item),
        };
        if !is_for_tests(attributes) {
            self.module().defined.extend(name.map(ToString::to_string));
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if !matches!(item, ImplItem::Fn(method) if is_for_tests(&method.attrs)) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        let parents_file = self.module().file.clone();
        self.current.push(item.ident.to_string());
        let stem = self.current.join("/");
        if item.content.is_some() {
            self.module().file = parents_file;
            visit::visit_item_mod(self, item);
        } else if self.source.join(format!("{stem}.rs")).exists() {
            self.read_file(&format!("{stem}.rs"));
        } else {
            self.read_file(&format!("{stem}/mod.rs"));
        }
        self.current.pop();
    }

    fn visit_use_tree(&mut self, tree: &UseTree) {
        self.read_use(tree, Segments::new());
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A lone name is local, or the `use` that brings it in has been read.
        if path.segments.len() > 1 {
            self.module()
                .mentions
                .push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// `pub(in crate::a)` uses nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        for found in PATH_OR_STRING.captures_iter(&call.tokens.to_string()) {
            if let Some(path) = found.get(1) {
                self.module().mentions.push(
                    path.as_str()
                        .split("::")
                        .map(|segment| segment.trim().to_owned())
                        .collect(),
                );
            }
        }
        visit::visit_macro(self, call);
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("cfg") => {
            let condition = list.tokens.to_string().replace(' ', "");
            condition == "test" || condition.starts_with("all(test,")
        }
        _ => false,
    })
}
