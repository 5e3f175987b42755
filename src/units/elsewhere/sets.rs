//! The files that a glob, a computed path or `find` in another file may stand for.

use std::path::Path;
use std::sync::OnceLock;

use hashbrown::HashMap;

use super::file::OtherFile;
use super::globs::{Globs, MAX_TRIED};
use super::index::OtherFiles;
use super::paths;
use super::reach::{FileSet, SetAbroad, Sets};
use crate::rules::is_static_pod_path;
use crate::syntax::shell::{ANY_DEPTH, Glob};
use crate::units::kustomize::Folders;
use crate::units::readers::{TEMPORARY, Transfer, may_deploy, may_filter};

/// The scripts in a folder with such a name mostly work on the folder above.
const TOOL_FOLDERS: [&str; 12] = [
    "hack",
    "scripts",
    "script",
    "bin",
    "tools",
    "ci",
    "build",
    "utils",
    ".ci",
    ".circleci",
    ".github",
    "workflows",
];

/// Files are followed back through no more places than these.
const MAX_STOPS: usize = 16;

enum Place {
    Repository(Vec<Glob>),
    /// In a folder that only exists once something is built or installed.
    Abroad(Glob),
}

impl OtherFiles<'_> {
    fn sets(&self) -> &Sets {
        self.sets.get_or_init(|| {
            let (mut at_home, mut abroad) = (Vec::new(), Vec::new());
            for (reader, file) in self.all().iter().enumerate().filter(|(_, file)| may_read_sets(file)) {
                for (set, place) in self.sets_of(reader, file) {
                    match place {
                        Place::Repository(globs) => at_home.extend(globs.into_iter().map(|glob| (glob, set.clone()))),
                        Place::Abroad(glob) => {
                            let arrivals = OnceLock::new();
                            abroad.push(SetAbroad { set, glob, arrivals });
                        }
                    }
                }
            }
            Sets {
                at_home: at_home.into_iter().collect(),
                abroad,
                transfers: OnceLock::new(),
            }
        })
    }

    fn sets_of(&self, reader: usize, file: &OtherFile) -> Vec<(FileSet, Place)> {
        let readers = file.readers();
        let set = |name: &str, is_sure| FileSet {
            reader,
            name: name.to_owned(),
            is_sure,
        };
        let is_wary = readers.has_terms() || readers.tests_version;
        let is_used = |name: &str| readers.hands_over(name) || is_wary && name.contains("*.");
        let mut sets = Vec::new();
        let mut found: HashMap<&str, Vec<String>> = HashMap::new();
        let all = readers
            .sets(|name| readers.looks_into(name) || is_used(name))
            .into_iter();
        let mut all =
            Vec::from_iter(all.map(|(name, glob)| (name, place_of(&glob, file.folder(), self.folders), glob)));
        all.sort_by_key(|(_, place, _)| matches!(place, Place::Abroad(_)));
        for (name, place, glob) in all {
            let is_at_home = matches!(place, Place::Repository(_));
            let found = found.entry(name).or_default();
            // A path that leads somewhere by itself is not also meant from a folder where it leads nowhere.
            if !is_at_home && !glob.is_absolute() && found.iter().any(|end| glob.text().ends_with(end)) {
                continue;
            }
            if is_at_home && !glob.folder().text().is_empty() {
                found.push(format!("/{}", glob.text()));
            }
            // An image, an address or a setting.
            if !is_at_home && glob.text().contains([':', '=']) {
                continue;
            }
            let is_sure = is_at_home && !glob.is_adrift() && glob.name() != "**";
            if is_sure || readers.looks_into(name) {
                sets.push((set(name, is_sure), place));
            }
        }
        for (deployment, paths) in readers.deployments() {
            if let Some(output) = deployment.output.as_ref().filter(|output| readers.looks_into(output)) {
                let files = paths.iter().flat_map(|path| self.deployed_files(path, file));
                sets.push((set(output, false), Place::Repository(files.collect())));
            }
        }
        sets
    }

    /// Those that may hold a file of the repository. `None` if there are too many to try.
    pub(super) fn sets_holding(&self, path: &Path, text: &str) -> Option<Vec<&FileSet>> {
        let sets = self.sets();
        let path = glob_of(path);
        if sets.at_home.are_too_many(&path) || sets.abroad.len() > MAX_TRIED {
            return None;
        }
        let holds = |SetAbroad { set, glob, arrivals }: &&SetAbroad| {
            let arrives = || {
                let arrivals = arrivals.get_or_init(|| self.arrivals(glob));
                arrivals.are_too_many(&path) || arrivals.matching(&path).next().is_some()
            };
            glob.may_share_name(&path) && (may_be_at(glob, &path, text, self.all()[set.reader].folder()) || arrives())
        };
        let abroad = sets.abroad.iter().filter(holds).map(|one| &one.set);
        Some(sets.at_home.matching(&path).chain(abroad).collect())
    }

    /// Likewise, for a file which a script writes to one of these places.
    pub(super) fn sets_holding_written(&self, places: &[Glob]) -> Vec<&FileSet> {
        let holds = |one: &&SetAbroad| places.iter().any(|place| one.glob.overlaps(place));
        self.sets().abroad.iter().filter(holds).map(|one| &one.set).collect()
    }

    /// Each with the number of its file.
    pub(super) fn transfers(&self) -> &[(usize, Transfer)] {
        self.sets().transfers.get_or_init(|| {
            let of_file = |(number, file): (usize, &OtherFile)| {
                let transfers = file.readers().transfers().into_iter();
                transfers.map(move |transfer| (number, transfer))
            };
            let files = self.all().iter().enumerate();
            files
                .filter(|(_, file)| file.may_run_commands())
                .flat_map(of_file)
                .collect()
        })
    }

    fn arrivals(&self, abroad: &Glob) -> Globs<()> {
        let sources = carried_to(abroad, self.transfers(), self.all(), self.folders);
        sources.into_iter().map(|source| (source, ())).collect()
    }
}

/// The files and folders of the repository that a file copies, other than the whole of its own folder.
pub(super) fn copied_by(file: &OtherFile, folders: &dyn Folders) -> Vec<Glob> {
    let mut copied = Vec::new();
    for Transfer { source, .. } in file.readers().transfers() {
        match place_of(&source.below(), file.folder(), folders) {
            _ if !source.says_something() => {}
            Place::Repository(globs) => copied.extend(globs),
            Place::Abroad(glob) => copied.extend(in_mounted_checkout(&glob, file.folder(), folders)),
        }
    }
    copied
}

/// The repository's files that a path from the root stands for, if its first folders are a checkout.
pub(super) fn in_mounted_checkout(abroad: &Glob, folder: &Path, folders: &dyn Folders) -> Option<Glob> {
    let (whole, way) = (abroad.text(), abroad.folder().text());
    let found = paths::in_checkout(&way, folder, folders)?;
    Some(glob_of(&found).join(whole.strip_prefix(&way)?))
}

/// Spares most files the parse.
fn may_read_sets(file: &OtherFile) -> bool {
    let text = file.text();
    let has = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    let lists = || has(&["/*", "*.", "-*", "find ", "xargs"]);
    let computes = || text.contains(['$', '{', '*']) || has(&["grep -"]) || may_deploy(text);
    let renders = || has(&["kustomize", "KUSTOMIZE", "template", "--dry-run", "--post-renderer"]) && may_deploy(text);
    file.may_run_commands() && (lists() || renders() || computes() && may_filter(text))
}

pub(super) fn glob_of(path: &Path) -> Glob {
    Glob::new(&path.to_string_lossy().replace('\\', "/"))
}

/// Where a path leads that a file in `folder` names.
fn place_of(glob: &Glob, folder: &Path, folders: &dyn Folders) -> Place {
    if glob.is_adrift() && glob.names_folder() {
        return Place::Repository(vec![glob.clone()]);
    }
    if glob.is_absolute() {
        return Place::Abroad(glob.clone());
    }
    let way = glob.folder().text();
    // One that says nothing of its folder is taken to lie where the script works.
    if way.is_empty() {
        return Place::Repository(where_it_works(glob, folder));
    }
    // A script runs in its own folder or in one above.
    let mut bases = folder.ancestors().filter(|base| base.parent().is_some());
    match bases.find(|base| folders.exists(&base.join(&way))) {
        Some(base) => Place::Repository(vec![glob_of(base).join(&glob.text())]),
        None => Place::Abroad(glob.anywhere()),
    }
}

/// Likewise, whether that is in the repository or not.
pub(super) fn places(glob: &Glob, folder: &Path, folders: &dyn Folders) -> Vec<Glob> {
    match place_of(glob, folder, folders) {
        Place::Repository(globs) => globs,
        Place::Abroad(glob) => vec![glob],
    }
}

fn where_it_works(glob: &Glob, folder: &Path) -> Vec<Glob> {
    let is_of_tools = |base: &&Path| TOOL_FOLDERS.iter().any(|name| base.ends_with(name));
    let above = folder.ancestors().take_while(is_of_tools).filter_map(Path::parent);
    above
        .chain([folder])
        .map(|base| glob_of(base).join(&glob.text()))
        .collect()
}

/// The repository's files that lie in a folder of the same name as those abroad.
fn namesakes(abroad: &Glob) -> Option<Glob> {
    if abroad.is_absolute() {
        abroad.by_folder_name()
    } else {
        Some(abroad.clone())
    }
}

/// Whether a file may get abroad though nothing in the repository takes it there: by hand, or with a checkout.
fn may_be_at(glob: &Glob, path: &Glob, text: &str, reader_folder: &Path) -> bool {
    let written = glob.text();
    if is_static_pod_path(&written) && written.starts_with("/etc/") {
        return text.contains("Pod");
    }
    let may_be_checkout = glob.is_absolute() && !written.starts_with("/etc/") && !written.starts_with(TEMPORARY);
    let is_beside = |above: &Path| glob_of(above).join("*").overlaps(path);
    namesakes(glob).is_some_and(|glob| glob.overlaps(path))
        || may_be_checkout && reader_folder.ancestors().any(is_beside)
}

/// The repository's files that may be put where `glob` looks, also by way of other places.
fn carried_to(glob: &Glob, transfers: &[(usize, Transfer)], files: &[OtherFile], folders: &dyn Folders) -> Vec<Glob> {
    let mut sources = Vec::new();
    let mut stops = vec![glob.clone()];
    let mut next = 0;
    while let Some(stop) = stops.get(next).cloned() {
        for (number, transfer) in transfers.iter().filter(|(_, transfer)| may_lead_to(transfer, &stop)) {
            let file = &files[*number];
            match place_of(&transfer.source.below(), file.folder(), folders) {
                Place::Repository(globs) => sources.extend(globs),
                Place::Abroad(earlier) if stops.contains(&earlier) => {}
                Place::Abroad(earlier) if !transfer.target.says_something() => sources.extend(namesakes(&earlier)),
                Place::Abroad(earlier) if stops.len() < MAX_STOPS => {
                    sources.extend(namesakes(&earlier));
                    stops.push(earlier);
                }
                Place::Abroad(_) => sources.extend(where_it_works(&Glob::new(ANY_DEPTH), file.folder())),
            }
        }
        next += 1;
    }
    sources.sort();
    sources.dedup();
    sources
}

fn may_lead_to(Transfer { source, target }: &Transfer, place: &Glob) -> bool {
    if !source.says_something() && place.name() == ANY_DEPTH {
        // Nothing is known of the file at either end.
        false
    } else if !target.says_something() {
        // A target that is not known may be that place, but then the source must say which files are meant.
        target.has_wildcard() && source.says_something()
    } else if target.is_absolute() && place.is_absolute() {
        target.below().overlaps(place)
    } else {
        // It is a folder on the way there, or a file in one.
        target.ends_in_part_of(place) || target.name().contains('.') && target.join("..").ends_in_part_of(place)
    }
}
