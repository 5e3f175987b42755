//! What a command does with a file that it names, or with what it is piped.

use crate::catalog::Component;
use crate::syntax::paths::base_name;
use crate::syntax::stand_in;

pub const EDITORS: [&str; 17] = [
    "sed", "gsed", "awk", "gawk", "perl", "python", "python3", "ruby", "yq", "jq", "ed", "patch", "grep", "head",
    "tail", "cut", "tr",
];
const CLIENTS: [&str; 9] = [
    "kubectl", "oc", "kubeadm", "kind", "k3s", "rke2", "helm", "talosctl", "kops",
];
/// These handle a file without looking into it.
const HANDLERS: [&str; 21] = [
    "chmod",
    "chown",
    "chgrp",
    "chcon",
    "restorecon",
    "rm",
    "mkdir",
    "touch",
    "ls",
    "dirname",
    "basename",
    "systemctl",
    "trap",
    "source",
    ".",
    "export",
    "local",
    "readonly",
    "declare",
    "exit",
    "return",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// It gives a text whole to a cluster or a component.
    Consumes,
    Ignores,
    /// It prints its arguments.
    Prints,
    /// It prints the files that it names.
    Passes,
    /// It writes what it is given to the files that it names.
    Tees,
    Copies,
    /// A sed that only replaces text wherever it stands.
    Replaces,
    Filters,
    Tests,
    /// It computes or checks a checksum.
    Sums,
    Unknown,
}

/// A shell runs what it is piped, and that has been read as a script.
pub fn is_shell(name: &str) -> bool {
    ["sh", "bash", "dash", "ash", "ksh", "zsh", "su"].contains(&name)
}

/// `words` start with the program.
pub fn use_of(words: &[&str]) -> Use {
    let name = words.first().map_or("", |word| base_name(word));
    let is_client = |word: &&str| CLIENTS.contains(&base_name(word));
    match name {
        "echo" | "printf" => Use::Prints,
        "cat" | "envsubst" => Use::Passes,
        "tee" => Use::Tees,
        "cp" | "mv" | "install" | "scp" | "rsync" | "ln" => Use::Copies,
        "[" | "test" | "expr" => Use::Tests,
        "sed" | "gsed" if sed_only_replaces(&words[1..]) => Use::Replaces,
        "egrep" | "fgrep" | "rg" => Use::Filters,
        _ if name.ends_with("sum") || name == "md5" => Use::Sums,
        _ if EDITORS.contains(&name) => Use::Filters,
        _ if name.is_empty() || name.starts_with("log") || HANDLERS.contains(&name) => Use::Ignores,
        _ if words.iter().any(|word| word.starts_with("--dry-run")) => Use::Passes,
        _ if Component::named(name).is_some() || words.iter().any(is_client) => Use::Consumes,
        _ if words.contains(&"apply") || words.iter().any(|word| word.starts_with("--config")) => Use::Consumes,
        _ if name.starts_with(stand_in::is_unknown) && words.contains(&"-f") => Use::Consumes,
        _ => Use::Unknown,
    }
}

/// Whether a command's arguments name parts of an object or of a text.
pub fn looks_inside(words: &[&str]) -> bool {
    let is_sign = |word: &&str| {
        let is_query = ["jsonpath", "go-template", "custom-columns", "--template"]
            .iter()
            .any(|form| word.contains(form));
        is_query || ["patch", "PATCH", "egrep", "pgrep", "pkill"].contains(word) || EDITORS.contains(&base_name(word))
    };
    words.iter().any(is_sign)
}

fn sed_only_replaces(arguments: &[&str]) -> bool {
    let mut awaits_script = true;
    for argument in arguments {
        if argument.starts_with("-i") || ["", "-E", "-r", "--in-place"].contains(argument) {
            continue;
        }
        if (awaits_script || argument.starts_with('-')) && !(only_replaces(argument) && has_own_patterns(argument)) {
            return false;
        }
        awaits_script = *argument == "-e";
    }
    true
}

/// Whether each pattern spells out a word, so that it can be told what it matches.
fn has_own_patterns(script: &str) -> bool {
    let mut replacements = script.split(';').filter_map(|part| part.trim_start().strip_prefix('s'));
    replacements.all(|rest| {
        let pattern = rest.chars().next().and_then(|separator| rest.split(separator).nth(1));
        pattern.is_some_and(|pattern| {
            pattern.contains(char::is_alphanumeric)
                && !pattern.contains(stand_in::is_unknown)
                && !pattern.contains("[^")
        })
    })
}

/// Whether an argument of sed is an option, or only replaces text that is tied to no line and no column.
pub fn only_replaces(argument: &str) -> bool {
    let is_replacement = |script: &str| {
        let mut characters = script.trim_start().chars();
        let (Some('s'), Some(separator)) = (characters.next(), characters.next()) else {
            return script.trim().is_empty();
        };
        let mut parts = characters.as_str().split(separator);
        let (pattern, replacement) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let adds_lines = replacement.contains("\\n") || replacement.contains('\n');
        !separator.is_alphanumeric() && !pattern.starts_with(['^', ' ']) && !adds_lines
    };
    ["-e", "-E", "-r"].contains(&argument) || argument.split(';').all(is_replacement)
}
