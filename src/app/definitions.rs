//! Custom resources on versions that a CustomResourceDefinition in the same tree does not serve, or deprecates.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rayon::prelude::*;

use crate::catalog::{group_of, version_of};
use crate::engine::{Job, Suppressions};
use crate::finding::{Finding, Severity};
use crate::io::read::read_content;
use crate::rules;
use crate::store::Source;
use crate::syntax::stand_in;
use crate::syntax::yaml::{self, Tree};

const DEFINITION: &str = "apiextensions.k8s.io/";

/// For each group and kind, the versions that some definition serves, and whether each is deprecated.
#[derive(Default)]
pub struct Definitions(BTreeMap<(String, String), BTreeMap<String, bool>>);

fn trees_naming<'t>(text: &'t str, is_relevant: impl Fn(&str) -> bool) -> impl Iterator<Item = (usize, Tree<'t>)> {
    yaml::documents(text)
        .filter(move |span| is_relevant(&text[span.clone()]))
        .filter_map(|span| Some((span.start, Tree::parse(&text[span]).ok()?)))
}

/// The word after each `key:` in a text, at any depth.
fn values_of<'t>(text: &'t str, key: &'t str) -> impl Iterator<Item = &'t str> {
    let rests = memchr::memmem::find_iter(text.as_bytes(), key)
        .filter_map(move |at| text[at + key.len()..].trim_start_matches(['"', ' ']).strip_prefix(':'));
    let rests = rests.map(|rest| rest.trim_start_matches([' ', '"', '\'']));
    rests.map(|rest| {
        &rest[..rest
            .find(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c))
            .unwrap_or(rest.len())]
    })
}

impl Definitions {
    /// Reads the definitions of the groups that the wanted files use. Definitions are large, so a group's are
    /// only parsed if the text of one leaves room for doubt.
    pub fn read(sources: &[Source]) -> Self {
        let versions = sources
            .iter()
            .filter(|source| source.is_wanted)
            .flat_map(|source| &source.custom_versions);
        let mut used: HashMap<&str, BTreeSet<&str>> = HashMap::new();
        for version in versions.filter(|version| !version.starts_with(DEFINITION)) {
            used.entry(group_of(version)).or_default().insert(version_of(version));
        }
        let holders = sources
            .par_iter()
            .filter(|source| !used.is_empty() && source.names_version(DEFINITION));
        let texts: Vec<Cow<str>> = holders
            .map(|source| {
                if source.content.is_some() {
                    source.text().into()
                } else {
                    read_content(&source.path).unwrap_or_default().text.into()
                }
            })
            .collect();
        let documents = texts
            .iter()
            .flat_map(|text| yaml::documents(text).map(|span| &text[span]));
        let defining: Vec<(&str, &str)> = documents
            .flat_map(|text| {
                values_of(text, "group")
                    .filter(|group| used.contains_key(group))
                    .map(move |group| (group, text))
            })
            .collect();
        let leaves_doubt = |(group, text): &&(&str, &str)| {
            let names = |version: &&str| {
                values_of(text, "name")
                    .chain(values_of(text, "version"))
                    .any(|name| name == *version)
            };
            values_of(text, "served").any(|served| served != "true")
                || values_of(text, "deprecated").any(|flag| !flag.is_empty())
                || !used[group].iter().all(names)
        };
        let doubted: HashSet<&str> = defining.iter().filter(leaves_doubt).map(|(group, _)| *group).collect();
        let mut needed: Vec<&str> = defining
            .iter()
            .filter(|(group, _)| doubted.contains(group))
            .map(|(_, text)| *text)
            .collect();
        needed.dedup_by_key(|text| text.as_ptr());
        let found: Vec<_> = needed
            .par_iter()
            .filter_map(|text| Tree::parse(text).ok())
            .flat_map_iter(|tree| Self::served_by(&tree))
            .collect();
        let mut definitions = Self::default();
        for (name, version, is_deprecated) in found {
            // A tree may hold several releases of one definition; a version is fine if any of them has it.
            *definitions.0.entry(name).or_default().entry(version).or_insert(true) &= is_deprecated;
        }
        definitions
    }

    fn served_by(tree: &Tree) -> Vec<((String, String), String, bool)> {
        let mut served = Vec::new();
        for (object, _) in rules::find_objects(tree)
            .objects
            .iter()
            .filter(|(object, _)| object.kind == "CustomResourceDefinition")
        {
            let Some((group, kind)) = tree
                .str_at(object.node, "spec.group")
                .zip(tree.str_at(object.node, "spec.names.kind"))
            else {
                continue;
            };
            let flag = |version, key| tree.get(version, key).and_then(|flag| tree.bool(flag));
            let listed = tree.items_at(object.node, "spec.versions");
            let single = tree
                .str_at(object.node, "spec.version")
                .filter(|_| listed.is_empty())
                .map(|name| (name, false));
            let listed = listed
                .into_iter()
                .filter(|version| flag(*version, "served") != Some(false))
                .filter_map(|version| Some((tree.str_at(version, "name")?, flag(version, "deprecated") == Some(true))));
            served.extend(listed.chain(single).map(|(name, is_deprecated)| {
                (
                    (group.to_owned(), kind.to_owned()),
                    format!("{group}/{name}"),
                    is_deprecated,
                )
            }));
        }
        served
    }

    /// Whether some kind of this version's group is not served in it, or is deprecated.
    pub fn doubts(&self, api: &str) -> bool {
        let group = group_of(api);
        self.0
            .range((group.to_owned(), String::new())..)
            .take_while(|((own, _), _)| own == group)
            .any(|(_, versions)| versions.get(api) != Some(&false))
    }

    /// Adds to `findings`, but not where a pass has already said as much.
    pub fn check(&self, job: Job, source: &Source, text: &str, findings: &mut Vec<Finding>) {
        let doubted: Vec<&str> = source
            .custom_versions
            .iter()
            .map(AsRef::as_ref)
            .filter(|api| self.doubts(api))
            .collect();
        if doubted.is_empty() {
            return;
        }
        let suppressions = Suppressions::read(text);
        let mut told: BTreeMap<usize, (Severity, bool)> = findings
            .iter()
            .map(|finding| (finding.span.start, (finding.severity, finding.applied)))
            .collect();
        for (offset, tree) in trees_naming(text, |text| doubted.iter().any(|api| text.contains(api))) {
            for (object, _) in rules::find_objects(&tree)
                .objects
                .into_iter()
                .filter(|(_, limit)| limit.is_none())
            {
                let Some(versions) = self.0.get(&(object.group().to_owned(), object.kind.clone())) else {
                    continue;
                };
                let current = versions
                    .iter()
                    .filter(|(_, is_deprecated)| !**is_deprecated)
                    .map(|(api, _)| api.as_str())
                    .collect::<Vec<_>>()
                    .join(", ");
                let (span, subject) = (
                    crate::syntax::text::shift(&object.version_span(&tree), offset),
                    format!(
                        "{} uses {}, which its CustomResourceDefinition in this tree",
                        object.label(),
                        object.api
                    ),
                );
                let finding = match versions.get(&object.api) {
                    None if !stand_in::is_dynamic(&object.api) => Finding::error(
                        "api/crd-unserved",
                        span,
                        format!("{subject} does not serve; it serves {current}."),
                    ),
                    Some(true) => Finding::deprecation(
                        "api/crd-deprecated",
                        span,
                        format!("{subject} marks deprecated; it also serves {current}."),
                    ),
                    _ => continue,
                };
                if told
                    .remove(&finding.span.start)
                    .is_none_or(|(severity, applied)| severity < finding.severity && !applied)
                {
                    findings.extend(job.report(finding, &|rule, at| suppressions.ruling(rule, at)).findings);
                }
            }
        }
    }
}
