//! The variables that one file or one string sets and another reads.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::{HashMap, HashSet};

use crate::rules::{Launch, awaits_value, carries_arguments};
use crate::syntax::paths::base_name;
use crate::syntax::shell::{self, Command, Layer, Reading, Reference, Role, Target};
use crate::syntax::stand_in;

/// How the variables start that are named after a component.
const OF_COMPONENTS: &str = "KUBE";
/// Texts are opened this many strings and here-documents deep.
const MAX_DEPTH: usize = 3;

/// The components' variables that a text names.
pub fn named_in(text: &str) -> impl Iterator<Item = &str> {
    let starts = memchr::memmem::find_iter(text.as_bytes(), OF_COMPONENTS);
    let starts = starts.filter(|at| !text[..*at].ends_with(shell::is_in_name));
    starts.map(|at| &text[at..at + shell::name_length(&text[at..])])
}

/// The components' variables that a script reads, and gives no value of its own.
pub fn inherited(text: &str) -> HashSet<&str> {
    let read = Reference::all_in(text).map(|(_, reference)| reference.name);
    let mut names: HashSet<&str> = read.filter(|name| name.starts_with(OF_COMPONENTS)).collect();
    if names.is_empty() {
        return names;
    }
    for line in text.lines() {
        let line = line
            .trim_start()
            .trim_start_matches("export ")
            .trim_start_matches("local ");
        if let Some(Target { name, appends, length }) = Target::of(line)
            && !appends
            && Reference::all_in(&line[length..]).all(|(_, reference)| reference.name != name)
        {
            names.remove(name);
        }
    }
    names
}

/// The variables whose values differ between two texts, and those that hold one of them.
pub fn changed(old: &str, new: &str) -> BTreeSet<String> {
    let (mut before, mut after) = (BTreeMap::new(), BTreeMap::new());
    add_values(old, 0, &mut before);
    add_values(new, 0, &mut after);
    let mut holders: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut waiting = Vec::new();
    for (name, values) in &before {
        if after.get(name) != Some(values) {
            waiting.push(name.as_str());
        }
        for (_, part) in Reference::all_in(values) {
            holders.entry(part.name).or_default().push(name);
        }
    }
    let mut changed = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        changed.insert(name.to_owned());
        waiting.extend(holders.remove(name).into_iter().flatten());
    }
    changed
}

/// Notes all that each variable is assigned, as it is written.
fn add_values(text: &str, depth: usize, values: &mut BTreeMap<String, String>) {
    let top = Reading::new(text).top();
    let mut add = |name: &str, word: usize| {
        let all = values.entry(name.to_owned()).or_default();
        all.push_str(top.written(word));
        all.push('\n');
    };
    for command in &top.script.commands {
        // `NAME=--a --b` in YAML or behind `echo` has its value in several words.
        let mut holder = match &command.role {
            Role::Array { name, .. } => Some(name.as_str()),
            _ => None,
        };
        for &word in &command.words {
            if let Some(target) = Target::of(top.value(word)).filter(|_| !matches!(command.role, Role::Array { .. })) {
                holder = Some(target.name);
            } else if command.role == Role::Run && !top.value(word).starts_with('-') {
                holder = None;
            }
            if let Some(name) = holder {
                add(name, word);
            }
        }
    }
    if depth < MAX_DEPTH {
        for here in &top.script.here_documents {
            add_values(&top.text[here.body.clone()], depth + 1, values);
        }
    }
}

/// The variables with which a script does anything but give them whole to a component, add flags, or print them.
pub fn inspected(text: &str) -> HashSet<String> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    let mut names = HashSet::new();
    for line in text.lines().map(str::trim_start).filter(|line| !line.starts_with('#')) {
        for (_, reference) in Reference::all_in(line) {
            *uses.entry(reference.name).or_default() += 1;
        }
        for word in line.split_whitespace().map(|word| word.trim_start_matches(['"', '\''])) {
            let (name, rest) = word.split_at(shell::name_length(word));
            let joined = rest
                .strip_prefix("+=")
                .map(|value| value.trim_start_matches(['"', '\'']));
            if rest.starts_with('[') || joined.is_some_and(|value| !value.is_empty() && !value.starts_with('(')) {
                names.insert(name.to_owned());
            }
        }
    }
    // GitHub's `${{ env.NAME }}`.
    for (at, prefix) in text.match_indices("env.") {
        let rest = &text[at + prefix.len()..];
        names.insert(rest[..shell::name_length(rest)].to_owned());
    }
    for name in harmless_uses(text, 0) {
        if let Some(count) = uses.get_mut(name.as_str()) {
            *count = count.saturating_sub(1);
        }
    }
    let left = uses.into_iter().filter(|(_, count)| *count > 0);
    names.extend(left.map(|(name, _)| name.to_owned()));
    names
}

/// The name of a variable, once for each place that only passes it on.
fn harmless_uses(text: &str, depth: usize) -> Vec<String> {
    let top = Reading::new(text).top();
    let mut names = Vec::new();
    for command in &top.script.commands {
        names.extend(passed_on(&top, command).into_iter().map(str::to_owned));
    }
    if depth < MAX_DEPTH {
        for here in &top.script.here_documents {
            names.extend(harmless_uses(
                &top.text[here.body.clone()].replace("\\$", "$"),
                depth + 1,
            ));
        }
    }
    names
}

fn passed_on<'l>(layer: &'l Layer, command: &Command) -> Vec<&'l str> {
    let values: Vec<&str> = command.words.iter().map(|word| layer.value(*word)).collect();
    let first_argument = Launch::read(&values).map_or(values.len(), |launch| launch.first_argument);
    let is_message = base_name(values[0]) == "echo"
        && !command.is_redirected
        && values
            .get(1)
            .is_some_and(|first| first.starts_with(char::is_alphabetic));
    let mut names = Vec::new();
    for (index, (word, value)) in command.words.iter().zip(&values).enumerate() {
        let word = &layer.script.words[*word];
        let before = index.checked_sub(1).map_or("", |before| values[before]);
        let is_alone = value.chars().count() == 1 && value.starts_with(stand_in::is_unknown);
        let may_be_value = awaits_value(before);
        let is_gates = value.starts_with("--feature-gates=");
        let target = Target::of(value);
        for (_, reference) in Reference::all_in(&layer.text[word.span.clone()]) {
            let is_words = is_alone && !may_be_value && (word.is_split || reference.is_whole_array());
            let is_argument = index >= first_argument && (is_words || is_gates);
            let is_carried = is_alone && !word.is_split && carries_arguments(before);
            let gets_more = target.as_ref().is_some_and(|target| {
                let mut parts = value[target.length..].split(' ');
                let stands_alone = |part: &str| part.starts_with('-') || part.chars().count() <= 1;
                target.name == reference.name && parts.all(stands_alone)
            });
            if reference.is_plain() && (is_argument || is_carried || is_message || gets_more) {
                names.push(reference.name);
            }
        }
    }
    names
}
