//! Who reads which file and which term, and what that means for a fix.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;

use super::change::Change;
use super::exposed::Exposed;
use super::live_patches::LivePatch;
use super::paths::{Deployment, Paths};
use super::replacement::{self, Replacement};
use super::selections::Selection;
use super::terms;
use crate::diagnostic::{Applicability, Reason, Workload};
use crate::syntax::shell::{self, Glob};
use crate::syntax::stand_in;
use crate::units::draft::Fault;

/// A text that is known under more names than these counts as looked into.
const MAX_NAMES: usize = 64;

/// A text in which more is replaced than this is not understood.
const MAX_REPLACEMENTS: usize = 64;

/// A reader is named as a sentence would start with it: "`sed`".
type Reader = String;

/// What happens to a file, or to a text on its way to one.
#[derive(Default)]
pub(super) struct Uses {
    /// A filter or a checksum, which may count on anything in the text.
    inspector: Option<Reader>,
    /// It may make other objects of those in the text.
    rewriter: Option<Reader>,
    /// The programs that are given the text, and of which nothing is known.
    strangers: Vec<Reader>,
    /// One of them gets it as its input, which no path in that program stands for.
    pub is_piped: bool,
    /// It adds something that is no document of its own.
    extender: Option<Reader>,
    replacements: Vec<(Replacement, Reader)>,
    /// The other names under which its text is found.
    copies: Vec<String>,
    /// It is printed, and where that leads is not known.
    pub is_loose: bool,
    /// Its last line has no end.
    pub is_unfinished: bool,
    /// The script itself says what the file starts with.
    is_spelled: bool,
    /// A shell takes its variables from it.
    pub is_sourced: bool,
    /// Its text, and not only its name, goes into a variable.
    pub is_captured: bool,
    /// It is the objects that a tool has made of a folder.
    pub is_rendered: bool,
}

#[derive(Default)]
pub struct Readers {
    files: HashMap<String, Uses>,
    terms: HashMap<String, Reader>,
    /// It writes part of a YAML document, which may belong to any loose text.
    pub(super) fragment_writer: Option<Reader>,
    /// Who adds inner lines of YAML to each file.
    pub(super) appended: HashMap<String, Reader>,
    /// It prints the files of a glob one after another.
    pub(super) joins_glob: bool,
    /// It makes something else of the manifests that the script has stored.
    pub(super) builder: Option<Reader>,
    /// Some condition chooses between releases, and any part of the file may depend on it.
    pub tests_version: bool,
    /// How many texts have been given a name.
    texts: usize,
    /// The file that holds these readers, if it is not the one that is fixed.
    other_file: Option<String>,
    pub(super) paths: Paths,
    pub(super) selections: Vec<Selection>,
    pub(super) exposed: Vec<Exposed>,
    pub live_patches: Vec<LivePatch>,
    pub(super) deployments: BTreeSet<Deployment>,
    /// The terms that editors look for, by the paths that they work on, as those are written.
    pub(super) sought: BTreeMap<String, Vec<String>>,
    /// The paths whose texts go into each variable.
    pub(super) captures: HashMap<String, Vec<String>>,
    /// The names of the files that it downloads.
    pub(super) downloads: BTreeSet<String>,
}

/// The name by which a file is known, however the path to it is spelled.
pub fn file_name(path: &str) -> String {
    let path = path
        .replace("[@]", "")
        .replace(['"', '\'', '{', '}', '(', ')', ' ', '@'], "");
    let mut parts = path.rsplit(['/', '=']);
    let name = parts.next().unwrap_or_default();
    match parts.next() {
        // A glob says little without its folders.
        _ if name.contains('*') => path.rsplit('=').next().unwrap_or(name).to_owned(),
        // /etc/default/kubelet is not /usr/bin/kubelet.
        Some(folder) if !name.contains(['.', '$']) => format!("{folder}/{name}"),
        _ => name.to_owned(),
    }
}

/// The name that stands among files for what a variable holds. The variable's own stands for the file that it names.
pub(super) fn value_name(variable: &str) -> String {
    format!("value of {variable}")
}

/// A file's name with a wildcard for each variable.
fn pattern_of(name: &str) -> Glob {
    let mut pieces = name.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    Glob::new(&pieces.fold(start, |pattern, piece| {
        pattern + "*" + piece.trim_start_matches(shell::is_in_name)
    }))
}

fn doubt(text: String) -> Reason {
    Reason::new(Applicability::Unsafe, text)
}

impl Readers {
    pub fn of_other_file(name: String) -> Self {
        Self {
            other_file: Some(name),
            ..Self::default()
        }
    }

    pub(super) fn is_of_other_file(&self) -> bool {
        self.other_file.is_some()
    }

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
        // One more than are followed shows that there are too many.
        if copies.len() <= MAX_NAMES && !copies.iter().any(|known| known == to) {
            copies.push(to.to_owned());
        }
    }

    /// Notes that the script says what a file holds.
    pub(super) fn spell_file(&mut self, file: &str, text: &str) {
        self.uses(file).is_spelled = true;
        let is_kustomization =
            file.to_lowercase().contains("kustomization") || text.contains("kustomize.config.k8s.io");
        if is_kustomization || file == "Chart.yaml" {
            let reader = format!("`{file}`");
            for listed in text
                .split([' ', '\n', '\r', ',', '[', ']'])
                .filter(|word| word.contains(".y"))
            {
                self.inspect(&file_name(listed), &reader);
            }
            self.builder.get_or_insert(reader);
        }
    }

    pub fn inspect(&mut self, file: &str, reader: &str) {
        self.uses(file).inspector.get_or_insert_with(|| reader.to_owned());
    }

    pub(super) fn rewrite(&mut self, file: &str, reader: &str) {
        self.uses(file).rewriter.get_or_insert_with(|| reader.to_owned());
    }

    pub(super) fn hand_over(&mut self, file: &str, reader: &str) {
        let strangers = &mut self.uses(file).strangers;
        if strangers.len() <= MAX_NAMES && !strangers.iter().any(|known| known == reader) {
            strangers.push(reader.to_owned());
        }
    }

    pub(super) fn extend(&mut self, file: &str, reader: &str) {
        self.uses(file).extender.get_or_insert_with(|| reader.to_owned());
    }

    pub(super) fn mention<'t>(&mut self, terms: impl IntoIterator<Item = &'t str>, reader: &str) {
        for term in terms {
            self.terms.entry_ref(term).or_insert_with(|| reader.to_owned());
        }
    }

    pub(super) fn replace_in(&mut self, file: &str, replacements: &[Replacement], reader: &str) {
        let uses = self.uses(file);
        for replacement in replacements {
            if uses.replacements.len() == MAX_REPLACEMENTS {
                self.rewrite(file, reader);
                return self.inspect(file, reader);
            }
            if uses.replacements.iter().all(|(known, _)| known != replacement) {
                uses.replacements.push((replacement.clone(), reader.to_owned()));
            }
        }
    }

    /// Whether something searches a file, changes it or adds to it.
    pub fn looks_into(&self, file: &str) -> bool {
        let is_more_than_whole = |uses: &Uses| {
            let readers = [&uses.inspector, &uses.rewriter, &uses.extender];
            readers.iter().any(|reader| reader.is_some()) || !uses.replacements.is_empty()
        };
        self.uses_with_copies(file).into_iter().any(is_more_than_whole)
    }

    /// Whether a file is given to a program of which nothing is known.
    pub fn hands_over(&self, file: &str) -> bool {
        self.uses_with_copies(file)
            .iter()
            .any(|uses| !uses.strangers.is_empty())
    }

    pub fn sources(&self, file: &str) -> bool {
        self.uses_with_copies(file).iter().any(|uses| uses.is_sourced)
    }

    pub fn has_terms(&self) -> bool {
        !self.terms.is_empty()
    }

    /// The names of the files that the script or the document spells out.
    pub fn spelled_files(&self) -> Vec<&str> {
        self.names_where(|uses| uses.is_spelled)
    }

    pub fn sourced_files(&self) -> Vec<&str> {
        self.names_where(|uses| uses.is_sourced)
    }

    fn names_where(&self, is_wanted: fn(&Uses) -> bool) -> Vec<&str> {
        let wanted = self.files.iter().filter(|(_, uses)| is_wanted(uses));
        let mut names: Vec<&str> = wanted.flat_map(|(name, _)| self.names_of(name)).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Where a reader is, for the middle of a sentence.
    fn placed(&self, reader: &str) -> String {
        match &self.other_file {
            Some(file) => format!("{reader} in {file}"),
            None => reader.to_owned(),
        }
    }

    /// Why a workload must not lose the labels that its old version took from its pods.
    pub fn of_selections(&self, workload: &Workload, file: &str) -> Option<Reason> {
        if self.exposed.iter().any(|exposed| exposed.may_be(workload, file)) {
            return Some(doubt(format!(
                "{} may copy its labels to a Service, and apps/v1 no longer gives it its pods': copy them to \
                 `metadata.labels` first.",
                self.placed("`kubectl expose`")
            )));
        }
        let selection = self.selections.iter().find(|selection| selection.relies_on(workload))?;
        Some(doubt(format!(
            "{} picks it by `{}`, and apps/v1 no longer gives it its pods' labels: copy them to `metadata.labels` first.",
            self.placed("A command"),
            selection.selector.replace(stand_in::is_unknown, "...")
        )))
    }

    /// Finds fault with a change that takes away a term which something looks for.
    pub fn of_terms(&self, change: Change) -> Option<Fault> {
        if self.terms.is_empty() {
            return None;
        }
        let lost = terms::lost(change.old, change.new);
        let (term, reader) = lost.iter().find_map(|term| self.terms.get_key_value(term))?;
        let reason = |place: &str| doubt(format!("{reader} {place} names `{term}`, which the fix takes away."));
        Some(match &self.other_file {
            Some(file) => Fault::of_all(change.owners, reason(&format!("in {file}"))),
            None => Fault::of_one(change.owners, reason("elsewhere in this file")),
        })
    }

    /// Whether the script is unharmed by a change, whichever of its paths leads to that text.
    pub fn takes_any(&self, change: Change) -> bool {
        let mut paths = self.files.keys().filter(|name| name.contains(['$', '*', '.', '/']));
        self.fragment_writer.is_none()
            && !self.tests_version
            && self.sourced_files().is_empty()
            && self.of_terms(change).is_none()
            && paths.all(|name| self.of_text(name, change).is_none())
    }

    /// Finds fault with a change to a text that is more than written and used whole.
    pub fn of_text(&self, file: &str, change: Change) -> Option<Fault> {
        self.of_text_among(file, change, &|_| false)
    }

    /// Likewise, if `is_unharmed` clears some of the programs that it is given to, by their names.
    pub fn of_text_among(&self, file: &str, change: Change, is_unharmed: &dyn Fn(&str) -> bool) -> Option<Fault> {
        self.of_file(file, change, is_unharmed)
            .or_else(|| self.of_replacements(file, change))
    }

    fn of_file(&self, file: &str, change: Change, is_unharmed: &dyn Fn(&str) -> bool) -> Option<Fault> {
        let all = self.uses_with_copies(file);
        let fault = |text: String| Some(Fault::of_all(change.owners, doubt(text)));
        let reads = |reader: &Reader| {
            let place = self.placed(reader);
            fault(format!(
                "{place} reads this text too, and may count on what the fix changes."
            ))
        };
        // What only looks at rendered text takes it for objects, which a safe fix keeps.
        if all.first().is_some_and(|uses| uses.is_rendered) {
            return reads(all.iter().find_map(|uses| uses.rewriter.as_ref())?);
        }
        let stranger = || {
            all.iter().find_map(|uses| {
                let is_unclear = uses.is_piped || uses.strangers.len() > MAX_NAMES;
                let mut strangers = uses.strangers.iter();
                strangers.find(|reader| is_unclear || !is_unharmed(reader.trim_matches('`')))
            })
        };
        let inspector = all.iter().find_map(|uses| uses.inspector.as_ref());
        if let Some(reader) = inspector.or_else(stranger) {
            return reads(reader);
        }
        if self.other_file.is_none() && self.names_of(file).len() > MAX_NAMES {
            return fault("It is copied too often to be followed.".to_owned());
        }
        let is_loose = all.iter().any(|uses| uses.is_loose);
        let is_unfinished = all.iter().any(|uses| uses.is_unfinished) || change.old.trim_end().ends_with('\\');
        let is_yaml = change.old.contains("kind:") || change.old.contains("-arg:") || change.old.contains("Args:");
        let is_stored = all.iter().any(|uses| uses.is_spelled);
        if let Some(builder) = self.builder.as_ref().filter(|_| is_stored && is_yaml) {
            return fault(format!(
                "{builder} may build on this text, and kubelift does not follow that build."
            ));
        }
        let extender = all.iter().find_map(|uses| uses.extender.as_ref());
        let may_be_joined = is_loose || is_stored && self.joins_glob;
        let extender = extender
            .or(self.fragment_writer.as_ref().filter(|_| may_be_joined))
            .or_else(|| self.extender_under_another_name(file));
        if let Some(extender) = extender.filter(|_| is_yaml || is_unfinished) {
            return fault(format!(
                "{} may add to this text, and the fix does not reach what it adds.",
                self.placed(extender)
            ));
        }
        if is_loose && is_unfinished {
            return fault("Its last line goes on in whatever is printed next.".to_owned());
        }
        None
    }

    /// Who adds to a file that the script does not begin under that name, if a variable may make it this one.
    fn extender_under_another_name(&self, file: &str) -> Option<&Reader> {
        let is_spelled = |name: &str| self.files.get(name).is_some_and(|uses| uses.is_spelled);
        let mut names = self.names_of(file);
        names.retain(|name| is_spelled(name));
        let strays = self.appended.iter().filter(|(name, _)| !is_spelled(name));
        let same = strays.filter(|(name, _)| {
            names
                .iter()
                .any(|own| pattern_of(own).may_share_name(&pattern_of(name)))
        });
        same.map(|(_, reader)| reader).min()
    }

    /// Finds fault with a change to a text in which something is replaced.
    fn of_replacements(&self, file: &str, change: Change) -> Option<Fault> {
        let all = self.uses_with_copies(file);
        let all = all.iter().flat_map(|uses| &uses.replacements);
        let (replacements, readers): (Vec<_>, Vec<_>) = all.map(|(one, reader)| (one, reader)).unzip();
        let at = replacement::first_disturbed(&replacements, change.old, change.new)?;
        let pattern = replacements[at].pattern.replace(stand_in::is_unknown, "...");
        let line = if replacements[at].may_revive_comment(change.old) {
            "a comment: the fix does not reach what takes its place"
        } else {
            "a line that the fix changes or copies"
        };
        let reason = format!(
            "{} looks for `{pattern}` in this text, which may match {line}.",
            self.placed(readers[at])
        );
        Some(Fault::of_all(change.owners, doubt(reason)))
    }

    /// A file's name, and those under which its text is found too.
    pub fn names_of<'r>(&'r self, file: &'r str) -> Vec<&'r str> {
        let mut names = vec![file];
        let mut next = 0;
        while let Some(name) = names.get(next).filter(|_| names.len() <= MAX_NAMES) {
            for copy in self.files.get(*name).into_iter().flat_map(|uses| &uses.copies) {
                if !names.contains(&copy.as_str()) {
                    names.push(copy);
                }
            }
            next += 1;
        }
        names
    }

    fn uses_with_copies(&self, file: &str) -> Vec<&Uses> {
        let names = self.names_of(file);
        let mut all: Vec<&Uses> = names.iter().filter_map(|name| self.files.get(*name)).collect();
        // Otherwise, variables only hold its name.
        if !self.is_of_other_file() || all.iter().any(|uses| uses.is_captured) {
            // Those values are printed and stored in their turn.
            let values = Vec::from_iter(names.iter().map(|name| value_name(name)));
            let held = values.iter().filter(|value| self.files.contains_key(*value));
            let names = held.flat_map(|value| self.names_of(value));
            all.extend(names.filter_map(|name| self.files.get(name)));
        }
        all
    }
}
