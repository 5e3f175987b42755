//! What a script does with its variables, beyond passing them on whole.

use hashbrown::{HashMap, HashSet};

use crate::rules::args::command::{Prelude, base_name};
use crate::syntax::shell::{Command, Layer, Reading, Reference, Role, WordId, name_length};
use crate::syntax::stand_in;

/// The variables that are tested, cut, indexed, given more entries for their last flag, passed as one word or given
/// to two programs. It matters for one that holds a whole command line, which is reviewed where it is assigned.
pub fn variables(reading: &Reading) -> HashSet<String> {
    let mut names = HashSet::new();
    let arrays = arrays(reading);
    let reads_by_name = reads_by_name(reading);
    let mut programs: HashMap<&str, &str> = HashMap::new();
    // The variables whose values become part of each.
    let mut parts: HashMap<&str, Vec<&str>> = HashMap::new();
    let opened: HashSet<WordId> = reading.opened().collect();
    for layer in reading.layers() {
        for here in &layer.script.here_documents {
            let references = references(layer, here.word, &opened).into_iter();
            let cut = references.filter(|(reference, _)| !reference.is_plain());
            names.extend(cut.map(|(reference, _)| reference.name.to_owned()));
        }
        for command in &layer.script.commands {
            let is_test = command.role == Role::Data || ["[", "test"].contains(&layer.value(command.words[0]));
            let program = program(layer, command);
            let is_message = ["echo", "printf"].contains(&program) && !command.is_redirected;
            for &word in &command.words {
                let value = layer.value(word);
                let (name, rest) = value.split_at(name_length(value));
                if rest.starts_with('[') || rest.starts_with("+=,") {
                    names.insert(name.to_owned());
                }
                if reads_by_name && !["local", "declare", "export", "readonly"].contains(&program) && rest.is_empty() {
                    names.insert(name.to_owned());
                }
                if reads_by_name && let Some(named) = rest.strip_prefix('=') {
                    names.insert(named.to_owned());
                }
                let holder = match &command.role {
                    Role::Array { name, .. } => Some(name.as_str()),
                    _ => (!name.is_empty() && rest.trim_start_matches('+').starts_with('=')).then_some(name),
                };
                let is_one_word =
                    !layer.script.words[word].is_split && value.chars().all(stand_in::is_unknown) && !is_message;
                for (reference, after) in references(layer, word, &opened) {
                    let is_extended = after.trim_start_matches(['}', '"']).starts_with(',');
                    let is_first_element = arrays.contains(reference.name) && !reference.operation.starts_with('[');
                    let has_other_program = match holder {
                        Some(holder) if holder == reference.name => false,
                        _ if is_message => false,
                        _ => {
                            let user = holder.unwrap_or(program);
                            *programs.entry(reference.name).or_insert(user) != user
                        }
                    };
                    if let Some(holder) = holder {
                        parts.entry(holder).or_default().push(reference.name);
                    }
                    let may_be_empty_word = is_one_word && !reference.is_whole_array();
                    let is_cut = !reference.is_plain() || is_first_element;
                    if is_test || is_cut || is_extended || has_other_program || may_be_empty_word {
                        names.insert(reference.name.to_owned());
                    }
                }
            }
        }
    }
    let mut waiting: Vec<&str> = parts.keys().copied().filter(|name| names.contains(*name)).collect();
    while let Some(holder) = waiting.pop() {
        for part in parts.remove(holder).unwrap_or_default() {
            names.insert(part.to_owned());
            waiting.push(part);
        }
    }
    names
}

/// The variables that a word reads, each with the text that follows its name. What a layer inside the word reads is
/// left to that layer.
fn references<'l>(layer: &'l Layer, word: usize, opened: &HashSet<WordId>) -> Vec<(Reference<'l>, &'l str)> {
    let whole = layer.script.words[word].span.clone();
    let spans = if opened.contains(&layer.id(word)) {
        layer.expansions(word).collect()
    } else {
        vec![whole.clone()]
    };
    let mut found = Vec::new();
    for span in spans {
        for (at, reference) in Reference::all_in(&layer.text[span.clone()]) {
            let rest = layer.text.get(span.start + at..whole.end).unwrap_or_default();
            found.push((reference, rest.split_once(reference.name).unwrap_or_default().1));
        }
    }
    found
}

/// As it is written, with its folder.
pub fn program_path<'l>(layer: &'l Layer, command: &Command) -> &'l str {
    let words: Vec<&str> = command.words.iter().map(|word| layer.value(*word)).collect();
    words.get(Prelude::read(&words).program).copied().unwrap_or_default()
}

fn program<'l>(layer: &'l Layer, command: &Command) -> &'l str {
    base_name(program_path(layer, command))
}

pub fn arrays(reading: &Reading) -> HashSet<&str> {
    let commands = reading.layers().flat_map(|layer| &layer.script.commands);
    let names = commands.filter_map(|command| match &command.role {
        Role::Array { name, .. } => Some(name.as_str()),
        _ => None,
    });
    names.collect()
}

/// Whether the script reads some variable through another that holds its name.
pub fn reads_by_name(reading: &Reading) -> bool {
    let signs = ["${!", "local -n", "declare -n", "typeset -n", "\\${$", "\\$$", "$($("];
    signs.iter().any(|sign| reading.source().contains(sign))
}
