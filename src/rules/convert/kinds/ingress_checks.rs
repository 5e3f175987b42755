//! What networking.k8s.io/v1 checks in an Ingress, and the beta versions did not.

use crate::rules::convert::attempt::{Attempt, blocked};
use crate::rules::convert::rewrite::Rewrite;
use crate::rules::marker::is_marker;
use crate::rules::names::{is_port_name, is_service_name, is_subdomain};
use crate::rules::scope::Shape;
use crate::syntax::stand_in::{self, Lookup, Sight};
use crate::syntax::yaml::Id;

/// Looks at an Ingress that has the fields of v1 already. What is out of sight passes.
pub fn check(rewrite: &Rewrite) -> Attempt {
    // A record describes an object that exists, and the server lets such a one keep these faults.
    if rewrite.scope.shape == Shape::Record {
        return Ok(());
    }
    let tree = &*rewrite.tree;
    let is_placeholder = |name: &str| is_marker(name) && !name.starts_with(char::is_alphanumeric);
    let mut names = secret_names(rewrite).into_iter();
    if let Some(name) = names.find(|name| !name.is_empty() && !is_subdomain(name) && !is_placeholder(name)) {
        return blocked(format!(
            "No Secret can be named `{name}`, and v1 refuses it as a `secretName`."
        ));
    }
    for rule in tree.items_at(rewrite.object, "spec.rules") {
        if let Some(host) = rewrite
            .texts_at(rule, "host")
            .into_iter()
            .rfind(|host| host.contains('*'))
            && let Some(http) = tree.get(rule, "http").or_else(|| under_printed_key(rewrite, rule))
            && let Some(fault) = fault_in_paths(rewrite, http)
        {
            return blocked(format!(
                "Its rule for `{host}` has {fault}; only v1 checks the rules of a wildcard host."
            ));
        }
    }
    Ok(())
}

/// The map with `paths` that a rule has beside its `host`, if a template prints its key. That key is `http`, or else
/// one that no version reads, so the map can move as that of `http`.
pub fn under_printed_key(rewrite: &Rewrite, rule: Id) -> Option<Id> {
    let tree = &*rewrite.tree;
    if rewrite.template.is_none() || tree.is_open(rule) {
        return None;
    }
    let mut others = tree.entries(rule).into_iter().filter(|slot| tree.key(*slot) != "host");
    let (slot, None) = (others.next()?, others.next()) else {
        return None;
    };
    let http = tree.value(slot);
    (stand_in::is_dynamic(tree.key(slot)) && tree.get(http, "paths").is_some()).then_some(http)
}

/// Those that are written out, and those that a chart's values give.
fn secret_names(rewrite: &Rewrite) -> Vec<String> {
    let tree = &*rewrite.tree;
    let Some(tls) = tree.at(rewrite.object, "spec.tls") else {
        return Vec::new();
    };
    let from_values = |node: Id, keys: &[&str]| {
        let template = rewrite.template.into_iter();
        template
            .flat_map(|template| template.texts_from_values(tree, node, keys))
            .collect::<Vec<_>>()
    };
    let mut names = from_values(tls, &["", "secretName"]);
    for entry in tree.items(tls) {
        names.extend(rewrite.names_at(entry, "secretName"));
        names.extend(
            tree.get(entry, "secretName")
                .into_iter()
                .flat_map(|name| from_values(name, &[])),
        );
    }
    names
}

/// In a template, another arm may write it.
fn is_absent(rewrite: &Rewrite, map: Id, key: &str) -> bool {
    rewrite.template.is_none() && !rewrite.is_partial(map) && rewrite.tree.lookup(map, key) == Lookup::Absent
}

fn fault_in_paths(rewrite: &Rewrite, http: Id) -> Option<&'static str> {
    let tree = &*rewrite.tree;
    let is_empty_list = |paths: Id| tree.is_list(paths) && tree.is_empty(paths);
    if is_absent(rewrite, http, "paths") || tree.get(http, "paths").is_some_and(is_empty_list) {
        return Some("no paths");
    }
    let mut paths = tree.items_at(http, "paths").into_iter();
    paths.find_map(|path| fault_in_path(rewrite, path).or_else(|| fault_in_backend(rewrite, path)))
}

fn fault_in_path(rewrite: &Rewrite, entry: Id) -> Option<&'static str> {
    let mut is_matched_exactly = false;
    for path_type in rewrite.known_texts_at(entry, "pathType") {
        match path_type.as_str() {
            "Exact" | "Prefix" => is_matched_exactly = true,
            // An empty one has been given the default.
            "ImplementationSpecific" | "" => {}
            _ => return Some("an unknown `pathType`"),
        }
    }
    let mut paths = rewrite.known_texts_at(entry, "path");
    paths.extend(is_absent(rewrite, entry, "path").then(String::new));
    paths.iter().find_map(|path| fault_in_text(path, is_matched_exactly))
}

fn fault_in_text(path: &str, is_matched_exactly: bool) -> Option<&'static str> {
    if !path.starts_with('/') && (is_matched_exactly || !path.is_empty()) {
        return Some("a path that is not absolute");
    }
    let is_unclean = ["//", "%2f", "%2F"].iter().any(|part| path.contains(part))
        || path.split('/').any(|part| matches!(part, "." | ".."));
    (is_matched_exactly && is_unclean).then_some("a path with `//`, `%2f`, `.` or `..` in it")
}

fn fault_in_backend(rewrite: &Rewrite, entry: Id) -> Option<&'static str> {
    let tree = &*rewrite.tree;
    let Some(backend) = tree.get(entry, "backend") else {
        return is_absent(rewrite, entry, "backend").then_some("a path with no backend");
    };
    let Some(service) = tree.get(backend, "service") else {
        let is_empty = is_absent(rewrite, backend, "service") && is_absent(rewrite, backend, "resource");
        return is_empty.then_some("an empty backend");
    };
    let is_odd = |path: &str, is_valid: fn(&str) -> bool| {
        rewrite.known_texts_at(service, path).iter().any(|text| !is_valid(text))
    };
    if is_absent(rewrite, service, "name")
        || rewrite
            .names_at(service, "name")
            .iter()
            .any(|name| !is_service_name(name))
    {
        return Some("a backend with no valid service name");
    }
    let is_port_number = |text: &str| text.parse::<u16>().is_ok_and(|port| port > 0);
    let has_odd_number = match tree.at(service, "port.number").and_then(|number| tree.integer(number)) {
        Some(number) => !(1..=0xFFFF).contains(&number),
        // A guard puts a name that an action prints under the other key.
        None if tree
            .at(service, "port.number")
            .is_some_and(|number| tree.is_dynamic(number)) =>
        {
            let ports = rewrite.known_texts_at(service, "port.number");
            ports.iter().any(|port| !is_port_number(port) && !is_port_name(port))
        }
        None => is_odd("port.number", is_port_number),
    };
    let has_odd_port = is_odd("port.name", is_port_name) || has_odd_number;
    (is_absent(rewrite, service, "port") || has_odd_port).then_some("a backend with no valid port")
}
