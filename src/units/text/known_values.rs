//! What a script may give its variables, and what a here-document then reads as.

use hashbrown::HashMap;

use super::places::{may_print_lines, offset_in};
use crate::syntax::shell::{self, Reading, Reference, Role, Target, WordId};
use crate::syntax::stand_in;
use crate::syntax::text::Span;

/// A here-document is filled in this many ways at most.
const MAX_WAYS: usize = 6;
/// One variable may hold another, to this depth.
const MAX_DEPTH: usize = 4;
/// How many bytes of values one here-document takes.
const MAX_LENGTH: usize = 16 << 10;
/// What stands for a value that is not followed, and may be anything.
const ANYTHING: &str = "$(indent)";

/// The order of commands is not followed, so a variable may hold any of its values anywhere.
#[derive(Default)]
pub(super) struct KnownValues(HashMap<String, Vec<String>>);

/// A here-document with one value for each variable that has any. The other substitutions stay as they are written.
pub(super) struct Filled {
    pub text: String,
    /// In order.
    values: Vec<FilledValue>,
}

struct FilledValue {
    in_text: Span,
    in_source: Span,
}

impl KnownValues {
    pub fn of(reading: &Reading) -> Self {
        let mut known = Self::default();
        for layer in reading.layers() {
            for command in &layer.script.commands {
                let words: Vec<String> = command.words.iter().map(|id| spelled(reading, layer.id(*id))).collect();
                match (&command.role, &words[..]) {
                    (Role::Data, [keyword, name, _, values @ ..]) if keyword == "for" => {
                        values.iter().for_each(|value| known.assign(name, value, false));
                    }
                    (Role::Run | Role::Assignments, _) => known.add_command(&words),
                    _ => {}
                }
            }
        }
        known.add_functions(reading.source());
        for values in known.0.values_mut() {
            // Those that can change a document's shape come first.
            values.sort_by_cached_key(|value| (!value.contains(['\n', '#']), !value.is_empty(), value.clone()));
            values.dedup();
            values.truncate(MAX_WAYS);
        }
        known
    }

    /// Notes those that print YAML, each as `name()`.
    fn add_functions(&mut self, source: &str) {
        let mut function = None;
        for line in source.lines().map(str::trim_start) {
            let head = line.strip_prefix("function ").unwrap_or(line);
            let (name, rest) = head.split_at(head.find([' ', '(']).unwrap_or(head.len()));
            if head.len() < line.len() || rest.trim_start().starts_with("()") {
                function = Some(name);
            }
            let prints = ["echo ", "printf ", "cat "]
                .iter()
                .any(|program| line.contains(program));
            if let Some(name) = function.filter(|_| prints && !line.contains(">&2") && may_print_lines(line)) {
                self.assign(&format!("{name}()"), ANYTHING, false);
            }
            function = function.filter(|_| !line.starts_with('}') && !line.ends_with("; }"));
        }
    }

    fn add_command(&mut self, words: &[String]) {
        let mut rest = words.iter().skip_while(|word| Target::of(word).is_some());
        match rest.next().map(String::as_str) {
            // With a delimiter of its own, `read` takes a whole here-document.
            Some("read") if words.iter().any(|word| word.starts_with('-') && word.contains('d')) => {
                rest.for_each(|name| self.assign(name, ANYTHING, false));
            }
            Some("read") => rest.for_each(|name| self.assign(name, "$REPLY", false)),
            Some("printf") if rest.next().is_some_and(|option| option == "-v") => {
                rest.take(1).for_each(|name| self.assign(name, ANYTHING, false));
            }
            Some(":") => {
                for reference in rest.filter_map(|word| Reference::at_start(word)) {
                    if let Some(default) = reference.operation.trim_start_matches(':').strip_prefix('=') {
                        self.assign(reference.name, default.trim_matches('"'), false);
                    }
                }
            }
            None | Some("export" | "local" | "declare" | "readonly" | "typeset") => {
                for (word, target) in words.iter().filter_map(|word| Some((word, Target::of(word)?))) {
                    self.assign(target.name, &word[target.length..], target.appends);
                }
            }
            Some(_) => {}
        }
    }

    fn assign(&mut self, name: &str, value: &str, appends: bool) {
        let values = self.0.entry_ref(name).or_default();
        let mut text = String::new();
        let last = values.last().map_or("", String::as_str);
        if appends {
            text.push_str(last);
        }
        let mut end = 0;
        let mut is_inherited = false;
        for source in shell::expansions(value).into_iter().map(|one| one.source) {
            if Reference::at_start(source).is_some_and(|own| own.name == name) && text.len() <= MAX_LENGTH {
                let default = default_of(source).filter(|_| last.is_empty());
                is_inherited |= default.is_some();
                text.extend([&value[end..offset_in(value, source)], default.unwrap_or(last)]);
                end = offset_in(value, source) + source.len();
            }
        }
        text.push_str(&value[end..]);
        if is_inherited {
            values.push("$INHERITED".to_owned());
        }
        values.push(if text.len() > MAX_LENGTH {
            ANYTHING.to_owned()
        } else {
            text
        });
    }

    /// One way to fill in a here-document. `indentation` has been taken off its lines.
    pub fn fill(&self, source: &str, indentation: &str, way: usize) -> Filled {
        let mut filled = Filled {
            text: String::new(),
            values: Vec::new(),
        };
        let mut room = MAX_LENGTH;
        let mut end = 0;
        for part in shell::expansions(source).into_iter().map(|one| one.source) {
            let Some(value) = self.value(part, way, 0, &mut room) else {
                continue;
            };
            let start = offset_in(source, part);
            // Where a value must stand, an empty one is only what the variable starts out as.
            if value.is_empty() && source[..start].trim_end_matches(['"', '\'']).ends_with(": ") {
                continue;
            }
            filled.text.push_str(&source[end..start]);
            end = start + part.len();
            let first = filled.text.len();
            filled.text.push_str(&value.replace(&format!("\n{indentation}"), "\n"));
            filled.values.push(FilledValue {
                in_text: first..filled.text.len(),
                in_source: start..end,
            });
        }
        filled.text.push_str(&source[end..]);
        filled
    }

    /// The ways that give different texts.
    pub fn fillings(&self, source: &str, indentation: &str) -> Vec<(usize, Filled)> {
        let ways = if source.contains('$') { MAX_WAYS } else { 1 };
        let mut all: Vec<(usize, Filled)> = Vec::new();
        for way in 0..ways {
            let filled = self.fill(source, indentation, way);
            if all.iter().all(|(_, known)| known.text != filled.text) {
                all.push((way, filled));
            }
        }
        all
    }

    fn value(&self, substitution: &str, way: usize, depth: usize, room: &mut usize) -> Option<String> {
        if let Some(command) = substitution.strip_prefix("$(").or(substitution.strip_prefix('`')) {
            let program = command.trim_start().split([' ', ')', '`']).next()?;
            return self.0.get(&format!("{program}()")).map(|_| ANYTHING.to_owned());
        }
        let reference = Reference::at_start(substitution)?;
        let default = default_of(substitution);
        let value = match self.0.get(reference.name) {
            Some(values) if reference.is_plain() || default.is_some() => {
                let value = values[way % values.len()].as_str();
                default.filter(|_| value.is_empty()).unwrap_or(value)
            }
            // It is cut or replaced in, which is not followed.
            Some(values) => {
                return values
                    .iter()
                    .any(|one| may_print_lines(one))
                    .then(|| ANYTHING.to_owned());
            }
            None => default.filter(|_| way > 0)?,
        };
        let Some(left) = room.checked_sub(value.len() + 1).filter(|_| depth < MAX_DEPTH) else {
            return Some(ANYTHING.to_owned());
        };
        *room = left;
        let mut text = String::new();
        let mut end = 0;
        for part in shell::expansions(value).into_iter().map(|one| one.source) {
            if let Some(inner) = self.value(part, way, depth + 1, room) {
                text.extend([&value[end..offset_in(value, part)], &inner]);
                end = offset_in(value, part) + part.len();
            }
        }
        Some(text + &value[end..])
    }
}

impl Filled {
    pub fn has_values(&self) -> bool {
        !self.values.is_empty()
    }

    fn last_begun(&self, offset: usize) -> Option<&FilledValue> {
        self.values[..self.values.partition_point(|value| value.in_text.start <= offset)].last()
    }

    pub fn source_of(&self, span: &Span) -> Span {
        let place = |offset: usize, is_end: bool| match self.last_begun(offset) {
            None => offset,
            Some(value) if offset >= value.in_text.end => value.in_source.end + offset - value.in_text.end,
            Some(value) if is_end && offset > value.in_text.start => value.in_source.end,
            Some(value) => value.in_source.start,
        };
        place(span.start, false)..place(span.end, true)
    }
}

/// The `b` of `${A:-b}` and its kin.
fn default_of(substitution: &str) -> Option<&str> {
    let inside = substitution.strip_prefix("${")?.strip_suffix('}')?;
    let operation = &inside[shell::name_length(inside)..];
    let default = operation
        .strip_prefix(':')
        .unwrap_or(operation)
        .strip_prefix(['-', '='])?;
    Some(default.trim_matches('"'))
}

/// A word's value, with its expansions as they are written.
fn spelled(reading: &Reading, word: WordId) -> String {
    let mut unknowns = reading.unknowns(word);
    let mut text = String::new();
    for character in reading.value(word).chars() {
        match stand_in::is_unknown(character).then(|| unknowns.next()).flatten() {
            Some(unknown) if unknown.text.len() > MAX_LENGTH => text.push_str(ANYTHING),
            Some(unknown) if unknown.text.starts_with(['$', '`']) => text.push_str(&unknown.text),
            // A list in braces, or a template's action.
            Some(_) => text.push_str("${UNKNOWN}"),
            None => text.push(character),
        }
    }
    text
}
