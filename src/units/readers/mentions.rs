//! The flags, fields and versions that a script's filters, tests and patches name.

use super::commands::Commands;
use super::exposed::Exposed;
use super::index::{Readers, file_name, value_name};
use super::live_patches::LivePatch;
use super::paths::SOMEWHERE;
use super::programs::{self, Use};
use super::selections::Selection;
use super::{sed, terms};
use crate::rules;
use crate::syntax::shell::{Glob, Reference};
use crate::syntax::text::Span;

impl Readers {
    /// Notes what is tested or cut apart from any command: in conditions and in expansions.
    pub(super) fn add_conditions(&mut self, Commands { script, text, .. }: Commands) {
        let is_version_test = |condition: Span| text.get(condition).is_some_and(rules::is_version_test);
        self.tests_version |= script.conditions(text).into_iter().any(is_version_test);
        for (_, reference) in Reference::all_in(text) {
            if reference.operation.starts_with(['/', '#', '%']) {
                if let Some(operation) = reference.operation.strip_prefix('/') {
                    let value = value_name(&format!("${}", reference.name));
                    self.sought.entry(value).or_default().extend(terms::sought(operation));
                }
                let reader = format!("An expansion of `{}`", reference.name);
                self.mention(terms::mentioned(reference.operation), &reader);
            }
        }
    }

    pub(super) fn add_users_of_objects(&mut self, words: &[&str]) {
        self.selections.extend(Selection::of(words));
        self.exposed.extend(Exposed::all_in(words));
        self.live_patches.extend(LivePatch::of(words));
    }

    /// For the containers of a manifest, which may be a template. They see a cluster, and no file of the repository.
    pub fn add_container_commands(&mut self, manifest: &str) {
        let mut commands = String::new();
        for line in manifest.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
            let item = line.strip_prefix("- ").map(str::trim);
            let is_argument = item.is_some_and(|item| !item.contains(' ') || item.starts_with('-'));
            let goes_on = is_argument || line.starts_with(['"', '-']) && item.is_none() || line.starts_with("args:");
            commands.push(if goes_on || commands.ends_with(['\\', ',']) {
                ' '
            } else {
                '\n'
            });
            commands.push_str(item.unwrap_or(line));
        }
        for command in commands.replace("\",", " ").split(['\n', ';', '&', '|']) {
            let words = command.split([' ', '"', '\'', '[', ']', '\\']);
            let words = words.map(|word| word.trim_matches(',')).filter(|word| !word.is_empty());
            self.add_users_of_objects(&words.collect::<Vec<_>>());
        }
    }

    /// For code that is not understood: it may look for any word that it has.
    pub fn add_code(&mut self, code: &str, reader: &str) {
        for line in code.lines().filter(|line| line.contains("kubectl")) {
            let words = line
                .split([' ', '"', '\'', '`'])
                .filter(|word| !["", ","].contains(word));
            self.add_users_of_objects(&words.collect::<Vec<_>>());
        }
        for string in code
            .split(['"', '\''])
            .filter(|string| !string.contains(char::is_whitespace))
        {
            self.add_set(string);
            // It may put any file in a folder that it names.
            if string.starts_with('/') {
                self.paths.transfer(SOMEWHERE, string);
            }
        }
        self.mention(terms::mentioned(code), reader);
        self.mention(terms::versions(code).iter().map(String::as_str), reader);
    }

    /// Notes what an editor looks for. `words` start with the program.
    pub(super) fn add_sought(&mut self, paths: &[String], words: &[&str]) {
        if !self.is_of_other_file() {
            return;
        }
        let patterns = match sed::replacements(&words[1..]) {
            Some(all) => all.into_iter().map(|one| one.pattern).collect(),
            None => {
                // An option may have its script joined to it, and a pattern may be a flag.
                let may_be_pattern = |pair: &&[&str]| {
                    !pair[1].starts_with('-') || pair[1].contains(['/', '|', '=']) || ["--", "-e"].contains(&pair[0])
                };
                Vec::from_iter(words.windows(2).filter(may_be_pattern).map(|pair| pair[1].to_owned()))
            }
        };
        let terms = Vec::from_iter(patterns.iter().flat_map(|pattern| terms::sought(pattern)));
        for path in paths.iter().filter(|_| !terms.is_empty()) {
            self.sought.entry(path.clone()).or_default().extend_from_slice(&terms);
        }
    }

    pub(super) fn seek_anywhere(&mut self, terms: impl IntoIterator<Item = String>) {
        self.sought.entry(SOMEWHERE.to_owned()).or_default().extend(terms);
    }

    /// The readings of each path that an editor works on, and the terms that it looks for there. Those that the script
    /// downloads or spells out are left out.
    pub fn edited_paths(&self) -> Vec<(Vec<Glob>, &[String])> {
        let own_work = self.own_work();
        let is_own =
            |path: &str| own_work.contains(path.trim_matches('"')) || self.downloads.contains(&file_name(path));
        let mut edited = Vec::new();
        let unknown = [SOMEWHERE.to_owned()];
        for (path, terms) in self.sought.iter().filter(|(_, terms)| !terms.is_empty()) {
            let origins = match path.strip_prefix(&value_name("")) {
                // Those who read a component's variable are found by its name.
                Some(name) if name.starts_with("$KUBE") && name.ends_with("_ARGS") => &[],
                Some(name) => self.captures.get(name).map_or(&unknown[..], Vec::as_slice),
                None => std::slice::from_ref(path),
            };
            let foreign = origins.iter().filter(|path| !is_own(path));
            edited.extend(foreign.map(|path| (self.paths.globs(path), &terms[..])));
        }
        edited
    }

    pub(super) fn add_mentions(&mut self, words: &[&str], how: Use, reader: &str) {
        if how == Use::Prints {
            return;
        }
        let looks_inside = how.is_filter() || how == Use::Tests || programs::looks_inside(words);
        for word in words {
            // The options of a client name nothing, and neither do those that any program has.
            let is_own_option =
                matches!(how, Use::Consumes | Use::Patches) && word.starts_with("--") && !word.contains('=')
                    || ["--version", "--help", "--quiet"].contains(word);
            if looks_inside && !is_own_option {
                self.mention(terms::mentioned(word), reader);
            }
            if looks_inside || !word.contains(char::is_whitespace) {
                self.mention(terms::versions(word).iter().map(String::as_str), reader);
            }
        }
    }
}
