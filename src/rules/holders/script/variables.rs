//! Follows the variables on a component's command line to what the script assigns them.

use hashbrown::{HashMap, HashSet};

use super::inspected;
use super::lists::{Form, Group, List};
use crate::rules::args::command::{base_name, component_of_variable, is_usual_variable, is_variable_of_kubeadm};
use crate::rules::args::gate::GATES_FLAG;
use crate::rules::args::review::Program;
use crate::rules::limits::Limit;
use crate::syntax::shell::{Grammar, Reading, Reference, Role, WordId, name_length};
use crate::syntax::stand_in;
use crate::syntax::text::{self, Span};

pub enum Assigned {
    /// A word's value, from an offset on.
    Text { word: WordId, start: usize },
    /// The elements of an array, or the words of a text that is open already.
    Words(Vec<WordId>),
}

pub struct Assignment {
    pub name: String,
    pub value: Assigned,
    pub span_in_file: Span,
    /// It is written `+=`.
    pub appends: bool,
    pub is_exported: bool,
    pub limit: Option<Limit>,
}

/// A place that reads a variable.
struct Reader {
    offset: usize,
    /// It does something else if the variable is empty.
    tests: bool,
    /// It stands in a message, which nothing reads.
    is_printed: bool,
}

/// The assignments from one that starts afresh to the next that does so after the variable was read. Functions often
/// share a name for what each gives to another program.
#[derive(Default)]
struct Life {
    assignments: Vec<Assignment>,
    /// Those that it has been followed for.
    programs: Vec<Program>,
}

#[derive(Default)]
struct Variable {
    lives: Vec<Life>,
    /// In order.
    readers: Vec<Reader>,
    /// The offsets of the readers that give it to a component, as it is.
    followed: HashSet<usize>,
    /// Some reader would be left with an empty word, or gives it to another component.
    is_shared: bool,
    /// It may hold a value with flags after it.
    hides_flags: bool,
    /// Some `+=` joins its text to the word before.
    is_extended: bool,
    is_indexed: bool,
    /// It holds the value of `--feature-gates`.
    holds_gates: bool,
    /// The variables whose values become part of its own.
    parts: HashSet<String>,
}

/// A list, and the variable that holds it.
struct Held {
    program: Program,
    list: List,
    variable: Option<String>,
}

struct Follower<'r> {
    reading: &'r mut Reading,
    variables: HashMap<String, Variable>,
    held: Vec<Held>,
}

/// A command line without variables is a group by itself. The others are one group for each program.
pub fn group(reading: &mut Reading, starts: Vec<Group>, assignments: Vec<Assignment>) -> Vec<Group> {
    let named = assignments.iter().filter_map(|assignment| {
        let program = Program::Component(component_of_variable(&assignment.name)?);
        Some((assignment.name.clone(), assignment.span_in_file.start, program))
    });
    let named: Vec<_> = named.collect();
    if starts.is_empty() && named.is_empty() {
        return starts;
    }
    let mut follower = Follower {
        variables: variables(reading, assignments),
        reading,
        held: Vec::new(),
    };
    let mut groups = Vec::new();
    for mut start in starts {
        let mut has_variables = start.has_variables;
        for list in &mut start.lists {
            list.limit = list.limit.max(follower.hides_flags(list).then_some(Limit::SplitValue));
            has_variables |= follower.follow_list(start.program, list, None);
        }
        if has_variables {
            follower.held.extend(start.lists.into_iter().map(|list| Held {
                program: start.program,
                list,
                variable: None,
            }));
        } else {
            groups.push(start);
        }
    }
    let has_unusual = named.iter().any(|(name, ..)| !is_usual_variable(name));
    let of_others = if has_unusual {
        of_other_programs(follower.reading)
    } else {
        HashSet::new()
    };
    for (name, offset, program) in named.into_iter().filter(|(name, ..)| !of_others.contains(name)) {
        follower.follow_variable(program, &name, offset, None);
    }
    let mut next = 0;
    while let Some(Held {
        program,
        list,
        variable,
    }) = follower.held.get(next)
    {
        if let Some(holder) = variable.clone() {
            follower.follow_list(*program, &list.clone(), Some(&holder));
        }
        next += 1;
    }
    groups.extend(follower.into_groups());
    groups
}

fn variables(reading: &Reading, mut assignments: Vec<Assignment>) -> HashMap<String, Variable> {
    let mut variables: HashMap<String, Variable> = HashMap::new();
    for assignment in &assignments {
        variables.entry_ref(&assignment.name).or_default();
    }
    let messages = messages(reading);
    let arrays = inspected::arrays(reading);
    let lines = text::lines(reading.source()).filter(|(_, line)| !line.trim_start().starts_with('#'));
    for (line_start, line) in lines {
        for (at, _) in line.match_indices('$') {
            if let Some(reference) = Reference::at_start(&line[at..])
                && let Some(variable) = variables.get_mut(reference.name)
            {
                // `$NAME` is the first element of an array.
                variable.is_indexed |= arrays.contains(reference.name) && !reference.operation.starts_with('[');
                let offset = line_start + at;
                let next = messages.partition_point(|message| message.start <= offset);
                variable.readers.push(Reader {
                    offset,
                    is_printed: messages[..next].last().is_some_and(|message| message.contains(&offset)),
                    tests: !reference.is_plain(),
                });
            }
        }
    }
    note_uses_by_name(reading, &mut variables);
    assignments.sort_by_key(|assignment| assignment.span_in_file.start);
    for assignment in assignments {
        let variable = variables.entry_ref(&assignment.name).or_default();
        if let Assigned::Text { word, start } = assignment.value {
            let value = &reading.value(word)[start..];
            let starts_with_value = value.starts_with(|c: char| c.is_alphanumeric() || c == '/');
            variable.hides_flags |= starts_with_value && value.contains(" -");
            let last = variable.lives.last().and_then(|life| life.assignments.last());
            let ends_in_word = |last: &Assignment| match last.value {
                Assigned::Text { word, start } => reading.value(word)[start..].ends_with(|c: char| !c.is_whitespace()),
                Assigned::Words(_) => true,
            };
            let starts_in_word = value.starts_with(|c: char| !c.is_whitespace());
            variable.is_extended |=
                assignment.appends && starts_in_word && (value.starts_with(',') || last.is_some_and(ends_in_word));
        }
        let is_read_in = |span: Span| {
            let next = variable.readers.partition_point(|reader| reader.offset < span.start);
            variable
                .readers
                .get(next)
                .is_some_and(|reader| reader.offset < span.end)
        };
        let is_fresh = !assignment.appends && !is_read_in(assignment.span_in_file.clone());
        let last = variable.lives.last().and_then(|life| life.assignments.last());
        if last.is_none_or(|last| is_fresh && is_read_in(last.span_in_file.end..assignment.span_in_file.start)) {
            variable.lives.push(Life::default());
        }
        if let Some(life) = variable.lives.last_mut() {
            life.assignments.push(assignment);
        }
    }
    variables
}

/// The variables such as `KUBELET_EXPORTER_ARGS` that are only given to programs which are plainly no component.
fn of_other_programs(reading: &Reading) -> HashSet<String> {
    let mut verdicts: HashMap<&str, bool> = HashMap::new();
    for layer in reading.layers() {
        for command in &layer.script.commands {
            let path = inspected::program_path(layer, command);
            let program = base_name(path).replace(['-', '_'], "").to_uppercase();
            for word in &command.words {
                let written = &layer.text[layer.script.words[*word].span.clone()];
                let references = written.match_indices('$');
                for Reference { name, .. } in references.filter_map(|(at, _)| Reference::at_start(&written[at..])) {
                    let mut own_parts = name
                        .split('_')
                        .filter(|part| part.len() > 2 && !is_usual_variable(part));
                    let is_namesake = command.role == Role::Run && own_parts.any(|part| program.contains(part));
                    *verdicts.entry(name).or_insert(true) &= is_namesake && !is_usual_variable(name);
                }
            }
        }
    }
    let names = verdicts.into_iter().filter(|(_, is_of_others)| *is_of_others);
    names.map(|(name, _)| name.to_owned()).collect()
}

/// Whether a word is made of variables, with at most more entries for their last flag after them.
fn may_hold_flags(word: &str) -> bool {
    let rest = word.trim_start_matches(stand_in::is_unknown);
    rest.is_empty() || rest.starts_with(',')
}

/// Where the script prints a sentence for whoever runs it, in order.
fn messages(reading: &Reading) -> Vec<Span> {
    let top = reading.top();
    let mut spans = Vec::new();
    for command in top.script.commands.iter().filter(|command| !command.is_redirected) {
        let values = command.words.iter().map(|word| top.value(*word));
        let mut values = values.filter(|value| !["-n", "-e"].contains(value));
        let (Some(program), Some(first)) = (values.next().map(base_name), values.next()) else {
            continue;
        };
        let speaks = ["echo", "printf", "info", "debug", "warn"].contains(&program) || program.starts_with("log");
        // A function that prints nothing but the variable returns it.
        let is_sentence = first.starts_with(|c: char| !stand_in::is_unknown(c) && !"-%".contains(c));
        if speaks && is_sentence && command.role == Role::Run {
            let words = command
                .words
                .iter()
                .filter(|word| !top.value(**word).contains(stand_in::EFFECT));
            spans.extend(words.map(|word| reading.word_in_file(top.id(*word))));
        }
    }
    spans.sort_by_key(|span| span.start);
    spans
}

/// Finds `NAME[2]=`, `unset NAME[2]`, and a name that is kept to be read through another variable.
fn note_uses_by_name(reading: &Reading, variables: &mut HashMap<String, Variable>) {
    let reads_by_name = inspected::reads_by_name(reading);
    for layer in reading.layers() {
        for command in &layer.script.commands {
            let is_declared =
                ["export", "local", "declare", "typeset", "readonly", "unset"].contains(&layer.value(command.words[0]));
            for (index, word) in command.words.iter().enumerate() {
                let value = layer.value(*word);
                let (name, rest) = value.split_at(name_length(value));
                if let Some(variable) = variables.get_mut(name) {
                    variable.is_indexed |= rest.starts_with('[');
                    variable.is_shared |=
                        rest.is_empty() && index > 0 && !is_declared && (reads_by_name || name.contains('_'));
                }
                if let Some(variable) = rest.strip_prefix('=').and_then(|name| variables.get_mut(name)) {
                    variable.is_shared = true;
                }
            }
        }
    }
}

impl Follower<'_> {
    /// Whether the shell may split some flag's value into further flags.
    fn hides_flags(&self, list: &List) -> bool {
        let split = list.words.iter().filter(|word| self.reading.word(**word).is_split);
        split.flat_map(|word| self.reading.unknowns(*word)).any(|unknown| {
            let variable = Reference::at_start(&unknown.text).and_then(|read| self.variables.get(read.name));
            variable.is_some_and(|variable| variable.hides_flags)
        })
    }

    /// Returns whether the list reads a variable that the script assigns.
    fn follow_list(&mut self, program: Program, list: &List, holder: Option<&str>) -> bool {
        let mut has_variables = false;
        let mut follows_gates_flag = false;
        let mut follows_bare_flag = false;
        for &word in &list.words {
            let value = &self.reading.value(word)[list.start..];
            let is_bare_flag = value.starts_with('-') && value != "--" && !value.contains('=');
            let may_be_value = std::mem::replace(&mut follows_bare_flag, is_bare_flag);
            let after_gates_flag = value.trim_start_matches('-').strip_prefix(GATES_FLAG);
            let is_value_word = std::mem::replace(&mut follows_gates_flag, after_gates_flag == Some(""));
            let form = if list.form == Form::Gates || after_gates_flag.is_some() || is_value_word {
                Form::Gates
            } else if list.form == Form::Words && may_hold_flags(value) {
                Form::Words
            } else if matches!(list.form, Form::Carried { .. }) && value.chars().eq([stand_in::VARIABLE]) {
                Form::Carried { option: None }
            } else {
                continue;
            };
            let is_split = self.reading.word(word).is_split;
            let is_joined = form == Form::Words && value.chars().count() > 1;
            for unknown in self.reading.unknowns(word).collect::<Vec<_>>() {
                let Some(reference) = Reference::at_start(&unknown.text) else {
                    continue;
                };
                let Some(variable) = self.variables.get_mut(reference.name) else {
                    continue;
                };
                has_variables = true;
                variable.is_extended |= is_joined;
                variable.holds_gates |= form == Form::Gates;
                variable.is_shared |= list.needs_word && holder.is_none();
                variable.is_shared |= form == Form::Words && may_be_value;
                variable.is_shared |= list.limit == Some(Limit::CountedArguments);
                // An emptied variable must leave no word among words, and one after an option.
                variable.is_shared |= match form {
                    Form::Gates => is_value_word && is_split,
                    _ => !is_split && !reference.is_whole_array(),
                };
                let span = unknown.span_in_file;
                let first = variable.readers.partition_point(|reader| reader.offset < span.start);
                let inside = variable.readers[first..]
                    .iter()
                    .take_while(|reader| reader.offset < span.end);
                variable.followed.extend(inside.map(|reader| reader.offset));
                self.follow_variable(program, reference.name, span.start, Some(form));
                if let Some(holder) = holder.and_then(|name| self.variables.get_mut(name)) {
                    holder.parts.insert(reference.name.to_owned());
                }
            }
        }
        has_variables
    }

    /// `form` is `None` for a variable that is only known by its name.
    fn follow_variable(&mut self, program: Program, name: &str, offset: usize, form: Option<Form>) {
        let Some(variable) = self.variables.get_mut(name) else {
            return;
        };
        let has_begun = |life: &Life| life.assignments[0].span_in_file.start <= offset;
        let index = variable.lives.partition_point(has_begun).saturating_sub(1);
        let life = &mut variable.lives[index];
        let is_first = life.programs.is_empty();
        // A gate means the same to every component.
        if life.programs.contains(&program) || !is_first && form != Some(Form::Words) {
            return;
        }
        life.programs.push(program);
        variable.is_shared |= !is_first;
        let is_carried = matches!(form, Some(Form::Carried { .. }));
        for assignment in &mut life.assignments {
            let limit = assignment.limit.max((!is_first).then_some(Limit::OtherComponent));
            let limit = limit.max(is_carried.then_some(Limit::DetachedValue));
            let list = match assignment.value {
                Assigned::Text { word, start } if is_carried => List {
                    start,
                    form: Form::Carried { option: None },
                    ..List::of_words(vec![word], limit)
                },
                Assigned::Text { word, start } if form == Some(Form::Gates) => List {
                    start,
                    form: Form::Gates,
                    ..List::of_words(vec![word], limit)
                },
                Assigned::Text { word, start } => {
                    let words = self.reading.open(word, start, Grammar::Arguments).arguments();
                    assignment.value = Assigned::Words(words.clone());
                    List::of_words(words, limit)
                }
                Assigned::Words(ref words) => List {
                    form: form.unwrap_or(Form::Words),
                    ..List::of_words(words.clone(), limit)
                },
            };
            self.held.push(Held {
                program,
                list,
                variable: Some(name.to_owned()),
            });
        }
    }

    fn into_groups(self) -> Vec<Group> {
        let limits = limits(&self.variables);
        let mut groups: Vec<Group> = Vec::new();
        for Held {
            program,
            mut list,
            variable,
        } in self.held
        {
            if let Some((name, variable)) = variable.and_then(|name| self.variables.get_key_value(&name)) {
                list.limit = list.limit.max(limits.get(name.as_str()).copied());
                list.needs_word = variable.followed.is_empty() && !is_variable_of_kubeadm(name);
            }
            match groups.iter_mut().find(|group| group.program == program) {
                Some(group) => group.lists.push(list),
                None => groups.push(Group {
                    program,
                    lists: vec![list],
                    has_variables: true,
                }),
            }
        }
        groups
    }
}

/// What holds back a fix in each variable. Whatever reads a variable reads its parts too.
fn limits(variables: &HashMap<String, Variable>) -> HashMap<&str, Limit> {
    let own = variables
        .iter()
        .filter_map(|(name, variable)| Some((name.as_str(), variable.limit(name)?)));
    let mut waiting: Vec<(&str, Limit)> = own.collect();
    let mut limits = HashMap::new();
    while let Some((name, limit)) = waiting.pop() {
        if limits.get(name).is_none_or(|known| *known < limit) {
            limits.insert(name, limit);
            let parts = variables.get(name).into_iter().flat_map(|variable| &variable.parts);
            waiting.extend(parts.map(|part| (part.as_str(), limit)));
        }
    }
    limits
}

impl Variable {
    fn limit(&self, name: &str) -> Option<Limit> {
        let is_named = component_of_variable(name).is_some();
        let is_other = |reader: &Reader| {
            let is_harmless = self.followed.contains(&reader.offset) || is_named && reader.is_printed;
            reader.tests || !is_harmless
        };
        let mut assignments = self.lives.iter().flat_map(|life| &life.assignments);
        // Whoever inherits one that is named after a component passes it on to that component.
        let is_inherited = !is_named && assignments.any(|one| one.is_exported);
        if self.is_indexed {
            Some(Limit::IndexedVariable)
        } else if self.is_extended && !self.holds_gates {
            Some(Limit::ExtendedVariable)
        } else if self.is_shared || is_inherited || self.readers.iter().any(is_other) {
            Some(Limit::SharedVariable)
        } else {
            (self.followed.is_empty() && !is_usual_variable(name)).then_some(Limit::UnknownVariable)
        }
    }
}
