//! The variables that a command line passes to a component.

use super::command::Launch;
use super::gate::GATES_FLAG;
use super::words::Spelling;
use crate::catalog::Component;
use crate::syntax::shell::{self, Reference};

/// How a component is given a variable.
#[derive(Clone, Copy)]
pub struct Passed {
    pub component: Component,
    pub spelling: Spelling,
}

/// The variables in the words that a component is given. `@` stands for `"$@"`.
pub fn in_words<'w>(component: Component, words: &[&'w str]) -> Vec<(&'w str, Passed)> {
    let mut found = Vec::new();
    for word in words.iter().map(|word| word.trim_matches('"')) {
        let spelling = match word.strip_prefix("--") {
            Some(flag) if flag.starts_with(GATES_FLAG) => Spelling::ValueOf(GATES_FLAG),
            None if word.starts_with('$') => Spelling::Dashed,
            _ => continue,
        };
        let names = Reference::all_in(word).map(|(_, reference)| reference.name);
        let all = ["$@", "${@}", "$*"].contains(&word).then_some("@");
        found.extend(names.chain(all).map(|name| (name, Passed { component, spelling })));
    }
    found
}

/// Likewise, for each command of a script.
pub fn in_script(text: &str) -> Vec<(&str, Passed)> {
    let names_component = || ["kubelet", "kube-", "hyperkube"].iter().any(|name| text.contains(name));
    if !text.contains('$') || !names_component() {
        return Vec::new();
    }
    let script = shell::split(text);
    let mut found = Vec::new();
    for command in &script.commands {
        let words = command.words.iter().map(|word| &script.words[*word]);
        let values: Vec<&str> = words.clone().map(|word| word.value.text.as_str()).collect();
        if let Some(launch) = Launch::read(&values) {
            let written: Vec<&str> = words
                .skip(launch.first_argument)
                .map(|word| &text[word.span.clone()])
                .collect();
            found.extend(in_words(launch.component, &written));
        }
    }
    found
}
