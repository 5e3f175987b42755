//! Commands and code that edit a text of unknown origin. Any file may get there, by a copy, a build, a link or a pipe.

use std::path::Path;

use aho_corasick::AhoCorasick;

use super::globs::Globs;
use super::index::OtherFiles;
use super::program::Replacer;
use super::programs::judge_parts;
use super::reach::Seekers;
use super::sets::glob_of;
use crate::diagnostic::{Applicability, Reason};
use crate::syntax::paths::{base_name, normalized};
use crate::syntax::shell::{ANY_DEPTH, Glob};
use crate::units::draft::Fault;
use crate::units::readers::{Change, Edits, defined, lines_with, lost, may_filter, replaced_in_code};
use crate::units::source::Source;

/// A term that this many files look for counts against every file.
const MAX_SEEKERS: usize = 64;

impl OtherFiles<'_> {
    fn seekers(&self) -> &Seekers {
        self.seekers.get_or_init(|| {
            let mut seekers = Seekers::new();
            let mut add = |terms: &[String], path: &Path| {
                for term in terms {
                    let paths = seekers.entry_ref(term).or_default();
                    if paths.len() < MAX_SEEKERS && paths.iter().all(|known| known != path) {
                        paths.push(path.to_owned());
                    }
                }
            };
            let scripts = self.all().iter().filter(|file| !file.is_code());
            for file in scripts
                .filter(|file| file.may_run_commands() && (may_filter(file.text()) || file.text().contains("${")))
            {
                for (readings, terms) in file.readers().edited_paths() {
                    // A path is read from each folder that the script changes into, and one of those will do.
                    let is_known = |one: &Glob| {
                        let mut namesakes = readings.iter().filter(|other| other.name() == one.name());
                        namesakes.any(|glob| self.is_original(glob, file.folder()))
                    };
                    if !readings.iter().all(is_known) {
                        add(terms, &file.path);
                    }
                }
            }
            let code = self.all().iter().filter(|file| file.is_code());
            let code = Vec::from_iter(code.filter_map(|file| Replacer::of(&file.path, file.text())));
            for Replacer { path, terms, files } in code.iter().chain(&self.programs().replacers) {
                let is_known = |file: &String| self.is_original(&Glob::new(file), path.parent().unwrap_or(path));
                if files.is_empty() || !files.iter().all(is_known) {
                    add(terms, path);
                }
            }
            // A container's files come from anywhere, whatever their names.
            for manifest in self.all().iter().filter(|file| file.is_manifest()) {
                add(&replaced_in_code(manifest.text()), &manifest.path);
            }
            seekers
        })
    }

    /// Whether a path that a file in `folder` names leads to files that exist, are no links, and that nothing writes.
    fn is_original(&self, glob: &Glob, folder: &Path) -> bool {
        let text = glob.text();
        let known = Glob::new(text.strip_prefix("**/").unwrap_or(&text));
        let way = if known.has_wildcard() {
            known.folder()
        } else {
            known.clone()
        }
        .text();
        if glob.is_absolute() || glob.is_adrift() && way.is_empty() {
            return false;
        }
        let mut bases = folder.ancestors().filter(|base| base.parent().is_some());
        let Some(base) = bases.find(|base| self.folders.exists(&base.join(&way))) else {
            return false;
        };
        let is_own = |path: &Path| {
            let direct = self.folders.resolved(base).map(|real| normalized(&real.join(path)));
            let whole = glob_of(base).join(&path.to_string_lossy());
            self.folders.resolved(&base.join(path)) == direct
                && !self.outputs().are_too_many(&whole)
                && self.outputs().matching(&whole).next().is_none()
        };
        let way = Path::new(&way);
        let is_meant = |path: &Path| text.contains(ANY_DEPTH) || known.below().overlaps(&glob_of(path));
        let inner = self
            .folders
            .names_in(&base.join(way))
            .into_iter()
            .map(|name| way.join(name));
        let inner = Vec::from_iter(inner.filter(|path| is_meant(path)));
        is_own(way) && inner.iter().all(|path| is_own(path)) && !(known.has_wildcard() && inner.is_empty())
    }

    fn outputs(&self) -> &Globs<()> {
        self.outputs.get_or_init(|| {
            let files = self.all().iter().filter(|file| file.may_run_commands());
            let targets = files.flat_map(|file| file.readers().outputs());
            let named = targets.filter(|glob| !glob.is_absolute() && glob.spelled_parts().next().is_some());
            // What is written into a folder may join the files of a glob there.
            let with_folders = named.flat_map(|glob| {
                let folder = glob.names_folder().then(|| glob.join("..").anywhere());
                folder.into_iter().chain([glob.anywhere().below()])
            });
            with_folders.map(|glob| (glob, ())).collect()
        })
    }

    /// The other files that look for a term. A version may be named without its group.
    fn seeking(&self, term: &str) -> impl Iterator<Item = &Path> {
        let lists = [term, base_name(term)].map(|term| self.seekers().get(term));
        lists.into_iter().flatten().flatten().map(AsRef::as_ref)
    }

    /// Whether a text has a term that one of them looks for.
    pub(super) fn may_be_edited(&self, text: &str) -> bool {
        let signs = self.signs_of_sought.get_or_init(|| {
            // A version may be written with its group behind it, and `extensions` stands for one by itself.
            let ends = self.seekers().keys().map(|term| base_name(term));
            let signs = Vec::from_iter(ends.filter(|end| !end.is_empty()));
            signs.first()?;
            AhoCorasick::new(signs.into_iter().chain([".extensions"])).ok()
        });
        let mut terms = signs.iter().flat_map(|signs| lines_with(signs, text)).flat_map(defined);
        terms.any(|term| self.seeking(&term).next().is_some())
    }

    /// A script's work on its own texts is followed, and a container's is not.
    fn may_edit(&self, editor: &Path, source: &Source) -> bool {
        match self.file_at(editor).filter(|file| file.is_manifest()) {
            Some(manifest) => manifest.may_pick_from(&source.path),
            None => editor != source.path,
        }
    }

    pub(super) fn faults_of_editors(&self, source: &Source, text: &str, edits: &Edits) -> Vec<Fault> {
        judge_parts(source, text, edits, |change: Change| {
            lost(change.old, change.new).iter().find_map(|term| {
                let mut editors = self.seeking(term).enumerate();
                let (_, editor) = editors.find(|(at, path)| at + 1 >= MAX_SEEKERS || self.may_edit(path, source))?;
                let reason = format!(
                    "{} edits a text that may come from this file, and names `{term}`, which the fix takes away.",
                    self.folders.display(editor)
                );
                Some(Fault::of_all(change.owners, Reason::new(Applicability::Unsafe, reason)))
            })
        })
    }
}
