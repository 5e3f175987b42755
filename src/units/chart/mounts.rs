//! Which parts of which files each chart sees among its values, as Helm merges them.

use hashbrown::HashSet;

use super::metadata::Import;
use crate::diagnostic::FileId;
use crate::units::template::{GLOBAL, Mount, ValuesStack};

/// Charts that each have the next under two aliases double the count at every level.
const MAX_MOUNTS: usize = 1 << 14;

/// One chart's files of one sort: values, or their schemas.
pub struct OwnFiles<'o> {
    pub defaults: Option<FileId>,
    pub all: &'o [FileId],
}

/// One use of a subchart. Both are indices of charts.
pub struct Link<'l> {
    pub parent: usize,
    pub child: usize,
    /// The subchart's name or alias.
    pub key: &'l str,
    pub imports: &'l [Import],
}

/// The stack of each chart. A chart's links to its parents must come before those to its subcharts.
pub fn stacks(charts: &[OwnFiles], links: &[Link]) -> Vec<ValuesStack> {
    let mut is_partial = false;
    let mut limit = |mounts: &mut Vec<Mount>| {
        is_partial |= mounts.len() > MAX_MOUNTS;
        mounts.truncate(MAX_MOUNTS);
    };
    // A parent sees its subcharts' defaults, and hands down its own files and what it has imported.
    let mut from_below: Vec<Vec<Mount>> = vec![Vec::new(); charts.len()];
    let own_files = |chart: &OwnFiles| chart.all.iter().copied().map(Mount::whole).collect();
    let mut from_above: Vec<Vec<Mount>> = charts.iter().map(own_files).collect();
    for link in links.iter().rev() {
        let key = [link.key.to_owned()];
        let mut defaults = from_below[link.child].clone();
        defaults.extend(charts[link.child].defaults.map(Mount::whole));
        let overrides = charts[link.parent]
            .defaults
            .and_then(|file| Mount::whole(file).inside(&key));
        for Import { child, parent } in link.imports {
            let parts = defaults
                .iter()
                .chain(&overrides)
                .filter_map(|mount| mount.inside(child));
            let imported: Vec<Mount> = parts.map(|part| part.below(parent)).collect();
            from_above[link.parent].extend(imported.iter().cloned());
            from_below[link.parent].extend(imported);
        }
        from_below[link.parent].extend(defaults.into_iter().map(|mount| mount.below(&key)));
        limit(&mut from_below[link.parent]);
    }
    let global = [GLOBAL.to_owned()];
    for link in links {
        let key = [link.key.to_owned()];
        let mut handed_down = Vec::new();
        for mount in &from_above[link.parent] {
            handed_down.extend(mount.inside(&key));
            handed_down.extend(mount.inside(&global).map(|part| part.below(&global)));
        }
        from_above[link.child].extend(handed_down);
        limit(&mut from_above[link.child]);
    }
    let stack = |((chart, mut mounts), below): ((&OwnFiles, Vec<Mount>), Vec<Mount>)| {
        mounts.extend(below);
        if !links.is_empty() {
            let mut seen = HashSet::new();
            mounts.retain(|mount| seen.insert(mount.clone()));
        }
        ValuesStack {
            defaults: chart.defaults,
            mounts,
            is_partial,
            ..ValuesStack::default()
        }
    };
    charts.iter().zip(from_above).zip(from_below).map(stack).collect()
}
