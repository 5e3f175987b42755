//! The paths that stand for the files of each target, in a run that has several.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use hashbrown::HashMap;

use super::discover::Scan;
use super::workspace::Workspace;
use crate::catalog::Version;

/// For each target, the fewest files and folders that hold its files and none of another's. Empty if there is only
/// one target.
pub type Scopes = BTreeMap<Version, BTreeSet<String>>;

pub fn by_target(workspace: &Workspace, scan: &Scan) -> Scopes {
    let mut scopes = Scopes::new();
    let targets: BTreeSet<Version> = scan.wanted_settings().map(|settings| settings.target).collect();
    if targets.len() < 2 {
        return scopes;
    }
    let wanted = || scan.sources.iter().filter(|source| source.is_wanted);
    let is_given = |path: &&Path| workspace.is_given(path);
    let mut targets_below: HashMap<&Path, BTreeSet<Version>> = HashMap::new();
    for source in wanted() {
        for path in source.path.ancestors().take_while(is_given) {
            targets_below
                .entry(path)
                .or_default()
                .insert(source.profile.settings.target);
        }
    }
    for source in wanted() {
        let has_one_target = |path: &&Path| targets_below.get(path).is_some_and(|targets| targets.len() == 1);
        let widest = source.path.ancestors().take_while(has_one_target).last();
        let mut name = workspace.display(widest.unwrap_or(&source.path));
        // The current folder has no name, and a name with a dash would be taken for a flag.
        if name.is_empty() || name.starts_with('-') {
            name.insert_str(0, "./");
        }
        scopes.entry(source.profile.settings.target).or_default().insert(name);
    }
    scopes
}
