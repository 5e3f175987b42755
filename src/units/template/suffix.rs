//! What a template prints on a managed cluster, which reports a version such as `v1.34.3-eks-1`.

use std::collections::BTreeSet;

use super::projector::{Memory, Projector};
use super::views::{self, Start, Survey};
use super::writes::values_at_margin;
use crate::diagnostic::Position;
use crate::rules::convert::Route;

/// A removed version that a template prints only there.
pub struct Relapse {
    pub api: String,
    /// Where it is printed.
    pub site: usize,
    /// Where the constraints end that `-0` would mend.
    pub lower_bounds: BTreeSet<Position>,
}

pub fn relapse(projector: Projector, start: &Start, plain: &Survey) -> Option<Relapse> {
    let usual = &plain.rendered.as_ref().filter(|_| plain.signs.minds_suffix)?.text;
    let memory = &Memory {
        has_vendor_suffix: true,
        ..Memory::default()
    };
    let managed = views::survey(Projector { memory, ..projector }, start).rendered?;
    let usual_versions: BTreeSet<&str> = values_at_margin(usual, "apiVersion").collect();
    let kinds: BTreeSet<&str> = values_at_margin(&managed.text, "kind").collect();
    let is_removed = |api: &str| {
        let mut routes = kinds.iter().filter_map(|kind| Route::find(projector.target, api, kind));
        routes.any(|route| route.is_error())
    };
    let api =
        values_at_margin(&managed.text, "apiVersion").find(|api| !usual_versions.contains(api) && is_removed(api))?;
    Some(Relapse {
        api: api.to_owned(),
        site: managed.site(api.as_ptr().addr() - managed.text.as_ptr().addr()),
        lower_bounds: plain.signs.lower_bounds.clone(),
    })
}
