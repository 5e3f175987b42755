//! Text to tree. The only file that knows the parser.

use std::collections::HashMap;

use granit_parser::{ErrorKind, Event, Options, Parser, ScalarKind, StructureStyle};

use super::scalar::Style;
use super::tree::{Id, Kind, MAX_DEPTH, Node, Tree};
use crate::syntax::text::{self, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub offset: usize,
    pub message: String,
}

impl ParseError {
    fn too_deep(offset: usize) -> Self {
        Self {
            offset,
            message: format!("it nests deeper than the limit of {MAX_DEPTH} levels"),
        }
    }
}

/// Splits a stream as kubectl does, so that each document is skipped, parsed or refused by itself.
pub fn documents(text: &str) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    let is_marker = move |at: usize, marker: &[u8]| {
        bytes[at..].starts_with(marker) && bytes.get(at + 3).is_none_or(u8::is_ascii_whitespace)
    };
    let cuts = memchr::memchr_iter(b'\n', bytes).filter_map(move |newline| match bytes.get(newline + 1) {
        Some(b'-') if is_marker(newline + 1, b"---") => Some(newline + 1),
        // kubectl also takes JSON objects back to back.
        Some(b'{') if text.starts_with('{') && !text.starts_with("{{") && text[..newline].trim_end().ends_with('}') => {
            Some(newline + 1)
        }
        Some(b'.') if is_marker(newline + 1, b"...") => Some(text::next_line(text, newline + 1)),
        _ => None,
    });
    let spans = cuts
        .chain([text.len()])
        .scan(0, |start, end| Some(std::mem::replace(start, end)..end));
    spans.filter(|span| !span.is_empty())
}

/// The value of a document's top-level key, without parsing it. `None` unless it is written in the usual way.
pub fn plain_value<'t>(document: &'t str, key: &str) -> Option<&'t str> {
    let starts = memchr::memmem::find_iter(document.as_bytes(), key)
        .filter(|at| *at == 0 || document.as_bytes()[at - 1] == b'\n');
    let mut values = starts
        .filter_map(|at| document[at + key.len()..text::line_end(document, at)].strip_prefix(':'))
        .map(|value| value.trim().trim_matches(['"', '\'']));
    values
        .next()
        .filter(|value| !value.is_empty() && !value.contains([' ', '#', '*']) && values.next().is_none())
}

/// A collection whose end has not been read yet.
struct Open {
    id: Id,
    slots: Vec<Id>,
    key: Option<Id>,
    /// Where the dash of the list item being read stands.
    dash: Option<usize>,
}

struct Builder<'t> {
    tree: Tree<'t>,
    open: Vec<Open>,
    anchors: HashMap<usize, Id>,
    /// The end of the last token.
    cursor: usize,
    root: Option<Id>,
}

impl<'t> Tree<'t> {
    /// Parses one document. An empty one has a null root.
    pub fn parse(text: &'t str) -> Result<Self, ParseError> {
        let mut options = Options::default();
        // These three make the parser agree with libyaml, which Kubernetes' own parser descends from.
        options.block_scalar_eof_without_line_feed = true;
        options.block_scalar_indent_at_least_one = true;
        options.bom_inside_document_as_content = true;
        options.emit_comments = false;
        options.emit_anchor_events = true;
        let nodes = Vec::with_capacity((text.len() / 10).min(1 << 16));
        let tree = Tree {
            text,
            nodes,
            parsed: 0,
            top: Id(0),
            journal: Vec::new(),
            holes: Vec::new(),
            hole_offsets: Vec::new(),
            aliases: Vec::new(),
            has_merges: false,
            has_anchors_or_tags: false,
            depth: 0,
        };
        let mut builder = Builder {
            tree,
            open: Vec::new(),
            anchors: HashMap::new(),
            cursor: 0,
            root: None,
        };
        let mut parser = Parser::new_from_str_with_options(text, options);
        while let Some(next) = parser.next_event() {
            let (event, span) = next.map_err(|error| {
                let offset = text.floor_char_boundary(error.marker().byte_offset().unwrap_or(0));
                match error.kind() {
                    ErrorKind::RecursionLimitExceeded => ParseError::too_deep(offset),
                    kind => ParseError {
                        offset,
                        message: format!("it is not valid YAML: {kind}"),
                    },
                }
            })?;
            builder.event(event, span)?;
        }
        let Builder { mut tree, root, .. } = builder;
        let root = root.unwrap_or_else(|| tree.new_plain(""));
        tree.top = tree.new_item(root);
        tree.nodes[root.0 as usize].parent = tree.top;
        tree.parsed = tree.nodes.len();
        Ok(tree)
    }
}

impl<'t> Builder<'t> {
    fn event(&mut self, event: Event<'t>, place: granit_parser::Span) -> Result<(), ParseError> {
        let source = self.tree.text;
        let mut span = place.byte_range().unwrap_or(self.cursor..self.cursor);
        let tag = place.tag_span().and_then(|tag| tag.byte_range());
        self.tree.has_anchors_or_tags |= tag.is_some();
        match event {
            Event::Scalar {
                value,
                style,
                tag: name,
                ..
            } => {
                if let Some(header) = style.block_syntax().and_then(|syntax| syntax.header_byte_range(&place)) {
                    // The parser's span starts at the content and takes in the blank lines after it.
                    let content = if value.trim().is_empty() {
                        header.end
                    } else {
                        source[..span.end].trim_end().len()
                    };
                    span = header.start..text::line_end(source, content.max(header.end));
                }
                let dash = self.begin();
                if style.is_omitted() {
                    let end = dash
                        .map_or_else(|| self.past_colon(), |dash| dash + 1)
                        .max(tag.as_ref().map_or(0, |tag| tag.end));
                    span = end..end;
                }
                let value = if style.is_omitted() { "".into() } else { value };
                let style = match style.kind() {
                    ScalarKind::Plain if name.is_some_and(|name| name.is_yaml_core_schema_tag("str")) => Style::Auto,
                    ScalarKind::SingleQuoted => Style::Single,
                    ScalarKind::DoubleQuoted => Style::Double,
                    ScalarKind::Literal => Style::Literal,
                    ScalarKind::Folded => Style::Folded,
                    _ => Style::Plain,
                };
                self.tree.has_merges |= value == "<<";
                let id = self.add(Kind::Scalar { text: value, style }, span, tag);
                self.finish(id);
            }
            Event::Alias { anchor_id, .. } => {
                let target = self
                    .anchors
                    .get(&anchor_id)
                    .filter(|target| self.open.iter().all(|open| open.id != **target));
                let message = "an alias stands inside its own anchor".to_owned();
                let target = *target.ok_or(ParseError {
                    offset: span.start,
                    message,
                })?;
                self.begin();
                let id = self.add(Kind::Alias(target), span, None);
                self.tree.aliases.push(id);
                self.finish(id);
            }
            Event::SequenceStart { style, .. } => self.open(true, style, span, tag)?,
            Event::MappingStart { style, .. } => self.open(false, style, span, tag)?,
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close(span),
            Event::Anchor { anchor_id, .. } => self.anchor(anchor_id, span),
            _ => {}
        }
        Ok(())
    }

    /// An anchor's event follows its node's, which is the last node made that is not a slot.
    fn anchor(&mut self, number: usize, span: Span) {
        let is_slot = |node: &Node| matches!(node.kind, Kind::Slot { .. });
        let Some(index) = self.tree.nodes.iter().rposition(|node| !is_slot(node)) else {
            return;
        };
        self.anchors.insert(number, Id(index as u32));
        self.tree.has_anchors_or_tags = true;
        self.cursor = self.cursor.max(span.end);
        for node in &mut self.tree.nodes[index..] {
            node.end = node.end.max(span.end as u32);
            if !is_slot(node) {
                node.outer = node.outer.min(span.start as u32);
                node.start = node.start.max(span.end as u32);
            }
        }
    }

    fn add(&mut self, kind: Kind<'t>, span: Span, tag: Option<Span>) -> Id {
        let id = Id(self.tree.nodes.len() as u32);
        let outer = tag.map_or(span.start, |tag| tag.start.min(span.start)) as u32;
        self.tree.nodes.push(Node {
            kind,
            outer,
            start: span.start as u32,
            end: span.end as u32,
            parent: id,
        });
        id
    }

    /// Finds the dash that starts an item of a block list; the parser does not report it.
    fn begin(&mut self) -> Option<usize> {
        let open = self
            .open
            .last_mut()
            .filter(|open| self.tree.is_list(open.id) && !self.tree.is_flow(open.id))?;
        let source = self.tree.text;
        let mut at = self.cursor;
        while let Some(byte) = source.as_bytes().get(at) {
            at = match byte {
                b'-' if source.as_bytes().get(at + 1).is_none_or(u8::is_ascii_whitespace) => break,
                b'#' => text::next_line(source, at),
                b'-' | b'&' | b'!' => source[at..]
                    .find(char::is_whitespace)
                    .map_or(source.len(), |end| at + end),
                _ => at + 1,
            };
        }
        open.dash = (at < source.len()).then_some(at);
        self.cursor = (at + 1).min(source.len());
        open.dash
    }

    fn past_colon(&self) -> usize {
        let rest = &self.tree.text[self.cursor..];
        let blanks = text::indentation(rest).len();
        if rest[blanks..].starts_with(':') {
            self.cursor + blanks + 1
        } else {
            self.cursor
        }
    }

    fn open(&mut self, list: bool, style: StructureStyle, span: Span, tag: Option<Span>) -> Result<(), ParseError> {
        if self.open.len() >= MAX_DEPTH {
            return Err(ParseError::too_deep(span.start));
        }
        self.begin();
        let flow = style == StructureStyle::Flow;
        if flow {
            self.cursor = span.end;
        }
        let id = self.add(
            Kind::Collection {
                slots: Vec::new(),
                list,
                flow,
            },
            span,
            tag,
        );
        self.open.push(Open {
            id,
            slots: Vec::new(),
            key: None,
            dash: None,
        });
        self.tree.depth = self.tree.depth.max(self.open.len());
        Ok(())
    }

    fn close(&mut self, span: Span) {
        let Some(open) = self.open.pop() else { return };
        let bounds = open.slots.first().zip(open.slots.last());
        let inner = bounds.map(|(first, last)| (self.tree.node(*first).start, self.tree.node(*last).end));
        let node = &mut self.tree.nodes[open.id.0 as usize];
        let bracketed = self.tree.text[node.start as usize..].starts_with(['[', '{']);
        if let Kind::Collection { slots, flow, .. } = &mut node.kind {
            *slots = open.slots;
            match inner {
                Some((start, end)) if !*flow || !bracketed => {
                    (node.outer, node.start, node.end) = (node.outer.min(start), start, end)
                }
                _ => node.end = span.end as u32,
            }
        }
        self.finish(open.id);
    }

    fn finish(&mut self, id: Id) {
        self.cursor = self.cursor.max(self.tree.span(id).end);
        let Some(open) = self.open.last_mut() else {
            self.root.get_or_insert(id);
            return;
        };
        if self.tree.is_map(open.id) && open.key.is_none() {
            open.key = Some(id);
            return;
        }
        let (key, collection) = (open.key.take(), open.id);
        let start = open
            .dash
            .take()
            .unwrap_or(self.tree.node(key.unwrap_or(id)).outer as usize);
        let slot = Id(self.tree.nodes.len() as u32);
        open.slots.push(slot);
        let end = self.cursor.max(start);
        self.add(Kind::Slot { key, value: id }, start..end, None);
        for (child, parent) in [(slot, collection), (id, slot), (key.unwrap_or(id), slot)] {
            self.tree.nodes[child.0 as usize].parent = parent;
        }
    }
}
