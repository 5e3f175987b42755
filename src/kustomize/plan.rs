//! Decides, group by group, what moves; runs the engine under those rulings; and starts over if only part of a
//! group came through.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::graph::{Index, Partition};
use super::group::{Converter, Group};
use super::layer::{Layer, Link, Spot};
use super::model::{Fit, Follower, Model, Reach};
use super::trees::Document;
use super::{Trees, Unit};
use crate::engine::{self, Analysis, Job, Profile};
use crate::finding::{Finding, Fix};
use crate::rules::api::patches::{self, RULE, UNPROVED};
use crate::rules::api::rewrite::{Attempt, Verdict, blocked};
use crate::rules::api::{Route, references};
use crate::rules::{Context, Ruling, Scope, Shape};
use crate::settings::Settings;
use crate::store::Source;
use crate::syntax::text;

const UNWRITABLE: &str = "A patch that must change with it is laid out in a way that cannot be edited safely.";
const TOGETHER: &str = "A patch picks it together with another object, which stays as it is.";

/// What the engine is to be told about the files of a unit.
#[derive(Default)]
struct Plan {
    /// By file and offset: rulings on resources' versions.
    rulings: HashMap<(usize, usize), Ruling>,
    /// By file and offset: patches and references that are dealt with here.
    claimed: HashSet<(usize, usize)>,
    scopes: HashMap<Document, Scope>,
    /// Files to analyse though nobody asked about them, since a file that was asked about needs them to change.
    drawn_in: HashSet<usize>,
    moves: Vec<Move>,
    findings: Vec<(usize, Analysis)>,
}

/// A group that is to move.
struct Move {
    first_resource: usize,
    /// The file and offset of each of its findings.
    places: Vec<(usize, usize)>,
    has_followers: bool,
}

struct Planner<'p, 'm> {
    unit: &'p Unit<'p>,
    model: &'p Model<'m>,
    /// The profile of each file whose overlays have other targets than its own.
    profiles: HashMap<usize, Profile>,
    /// Groups that must stay, by their first resource; `None` if the engine itself says why.
    barred: HashMap<usize, Option<(Fix, &'static str)>>,
    /// Documents whose changes could not be written.
    unwritable: HashSet<Document>,
}

pub fn analyse(unit: &Unit, index: &Index, layers: &[Layer]) -> (Vec<Analysis>, Vec<(usize, Link)>) {
    let model = Model::new(
        unit.catalog,
        index,
        unit.texts,
        layers,
        &mut Trees::new(unit.texts),
        unit.reach(),
    );
    let groups = groups(&model);
    let mut planner = Planner {
        unit,
        model: &model,
        profiles: shared_profiles(unit, &model, &groups),
        barred: HashMap::new(),
        unwritable: HashSet::new(),
    };
    loop {
        let (mut plan, mut trees) = (Plan::default(), Trees::new(unit.texts));
        groups
            .iter()
            .for_each(|group| planner.plan_group(&mut plan, &mut trees, group));
        model
            .followers
            .iter()
            .for_each(|follower| planner.plan_follower(&mut plan, &mut trees, follower));
        let mut analyses = planner.run_engine(&plan);
        let edits: Vec<_> = trees.edits().collect();
        let known = (planner.barred.len(), planner.unwritable.len());
        planner.unwritable.extend(
            edits
                .iter()
                .filter(|(_, edits)| edits.is_none())
                .map(|(document, _)| *document),
        );
        planner.bar_partial_moves(&plan, &analyses);
        if known != (planner.barred.len(), planner.unwritable.len()) {
            continue;
        }
        for ((file, _), edits) in edits {
            let (edits, own) = (edits.unwrap_or_default(), &mut analyses[file].edits);
            // A patch's own conversion goes first; the next round makes any other edit of its document.
            let span = edits
                .first()
                .zip(edits.last())
                .map_or(0..0, |(first, last)| first.span.start..last.span.end + 1);
            let crossing = crate::syntax::yaml::documents(unit.texts[file])
                .find(|document| document.contains(&span.start))
                .unwrap_or(span);
            own.retain(|edit| !crossing.contains(&edit.span.start));
            own.extend(edits);
        }
        plan.findings
            .into_iter()
            .for_each(|(file, analysis)| analyses[file].absorb(analysis, 0));
        return (analyses, model.cycles.clone());
    }
}

impl Unit<'_> {
    fn reach(&self) -> Reach {
        let matches = |(source, text): (&Source, &&str)| {
            !source.is_wanted && source.profile.prefilter.matches(text)
                || text.contains("op") && text.contains("/spec/")
        };
        if self
            .sources
            .windows(2)
            .any(|pair| !Arc::ptr_eq(&pair[0].profile, &pair[1].profile))
        {
            Reach::Everything
        } else if self.sources.iter().any(|source| source.matches) || self.sources.iter().zip(self.texts).any(matches) {
            Reach::Affected
        } else {
            Reach::Links
        }
    }
}

fn groups<'g>(model: &'g Model) -> Vec<Group<'g>> {
    let mut partition = Partition::new(model.resources.len());
    // Two entries may name one patch file, which can only be converted once.
    let mut first_pick: HashMap<Spot, usize> = HashMap::new();
    for follower in &model.followers {
        let shared = follower.body.as_ref().map_or(follower.entry, |(spot, _)| *spot);
        for (resource, _) in follower
            .picks
            .iter()
            .filter(|(_, fit)| *fit != Fit::Behind && follower.depends_on_version())
        {
            partition.join(*first_pick.entry(shared).or_insert(*resource), *resource);
        }
    }
    let mut groups: BTreeMap<usize, Group> = BTreeMap::new();
    (0..model.resources.len()).for_each(|resource| {
        groups
            .entry(partition.leader(resource))
            .or_default()
            .resources
            .push(resource)
    });
    for (number, follower) in model.followers.iter().enumerate() {
        for (resource, _) in &follower.picks {
            let followers = &mut groups.entry(partition.leader(*resource)).or_default().followers;
            followers.extend((followers.last() != Some(&number)).then_some(number));
        }
    }
    for (layer, builds) in model.builds.iter().enumerate() {
        builds.iter().flat_map(|builds| builds.iter()).for_each(|built| {
            groups
                .entry(partition.leader(built.resource))
                .or_default()
                .builds
                .push((layer, built))
        });
    }
    groups.into_values().collect()
}

/// A base that overlays with different targets share must work from the oldest of them to the newest.
fn shared_profiles(unit: &Unit, model: &Model, groups: &[Group]) -> HashMap<usize, Profile> {
    let mut profiles: HashMap<usize, Profile> = HashMap::new();
    for (layer, built) in groups.iter().flat_map(|group| &group.builds) {
        let file = model.resources[built.resource].spot.file;
        let (own, other) = (
            profiles.get(&file).unwrap_or(&unit.sources[file].profile),
            &*unit.sources[model.layers[*layer].file].profile,
        );
        if (own.settings.target, own.settings.from) != (other.settings.target, other.settings.from) {
            let (older, newer) = if own.settings.target <= other.settings.target {
                (own, other)
            } else {
                (other, own)
            };
            let lagging = (older.settings.target < newer.settings.target && older.settings.target_is_chosen)
                .then_some(older.settings.target);
            let from = [own.settings.from, other.settings.from, lagging]
                .into_iter()
                .flatten()
                .min();
            let aimed = if newer.settings.target_is_chosen { newer } else { older };
            let settings = Settings {
                target: aimed.settings.target,
                from,
                ..own.settings.clone()
            };
            profiles.insert(
                file,
                Profile {
                    settings,
                    prefilter: aimed.prefilter.clone(),
                },
            );
        }
    }
    profiles
}

impl<'m> Planner<'_, 'm> {
    fn job(&self, file: usize) -> Job<'_> {
        let job = self.unit.job(file);
        Job {
            profile: self.profiles.get(&file).unwrap_or(job.profile),
            ..job
        }
    }

    fn converter(&self, file: usize) -> Converter<'_, 'm> {
        let job = self.job(file);
        let settings = Settings {
            deprecated: true,
            unsafe_fixes: true,
            from: None,
            select: Vec::new(),
            ignore: Vec::new(),
            ..job.profile.settings.clone()
        };
        Converter {
            model: self.model,
            job,
            names: &self.unit.names,
            settings,
            supplied: HashMap::new(),
            unselected: HashSet::new(),
            verdict: Verdict::default(),
        }
    }

    /// Why the documents that were just changed must not be.
    fn check_writable(&self, trees: &mut Trees<'m>, followers: &[&Follower]) -> Attempt {
        for document in trees.changed() {
            let (file, text) = (document.0, self.unit.texts[document.0]);
            let why = self.unit.sources[file]
                .frozen
                .or_else(|| engine::frozen(text))
                .or(self.unwritable.contains(&document).then_some(UNWRITABLE));
            why.map_or(Ok(()), blocked)?;
            let spots = followers
                .iter()
                .flat_map(|follower| [Some(follower.entry), follower.body.as_ref().map(|(spot, _)| *spot)])
                .flatten();
            for spot in spots.filter(|spot| (spot.file, spot.document) == document) {
                if self.unit.suppressions[file].ruling(RULE, offset_of(trees, spot)) == Ruling::Silence {
                    return blocked("A comment silences a patch that would have to change with it.");
                }
            }
        }
        Ok(())
    }

    fn plan_group(&self, plan: &mut Plan, trees: &mut Trees<'m>, group: &Group) {
        let (model, sources) = (self.model, self.unit.sources);
        let first = group.resources[0];
        let mut converter = self.converter(model.resources[first].spot.file);
        if group.builds.iter().any(|(_, built)| !built.steps.is_empty()) {
            converter.find_supplied(group);
        }
        for (resource, supplied) in converter.supplied.iter().filter(|(_, supplied)| !supplied.is_empty()) {
            let spot = model.resources[*resource].spot;
            plan.scopes.insert(
                (spot.file, spot.document),
                Scope {
                    supplied: supplied.clone(),
                    ..Scope::default()
                },
            );
        }
        let route_of = |number: &usize| {
            let resource = &model.resources[*number];
            Some((
                *number,
                Route::find(
                    self.unit.catalog,
                    &self.job(resource.spot.file).profile.settings,
                    &resource.object.api,
                    &resource.object.kind,
                )?,
            ))
        };
        let routes: HashMap<usize, Route> = group.resources.iter().filter_map(route_of).collect();
        let places: Vec<(usize, usize)> = group
            .resources
            .iter()
            .filter(|number| routes.contains_key(number))
            .map(|number| &model.resources[*number])
            .map(|own| (own.spot.file, own.offset))
            .collect();
        if routes.is_empty() {
            return;
        }
        let followers: Vec<&Follower> = group.followers.iter().map(|number| &model.followers[*number]).collect();
        let outcome = if routes.values().any(|route| route.hops.is_empty()) {
            followers
                .iter()
                .find(|follower| follower.selector.kind.is_some())
                .map_or(Ok(()), |follower| {
                    blocked(format!(
                        "A patch in {} picks it, and must go with it.",
                        self.unit.names[follower.layer]
                    ))
                })
        } else {
            converter
                .convert_group(trees, group, &routes)
                .and_then(|()| self.check_writable(trees, &followers))
        };
        let changed = trees.changed();
        let is_wanted = places.iter().chain(&changed).any(|(file, _)| sources[*file].is_wanted);
        let verdict = converter.verdict.judge(&outcome, Finding::error("", 0..0, ""));
        let mut ruling = if verdict.message.is_empty() {
            Ruling::Allow
        } else {
            Ruling::Demote(verdict.fix, verdict.message.trim().to_owned())
        };
        if let Some(Some((fix, why))) = self.barred.get(&first) {
            ruling = ruling.or(Ruling::Demote(*fix, (*why).to_owned()));
        }
        trees.commit(outcome.is_ok() && is_wanted && !self.barred.contains_key(&first));
        if is_wanted {
            plan.rulings.extend(places.iter().map(|place| (*place, ruling.clone())));
            plan.drawn_in.extend(places.iter().map(|(file, _)| *file));
            plan.moves.push(Move {
                first_resource: first,
                places,
                has_followers: !changed.is_empty(),
            });
        }
    }

    /// Patches and references that need a change although no object of theirs is about to move.
    fn plan_follower(&self, plan: &mut Plan, trees: &mut Trees<'m>, follower: &Follower) {
        let (model, file) = (self.model, follower.entry.file);
        let body = follower.body.as_ref();
        if let Some((spot, _)) = body.filter(|(spot, _)| trees.get(*spot).is_some_and(|tree| tree.root() == spot.node))
        {
            plan.scopes.insert(
                (spot.file, spot.document),
                Scope {
                    shape: Shape::Patch,
                    version_is_handled: true,
                    ..Scope::default()
                },
            );
        }
        plan.claimed.extend(
            [Some(follower.entry), follower.target]
                .into_iter()
                .flatten()
                .flat_map(|spot| [(spot.file, offset_of(trees, spot)), (spot.file, start_of(trees, spot))]),
        );
        let mut converter = self.converter(file);
        let settings = &self.job(file).profile.settings;
        let stays = |(resource, _): &&(usize, Fit)| {
            Route::find(
                self.unit.catalog,
                settings,
                &model.resources[*resource].object.api,
                &model.resources[*resource].object.kind,
            )
            .is_none()
        };
        let has_hit = follower.picks.iter().any(|(_, fit)| *fit != Fit::Behind);
        let found = match follower
            .picks
            .iter()
            .filter(stays)
            .find(|(_, fit)| *fit == if has_hit { Fit::Hit } else { Fit::Behind })
        {
            Some((resource, fit)) => self.stale(&mut converter, trees, follower, *resource, *fit),
            None if follower.picks.is_empty() => self.unseen(&converter.settings, trees, follower),
            None => None,
        };
        let mut applied = false;
        if let Some(finding) = found.filter(|_| {
            self.unit.sources[file].is_wanted || body.is_some_and(|(spot, _)| self.unit.sources[spot.file].is_wanted)
        }) {
            let finding = self
                .check_writable(trees, &[])
                .map_or_else(|why| finding.clone().demoted(Fix::None, &why.0), |()| finding.clone());
            let start = offset_of(trees, follower.target.unwrap_or(follower.entry));
            let analysis = self.unit.report(
                file,
                Finding {
                    span: start..text::line_end(self.unit.texts[file], start),
                    ..finding
                },
            );
            applied = analysis.findings.iter().any(|finding| finding.applied);
            plan.findings.push((file, analysis));
        }
        trees.commit(applied);
    }

    /// A follower of an object that has moved without it.
    fn stale(
        &self,
        converter: &mut Converter<'_, 'm>,
        trees: &mut Trees<'m>,
        follower: &Follower,
        resource: usize,
        fit: Fit,
    ) -> Option<Finding> {
        let (catalog, object) = (self.unit.catalog, &self.model.resources[resource].object);
        let earlier = catalog
            .predecessors(&object.api, &object.kind)
            .into_iter()
            .rfind(|earlier| fit == Fit::Behind && follower.selector.names(&earlier.entry.api));
        let route = earlier.and_then(|earlier| Route::between(catalog, &earlier.entry.api, &object.kind, &object.api));
        let outcome = converter.convert(trees, follower, resource, route.as_ref());
        let message = match &route {
            Some(route) => format!(
                "This is written for {}, but {} is on {} now, so kustomize passes it by or fails.",
                route.from.entry.api,
                object.label(),
                object.api
            ),
            None if trees.changed().is_empty() => return None,
            None => format!(
                "This names fields that {} no longer has on {}, or leaves out ones that it needs.",
                object.label(),
                object.api
            ),
        };
        Some(
            converter
                .verdict
                .judge(&outcome, Finding::error(RULE, 0..0, message))
                .demoted(Fix::Unsafe, "Mending it changes what is deployed."),
        )
    }

    /// A follower that picks nothing here: its base is remote or missing, or it is dead.
    fn unseen(&self, settings: &Settings, trees: &mut Trees<'m>, follower: &Follower) -> Option<Finding> {
        let cx = Context::new(self.unit.catalog, settings, Scope::default(), &|_, _| Ruling::Allow);
        let selector = &follower.selector;
        let kind = selector.kind.as_deref()?;
        let (route, names_version) = (
            patches::unseen_route(&cx, selector.group.as_deref(), selector.version.as_deref(), kind)?,
            selector.version.is_some(),
        );
        let mut patch = patches::Patch::unseen(&cx, &route, kind, names_version);
        let mut outcome = follower
            .body
            .as_ref()
            .and_then(|(spot, _)| Some(patch.convert(trees.edit(*spot)?, spot.node)))
            .unwrap_or(Ok(()));
        if let Some((spot, tree)) = follower.target.and_then(|spot| Some((spot, trees.edit(spot)?))) {
            outcome = outcome.and_then(|()| {
                follower.paths.iter().try_for_each(|(path, syntax)| {
                    patches::follow(&cx, tree, *path, *syntax, patch.api, kind, patch.route)
                })
            });
            patches::retarget(tree, spot.node, &route, kind);
        }
        let finding = route.finding(RULE, 0..0, &format!("A patch or reference for {kind} is written for"));
        (names_version || !trees.changed().is_empty())
            .then(|| patch.verdict.judge(&outcome, finding).demoted(Fix::Unsafe, UNPROVED))
    }

    fn run_engine(&self, plan: &Plan) -> Vec<Analysis> {
        let analyse = |(file, source): (usize, &Source)| {
            let is_fresh = source.text() == self.unit.texts[file] && !self.profiles.contains_key(&file);
            if !plan.drawn_in.contains(&file) && (!source.is_wanted || is_fresh && !source.matches) {
                return Analysis::default();
            }
            let referee = |rule: &str, at: usize| match plan.rulings.get(&(file, at)) {
                Some(ruling) => ruling.clone(),
                None if !source.is_wanted
                    || [RULE, references::RULE].contains(&rule) && plan.claimed.contains(&(file, at)) =>
                {
                    Ruling::Silence
                }
                None => Ruling::Allow,
            };
            let scope_at = |document: usize| Scope {
                limit: source.frozen.map(|why| (Fix::None, why)),
                ..plan.scopes.get(&(file, document)).cloned().unwrap_or_default()
            };
            self.job(file)
                .text(self.unit.texts[file], engine::Syntax::Yaml, &scope_at, &referee)
        };
        self.unit.sources.iter().enumerate().map(analyse).collect()
    }

    fn bar_partial_moves(&mut self, plan: &Plan, analyses: &[Analysis]) {
        let outcomes: HashMap<(usize, usize), &Finding> = analyses
            .iter()
            .enumerate()
            .flat_map(|(file, analysis)| {
                analysis
                    .findings
                    .iter()
                    .map(move |finding| ((file, finding.span.start), finding))
            })
            .collect();
        for Move {
            first_resource,
            places,
            has_followers,
        } in &plan.moves
        {
            let stuck: Vec<Option<&&Finding>> = places
                .iter()
                .map(|place| outcomes.get(place))
                .filter(|finding| !finding.is_some_and(|finding| finding.applied))
                .collect();
            let worst = stuck
                .iter()
                .map(|finding| {
                    finding
                        .filter(|finding| finding.held.is_unsafe)
                        .map_or(Fix::None, |_| Fix::Unsafe)
                })
                .max();
            if let Some(fix) = worst.filter(|_| *has_followers) {
                self.barred
                    .entry(*first_resource)
                    .or_insert((stuck.len() < places.len()).then_some((fix, TOGETHER)));
            }
        }
    }
}

fn start_of(trees: &mut Trees, spot: Spot) -> usize {
    spot.document + trees.get(spot).map_or(0, |tree| tree.span(spot.node).start)
}

/// Where a finding about a patch or a selector points: at the version that it names, if it names one.
fn offset_of(trees: &mut Trees, spot: Spot) -> usize {
    let node = trees
        .get(spot)
        .and_then(|tree| tree.get(spot.node, "apiVersion").or(tree.get(spot.node, "version")));
    start_of(
        trees,
        Spot {
            node: node.unwrap_or(spot.node),
            ..spot
        },
    )
}
