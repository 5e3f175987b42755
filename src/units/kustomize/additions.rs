//! What the rules find in finished builds and in no file, told and fixed where a patch or an entry adds it.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;
use serde_json::Value;

use super::amend::Transaction;
use super::built_review::{BuiltFinding, BuiltReview, Part};
use super::carry::{BuiltFix, Correction, ELSEWHERE, correct};
use super::effect::UNKNOWN;
use super::files::KustomizeFiles;
use super::layer::Spot;
use super::model::{BuildStep, BuiltObject, FollowerId, LayerId, Model, ResourceId};
use super::origin::{Origin, Origins};
use super::run::Run;
use super::screen::{Screen, WrittenTexts};
use super::unprinted::is_local;
use crate::diagnostic::{Applicability, Diagnostic, DiagnosticId, Finding, Objections, Position, Proposal, Reason};
use crate::rules::Scope;
use crate::rules::convert::Blocked;
use crate::syntax::text::Span;
use crate::units::document::OpenDocuments;
use crate::units::draft::{Draft, Fault, Owners, all_owners};
use crate::units::store::Store;

/// Finding the step at fault takes a review for each, so only this many of the last are tried.
const MAX_BLAMED_STEPS: usize = 32;

/// A tree's files and builds.
#[derive(Clone, Copy)]
pub struct Builds<'b> {
    pub files: &'b KustomizeFiles<'b>,
    pub store: &'b Store,
    pub model: &'b Model,
}

struct Addition {
    found: BuiltFinding,
    origin: Origin,
    /// Its place and rule in the origin's file.
    id: DiagnosticId,
    span: Span,
}

/// One object in one build, to which that adds something that a rule finds.
struct Reviewed {
    layer: LayerId,
    built: BuiltObject,
    object: Value,
    /// All that the rules say of it, whoever wrote the fields.
    diagnostics: Vec<Diagnostic>,
    additions: Vec<Addition>,
}

#[derive(Default)]
pub struct Additions(Vec<Reviewed>);

/// What the fixes of additions should make of one object in one build.
pub struct Intended {
    pub object: Value,
    pub owners: Vec<DiagnosticId>,
}

/// By resource, steps, and whether another layer builds on the result.
pub type Intentions<'a> = HashMap<(ResourceId, &'a [BuildStep], bool), Intended>;

impl Builds<'_> {
    fn origins(&self) -> Origins<'_> {
        let Self { model, store, .. } = *self;
        Origins { model, store }
    }

    fn review(&self, layer: LayerId) -> BuiltReview<'_> {
        let model = self.model;
        BuiltReview {
            reviewer: self.files.reviewer(self.store, model[layer].file, Objections::none()),
            scope: Scope {
                is_patched: model.inner_layers.contains(&layer) || model[layer].is_component,
                // The model has neither generators nor the references that follow a new name.
                is_built_on: true,
                may_be_renamed: true,
                ..Scope::default()
            },
        }
    }

    /// Each object that a build may add something to, once for each way in which it is built.
    fn candidates(&self) -> Vec<(LayerId, &BuiltObject)> {
        let Self { files, store, model } = *self;
        let texts = WrittenTexts::of(model);
        let mut screens = HashMap::new();
        let mut seen = HashSet::new();
        let is_candidate = |(layer, built): &(LayerId, &'_ BuiltObject)| {
            let prefilter = &*files.profile(model[*layer].file).prefilter;
            let screen = screens.entry(std::ptr::from_ref(prefilter));
            screen
                .or_insert_with(|| Screen::new(model, store, prefilter, &texts))
                .admits(built)
        };
        let built_on = model
            .objects()
            .filter(|(_, built)| !built.steps.is_empty() && !built.is_fetched);
        built_on
            .filter(is_candidate)
            .filter(|(layer, built)| seen.insert((built.resource, &built.steps, model.inner_layers.contains(layer))))
            .collect()
    }

    /// `None` unless every step can be followed.
    fn build(&self, resource: ResourceId, steps: &[BuildStep]) -> Option<Value> {
        let outcome = Run::of(self.model, steps).on(&self.model[resource].data).ok()?;
        outcome.object.filter(|_| outcome.failures == 0)
    }

    fn reviewed(&self, layer: LayerId, built: &BuiltObject) -> Option<Reviewed> {
        let object = self
            .build(built.resource, &built.steps)
            .filter(|object| !is_local(object))?;
        let review = self.review(layer);
        let (findings, diagnostics) = review.findings(&object);
        let mut earlier = HashMap::new();
        let mut additions = Vec::new();
        for mut found in findings {
            let origin = self.origins().of(&built.steps, &object, &found.path).or_else(|| {
                found.part = Part::Value;
                let step = self.step_at_fault(&review, built, &found.diagnostic.finding, &mut earlier)?;
                // What is wrong with a text that is not known is not known either.
                let is_known = !object.to_string().contains(UNKNOWN);
                self.origins().entry_of(step).filter(|_| is_known).map(Origin::Entry)
            });
            if let Some(origin) = origin
                && let Some((Position { file, .. }, span)) = self.origins().site(&origin, &found.part)
            {
                let id = DiagnosticId {
                    position: Position {
                        file,
                        offset: span.start,
                    },
                    rule: found.diagnostic.finding.rule.clone(),
                };
                additions.push(Addition {
                    found,
                    origin,
                    id,
                    span,
                });
            }
        }
        (!additions.is_empty()).then(|| Reviewed {
            layer,
            built: built.clone(),
            object,
            diagnostics,
            additions,
        })
    }

    /// The step from which on a finding stands; `None` if the base has it by itself. `earlier` keeps the findings
    /// after so many steps.
    fn step_at_fault(
        &self,
        review: &BuiltReview,
        built: &BuiltObject,
        finding: &Finding,
        earlier: &mut HashMap<usize, Vec<BuiltFinding>>,
    ) -> Option<BuildStep> {
        let mut stands_after = |count: usize| {
            let findings = earlier.entry(count).or_insert_with(|| {
                let object = self.build(built.resource, &built.steps[..count]);
                object.map(|object| review.findings(&object).0).unwrap_or_default()
            });
            let mut findings = findings.iter().map(|found| &found.diagnostic.finding);
            findings.any(|other| other.rule == finding.rule && other.site.field == finding.site.field)
        };
        if stands_after(0) {
            return None;
        }
        let mut counts = (0..built.steps.len()).rev().take(MAX_BLAMED_STEPS);
        counts
            .find(|count| !stands_after(*count))
            .map(|count| built.steps[count])
    }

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
            Origin::Entry(_) => Some(Reason::manual("It is so once this has been applied.")),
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

const PICKS_UNSEEN: Reason = Reason::fixed(
    Applicability::Unsafe,
    "The patch may also be applied to objects that are not here to be read.",
);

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
    pub fn find(builds: Builds) -> Self {
        let candidates = builds.candidates().into_par_iter().with_min_len(4);
        Self(
            candidates
                .filter_map(|(layer, built)| builds.reviewed(layer, built))
                .collect(),
        )
    }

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
        let mut accepted = HashSet::new();
        for (id, (finding, proposal)) in merged {
            let reviewer = builds.files.reviewer(builds.store, id.position.file, objections);
            if let Some(diagnostic) = reviewer.tell(finding, proposal) {
                accepted.extend(diagnostic.is_accepted().then(|| id.clone()));
                draft.diagnostics.push(diagnostic);
            }
        }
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
        let corrected: HashSet<DiagnosticId> = self.corrected(draft).into_iter().collect();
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

    /// The accepted fixes of a draft that were made here. A rule's own proposal has the changes of its tree.
    pub fn corrected(&self, draft: &Draft) -> Vec<DiagnosticId> {
        let known: HashSet<&DiagnosticId> = self.all().map(|addition| &addition.id).collect();
        let accepted = draft.diagnostics.iter().filter(|diagnostic| diagnostic.is_accepted());
        let without_changes = accepted.filter(|diagnostic| diagnostic.proposal.operations.is_empty());
        without_changes
            .map(Diagnostic::id)
            .filter(|id| known.contains(id))
            .collect()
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
