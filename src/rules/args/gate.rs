//! One feature gate that a file sets.

use super::argument::{self, Argument, ArgumentChange, ArgumentFix};
use super::entries::ValueEntry;
use crate::catalog::{GateHistory, GateSet, Stage, Version};
use crate::diagnostic::Site;
use crate::rules::limits::Limit;
use crate::settings::Target;
use crate::syntax::text::Span;
use crate::syntax::yaml::{Id, Tree};
use crate::syntax::{action, stand_in};

pub const GATES_FLAG: &str = "feature-gates";
/// The gate of kubeadm that became a field. Its own rule reviews it, in a configuration file.
pub const ECDSA_GATE: &str = "PublicKeysECDSA";

pub struct Gate {
    pub name: String,
    /// `None` if a template or a variable decides.
    pub value: Option<bool>,
    /// The value as it is written.
    pub written: String,
    pub span: Span,
    /// The node that names it; `None` in a script.
    pub node: Option<Id>,
    /// The best that a fix can be for this gate alone.
    pub limit: Option<Limit>,
    pub fix: Option<ArgumentFix>,
}

impl Gate {
    pub fn new(name: &str, written: &str, span: Span, node: Option<Id>) -> Self {
        Self {
            name: name.to_owned(),
            value: argument::parse_bool(written),
            written: written.to_owned(),
            span,
            node,
            limit: None,
            fix: None,
        }
    }

    /// Reads an entry of `--feature-gates`. What is printed before its name is taken for whole entries.
    pub fn of_entry(argument: &Argument, entry: &ValueEntry) -> Self {
        let text = entry.unquoted();
        let mut own = text.trim_start_matches(stand_in::is_unknown);
        while let Some(action) = action::at(own, 0) {
            own = &own[action.span.end..];
        }
        let (name, value) = own.split_once('=').unwrap_or((own, ""));
        // A server that emulates a release takes the gates of each of its components apart.
        let name = name.trim().trim_start_matches("kube:");
        Self {
            limit: argument
                .limit
                .max((own.len() < text.len()).then_some(Limit::JoinedName)),
            ..Self::new(name, value.trim(), entry.span.clone(), argument.node)
        }
    }

    /// Its name once its fix is written; `None` if it goes.
    pub fn fixed_name(&self) -> Option<&str> {
        match self.fix.as_ref().map(|fix| &fix.change) {
            Some(ArgumentChange::Remove) => None,
            Some(ArgumentChange::Rename(new)) => Some(new),
            Some(ArgumentChange::Entries(_) | ArgumentChange::Join) | None => Some(&self.name),
        }
    }
}

/// A gate, as a check sees it.
pub struct ReviewedGate<'g> {
    pub gate: &'g Gate,
    pub history: &'g GateHistory<'g>,
    /// All that are set together, this one included.
    pub all: &'g [Gate],
    /// `None` in a script.
    pub tree: Option<&'g Tree<'g>>,
    /// The release whose gates the component is told to have.
    pub emulated: Option<Version>,
}

impl ReviewedGate<'_> {
    pub fn site(&self) -> Site {
        argument::site(self.tree, self.gate.node, GATES_FLAG, self.gate.span.clone())
    }

    /// The setting of a gate that counts, after the fixes so far.
    pub fn setting(&self, name: &str) -> Option<&Gate> {
        self.all.iter().rfind(|gate| gate.fixed_name() == Some(name))
    }

    /// Whether a component's gate is on, set or not. `None` if the target lacks it, or a template or a variable decides.
    pub fn is_on(&self, Target { catalog, settings }: Target, name: &str) -> Option<bool> {
        let state = catalog.gate(GateSet::Components, name).on(settings.target)?.entry;
        let by_stage = match state.stage {
            Stage::Removed => return None,
            Stage::Alpha => self.setting("AllAlpha"),
            Stage::Beta => self.setting("AllBeta"),
            Stage::Ga | Stage::Deprecated => None,
        };
        match self.setting(name).or(by_stage) {
            Some(gate) => gate.value,
            None => Some(state.default),
        }
    }
}
