//! Finds where a script starts a component, or hands arguments on to one.

use hashbrown::{HashMap, HashSet};

use super::inspected;
use super::lists::{Form, Group, List};
use super::unread::Unread;
use super::variables::{Assigned, Assignment};
use crate::catalog::Component;
use crate::rules::args::command::{
    self, EXTRA_ARGUMENTS, Launch, Prelude, ScriptCommand, base_name, component_of_k3s_key, component_of_variable,
};
use crate::rules::args::gate::ECDSA_GATE;
use crate::rules::args::review::Program;
use crate::rules::checks::Checks;
use crate::rules::context::Context;
use crate::rules::limits::Limit;
use crate::syntax::shell::{
    Command, Grammar, Layer, MAKE_OPERATORS, Reading, Reference, Role, Target, WordId, name_length,
};
use crate::syntax::stand_in;
use crate::syntax::text::Span;

const MAX_LAYERS: usize = 8;
const TOO_DEEP: &str = "it lies in too many strings and here-documents";
const UNCLOSED: &str = "a quote, a bracket or a substitution is never closed";
const NO_COMMAND: &str = "these flags follow no command";
const AS_DEFAULT: &str = "the arguments are a variable's default";
const AS_JSON: &str = "the command is written as JSON";

#[derive(Default)]
pub struct Found {
    pub starts: Vec<Group>,
    pub assignments: Vec<Assignment>,
    pub unread: Vec<Unread>,
}

/// Whether the commands of a text are run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Run {
    Surely,
    Perhaps,
    /// It is printed, so only the variables that it sets are of interest.
    Never,
}

#[derive(Clone, Copy)]
struct Place {
    run: Run,
    limit: Option<Limit>,
}

impl Place {
    fn limited(self, limit: impl Into<Option<Limit>>) -> Self {
        Self {
            limit: self.limit.max(limit.into()),
            ..self
        }
    }

    fn at_best(self, run: Run) -> Self {
        Self {
            run: self.run.max(run),
            ..self
        }
    }
}

struct Walker<'w, 'c> {
    cx: &'w mut Context<'c>,
    reading: &'w mut Reading,
    checks: &'static Checks,
    found: Found,
    /// The variables that hold one word, which may be a program.
    programs: HashMap<String, String>,
    /// Found when it is first asked for.
    inspected: Option<HashSet<String>>,
    /// Likewise.
    counting_functions: Option<HashSet<String>>,
}

pub fn walk(cx: &mut Context, reading: &mut Reading, checks: &'static Checks) -> Found {
    let top = reading.top();
    let mut walker = Walker {
        cx,
        reading,
        checks,
        found: Found::default(),
        programs: HashMap::new(),
        inspected: None,
        counting_functions: None,
    };
    let place = Place {
        run: Run::Surely,
        limit: None,
    };
    walker.layer(&top, place);
    walker.found
}

/// Whether a text could be a command line that is of interest.
fn may_hold_command(text: &str) -> bool {
    text.contains(char::is_whitespace) && (text.contains("kube") || text.contains("KUBE") || text.contains(" --"))
}

/// The known program that `$(which NAME)` or its like finds.
fn looked_up(substitution: &str) -> Option<&str> {
    let inside = substitution.strip_prefix("$(").or(substitution.strip_prefix('`'))?;
    let mut finders = ["which ", "command -v ", "type -p ", "type -P "].into_iter();
    let name = finders.find_map(|finder| inside.strip_prefix(finder))?;
    Some(name.trim_end_matches([')', '`'])).filter(|name| command::is_known_program(name))
}

impl Walker<'_, '_> {
    fn layer(&mut self, layer: &Layer, place: Place) {
        for command in &layer.script.commands {
            let place = place.limited(command.is_garbled.then_some(Limit::Garbled));
            self.command(layer, command, place);
        }
        for here in &layer.script.here_documents {
            let text = layer.value(here.word).trim_start();
            let is_help = text.starts_with("Usage") || text.starts_with("usage");
            if !here.is_comment && !is_help && !self.reading.holds_yaml(layer, here) {
                self.open(layer.id(here.word), 0, Grammar::guess(layer.value(here.word)), place);
            }
        }
        for span in layer.script.unclosed.iter().filter(|_| place.run == Run::Surely) {
            let is_one_sentence =
                !layer.text[span.clone()].trim_end().contains('\n') || layer.grammar == Grammar::Markdown;
            let is_apostrophe = layer.text[..span.start].ends_with(char::is_alphabetic) && is_one_sentence;
            if !is_apostrophe {
                self.unread(layer, span, UNCLOSED);
            }
        }
    }

    fn unread(&mut self, layer: &Layer, span: &Span, cause: &'static str) {
        let span = self.reading.span_in_file(layer, span);
        self.found.unread.push(Unread {
            offset: span.start,
            text: self.reading.source()[span].to_owned(),
            cause,
        });
    }

    fn open(&mut self, word: WordId, start: usize, grammar: Grammar, place: Place) {
        let layer = self.reading.open(word, start, grammar);
        if layer.depth > MAX_LAYERS {
            self.unread(&layer, &(0..layer.text.len()), TOO_DEEP);
        } else {
            self.layer(&layer, place.limited(self.limit_of_string(word)));
        }
    }

    /// The place of a command line that a variable holds.
    fn held_in(&mut self, name: &str, place: Place) -> Place {
        let inspected = self.inspected.get_or_insert_with(|| inspected::variables(self.reading));
        place.limited(inspected.contains(name).then_some(Limit::SharedVariable))
    }

    /// In HCL and JSON, what follows a string's last quote is no part of it.
    fn limit_of_string(&self, word: WordId) -> Option<Limit> {
        let written = &self.reading.source()[self.reading.word_in_file(word)];
        let string = written.trim_end_matches([',', ']', '}']);
        (string.len() < written.len() && string.ends_with(['"', '\''])).then_some(Limit::Garbled)
    }

    /// The words of a command. A variable that names a program is replaced by it.
    fn texts(&self, layer: &Layer, command: &Command) -> Vec<String> {
        let text = |word: &usize| {
            let value = layer.value(*word);
            let is_variable = value.len() == stand_in::VARIABLE.len_utf8() && value.starts_with(stand_in::is_unknown);
            let unknown = is_variable
                .then(|| self.reading.unknowns(layer.id(*word)).next())
                .flatten();
            let program = unknown.and_then(|unknown| {
                if let Some(program) = looked_up(&unknown.text) {
                    return Some(program.to_owned());
                }
                let name = Reference::at_start(&unknown.text)?.name;
                let assigned = self.programs.get(name).cloned();
                assigned.or_else(|| command::program_of_variable(name))
            });
            program.unwrap_or_else(|| value.to_owned())
        };
        command.words.iter().map(text).collect()
    }

    fn command(&mut self, layer: &Layer, command: &Command, place: Place) {
        let ids: Vec<WordId> = command.words.iter().map(|word| layer.id(*word)).collect();
        let texts = self.texts(layer, command);
        let words: Vec<&str> = texts.iter().map(String::as_str).collect();
        let whole = self.reading.word(ids[0]).span.start..self.reading.word(ids[ids.len() - 1]).span.end;
        let line = Line {
            ids: &ids,
            words: &words,
            is_held: layer.grammar == Grammar::Arguments || command.role != Role::Run,
        };
        match &command.role {
            Role::Data => {}
            // Only its own commands get the variables of a unit.
            Role::Assignments => self.assignments(line, layer.grammar != Grammar::Unit, place),
            Role::Array { name, appends } => {
                let held = self.held_in(name, place);
                if !self.launch(line, held) && !self.carried(line, held) {
                    self.assign_words(name, *appends, &ids, place);
                }
            }
            Role::Run if layer.grammar == Grammar::Arguments => {
                self.carried(line, place);
            }
            Role::Run if words[0].starts_with("--") => self.unread(layer, &whole, NO_COMMAND),
            Role::Run => match words[..] {
                ["CMD" | "ENTRYPOINT" | "RUN", list, ..] if list.starts_with('[') => {
                    self.unread(layer, &whole, AS_JSON)
                }
                // Docker refuses this form without a value, so a word cannot just be deleted.
                ["ENV", name, _, ..] if name_length(name) == name.len() && component_of_variable(name).is_some() => {
                    self.assign_words(name, false, &ids[2..], place.limited(Limit::Garbled));
                }
                [name, operator, _, ..]
                    if MAKE_OPERATORS.contains(&operator) && component_of_variable(name).is_some() =>
                {
                    self.assign_words(name, true, &ids[2..], place);
                }
                _ => self.run(layer, command, line, place),
            },
        }
    }

    fn run(&mut self, layer: &Layer, command: &Command, line: Line, place: Place) {
        let Prelude { program, splits_again } = Prelude::read(line.words);
        let name = line.words.get(program).map_or("", |word| base_name(word));
        if ["echo", "printf"].contains(&name) {
            let run = if command.is_redirected {
                Run::Perhaps
            } else {
                Run::Never
            };
            return self.printed(line.from(program + 1), name == "printf", place.at_best(run));
        }
        if name == ":" {
            return self.defaults(line);
        }
        if command::only_speaks(name) {
            return;
        }
        let declares = ["", "local", "declare", "typeset", "readonly"].contains(&name);
        let is_exported = !declares || line.words.contains(&"-x");
        if self.launch(line, place) {
            return self.assignments(line.until(program), is_exported, place);
        }
        self.assignments(line, is_exported, place);
        if place.run != Run::Never {
            self.other_program(line, place);
        }
        self.carried(line, place);
        for (index, (&word, text)) in line.ids.iter().zip(line.words).enumerate().skip(program) {
            let is_carried = text.starts_with('-') || index > 0 && command::carries_arguments(line.words[index - 1]);
            let is_run = command::is_given_to_shell(line.words, index) || splits_again && index + 1 == line.ids.len();
            let is_assignment = !is_run && Target::of(text).is_some();
            if may_hold_command(self.reading.value(word)) && !is_carried && !is_assignment {
                let run = if is_run { Run::Surely } else { Run::Perhaps };
                self.open(
                    word,
                    usize::from(text.starts_with('[') && !is_run),
                    Grammar::Shell,
                    place.at_best(run),
                );
            }
        }
        if let Some(word) = command.here_string.filter(|word| may_hold_command(layer.value(*word))) {
            self.open(
                layer.id(word),
                0,
                Grammar::guess(layer.value(word)),
                place.at_best(Run::Perhaps),
            );
        }
    }

    /// Returns whether the words start a component.
    fn launch(&mut self, line: Line, place: Place) -> bool {
        let certain = Launch::read(line.words).map(|launch| (launch, place));
        let behind_another = || Launch::behind_unknown_program(line.words).filter(|_| place.run == Run::Surely);
        let Some((launch, place)) = certain.or_else(|| Some((behind_another()?, place.at_best(Run::Perhaps)))) else {
            return false;
        };
        let words = &line.ids[launch.first_argument..];
        let is_special = |c: char| c.is_whitespace() || "'\"\\;&|<>()#".contains(c);
        let is_garbled = launch.splits_again && words.iter().any(|word| self.reading.value(*word).contains(is_special));
        let place = place.limited(is_garbled.then_some(Limit::Garbled));
        let mut lists = vec![List::of_words(Vec::new(), None)];
        for &word in words {
            if is_garbled && self.reading.value(word).contains(char::is_whitespace) {
                lists.push(List::of_words(
                    self.reading.open(word, 0, Grammar::Arguments).arguments(),
                    None,
                ));
            } else {
                lists[0].words.push(word);
            }
        }
        self.start(Program::Component(launch.component), lists, line, place);
        true
    }

    fn start(&mut self, program: Program, mut lists: Vec<List>, line: Line, place: Place) {
        if place.run == Run::Never {
            return;
        }
        let functions = self
            .counting_functions
            .get_or_insert_with(|| inspected::counting_functions(self.reading.source()));
        // Behind `command` or `sudo`, the name is that of a program.
        let called = line.words.iter().find(|word| Target::of(word).is_none());
        let is_counted = called.is_some_and(|name| functions.contains(*name));
        let limit = place
            .limited(is_counted.then_some(Limit::CountedArguments))
            .limit
            .max((place.run == Run::Perhaps).then_some(Limit::UnknownRunner));
        for list in &mut lists {
            list.limit = list.limit.max(limit);
        }
        self.found.starts.push(Group {
            program,
            lists,
            has_variables: line.is_held,
        });
    }

    fn other_program(&mut self, line: Line, place: Place) {
        if !line.words.iter().any(|word| word.contains("kube")) {
            return;
        }
        let spans: Vec<Span> = line.ids.iter().map(|id| self.reading.word_in_file(*id)).collect();
        let command = ScriptCommand {
            words: line.words,
            spans: &spans,
        };
        if let Some(kubeadm) = command.find("kubeadm", "init") {
            let has_key_gate = line.words.iter().any(|word| word.contains(ECDSA_GATE));
            let list = List::of_words(line.ids[kubeadm..].to_vec(), has_key_gate.then_some(Limit::NeedsFile));
            self.start(Program::Kubeadm, vec![list], line, place);
        }
        for check in &self.checks.command {
            check(self.cx, &command);
        }
    }

    /// Finds the arguments in options such as `--kubelet-arg`. Returns whether there are any.
    fn carried(&mut self, line: Line, place: Place) -> bool {
        let mut carried: Vec<(Component, Vec<List>)> = Vec::new();
        let mut is_passed_on = line.is_held;
        for (index, &word) in line.ids.iter().enumerate() {
            let text = line.words[index];
            is_passed_on |= text.starts_with(stand_in::is_unknown);
            let (option, value, start) = match (text.split_once('='), line.ids.get(index + 1)) {
                (Some((option, _)), _) => (option, word, option.len() + 1),
                (None, Some(next)) => (text, *next, 0),
                (None, None) => continue,
            };
            let (component, list) = if option == EXTRA_ARGUMENTS {
                let words = self.reading.open(value, start, Grammar::Arguments).arguments();
                // Without quotes, an emptied variable leaves the option the next word for its value.
                let is_variable = self.reading.value(value).starts_with(stand_in::is_unknown);
                let is_bare = value != word && is_variable && self.reading.word(value).is_split;
                let list = List {
                    needs_word: is_bare,
                    ..List::of_words(words, self.limit_of_string(value))
                };
                (Component::Kubelet, list)
            } else if let Some(component) = option.strip_prefix("--").and_then(component_of_k3s_key) {
                let option = (value != word).then_some(word);
                let list = List {
                    start,
                    form: Form::Carried { option },
                    ..List::of_words(vec![value], self.limit_of_string(value))
                };
                (component, list)
            } else {
                continue;
            };
            match carried.iter_mut().find(|(known, _)| *known == component) {
                Some((_, lists)) => lists.push(list),
                None => carried.push((component, vec![list])),
            }
        }
        let has_any = !carried.is_empty();
        let line = Line {
            is_held: is_passed_on,
            ..line
        };
        for (component, lists) in carried {
            self.start(Program::Component(component), lists, line, place);
        }
        has_any
    }

    /// Any word may assign, as those after `env`, `export` and `docker run -e` do.
    fn assignments(&mut self, line: Line, is_exported: bool, place: Place) {
        for (index, &word) in line.ids.iter().enumerate() {
            let text = self.reading.value(word).to_owned();
            let Some(Target { name, appends, length }) = Target::of(&text) else {
                continue;
            };
            let value = &text[length..];
            let is_last_of_remote = index + 1 == line.ids.len() && Prelude::read(line.words).splits_again;
            if command::is_given_to_shell(line.words, index) || is_last_of_remote {
                continue;
            }
            if !value.contains(char::is_whitespace) && command::is_known_program(value) {
                self.programs.insert(name.to_owned(), value.to_owned());
            }
            if value.chars().eq([stand_in::EFFECT])
                && let Some(unknown) = self.reading.unknowns(word).next()
                && let Some(program) = looked_up(&unknown.text)
            {
                self.programs.insert(name.to_owned(), program.to_owned());
            }
            let words: Vec<&str> = value.split_whitespace().collect();
            let options = words.iter().filter_map(|word| word.split('=').next());
            if options.into_iter().any(command::carries_arguments) {
                let held = self.held_in(name, place);
                self.open(word, length, Grammar::Arguments, held);
            } else if words.len() > 1 && Launch::read(&words).is_some_and(|_| !value.starts_with('-')) {
                self.open(word, length, Grammar::Shell, place.at_best(Run::Perhaps));
            } else {
                self.found.assignments.push(Assignment {
                    name: name.to_owned(),
                    value: Assigned::Text { word, start: length },
                    span_in_file: self.reading.word_in_file(word),
                    appends,
                    is_exported,
                    limit: place.limited(self.limit_of_string(word)).limit,
                });
            }
        }
    }

    /// `: "${NAME:=value}"` assigns too.
    fn defaults(&mut self, line: Line) {
        for unknown in line.ids.iter().flat_map(|word| self.reading.unknowns(*word)) {
            let variable = Reference::at_start(&unknown.text);
            if let Some(component) = variable.and_then(|variable| component_of_variable(variable.name)) {
                self.found.unread.push(Unread {
                    offset: unknown.span_in_file.start,
                    text: format!("{} {}", component.name(), unknown.text),
                    cause: AS_DEFAULT,
                });
            }
        }
    }

    fn assign_words(&mut self, name: &str, appends: bool, words: &[WordId], place: Place) {
        let (Some(first), Some(last)) = (words.first(), words.last()) else {
            return;
        };
        self.found.assignments.push(Assignment {
            name: name.to_owned(),
            value: Assigned::Words(words.to_vec()),
            span_in_file: self.reading.word_in_file(*first).start..self.reading.word_in_file(*last).end,
            appends,
            is_exported: false,
            limit: place.limit,
        });
    }

    /// What `echo` and `printf` print may be a file that a component is started from.
    fn printed(&mut self, line: Line, has_format: bool, place: Place) {
        for (index, &word) in line.ids.iter().enumerate() {
            let text = self.reading.value(word).to_owned();
            let has_escapes = text.replace("\\\n", "").contains('\\') || has_format && text.contains('%');
            let place = place.limited(has_escapes.then_some(Limit::Garbled));
            let target = Target::of(&text).filter(|target| component_of_variable(target.name).is_some());
            if target.is_some() || may_hold_command(&text) {
                self.open(word, 0, Grammar::guess(&text), place);
            }
            let rest = line.from(index + 1);
            if let Some(target) =
                target.filter(|_| !has_format && rest.words.first().is_some_and(|next| next.starts_with("--")))
            {
                return self.assign_words(target.name, true, rest.ids, place);
            }
        }
    }
}

/// The words of a command, each by its place and by its text.
#[derive(Clone, Copy)]
struct Line<'l> {
    ids: &'l [WordId],
    words: &'l [&'l str],
    /// A variable holds them, so more may join them.
    is_held: bool,
}

impl Line<'_> {
    fn from(self, start: usize) -> Self {
        Self {
            ids: &self.ids[start..],
            words: &self.words[start..],
            ..self
        }
    }

    fn until(self, end: usize) -> Self {
        Self {
            ids: &self.ids[..end],
            words: &self.words[..end],
            ..self
        }
    }
}
