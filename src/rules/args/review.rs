//! Runs the checks on arguments and gates, and notes on each the fix that was accepted.

use super::argument::{Argument, ReviewedArgument, set_entries};
use super::gate::{GATES_FLAG, Gate, ReviewedGate};
use crate::catalog::{Component, GateSet, OLDEST, Version};
use crate::rules::checks::Checks;
use crate::rules::context::Context;
use crate::syntax::yaml::Tree;

/// Whose arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Program {
    Component(Component),
    /// Only its gates are reviewed.
    Kubeadm,
}

#[derive(Clone, Copy)]
pub struct Reviewer<'r> {
    pub checks: &'static Checks,
    /// The document that holds what is reviewed; `None` in a script.
    pub tree: Option<&'r Tree<'r>>,
}

impl<'r> Reviewer<'r> {
    pub fn of_document(checks: &'static Checks, tree: &'r Tree<'r>) -> Self {
        Self {
            checks,
            tree: Some(tree),
        }
    }

    pub fn arguments(self, cx: &mut Context, program: Program, arguments: &mut [Argument]) {
        let Program::Component(component) = program else {
            return self.gate_flags(cx, GateSet::Kubeadm, arguments);
        };
        for index in 0..arguments.len() {
            let reviewed = ReviewedArgument {
                component,
                argument: &arguments[index],
                all: arguments,
                tree: self.tree,
            };
            arguments[index].fix = cx.limited(reviewed.argument.limit, |cx| {
                let mut checks = self.checks.of_argument(&reviewed.argument.name);
                checks.find_map(|check| check(cx, &reviewed))
            });
        }
        self.gate_flags(cx, GateSet::Components, arguments);
    }

    pub fn gates(self, cx: &mut Context, set: GateSet, gates: &mut [Gate]) {
        self.emulated_gates(cx, set, gates, None);
    }

    fn emulated_gates(self, cx: &mut Context, set: GateSet, gates: &mut [Gate], emulated: Option<Version>) {
        for index in 0..gates.len() {
            let gate = &gates[index];
            let history = &cx.catalog.gate(set, &gate.name);
            if history.introduced().is_none() {
                continue;
            }
            cx.review.notes.gates.insert(gate.name.clone());
            let reviewed = ReviewedGate {
                gate,
                history,
                all: gates,
                tree: self.tree,
                emulated,
            };
            gates[index].fix = cx.limited(gate.limit, |cx| {
                self.checks.gate.iter().find_map(|check| check(cx, &reviewed))
            });
        }
    }

    /// Repeated `--feature-gates` flags add up, so they are reviewed as one.
    fn gate_flags(self, cx: &mut Context, set: GateSet, arguments: &mut [Argument]) {
        let mut gates = Vec::new();
        for argument in arguments.iter().filter(|argument| argument.name == GATES_FLAG) {
            gates.extend(argument.entries().iter().map(|entry| Gate::of_entry(argument, entry)));
        }
        self.emulated_gates(cx, set, &mut gates, emulated_release(arguments));
        let mut gates = gates.into_iter();
        for argument in arguments.iter_mut().filter(|argument| argument.name == GATES_FLAG) {
            let mut kept = Vec::new();
            let mut owners = Vec::new();
            for (entry, gate) in argument.entries().into_iter().zip(&mut gates) {
                kept.push(gate.fixed_name().map(|name| entry.text.replacen(&gate.name, name, 1)));
                if let Some(fix) = gate.fix {
                    owners.extend(fix.owners);
                }
            }
            argument.fix = set_entries(kept, owners);
        }
    }
}

/// One that cannot be read may be any.
fn emulated_release(arguments: &[Argument]) -> Option<Version> {
    let flag = arguments.iter().rfind(|argument| argument.name == "emulated-version")?;
    let value = flag.value.as_deref().unwrap_or_default();
    Some(value.trim_start_matches("kube=").parse().unwrap_or(OLDEST))
}
