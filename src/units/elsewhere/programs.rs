//! Readers in any language: code, build files and the keys of pipelines, which name a file and something that a fix
//! takes out of it. None of them is parsed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use super::file::OtherFile;
use super::index::OtherFiles;
use super::paths;
use super::program::{Program, Programs};
use crate::diagnostic::{Applicability, Reason};
use crate::syntax::language::Syntax;
use crate::syntax::yaml;
use crate::units::draft::Fault;
use crate::units::readers::{Change, Edits, lost, pinned};
use crate::units::source::Source;

impl OtherFiles<'_> {
    pub(super) fn programs(&self) -> &Programs {
        self.programs.get_or_init(|| {
            let mut programs = Programs::default();
            let walked = self.folders.programs();
            let mut paths = Vec::from_iter(walked.iter().chain(self.read_programs.iter().map(|file| &file.path)));
            paths.sort_unstable_by_key(|path| path.as_os_str());
            for path in paths {
                if let Some(text) = (self.read)(path) {
                    programs.add(path, || self.folders.display(path), &text);
                }
            }
            // Other YAML, such as a helmfile or a chart's tests, has rules of its own.
            let is_pipeline = |file: &&OtherFile| {
                let is_named = ["gitlab-ci", "skaffold"].iter().any(|tool| file.name.contains(tool));
                is_named || file.may_run_commands() || file.is_of_ansible()
            };
            for file in self.all().iter().filter(|file| file.is_document()).filter(is_pipeline) {
                programs.add(&file.path, || file.name.clone(), file.text());
            }
            programs
        })
    }

    /// By where the paths with that name lead. A glob leads to the folder that it starts in.
    fn programs_by_path(&self, name: &str) -> Option<&HashMap<PathBuf, Vec<usize>>> {
        let programs = self.programs();
        Some(programs.resolved.get(name)?.get_or_init(|| {
            let mut by_path: HashMap<PathBuf, Vec<usize>> = HashMap::new();
            for (number, written) in programs.mentions.get(name).into_iter().flatten() {
                let folder = programs.all[*number].folder();
                let path = match written.split_once('*').map(|(start, _)| start.rsplit_once('/')) {
                    Some(Some((start, _))) => paths::likeliest(start, folder, self.folders),
                    Some(None) => Some(folder.to_owned()),
                    // A pipeline or a playbook may write a file of that name itself.
                    None if self
                        .file_at(&programs.all[*number].path)
                        .is_some_and(|file| file.spells(written)) =>
                    {
                        None
                    }
                    None => Some(paths::resolve(written, folder, self.folders)),
                };
                path.into_iter()
                    .for_each(|path| by_path.entry(path).or_default().push(*number));
            }
            by_path
        }))
    }

    pub(super) fn programs_naming(&self, own: &Path) -> Vec<&Program> {
        let mut numbers: BTreeSet<usize> = BTreeSet::new();
        for path in paths::spellings(own) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if let Some(by_path) = self.programs_by_path(&name) {
                for end in paths::ends_of(&path) {
                    let is_meant = |number: &&usize| *end != *name || self.programs().all[**number].may_reach(own);
                    numbers.extend(by_path.get(end).into_iter().flatten().filter(is_meant));
                }
            }
        }
        numbers.extend(
            self.programs_by_path("*")
                .and_then(|by_path| by_path.get(own.parent()?))
                .into_iter()
                .flatten(),
        );
        let programs = numbers.into_iter().map(|number| &self.programs().all[number]);
        programs.filter(|program| program.path != own).collect()
    }
}

/// How each comment that fills a line starts: its sign and its first word.
fn marks(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim_start).filter_map(|line| {
        let words = line.strip_prefix('#')?.trim_start_matches(['#', ' ']);
        let rest = words.trim_start_matches(|c: char| c.is_alphanumeric() || "_-@{<".contains(c));
        (rest.len() < words.len()).then(|| &line[..line.len() - rest.len()])
    })
}

/// What the programs that name a file have against its edits.
pub(super) fn faults(programs: &[&Program], source: &Source, text: &str, edits: &Edits) -> Vec<Fault> {
    let fault = |change: Change| {
        let of_comment = || {
            let (program, mark) = marks(change.old)
                .find_map(|mark| Some((programs.iter().find(|program| program.quotes(mark))?, mark)))?;
            let reason = format!(
                "{} names this file and its comment `{mark}`: the fix does not reach what takes its place.",
                program.name
            );
            Some(Fault::of_all(change.owners, Reason::new(Applicability::Unsafe, reason)))
        };
        let of_term = lost(change.old, change.new).iter().find_map(|term| {
            let program = programs.iter().find(|program| program.names(term))?;
            let reason = format!(
                "{} names this file and `{term}`, which the fix takes away.",
                program.name
            );
            Some(Fault::of_all(change.owners, Reason::new(Applicability::Unsafe, reason)))
        });
        let of_source = || {
            pinned(change.old, change.new).find_map(|derived| {
                let names_all = |program: &&&Program| derived.from.iter().all(|field| program.names(field));
                let reason = format!(
                    "{} names this file and `{}`, and the `{}` that the fix writes would not follow a change there.",
                    programs.iter().find(names_all)?.name,
                    derived.from.last()?,
                    derived.key
                );
                Some(Fault::of_all(change.owners, Reason::new(Applicability::Unsafe, reason)))
            })
        };
        of_term.or_else(of_comment).or_else(of_source)
    };
    if programs.is_empty() {
        return Vec::new();
    }
    judge_parts(source, text, edits, fault)
}

/// Asks about each document of YAML by itself, and about any other text as a whole.
pub(super) fn judge_parts(
    source: &Source,
    text: &str,
    edits: &Edits,
    fault: impl Fn(Change) -> Option<Fault> + Copy,
) -> Vec<Fault> {
    let parts: Vec<_> = match Syntax::of(source.name(), text) {
        Syntax::Yaml => yaml::documents(text).collect(),
        Syntax::Script => std::iter::once(0..text.len()).collect(),
    };
    parts.iter().filter_map(|part| edits.judge(part, fault)).collect()
}
