//! What templates can reach: their own syntax trees, named templates, and default values.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};

use super::Root;

use crate::syntax::gotmpl::{Node, SyntaxError, Template};
use crate::syntax::text::Span;
use crate::syntax::yaml::{Id, Tree};

/// A chart's default values, parsed when something first asks for one.
pub struct Values<'s> {
    pub file: usize,
    text: &'s str,
    tree: OnceCell<Option<Tree<'s>>>,
}

impl<'s> Values<'s> {
    pub fn new(file: usize, text: &'s str) -> Self {
        Self {
            file,
            text,
            tree: OnceCell::new(),
        }
    }

    pub fn tree(&self) -> Option<&Tree<'s>> {
        self.tree.get_or_init(|| Tree::parse(self.text).ok()).as_ref()
    }

    /// The default at a path; for a list, its first item's.
    pub fn get(&self, path: &[String]) -> Option<(&Tree<'s>, Id)> {
        let tree = self.tree()?;
        let step = |node: Id, key: &String| {
            if key.is_empty() {
                tree.slots(node).first().map(|slot| tree.value(*slot))
            } else {
                tree.get(node, key)
            }
        };
        Some((tree, path.iter().try_fold(tree.root(), step)?))
    }
}

/// The files of a chart, or one template that stands alone.
pub struct Library<'s> {
    pub texts: Vec<&'s str>,
    /// The files that may define named templates. A later one wins, as a parent chart's does.
    definers: Vec<usize>,
    templates: Vec<OnceCell<Result<Template<'s>, SyntaxError>>>,
    names: OnceCell<HashMap<String, (usize, usize)>>,
}

impl<'s> Library<'s> {
    pub fn new(texts: Vec<&'s str>, definers: Vec<usize>) -> Self {
        Self {
            templates: texts.iter().map(|_| OnceCell::new()).collect(),
            texts,
            definers,
            names: OnceCell::new(),
        }
    }

    /// The same files, some with new text.
    pub fn with_texts<'n>(&self, changed: &'n BTreeMap<usize, String>) -> Library<'n>
    where
        's: 'n,
    {
        let texts = self
            .texts
            .iter()
            .enumerate()
            .map(|(file, text)| changed.get(&file).map_or(*text, String::as_str));
        Library::new(texts.collect(), self.definers.clone())
    }

    /// What in a file is printed as objects: its named templates that hold one, and if `is_rendered`, itself.
    pub fn roots(&self, file: usize, is_rendered: bool) -> Vec<Root> {
        let defines = self.template(file).map(|template| template.defines.as_slice());
        let whole = defines
            .unwrap_or_default()
            .iter()
            .enumerate()
            .filter(|(_, (_, span, _))| self.is_whole_object(file, span))
            .map(|(index, _)| Some(index));
        whole
            .chain((is_rendered || defines.is_err()).then_some(None))
            .map(|define| Root { file, define })
            .collect()
    }

    pub fn template(&self, file: usize) -> Result<&Template<'s>, &SyntaxError> {
        self.templates[file]
            .get_or_init(|| Template::parse(self.texts[file]))
            .as_ref()
    }

    /// A named template's file, extent and body.
    pub fn define(&self, name: &str) -> Option<(usize, &Span, &[Node<'s>])> {
        let names = self.names.get_or_init(|| {
            let parsed = self
                .definers
                .iter()
                .filter(|file| self.texts[**file].contains("define"))
                .filter_map(|file| Some((*file, self.template(*file).ok()?)));
            parsed
                .flat_map(|(file, template)| {
                    template
                        .defines
                        .iter()
                        .enumerate()
                        .map(move |(index, (name, ..))| (name.clone(), (file, index)))
                })
                .collect()
        });
        let (file, index) = *names.get(name)?;
        let (_, span, body) = &self.template(file).ok()?.defines[index];
        Some((file, span, body))
    }

    /// Whether a named template holds a whole object. Such a one is checked where it is defined.
    pub fn is_whole_object(&self, file: usize, span: &Span) -> bool {
        let has_key = |key: &str| self.texts[file][span.clone()].lines().any(|line| line.starts_with(key));
        has_key("apiVersion:") && has_key("kind:")
    }
}
