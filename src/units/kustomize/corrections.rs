//! Tells what builds add, makes the fixes that are accepted, and says what the builds should then give.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use serde_json::Value;

use super::additions::{Addition, Additions, Builds, Reviewed};
use super::amend::Transaction;
use super::carry::{BuiltFix, Correction, ELSEWHERE, correct};
use super::layer::Spot;
use super::model::{BuildStep, FollowerId, Model, ResourceId};
use super::origin::Origin;
use crate::diagnostic::{Applicability, Diagnostic, DiagnosticId, Finding, Objections, Proposal, Reason};
use crate::rules::convert::Blocked;
use crate::units::document::OpenDocuments;
use crate::units::draft::{Draft, Fault, Owners, all_owners};

const PICKS_UNSEEN: Reason = Reason::fixed(
    Applicability::Unsafe,
    "The patch may also be applied to objects that are not here to be read.",
);

/// What the fixes of additions should make of one object in one build.
pub struct Intended {
    pub object: Value,
    pub owners: Vec<DiagnosticId>,
}

/// By resource, steps, and whether another layer builds on the result.
pub type Intentions<'a> = HashMap<(ResourceId, &'a [BuildStep], bool), Intended>;

impl Builds<'_> {
    /// What holds back a fix of an origin, whatever the builds in sight say.
    fn limit(&self, addition: &Addition, shared_patches: &HashSet<Spot>) -> Option<Reason> {
        if let Some(why) = self.files.sources[addition.id.position.file.0].why_frozen() {
            return Some(Reason::manual(why));
        }
        match &addition.origin {
            Origin::Patch(id, _) => {
                let is_shared = shared_patches.contains(&self.model[*id].follower.body()?);
                is_shared.then_some(PICKS_UNSEEN)
            }
            Origin::Image(_) => None,
            Origin::Pair(_) => Some(Reason::manual(
                "It is added to every object of the build, so change it by hand.",
            )),
            Origin::Entry(_) => Some(Reason::manual("It is so in the object as this leaves it.")),
        }
    }

    /// The patches that may also be applied to objects that no file here shows.
    fn shared_patches(&self) -> HashSet<Spot> {
        let followers = self.model.followers.iter();
        let shared = followers.filter(|placed| {
            let layer = &self.model[placed.layer];
            placed.may_pick_unseen || layer.is_pinned || layer.may_be_foreign
        });
        shared.filter_map(|placed| placed.follower.body()).collect()
    }
}

/// What is changed in one go: a patch, whichever entries name it, or something else.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Holder {
    Patch(Spot, usize),
    Other(Origin),
}

impl Reviewed {
    /// `None` if none of its additions is among `accepted`.
    fn intended(&self, builds: Builds, accepted: &HashSet<DiagnosticId>) -> Option<(Owners, Option<Value>)> {
        let wanted = self.additions.iter().filter(|addition| accepted.contains(&addition.id));
        let (owners, findings): (Vec<_>, Vec<_>) = wanted.map(|wanted| (wanted.id.clone(), &wanted.found)).unzip();
        if owners.is_empty() {
            return None;
        }
        let fixed = builds
            .review(self.layer)
            .fixed(&self.object, &self.diagnostics, &findings);
        Some((owners.into(), fixed))
    }

    fn home(&self, owners: &Owners) -> Option<FollowerId> {
        self.additions.iter().rev().find_map(|addition| match addition.origin {
            Origin::Patch(id, _) if owners.contains(&addition.id) => Some(id),
            _ => None,
        })
    }
}

impl Additions {
    fn all(&self) -> impl Iterator<Item = &Addition> {
        self.0.iter().flat_map(|reviewed| &reviewed.additions)
    }

    /// Tells each addition that the review of its own file has not, and makes the fixes that are accepted.
    pub fn propose(&self, builds: Builds, objections: &Objections, open: &mut OpenDocuments, draft: &mut Draft) {
        if self.0.is_empty() {
            return;
        }
        let told: HashSet<DiagnosticId> = draft.diagnostics.iter().map(Diagnostic::id).collect();
        let is_news =
            |addition: &&Addition| builds.files.is_wanted(addition.id.position.file) && !told.contains(&addition.id);
        let shared_patches = builds.shared_patches();
        // Several builds may have one addition, whose fix must suit them all.
        let mut merged: BTreeMap<&DiagnosticId, (Finding, Proposal)> = BTreeMap::new();
        for addition in self.all().filter(is_news) {
            let Diagnostic { finding, proposal, .. } = &addition.found.diagnostic;
            let (known, all) = merged
                .entry(&addition.id)
                .or_insert_with(|| (finding.clone(), proposal.clone()));
            known.site.span = addition.span.clone();
            all.take_doubts_of(proposal.clone());
            all.holds_from = all.holds_from.max(proposal.holds_from);
            if let Some(limit) = builds.limit(addition, &shared_patches) {
                all.add(limit);
            }
        }
        for (id, (finding, proposal)) in merged {
            let reviewer = builds.files.reviewer(builds.store, id.position.file, objections);
            if let Some(diagnostic) = reviewer.tell(finding, proposal) {
                draft.carried.extend(diagnostic.is_accepted().then(|| id.clone()));
                draft.diagnostics.push(diagnostic);
            }
        }
        let accepted = draft.carried.iter().cloned().collect();
        self.fix(builds, &accepted, open, draft);
    }

    fn fix(&self, builds: Builds, accepted: &HashSet<DiagnosticId>, open: &mut OpenDocuments, draft: &mut Draft) {
        let mut numbers: HashMap<Holder, usize> = HashMap::new();
        let mut by_holder: Vec<Vec<(Correction, Owners)>> = Vec::new();
        for reviewed in &self.0 {
            let Some((owners, fixed)) = reviewed.intended(builds, accepted) else {
                continue;
            };
            let corrections = fixed.and_then(|fixed| {
                let fix = BuiltFix {
                    origins: builds.origins(),
                    steps: &reviewed.built.steps,
                    old: &reviewed.object,
                    new: &fixed,
                    home: reviewed.home(&owners),
                };
                fix.corrections().filter(|corrections| !corrections.is_empty())
            });
            let Some(corrections) = corrections else {
                draft.faults.push(Fault::of_one(&owners, Reason::manual(ELSEWHERE)));
                continue;
            };
            for correction in corrections {
                let number = *numbers
                    .entry(holder_of(builds.model, &correction.origin))
                    .or_insert_with(|| {
                        by_holder.push(Vec::new());
                        by_holder.len() - 1
                    });
                by_holder[number].push((correction, owners.clone()));
            }
        }
        for owned in by_holder {
            let owners = all_owners(owned.iter().map(|(_, owners)| owners));
            let corrections: Vec<&Correction> = owned.iter().map(|(correction, _)| correction).collect();
            let mut transaction = Transaction::new(open);
            if let Err(Blocked(why)) = correct(&mut transaction, builds.model, &corrections) {
                draft.faults.push(Fault::of_one(&owners, Reason::manual(why)));
            }
            transaction.commit(&owners);
        }
    }

    /// What each build should give whose additions a draft fixes.
    pub fn intentions(&self, builds: Builds, draft: &Draft) -> Intentions<'_> {
        let mut intentions = HashMap::new();
        if self.0.is_empty() {
            return intentions;
        }
        let accepted = draft.diagnostics.iter().filter(|diagnostic| diagnostic.is_accepted());
        let accepted: HashSet<DiagnosticId> = accepted.map(Diagnostic::id).collect();
        let corrected: HashSet<&DiagnosticId> = draft.carried.iter().collect();
        for reviewed in &self.0 {
            if reviewed
                .additions
                .iter()
                .any(|addition| corrected.contains(&addition.id))
                && let Some((owners, fixed)) = reviewed.intended(builds, &accepted)
            {
                let Reviewed { built, layer, .. } = reviewed;
                let is_inner = builds.model.inner_layers.contains(layer);
                // With no fixed object to go by, any change is a flaw.
                let object = fixed.unwrap_or_else(|| reviewed.object.clone());
                intentions.insert(
                    (built.resource, &built.steps[..], is_inner),
                    Intended {
                        object,
                        owners: owners.to_vec(),
                    },
                );
            }
        }
        intentions
    }
}

fn holder_of(model: &Model, origin: &Origin) -> Holder {
    if let Origin::Patch(id, _) = origin
        && let Some(patch) = &model[*id].follower.patch
    {
        return Holder::Patch(patch.spot, patch.number);
    }
    Holder::Other(origin.clone())
}
