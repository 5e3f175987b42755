//! Reads replacements, variables and field specs.

use super::effect::{Effect, FieldSpec, Piece, Reading, Replacement, UNKNOWN, Write};
use super::layer::{Entry, PathNode, Phase, Reference, Role};
use super::reader::Reader;
use super::selector::Aim;
use crate::rules::convert::Pointer;
use crate::syntax::yaml::Id;

const DEFAULT_PATH: &str = "metadata.name";

impl Reader<'_> {
    /// One that only names objects.
    pub fn reference(&self, selector: Id, aim: Aim) -> Reference {
        Reference {
            entry: self.spot(selector),
            selector: Some(self.spot(selector)),
            aim,
            rejects: Vec::new(),
            paths: Vec::new(),
            effect: Effect::None,
            phase: Phase::AfterTransformers,
        }
    }

    fn piece(&self, options: Option<Id>) -> Option<Piece> {
        let index = self.text(options?, "index").and_then(|index| index.parse().ok());
        Some(Piece {
            delimiter: self.text(options?, "delimiter").filter(|text| !text.is_empty())?,
            index: index.unwrap_or(0),
        })
    }

    fn source(&self, selector: Id, path: Option<Id>) -> Entry {
        let written = path.and_then(|path| self.tree.str(path));
        Entry::Reference(Reference {
            paths: dotted(path),
            effect: Effect::Reads(Reading {
                path: written.unwrap_or(DEFAULT_PATH).to_owned(),
                piece: self.piece(self.get(selector, "options")),
            }),
            ..self.reference(selector, Aim::Source)
        })
    }

    pub fn variable(&self, entry: Id) -> Option<Entry> {
        let path = self
            .get(entry, "fieldRef")
            .and_then(|field| self.get(field, "fieldPath"));
        Some(self.source(self.get(entry, "objRef")?, path))
    }

    /// Its source, then its targets.
    pub fn replacement(&self, entry: Id) -> Vec<Entry> {
        if let Some(link) = self.get(entry, "path").and_then(|path| self.link(path)) {
            return vec![Entry::File(link, Role::Replacements)];
        }
        let mut entries = Vec::new();
        let mut literal = None;
        match self.get(entry, "source") {
            Some(source) => entries.push(self.source(source, self.get(source, "fieldPath"))),
            None => literal = Some(self.text(entry, "sourceValue").unwrap_or(UNKNOWN.to_owned())),
        }
        for target in self.items(entry, "targets") {
            let Some(select) = self.get(target, "select") else {
                continue;
            };
            let (nodes, options) = (self.items(target, "fieldPaths"), self.get(target, "options"));
            let written = nodes.iter().filter_map(|path| self.tree.str(*path));
            let mut paths: Vec<String> = written.map(str::to_owned).collect();
            if paths.is_empty() {
                paths.push(DEFAULT_PATH.to_owned());
            }
            let rejects = self.items(target, "reject");
            entries.extend(
                rejects
                    .iter()
                    .map(|reject| Entry::Reference(self.reference(*reject, Aim::Replaced))),
            );
            entries.push(Entry::Reference(Reference {
                rejects: rejects.into_iter().map(|reject| self.spot(reject)).collect(),
                paths: dotted(nodes),
                effect: Effect::Replaces(Replacement {
                    paths,
                    missing: self.missing(options),
                    piece: self.piece(options),
                    literal: literal.clone().map(Into::into),
                }),
                ..self.reference(select, Aim::Replaced)
            }));
        }
        entries
    }

    pub fn field_spec(&self, spec: Id, write: Write, phase: Phase) -> Entry {
        // With no kind it is for other objects too, so it cannot follow the fields of one.
        let movable = self.get(spec, "path").filter(|_| self.get(spec, "kind").is_some());
        let syntax = Pointer::FieldSpec;
        let effect = match self.text(spec, "path") {
            Some(path) if write != Write::Nothing => Effect::Writes(FieldSpec {
                path,
                missing: self.missing(Some(spec)),
                write,
            }),
            _ => Effect::None,
        };
        Entry::Reference(Reference {
            paths: movable.into_iter().map(|node| PathNode { node, syntax }).collect(),
            effect,
            phase,
            ..self.reference(spec, Aim::Field)
        })
    }

    /// A file under `configurations`, which adds to the field specs of the built-in transformers.
    pub fn configured_field_specs(&self) -> Vec<Entry> {
        let tree = self.tree;
        let mut entries = Vec::new();
        for section in tree.entries(tree.root()) {
            let write = match tree.key(section) {
                "commonAnnotations" | "commonLabels" | "labels" | "replicas" | "templateLabels" => Write::Nothing,
                "namespace" => Write::Set(UNKNOWN.to_owned()),
                "varReference" => Write::Substitute,
                _ => Write::Alter,
            };
            // A name reference is a selector with field specs of its own.
            let outer = tree.items(tree.value(section));
            for spec in outer
                .iter()
                .flat_map(|item| [vec![*item], self.items(*item, "fieldSpecs")].concat())
            {
                let is_about_metadata = self
                    .text(spec, "path")
                    .is_some_and(|path| path.starts_with("metadata/"));
                let write = if is_about_metadata {
                    Write::Nothing
                } else {
                    write.clone()
                };
                let names_objects = ["group", "version", "kind"]
                    .iter()
                    .any(|key| self.get(spec, key).is_some());
                if names_objects || write != Write::Nothing {
                    entries.push(self.field_spec(spec, write, Phase::EndOfBuild));
                }
            }
        }
        entries
    }
}

fn dotted(nodes: impl IntoIterator<Item = Id>) -> Vec<PathNode> {
    let syntax = Pointer::Dotted;
    nodes.into_iter().map(|node| PathNode { node, syntax }).collect()
}
