//! What grep, yq and jq look for, and whether the last two write.

use crate::syntax::stand_in;

/// The pattern of a grep that does nothing but look for it.
pub fn searched<'w>(arguments: &[&'w str]) -> Option<&'w str> {
    let is_plain = |option: &&str| option[1..].chars().all(|letter| "qsiEFwxochHIlLnrR".contains(letter));
    let mut options = arguments.iter().copied().filter(|word| word.starts_with('-'));
    let pattern = arguments.iter().find(|word| !word.starts_with('-'))?;
    let is_spelled = !pattern.chars().all(stand_in::is_unknown) && !pattern.contains(['\n', stand_in::EFFECT]);
    (is_spelled && options.all(|option| is_plain(&option))).then_some(*pattern)
}

/// The last key of the one path that yq or jq reads, or sets to a string or a number, if that is known to hold a scalar.
pub fn queried<'w>(arguments: &[&'w str]) -> Option<&'w str> {
    const SCALARS: [&str; 8] = [
        "image",
        "tag",
        "repository",
        "replicas",
        "name",
        "namespace",
        "version",
        "appVersion",
    ];
    let is_command = |word: &&&str| ["-i", "-r", "-e", "-y", "e", "eval", "--inplace"].contains(word);
    let query = arguments.iter().find(|word| !is_command(word))?;
    let (path, value) = query.split_once('=').unwrap_or((query, ""));
    let is_path = path.trim().chars().all(|c| c.is_alphanumeric() || "._[]".contains(c));
    let value = value.trim();
    let string = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let is_scalar = string.is_some_and(|string| !string.contains(['"', '\\']))
        || value.chars().all(|c| c.is_ascii_digit() || stand_in::is_unknown(c));
    let (_, key) = path.trim().rsplit_once('.')?;
    // These are the parts of a workload that no move renames.
    let is_stable = !path.contains(".spec") || path.contains("ontainers[") || key == "replicas";
    (is_path && is_scalar && is_stable && SCALARS.contains(&key)).then_some(key)
}

/// Whether yq or jq may write to a field that a move renames, copies or pins.
pub fn may_write_moved_field(arguments: &[&str]) -> bool {
    /// Version 3's subcommands, and the options that hide the query.
    const WRITERS: [&str; 8] = ["w", "write", "d", "delete", "m", "merge", "-f", "--from-file"];
    arguments.iter().any(|word| {
        let is_query = !word.starts_with('-') && writes(word);
        is_query && !has_only_stable_paths(word) || WRITERS.contains(word)
    })
}

fn writes(query: &str) -> bool {
    let tests = ["==", "!=", "<=", ">="].into_iter();
    let rest = tests.fold(query.to_owned(), |rest, test| rest.replace(test, " "));
    ["=", "del(", "delpaths(", "setpath(", " * ", " *+", " *?", " + {"]
        .iter()
        .any(|sign| rest.contains(sign))
}

fn has_only_stable_paths(query: &str) -> bool {
    const STABLE: [&str; 11] = [
        ".kind",
        ".metadata",
        ".data",
        ".stringData",
        ".status",
        ".name",
        ".image",
        ".value",
        ".spec.replicas",
        ".spec.template.spec",
        ".spec.template.metadata.annotations",
    ];
    // Every other piece is a string.
    let code = query.split('"').step_by(2);
    let words = code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && !"._[]".contains(c)));
    let mut paths = words.filter(|word| word.starts_with('.'));
    paths.all(|path| STABLE.iter().any(|start| path.starts_with(start)))
}
