//! What the CustomResourceDefinitions among the files serve.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::objects::find_objects;
use crate::catalog::{group_of, version_of, versions_in};
use crate::syntax::yaml::{self, Id, Tree};

/// How the `apiVersion` of a definition starts.
pub const GROUP_PREFIX: &str = "apiextensions.k8s.io/";

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    Current,
    Deprecated,
}

/// The versions that a kind is served in, by `apiVersion`.
pub type ServedVersions = BTreeMap<String, Support>;

/// By group, then by kind. Groups whose definitions plainly serve all that is used are left out.
#[derive(Debug, Default)]
pub struct Definitions(HashMap<String, HashMap<String, ServedVersions>>);

/// One version that one definition lists.
struct ServedVersion {
    kind: String,
    api: String,
    /// `None` if it is not served.
    support: Option<Support>,
}

/// A document that may define a kind of this group.
struct DefiningText<'t> {
    group: &'t str,
    text: &'t str,
}

impl Definitions {
    /// Reads, from `texts`, the definitions of the groups of `used_versions`. Definitions are large, so a group's
    /// are only parsed if the text of one leaves room for doubt.
    pub fn read(used_versions: &[&str], texts: &[&str]) -> Self {
        let mut used: HashMap<&str, BTreeSet<&str>> = HashMap::new();
        for api in used_versions.iter().filter(|api| !api.starts_with(GROUP_PREFIX)) {
            used.entry(group_of(api)).or_default().insert(version_of(api));
        }
        let mut definitions = Self::default();
        if used.is_empty() {
            return definitions;
        }
        let served: Vec<ServedVersion> = documents_to_parse(&used, texts)
            .par_iter()
            .filter_map(|text| Tree::parse(text).ok())
            .flat_map_iter(|tree| served_in(&tree))
            .collect();
        for ServedVersion { kind, api, support } in served {
            let kinds = definitions.0.entry(group_of(&api).to_owned()).or_default();
            let versions = kinds.entry(kind).or_default();
            let Some(support) = support else { continue };
            let known = versions.entry(api).or_insert(support);
            // A tree may hold several releases of one definition; a version is fine if any of them has it.
            *known = support.min(*known);
        }
        definitions
    }

    pub fn versions_of(&self, group: &str, kind: &str) -> Option<&ServedVersions> {
        self.0.get(group)?.get(kind)
    }

    /// Whether some kind of this version's group is not served in it, or is deprecated.
    pub fn doubts(&self, api: &str) -> bool {
        let Some(kinds) = self.0.get(group_of(api)) else {
            return false;
        };
        kinds
            .values()
            .any(|versions| versions.get(api) != Some(&Support::Current))
    }

    /// Whether a text names a doubted version.
    pub fn is_named_in(&self, text: &str) -> bool {
        !self.0.is_empty() && versions_in(text).any(|mention| self.doubts(mention.api))
    }
}

/// `used` holds the versions in use, by group.
fn documents_to_parse<'t>(used: &HashMap<&str, BTreeSet<&str>>, texts: &[&'t str]) -> Vec<&'t str> {
    let mut defining = Vec::new();
    let mut doubted_groups = HashSet::new();
    for text in texts
        .iter()
        .flat_map(|text| yaml::documents(text).map(|span| &text[span]))
    {
        // A list of definitions names its group once for each.
        let groups: BTreeSet<&str> = values_of(text, "group").collect();
        for group in groups {
            let Some(versions) = used.get(group) else {
                continue;
            };
            defining.push(DefiningText { group, text });
            if leaves_doubt(text, versions) {
                doubted_groups.insert(group);
            }
        }
    }
    defining.retain(|document| doubted_groups.contains(document.group));
    defining.dedup_by_key(|document| document.text.as_ptr());
    defining.into_iter().map(|document| document.text).collect()
}

fn leaves_doubt(text: &str, used_versions: &BTreeSet<&str>) -> bool {
    let is_named = |version: &&str| {
        values_of(text, "name")
            .chain(values_of(text, "version"))
            .any(|name| name == *version)
    };
    values_of(text, "served").any(|served| served != "true")
        || values_of(text, "deprecated").any(|flag| !flag.is_empty())
        || !used_versions.iter().all(is_named)
}

/// The word after each `key:` in a text, at any depth.
fn values_of<'t>(text: &'t str, key: &'t str) -> impl Iterator<Item = &'t str> {
    memchr::memmem::find_iter(text.as_bytes(), key).filter_map(move |at| {
        let after_key = text[at + key.len()..].trim_start_matches(['"', ' ']);
        let value = after_key.strip_prefix(':')?.trim_start_matches([' ', '"', '\'']);
        value
            .split(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c))
            .next()
    })
}

fn served_in(tree: &Tree) -> Vec<ServedVersion> {
    let mut served = Vec::new();
    for found in find_objects(tree) {
        if found.object.kind == "CustomResourceDefinition"
            && let Some(spec) = tree.get(found.object.node, "spec")
        {
            add_served(tree, spec, &mut served);
        }
    }
    served
}

fn add_served(tree: &Tree, spec: Id, served: &mut Vec<ServedVersion>) {
    let (Some(group), Some(kind)) = (tree.str_at(spec, "group"), tree.str_at(spec, "names.kind")) else {
        return;
    };
    let mut add = |name: &str, support: Option<Support>| {
        served.push(ServedVersion {
            kind: kind.to_owned(),
            api: format!("{group}/{name}"),
            support,
        });
    };
    let versions = tree.items_at(spec, "versions");
    if versions.is_empty()
        && let Some(name) = tree.str_at(spec, "version")
    {
        add(name, Some(Support::Current));
    }
    for version in versions {
        let flag = |key: &str| tree.get(version, key).and_then(|flag| tree.bool(flag));
        match tree.str_at(version, "name") {
            Some(name) if flag("served") == Some(false) => add(name, None),
            Some(name) if flag("deprecated") == Some(true) => add(name, Some(Support::Deprecated)),
            Some(name) => add(name, Some(Support::Current)),
            None => {}
        }
    }
}
