//! What a command does with a file that it names, or with what it is piped.

use super::queries::{queried, searched};
use super::sed;
use crate::catalog::Component;
use crate::syntax::paths::base_name;
use crate::syntax::stand_in;

pub const EDITORS: [&str; 17] = [
    "sed", "gsed", "awk", "gawk", "perl", "python", "python3", "ruby", "yq", "jq", "ed", "patch", "grep", "head",
    "tail", "cut", "tr",
];
/// Those that take a text for lines, and mostly change some.
pub const REWRITERS: [&str; 5] = ["sed", "gsed", "perl", "awk", "gawk"];
/// Other programs that look into a text.
const FILTERS: [&str; 8] = ["egrep", "fgrep", "rg", "diff", "cmp", "sort", "csplit", "split"];
const COPIERS: [&str; 8] = ["cp", "mv", "install", "scp", "rsync", "ln", "COPY", "ADD"];
const CLIENTS: [&str; 13] = [
    "kubectl",
    "oc",
    "kubeadm",
    "kind",
    "k3s",
    "rke2",
    "helm",
    "talosctl",
    "kops",
    "k3d",
    "k0s",
    "eksctl",
    "clusterctl",
];
/// These handle a file without looking into it.
const HANDLERS: &[&str] = &[
    "realpath",
    "readlink",
    "stat",
    "wc",
    "cd",
    "pushd",
    "find",
    "less",
    "more",
    "vi",
    "vim",
    "nano",
    "service",
    "FROM",
    "ARG",
    "ENV",
    "LABEL",
    "VOLUME",
    "WORKDIR",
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
    "unset",
    "export",
    "local",
    "readonly",
    "declare",
    "exit",
    "return",
];
/// These only say whether a file is well formed.
const LINTERS: [&str; 9] = [
    "kubeconform",
    "kubeval",
    "kube-linter",
    "kube-score",
    "kubelift",
    "pluto",
    "yamllint",
    "shellcheck",
    "shfmt",
];
/// These take files to another place, which their last operand need not be.
const CARRIERS: [&str; 6] = ["tar", "unzip", "zip", "git", "curl", "wget"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// It gives a text whole to a cluster or a component.
    Consumes,
    /// It takes a text for part of an object, or makes other objects of it.
    Patches,
    Ignores,
    /// It runs a file in the script's own shell.
    Sources,
    /// It prints its arguments.
    Prints,
    /// It prints the files that it names.
    Passes,
    /// It writes what it is given to the files that it names.
    Tees,
    Copies,
    /// It runs a command on the files whose names it is piped.
    Feeds,
    /// A sed that only replaces text wherever it stands.
    Replaces,
    /// A grep that prints the lines with one pattern, and nothing else.
    Searches,
    /// A yq or jq that reads or sets one field which holds a scalar.
    Queries,
    Filters,
    Tests,
    /// It computes or checks a checksum.
    Sums,
    Unknown,
}

impl Use {
    pub fn is_filter(self) -> bool {
        matches!(self, Self::Replaces | Self::Searches | Self::Queries | Self::Filters)
    }
}

/// `words` start with the program. Make does not print a command that starts with `@`.
pub fn name_of<'w>(words: &[&'w str]) -> &'w str {
    words.first().map_or("", |word| base_name(word).trim_start_matches('@'))
}

/// The program that a variable such as `SED` or `KUBECTL_BIN` is named after.
pub fn named_by(variable: &str) -> Option<&'static str> {
    let name = variable.trim_end_matches("_BIN").trim_end_matches("_CMD");
    let mut known = EDITORS
        .iter()
        .chain(&CLIENTS)
        .chain(&LINTERS)
        .chain(&["envsubst", "kustomize", "cp", "install"]);
    known.find(|program| program.eq_ignore_ascii_case(name)).copied()
}

pub fn is_filter(name: &str) -> bool {
    EDITORS.contains(&name) || FILTERS.contains(&name) || is_interpreter(name)
}

/// Whether a text has the name of a filter or a checksum, also as that of a variable.
pub fn may_filter(text: &str) -> bool {
    let mut words = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    words.any(|word| {
        let is_named = |name: &&str| name.as_bytes().eq_ignore_ascii_case(word);
        word.len() > 1 && (EDITORS.iter().chain(&FILTERS).any(is_named) || word.ends_with(b"sum"))
    })
}

/// Whether a program is known to apply, check or copy a file as a whole.
pub fn takes_whole(name: &str) -> bool {
    is_client(name) || LINTERS.contains(&name) || COPIERS.contains(&name)
}

/// `kubectl.sh` and `microk8s.kubectl` count too.
fn is_client(name: &str) -> bool {
    CLIENTS.contains(&name) || name.split('.').any(|part| part == "kubectl")
}

pub fn is_interpreter(name: &str) -> bool {
    ["python", "perl", "ruby", "node"].iter().any(|start| {
        name.strip_prefix(start)
            .is_some_and(|rest| !rest.contains(char::is_alphabetic))
    })
}

/// Whether a command is a shell that is given no script, and so runs what it is piped.
pub fn runs_input(words: &[&str]) -> bool {
    let has_script = words
        .iter()
        .skip(1)
        .take_while(|word| **word != "-s")
        .any(|word| word.contains(['.', '/']));
    is_shell(name_of(words)) && !has_script
}

pub fn is_shell(name: &str) -> bool {
    ["sh", "bash", "dash", "ash", "ksh", "zsh", "su"].contains(&name)
}

/// `words` start with the program.
pub fn use_of(words: &[&str]) -> Use {
    let name = name_of(words);
    match name {
        "echo" | "printf" => Use::Prints,
        "cat" | "envsubst" | "expenv" => Use::Passes,
        "tee" => Use::Tees,
        _ if COPIERS.contains(&name) => Use::Copies,
        "xargs" | "parallel" => Use::Feeds,
        _ if is_remote_copy(words) => Use::Copies,
        "[" | "test" | "expr" => Use::Tests,
        "sed" | "gsed" if sed::replacements(&words[1..]).is_some() => Use::Replaces,
        "source" | "." | "include" | "sinclude" => Use::Sources,
        "grep" | "egrep" | "fgrep" if searched(&words[1..]).is_some() => Use::Searches,
        "yq" | "jq" if queried(&words[1..]).is_some() => Use::Queries,
        "md5" | "openssl" | "gpg" | "cosign" => Use::Sums,
        _ if name.ends_with("sum") => Use::Sums,
        _ if is_filter(name) => Use::Filters,
        "curl" if words.iter().any(|word| is_patch_option(word)) => Use::Patches,
        "git" if words.get(1) == Some(&"show") => Use::Passes,
        _ if name.is_empty()
            || is_logger(name)
            || [HANDLERS, &LINTERS, &CARRIERS].iter().any(|list| list.contains(&name)) =>
        {
            Use::Ignores
        }
        _ if name == "kustomize" || words.iter().any(|word| is_patch_option(word)) => Use::Patches,
        _ if only_prints(words) => Use::Passes,
        _ if runs_client(words) || looks_like_client(words) => Use::Consumes,
        _ => Use::Unknown,
    }
}

/// With `--local`, `kubectl set`, `label` and `annotate` print the file as a dry run does.
pub fn only_prints(words: &[&str]) -> bool {
    let has = |starts: &[&str]| {
        words
            .iter()
            .any(|word| starts.iter().any(|start| word.starts_with(start)))
    };
    let is_local = words.iter().any(|word| matches!(*word, "--local" | "--local=true"));
    has(&["--dry-run"]) || is_local && has(&["-f", "--filename"])
}

/// Whether a command is known to be a client or a component.
pub fn runs_client(words: &[&str]) -> bool {
    // What stands before a client is a wrapper such as `retry 3`, which names no file.
    let mut leading = words
        .iter()
        .enumerate()
        .take_while(|(at, word)| *at == 0 || !word.contains(".y"));
    leading.any(|(at, _)| is_client(name_of(&words[at..]))) || Component::named(name_of(words)).is_some()
}

/// Whether a program that is not known has a client's arguments, as `k apply -f` and `$CLI --config` do.
fn looks_like_client(words: &[&str]) -> bool {
    let has_file = words
        .iter()
        .any(|word| word.starts_with("-f") || word.starts_with("--filename"));
    if name_of(words).starts_with(stand_in::is_unknown) {
        return has_file
            || words
                .iter()
                .any(|word| *word == "apply" || word.starts_with("--config"));
    }
    has_file
        && words
            .iter()
            .any(|word| ["apply", "create", "delete", "replace"].contains(word))
        || words.windows(2).any(|pair| pair == ["apply", "-k"])
}

/// `docker cp`, `aws s3 cp`, `gcloud compute scp` and their like.
fn is_remote_copy(words: &[&str]) -> bool {
    let mut subcommands = words.iter().skip(1).take(2);
    subcommands.any(|word| ["cp", "scp", "rsync", "sync"].contains(word)) && !EDITORS.contains(&name_of(words))
}

pub fn is_logger(name: &str) -> bool {
    ["log", "logger", "die", "fail", "error", "warn", "info", "debug"].contains(&name)
        || name.starts_with("log_")
        || name.contains("log::")
}

pub fn is_carrier(name: &str) -> bool {
    CARRIERS.contains(&name)
}

/// Whether a word is the pattern of a grep or the script of a sed. `words` start with the program.
pub fn is_pattern(words: &[&str], at: usize) -> bool {
    if !["sed", "gsed", "grep", "egrep", "fgrep"].contains(&name_of(words)) {
        return false;
    }
    let is_first = || words[1..at].iter().all(|word| word.is_empty() || word.starts_with('-'));
    let names_another = |word: &&str| {
        ["--expr", "--regexp", "--file"]
            .iter()
            .any(|long| word.starts_with(long))
    };
    words[at - 1] == "-e" || is_first() && !has_letter(words, &['e', 'f']) && !words.iter().any(names_another)
}

/// Whether one of these is among a command's short options.
pub fn has_letter(words: &[&str], letters: &[char]) -> bool {
    let mut options = words.iter().filter_map(|word| word.strip_prefix('-'));
    options.any(|option| !option.starts_with('-') && option.contains(letters))
}

fn is_patch_option(word: &str) -> bool {
    let name = word.split('=').next().unwrap_or(word);
    name == "patch"
        || ["PATCH", "-XPATCH"].contains(&name)
        || name == "--overrides"
        || name.starts_with("--") && name.contains("patch")
}

/// Whether a command builds a kustomization.
pub fn builds(words: &[&str]) -> bool {
    let is_client = use_of(words) == Use::Consumes;
    let is_sign = |word: &&str| ["-k", "kustomize"].contains(word) || word.starts_with("--kustomize");
    name_of(words).eq_ignore_ascii_case("kustomize") || is_client && words.iter().any(is_sign)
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
