//! Finds the files of a run, reads them in parallel, and keeps the text of those that a rule could match.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use ignore::{WalkBuilder, WalkState};

use super::{Content, Source, archive, encoding, read_file, resolved};
use crate::catalog::{Catalog, KUBERNETES};
use crate::engine::Profile;
use crate::engine::prefilter::versions_in;
use crate::kustomize;

const PACKAGED: &str = "It is in a packaged chart, which kubelift never rewrites: unpack it, update the dependency, or use kubelift as Helm's post-renderer.";
const OUTSIDE: &str =
    "The fix would change a file outside the repository or, where there is none, outside the paths given.";
const EXCLUDED: &str = "The fix would change a file that the configuration excludes.";

/// Says which settings hold for a file.
pub trait Profiles: Sync {
    /// The file's profile, and whether the configuration excludes it.
    fn profile(&self, path: &Path) -> (Arc<Profile>, bool);
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub(super) fn is_archive(path: &Path) -> bool {
    file_name(path).ends_with(".tgz")
}

/// Whether a walk takes a file of this name.
pub(super) fn is_taken(path: &Path) -> bool {
    const ENDINGS: [&str; 22] = [
        "yaml",
        "yml",
        "json",
        "kyaml",
        "tpl",
        "tmpl",
        "gotmpl",
        "tftpl",
        "j2",
        "jinja",
        "jinja2",
        "conf",
        "kubeconfig",
        "service",
        "env",
        "sh",
        "bash",
        "bu",
        "rules",
        "tgz",
        "kuberc",
        "cfg",
    ];
    const NAMES: [&str; 9] = [
        "Kustomization",
        "kubeconfig",
        "kuberc",
        "kubelet",
        "kube-apiserver",
        "kube-controller-manager",
        "kube-scheduler",
        "kube-proxy",
        "user-data",
    ];
    let name = file_name(path);
    let stem = ["in", "template", "erb", "envsubst"]
        .iter()
        .find_map(|ending| name.strip_suffix(ending)?.strip_suffix('.'))
        .unwrap_or(name);
    // A file with a component's name is its environment file in these folders, and its binary elsewhere.
    let is_named = || {
        NAMES.contains(&name)
            && (NAMES[..3].contains(&name)
                || name == "user-data"
                || path
                    .parent()
                    .is_some_and(|folder| matches!(file_name(folder), "default" | "sysconfig")))
    };
    stem.rsplit_once('.').map_or_else(is_named, |(_, ending)| {
        ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending))
    })
}

/// Where a run looks, and where it may write.
pub struct Workspace<'w> {
    pub catalog: &'w Catalog,
    pub profiles: &'w dyn Profiles,
    /// How many files have been read so far, for a progress line.
    pub progress: &'w AtomicUsize,
    pub directory: PathBuf,
    /// The paths that the user gave, resolved.
    pub roots: Vec<PathBuf>,
    /// Where files may be changed: each path's repository, or the path itself.
    pub bounds: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Scan {
    pub sources: Vec<Source>,
    pub problems: Vec<String>,
}

fn repository(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

impl<'w> Workspace<'w> {
    /// Also returns what is wrong with any of the paths.
    pub fn new(
        catalog: &'w Catalog,
        profiles: &'w dyn Profiles,
        progress: &'w AtomicUsize,
        paths: &[PathBuf],
    ) -> (Self, Vec<String>) {
        let directory = resolved(Path::new(".")).unwrap_or_default();
        let (mut roots, mut bounds, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        for path in paths {
            // A pipe from `<(...)` has no path of its own to resolve to.
            match resolved(path).or_else(|error| path.metadata().map(|_| directory.join(path)).map_err(|_| error)) {
                Ok(root) => {
                    // A symlink belongs to the repository that holds it, wherever it leads.
                    let holder = path
                        .parent()
                        .filter(|_| path.is_symlink())
                        .and_then(|parent| resolved(&directory.join(parent)).ok());
                    bounds.push(
                        holder
                            .as_deref()
                            .and_then(repository)
                            .or(repository(&root))
                            .unwrap_or(&root)
                            .to_owned(),
                    );
                    roots.push(root);
                }
                Err(error) => problems.push(format!("cannot read {}: {error}", path.display())),
            }
        }
        roots.sort();
        roots.dedup();
        bounds.sort();
        bounds.dedup();
        (
            Self {
                catalog,
                profiles,
                progress,
                directory,
                roots,
                bounds,
            },
            problems,
        )
    }

    /// A path as the output shows it: from the current folder where that is near, with forward slashes.
    pub fn display(&self, path: &Path) -> String {
        let is_near = |base: &Path| self.bounds.iter().any(|bound| base.starts_with(bound));
        let base = self
            .directory
            .ancestors()
            .enumerate()
            .find(|(up, base)| path.starts_with(base) && (*up == 0 || is_near(base)));
        let shown = base
            .and_then(|(up, base)| Some(Path::new(&"../".repeat(up)).join(path.strip_prefix(base).ok()?)))
            .unwrap_or_else(|| path.to_owned());
        let shown = shown.to_string_lossy();
        if cfg!(windows) {
            shown.replace('\\', "/")
        } else {
            shown.into_owned()
        }
    }

    /// Reads the given paths and, if anything in them may need it, what lies around them.
    pub fn scan(&self) -> Scan {
        let mut scan = Scan::default();
        let (folders, files): (Vec<PathBuf>, Vec<PathBuf>) = self.roots.iter().cloned().partition(|root| root.is_dir());
        self.walk(&folders, true, &mut scan);
        for file in &files {
            match self.read(file, true, true, &mut Vec::new()) {
                Ok(sources) => scan.sources.extend(sources),
                Err(error) => scan
                    .problems
                    .push(format!("cannot read {}: {error}", self.display(file))),
            }
        }
        let is_chart_part = |source: &Source| {
            source
                .path
                .ancestors()
                .skip(1)
                .any(|folder| folder.join("Chart.yaml").exists())
        };
        let may_need_context = |source: &Source| {
            source.matches || !source.custom_versions.is_empty() || kustomize::is_kustomization(source.name())
        };
        let mut around: Vec<PathBuf> = self
            .roots
            .iter()
            .filter_map(|root| self.surroundings(root))
            .filter(|around| !folders.contains(around))
            .collect();
        around.sort();
        around.dedup();
        // A JSON patch has nothing in its text to say what it patches.
        let may_be_patch = |source: &Source| {
            source
                .content
                .as_ref()
                .is_some_and(|content| content.text.contains("op"))
        };
        if !around.is_empty()
            && scan
                .sources
                .iter()
                .any(|source| may_need_context(source) || may_be_patch(source) || is_chart_part(source))
        {
            self.walk(&around, false, &mut scan);
        }
        scan.sources
            .sort_unstable_by(|a, b| (a.path.as_os_str(), !a.is_wanted).cmp(&(b.path.as_os_str(), !b.is_wanted)));
        scan.sources.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        scan.problems.sort();
        scan
    }

    /// The folder that holds everything that could use a path: its repository, or else its chart or its bases' folder.
    fn surroundings(&self, root: &Path) -> Option<PathBuf> {
        let chart = || {
            root.ancestors()
                .filter(|folder| folder.join("Chart.yaml").exists())
                .last()
        };
        let has_kustomization = |folder: &Path| kustomize::NAMES.iter().any(|name| folder.join(name).exists());
        let overlays = || {
            root.ancestors()
                .take_while(|folder| folder.starts_with(&self.directory))
                .any(has_kustomization)
                .then_some(self.directory.as_path())
        };
        repository(root).or_else(chart).or_else(overlays).map(Path::to_owned)
    }

    fn walk(&self, folders: &[PathBuf], is_wanted: bool, scan: &mut Scan) {
        for folder in folders {
            let mut builder = WalkBuilder::new(folder);
            // Outside a repository `.gitignore` counts too; inside one, none from above it does.
            builder
                .hidden(false)
                .ignore(false)
                .git_global(false)
                .require_git(repository(folder).is_some())
                .filter_entry(|entry| entry.file_name() != ".git");
            let (sender, receiver) = mpsc::channel();
            builder.build_parallel().run(|| {
                let (sender, mut buffer) = (sender.clone(), Vec::new());
                Box::new(move |entry| {
                    let found = match entry {
                        Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) && is_taken(entry.path()) => {
                            self.read(entry.path(), is_wanted, false, &mut buffer)
                                .map_err(|error| format!("cannot read {}: {error}", self.display(entry.path())))
                        }
                        Ok(_) => return WalkState::Continue,
                        Err(error) => Err(format!("cannot read {error}")),
                    };
                    if sender.send(found).is_ok() {
                        WalkState::Continue
                    } else {
                        WalkState::Quit
                    }
                })
            });
            drop(sender);
            for found in receiver {
                match found {
                    Ok(sources) => scan.sources.extend(sources),
                    Err(problem) => scan.problems.extend(is_wanted.then_some(problem)),
                }
            }
        }
    }

    /// A file that is known of but has not been read.
    pub fn source(&self, path: PathBuf) -> Source {
        let (profile, is_excluded) = self.profiles.profile(&path);
        let is_inside = self.bounds.iter().any(|bound| path.starts_with(bound));
        let frozen = (!is_inside).then_some(OUTSIDE).or(is_excluded.then_some(EXCLUDED));
        Source {
            path,
            profile,
            content: None,
            is_wanted: false,
            matches: false,
            frozen,
            custom_versions: Vec::new(),
        }
    }

    fn read(&self, path: &Path, is_wanted: bool, is_named: bool, buffer: &mut Vec<u8>) -> io::Result<Vec<Source>> {
        let mut source = self.source(path.to_owned());
        source.is_wanted = is_wanted && source.frozen != Some(EXCLUDED);
        if !source.is_wanted
            && !["yaml", "yml", "json", "tgz"]
                .iter()
                .any(|ending| source.name().ends_with(ending))
        {
            return Ok(vec![source]);
        }
        match read_file(path, buffer) {
            Err(_) if !source.is_wanted => return Ok(Vec::new()),
            outcome => outcome?,
        }
        self.progress.fetch_add(1, Ordering::Relaxed);
        if !is_archive(path) {
            self.look_into(&mut source, buffer, is_named);
            return Ok(vec![source]);
        }
        let members = archive::unpack(path, buffer)
            .or_else(|error| if source.is_wanted { Err(error) } else { Ok(Vec::new()) })?;
        let members = members.into_iter().map(|(path, mut bytes)| {
            let mut member = Source {
                path,
                frozen: Some(PACKAGED),
                ..source.clone()
            };
            self.look_into(&mut member, &mut bytes, true);
            member
        });
        Ok(members.collect())
    }

    /// The versions that a text's objects name, but for Kubernetes' own. Definitions count as custom.
    pub fn custom_versions(&self, text: &str) -> Vec<Box<str>> {
        let is_built_in = |version: &str| {
            !version.starts_with("apiextensions.")
                && self
                    .catalog
                    .introduction(version, None)
                    .is_some_and(|pass| pass.product == KUBERNETES)
        };
        let is_an_objects = |at: usize| {
            text[..at]
                .trim_end_matches([' ', '"', '\'', ':'])
                .ends_with("apiVersion")
        };
        let custom = versions_in(text)
            .filter(|(at, version)| version.contains('.') && is_an_objects(*at) && !is_built_in(version));
        custom
            .map(|(_, version)| version)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(Box::from)
            .collect()
    }

    fn look_into(&self, source: &mut Source, bytes: &mut Vec<u8>, keep: bool) {
        let text = encoding::peek(bytes);
        source.matches = source.is_wanted && source.profile.prefilter.matches(&text);
        source.custom_versions = self.custom_versions(&text);
        if source.matches || keep || kustomize::is_kustomization(source.name()) {
            // A small file is copied so that the buffer can serve again; a large one is not held twice.
            source.content = Some(Content::decode(if bytes.len() > 1 << 20 {
                std::mem::take(bytes)
            } else {
                bytes.clone()
            }));
        }
    }
}
