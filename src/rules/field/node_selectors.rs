//! Where objects name node labels, for the rules that rename them.

use crate::catalog::{OLDEST, Version};
use crate::diagnostic::{Finding, Proposal, Site};
use crate::rules::context::Context;
use crate::rules::limits::Limit;
use crate::rules::objects::Object;
use crate::rules::pod::PodTemplate;
use crate::syntax::yaml::{Id, Tree};

/// Within one of these, naming both labels is how a manifest serves old and new clusters alike.
const POD_SECTIONS: [&str; 5] = [
    "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution",
    "affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution",
    "affinity.podAffinity",
    "affinity.podAntiAffinity",
    "topologySpreadConstraints",
];

pub struct RenamedLabel {
    pub old: &'static str,
    pub new: &'static str,
    /// The release from which nodes carry both.
    pub since: Version,
}

/// A rule's labels, and what it says of each.
pub struct Renaming {
    pub labels: &'static [RenamedLabel],
    pub finding: fn(&Context, &RenamedLabel, &Object, Site) -> Finding,
}

impl RenamedLabel {
    pub const fn new(old: &'static str, new: &'static str, minor: u16) -> Self {
        let since = Version::kubernetes(minor);
        Self { old, new, since }
    }

    pub fn deprecation(&self, rule: &'static str, object: &Object, site: Site) -> Finding {
        let Self { old, new, since } = *self;
        let subject = object.label();
        let headline = format!("{subject} uses the node label `{old}`, deprecated since {since}; use `{new}`.");
        Finding::deprecation(rule, site, headline).since(since)
    }

    fn dated(&self, proposal: Proposal) -> Proposal {
        proposal.holding_from(Some(self.since).filter(|since| *since > OLDEST))
    }
}

impl Renaming {
    pub fn check_pod(&self, cx: &mut Context, tree: &mut Tree, pod: &PodTemplate) {
        if let Some(spec) = tree.get(pod.node, "spec") {
            self.check_placement(cx, tree, pod.object, spec);
        }
    }

    /// An operator takes these fields of a pod's spec in places of its own choosing.
    pub fn check_custom_resource(&self, cx: &mut Context, tree: &mut Tree, object: &Object) {
        let Some(spec) = tree.get(object.node, "spec").filter(|_| !object.is_built_in()) else {
            return;
        };
        let pods = PodTemplate::all_in(tree, object, &cx.scope);
        let pod_specs: Vec<Id> = pods.iter().filter_map(|pod| tree.get(pod.node, "spec")).collect();
        let mut holders = vec![spec];
        tree.walk(spec, &mut |slot| {
            let value = tree.value(slot);
            // Pod templates and nested objects have their own turn.
            let is_own = tree.owns_value(slot) && !pod_specs.contains(&value) && Object::at(tree, value).is_none();
            if is_own && tree.is_map(value) {
                holders.push(value);
            }
            is_own
        });
        cx.limited(Limit::RestartsPods, |cx| {
            for holder in holders {
                self.check_placement(cx, tree, object, holder);
            }
        });
    }

    fn check_placement(&self, cx: &mut Context, tree: &mut Tree, object: &Object, spec: Id) {
        if let Some(selector) = tree.get(spec, "nodeSelector") {
            self.check_selector(cx, tree, object, selector);
        }
        for path in POD_SECTIONS {
            if let Some(section) = tree.at(spec, path) {
                self.check_section(cx, tree, object, section, &Proposal::safe());
            }
        }
    }

    pub fn check_storage(&self, cx: &mut Context, tree: &mut Tree, object: &Object) {
        if !matches!(object.kind.as_str(), "StorageClass" | "PersistentVolume") {
            return;
        }
        if let Some(section) = tree.get(object.node, "allowedTopologies") {
            let proposal = Proposal::safe().unsafe_because("The storage driver must know the new label.");
            self.check_section(cx, tree, object, section, &proposal);
        } else if let Some(section) = tree.at(object.node, "spec.nodeAffinity") {
            self.check_section(cx, tree, object, section, &Proposal::safe());
        }
    }

    fn reached(&self, target: Version) -> impl Iterator<Item = &'static RenamedLabel> {
        self.labels.iter().filter(move |label| label.since <= target)
    }

    /// A node must have every label of a `nodeSelector`, so there the new one does not make up for the old.
    fn check_selector(&self, cx: &mut Context, tree: &mut Tree, object: &Object, selector: Id) {
        for label in self.reached(cx.settings.target) {
            let Some(slot) = tree.slot(selector, label.old) else {
                continue;
            };
            let finding = (self.finding)(cx, label, object, Site::of(tree, tree.key_node(slot)));
            let mut proposal = Proposal::safe();
            match tree.slot(selector, label.new) {
                None => tree.set_text(tree.key_node(slot), label.new),
                Some(new) if tree.str(tree.value(new)) == tree.str(tree.value(slot)) => {
                    tree.take(selector, label.old);
                }
                Some(_) => proposal = proposal.manual_because("It names both, with different values; keep one."),
            }
            cx.propose(tree, finding, label.dated(proposal));
        }
    }

    fn check_section(&self, cx: &mut Context, tree: &mut Tree, object: &Object, section: Id, proposal: &Proposal) {
        let names = label_names(tree, section);
        for label in self.reached(cx.settings.target) {
            if names.iter().any(|name| tree.str(*name) == Some(label.new)) {
                continue;
            }
            for &name in &names {
                if tree.str(name) == Some(label.old) {
                    let finding = (self.finding)(cx, label, object, Site::of(tree, name));
                    tree.set_text(name, label.new);
                    cx.propose(tree, finding, label.dated(proposal.clone()));
                }
            }
        }
    }
}

/// The scalars below `section` that name a node label.
fn label_names(tree: &Tree, section: Id) -> Vec<Id> {
    let mut names = Vec::new();
    tree.walk(section, &mut |slot| {
        if matches!(tree.key(slot), "key" | "topologyKey") {
            names.push(tree.value(slot));
        }
        // That one selects pods.
        tree.key(slot) != "labelSelector"
    });
    names
}
