//! Builds the edited tree, and compares each object with what the same build gave before.

use std::sync::OnceLock;

use hashbrown::HashSet;
use rayon::prelude::*;
use serde_json::Value;

use super::compare::{self, Change, FieldPath};
use super::corrections::{Intended, Intentions};
use super::effect::{Effect, with_plain_texts};
use super::files::KustomizeFiles;
use super::flaw::Flaw;
use super::layer::Spot;
use super::model::{BuildStep, BuiltObject, Fit, FollowerId, Model};
use super::operations::pointer_keys;
use super::pairs::{Pair, pairs, start_afterwards};
use super::resources::Extent;
use super::run::{Outcome, Run};
use super::supplied::{Supplied, is_deployable};
use crate::diagnostic::{Diagnostic, DiagnosticId, FileId, Objections, Position, Reason};
use crate::rules::convert::migrated;
use crate::rules::{Scope, patch, refusals_added};
use crate::units::document::DOCUMENTS_PER_TASK;
use crate::units::draft::{Draft, Fault, Owners, accepted, all_owners};
use crate::units::edited::Edited;
use crate::units::gate::Gate;
use crate::units::store::Store;

/// A tree as it is before any edit.
#[derive(Clone, Copy)]
pub struct Original<'o> {
    pub files: &'o KustomizeFiles<'o>,
    pub store: &'o Store,
    pub model: &'o Model,
    pub supplied: &'o Supplied,
    /// What the fixes of what builds add should make of each build.
    pub intentions: &'o Intentions<'o>,
}

struct Proof<'p> {
    before: Original<'p>,
    after: &'p Model,
    /// Each old resource on its new version.
    converted: Vec<OnceLock<Option<Value>>>,
    /// In order of position.
    accepted: Vec<&'p Diagnostic>,
    /// The accepted fixes of what builds add, which are not among those.
    corrected: HashSet<&'p DiagnosticId>,
}

/// The accepted proposals that bear on one object in one build.
#[derive(Clone)]
struct Fixes<'f> {
    /// Those of its version.
    conversions: Vec<&'f Diagnostic>,
    /// The others in the object itself.
    in_object: Vec<&'f Diagnostic>,
    in_followers: Vec<&'f Diagnostic>,
}

pub fn prove_builds(before: Original, draft: &Draft, edited: &Edited) -> Vec<Fault> {
    let model = before.model;
    if model.objects().all(|(_, built)| built.steps.is_empty()) {
        return Vec::new();
    }
    let documents: Vec<Option<Position>> = model
        .resources
        .iter()
        .map(|resource| start_afterwards(edited, resource.spot.document))
        .collect();
    let extent = Extent::Documents(documents.iter().flatten().copied().collect());
    let after = before.files.model_of(&edited.store, &extent);
    // Layers are paired by their numbers, and a Flux or Argo CD object that loses its last patch is none any more.
    if after.layers.len() != model.layers.len() {
        let reason = Reason::manual("The patch does nothing else, so delete it.");
        return vec![Fault::of_one(&draft.carried[..].into(), reason)];
    }
    let corrected: HashSet<&DiagnosticId> = draft.carried.iter().collect();
    let is_of_rule = |found: &&Diagnostic| found.is_accepted() && !corrected.contains(&found.id());
    let mut accepted: Vec<&Diagnostic> = draft.diagnostics.iter().filter(is_of_rule).collect();
    accepted.sort_by_key(|diagnostic| diagnostic.position());
    let proof = Proof {
        before,
        after: &after,
        converted: vec![OnceLock::new(); model.resources.len()],
        accepted,
        corrected,
    };
    let pairs = pairs(model, &after, &documents);
    let flaws: Vec<Option<Flaw>> = pairs
        .par_iter()
        .with_min_len(DOCUMENTS_PER_TASK)
        .map(|pair| proof.flaw(*pair))
        .collect();
    let flawed = pairs.into_iter().zip(flaws);
    flawed
        .filter_map(|(pair, flaw)| Some(proof.fault(pair, flaw?, draft)))
        .collect()
}

/// What a follower does to an object.
#[derive(PartialEq)]
struct Action<'a> {
    patch: Option<&'a Value>,
    effect: &'a Effect,
}

/// That of each follower that applies. A patch that only takes out the selector does not count, since a fix may add
/// one.
fn applied<'m>(model: &'m Model, built: &'m BuiltObject) -> Vec<Action<'m>> {
    let followers = built.followers().map(|id| &model[id].follower);
    followers
        .filter(|follower| !follower.only_drops_selector())
        .map(|follower| Action {
            patch: follower.data(),
            effect: &follower.effect,
        })
        .collect()
}

fn new_images<'m>(model: &'m Model, built: &'m BuiltObject) -> impl Iterator<Item = &'m Option<String>> {
    let changes = built.steps.iter().flat_map(|step| match step {
        BuildStep::Transform(layer) => &model[*layer].images[..],
        _ => &[],
    });
    changes.map(|change| &change.new_name)
}

/// The fields of an object about which a patch says something else than it did.
fn fields_changed_in(patch: Change) -> Vec<FieldPath> {
    let Some(operations) = patch.old.as_array() else {
        return compare::differences(patch.old, patch.new);
    };
    let kept = patch.new.as_array().map_or(&[][..], Vec::as_slice);
    let changed = operations.iter().filter(|operation| !kept.contains(operation));
    changed
        .filter_map(|operation| Some(pointer_keys(operation["path"].as_str()?)))
        .collect()
}

/// Whether a JSON patch names an item of a list by its place.
fn counts_items_of(patch: &Value, list: &[String]) -> bool {
    let pointers = compare::items(patch)
        .iter()
        .flat_map(|operation| [&operation["path"], &operation["from"]]);
    pointers.filter_map(Value::as_str).map(pointer_keys).any(|keys| {
        compare::overlap(&keys, list) && keys.get(list.len()).is_some_and(|key| key.parse::<isize>().is_ok())
    })
}

impl<'p> Proof<'p> {
    fn flaw(&self, pair: Pair<'p>) -> Option<Flaw> {
        if self.is_untouched(pair) {
            return None;
        }
        self.compare(pair, &self.fixes(pair.old)).err()
    }

    fn fault(&self, pair: Pair<'p>, flaw: Flaw, draft: &Draft) -> Fault {
        let fixes = self.fixes(pair.old);
        let reason = flaw.reason(self.before.files, self.before.model[pair.layer].file);
        let corrections = self.corrections(pair, draft);
        match flaw {
            _ if !corrections.is_empty() => {
                let others = accepted([fixes.conversions, fixes.in_object, fixes.in_followers].concat());
                Fault::of_one(&all_owners([&others, &corrections]), reason)
            }
            Flaw::Clashes(_) if !fixes.in_object.is_empty() => Fault::of_one(&accepted(fixes.in_object), reason),
            Flaw::Unknown(_) | Flaw::StillFails if !fixes.in_object.is_empty() => {
                Fault::of_all(&accepted([fixes.conversions, fixes.in_object].concat()), reason)
            }
            Flaw::Fails | Flaw::IsRead | Flaw::Refused(_) if !fixes.in_object.is_empty() => {
                Fault::of_one(&accepted([fixes.conversions, fixes.in_object].concat()), reason)
            }
            _ if !fixes.conversions.is_empty() => Fault::of_all(&accepted(fixes.conversions), reason),
            _ => Fault::of_one(&self.editors(pair, fixes, draft), reason),
        }
    }

    fn intended(&self, Pair { layer, old, .. }: Pair<'p>) -> Option<&'p Intended> {
        let is_inner = self.before.model.inner_layers.contains(&layer);
        self.before.intentions.get(&(old.resource, &old.steps[..], is_inner))
    }

    /// The fixes of what builds add that may have changed this one.
    fn corrections(&self, pair: Pair<'p>, draft: &Draft) -> Owners {
        let model = self.before.model;
        let mut files = HashSet::new();
        for step in &pair.old.steps {
            match step {
                BuildStep::Transform(layer) => files.extend([model[*layer].file]),
                _ => files.extend(
                    step.picker()
                        .into_iter()
                        .flat_map(|id| model[id].follower.spots())
                        .map(Spot::file),
                ),
            }
        }
        let edits = draft.edits.iter().filter(|edit| files.contains(&edit.file));
        let intended = self.intended(pair).map(|intended| Owners::from(&intended.owners[..]));
        let editors = all_owners(intended.iter().chain(edits.map(|edit| &edit.owners)));
        let corrections = editors.iter().filter(|id| self.corrected.contains(id));
        corrections.cloned().collect()
    }

    fn is_untouched(&self, pair: Pair<'p>) -> bool {
        let Pair { old, new, .. } = pair;
        let before = self.before.model;
        self.intended(pair).is_none()
            && new_images(before, old).eq(new_images(self.after, new))
            && old.followers().count() == new.followers().count()
            && applied(before, old) == applied(self.after, new)
            && before[old.resource].data == self.after[new.resource].data
    }

    fn accepted_in(&self, spot: Spot) -> &[&'p Diagnostic] {
        let span = spot.span(self.before.store);
        let index = |offset| {
            let file = spot.file();
            self.accepted
                .partition_point(|diagnostic| diagnostic.position() < Position { file, offset })
        };
        &self.accepted[index(span.start)..index(span.end)]
    }

    fn fixes(&self, built: &BuiltObject) -> Fixes<'p> {
        let model = self.before.model;
        let resource = &model[built.resource];
        let in_resource = self.accepted_in(resource.spot).iter();
        let (conversions, in_object) = in_resource.partition(|diagnostic| diagnostic.position() == resource.version);
        let spots = built.pickers().flat_map(|id| model[id].follower.spots());
        let in_followers = spots.flat_map(|spot| self.accepted_in(spot)).copied().collect();
        Fixes {
            conversions,
            in_object,
            in_followers,
        }
    }

    /// The proposals that may have changed what a build does to an object.
    fn editors(&self, Pair { old, new, .. }: Pair, fixes: Fixes, draft: &Draft) -> Owners {
        let old_followers = old.followers().map(|id| &self.before.model[id].follower);
        let followers = old_followers.chain(new.followers().map(|id| &self.after[id].follower));
        let files: HashSet<FileId> = followers
            .flat_map(|follower| follower.spots())
            .map(Spot::file)
            .collect();
        let edits = draft.edits.iter().filter(|edit| files.contains(&edit.file));
        let nearest = accepted([fixes.in_object, fixes.in_followers].concat());
        all_owners(std::iter::once(&nearest).chain(edits.map(|edit| &edit.owners)))
    }

    fn compare(&self, pair: Pair<'p>, fixes: &Fixes) -> Result<(), Flaw> {
        let before = self.before.model;
        let today = Run::of(before, &pair.old.steps).on(&before[pair.old.resource].data);
        let today = today.map_err(Flaw::Unknown)?;
        let Some(built_today) = today.object.as_ref().filter(|object| is_deployable(object)) else {
            return Ok(());
        };
        let mut afterwards = self.build(pair.new, &self.after[pair.new.resource].data)?;
        // Only the finding of an object that moves can say that a patch starts to apply.
        let woken = if fixes.conversions.is_empty() {
            Vec::new()
        } else {
            self.woken(pair)
        };
        let new = &pair.new.without(|follower| woken.contains(&follower));
        // A patch that only added what a fix takes out is gone.
        let intended = self.intended(pair).map(|intended| &intended.object);
        let loses_follower = intended.is_none() && applied(self.after, new).len() < applied(before, pair.old).len();
        if loses_follower {
            return Err(Flaw::LosesFollower);
        }
        if afterwards.named_images < today.named_images {
            return Err(Flaw::LosesImage);
        }
        if afterwards.failures > today.failures || afterwards.unfound > today.unfound {
            return Err(Flaw::Fails);
        }
        // Mending a patch is meant to change what is built, and says so.
        let is_mended = fixes.in_followers.iter().any(|fix| fix.finding.rule == patch::ID);
        if afterwards.failures > 0 && !is_mended {
            return Err(Flaw::StillFails);
        }
        if let Some(built) = &afterwards.object {
            let [old, new] = &[built_today, built].map(with_plain_texts);
            self.pass_gate(pair, Change { old, new })?;
            if !fixes.conversions.is_empty() {
                self.pass_validation(pair, new)?;
            }
        }
        // Its followers were ahead of it, as after a killed run, and a build that failed has no meaning to keep.
        if is_mended || today.failures > 0 || today.unfound > afterwards.unfound {
            return Ok(());
        }
        if !woken.is_empty() {
            afterwards = self.build(new, &self.after[new.resource].data)?;
        }
        if today
            .reads
            .iter()
            .zip(&afterwards.reads)
            .any(|(old, new)| !old.is_null() && old != new)
        {
            return Err(Flaw::IsRead);
        }
        let built = Change {
            old: intended.unwrap_or(built_today),
            new: &afterwards.object.ok_or(Flaw::Fails)?,
        };
        // An intended object has the fixes of the patches' own files too, so nothing may differ from it.
        let fixes = &Fixes {
            in_followers: if intended.is_some() {
                Vec::new()
            } else {
                fixes.in_followers.clone()
            },
            ..fixes.clone()
        };
        self.compare_objects(Pair { new, ..pair }, fixes, built)
    }

    /// What the edited tree makes of a base.
    fn build(&self, built: &BuiltObject, base: &Value) -> Result<Outcome, Flaw> {
        Run::of(self.after, &built.steps).on(base).map_err(Flaw::Unknown)
    }

    fn pass_gate(&self, pair: Pair, built: Change) -> Result<(), Flaw> {
        let Original { files, model, .. } = self.before;
        let gate = Gate {
            target: files.target(model[pair.old.resource].spot.file()),
            definitions: files.environment.definitions,
        };
        let Some(reason) = gate.check_data(built.old, built.new) else {
            return Ok(());
        };
        // What a server would have refused all along is for the layers above to complete.
        let is_unfinished =
            model.inner_layers.contains(&pair.layer) && gate.check_data(&Value::Null, built.old).is_some();
        if is_unfinished {
            Ok(())
        } else {
            Err(Flaw::Refused(reason))
        }
    }

    /// The rules take nothing for absent in a base, since a patch may add it. A finished build hides nothing.
    fn pass_validation(&self, pair: Pair, built: &Value) -> Result<(), Flaw> {
        let Original {
            files, store, model, ..
        } = self.before;
        if model.inner_layers.contains(&pair.layer) {
            return Ok(());
        }
        let Position { file, offset } = model[pair.old.resource].version;
        let reviewer = files.reviewer(store, file, Objections::none());
        let mut cx = reviewer.context(Scope::default());
        for (rule, problem) in refusals_added(&mut cx, &self.after[pair.new.resource].data, built) {
            if cx.settings.selects(&rule) && !store[file].suppressions().silences(&rule, offset) {
                let why = format!("It also {problem}, which the target refuses.");
                return Err(Flaw::Refused(Reason::manual(why)));
            }
        }
        Ok(())
    }

    /// The followers that were ahead of the object and start to apply. The finding says so, and what they do is not
    /// held against the fix.
    fn woken(&self, Pair { old, new, .. }: Pair) -> Vec<FollowerId> {
        let is_picking = |model: &Model, step: &BuildStep| {
            step.picker()
                .is_some_and(|id| !model[id].follower.only_drops_selector())
        };
        let old_steps = old.steps.iter().filter(|step| is_picking(self.before.model, step));
        let new_steps = new.steps.iter().filter(|step| is_picking(self.after, step));
        let were_ahead = old_steps
            .zip(new_steps)
            .filter(|(was, _)| matches!(was, BuildStep::Miss(_, Fit::Ahead)));
        were_ahead.filter_map(|(_, is)| is.applied()).collect()
    }

    /// `built` is what the tree gives before and after its edits.
    fn compare_objects(&self, pair: Pair, fixes: &Fixes, built: Change) -> Result<(), Flaw> {
        let Pair { old, new, .. } = pair;
        let resource = &self.before.model[old.resource];
        let fixed_base = &self.after[new.resource].data;

        // First the conversion alone: converting and building must give the same in either order.
        let converted_build;
        let (base, expected) = if fixes.conversions.is_empty() {
            (&resource.data, built.old)
        } else {
            let target = self.before.files.target(resource.spot.file());
            let supplied = self.before.supplied.keys(old.resource);
            let base = self.converted[old.resource.0].get_or_init(|| migrated(target, &resource.data, supplied));
            converted_build = migrated(target, built.old, &[]);
            base.as_ref().zip(converted_build.as_ref()).ok_or(Flaw::Unconvertible)?
        };
        if base == fixed_base {
            return self.compare_followers(pair, fixes, expected, built.new, built.new);
        }
        let unfixed = self.build(new, base)?.object.ok_or(Flaw::Fails)?;
        self.compare_followers(pair, fixes, expected, &unfixed, built.new)?;

        // Then the other fixes: the build must do to the fixed base what it does without them.
        // Variables are filled in wherever they stand in a string, so a fix that edits the string does not mind them.
        let plain = new.without(|id| self.after[id].follower.effect.substitutes());
        let [old, new] = [base, fixed_base].map(|base| self.build(&plain, base)?.object.ok_or(Flaw::Fails));
        let base = Change {
            old: base,
            new: fixed_base,
        };
        let built = Change { old: &old?, new: &new? };
        compare::clash(base, built).map_or(Ok(()), |path| Err(Flaw::Clashes(path)))
    }

    /// `unfixed` is what the edited followers make of the base with no fix but its conversion, and `built` what they
    /// make of the edited base.
    fn compare_followers(
        &self,
        pair: Pair,
        fixes: &Fixes,
        expected: &Value,
        unfixed: &Value,
        built: &Value,
    ) -> Result<(), Flaw> {
        let (old, new) = (applied(self.before.model, pair.old), applied(self.after, pair.new));
        let mut differences = compare::differences(expected, unfixed);
        if !fixes.in_followers.is_empty() && old.len() == new.len() {
            let patches: Vec<_> = old
                .iter()
                .zip(&new)
                .filter_map(|(old, new)| old.patch.zip(new.patch))
                .collect();
            for (number, &(old, new)) in patches.iter().enumerate() {
                for field in fields_changed_in(Change { old, new }) {
                    let is_shifted = compare::value_at(old, &field).is_array()
                        && patches[number + 1..]
                            .iter()
                            .any(|(later, _)| counts_items_of(later, &field));
                    if is_shifted {
                        return Err(Flaw::Clashes(field));
                    }
                    // A field that a patch no longer sets must not get the base's value instead.
                    let is_dropped = old.is_object() && compare::value_at(new, &field).is_null();
                    let shows_base = |path: &FieldPath| {
                        let values = [expected, built].map(|object| compare::value_at(object, path));
                        is_dropped && values.iter().all(|value| !value.is_null() && !value.is_object())
                    };
                    differences.retain(|path| !compare::overlap(path, &field) || shows_base(path));
                }
            }
        }
        differences
            .into_iter()
            .next()
            .map_or(Ok(()), |path| Err(Flaw::Changes(path)))
    }
}
