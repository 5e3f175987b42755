//! What kube-apiserver once let pass in its configuration files, and now does not start with.

use hashbrown::HashSet;

use crate::catalog::Version;
use crate::diagnostic::{Finding, Site};
use crate::rules::context::Context;
use crate::rules::marker::is_marker;
use crate::rules::objects::Object;
use crate::rules::rule::{Check, Rule, Triggers};
use crate::rules::select::select;
use crate::rules::trigger::Term;
use crate::syntax::stand_in::{self, Sight};
use crate::syntax::yaml::{Id, Tree};

const ENCRYPTION: &str = "EncryptionConfiguration";
const ADMISSION: &str = "AdmissionConfiguration";
const EGRESS: &str = "EgressSelectorConfiguration";
const TRACING: &str = "TracingConfiguration";

const STRAY_EXAMPLE: &str = "\
apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
metadata:
  name: at-rest
resources:
  - resources: [secrets]
    providers:
      - identity: {}
";

pub static STRAY_KEY: Rule = Rule {
    id: "field/stray-server-key",
    summary: "A configuration file of kube-apiserver has an unknown key, which stops the start.",
    details: &[
        "An EncryptionConfiguration is read strictly from 1.31; the admission, egress and tracing files from 1.32.",
        "There is no fix: the key may be a misspelling of one that was meant to count.",
    ],
    example: Some(STRAY_EXAMPLE),
    sources: &["https://github.com/kubernetes/apiserver/blob/master/pkg/server/options/encryptionconfig/config.go"],
    applies_from: Version::kubernetes(31),
    triggers: Triggers::Any(&[
        &[Term::Kind(ENCRYPTION)],
        &[Term::Kind(ADMISSION)],
        &[Term::Kind(EGRESS)],
        &[Term::Kind(TRACING)],
    ]),
    checks: &[Check::BuiltIn(check_keys)],
};

pub static ENCRYPTED_RESOURCE: Rule = Rule {
    id: "field/encrypted-resource",
    summary: "An EncryptionConfiguration lists a resource that kube-apiserver refuses from 1.27.",
    details: &["There is no fix: the right name would start to encrypt what the wrong one did not."],
    example: None,
    sources: &[
        "https://github.com/kubernetes/apiserver/blob/master/pkg/apis/apiserver/validation/validation_encryption.go",
    ],
    applies_from: Version::kubernetes(27),
    triggers: Triggers::Any(&[&[Term::Kind(ENCRYPTION)]]),
    checks: &[Check::BuiltIn(check_resources)],
};

/// A key, and those that the map below it may have, or each map of its list. With none listed, any may be there.
struct Key(&'static str, &'static [Key]);

const fn leaf(name: &'static str) -> Key {
    Key(name, &[])
}

const CIPHER: &[Key] = &[Key("keys", &[leaf("name"), leaf("secret")])];
const KMS: &[Key] = &[
    leaf("apiVersion"),
    leaf("name"),
    leaf("cachesize"),
    leaf("endpoint"),
    leaf("timeout"),
];
const PROVIDER: &[Key] = &[
    Key("aescbc", CIPHER),
    Key("aesgcm", CIPHER),
    Key("secretbox", CIPHER),
    Key("kms", KMS),
    leaf("identity"),
];
const TLS: &[Key] = &[
    leaf("caBundle"),
    leaf("clientKey"),
    leaf("clientCert"),
    leaf("tlsServerName"),
];
const TRANSPORT: &[Key] = &[
    Key("tcp", &[leaf("url"), Key("tlsConfig", TLS)]),
    Key("uds", &[leaf("udsName")]),
];
const CONNECTION: &[Key] = &[leaf("proxyProtocol"), Key("transport", TRANSPORT)];

struct StrictFile {
    kind: &'static str,
    since: Version,
    keys: &'static [Key],
}

const fn strict(kind: &'static str, since: Version, keys: &'static [Key]) -> StrictFile {
    StrictFile { kind, since, keys }
}

const FILES: &[StrictFile] = &[
    strict(
        ENCRYPTION,
        Version::kubernetes(31),
        &[Key("resources", &[leaf("resources"), Key("providers", PROVIDER)])],
    ),
    strict(
        ADMISSION,
        Version::kubernetes(32),
        &[Key("plugins", &[leaf("name"), leaf("path"), leaf("configuration")])],
    ),
    strict(
        EGRESS,
        Version::kubernetes(32),
        &[Key("egressSelections", &[leaf("name"), Key("connection", CONNECTION)])],
    ),
    strict(
        TRACING,
        Version::kubernetes(32),
        &[leaf("endpoint"), leaf("samplingRatePerMillion")],
    ),
];

fn is_read_by_server(tree: &Tree, object: &Object) -> bool {
    // SOPS adds a key of its own, and hides every value.
    object.api.starts_with("apiserver.") && tree.get(tree.root(), "sops").is_none()
}

fn check_keys(cx: &mut Context, tree: &mut Tree, object: &Object) {
    let Some(file) = FILES.iter().find(|file| object.kind == file.kind) else {
        return;
    };
    if file.since > cx.settings.target || cx.scope.shape.is_patch() || !is_read_by_server(tree, object) {
        return;
    }
    for slot in stray_slots(tree, object.node, file.keys) {
        let key = tree.key(slot);
        let is_type = matches!(key, "apiVersion" | "kind") && tree.slot(object.node, key) == Some(slot);
        let is_placed = cx
            .template
            .is_none_or(|template| template.is_surely_placed(tree, slot, object.node));
        if is_type || !is_placed || stand_in::is_dynamic(key) || is_marker(key) {
            continue;
        }
        let StrictFile { kind, since, .. } = file;
        let headline = format!("{kind}: from {since}, kube-apiserver does not start with the unknown key `{key}`.");
        let mut finding = Finding::error(STRAY_KEY.id, Site::of(tree, tree.key_node(slot)), headline).since(*since);
        finding.is_confidential = *kind == ENCRYPTION;
        cx.report(finding.advising("Older releases ignored it; delete it, or correct its spelling."));
    }
}

fn stray_slots(tree: &Tree, root: Id, keys: &'static [Key]) -> Vec<Id> {
    let mut strays = Vec::new();
    // Aliases lead to one node by many ways.
    let mut seen = HashSet::new();
    let mut pending = vec![(root, keys)];
    while let Some((node, keys)) = pending.pop() {
        if keys.is_empty() || !seen.insert(node) {
            continue;
        }
        if tree.is_list(node) {
            pending.extend(tree.items(node).into_iter().map(|item| (item, keys)));
            continue;
        }
        for slot in tree.entries(node) {
            match keys.iter().find(|Key(name, _)| *name == tree.key(slot)) {
                Some(Key(_, inner)) => pending.push((tree.value(slot), inner)),
                None => strays.push(slot),
            }
        }
    }
    strays
}

fn check_resources(cx: &mut Context, tree: &mut Tree, object: &Object) {
    if object.kind != ENCRYPTION || !is_read_by_server(tree, object) {
        return;
    }
    for list in select(tree, object.node, "resources[].resources") {
        let mut seen = HashSet::new();
        for item in tree.items(list) {
            let Some(name) = tree.str(item).filter(|name| !tree.is_dynamic(item) && !is_marker(name)) else {
                continue;
            };
            // A view of a template can take arms that no values would take together.
            let is_repeated = !seen.insert(name) && cx.template.is_none();
            if let Some(advice) = fault(name).or(is_repeated.then_some("It is in this list twice.")) {
                let since = ENCRYPTED_RESOURCE.applies_from;
                let headline = format!("{ENCRYPTION}: from {since}, kube-apiserver does not start with `{name}` here.");
                let mut finding = Finding::error(ENCRYPTED_RESOURCE.id, Site::of(tree, item), headline).since(since);
                finding.is_confidential = true;
                cx.report(finding.advising(advice));
            }
        }
    }
}

fn fault(name: &str) -> Option<&'static str> {
    match name.split_once('.').unwrap_or((name, "")) {
        _ if name.contains(char::is_uppercase) => Some("A resource's name is in lower case."),
        _ if name == "*" => Some("Write `*.` for the core group, or `*.*` for everything."),
        ("apiserveripinfo" | "serviceipallocations" | "servicenodeportallocations", "") => {
            Some("A resource with no REST API cannot be encrypted.")
        }
        (_, "extensions") => Some("The group is gone; name the resource by the group that serves it now."),
        (_, "events.k8s.io") => Some("Events are stored as `events`."),
        (resource, "*") if resource != "*" => Some("Name the resource's group."),
        _ => None,
    }
}
