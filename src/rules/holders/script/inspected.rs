//! The variables that a script does more with than expand them whole. It matters for one that holds a whole command
//! line, which is reviewed where it is assigned.

use hashbrown::HashSet;

use crate::syntax::shell::{Reading, Reference, Role, name_length};

/// Those that are tested, cut, indexed, or given more entries for their last flag.
pub fn variables(reading: &Reading) -> HashSet<String> {
    let mut names = HashSet::new();
    for layer in reading.layers() {
        for command in &layer.script.commands {
            let is_test = command.role == Role::Data || ["[", "test"].contains(&layer.value(command.words[0]));
            for &word in &command.words {
                let value = layer.value(word);
                let (name, rest) = value.split_at(name_length(value));
                if rest.starts_with('[') || rest.starts_with("+=,") {
                    names.insert(name.to_owned());
                }
                let written = &layer.text[layer.script.words[word].span.clone()];
                for (at, _) in written.match_indices('$') {
                    let Some(reference) = Reference::at_start(&written[at..]) else {
                        continue;
                    };
                    let after = written[at..].split_once(reference.name).unwrap_or_default().1;
                    if is_test || !reference.is_plain() || after.trim_start_matches(['}', '"']).starts_with(',') {
                        names.insert(reference.name.to_owned());
                    }
                }
            }
        }
    }
    names
}
