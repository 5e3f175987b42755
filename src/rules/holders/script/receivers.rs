//! Which programs are known to take an option such as `--kubelet-arg`, and which variables reach only them.

use hashbrown::{HashMap, HashSet};

use crate::rules::args::command::{Prelude, base_name, image_of_run, is_given_to_shell};
use crate::rules::args::switches::awaits_value;
use crate::syntax::shell::{Grammar, Reading, Reference, Role, Target, WordId};

/// How far before a shell the command that feeds it is looked at.
const MAX_DOWNLOAD_LENGTH: usize = 200;
/// k3s's installer splits it into arguments of k3s.
const OF_INSTALLER: &str = "INSTALL_K3S_EXEC";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Carrier {
    /// k3s, RKE2, or k3s's installer.
    K3s,
    /// EKS's `bootstrap.sh`.
    Bootstrap,
}

/// The known program of a command, and the index of its first argument.
pub fn carrier(reading: &Reading, ids: &[WordId], words: &[&str]) -> Option<(Carrier, usize)> {
    let mut at = Prelude::read(words).program;
    if let Some(image) = image_of_run(&words[at..]) {
        return base_name(words[at + image])
            .starts_with("k3s:")
            .then_some((Carrier::K3s, at + image + 1));
    }
    if ["sh", "bash"].contains(&base_name(words.get(at)?)) {
        if words.get(at + 1) == Some(&"-s") {
            return follows_installer(reading, ids[0]).then_some((Carrier::K3s, at + 2));
        }
        at += 1 + words[at + 1..].iter().position(|word| !word.starts_with('-'))?;
    }
    let has_settings = || words[..at].iter().any(|word| word.starts_with("INSTALL_K3S_"));
    match base_name(words[at]) {
        "k3s" | "rke2" => Some((Carrier::K3s, at + 1)),
        "install.sh" if has_settings() => Some((Carrier::K3s, at + 1)),
        "bootstrap.sh" => Some((Carrier::Bootstrap, at + 1)),
        _ => None,
    }
}

/// Whether a command is fed by the likes of `curl https://get.k3s.io |`.
fn follows_installer(reading: &Reading, first: WordId) -> bool {
    let before = &reading.layer_of(first).text[..reading.word(first).span.start];
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(MAX_DOWNLOAD_LENGTH))..];
    let is_gap = |c: char| c.is_whitespace() || c == '\\';
    let feeder = before.trim_end_matches(is_gap).strip_suffix('|').unwrap_or_default();
    let line = feeder.trim_end_matches(is_gap).lines().next_back();
    line.is_some_and(|line| line.contains("k3s"))
}

/// Where the words of each variable end up, also by way of other variables.
#[derive(Default)]
pub struct Receivers {
    /// They are a command of their own.
    run: HashSet<String>,
    /// They are whole arguments of a [`Carrier`].
    carried: HashSet<String>,
    /// They go anywhere else.
    strayed: HashSet<String>,
}

impl Receivers {
    pub fn of(reading: &Reading) -> Self {
        let mut found = Self::default();
        found.carried.insert(OF_INSTALLER.to_owned());
        let mut parts: HashMap<String, Vec<String>> = HashMap::new();
        let opened: HashSet<WordId> = reading.opened().collect();
        for layer in reading.layers().filter(|layer| layer.grammar != Grammar::Arguments) {
            for command in &layer.script.commands {
                let ids: Vec<WordId> = command.words.iter().map(|word| layer.id(*word)).collect();
                let words: Vec<&str> = ids.iter().map(|id| reading.value(*id)).collect();
                let Prelude { program, splits_again } = Prelude::read(&words);
                let name = words.get(program).map_or("", |word| base_name(word));
                if ["echo", "printf"].contains(&name) && !command.is_redirected {
                    continue;
                }
                let first_argument = carrier(reading, &ids, &words).map(|(_, first)| first);
                for (index, &id) in ids.iter().enumerate() {
                    let is_script = is_given_to_shell(&words, index) || splits_again && index + 1 == ids.len();
                    if is_script && opened.contains(&id) {
                        continue;
                    }
                    let holder = match (&command.role, &words[..]) {
                        (Role::Array { name, .. }, _) => Some(name.as_str()),
                        (_, [name, "=" | ":=" | "+=" | "?=", ..]) => Some(*name),
                        _ => Target::of(words[index]).map(|target| target.name),
                    };
                    let is_value = index > first_argument.unwrap_or(program) && awaits_value(words[index - 1]);
                    for name in variables_in(reading, id) {
                        if is_value {
                            found.strayed.insert(name);
                        } else if let Some(holder) = holder {
                            parts.entry_ref(holder).or_default().push(name);
                        } else if index == program || is_script {
                            found.run.insert(name);
                        } else if first_argument.is_some_and(|first| first <= index) {
                            found.carried.insert(name);
                        } else {
                            found.strayed.insert(name);
                        }
                    }
                }
            }
        }
        for names in [&mut found.run, &mut found.carried, &mut found.strayed] {
            let mut waiting: Vec<String> = names.iter().cloned().collect();
            while let Some(holder) = waiting.pop() {
                let own = parts.get(&holder).into_iter().flatten();
                waiting.extend(own.filter(|part| names.insert((*part).clone())).cloned());
            }
        }
        found
    }

    /// Whether the program that gets a variable's words is known. `has_program`: the variable itself names it.
    pub fn is_known(&self, name: &str, has_program: bool) -> bool {
        let is_carried = self.carried.contains(name) && !self.run.contains(name);
        !self.strayed.contains(name) && (has_program || is_carried)
    }
}

fn variables_in(reading: &Reading, word: WordId) -> impl Iterator<Item = String> {
    let unknowns = reading.unknowns(word);
    unknowns.filter_map(|unknown| Some(Reference::at_start(&unknown.text)?.name.to_owned()))
}
