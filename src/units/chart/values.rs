//! Values that are part of an object: they move with it, in every file of the stack.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use serde_json::{Value, json};

use super::attempt::{ChartAttempt, reaches_aliases, shown, uneditable};
use super::readers::{self, Moving, Noticed};
use super::schema;
use super::tree::ChartId;
use crate::catalog::{KUBERNETES, OLDEST, Version};
use crate::diagnostic::{Applicability, Position, Proposal, Site};
use crate::rules::convert::{Attempt, Blocked, Conversion, Fragment, Route, blocked, settle};
use crate::rules::{half_migrated, values_override};
use crate::settings::Target;
use crate::syntax::text;
use crate::syntax::yaml::{Id, Tree};
use crate::units::draft::{Fault, Owners, all_owners};
use crate::units::template::{ValueUse, ValuesFile, slots_at};

/// What makes two uses of values the same work. Those that are only finished come first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Task<'u> {
    has_proposal: bool,
    chart: ChartId,
    path: &'u [String],
    kind: &'u str,
    api: &'u str,
    path_in_object: &'u [String],
    is_whole: bool,
}

/// One value on its way to one version.
struct Migration<'m> {
    task: Task<'m>,
    uses: Vec<&'m ValueUse>,
    target: Target<'m>,
    conversion: Conversion<'m>,
    /// The move writes old defaults into the value, so that even an empty one changes.
    gains_defaults: bool,
}

/// What becomes of a value that is empty.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Empty {
    Leave,
    /// It gets the old defaults.
    Fill,
}

/// What a chart's own `values.yaml` has at a path.
enum OwnDefault {
    Missing,
    Empty,
    /// `None` if it cannot be read as data.
    Written(Option<Value>),
}

/// What a migration has changed, and for whom.
struct Changed {
    places: Vec<ValuesFile>,
    owners: Owners,
}

pub fn migrate(attempt: &mut ChartAttempt, uses: &[ValueUse]) {
    let mut tasks: BTreeMap<Task, Vec<&ValueUse>> = BTreeMap::new();
    for value_use in uses {
        let task = Task {
            has_proposal: value_use.owner.is_some(),
            chart: attempt.tree.member(value_use.caller).chart,
            path: &value_use.path,
            kind: &value_use.hole.kind,
            api: &value_use.hole.api,
            path_in_object: &value_use.hole.path,
            is_whole: value_use.hole.is_whole,
        };
        tasks.entry(task).or_default().push(value_use);
    }
    let mut migrations = Vec::new();
    for (task, uses) in tasks {
        let target = (attempt.reviewer_of)(uses[0].action.file).target();
        migrations.push(Migration::new(task, uses, target));
    }
    let changes: Vec<Changed> = migrations.iter().map(|migration| migration.run(attempt)).collect();
    for (migration, changed) in migrations.iter().zip(changes) {
        migration.check_other_readers(attempt, &changed, &migrations);
    }
}

impl<'m> Migration<'m> {
    fn new(task: Task<'m>, uses: Vec<&'m ValueUse>, target: Target<'m>) -> Self {
        let conversion = match Route::find(target, task.api, task.kind) {
            Some(route) if task.has_proposal => Conversion::Move(route),
            _ => Conversion::Finish {
                api: task.api.to_owned(),
            },
        };
        let mut migration = Self {
            task,
            uses,
            target,
            conversion,
            gains_defaults: false,
        };
        let is_list_item = migration.task.path.iter().any(String::is_empty);
        migration.gains_defaults =
            migration.route().is_some() && !is_list_item && migration.fragment().gains_defaults();
        migration
    }

    fn route(&self) -> Option<&Route<'m>> {
        match &self.conversion {
            Conversion::Move(route) => Some(route),
            Conversion::Finish { .. } => None,
        }
    }

    fn fragment(&self) -> Fragment<'_> {
        Fragment {
            target: self.target,
            conversion: &self.conversion,
            kind: self.task.kind,
            path: self.task.path_in_object,
            is_whole: self.task.is_whole,
        }
    }

    fn run(&self, attempt: &mut ChartAttempt) -> Changed {
        let changed = match self.route() {
            Some(_) => self.move_with_objects(attempt),
            None => self.finish(attempt),
        };
        if self.route().is_some_and(|route| !route.keeps_fields()) || !changed.places.is_empty() {
            self.follow_in_schema(attempt, &changed.owners);
            if let Some(reader) = attempt.tree.unseen_reader(self.task.chart, self.task.path) {
                let path = shown(self.task.path);
                let why =
                    format!("The dependency `{reader}` is handed the value `{path}` too, and is not here to be read.");
                attempt.refuse(&changed.owners, why);
            }
            let mut objects: Vec<Position> = self.uses.iter().map(|value_use| value_use.object).collect();
            objects.dedup();
            for object in objects {
                attempt.warn(object, |site| values_override::new_fields(site, &shown(self.task.path)));
            }
        }
        changed
    }

    /// The changes belong to the objects' own proposals, and so does whatever speaks against them.
    fn move_with_objects(&self, attempt: &mut ChartAttempt) -> Changed {
        let owners: Vec<Owners> = self
            .uses
            .iter()
            .map(|value_use| value_use.owner.iter().cloned().collect())
            .collect();
        let mut changed = Changed {
            places: Vec::new(),
            owners: all_owners(&owners),
        };
        let stack = &attempt.tree.chart(self.task.chart).values;
        // A template that tests the value first has an arm for the empty case, and the defaults go there.
        let is_guarded = |value_use: &&ValueUse| attempt.templates.is_guarded(value_use);
        let fills_empty = self.gains_defaults && !self.uses.iter().all(is_guarded);
        for place in stack.places(self.task.path) {
            let Some(document) = attempt.open.open_first(place.file) else {
                continue;
            };
            let empty = if fills_empty && stack.defaults == Some(place.file) {
                Empty::Fill
            } else {
                Empty::Leave
            };
            let mut proposal = Proposal::safe();
            let before = document.tree.mark();
            let outcome = document.change(&changed.owners, |tree| self.rewrite(tree, &place, empty, &mut proposal));
            if document.tree.mark() != before {
                changed.places.push(place);
            }
            if let Err(Blocked(why)) = outcome {
                attempt.refuse(&changed.owners, why);
            }
            let doubts = proposal
                .reasons
                .into_iter()
                .filter(|reason| reason.applicability != Applicability::Safe);
            attempt
                .draft
                .faults
                .extend(doubts.map(|doubt| Fault::of_all(&changed.owners, doubt)));
        }
        if self.gains_defaults
            && let Some(why) = self.why_no_defaults(attempt, fills_empty, &changed)
        {
            attempt.refuse(&changed.owners, self.defaults_refusal(why));
        }
        changed
    }

    /// The object is on its version already, so each values file that lags behind gets a finding of its own.
    fn finish(&self, attempt: &mut ChartAttempt) -> Changed {
        let Task { path, kind, api, .. } = self.task;
        let mut places = Vec::new();
        let mut owners = Vec::new();
        for place in attempt.tree.chart(self.task.chart).values.places(path) {
            let Some(document) = attempt.open.open_first(place.file) else {
                continue;
            };
            let Some(&slot) = slots_at(&document.tree, &place.keys).first() else {
                continue;
            };
            let site = Site::of(&document.tree, document.tree.key_node(slot));
            let site = site.narrowed(text::shift(&site.span, document.span.start));
            let before = document.tree.mark();
            let mut proposal = Proposal::safe().holding_from(self.first_served());
            let outcome = self.rewrite(&mut document.tree, &place, Empty::Leave, &mut proposal);
            if outcome.is_ok() && document.tree.mark() == before {
                continue;
            }
            let proposal = settle(outcome, proposal);
            let finding = half_migrated::value(site, &shown(path), kind, api);
            let diagnostic = (attempt.reviewer_of)(place.file).tell(finding, proposal);
            match diagnostic.as_ref().filter(|diagnostic| diagnostic.is_accepted()) {
                Some(accepted) => {
                    document.own_since(before, &[accepted.id()].into());
                    owners.push(accepted.id());
                    places.push(place);
                }
                None => document.tree.roll_back(before),
            }
            attempt.draft.diagnostics.extend(diagnostic);
        }
        Changed {
            places,
            owners: owners.into(),
        }
    }

    fn first_served(&self) -> Option<Version> {
        let pass = self.target.catalog.introduction(self.task.api, Some(self.task.kind))?;
        (pass.product == KUBERNETES && pass.release > OLDEST).then_some(pass.release)
    }

    fn rewrite(&self, tree: &mut Tree, place: &ValuesFile, empty: Empty, proposal: &mut Proposal) -> Attempt {
        let mut outcome = Ok(());
        if reaches_aliases(tree, |tree| outcome = self.rewrite_slots(tree, place, empty, proposal)) {
            return outcome.and_then(|()| blocked(uneditable(self.task.path)));
        }
        outcome
    }

    fn rewrite_slots(&self, tree: &mut Tree, place: &ValuesFile, empty: Empty, proposal: &mut Proposal) -> Attempt {
        for slot in slots_at(tree, &place.keys) {
            if tree.is_empty(tree.value(slot)) && empty == Empty::Leave {
                continue;
            }
            if tree.is_null(tree.value(slot)) {
                let map = tree.new_map(Vec::new());
                tree.set_value(slot, map);
            }
            self.fragment().rewrite(tree, slot, proposal)?;
        }
        Ok(())
    }

    /// Unlike a renamed field, a default is only right where nothing else is merged with it.
    fn why_no_defaults(&self, attempt: &ChartAttempt, fills_empty: bool, changed: &Changed) -> Option<&'static str> {
        let stack = &attempt.tree.chart(self.task.chart).values;
        let mut default = OwnDefault::Missing;
        let mut overrides: Vec<Option<Value>> = Vec::new();
        for place in stack.places(self.task.path) {
            let Some(tree) = attempt
                .open
                .text(place.file)
                .first_document()
                .and_then(|document| document.tree())
            else {
                continue;
            };
            let values: Vec<Id> = slots_at(tree, &place.keys)
                .into_iter()
                .map(|slot| tree.value(slot))
                .collect();
            let mut written = values
                .iter()
                .filter(|value| !tree.is_empty(**value))
                .map(|value| tree.data(*value));
            if stack.defaults == Some(place.file) {
                default = match written.next() {
                    Some(data) => OwnDefault::Written(data),
                    None if values.is_empty() => OwnDefault::Missing,
                    None => OwnDefault::Empty,
                };
            } else {
                overrides.extend(written);
            }
        }
        let is_merged_over = match default {
            OwnDefault::Missing if fills_empty => return Some("values.yaml does not have it"),
            OwnDefault::Missing | OwnDefault::Empty => fills_empty && !overrides.is_empty(),
            OwnDefault::Written(own) => overrides.iter().any(|other| *other != own),
        };
        (is_merged_over && !changed.places.is_empty()).then_some("another values file is merged over it")
    }

    fn defaults_refusal(&self, why: &str) -> String {
        format!(
            "The defaults of the old version belong in the value `{}`, but {why}.",
            shown(self.task.path)
        )
    }

    fn follow_in_schema(&self, attempt: &mut ChartAttempt, owners: &Owners) {
        for ValuesFile { file, keys } in attempt.tree.schema_places(self.task.chart, self.task.path) {
            let has_followed = match attempt.open.open_first(file) {
                Some(document) => document
                    .change(owners, |tree| schema::migrate(tree, &keys, self.fragment()))
                    .is_some(),
                None => attempt
                    .open
                    .text(file)
                    .documents()
                    .iter()
                    .all(|document| document.parsed().is_ok()),
            };
            if !has_followed {
                attempt.refuse(owners, schema::cannot_follow(self.task.path));
            }
        }
    }

    /// Whether the other needs its value to end up just as this one does.
    fn agrees_with(&self, other: &Self) -> bool {
        let destination = |migration: &Self| {
            migration
                .route()
                .map_or(migration.task.api, |route| &route.to_api)
                .to_owned()
        };
        let has_same_defaults = !self.gains_defaults || other.route().is_some() && other.task.api == self.task.api;
        self.task.kind == other.task.kind
            && self.task.path_in_object == other.task.path_in_object
            && destination(self) == destination(other)
            && has_same_defaults
    }

    /// Whether a field below the value gets another place in it.
    fn is_renamed(&self, field: &[String]) -> bool {
        let moved = |path: &[String], sample: Value| {
            Fragment {
                path,
                is_whole: false,
                ..self.fragment()
            }
            .moved(&sample)
            .ok()
            .flatten()
        };
        let whole = moved(self.task.path_in_object, json!({}));
        let part = moved(&[self.task.path_in_object, field].concat(), json!("name"));
        whole
            .zip(part)
            .is_some_and(|(whole, part)| part != [&whole, field].concat())
    }

    fn check_other_readers(&self, attempt: &mut ChartAttempt, changed: &Changed, all: &[Self]) {
        let agreeing = all
            .iter()
            .filter(|other| self.agrees_with(other))
            .flat_map(|other| &other.uses);
        let moving: HashSet<Moving> = agreeing
            .map(|value_use| Moving {
                action: value_use.action,
                path: &value_use.path,
            })
            .collect();
        let mut noticed = changed
            .places
            .iter()
            .find_map(|place| readers::who_notices(attempt, place, &moving));
        if noticed.is_none() && self.route().is_some_and(|route| !route.keeps_fields()) {
            // Users are told to change their own values, so it matters even where no file here has the field.
            let places = attempt.tree.chart(self.task.chart).values.places(self.task.path);
            let is_renamed = |field: &[String]| self.is_renamed(field);
            noticed = places
                .iter()
                .find_map(|place| readers::who_reads_renamed(attempt, place, &moving, is_renamed));
        }
        let value = shown(self.task.path);
        let why = match noticed {
            None => return,
            Some(Noticed::Field(key)) => {
                format!("`{key}` in the value `{value}` would be renamed, but a template reads it by that name.")
            }
            Some(Noticed::Whole) if self.gains_defaults => {
                self.defaults_refusal("an object with other defaults reads it too")
            }
            Some(Noticed::Whole) => readers::read_by_another(self.task.path),
        };
        attempt.refuse(&changed.owners, why);
    }
}
