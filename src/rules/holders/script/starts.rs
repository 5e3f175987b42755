//! The commands that start a component, or hand arguments on to one.

use std::cell::OnceCell;
use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use super::functions::Functions;
use super::inspected;
use super::lists::{Form, Group, List};
use super::place::{Line, Place, Run, limit_of_string};
use super::receivers::{Carrier, Receivers, carrier};
use crate::catalog::Component;
use crate::rules::args::command::{EXTRA_ARGUMENTS, K3S_ARGUMENTS, Launch, Prelude, component_of_k3s_key};
use crate::rules::args::review::Program;
use crate::rules::args::switches::awaits_value;
use crate::rules::limits::Limit;
use crate::syntax::shell::{Grammar, Reading, Role, Target, WordId};
use crate::syntax::stand_in;

#[derive(Default)]
pub struct Starts {
    groups: Vec<Group>,
    /// The variables that hold a whole command line, each with the groups that were found in it.
    holders: Vec<(String, Range<usize>)>,
    /// The groups that a variable holds without the program that takes them.
    unaddressed: HashSet<usize>,
    functions: OnceCell<Functions>,
}

/// Whether a shell would make more of a character than text.
fn is_special(character: char) -> bool {
    character.is_whitespace() || "'\"\\;&|<>()#".contains(character)
}

impl Starts {
    pub fn count(&self) -> usize {
        self.groups.len()
    }

    /// Says that a variable holds the groups that have been added since there were `count`.
    pub fn hold_in(&mut self, name: &str, count: usize) {
        if count < self.groups.len() {
            self.holders.push((name.to_owned(), count..self.groups.len()));
        }
    }

    /// All layers must have been opened.
    pub fn into_groups(mut self, reading: &Reading) -> Vec<Group> {
        if !self.holders.is_empty() {
            let inspected = inspected::variables(reading);
            let receivers = Receivers::of(reading);
            for (name, groups) in &self.holders {
                for index in groups.clone() {
                    if inspected.contains(name) {
                        self.groups[index].restrict(Limit::SharedVariable);
                    } else if !receivers.is_known(name, !self.unaddressed.contains(&index)) {
                        self.groups[index].restrict(Limit::UnknownProgram);
                    }
                }
            }
        }
        let forwarded = self.forwarded(reading);
        self.groups.extend(forwarded);
        self.groups
    }

    /// The arguments that `"$@"` brings to a component: those of `set --`, and those of the function around it.
    fn forwarded(&self, reading: &Reading) -> Vec<Group> {
        let Some(functions) = self.functions.get() else {
            return Vec::new();
        };
        // The component that each function starts. The script itself has no name.
        let mut receivers: HashMap<Option<&str>, Program> = HashMap::new();
        for group in &self.groups {
            let words = group.lists.iter().flat_map(|list| &list.words);
            for unknown in words.flat_map(|word| reading.unknowns(*word)) {
                if ["$@", "$*", "${@}", "${*}"].contains(&unknown.text.as_str()) {
                    receivers.insert(functions.around(unknown.span_in_file.start), group.program);
                }
            }
        }
        let mut groups = Vec::new();
        for layer in reading.layers().filter(|_| !receivers.is_empty()) {
            for command in layer.script.commands.iter().filter(|command| command.role == Role::Run) {
                let ids: Vec<WordId> = command.words.iter().map(|word| layer.id(*word)).collect();
                let words: Vec<&str> = ids.iter().map(|word| reading.value(*word)).collect();
                let at = Prelude::read(&words).program;
                let (receiver, first) = match words[at..] {
                    ["set", "--", next, ..] if !next.starts_with(char::is_alphabetic) => {
                        (functions.around(reading.word_in_file(ids[at]).start), at + 2)
                    }
                    [name, _, ..] if Component::named(name).is_none() => (Some(name), at + 1),
                    _ => continue,
                };
                groups.extend(receivers.get(&receiver).map(|program| Group {
                    program: *program,
                    lists: vec![List::of_words(ids[first..].to_vec(), Some(Limit::Indirect))],
                    has_variables: true,
                }));
            }
        }
        groups
    }

    /// Returns whether the words start a component.
    pub fn launch(&mut self, reading: &mut Reading, line: Line, place: Place) -> bool {
        let direct = Launch::read(line.words).map(|launch| {
            let doubt = launch.is_doubtful(line.words).then_some(Limit::UnknownProgram);
            (launch, place.limited(doubt))
        });
        let wrapped = || {
            Some((
                Launch::of_wrapper_script(line.words)?,
                place.limited(Limit::UnknownProgram),
            ))
        };
        let behind_another = || Launch::behind_unknown_program(line.words).filter(|_| place.run == Run::Surely);
        let Some((launch, place)) = direct
            .or_else(wrapped)
            .or_else(|| Some((behind_another()?, place.at_best(Run::Perhaps))))
        else {
            return false;
        };
        let words = &line.ids[launch.first_argument..];
        let is_garbled = launch.splits_again && words.iter().any(|word| reading.value(*word).contains(is_special));
        let place = place.limited(is_garbled.then_some(Limit::Garbled));
        let is_of_shell = reading.layer_of(line.ids[0]).grammar == Grammar::Shell;
        let mut lists = vec![List {
            keeps_empty_words: is_of_shell && !launch.splits_again && !line.is_held,
            ..List::of_words(Vec::new(), None)
        }];
        for &word in words {
            if is_garbled && reading.value(word).contains(char::is_whitespace) {
                lists.push(List::of_words(
                    reading.open(word, 0, Grammar::Arguments).arguments(),
                    None,
                ));
            } else {
                lists[0].words.push(word);
            }
        }
        self.add(reading, Program::Component(launch.component), lists, line, place);
        true
    }

    pub fn add(&mut self, reading: &Reading, program: Program, mut lists: Vec<List>, line: Line, place: Place) {
        if place.run == Run::Never {
            return;
        }
        let functions = self.functions.get_or_init(|| Functions::of(reading.source()));
        // Behind `command` or `sudo`, the name is that of a program.
        let called = line.words.iter().find(|word| Target::of(word).is_none());
        let is_counted = called.is_some_and(|name| functions.counts_arguments(name));
        let limit = place
            .limited(is_counted.then_some(Limit::CountedArguments))
            .limit
            .max((place.run == Run::Perhaps).then_some(Limit::UnknownRunner));
        for list in &mut lists {
            list.limit = list.limit.max(limit);
        }
        self.groups.push(Group {
            program,
            lists,
            has_variables: line.is_held,
        });
    }

    /// Finds the arguments in options such as `--kubelet-arg`. Returns whether there are any.
    pub fn carried(&mut self, reading: &mut Reading, line: Line, place: Place) -> bool {
        let mut carried: Vec<(Component, Vec<List>)> = Vec::new();
        let mut is_passed_on = line.is_held;
        let prelude = Prelude::read(line.words);
        if !line.words.iter().any(|word| word.contains("-arg")) {
            return false;
        }
        let receiver = carrier(reading, line.ids, line.words);
        let keeps_empty_words =
            !line.is_held && !prelude.splits_again && matches!(receiver, Some((Carrier::Bootstrap, _)));
        // The uses of the variable will show who is given these.
        let is_unaddressed = line.is_held && receiver.is_none();
        let first_argument = receiver.map_or(0, |(_, first)| first);
        let count = self.count();
        for (index, &word) in line.ids.iter().enumerate() {
            let text = line.words[index];
            is_passed_on |= text.starts_with(stand_in::is_unknown);
            let (option, value, start) = match (text.split_once('='), line.ids.get(index + 1)) {
                (Some((option, _)), _) => (option, word, option.len() + 1),
                (None, Some(next)) => (text, *next, 0),
                (None, None) => continue,
            };
            let before = line.words[..index].last().filter(|_| index > first_argument);
            if before == Some(&K3S_ARGUMENTS) {
                continue;
            }
            if option == K3S_ARGUMENTS && place.limit < Some(Limit::ByHand) {
                self.carried_in_text(reading, value, start, place.limited(Limit::ByHand));
                continue;
            }
            let (component, mut list) = if option == EXTRA_ARGUMENTS {
                let words = reading.open(value, start, Grammar::Arguments).arguments();
                // Without quotes, an emptied variable leaves the option the next word for its value.
                let is_variable = reading.value(value).starts_with(stand_in::is_unknown);
                let is_bare = value != word && is_variable && reading.word(value).is_split;
                let is_split_again = prelude.splits_again && reading.value(value).contains(is_special);
                let limit = limit_of_string(reading, value).max(is_split_again.then_some(Limit::Garbled));
                let list = List {
                    needs_word: is_bare || value != word && !keeps_empty_words,
                    ..List::of_words(words, limit)
                };
                (Component::Kubelet, list)
            } else if let Some(component) = option.strip_prefix("--").and_then(component_of_k3s_key) {
                let option = (value != word).then_some(word);
                let list = List {
                    start,
                    form: Form::Carried { option },
                    ..List::of_words(vec![value], limit_of_string(reading, value))
                };
                (component, list)
            } else {
                continue;
            };
            let taker = if option == EXTRA_ARGUMENTS {
                Carrier::Bootstrap
            } else {
                Carrier::K3s
            };
            let is_taken = receiver.is_some_and(|(program, first)| program == taker && first <= index);
            if before.is_some_and(|before| awaits_value(before)) {
                list.limit = list.limit.max(Some(Limit::ByHand));
            } else if !is_taken && !is_unaddressed {
                list.limit = list.limit.max(Some(Limit::UnknownProgram));
            }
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
            self.add(reading, Program::Component(component), lists, line, place);
        }
        if is_unaddressed {
            self.unaddressed.extend(count..self.count());
        }
        has_any
    }

    /// Likewise, in a word that is split into more.
    fn carried_in_text(&mut self, reading: &mut Reading, word: WordId, start: usize, place: Place) {
        let ids = reading.open(word, start, Grammar::Arguments).arguments();
        let texts: Vec<String> = ids.iter().map(|id| reading.value(*id).to_owned()).collect();
        let words: Vec<&str> = texts.iter().map(String::as_str).collect();
        let line = Line {
            ids: &ids,
            words: &words,
            is_held: false,
        };
        self.carried(reading, line, place);
    }
}
