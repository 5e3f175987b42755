//! Who reads which file and which term, and what that means for a fix.

use hashbrown::HashMap;

use super::replacement::{self, Replacement};
use super::terms;
use crate::diagnostic::{Applicability, Reason};
use crate::syntax::stand_in;
use crate::units::draft::{Fault, Owners};

/// A text that is known under more names than these is not followed further.
const MAX_NAMES: usize = 64;

/// A text in which more is replaced than this is not understood.
const MAX_REPLACEMENTS: usize = 64;

/// A reader is named as a sentence would start with it: "`sed`".
type Reader = String;

/// What happens to a file, or to a text on its way to one.
#[derive(Default)]
pub(super) struct Uses {
    /// It may count on anything in the text.
    pub unknown_reader: Option<Reader>,
    /// It adds something that is no document of its own.
    pub extender: Option<Reader>,
    pub replacements: Vec<(Replacement, Reader)>,
    /// The other names under which its text is found.
    pub copies: Vec<String>,
    /// It is printed, and where that leads is not known.
    pub is_loose: bool,
    /// Its last line has no end.
    pub is_unfinished: bool,
}

#[derive(Default)]
pub struct Readers {
    files: HashMap<String, Uses>,
    terms: HashMap<String, Reader>,
    /// It writes part of a YAML document, which may belong to any loose text.
    pub(super) fragment_writer: Option<Reader>,
    /// Some condition chooses between releases, and any part of the file may depend on it.
    pub tests_version: bool,
    /// How many texts have been given a name.
    texts: usize,
}

/// What some fixes make of a text.
#[derive(Clone, Copy)]
pub struct Change<'c> {
    pub old: &'c str,
    pub new: &'c str,
    pub owners: &'c Owners,
}

/// The name by which a file is known, however the path to it is spelled.
pub(super) fn file_name(path: &str) -> String {
    let path = path.replace(['"', '\'', '{', '}', ' '], "");
    let mut parts = path.rsplit(['/', '=']);
    let name = parts.next().unwrap_or_default();
    match parts.next() {
        // /etc/default/kubelet is not /usr/bin/kubelet.
        Some(folder) if !name.contains(['.', '$']) => format!("{folder}/{name}"),
        _ => name.to_owned(),
    }
}

fn doubt(text: String) -> Reason {
    Reason::new(Applicability::Unsafe, text)
}

impl Readers {
    pub(super) fn uses(&mut self, file: &str) -> &mut Uses {
        self.files.entry_ref(file).or_default()
    }

    /// A name that no file has.
    pub(super) fn name_text(&mut self) -> String {
        self.texts += 1;
        format!("text {}", self.texts)
    }

    pub(super) fn copy(&mut self, from: &str, to: &str) {
        let copies = &mut self.uses(from).copies;
        if copies.len() <= MAX_NAMES && !copies.iter().any(|known| known == to) {
            copies.push(to.to_owned());
        }
    }

    pub(super) fn mention<'t>(&mut self, terms: impl IntoIterator<Item = &'t str>, reader: &str) {
        for term in terms {
            self.terms.entry_ref(term).or_insert_with(|| reader.to_owned());
        }
    }

    pub(super) fn replace_in(&mut self, file: &str, replacement: &Replacement, reader: &str) {
        let uses = self.uses(file);
        if uses.replacements.len() == MAX_REPLACEMENTS {
            uses.unknown_reader.get_or_insert_with(|| reader.to_owned());
        } else if uses.replacements.iter().all(|(known, _)| known != replacement) {
            uses.replacements.push((replacement.clone(), reader.to_owned()));
        }
    }

    /// Finds fault with a change that takes away a term which something looks for.
    pub fn of_terms(&self, change: Change) -> Option<Fault> {
        if self.terms.is_empty() {
            return None;
        }
        let lost = terms::lost(change.old, change.new);
        let (term, reader) = lost.iter().find_map(|term| self.terms.get_key_value(term))?;
        let reason = format!("{reader} elsewhere in this file names `{term}`, which the fix takes away.");
        Some(Fault::of_one(change.owners, doubt(reason)))
    }

    /// Finds fault with a change to a text that is more than written and used whole.
    pub(super) fn of_file(&self, file: &str, change: Change) -> Option<Fault> {
        let all = self.uses_with_copies(file);
        let fault = |text: String| Some(Fault::of_all(change.owners, doubt(text)));
        if let Some(reader) = all.iter().find_map(|uses| uses.unknown_reader.as_ref()) {
            return fault(format!(
                "{reader} reads this text too, and may count on what the fix changes."
            ));
        }
        let is_loose = all.iter().any(|uses| uses.is_loose);
        let is_unfinished = all.iter().any(|uses| uses.is_unfinished) || change.old.trim_end().ends_with('\\');
        let is_yaml = change.old.contains("kind:") || change.old.contains("-arg:") || change.old.contains("Args:");
        let extender = all.iter().find_map(|uses| uses.extender.as_ref());
        let extender = extender.or(self.fragment_writer.as_ref().filter(|_| is_loose));
        if let Some(extender) = extender.filter(|_| is_yaml || is_unfinished) {
            return fault(format!(
                "{extender} may add to this text, and the fix does not reach what it adds."
            ));
        }
        if is_loose && is_unfinished {
            return fault("Its last line goes on in whatever is printed next.".to_owned());
        }
        None
    }

    /// Finds fault with a change to a text in which something is replaced.
    pub(super) fn of_replacements(&self, file: &str, change: Change) -> Option<Fault> {
        let all = self.uses_with_copies(file);
        let all = all.iter().flat_map(|uses| &uses.replacements);
        let (replacements, readers): (Vec<_>, Vec<_>) = all.map(|(one, reader)| (one, reader)).unzip();
        let at = replacement::first_disturbed(&replacements, change.old, change.new)?;
        let pattern = replacements[at].pattern.replace(stand_in::is_unknown, "...");
        let reason = format!(
            "{} replaces `{pattern}` in this text, which may match a line that the fix changes or copies.",
            readers[at]
        );
        Some(Fault::of_all(change.owners, doubt(reason)))
    }

    fn uses_with_copies(&self, file: &str) -> Vec<&Uses> {
        let mut names = vec![file];
        let mut all = Vec::new();
        let mut next = 0;
        while let Some(name) = names.get(next).filter(|_| next < MAX_NAMES) {
            if let Some(uses) = self.files.get(*name) {
                for copy in &uses.copies {
                    if !names.contains(&copy.as_str()) {
                        names.push(copy);
                    }
                }
                all.push(uses);
            }
            next += 1;
        }
        all
    }
}
