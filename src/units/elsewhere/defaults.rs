//! The release that a project sets for all that lies in and below a folder, and hands on in ways that are not followed.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use hashbrown::HashMap;

use super::index::OtherFiles;
use super::pins::oldest;
use crate::rules::NamedRelease;

/// Whether a file is named as those are that hold a project's variables.
fn holds_defaults(name: &str) -> bool {
    const WORDS: [&str; 7] = [
        "vars",
        "variables",
        "version",
        "versions",
        "defaults",
        "env",
        "settings",
    ];
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    ["tf", "tfvars", "env", "envrc", "mk"].contains(&ending)
        || ["Makefile", "Vagrantfile"].contains(&name)
        || stem.split(['-', '_', '.']).any(|word| WORDS.contains(&word))
}

/// Puts the default of each of Terraform's variables on one line with its name.
fn with_defaults(text: &str) -> Cow<'_, str> {
    let mut joined = Cow::Borrowed(text);
    for block in text.split("variable \"").skip(1) {
        let name = block.split('"').next().unwrap_or_default();
        let mut lines = block.lines().take_while(|line| !line.starts_with('}'));
        if let Some(value) = lines.find_map(|line| line.split_once("default")?.1.trim_start().strip_prefix('=')) {
            joined.to_mut().extend(["\n", name, " =", value]);
        }
    }
    joined
}

impl OtherFiles<'_> {
    /// The oldest that such a file names, beside `path` or in a folder above it.
    pub(super) fn default_release(&self, path: &Path) -> Option<&NamedRelease> {
        let by_folder = self.default_releases.get_or_init(|| self.find_default_releases());
        let own_name = self.folders.display(path);
        let named = path.ancestors().filter_map(|folder| by_folder.get(folder));
        oldest(named.filter(|release| release.file.as_deref() != Some(&own_name)))
    }

    fn find_default_releases(&self) -> HashMap<PathBuf, NamedRelease> {
        let mut by_folder: HashMap<PathBuf, NamedRelease> = HashMap::new();
        for file in self.all().iter().filter(|file| file.sees_files()) {
            let name = file.path.file_name().unwrap_or_default().to_string_lossy();
            if holds_defaults(&name)
                && let Some(release) = NamedRelease::of(&with_defaults(file.text()))
                && by_folder
                    .get(file.folder())
                    .is_none_or(|known| release.version < known.version)
            {
                by_folder.insert(file.folder().to_owned(), release.in_file(&file.name));
            }
        }
        by_folder
    }
}
