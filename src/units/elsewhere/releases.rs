//! The release of Kubernetes that other files name for a file: what it sources, and what installs or runs it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hashbrown::{HashMap, HashSet};

use super::components::Setting;
use super::file::OtherFile;
use super::globs::{Globs, MAX_TRIED};
use super::index::OtherFiles;
use super::pins::oldest;
use super::{paths, sets};
use crate::rules::{Limit, NamedRelease};
use crate::syntax::paths::normalized;
use crate::units::chart::CHART_FILE;
use crate::units::draft::{Draft, Fault};
use crate::units::kustomize::is_data_file;
use crate::units::readers::{Readers, file_name, paths_in};
use crate::units::source::Source;

/// No more files are followed from one.
const MAX_FILES: usize = 64;

/// They make a cluster from YAML.
const INSTALLERS: [&str; 7] = [
    "ansible",
    "kubeadm",
    "kind create",
    "k3d cluster",
    "eksctl",
    "kops ",
    "rke up",
];

/// A file whose variables or whose text another one has.
struct Library {
    path: PathBuf,
    text: String,
}

fn lists_repositories(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ["repo", "list", "sources"].iter().any(|own| ending == *own))
}

/// The lines of an installer's configuration that say which release its cluster gets.
fn release_lines(text: &str) -> String {
    let of_eksctl = |line: &str| Some(format!("eks {}", line.strip_prefix("  version:")?));
    let is_of_eksctl = text.contains("apiVersion: eksctl.io/");
    let names_release = |line: &&str| {
        line.trim_start().starts_with("kubernetesVersion:")
            || line.starts_with("kubernetes_version:")
            || line.contains("kindest/node")
            || line.contains("rancher/k3s")
    };
    let lines = text.lines().filter(names_release).map(str::to_owned);
    let lines = lines.chain(text.lines().filter_map(of_eksctl).take(usize::from(is_of_eksctl)));
    lines.collect::<Vec<_>>().join("\n")
}

/// Spares most files the parse.
fn may_source(text: &str) -> bool {
    let has_dot = |(at, _)| !text[..at].ends_with(|c: char| c.is_alphanumeric() || ")./`".contains(c));
    text.contains("source ") || text.contains("include ") || text.match_indices(". ").any(has_dot)
}

/// A script that comes with a chart and starts a cluster of its own says nothing of where the chart is deployed.
fn only_tries_chart(script: &OtherFile, sources: &[Source]) -> bool {
    const STARTERS: [&str; 3] = ["minikube start", "kind create cluster", "k3d cluster create"];
    let mut charts = sources.iter().filter(|source| source.name() == CHART_FILE);
    STARTERS.iter().any(|starter| script.text().contains(starter))
        && charts.any(|chart| {
            chart
                .path
                .parent()
                .is_some_and(|folder| script.path.starts_with(folder))
        })
}

impl OtherFiles<'_> {
    /// The oldest.
    pub fn release_for(&self, source: &Source) -> Option<NamedRelease> {
        self.release_among(source, self.users_of(&source.path))
    }

    /// Finds fault with the fixes that do not suit the release which their file is installed on, or their component's image.
    pub(super) fn judge_releases(&self, draft: &mut Draft, sources: &[Source], is_plain: bool) {
        let (mut releases, mut images) = (HashMap::new(), HashMap::new());
        for diagnostic in &draft.diagnostics {
            let Some(first) = diagnostic.proposal.holds_from else {
                continue;
            };
            let id = diagnostic.id();
            let file = id.position.file.0;
            let source = &sources[file];
            // A plain file's rules know its release themselves.
            let may_be_deployed = !is_plain && !self.are_none();
            // Every chart has files of the same names, so a name alone does not count.
            let deployers = || {
                self.deployers_of(&source.path)
                    .filter(|script| !only_tries_chart(script, sources))
            };
            let find = || may_be_deployed.then(|| self.release_among(source, deployers().collect()))?;
            let of_cluster = releases.entry(file).or_insert_with(find).as_ref();
            let names_image = diagnostic.proposal.reasons.contains(&Limit::OwnImage.reason());
            let setting = Setting::of(&diagnostic.finding).filter(|_| !names_image);
            let of_image = setting.and_then(|setting| {
                let find = || {
                    let of_image = self.release_of_component(source, setting);
                    oldest(of_image.iter().chain(self.release_of_jobs(source))).cloned()
                };
                images.entry((file, setting)).or_insert_with(find).as_ref()
            });
            let is_for_nodes = setting.is_some() || diagnostic.finding.rule.contains("kubeadm");
            let by_default = is_for_nodes.then(|| self.default_release(&source.path)).flatten();
            let older = of_cluster
                .into_iter()
                .chain(of_image)
                .chain(by_default)
                .find(|release| release.version < first);
            let reason = older.and_then(|release| release.reason(Some(release.version)));
            draft.faults.extend(reason.map(|reason| Fault::of_fix(id, reason)));
        }
    }

    /// `users` are those of the source itself. Theirs are looked for.
    fn release_among(&self, source: &Source, users: Vec<&OtherFile>) -> Option<NamedRelease> {
        let own = self
            .file_at(&source.path)
            .filter(|own| own.is_script() || own.is_of_ansible());
        let mut named = Vec::from_iter(own.into_iter().flat_map(|own| self.releases_around(own)));
        named.extend(self.release_of_role(&source.path));
        let mut family = vec![source.path.as_path()];
        let mut next = 0;
        let mut users = Some(users);
        while let Some(&path) = family.get(next) {
            let users = users.take().unwrap_or_else(|| self.users_of(path));
            if family.len() > MAX_FILES || users.len() > MAX_TRIED || self.has_too_many_users(path) {
                named.extend(self.oldest_release());
                break;
            }
            for user in users {
                if !family.contains(&user.path.as_path()) {
                    named.extend(self.releases_around(user));
                    // A pipeline that runs a script says little of the cluster which that script is for.
                    family.extend((user.is_script() || user.is_of_ansible()).then_some(user.path.as_path()));
                }
            }
            next += 1;
        }
        // What the file names itself is found where it stands.
        let own_name = self.folders.display(&source.path);
        named.retain(|release| release.file.as_deref() != Some(&own_name));
        oldest(named).cloned()
    }

    /// What a Makefile or a pipeline runs beside a script. That need not be for one cluster, so it only counts for the
    /// settings of components.
    fn release_of_jobs(&self, source: &Source) -> Option<&NamedRelease> {
        self.script_at(&source.path)?;
        let own_name = self.folders.display(&source.path);
        let callers = self
            .users_of(&source.path)
            .into_iter()
            .filter(|user| !user.is_one_job());
        let named = callers.filter_map(|caller| self.release_of_parts(caller));
        oldest(named.filter(|release| release.file.as_deref() != Some(&own_name)))
    }

    /// Whether some of those that copy or apply a file would go untried.
    fn has_too_many_users(&self, path: &Path) -> bool {
        let glob = sets::glob_of(path);
        self.installed().are_too_many(&glob) || self.deployments().numbers.are_too_many(&glob)
    }

    /// It stands in for the releases of files that are too many to be followed.
    fn oldest_release(&self) -> Option<&NamedRelease> {
        let find = || {
            let files = self.all().iter().filter(|file| file.may_run_commands());
            oldest(files.filter_map(|file| self.release_of(file))).cloned()
        };
        self.oldest_release.get_or_init(find).as_ref()
    }

    /// Those that hold where a file runs: its own, that of what else it runs, and those of Ansible.
    fn releases_around<'f>(&'f self, file: &'f OtherFile) -> impl Iterator<Item = &'f NamedRelease> {
        let of_ansible = file.is_of_ansible().then(|| self.release_of_play(file)).flatten();
        [
            self.release_of(file),
            file.is_one_job().then(|| self.release_of_parts(file)).flatten(),
            of_ansible,
        ]
        .into_iter()
        .flatten()
    }

    pub(super) fn release_of_parts<'f>(&self, file: &'f OtherFile) -> Option<&'f NamedRelease> {
        let find = || {
            let mut named = Vec::new();
            let mut waiting = vec![file];
            let mut seen: HashSet<_> = HashSet::from([&file.path]);
            while let Some(whole) = waiting.pop() {
                if seen.len() > MAX_TRIED {
                    return self.oldest_release().cloned();
                }
                for path in self.parts_of(whole).iter().filter(|path| seen.insert(*path)) {
                    match self.file_at(path).filter(|part| part.sees_files()) {
                        Some(part) => {
                            named.extend(self.release_of(part).cloned());
                            waiting.extend(part.is_one_job().then_some(part));
                        }
                        None => named.extend(self.release_of_settings(path)),
                    }
                }
            }
            oldest(&named).cloned()
        };
        file.release_of_parts.get_or_init(find).as_ref()
    }

    /// The scripts that a file names, its lists of package repositories, and the YAML that it may give to an installer.
    pub(super) fn parts_of<'f>(&self, file: &'f OtherFile) -> &'f [PathBuf] {
        file.parts.get_or_init(|| {
            let text = file.text();
            let takes_yaml = file.is_of_ansible() || INSTALLERS.iter().any(|name| text.contains(name));
            let written = BTreeSet::from_iter(file.paths());
            let may_be_part = |written: &&str| {
                takes_yaml && is_data_file(written)
                    || lists_repositories(Path::new(written))
                    || !self.scripts_named(&file_name(written), 1).is_empty()
            };
            let written = written.into_iter().filter(may_be_part);
            Vec::from_iter(written.filter_map(|written| paths::likeliest(written, file.folder(), self.folders)))
        })
    }

    /// That of an installer's configuration, or of a list of package repositories.
    pub(super) fn release_of_settings(&self, path: &Path) -> Option<NamedRelease> {
        let text = (self.read)(path)?;
        let lines = if lists_repositories(path) {
            text
        } else {
            release_lines(&text)
        };
        Some(NamedRelease::of(&lines)?.in_file(&self.folders.display(path)))
    }

    pub(super) fn users_of(&self, path: &Path) -> Vec<&OtherFile> {
        let mut users = Vec::new();
        for path in paths::spellings(path) {
            let name = file_name(&path.to_string_lossy());
            let naming = self.naming_path(&name, &path, MAX_TRIED + 1).into_iter();
            users.extend(naming.filter(|user| !user.is_patch()));
        }
        let glob = sets::glob_of(path);
        users.extend(self.installed().matching(&glob).map(|number| &self.all()[*number]));
        users.extend(self.deployers_of(path));
        users
    }

    fn deployers_of(&self, path: &Path) -> impl Iterator<Item = &OtherFile> {
        let path = sets::glob_of(path);
        let numbers = Vec::from_iter(self.deployments().of_path(&path).map(|one| one.script));
        numbers.into_iter().map(|number| &self.all()[number])
    }

    fn installed(&self) -> &Globs<usize> {
        const COPIERS: [&str; 6] = ["cp ", "install ", "rsync ", "COPY ", "ADD ", "src:"];
        self.installed.get_or_init(|| {
            let mut installed = Vec::new();
            for (number, file) in self.all().iter().enumerate() {
                let may_copy = file.sees_files() && COPIERS.iter().any(|copier| file.text().contains(copier));
                if may_copy && self.release_of(file).is_some() {
                    installed.extend(
                        sets::copied_by(file, self.folders)
                            .into_iter()
                            .map(|copied| (copied, number)),
                    );
                }
            }
            installed.into_iter().collect()
        })
    }

    pub(super) fn release_of<'f>(&self, file: &'f OtherFile) -> Option<&'f NamedRelease> {
        let find = || {
            let mut libraries = self.libraries_of(file);
            // One file may hold a number, and another say what it is the version of.
            let texts = libraries.iter().map(|library| library.text.as_str());
            let whole = texts.chain([file.text()]).collect::<Vec<_>>().join("\n");
            let whole = NamedRelease::with_printed_files(&whole, &mut |written| {
                let path = paths::likeliest(paths_in(written).last().unwrap_or(written), file.folder(), self.folders)?;
                let text = (self.read)(&path)?;
                libraries.push(Library {
                    path,
                    text: text.clone(),
                });
                Some(text)
            });
            let release = NamedRelease::of(&whole)?;
            let number = release.version.to_string();
            let holder = libraries.iter().find(|library| library.text.contains(&number));
            Some(release.in_file(&self.folders.display(holder.map_or(&file.path, |library| &library.path))))
        };
        file.release.get_or_init(find).as_ref()
    }

    /// What a file sources, also by way of others, and the variables of the Ansible role that it is a task of.
    fn libraries_of(&self, file: &OtherFile) -> Vec<Library> {
        let mut waiting = self.sourced_by(&file.path, file.text());
        if file.folder().ends_with("tasks") {
            let of_role = [
                "../defaults/main.yml",
                "../defaults/main.yaml",
                "../vars/main.yml",
                "../vars/main.yaml",
            ];
            waiting.extend(of_role.map(|path| normalized(&file.folder().join(path))));
        }
        let mut libraries: Vec<Library> = Vec::new();
        while let Some(path) = waiting.pop().filter(|_| libraries.len() < MAX_FILES) {
            if path == file.path || libraries.iter().any(|known| known.path == path) {
                continue;
            }
            let Some(text) = self.text_at(&path) else { continue };
            waiting.extend(self.sourced_by(&path, &text));
            libraries.push(Library { path, text });
        }
        libraries
    }

    /// A script that this run may have rewritten is taken as it was.
    fn text_at(&self, path: &Path) -> Option<String> {
        let known = self.script_at(path).map(|script| script.text().to_owned());
        known.or_else(|| (self.read)(path))
    }

    fn sourced_by(&self, path: &Path, text: &str) -> Vec<PathBuf> {
        if !may_source(text) {
            return Vec::new();
        }
        let mut own = Readers::default();
        let readers = match self.script_at(path) {
            Some(known) => known.readers(),
            None => {
                own.add_script(text);
                &own
            }
        };
        let names = readers.sourced_files();
        let folder = path.parent().unwrap_or(path);
        let written = paths_in(text).filter(|written| names.contains(&file_name(written).as_str()));
        // A name with no dot and no slash does not look like a path.
        let written = written.chain(names.iter().copied().filter(|name| !name.contains(['.', '/', '$'])));
        let mut found = Vec::new();
        for written in written.take(if names.is_empty() { 0 } else { MAX_FILES }) {
            match paths::likeliest(written, folder, self.folders) {
                Some(path) => found.push(path),
                None => {
                    let namesakes = self.scripts_named(&file_name(written), MAX_FILES);
                    found.extend(namesakes.into_iter().map(|script| script.path.clone()));
                }
            }
        }
        found
    }
}
