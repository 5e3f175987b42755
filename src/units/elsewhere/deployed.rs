//! The files that a script applies or renders: one by one, as a folder, as a chart or as a kustomize tree.

use std::path::Path;

use hashbrown::HashSet;

use super::file::OtherFile;
use super::index::OtherFiles;
use super::reach::{Deployed, Deployments, Kustomization, Links};
use super::sets::{glob_of, in_mounted_checkout};
use crate::syntax::paths::normalized;
use crate::syntax::shell::Glob;
use crate::units::readers::may_deploy;

/// No more kustomizations are followed from one path.
const MAX_LAYERS: usize = 256;

impl OtherFiles<'_> {
    pub(super) fn deployments(&self) -> &Deployments {
        self.deployments.get_or_init(|| {
            let mut all = Vec::new();
            let files = self.all().iter().enumerate();
            for (script, file) in files.filter(|(_, file)| may_deploy(file.text()) && file.may_run_commands()) {
                for (deployment, paths) in file.readers().deployments() {
                    all.extend(paths.iter().map(|path| Deployed {
                        script,
                        destination: deployment.destination.clone(),
                        takes_all: deployment.takes_all(),
                        is_plain: deployment.is_plain,
                        is_built_by_kubectl: deployment.is_built_by_kubectl,
                        files: self.deployed_files(path, file),
                    }));
                }
            }
            let numbered = all.iter().enumerate();
            let numbers = numbered.flat_map(|(number, one)| one.files.iter().map(move |glob| (glob.clone(), number)));
            Deployments {
                numbers: numbers.collect(),
                all,
            }
        })
    }

    /// The files at or below a path that `script` names, and those that the kustomizations there build on.
    pub(super) fn deployed_files(&self, path: &Glob, script: &OtherFile) -> Vec<Glob> {
        let Some(whole) = self.located(path, script.folder()) else {
            return Vec::new();
        };
        self.files_below(&whole)
    }

    /// Likewise, for a path as seen from the root.
    pub(super) fn files_below(&self, whole: &Glob) -> Vec<Glob> {
        let mut files = vec![whole.below()];
        let mut waiting = Vec::from_iter(self.kustomizations_at(whole));
        let mut seen = HashSet::new();
        while let Some(kustomization) = waiting.pop().filter(|_| seen.len() < MAX_LAYERS) {
            if seen.insert(&kustomization.path) {
                let Links { outside, layers } = kustomization.links.get_or_init(|| self.links_of(&kustomization.path));
                files.extend(outside.iter().cloned());
                waiting.extend(layers.iter().filter_map(|folder| self.kustomizations.get(folder)));
            }
        }
        files.sort();
        files.dedup();
        files
    }

    fn links_of(&self, kustomization: &Path) -> Links {
        let mut links = Links::default();
        let text = (self.read)(kustomization).unwrap_or_default();
        let items = text.lines().filter_map(|line| line.split('#').next());
        let words = items.flat_map(|line| line.split([' ', '"', '\'', '[', ']', ',']));
        for written in words.filter(|word| !matches!(*word, "" | "-") && !word.ends_with(':')) {
            let target = normalized(&kustomization.with_file_name(written));
            if written.starts_with("..") {
                links.outside.push(glob_of(&target).below());
            }
            if self.kustomizations.contains_key(&target) {
                links.layers.push(target);
            }
        }
        links
    }

    /// A path as seen from the root. `None` if it does not say where in the repository it leads.
    fn located(&self, path: &Glob, folder: &Path) -> Option<Glob> {
        let way = if path.has_wildcard() {
            path.folder()
        } else {
            path.clone()
        }
        .text();
        if path.is_adrift() {
            return path.spelled_parts().next().map(|_| path.clone());
        }
        if path.is_absolute() {
            return in_mounted_checkout(&path.below(), folder, self.folders);
        }
        if way.is_empty() && path.has_wildcard() {
            return None;
        }
        // The folder that a script runs in is only known if it is a chart or a kustomize tree.
        let is_base = |base: &&Path| match way.as_str() {
            "" => self.kustomizations.contains_key(*base) || self.folders.exists(&base.join("Chart.yaml")),
            way => self.folders.exists(&base.join(way)),
        };
        let mut bases = folder.ancestors().filter(|base| base.parent().is_some());
        Some(glob_of(bases.find(is_base)?).join(&path.text()))
    }

    fn kustomizations_at(&self, folders: &Glob) -> Vec<&Kustomization> {
        if !folders.has_wildcard() {
            return Vec::from_iter(self.kustomizations.get(Path::new(&folders.text())));
        }
        let name = folders.spelled_parts().next_back().unwrap_or_default();
        let near = self
            .kustomizations
            .iter()
            .filter(|(folder, _)| folder.iter().any(|part| part == name));
        let matching = near.filter(|(folder, _)| folders.overlaps(&glob_of(folder)));
        matching.map(|(_, file)| file).collect()
    }
}
