//! A file that a template reads through `.Files` is data, though it may look like values.

use std::path::Path;

use super::attempt::ChartAttempt;
use super::role::Role;
use crate::diagnostic::FileId;
use crate::units::draft::Owners;
use crate::units::template::FileRead;

const MAY_BE_READ: &str = "The fix changes a file as values, and a template may read that file through `.Files`.";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reading {
    No,
    /// A template reads a file whose name is computed.
    Perhaps,
    Yes,
}

/// Whether a file that only looks like values is known to be something else.
pub fn is_data(attempt: &ChartAttempt, file: FileId) -> bool {
    attempt.tree.member(file).role == Role::PossibleValues && reading_of(attempt, file) == Reading::Yes
}

/// For proposals that have changed a file as values.
pub fn doubt_if_read(attempt: &mut ChartAttempt, file: FileId, owners: &Owners) {
    let is_doubtful = match attempt.tree.member(file).role {
        Role::PossibleValues => reading_of(attempt, file) != Reading::No,
        Role::OtherValues => reading_of(attempt, file) == Reading::Yes,
        _ => false,
    };
    if is_doubtful {
        attempt.doubt(owners, MAY_BE_READ.to_owned());
    }
}

fn reading_of(attempt: &ChartAttempt, file: FileId) -> Reading {
    let (tree, sources) = (attempt.tree, attempt.sources);
    let folder = tree
        .chart_of(file)
        .values
        .metadata
        .and_then(|own| sources[own.0].path.parent());
    let Ok(path) = sources[file.0].path.strip_prefix(folder.unwrap_or(Path::new(""))) else {
        return Reading::Perhaps;
    };
    let reads = attempt.reads.of_files(tree.member(file).chart);
    let of_each = reads.iter().map(|read| match read {
        FileRead::Named(name) if path == Path::new(name) => Reading::Yes,
        FileRead::Matching(pattern) => reading_by_pattern(pattern, &path.to_string_lossy().replace('\\', "/")),
        FileRead::Named(_) => Reading::No,
        FileRead::Any => Reading::Perhaps,
    });
    of_each.max().unwrap_or(Reading::No)
}

/// Goes by what stands before the first wildcard and after the last.
fn reading_by_pattern(pattern: &str, path: &str) -> Reading {
    let mut parts = pattern.split(['*', '?', '[', ']', '{', '}', '\\']);
    let (head, tail) = (parts.next().unwrap_or_default(), parts.next_back().unwrap_or_default());
    let Some(middle) = path.strip_prefix(head).and_then(|rest| rest.strip_suffix(tail)) else {
        return Reading::No;
    };
    match &pattern[head.len()..pattern.len() - tail.len()] {
        "" if middle.is_empty() => Reading::Yes,
        "*" if !middle.contains('/') => Reading::Yes,
        "**" => Reading::Yes,
        "" | "*" => Reading::No,
        _ => Reading::Perhaps,
    }
}
