//! The actions behind placeholders and holes, and the two bits of template logic that rules can ask for.

use std::cell::RefCell;
use std::collections::HashMap;

use super::{Hole, Library, Rendered, Segment, Values};
use crate::rules::Template;
use crate::syntax::stand_in;
use crate::syntax::text::{self, Edit};

/// Starts an action that stands for a conditional until the edited template has been verified.
const PENDING: &str = "{{ kubeliftPending ";

enum Conditional {
    /// `number` or `name`, by the value of this pipeline.
    Port(String),
    /// This key, under this condition.
    Guarded(String, String),
}

/// Numbers actions by their text, so that an action has one placeholder in every view, before and after edits.
#[derive(Default)]
pub struct Actions {
    numbers: RefCell<HashMap<String, usize>>,
    texts: RefCell<Vec<String>>,
    holes: RefCell<HashMap<usize, Hole>>,
    conditionals: RefCell<Vec<Conditional>>,
}

fn pipeline(action: &str) -> &str {
    let inside = action.trim_start_matches('{').trim_end_matches('}');
    let inside = inside.strip_prefix("- ").unwrap_or(inside);
    inside.strip_suffix(" -").unwrap_or(inside).trim()
}

impl Actions {
    fn number(&self, text: &str) -> usize {
        if let Some(number) = self.numbers.borrow().get(text) {
            return *number;
        }
        let mut texts = self.texts.borrow_mut();
        texts.push(text.to_owned());
        self.numbers.borrow_mut().insert(text.to_owned(), texts.len() - 1);
        texts.len() - 1
    }

    pub(super) fn placeholder(&self, action: &str) -> char {
        // A copy of the action must not trim the text around its new place.
        let trims = action.starts_with("{{- ") || action.ends_with(" -}}");
        let number = if trims {
            self.number(&format!("{{{{ {} }}}}", pipeline(action)))
        } else {
            self.number(action)
        };
        stand_in::placeholder(number).unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    pub(super) fn hole(&self, action: &str, hole: Hole) -> usize {
        let number = self.number(&format!("{action}{:?}", hole.values));
        self.holes.borrow_mut().insert(number, hole);
        number
    }

    /// The path in the values that fills a hole.
    pub fn values_path(&self, hole: usize) -> Option<Vec<String>> {
        self.holes.borrow().get(&hole)?.values.clone()
    }

    /// `text` with its placeholders written as their actions.
    pub fn source(&self, text: &str) -> String {
        let texts = self.texts.borrow();
        let mut source = String::with_capacity(text.len());
        for character in text.chars() {
            match stand_in::placeholder_number(character).and_then(|number| texts.get(number)) {
                Some(action) => source.push_str(action),
                None => source.push(character),
            }
        }
        source
    }

    /// The pipeline of a value that is one Go action, fit to be an argument.
    fn argument(&self, value: &str) -> Option<String> {
        let action = self.source(value);
        let pipeline = Some(pipeline(&action)).filter(|_| value.chars().count() == 1 && action.starts_with("{{"))?;
        Some(
            match pipeline.strip_prefix("template ").or(pipeline.strip_prefix("include ")) {
                Some(call) => format!("(include {call} | trim)"),
                None if pipeline.contains(' ') => format!("({pipeline} | toString)"),
                None => format!("(toString {pipeline})"),
            },
        )
    }

    fn pending(&self, conditional: Conditional) -> String {
        let mut conditionals = self.conditionals.borrow_mut();
        let same = |other: &Conditional| match (other, &conditional) {
            (Conditional::Port(a), Conditional::Port(b)) => a == b,
            (Conditional::Guarded(a, c), Conditional::Guarded(b, d)) => a == b && c == d,
            _ => false,
        };
        let index = conditionals.iter().position(same).unwrap_or_else(|| {
            conditionals.push(conditional);
            conditionals.len() - 1
        });
        self.placeholder(&format!("{PENDING}{index} }}}}")).to_string()
    }

    /// Writes out the conditionals that stand as one action each. `None` if one does not have its line to itself.
    pub fn expand(&self, source: &str) -> Option<String> {
        let (newline, mut edits) = (text::newline(source), Vec::new());
        for (at, _) in source.match_indices(PENDING) {
            let (start, mut end) = (text::line_start(source, at), text::line_end(source, at));
            let (indent, (index, rest)) = (&source[start..at], source[at + PENDING.len()..end].split_once(" }}")?);
            let is_one_closed_action = rest.matches("{{").count() <= rest.matches("}}").count().min(1);
            if !indent.trim().is_empty() || !is_one_closed_action || rest.contains("-}}") {
                return None;
            }
            let lines = match self.conditionals.borrow().get(index.parse::<usize>().ok()?)? {
                Conditional::Port(port) => {
                    let value = rest.rfind("}}").map_or(rest, |end| &rest[..end + 2]);
                    vec![
                        format!("{{{{- if regexMatch \"^[0-9]+$\" {port} }}}}"),
                        format!("number{rest}"),
                        "{{- else }}".into(),
                        format!("name{value}"),
                    ]
                }
                Conditional::Guarded(key, condition) => {
                    let below = text::lines(&source[end..])
                        .skip(1)
                        .take_while(|(_, line)| text::indentation(line).len() > indent.len() && !line.contains("{{"));
                    let body = &source[end..below.last().map_or(end, |(offset, line)| end + offset + line.len())];
                    end += body.len();
                    vec![format!("{{{{- if {condition} }}}}"), format!("{key}{rest}{body}")]
                }
            };
            edits.push(Edit::new(
                at..end,
                [lines, vec!["{{- end }}".into()]]
                    .concat()
                    .join(&format!("{newline}{indent}")),
            ));
        }
        text::apply(source, &edits)
    }
}

/// One document of one view, as the rules ask about it.
pub struct ViewTemplate<'v, 's> {
    pub actions: &'v Actions,
    pub library: &'v Library<'s>,
    pub values: Option<&'v Values<'s>>,
    pub rendered: &'v Rendered,
    pub file: usize,
    /// Where the document starts in the view.
    pub offset: usize,
}

impl ViewTemplate<'_, '_> {
    fn segment_at(&self, offset: usize) -> &Segment {
        &self.rendered.segments[self.rendered.index_at(self.offset + offset)]
    }

    /// Whether template text, or a named template or variable that it uses, mentions a version or the like.
    fn mentions_version(&self, source: &str, depth: usize) -> bool {
        const VOLATILE: [&str; 9] = [
            "version",
            ".tag",
            "imagetag",
            "revision",
            "sha256sum",
            "randalpha",
            "uuidv4",
            "now ",
            ".time",
        ];
        let actions = source
            .split("{{")
            .skip(1)
            .filter_map(|rest| rest.split("}}").next())
            .filter(|action| !action.contains("/*"));
        actions.into_iter().any(|action| {
            let lower = action.to_lowercase();
            let defines = action
                .split('"')
                .skip(1)
                .step_by(2)
                .filter_map(|name| self.library.define(name));
            let defines = defines
                .filter(|_| !action.contains("define"))
                .map(|(file, span, _)| &self.library.texts[file][span.clone()]);
            let own = self.library.texts[self.file];
            let variables = action
                .split([' ', '(', ')'])
                .filter(|word| word.len() > 1 && word.starts_with('$') && !action.contains(&format!("{word} :=")));
            let assignments =
                variables.filter_map(|variable| own.lines().find(|line| line.contains(&format!("{variable} :="))));
            VOLATILE.iter().any(|word| lower.contains(word))
                || depth < 4
                    && defines
                        .chain(assignments)
                        .any(|used| self.mentions_version(used, depth + 1))
        })
    }
}

impl Template for ViewTemplate<'_, '_> {
    fn source(&self, text: &str) -> String {
        self.actions.source(text)
    }

    fn is_volatile(&self, text: &str) -> bool {
        self.mentions_version(&self.source(text), 0)
    }

    fn is_quoted(&self, text: &str) -> bool {
        self.source(text)
            .split(|c: char| !c.is_alphanumeric() && c != '.')
            .any(|word| matches!(word, "quote" | "squote"))
    }

    fn goes_with(&self, offset: usize, text: &str, beside: usize) -> bool {
        let (own, other) = (self.segment_at(offset), self.segment_at(beside));
        own.arm == other.arm && own.is_portable && (own.site.is_none() || !self.source(text).contains('$'))
    }

    fn has_unseen_siblings(&self, offset: usize) -> bool {
        let segment = self.segment_at(offset);
        if segment.site.is_none() {
            return false;
        }
        let (before, after) = self.library.texts[segment.file]
            .split_at_checked(segment.source.start)
            .unwrap_or_default();
        let body = [before.rsplit("define \"").next(), after.split("define \"").next()];
        body.into_iter()
            .flatten()
            .any(|part| part.contains("toYaml ") || part.contains("range $"))
    }

    fn writes_key(&self, key: &str) -> bool {
        self.library.texts[self.file].contains(&format!("{key}:"))
    }

    fn port_key(&self, port: &str) -> Option<String> {
        let source = self.source(port);
        if ["| int", "| int64", "|int"]
            .iter()
            .any(|cast| pipeline(&source).ends_with(cast))
            || pipeline(&source).starts_with("int ")
        {
            return Some("number".to_owned());
        }
        Some(self.actions.pending(Conditional::Port(self.actions.argument(port)?)))
    }

    fn key_unless(&self, key: &str, value: &str, unwanted: &str) -> Option<String> {
        let argument = self.actions.argument(value)?.replace(" | quote", "");
        Some(self.actions.pending(Conditional::Guarded(
            key.to_owned(),
            format!("ne {argument} \"{unwanted}\""),
        )))
    }

    fn values_are_empty(&self, hole: usize) -> bool {
        let (Some(path), Some(values)) = (self.actions.values_path(hole), self.values) else {
            return false;
        };
        values
            .get(&path)
            .is_none_or(|(tree, node)| tree.slots(node).iter().all(|slot| tree.is_empty(tree.value(*slot))))
    }

    fn values_set(&self, hole: usize, key: &str) -> Option<bool> {
        let path = self.actions.values_path(hole)?;
        Some(
            self.values?
                .get(&path)
                .is_some_and(|(tree, node)| tree.get(node, key).is_some()),
        )
    }
}
