//! The way from an object's version to the one that it should have.

use serde_json::json;

use crate::catalog::{Api, Catalog, Function, Hop, Standing, Step, StepKind, Version, group_of, version_of};
use crate::settings::{Settings, Target};
use crate::syntax::yaml::{Id, Place, Tree};

/// What is wrong with a version, as far as the target is concerned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    Removed(Version),
    Deprecated(Version),
    Superseded,
    /// The server that reads the record does not list it.
    Unserved,
    /// The add-on's newest release has dropped it, and nobody said which release the cluster runs.
    NoTarget(Version),
}

impl Trouble {
    pub fn of(settings: &Settings, from: Api, kind: &str) -> Option<Self> {
        let target = settings.target_for(from.pass);
        let is_reached = |release: &Version| target.is_some_and(|target| *release <= target);
        if let Some(removed) = from.removed().filter(is_reached) {
            Some(Self::Removed(removed))
        } else if let Some(server) = &settings.server {
            (!server.serves(&from.entry.api, kind)).then_some(Self::Unserved)
        } else if target.is_none() {
            from.removed().map(Self::NoTarget)
        } else if from.standing == Standing::Superseded {
            (settings.deprecated && is_reached(&from.pass.release)).then_some(Self::Superseded)
        } else {
            from.deprecated().filter(is_reached).map(Self::Deprecated)
        }
    }
}

#[derive(Clone, Debug)]
pub struct Route<'c> {
    pub from: Api<'c>,
    /// The kind that sets out.
    pub kind: &'c str,
    pub trouble: Trouble,
    /// Empty if the target serves no successor.
    pub hops: Vec<Hop<'c>>,
    pub to_api: String,
    pub to_kind: String,
    /// The oldest Kubernetes that serves the destination.
    pub holds_from: Option<Version>,
}

impl<'c> Route<'c> {
    fn new(from: Api<'c>, kind: &'c str, trouble: Trouble, hops: Vec<Hop<'c>>) -> Self {
        Self {
            from,
            kind,
            trouble,
            to_api: hops.last().map_or(from.entry.api.as_str(), |hop| hop.to_api).to_owned(),
            to_kind: hops.last().map_or(kind, |hop| hop.to_kind).to_owned(),
            hops,
            holds_from: None,
        }
    }

    /// `None` if the target has nothing against this version, or if it takes an object's fields to tell.
    pub fn find(target: Target<'c>, api: &str, kind: &str) -> Option<Self> {
        if !telling_keys(api, kind).is_empty() {
            return None;
        }
        Self::find_by_name(target, api, kind)
    }

    /// As [`Self::find`], for the object at `node`.
    pub fn for_object(target: Target<'c>, tree: &Tree, node: Id, api: &str, kind: &str) -> Option<Self> {
        let keys = telling_keys(api, kind);
        if !keys.is_empty() && keys.iter().all(|key| tree.get(node, key).is_none()) {
            return None;
        }
        Self::find_by_name(target, api, kind)
    }

    fn find_by_name(target: Target<'c>, api: &str, kind: &str) -> Option<Self> {
        let from = target.catalog.api(api, kind)?;
        let trouble = Trouble::of(target.settings, from, kind)?;
        let hops = match trouble {
            Trouble::NoTarget(_) => Vec::new(),
            _ => hops_to_last_served(target, from, kind),
        };
        let mut route = Self::new(from, from.kind(kind)?, trouble, hops);
        route.holds_from = target.catalog.arrival(&route.to_api, &route.to_kind);
        Some(route)
    }

    /// The way to one given later version, whatever the target serves.
    pub fn between(catalog: &'c Catalog, api: &str, kind: &str, to_api: &str) -> Option<Self> {
        let from = catalog.api(api, kind)?;
        let mut hops: Vec<Hop> = catalog.successors(api, kind).collect();
        let last = hops.iter().position(|hop| hop.to_api == to_api)?;
        hops.truncate(last + 1);
        Some(Self::new(from, from.kind(kind)?, Trouble::Superseded, hops))
    }

    /// The routes of every version and kind that is wanted, for selectors that name only part of one.
    pub fn all_for(target: Target<'c>, is_wanted: impl Fn(&str, &str) -> bool) -> Vec<Self> {
        let mut routes = Vec::new();
        for Api { entry, .. } in target.catalog.apis() {
            for kind in entry.kinds.iter().filter(|kind| is_wanted(&entry.api, kind)) {
                routes.extend(Self::find(target, &entry.api, kind));
            }
        }
        routes
    }

    pub fn old_api(&self) -> &'c str {
        &self.from.entry.api
    }

    pub fn is_error(&self) -> bool {
        matches!(self.trouble, Trouble::Removed(_) | Trouble::Unserved)
    }

    pub fn has_successor(&self) -> bool {
        !self.hops.is_empty()
    }

    pub fn changes_group(&self) -> bool {
        group_of(self.old_api()) != group_of(&self.to_api)
    }

    /// Whether the fields stay as they are all the way.
    pub fn keeps_fields(&self) -> bool {
        // What the old version had no field for is no part of its shape.
        let keeps_shape = |step: &Step| matches!(step.kind, StepKind::Call(Function::HpaStrays));
        self.hops
            .iter()
            .all(|hop| hop.from.entry.rewrite.iter().all(keeps_shape) && hop.from.entry.manual.is_none())
    }

    /// Writes the destination into an object or a reference, where it names a version.
    pub fn write_version(&self, tree: &mut Tree, node: Id) {
        if tree.get(node, "apiVersion").is_some() {
            tree.set(node, "apiVersion", &json!(self.to_api), Place::End);
        }
        if self.to_kind != self.kind && tree.str_at(node, "kind") == Some(self.kind) {
            tree.set(node, "kind", &json!(self.to_kind), Place::End);
        }
    }
}

/// Where a version and a kind do not say what an object is, the keys of which it must have one.
pub fn telling_keys(api: &str, kind: &str) -> &'static [&'static str] {
    match (api, kind) {
        // The scheduler's legacy policy.
        ("v1", "Policy") => &["predicates", "priorities"],
        _ => &[],
    }
}

fn hops_to_last_served<'c>(Target { catalog, settings }: Target<'c>, from: Api<'c>, kind: &str) -> Vec<Hop<'c>> {
    let api = &from.entry.api;
    let mut hops: Vec<Hop> = catalog.successors(api, kind).collect();
    let mut last = hops
        .iter()
        .rposition(|hop| settings.serves(catalog, from.pass, hop.to_api, hop.to_kind));
    // A record that cannot be read today is repaired for today, even if the target will want more.
    if last.is_none()
        && let Some(server) = &settings.server
        && !server.serves(api, kind)
    {
        last = hops.iter().rposition(|hop| server.serves(hop.to_api, hop.to_kind));
    }
    hops.truncate(last.map_or(0, |last| last + 1));
    hops
}

/// The route that an object out of sight must take, if it has this group, version and kind.
pub fn unseen_route<'c>(
    target: Target<'c>,
    group: Option<&str>,
    version: Option<&str>,
    kind: &str,
) -> Option<Route<'c>> {
    let fits = |api: &str, own_kind: &str| {
        own_kind == kind
            && group.is_none_or(|group| group == group_of(api))
            && version.is_none_or(|version| version == version_of(api))
    };
    // Where no version is named, the newest old one changes least, and only a removed one says anything.
    Route::all_for(target, fits)
        .into_iter()
        .filter(|route| route.has_successor() && (version.is_some() || route.is_error()))
        .min_by_key(|route| route.hops.len())
}
