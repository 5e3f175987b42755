//! Where the paths of a script lead, once its variables are filled in.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};

use super::named_paths::paths_in;
use crate::syntax::shell::{self, ANY_DEPTH, Glob};

/// A word with more readings than these is not known.
const MAX_READINGS: usize = 64;
/// How many variables deep a path is followed.
const MAX_DEPTH: usize = 4;
/// No path is longer.
const MAX_LENGTH: usize = 512;
/// A path of which nothing is known, as it would be written.
pub(super) const SOMEWHERE: &str = "$?";
/// Stands for whatever `mktemp` makes.
pub const TEMPORARY: &str = "/tmp/mktemp";
const UNKNOWN: &str = "\0";
/// A `*` in quotes, which no file has in its name.
const QUOTED_STAR: &str = "\u{1}";
/// An expansion with one of these gives the script's own folder, or the one that it runs in.
const OWN_FOLDER: [&str; 10] = [
    "dirname",
    "pwd",
    "PWD",
    "CURDIR",
    "BASH_SOURCE",
    "0%",
    "--show-toplevel",
    "WORKSPACE",
    "PROJECT_DIR",
    "playbook_dir",
];

/// One path that a command applies or renders.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Deployment {
    /// As it is written.
    pub(super) path: String,
    /// The options that pick a cluster and a namespace.
    pub destination: String,
    /// The name that stands among files for what the command prints, if that is the objects.
    pub output: Option<String>,
    /// It takes the files as they are, and builds nothing.
    pub is_plain: bool,
    /// It uses the kustomize that kubectl has built in.
    pub is_built_by_kubectl: bool,
}

impl Deployment {
    /// Whether it takes all the files that its path matches, and not one that a variable picks.
    pub fn takes_all(&self) -> bool {
        !self.path.contains(['$', '{', '`'])
    }
}

/// Something that puts files in another place.
pub struct Transfer {
    pub source: Glob,
    pub target: Glob,
}

/// Each path is kept as it is written, since a variable in it may be set further down.
#[derive(Default)]
pub(super) struct Paths {
    values: HashMap<String, Vec<String>>,
    /// Those that it changes into.
    folders: BTreeSet<String>,
    /// The words that may stand for several files, each after the name by which it is known.
    pub sets: BTreeSet<(String, String)>,
    /// The files that it writes, likewise.
    pub stored: BTreeSet<(String, String)>,
    /// Those of them whose whole text it spells out.
    spelled: BTreeSet<String>,
    /// Each source, and its target.
    transfers: BTreeSet<(String, String)>,
}

impl Paths {
    pub fn assign(&mut self, variable: &str, written: &str) {
        let values = self.values.entry_ref(variable).or_default();
        if values.len() <= MAX_READINGS && !values.iter().any(|known| known == written) {
            values.push(written.to_owned());
        }
    }

    pub fn enter(&mut self, folder: &str) {
        if self.folders.len() < MAX_READINGS {
            self.folders.insert(folder.to_owned());
        }
    }

    pub fn spell(&mut self, written: &str) {
        self.spelled.insert(written.to_owned());
    }

    /// The paths of the files that are the script's own work, as [`paths_in`] finds them.
    pub fn own_work(&self) -> HashSet<&str> {
        let spelled = self.spelled.iter().flat_map(|written| {
            std::iter::successors(Some(written.as_str()), |written| self.only_value(written)).take(MAX_DEPTH)
        });
        spelled.flat_map(|written| paths_in(written).last()).collect()
    }

    /// `None` unless a word is nothing but a variable that has one value.
    fn only_value(&self, written: &str) -> Option<&str> {
        let written = written.trim_matches('"');
        let (name, _) = expansion_at(written).filter(|(_, length)| *length == written.len())?;
        match &self.values.get(name)?[..] {
            [value] => Some(value),
            _ => None,
        }
    }

    pub fn transfer(&mut self, source: &str, target: &str) {
        self.transfers.insert((source.to_owned(), target.to_owned()));
    }

    /// Whether the script has copied one of two files or folders to the other.
    pub fn are_copies(&self, a: &str, b: &str) -> bool {
        let bare = |written: &str| {
            let path = unquoted(written).replace(['{', '}'], "");
            path.trim_end_matches(['*', '.', '/']).to_owned()
        };
        let (a, b) = (bare(a), bare(b));
        let mut transfers = self.transfers.iter().rev().take(MAX_READINGS);
        transfers.any(|(source, target)| {
            let (source, target) = (bare(source), bare(target));
            source == a && target == b || source == b && target == a
        })
    }

    pub fn transfers(&self) -> Vec<Transfer> {
        let mut all = Vec::new();
        for (source, target) in &self.transfers {
            let targets = self.globs(target);
            for source in self.globs(source) {
                all.extend(targets.iter().map(|target| Transfer {
                    source: source.clone(),
                    target: target.clone(),
                }));
            }
        }
        all
    }

    /// All that a word may stand for. The order of commands is not followed, so it is read from each folder.
    pub fn globs(&self, written: &str) -> Vec<Glob> {
        let mut globs = self.own_globs(written);
        let is_relative = |glob: &&Glob| !glob.is_absolute() && !glob.is_adrift();
        let relative: Vec<String> = globs.iter().filter(is_relative).map(Glob::text).collect();
        let folders = self.folders.iter().flat_map(|folder| self.own_globs(folder));
        for folder in folders.take(MAX_READINGS / relative.len().max(1)) {
            globs.extend(relative.iter().map(|path| folder.join(path)));
        }
        globs.sort();
        globs.dedup();
        globs
    }

    fn own_globs(&self, written: &str) -> Vec<Glob> {
        let glob = |reading: &String| {
            let parts = reading.split('/').map(|part| {
                if !part.is_empty() && part.trim_matches('\0').is_empty() {
                    ANY_DEPTH.to_owned()
                } else {
                    part.replace(UNKNOWN, "*")
                }
            });
            Glob::new(&parts.collect::<Vec<_>>().join("/"))
        };
        let mut budget = MAX_READINGS * MAX_DEPTH;
        self.readings(written, 0, &mut budget).iter().map(glob).collect()
    }

    /// `budget` is the number of values that may still be looked into.
    fn readings(&self, written: &str, depth: usize, budget: &mut usize) -> Vec<String> {
        if written.len() > MAX_LENGTH || depth > MAX_DEPTH || *budget == 0 {
            return vec![UNKNOWN.to_owned()];
        }
        *budget -= 1;
        let mut readings = vec![String::new()];
        let mut quote = None;
        let mut rest = written;
        while let Some(first) = rest.chars().next() {
            let expansion = expansion_at(rest).filter(|_| quote != Some('\''));
            let mut length = expansion.map_or(first.len_utf8(), |(_, length)| length);
            let mut pieces = match (expansion, first) {
                (Some((inside, _)), _) => self.values_of(inside, depth, budget),
                (None, '"' | '\'') if quote.is_none_or(|open| open == first) => {
                    quote = quote.xor(Some(first));
                    vec![String::new()]
                }
                (None, '\\') if quote.is_none() => {
                    length = rest.ceil_char_boundary(2);
                    vec![rest[1..length].replace('*', QUOTED_STAR)]
                }
                (None, '*') if quote.is_some() => vec![QUOTED_STAR.to_owned()],
                (None, '?' | '[') if quote.is_none() => {
                    length = rest.find(']').filter(|_| first == '[').map_or(1, |end| end + 1);
                    vec!["*".to_owned()]
                }
                (None, '{') if quote.is_none() && rest.contains(',') && rest.contains('}') => {
                    length = rest.find('}').map_or(1, |end| end + 1);
                    rest[1..length - 1].split(',').map(str::to_owned).collect()
                }
                (None, _) => vec![first.to_string()],
            };
            if pieces.len() * readings.len() > MAX_READINGS || pieces.iter().any(|piece| piece.len() > MAX_LENGTH) {
                pieces = vec![UNKNOWN.to_owned()];
            }
            let longer = |start: &String| Vec::from_iter(pieces.iter().map(|piece| format!("{start}{piece}")));
            readings = readings.iter().flat_map(longer).collect();
            rest = &rest[length..];
        }
        readings
    }

    fn values_of(&self, expansion: &str, depth: usize, budget: &mut usize) -> Vec<String> {
        let values = self.values.get(expansion.trim().trim_end_matches("[@]"));
        match values {
            Some(values) => Vec::from_iter(values.iter().flat_map(|value| self.readings(value, depth + 1, budget))),
            None if expansion.contains("mktemp") => vec![TEMPORARY.to_owned()],
            None if OWN_FOLDER.iter().any(|sign| expansion.contains(sign)) => vec![".".to_owned()],
            None => vec![UNKNOWN.to_owned()],
        }
    }
}

/// What stands inside the expansion or the template's action that a text starts with, and the length of the whole.
fn expansion_at(text: &str) -> Option<(&str, usize)> {
    let (start, open, close) = match text.as_bytes() {
        [b'$', b'(', ..] => (2, '(', ')'),
        [b'$', b'{', ..] => (2, '{', '}'),
        [b'{', b'{', ..] => (1, '{', '}'),
        [b'`', ..] => (1, '\0', '`'),
        [b'$', next, ..] if next.is_ascii() => {
            let end = 1 + shell::name_length(&text[1..]).max(1);
            return Some((&text[1..end], end));
        }
        _ => return None,
    };
    let mut depth = 1;
    let length = text[start..].find(|character| {
        depth += i32::from(character == open) - i32::from(character == close);
        depth == 0
    })?;
    Some((&text[start..start + length], start + length + 1))
}

/// A glob that a program matches by itself, as the shell would have it.
pub(super) fn unquoted(written: &str) -> String {
    written.replace(['"', '\'', '\\'], "")
}
