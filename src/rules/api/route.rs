//! The way from an object's version to the one that it should have, and the rewrites along it.

use super::rewrite::{Attempt, Rewrite, blocked};
use super::{functions, steps};
use crate::catalog::Version;
use crate::catalog::{Action, Api, Catalog, FieldPath, KUBERNETES, OLDEST, Pass, Standing, group_of};
use crate::finding::Finding;
use crate::rules::select;
use crate::settings::Settings;
use crate::syntax::text::Span;
use crate::syntax::yaml::{Id, Tree};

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

#[derive(Clone, Debug)]
pub struct Route<'c> {
    pub from: Api<'c>,
    pub trouble: Trouble,
    /// The entries to apply. None if the target serves no successor.
    pub hops: Vec<Api<'c>>,
    pub to_api: String,
    pub to_kind: String,
    pub holds_from: Option<Version>,
}

fn product_name(pass: &Pass) -> &str {
    if pass.product == KUBERNETES {
        "Kubernetes"
    } else {
        &pass.product
    }
}

pub(super) fn trouble(settings: &Settings, from: Api, kind: &str) -> Option<Trouble> {
    let target = settings.target_for(from.pass);
    let reached = |release: &Version| target.is_some_and(|target| *release <= target);
    if let Some(removed) = from.removed().filter(reached) {
        return Some(Trouble::Removed(removed));
    }
    match &settings.server {
        Some(server) => (!server.serves(&from.entry.api, kind)).then_some(Trouble::Unserved),
        None if target.is_none() => from.removed().map(Trouble::NoTarget),
        None if from.standing == Standing::Superseded => {
            (settings.deprecated && reached(&from.pass.release)).then_some(Trouble::Superseded)
        }
        None => from.deprecated().filter(reached).map(Trouble::Deprecated),
    }
}

impl<'c> Route<'c> {
    /// `None` if the target has nothing against this version.
    pub fn find(catalog: &'c Catalog, settings: &Settings, api: &str, kind: &str) -> Option<Self> {
        let from = catalog.api(api, kind)?;
        let trouble = trouble(settings, from, kind)?;
        let mut hops: Vec<_> = catalog.successors(api, kind).collect();
        let last_served =
            |served: &dyn Fn(&str, &str) -> bool| hops.iter().rposition(|(_, (api, kind))| served(api, kind));
        let mut last = last_served(&|api, kind| settings.serves(catalog, from.pass, api, kind));
        if let Some(server) = settings.server.as_ref().filter(|server| !server.serves(api, kind)) {
            // A record that cannot be read today is repaired for today, even if the target will want more.
            last = last.or_else(|| last_served(&|api, kind| server.serves(api, kind)));
        }
        hops.truncate(
            last.filter(|_| !matches!(trouble, Trouble::NoTarget(_)))
                .map_or(0, |last| last + 1),
        );
        let (to_api, to_kind) = hops.last().map_or((api, kind), |(_, next)| *next);
        let arrival = catalog
            .introduction(to_api, Some(to_kind))
            .filter(|pass| pass.product == KUBERNETES && pass.release > OLDEST);
        let (to_api, to_kind) = (to_api.to_owned(), to_kind.to_owned());
        let hops = hops.into_iter().map(|(entry, _)| entry).collect();
        Some(Self {
            from,
            trouble,
            hops,
            to_api,
            to_kind,
            holds_from: arrival.map(|pass| pass.release),
        })
    }

    /// The way to one given later version, whatever the target serves.
    pub fn between(catalog: &'c Catalog, api: &str, kind: &str, to_api: &str) -> Option<Self> {
        let hops: Vec<_> = catalog.successors(api, kind).collect();
        let last = hops.iter().position(|(_, (api, _))| *api == to_api)?;
        let (from, to_kind) = (hops[0].0, hops[last].1.1.to_owned());
        let hops = hops[..=last].iter().map(|(entry, _)| *entry).collect();
        Some(Self {
            from,
            trouble: Trouble::Superseded,
            hops,
            to_api: to_api.to_owned(),
            to_kind,
            holds_from: None,
        })
    }

    /// The routes of every version of a kind that the target has something against, for selectors that name
    /// a group, a version, or neither.
    pub fn all_for(
        catalog: &'c Catalog,
        settings: &Settings,
        wanted: impl Fn(&str, &str) -> bool,
    ) -> Vec<(&'c str, Self)> {
        let pairs = catalog.apis().flat_map(|api| {
            api.entry
                .kinds
                .iter()
                .map(move |kind| (api.entry.api.as_str(), kind.as_str()))
        });
        pairs
            .filter(|(api, kind)| wanted(api, kind))
            .filter_map(|(api, kind)| Some((kind, Self::find(catalog, settings, api, kind)?)))
            .collect()
    }

    pub fn is_error(&self) -> bool {
        matches!(self.trouble, Trouble::Removed(_) | Trouble::Unserved)
    }

    pub fn changes_group(&self) -> bool {
        group_of(&self.from.entry.api) != group_of(&self.to_api)
    }

    /// Whether the fields stay as they are all the way.
    pub fn keeps_fields(&self) -> bool {
        self.hops
            .iter()
            .all(|hop| hop.entry.rewrite.is_empty() && hop.entry.manual.is_none())
    }

    /// The finding for `subject`, a phrase that ends just before the version: "Ingress `web` uses".
    pub fn finding(&self, rule: &str, span: Span, subject: &str) -> Finding {
        let (api, product) = (&self.from.entry.api, product_name(self.from.pass));
        let will_remove = self
            .from
            .removed()
            .map(|release| format!(" and removes in {release}"))
            .unwrap_or_default();
        let what = match self.trouble {
            Trouble::Removed(release) if product == "Kubernetes" && release <= OLDEST => {
                format!("which {product} {OLDEST} no longer serves")
            }
            Trouble::Removed(release) | Trouble::NoTarget(release) => format!("which {product} removed in {release}"),
            Trouble::Deprecated(release) => format!("which {product} deprecated in {release}{will_remove}"),
            Trouble::Superseded => "which has a newer version".to_owned(),
            Trouble::Unserved => "which this server does not serve".to_owned(),
        };
        let way_out = match self.trouble {
            Trouble::NoTarget(_) => format!(". Say which release the cluster runs with `--target {product}=VERSION`"),
            _ if self.hops.is_empty() => String::new(),
            _ if self.from.has_kind(&self.to_kind) => format!("; use {}", self.to_api),
            _ => format!("; use {} {}", self.to_api, self.to_kind),
        };
        let message = format!("{subject} {api}, {what}{way_out}.");
        let is_kubernetes = self.from.pass.product == KUBERNETES;
        match self.trouble {
            Trouble::Removed(release) => Finding::error(rule, span, message).since(is_kubernetes.then_some(release)),
            Trouble::Unserved => Finding::error(rule, span, message),
            Trouble::Deprecated(release) => {
                Finding::deprecation(rule, span, message).since(is_kubernetes.then_some(release))
            }
            Trouble::Superseded | Trouble::NoTarget(_) => Finding::deprecation(rule, span, message),
        }
        .holds_from(self.holds_from)
    }

    /// Rewrites the body, hop by hop.
    pub fn rewrite<'r>(&self, rw: &mut Rewrite<'r, '_>) -> Attempt
    where
        'c: 'r,
    {
        for hop in &self.hops {
            if let Some(why) = &hop.entry.manual {
                return blocked(why);
            }
            rw.verdict.reviews.extend(hop.entry.unsafe_because.clone());
            rw.verdict.notes.extend(hop.entry.note.clone());
            (rw.api, rw.finishing) = (&hop.entry.api, false);
            hop.entry.rewrite.iter().try_for_each(|step| steps::run(rw, step))?;
            rw.kind = hop.entry.to_kind.clone().unwrap_or_else(|| rw.kind.clone());
        }
        Ok(())
    }

    /// Whether the object has fields that only a later version has.
    pub fn has_new_fields(&self, tree: &Tree, object: Id) -> bool {
        self.hops
            .iter()
            .flat_map(|hop| &hop.entry.rewrite)
            .any(|step| match &step.action {
                Action::Call(function) => functions::new_fields(*function)
                    .iter()
                    .any(|path| !select(tree, object, &FieldPath::of(path).0).is_empty()),
                _ => false,
            })
    }
}

/// Finishes what an earlier migration to the object's version left undone. Returns the entry that it came from.
pub fn finish<'r>(catalog: &'r Catalog, rw: &mut Rewrite<'r, '_>, api: &str) -> (Option<Api<'r>>, Attempt) {
    let mut finished = None;
    for earlier in catalog.predecessors(api, &rw.kind.clone()) {
        (rw.api, rw.finishing) = (&earlier.entry.api, true);
        let (mark, verdict) = (rw.tree.mark(), std::mem::take(&mut rw.verdict));
        let signs = earlier.entry.rewrite.iter().filter(|step| step.shows_half_done());
        // What cannot be seen is no sign of anything, so a step that is blocked counts only if it began.
        signs.for_each(|step| drop(steps::run(rw, step)));
        let is_half_done = rw.tree.mark() != mark;
        rw.tree.roll_back(mark);
        let holes = std::mem::replace(&mut rw.verdict, verdict).holes;
        if is_half_done {
            finished = Some(earlier);
            if let Err(why) = earlier.entry.rewrite.iter().try_for_each(|step| steps::run(rw, step)) {
                return (finished, Err(why));
            }
        } else {
            rw.verdict.holes.extend(holes);
        }
    }
    (finished, Ok(()))
}
