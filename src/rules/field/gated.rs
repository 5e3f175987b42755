//! Fields of a component's configuration that need a feature gate.

use crate::catalog::{GateSet, Stage};
use crate::rules::context::Context;
use crate::rules::scope::Shape;
use crate::syntax::stand_in::{Lookup, Sight};
use crate::syntax::yaml::{Id, Tree};

/// Whether the configuration at `node` leaves a gate off on the target, as far as its document shows.
pub(super) fn is_off(cx: &Context, tree: &Tree, node: Id, gate: &str) -> bool {
    let Some(state) = cx.catalog.gate(GateSet::Components, gate).on(cx.settings.target) else {
        return false;
    };
    let of_stage = match state.entry.stage {
        Stage::Removed => return false,
        _ if state.entry.locked => return !state.entry.default,
        Stage::Alpha => Some("AllAlpha"),
        Stage::Beta => Some("AllBeta"),
        Stage::Ga | Stage::Deprecated => None,
    };
    let gates = tree.lookup(node, "featureGates");
    for name in [gate].into_iter().chain(of_stage) {
        let setting = match gates {
            Lookup::Present(gates) => tree.lookup(gates, name),
            other => other,
        };
        match setting {
            Lookup::Present(value) => return tree.bool(value) == Some(false),
            Lookup::Unknown => return false,
            // Talos keeps the flags beside the configuration.
            Lookup::Absent if tree.text().contains(name) => return false,
            Lookup::Absent => {}
        }
    }
    !state.entry.default && cx.scope.shape == Shape::Whole && !cx.scope.is_drop_in && cx.template.is_none()
}
