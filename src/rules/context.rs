//! What a rule is told about the text that it sees, and where it hands in its findings.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::Catalog;
use crate::catalog::Version;
use crate::finding::{Finding, Fix, Held, Severity};
use crate::settings::Settings;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// A complete object: what it leaves out is absent.
    #[default]
    Whole,
    /// A merge patch: what it leaves out is someone else's to say.
    Patch,
    /// An object in a Helm release record, which must end up readable whatever else is lost.
    Record,
}

/// kubeadm v1beta4 moved one timeout from one document of a file to others.
#[derive(Clone, Debug, Default)]
pub struct KubeadmFile {
    pub control_plane_timeout: Option<String>,
    pub has_node_configuration: bool,
}

/// What is known of a document's surroundings.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub shape: Shape,
    /// Helm manages these objects.
    pub from_helm: bool,
    /// The file is in a folder of static Pod manifests.
    pub static_pods: bool,
    /// The best that any fix here can be, and why.
    pub limit: Option<(Fix, &'static str)>,
    /// Keys that a kustomize build supplies, so that no default is written for them.
    pub supplied: Vec<&'static str>,
    /// The document's own `apiVersion` is dealt with together with other files.
    pub version_is_handled: bool,
    /// The text is one of a kind cluster's `kubeadmConfigPatches`.
    pub kind_patch: bool,
    /// What the other documents of a kubeadm file say.
    pub kubeadm: KubeadmFile,
}

/// A word from outside the rules on one finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    Allow,
    Silence,
    Demote(Fix, String),
}

impl Ruling {
    /// The stricter of two rulings.
    pub fn or(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Allow, _) | (_, Self::Silence) => other,
            (Self::Demote(own, _), Self::Demote(fix, _)) if fix > own => other,
            _ => self,
        }
    }
}

/// Gives the ruling on a rule's finding at an offset.
pub type Referee<'r> = &'r dyn Fn(&str, usize) -> Ruling;

/// What stands behind the placeholders and holes of a template's view.
pub trait Template {
    /// `text` with its placeholders written as the actions that they stand for.
    fn source(&self, text: &str) -> String;
    /// Whether the text changes with the chart's or the app's version.
    fn is_volatile(&self, text: &str) -> bool;
    /// Whether the text is rendered inside quotes.
    fn is_quoted(&self, text: &str) -> bool;
    /// Whether the text at `offset` is rendered whenever that at `beside` is, and could be written there too.
    fn goes_with(&self, offset: usize, text: &str, beside: usize) -> bool;
    /// Whether the text at `offset` comes from a named template that can print more entries for other values.
    fn has_unseen_siblings(&self, offset: usize) -> bool;
    /// Whether the template writes this key anywhere, perhaps in an arm that this view does not take.
    fn writes_key(&self, key: &str) -> bool;
    /// A key that renders as `number` or `name`, whichever suits this port.
    fn port_key(&self, port: &str) -> Option<String>;
    /// A key whose entry is only rendered unless `value` renders as `unwanted`.
    fn key_unless(&self, key: &str, value: &str, unwanted: &str) -> Option<String>;
    /// For a hole filled from values: whether the default values put `key` there. `None` for any other hole.
    fn values_set(&self, hole: usize, key: &str) -> Option<bool>;
    /// Whether a hole is filled from values whose default holds no scalar.
    fn values_are_empty(&self, hole: usize) -> bool;
}

/// A hole whose values must be rewritten along with the object that reads them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FollowedHole {
    pub hole: usize,
    /// The keys from the object down to the hole; `""` for a list item.
    pub path: Vec<String>,
    /// The hole is the whole value there, not some entries among others.
    pub whole: bool,
    pub api: String,
    pub kind: String,
    pub finishing: bool,
    /// The rule and offset of the object's finding.
    pub finding: (String, usize),
}

/// What a run notes beside its findings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// Feature gates that the files set.
    pub gates: BTreeSet<String>,
    /// How many things of each sort refer to manifests that are not here to be read.
    pub unseen: BTreeMap<&'static str, usize>,
}

impl Notes {
    pub fn saw_reference(&mut self, sort: &'static str, count: usize) {
        if count > 0 {
            *self.unseen.entry(sort).or_default() += count;
        }
    }

    pub fn absorb(&mut self, other: Notes) {
        self.gates.extend(other.gates);
        other
            .unseen
            .into_iter()
            .for_each(|(sort, count)| self.saw_reference(sort, count));
    }
}

pub struct Context<'c> {
    pub catalog: &'c Catalog,
    pub settings: &'c Settings,
    pub scope: Scope,
    pub template: Option<&'c dyn Template>,
    pub referee: Referee<'c>,
    pub findings: Vec<Finding>,
    pub followed: Vec<FollowedHole>,
    pub notes: Notes,
    /// The document is to be deleted, and this comment left in its place.
    pub epitaph: Option<String>,
}

impl<'c> Context<'c> {
    pub fn new(catalog: &'c Catalog, settings: &'c Settings, scope: Scope, referee: Referee<'c>) -> Self {
        let (findings, followed) = (Vec::new(), Vec::new());
        Self {
            catalog,
            settings,
            scope,
            template: None,
            referee,
            findings,
            followed,
            notes: Notes::default(),
            epitaph: None,
        }
    }

    pub fn target(&self) -> Version {
        self.settings.target
    }

    /// Whether the target is Kubernetes 1.`minor` or newer.
    pub fn reaches(&self, minor: u16) -> bool {
        self.target() >= Version::kubernetes(minor)
    }

    /// Hands in a finding. Returns whether its fix is to be made.
    pub fn offer(&mut self, mut finding: Finding) -> bool {
        let settings = self.settings;
        let is_past = |release: Version| settings.from.is_some_and(|from| release <= from);
        let already_lived_with =
            finding.severity == Severity::Warning && !finding.deprecated && finding.since.is_some_and(is_past);
        if !settings.selects(&finding.rule) || already_lived_with {
            return false;
        }
        match (self.referee)(&finding.rule, finding.span.start) {
            Ruling::Silence => return false,
            Ruling::Demote(fix, why) => finding = finding.demoted(fix, &why),
            Ruling::Allow => {}
        }
        if let Some((fix, why)) = self.scope.limit {
            finding = finding.demoted(fix, why);
        }
        if finding.fix != Fix::None {
            let waits_for = finding
                .holds_from
                .filter(|release| settings.from.is_some() && !is_past(*release));
            let advice =
                waits_for.map(|release| format!("The fix only holds from {release}: apply it with that upgrade."));
            finding = finding.noting(advice.as_deref());
            finding.held = Held {
                is_unsafe: finding.fix == Fix::Unsafe && !settings.unsafe_fixes,
                deprecated: finding.deprecated && !settings.deprecated,
                upgrade: waits_for.is_some(),
            };
            finding.applied = !finding.held.any();
        }
        if let Some(template) = self.template {
            finding.message = template.source(&finding.message);
        }
        let applied = finding.applied;
        self.findings.push(finding);
        applied
    }

    /// Runs `rules` with every fix no better than `limit`.
    pub fn limited(&mut self, limit: Option<(Fix, &'static str)>, rules: impl FnOnce(&mut Self)) {
        let outer = self.scope.limit;
        self.scope.limit = outer.max(limit);
        rules(self);
        self.scope.limit = outer;
    }
}
