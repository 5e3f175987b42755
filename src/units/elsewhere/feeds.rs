//! Files whose text is copied or rendered into a build. Its patches and labels meet objects that it does not list.

use std::path::Path;

use hashbrown::HashMap;

use super::globs::Globs;
use super::index::OtherFiles;
use super::reach::Feeds;
use super::sets::{glob_of, places};
use crate::diagnostic::{Applicability, Reason};
use crate::syntax::paths::name_of;
use crate::syntax::shell::Glob;
use crate::units::draft::{Draft, Fault};
use crate::units::kustomize::{Inlet, Intake};
use crate::units::readers::Transfer;
use crate::units::source::Source;

/// How many folders above a kustomization a namesake of its missing file is looked for.
const REACH: usize = 2;
const OF_TEMPLATES: [&str; 5] = ["template", "tmpl", "tpl", "j2", "in"];

fn stem_of(path: &Path) -> &str {
    name_of(path).split('.').next().unwrap_or_default()
}

/// Whether a file with the same stem is, by its name and its place, what an inlet's file is made of.
fn looks_like_source(path: &Path, inlet: &Inlet) -> bool {
    if inlet.intake == Intake::MissingFile {
        let mut above = inlet.kustomization.ancestors().skip(1).take(REACH + 1);
        return above.any(|folder| path.starts_with(folder));
    }
    let is_template = name_of(path)
        .split('.')
        .skip(1)
        .any(|part| OF_TEMPLATES.contains(&part));
    is_template && path.parent() == inlet.path.parent()
}

impl OtherFiles<'_> {
    pub(super) fn judge_feeds(&self, draft: &mut Draft, sources: &[Source]) {
        if self.inlets.is_empty() {
            return;
        }
        let mut reasons = HashMap::new();
        for diagnostic in draft.diagnostics.iter().filter(|one| one.is_accepted()) {
            let file = diagnostic.file;
            let reason = reasons
                .entry(file)
                .or_insert_with(|| self.doubt_of_feed(&sources[file.0].path));
            draft
                .faults
                .extend(reason.clone().map(|reason| Fault::of_fix(diagnostic.id(), reason)));
        }
    }

    fn doubt_of_feed(&self, path: &Path) -> Option<Reason> {
        let feeds = self.feeds.get_or_init(|| self.find_feeds());
        let inlet = |number: &usize| &self.inlets[*number];
        let namesakes = feeds.by_stem.get(stem_of(path)).into_iter().flatten().map(inlet);
        let bundles = path.ancestors().filter_map(|folder| feeds.bundles.get(folder));
        let glob = glob_of(path);
        let has_untried = feeds.by_source.are_too_many(&glob);
        let fed = namesakes
            .filter(|inlet| looks_like_source(path, inlet))
            .chain(bundles.chain(feeds.by_source.matching(&glob)).map(inlet))
            .chain(self.inlets.iter().take_while(|_| has_untried))
            .find(|inlet| inlet.path != path && inlet.kustomization != path)?;
        let reason = format!(
            "{} may build on a copy of this text, which kubelift does not follow; change both together.",
            self.folders.display(&fed.kustomization)
        );
        Some(Reason::new(Applicability::Unsafe, reason))
    }

    fn find_feeds(&self) -> Feeds {
        let (mut by_stem, mut bundles) = (HashMap::<String, Vec<usize>>::new(), HashMap::new());
        for (number, inlet) in self.inlets.iter().enumerate() {
            if inlet.intake == Intake::Bundle {
                bundles.insert(inlet.path.clone(), number);
            } else {
                by_stem.entry_ref(stem_of(&inlet.path)).or_default().push(number);
            }
        }
        let mut by_source = Vec::new();
        for (script, transfer) in self.transfers() {
            let folder = self.all()[*script].folder();
            for (source, number) in self.fed_by(transfer, folder, &by_stem) {
                let sources = places(&source.below(), folder, self.folders);
                by_source.extend(sources.into_iter().map(|source| (source, number)));
            }
        }
        Feeds {
            by_stem,
            bundles,
            by_source: Globs::from_iter(by_source),
        }
    }

    /// The inlets that a transfer of a script in `folder` writes, each with what goes there.
    fn fed_by(&self, transfer: &Transfer, folder: &Path, by_stem: &HashMap<String, Vec<usize>>) -> Vec<(Glob, usize)> {
        let Transfer { source, target } = transfer;
        let names_files = source.names_folder() || !source.name().contains('*') || !source.is_adrift();
        if !names_files || !source.says_something() || !target.says_something() {
            return Vec::new();
        }
        let is_file = target.name().contains('.');
        let target = if is_file {
            target.clone()
        } else {
            target.join(source.name())
        };
        let stem = target.name().split('.').next().unwrap_or_default();
        let numbers = match by_stem.get(stem) {
            Some(numbers) => numbers.clone(),
            None if stem.contains('*') && target.names_folder() => by_stem.values().flatten().copied().collect(),
            None => return Vec::new(),
        };
        let targets = places(&target, folder, self.folders);
        let mut fed = Vec::new();
        for number in numbers {
            let inlet = &self.inlets[number];
            // A path with an unknown start more likely leads out of the repository than over one of its files.
            let may_be_meant = inlet.intake == Intake::MissingFile || !target.is_adrift();
            if may_be_meant && targets.iter().any(|target| target.overlaps(&glob_of(&inlet.path))) {
                // Of a set of files, each keeps its name.
                let is_set = !is_file && source.name().contains('*');
                let own = if is_set {
                    source.folder().join(name_of(&inlet.path))
                } else {
                    source.clone()
                };
                fed.push((own, number));
            }
        }
        fed.sort();
        fed
    }
}
