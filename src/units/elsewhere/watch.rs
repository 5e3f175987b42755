//! Which other files read which part of a file, and what they have against its edits.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;

use hashbrown::{HashMap, HashSet};

use super::file::OtherFile;
use super::index::OtherFiles;
use super::paths::spellings;
use super::reach::FileSet;
use crate::diagnostic::{Applicability, Reason};
use crate::syntax::language::Syntax;
use crate::syntax::text::Span;
use crate::syntax::yaml;
use crate::units::draft::Fault;
use crate::units::readers::{Change, Edits, Readers, file_name, variables};
use crate::units::source::Source;
use crate::units::store::Text;

/// No more readers of one text than these are asked.
const MAX_WATCHERS: usize = 64;
const TOO_MANY: Reason = Reason::fixed(
    Applicability::Unsafe,
    "So many other files may read this one that they were not all looked into.",
);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Interest {
    /// It knows the text under this name.
    Text(String),
    /// Likewise, as one of a set that may be meant for other files.
    PossibleText(String),
    Variables,
    /// There are too many to tell.
    Unknown,
}

/// Another file that reads a text.
struct Watcher<'w> {
    file: &'w OtherFile,
    interest: Interest,
}

/// Parts of a file, each of which is judged by itself, and their readers.
pub(super) struct Watch<'w> {
    parts: Vec<Span>,
    watchers: Vec<Watcher<'w>>,
}

impl OtherFiles<'_> {
    /// Whether another file may have something against a fix in this one, or in a file that it writes.
    pub fn watch(&self, source: &Source) -> bool {
        let text = source.readable_text();
        !self.watches(source, &text).is_empty()
            || self.may_be_edited(text.as_str())
            || !self.live_patches(source, text.as_str()).is_empty()
            || !self.programs_naming(&source.path).is_empty()
    }

    /// `text` is the file's as it was read, or as fixes have left it.
    pub(super) fn watches(&self, source: &Source, text: &Text) -> Vec<Watch<'_>> {
        if self.are_none() {
            return Vec::new();
        }
        let whole = text.as_str();
        let mut watchers = self.of_path(&source.path, whole);
        let mut watches = Vec::new();
        if source.matches {
            let names: BTreeSet<&str> = variables::named_in(whole).collect();
            let files = names.into_iter().flat_map(|name| self.reading_variable(name));
            watchers.extend(files.take(MAX_WATCHERS + 1).map(Watcher::of_variables));
        }
        if Syntax::of(source.name(), whole) == Syntax::Yaml {
            watches.extend(Watch::new(source, watchers, || yaml::documents(whole).collect()));
            if source.matches && source.may_hold_commands {
                watches.extend(text.documents().iter().filter_map(|document| {
                    let mut own = Readers::default();
                    own.add_document(document.tree()?, &HashMap::new());
                    Watch::new(source, self.of_written(&own, &own.spelled_files()), || {
                        vec![document.span.clone()]
                    })
                }));
            }
            return watches;
        }
        if source.matches {
            let mut own = Readers::default();
            for written in own.add_script(whole) {
                let watchers = self.of_written(&own, &own.names_of(&written.name));
                watches.extend(Watch::new(source, watchers, || vec![written.span]));
            }
            // What a script sources sees its variables too.
            let sourced = own.sourced_files().into_iter();
            let libraries = sourced.flat_map(|name| self.scripts_named(name, MAX_WATCHERS + 1));
            watchers.extend(libraries.map(Watcher::of_variables));
        }
        watches.extend(Watch::new(source, watchers, || {
            std::iter::once(0..whole.len()).collect()
        }));
        watches
    }

    fn of_path(&self, path: &Path, text: &str) -> Vec<Watcher<'_>> {
        let mut watchers = Vec::new();
        for path in spellings(path) {
            let name = file_name(&path.to_string_lossy());
            watchers.extend(Watcher::all(
                self.reading_path(&name, &path, MAX_WATCHERS + 1),
                &Interest::Text(name),
            ));
            match self.sets_holding(&path, text) {
                Some(sets) => watchers.extend(self.of_sets(sets)),
                None => return self.too_many(),
            }
        }
        watchers
    }

    fn too_many(&self) -> Vec<Watcher<'_>> {
        // One of two is not the file that is fixed.
        Watcher::all(self.all().iter().take(2).collect(), &Interest::Unknown)
    }

    fn of_sets(&self, sets: Vec<&FileSet>) -> Vec<Watcher<'_>> {
        let watcher = |set: &FileSet| Watcher {
            file: &self.all()[set.reader],
            interest: if set.is_sure {
                Interest::Text(set.name.clone())
            } else {
                Interest::PossibleText(set.name.clone())
            },
        };
        sets.into_iter().map(watcher).collect()
    }

    /// For a text that `own` writes, and knows under these names.
    fn of_written(&self, own: &Readers, names: &[&str]) -> Vec<Watcher<'_>> {
        let sets = self.sets_holding_written(&own.places_of(names));
        let names = names
            .iter()
            .filter(|name| !name.starts_with('$') && !name.contains('*'));
        let watchers = names.flat_map(|name| {
            Watcher::all(
                self.reading_name(name, MAX_WATCHERS + 1),
                &Interest::Text((*name).to_owned()),
            )
        });
        watchers.chain(self.of_sets(sets)).collect()
    }
}

impl<'w> Watch<'w> {
    /// `None` if no other file is among the watchers.
    fn new(source: &Source, mut watchers: Vec<Watcher<'w>>, parts: impl FnOnce() -> Vec<Span>) -> Option<Self> {
        let mut seen = HashSet::new();
        watchers.retain(|Watcher { file, interest }| {
            file.path != source.path && seen.insert((&file.path, interest.clone()))
        });
        (!watchers.is_empty()).then(|| Self {
            parts: parts(),
            watchers,
        })
    }

    pub fn faults(&self, edits: &Edits, others: &OtherFiles) -> Vec<Fault> {
        let parts = self.parts.iter();
        parts
            .filter_map(|part| edits.judge(part, |change| self.fault(change, others)))
            .collect()
    }

    fn fault(&self, change: Change, others: &OtherFiles) -> Option<Fault> {
        if self.watchers.len() > MAX_WATCHERS {
            return Some(Fault::of_all(change.owners, TOO_MANY));
        }
        let changed = LazyCell::new(|| variables::changed(change.old, change.new));
        let is_unharmed = |program: &str| {
            let scripts = others.scripts_named(program, MAX_WATCHERS + 1);
            (1..=MAX_WATCHERS).contains(&scripts.len())
                && scripts.iter().all(|script| script.readers().takes_any(change))
        };
        self.watchers.iter().find_map(|Watcher { file, interest }| {
            let readers = file.readers();
            let name = match interest {
                Interest::Text(name) | Interest::PossibleText(name) => Some(name),
                Interest::Variables => None,
                Interest::Unknown => return Some(Fault::of_all(change.owners, TOO_MANY)),
            };
            if readers.tests_version && matches!(interest, Interest::Text(_)) {
                let reason = format!(
                    "{} tests a version of Kubernetes, and may pick this file for an old one.",
                    file.name
                );
                return Some(Fault::of_all(change.owners, Reason::new(Applicability::Unsafe, reason)));
            }
            // What is run on a whole tree, as a spelling checker is, knows nothing of a manifest's fields.
            let is_unharmed = |program: &str| matches!(interest, Interest::PossibleText(_)) || is_unharmed(program);
            let of_text = name.and_then(|name| {
                readers
                    .of_text_among(name, change, &is_unharmed)
                    .or_else(|| readers.of_terms(change))
            });
            let shares_variables = name.is_none_or(|name| readers.sources(name));
            if of_text.is_some() || !shares_variables {
                return of_text;
            }
            let variable = changed.iter().find(|name| file.inspected_variables().contains(*name))?;
            let reason = format!(
                "{} reads `{variable}` too, and may count on what the fix changes.",
                file.name
            );
            Some(Fault::of_all(change.owners, Reason::new(Applicability::Unsafe, reason)))
        })
    }
}

impl<'w> Watcher<'w> {
    fn of_variables(file: &'w OtherFile) -> Self {
        Self {
            file,
            interest: Interest::Variables,
        }
    }

    fn all(files: Vec<&'w OtherFile>, interest: &Interest) -> Vec<Self> {
        files
            .into_iter()
            .map(|file| Self {
                file,
                interest: interest.clone(),
            })
            .collect()
    }
}
