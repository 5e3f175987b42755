//! Finds the objects in a document, the references to objects, and the pod specs.

use crate::catalog::Segment;
use crate::finding::Fix;
use crate::syntax::text::Span;
use crate::syntax::yaml::{Id, Tree};

#[derive(Clone, Debug)]
pub struct Object {
    pub node: Id,
    /// Empty in a patch that names only its kind.
    pub api: String,
    pub kind: String,
    pub name: Option<String>,
}

impl Object {
    pub fn at(tree: &Tree, node: Id) -> Option<Self> {
        let kind = tree.str_at(node, "kind")?.to_owned();
        let api = tree
            .str_at(node, "apiVersion")
            .or((node == tree.root()).then_some(""))?
            .to_owned();
        let name = tree
            .str_at(node, "metadata.name")
            .or(tree.str_at(node, "name"))
            .map(str::to_owned);
        Some(Self { node, api, kind, name })
    }

    /// "Ingress `web`".
    pub fn label(&self) -> String {
        self.name
            .as_ref()
            .map_or_else(|| self.kind.clone(), |name| format!("{} `{name}`", self.kind))
    }

    pub fn version_span(&self, tree: &Tree) -> Span {
        tree.span(tree.get(self.node, "apiVersion").unwrap_or(self.node))
    }

    pub fn group(&self) -> &str {
        crate::catalog::group_of(&self.api)
    }
}

#[derive(Default)]
pub struct Found {
    /// Each object, with the best that its fixes can be.
    pub objects: Vec<(Object, Option<(Fix, &'static str)>)>,
    /// Maps that name an object's version and kind, and whether their key is one known to mean just that.
    pub references: Vec<(Id, bool)>,
}

/// Keys under which whole objects stand, to be applied or read as they are.
const OBJECT_KEYS: [&str; 17] = [
    "items",
    "objects",
    "extraObjects",
    "extraManifests",
    "extraDeploy",
    "extraResources",
    "manifests",
    "manifest",
    "definition",
    "resource_definition",
    "objectDefinition",
    "configuration",
    "auditPolicy",
    "config",
    "extraConfig",
    "credentialProviderConfig",
    "pods",
];
const REFERENCE_KEYS: [&str; 17] = [
    "scaleTargetRef",
    "targetRef",
    "ownerReferences",
    "workloadRef",
    "autoscalerRef",
    "ingressRef",
    "describedObject",
    "target",
    "healthChecks",
    "healthCheckExprs",
    "sourceRef",
    "chartRef",
    "resourceRef",
    "resources",
    "paramKind",
    "objref",
    "nodeClassRef",
];
/// Keys whose contents are history, prose, or versioned by another program.
const FOREIGN_KEYS: [&str; 13] = [
    "status",
    "managedFields",
    "openAPIV3Schema",
    "involvedObject",
    "regarding",
    "related",
    "claimRef",
    "clusterConfiguration",
    "initConfiguration",
    "joinConfiguration",
    "patchesStrategicMerge",
    "patchStrategicMerge",
    "patchesJson6902",
];
const UNKNOWN_READER: (Fix, &str) = (
    Fix::Unsafe,
    "It is nested in a document whose reader may expect the old version.",
);

pub fn find(tree: &Tree) -> Found {
    let mut found = Found::default();
    found
        .objects
        .extend(Object::at(tree, tree.root()).map(|object| (object, None)));
    tree.walk(tree.root(), &mut |slot| {
        let node = tree.value(slot);
        if tree.slots(node).is_empty() || FOREIGN_KEYS.contains(&tree.key(slot)) {
            return false;
        }
        if let Some(object) = Object::at(tree, node).filter(|_| tree.owns_value(slot)) {
            let key = tree
                .keys_above(node)
                .into_iter()
                .rfind(|key| !key.is_empty())
                .unwrap_or("items");
            let is_whole = tree.get(node, "metadata").is_some();
            if !is_whole && (REFERENCE_KEYS.contains(&key) || tree.get(node, "name").is_some()) {
                found.references.push((node, REFERENCE_KEYS.contains(&key)));
            } else if !is_item_of_typed_list(tree, node, &object) {
                found
                    .objects
                    .push((object, (!OBJECT_KEYS.contains(&key)).then_some(UNKNOWN_READER)));
            }
        }
        true
    });
    found
}

/// Such an item is migrated with its list, whose version must move with it.
fn is_item_of_typed_list(tree: &Tree, node: Id, item: &Object) -> bool {
    let owner = (0..4).fold(node, |node, _| tree.parent(node));
    tree.str_at(owner, "kind").and_then(|kind| kind.strip_suffix("List")) == Some(&item.kind)
        && tree.str_at(owner, "apiVersion") == Some(&item.api)
}

/// Every node in sight that a path leads to.
pub fn select(tree: &Tree, from: Id, path: &[Segment]) -> Vec<Id> {
    path.iter().fold(vec![from], |nodes, segment| {
        let step = |node: Id| match segment {
            Segment::Key(key) => tree.get(node, key).into_iter().collect(),
            Segment::Items => tree.items(node),
            Segment::Values => tree.entries(node).into_iter().map(|slot| tree.value(slot)).collect(),
        };
        let mut next: Vec<Id> = nodes.into_iter().flat_map(step).collect();
        // Aliases lead to one node by many ways.
        next.sort_unstable();
        next.dedup();
        next
    })
}

/// The Pod or pod templates of an object: the maps that hold a pod's `metadata` and `spec`.
pub fn pod_specs(tree: &Tree, object: &Object) -> Vec<Id> {
    if object.kind == "Pod" {
        return vec![object.node];
    }
    let places = [
        "spec.template",
        "spec.jobTemplate.spec.template",
        "template",
        "spec.podTemplate",
        "spec.jobTargetRef.template",
    ];
    let is_pod = |template: &Id| {
        ["containers", "volumes", "tolerations", "nodeSelector"]
            .iter()
            .any(|key| {
                tree.get(*template, "spec")
                    .and_then(|spec| tree.get(spec, key))
                    .is_some()
            })
    };
    places
        .into_iter()
        .filter_map(|path| tree.at(object.node, path))
        .filter(is_pod)
        .collect()
}
