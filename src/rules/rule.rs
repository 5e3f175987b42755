//! What a rule is: its page, its triggers and its checks.

use super::args::argument::{ArgumentFix, ReviewedArgument};
use super::args::command::ScriptCommand;
use super::args::gate::ReviewedGate;
use super::context::Context;
use super::objects::{KubeadmCluster, Object, Reference};
use super::page::Pages;
use super::pod::PodTemplate;
use super::trigger::{Term, Trigger};
use super::version::ReviewedVersion;
use crate::catalog::{Catalog, Version};
use crate::settings::Target;
use crate::syntax::yaml::{Id, Tree};

/// A rule that is written in Rust.
pub struct Rule {
    pub id: &'static str,
    pub summary: &'static str,
    /// Paragraphs.
    pub details: &'static [&'static str],
    /// A text that the rule reports. The docs show it before and after its fix.
    pub example: Option<&'static str>,
    pub sources: &'static [&'static str],
    /// On an older target, its triggers and checks are left out.
    pub applies_from: Version,
    pub triggers: Triggers,
    pub checks: &'static [Check],
}

/// The rules that one part of the passes defines, if any.
pub struct Family {
    pub ids: fn(&Catalog) -> Vec<&str>,
    /// Writes their pages.
    pub document: fn(&Catalog, &mut Pages),
    pub triggers: fn(Target) -> Vec<Trigger>,
    pub checks: &'static [Check],
}

/// A document is only parsed if a trigger fires on its text.
#[derive(Clone, Copy)]
pub enum Triggers {
    /// Any of these, each with all of its terms.
    Any(&'static [&'static [Term<'static>]]),
    /// They depend on the passes.
    Derived(fn(Target) -> Vec<Trigger>),
    /// It looks at arguments or gates, and whatever holds those has triggers of its own.
    OfHolders,
    /// No text's own words decide when to look: a unit, a server, the definitions of the run, or another rule do.
    None,
}

pub type ArgumentCheck = fn(&mut Context, &ReviewedArgument) -> Option<ArgumentFix>;

/// Where a rule looks. The driver finds each such place, and sets the limit that holds for fixes there.
#[derive(Clone, Copy)]
pub enum Check {
    /// The document of a `Chart.yaml`. No other check sees it.
    ChartMetadata(fn(&mut Context, &mut Tree)),
    /// An object, with the version and kind that it was written with. These checks come first.
    Version(fn(&mut Context, &mut Tree, &ReviewedVersion)),
    /// An object of any kind, as its new version has it.
    Object(fn(&mut Context, &mut Tree, &Object)),
    /// An object of one of Kubernetes' own groups, other than a Pod.
    BuiltIn(fn(&mut Context, &mut Tree, &Object)),
    /// A Pod, or a pod template in an object of any kind.
    Pod(fn(&mut Context, &mut Tree, &PodTemplate)),
    /// An object that goes to a server, as all the checks above have left it.
    Outcome(fn(&mut Context, &mut Tree, &Object)),
    /// A map that names another object by version and kind.
    Reference(fn(&mut Context, &mut Tree, Reference)),
    /// The value of a key that may hold a PromQL query.
    Query(fn(&mut Context, &mut Tree, Id)),
    /// kubeadm's ClusterConfiguration, alone or inside an object of Cluster API.
    KubeadmCluster(fn(&mut Context, &mut Tree, KubeadmCluster)),
    /// A component's configuration that does not name its kind, and that kind.
    Configuration(fn(&mut Context, &mut Tree, Id, &str)),
    /// Any argument of a component. Its holder writes the fix.
    Argument(ArgumentCheck),
    /// An argument with one of these names. Such a flag takes a value, so `--flag value` is read as one argument.
    Flag(&'static [&'static str], ArgumentCheck),
    /// One feature gate that the passes know. Its holder writes the fix.
    Gate(fn(&mut Context, &ReviewedGate) -> Option<ArgumentFix>),
    /// A command of a script, other than one that starts a component.
    Command(fn(&mut Context, &ScriptCommand)),
}

/// One line of the registry.
#[derive(Clone, Copy)]
pub enum Registered {
    Rule(&'static Rule),
    Family(&'static Family),
}
