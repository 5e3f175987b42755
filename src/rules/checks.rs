//! The checks that apply on a target, sorted by the place that they look at.

use super::args::argument::ArgumentFix;
use super::args::command::ScriptCommand;
use super::args::gate::ReviewedGate;
use super::context::Context;
use super::objects::{KubeadmCluster, Object, Reference};
use super::pod::PodTemplate;
use super::rule::{ArgumentCheck, Check, Registered};
use super::version::ReviewedVersion;
use crate::catalog::Version;
use crate::syntax::yaml::{Id, Tree};

/// One list for each variant of [`Check`], in the registry's order.
#[derive(Default)]
pub struct Checks {
    pub chart_metadata: Vec<fn(&mut Context, &mut Tree)>,
    pub version: Vec<fn(&mut Context, &mut Tree, &ReviewedVersion)>,
    pub object: Vec<fn(&mut Context, &mut Tree, &Object)>,
    pub built_in: Vec<fn(&mut Context, &mut Tree, &Object)>,
    pub pod: Vec<fn(&mut Context, &mut Tree, &PodTemplate)>,
    pub outcome: Vec<fn(&mut Context, &mut Tree, &Object)>,
    pub reference: Vec<fn(&mut Context, &mut Tree, Reference)>,
    pub query: Vec<fn(&mut Context, &mut Tree, Id)>,
    pub kubeadm_cluster: Vec<fn(&mut Context, &mut Tree, KubeadmCluster)>,
    pub configuration: Vec<fn(&mut Context, &mut Tree, Id, &str)>,
    argument: Vec<ArgumentCheck>,
    flag: Vec<FlagCheck>,
    pub gate: Vec<fn(&mut Context, &ReviewedGate) -> Option<ArgumentFix>>,
    pub command: Vec<fn(&mut Context, &ScriptCommand)>,
}

struct FlagCheck {
    names: &'static [&'static str],
    check: ArgumentCheck,
}

impl Checks {
    pub fn new(registry: &[Registered], target: Version) -> Self {
        let mut checks = Self::default();
        for registered in registry {
            let own = match registered {
                Registered::Rule(rule) if rule.applies_from > target => continue,
                Registered::Rule(rule) => rule.checks,
                Registered::Family(family) => family.checks,
            };
            for check in own {
                checks.add(*check);
            }
        }
        checks
    }

    fn add(&mut self, check: Check) {
        match check {
            Check::ChartMetadata(check) => self.chart_metadata.push(check),
            Check::Version(check) => self.version.push(check),
            Check::Object(check) => self.object.push(check),
            Check::BuiltIn(check) => self.built_in.push(check),
            Check::Pod(check) => self.pod.push(check),
            Check::Outcome(check) => self.outcome.push(check),
            Check::Reference(check) => self.reference.push(check),
            Check::Query(check) => self.query.push(check),
            Check::KubeadmCluster(check) => self.kubeadm_cluster.push(check),
            Check::Configuration(check) => self.configuration.push(check),
            Check::Argument(check) => self.argument.push(check),
            Check::Flag(names, check) => self.flag.push(FlagCheck { names, check }),
            Check::Gate(check) => self.gate.push(check),
            Check::Command(check) => self.command.push(check),
        }
    }

    /// Those that read the value of this flag.
    pub fn of_flag(&self, name: &str) -> impl Iterator<Item = ArgumentCheck> {
        let named = self.flag.iter().filter(move |flag| flag.names.contains(&name));
        named.map(|flag| flag.check)
    }

    /// All that see an argument of this name.
    pub fn of_argument(&self, name: &str) -> impl Iterator<Item = ArgumentCheck> {
        self.argument.iter().copied().chain(self.of_flag(name))
    }
}
