use super::table::{GAPS_TABLE, KINDS_TABLE, TYPES, TYPES_TABLE};
use super::*;
use crate::catalog::{Catalog, OLDEST, Version};

fn every_release() -> impl Iterator<Item = Version> {
    Version::kubernetes(15).through(Catalog::load(&[]).unwrap().newest_kubernetes())
}

fn kinds() -> impl Iterator<Item = (&'static str, Home)> {
    let names = KINDS_TABLE.lines().map(|line| line.split('\t').nth(1).unwrap());
    let names: std::collections::BTreeSet<&str> = names.collect();
    names
        .into_iter()
        .flat_map(|kind| homes_of(kind).iter().map(move |home| (kind, *home)))
}

fn below(outer: &Structure, key: &str, release: Version) -> &'static Structure {
    let mut form = &outer.field(key, release).unwrap().form;
    while let Form::List(item) = form {
        form = item;
    }
    let Form::BuiltIn(number) = form else {
        panic!("{key} is {form:?}")
    };
    structure(*number)
}

#[test]
fn every_line_is_read() {
    assert_eq!(kinds().count(), KINDS_TABLE.lines().count());
    assert!(kinds().all(|(kind, home)| of_kind(home.api, kind).is_some()));
    let mut fields = hashbrown::HashSet::new();
    let mut keys = hashbrown::HashSet::new();
    for release in every_release() {
        for number in 0..TYPES.len() {
            fields.extend(structure(number).fields(release).map(std::ptr::from_ref));
        }
        keys.extend(gaps(release).map(|gap| gap.key.as_ptr()));
    }
    assert_eq!(TYPES.len() + fields.len(), TYPES_TABLE.lines().count());
    assert_eq!(keys.len(), GAPS_TABLE.lines().count());
}

#[test]
fn the_tables_reach_the_newest_pass() {
    let newest = include_str!("../../../schemas/newest.txt").parse();
    assert_eq!(newest, Ok(Catalog::load(&[]).unwrap().newest_kubernetes()));
}

#[test]
fn the_passes_date_each_kind_as_the_tables_do() {
    let catalog = Catalog::load(&[]).unwrap();
    let mut disagreements = Vec::new();
    // The first three are bodies of requests, and no objects. The documents show the last one two releases late.
    let excused = ["Scale", "Eviction", "EphemeralContainers", "CSIStorageCapacity"];
    for (kind, home) in kinds().filter(|(kind, _)| !excused.contains(kind)) {
        let is_in_table = |release| {
            homes_of(kind)
                .iter()
                .any(|own| own.api == home.api && own.releases.contains(release))
        };
        // A server could still be told to serve some of what 1.16 removed.
        let mut releases = every_release().filter(|release| *release > OLDEST.next());
        if let Some(release) =
            releases.find(|release| catalog.serves(home.api, kind, *release) != is_in_table(*release))
        {
            disagreements.push(format!("{} {kind} in {release}", home.api));
        }
    }
    assert_eq!(disagreements, Vec::<String>::new());
}

#[test]
fn a_field_is_known_only_in_its_releases() {
    let presence = |key, minor| {
        let release = Version::kubernetes(minor);
        match below(of_kind("v1", "Service").unwrap(), "spec", release).presence(key, release) {
            Presence::Known(_) => "known".to_owned(),
            Presence::Dropped(release) => format!("dropped in {release}"),
            Presence::Later(release) => format!("from {release}"),
            Presence::Unknown => "unknown".to_owned(),
        }
    };
    assert_eq!(presence("topologyKeys", 16), "from 1.17");
    assert_eq!(presence("topologyKeys", 21), "known");
    assert_eq!(presence("topologyKeys", 30), "dropped in 1.22");
    assert_eq!(presence("topologyKey", 21), "unknown");
}

#[test]
fn a_removed_version_keeps_its_last_fields() {
    let release = Version::kubernetes(34);
    let spec = below(of_kind("extensions/v1beta1", "Deployment").unwrap(), "spec", release);
    assert!(spec.field("rollbackTo", release).is_some());
    let pod = below(below(spec, "template", release), "spec", release);
    assert_eq!(pod.field("hostAliases", release).unwrap().merge_keys, Some(vec!["ip"]));
    assert_eq!(pod.field("tolerations", release).unwrap().merge_keys, None);
}

#[test]
fn only_kubernetes_own_names_can_be_unknown() {
    for (api, kind, expected) in [
        ("apps/v1", "Deployment", false),
        ("apps/v1", "DeploymentList", false),
        ("extensions/v1beta1", "Ingress", false),
        ("v1", "List", false),
        ("v1", "Config", false),
        ("serving.knative.dev/v1", "Service", false),
        ("skaffold/v2", "Config", false),
        ("extensions/v1", "Ingress", true),
        ("networking.k8s.io", "Ingress", true),
        ("v1", "Deployment", true),
        ("app/v1", "Deployment", true),
        ("apps/v1", "deployment", true),
    ] {
        assert_eq!(is_unknown_kind(api, kind), expected, "{api} {kind}");
    }
}
