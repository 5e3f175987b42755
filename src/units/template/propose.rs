//! Puts each view of a template to the rules, and writes what they propose back to its source.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use hashbrown::HashSet;

use super::actions::holes_in;
use super::answers::Answers;
use super::carried::Carried;
use super::projector::Projector;
use super::record::Read;
use super::rendered::Segment;
use super::subject::{Language, Subject, ViewText, Viewpoint};
use super::write_back::{SourceEdit, WriteBack};
use super::{cluster_flags, foreign, guards, kinds};
use crate::diagnostic::{
    Applicability, Diagnostic, DiagnosticId, FileId, FilledHole, Guard, Operation, Position, Proposal, Reason,
    Severity, Site,
};
use crate::rules::convert::Route;
use crate::rules::{Scope, values_override};
use crate::syntax::stand_in;
use crate::syntax::text::{self, Edit, Span};
use crate::syntax::yaml::{ParseError, PlacedEdit, Tree};
use crate::units::draft::{Draft, Fault, MeantView, OwnedEdit, Owners, UNWRITABLE, ViewDocument, accepted};
use crate::units::ownership::Ownership;
use crate::units::reviewer::{Reviewed, Reviewer};

const BRANCH_UNFIXED: Reason = Reason::fixed(Applicability::Manual, "One of the template's branches has no fix.");
const BRANCH_UNREAD: Reason = Reason::fixed(
    Applicability::Manual,
    "One of the template's branches does not give valid YAML, so the fix cannot be proved.",
);

const MAY_SERVE_OLDER: Reason = Reason::fixed(
    Applicability::Unsafe,
    "The template may print it only for older clusters, which need it as it is.",
);

const NOT_READ_WHOLE: Reason = Reason::fixed(
    Applicability::Manual,
    "Part of the template was not analysed, so the fix cannot be proved.",
);

/// Values that are part of an object which moves, or which is on a version that they may not suit.
#[derive(Clone, Debug)]
pub struct ValueUse {
    /// The keys below `.Values`.
    pub path: Vec<String>,
    pub hole: FilledHole,
    /// The action that prints them.
    pub action: Position,
    /// Where the object names its version.
    pub object: Position,
    /// The proposal that they are to go with, if the object has one.
    pub owner: Option<DiagnosticId>,
    /// They are only to be compared with the schema.
    pub is_only_validated: bool,
    /// The file whose chart's values they are.
    pub caller: FileId,
    pub(super) subject_index: usize,
    /// The arm that holds the action.
    pub(super) arm: usize,
}

/// A document that the rules have seen.
struct Seen {
    /// Where in the template its kind is written. Every view of that object passes there.
    kind_site: usize,
    /// Its fields change on the way to a later version.
    has_rewrites: bool,
    accepted: Owners,
}

/// One attempt at one subject.
pub struct Proposer<'p, 's> {
    pub projector: Projector<'p, 's>,
    pub viewpoint: &'p Viewpoint<'s>,
    pub subject: &'p Subject,
    pub subject_index: usize,
    pub reviewer: Reviewer<'p>,
    pub scope: Scope,
    pub draft: &'p mut Draft,
    pub value_uses: &'p mut Vec<ValueUse>,
    /// Each once, however many views give it.
    pub diagnostics: BTreeMap<DiagnosticId, Diagnostic>,
    /// The places of the guards whose other arm some view already stands for.
    pub guards_seen: HashSet<usize>,
}

impl Proposer<'_, '_> {
    pub fn run(mut self) {
        let subject = self.subject;
        let source = self.projector.library.source(subject.root.file);
        if let Some(obstacle) = &subject.obstacle {
            let named = [source, obstacle.version.as_deref().unwrap_or_default()].join("\n");
            self.draft
                .diagnostics
                .extend(self.reviewer.not_analysed(&named, obstacle.offset, &obstacle.cause));
            self.scope.limit.get_or_insert(NOT_READ_WHOLE);
        }
        self.scope.limit = self.scope.limit.take().or_else(|| subject.reach.limit.clone());
        let mut seen = Vec::new();
        let mut unread = Vec::new();
        for document in subject.documents() {
            let text = self.text_of(&document);
            let is_matched = self.viewpoint.matches(self.projector, text, None);
            if !is_matched && !self.reviewer.admits_unmatched(text) {
                continue;
            }
            match stand_in::parse(text) {
                Ok(tree) => {
                    let (kind_site, has_rewrites) = (self.kind_site(&document, &tree), self.has_rewrites(&tree));
                    let limit = self.limit_of(&document, &tree, has_rewrites);
                    self.tell_of_unknown_kind(&document, &tree, kind_site);
                    let accepted = self.document(&document, tree, limit);
                    // A view with no trigger says nothing of the triggers in another.
                    if is_matched || !accepted.is_empty() {
                        seen.push(Seen {
                            kind_site,
                            has_rewrites,
                            accepted,
                        });
                    }
                }
                Err(error) if is_matched => unread.push((document, error)),
                Err(_) => {}
            }
        }
        self.unread(&unread, &seen);
        if subject.language == Language::Foreign {
            let advice = "It stands under a test of a version, which may rule it out.";
            self.doubt_what_stands_in(foreign::version_tests(source), advice);
        }
        let unsure_arms = subject.views.iter().flat_map(|view| &view.unsure_arms);
        let advice = "It stands under a test that includes a named template which is not here, and may rule it out.";
        self.doubt_what_stands_in(unsure_arms.cloned().collect(), advice);
        if subject.language == Language::Go && !self.diagnostics.is_empty() {
            self.hold_what_is_guessed();
        }
        self.draft.diagnostics.extend(self.diagnostics.into_values());
    }

    /// An arm that the target may never take can be there for older clusters, which a fix would break.
    fn hold_what_is_guessed(&mut self) {
        let mut arms = cluster_flags::arms_under(self.projector.library, self.subject.root);
        arms.extend(self.subject.views.iter().flat_map(|view| &view.guessed_arms).cloned());
        let advice = "It stands under a test of the cluster that cannot be evaluated, and may rule it out.";
        let doubted = self.doubt_what_stands_in(arms, advice);
        if !doubted.is_empty() {
            self.draft.faults.push(Fault::of_all(&doubted.into(), MAY_SERVE_OLDER));
        }
    }

    fn kind_site(&self, document: &ViewText, tree: &Tree) -> usize {
        let kind = tree.slot(tree.root(), "kind").unwrap_or(tree.root());
        self.subject.views[document.view]
            .rendered
            .site(document.span.start + tree.span(kind).start)
    }

    /// The best that a fix in one document can be.
    fn limit_of(&self, document: &ViewText, tree: &Tree, has_rewrites: bool) -> Option<Reason> {
        if !has_rewrites {
            return None;
        }
        self.subject.reach.limit_of_rewrites.clone().or_else(|| {
            self.settable(document, tree, "kind")?;
            let other = kinds::kind_that_differs(self.projector.target, &tree.data(tree.root())?)?;
            Some(Reason::manual(format!(
                "Its kind comes from the values, and a {other} would need other edits."
            )))
        })
    }

    /// The segment from which a decisive key of the object has its value, if a user can set that.
    fn settable(&self, document: &ViewText, tree: &Tree, key: &str) -> Option<&Segment> {
        let span = text::shift(&tree.span(tree.get(tree.root(), key)?), document.span.start);
        let mut segments = self.subject.views[document.view].rendered.segments_in(&span);
        segments.find(|segment| segment.is_settable)
    }

    fn tell_of_unknown_kind(&mut self, document: &ViewText, tree: &Tree, kind_site: usize) {
        let is_unknown = tree.str_at(tree.root(), "kind").is_some_and(stand_in::is_dynamic);
        let Some(api) = tree.str_at(tree.root(), "apiVersion").filter(|_| is_unknown) else {
            return;
        };
        let kinds = kinds::kinds_if_all_are_removed(self.projector.target, api);
        if !kinds.is_empty() {
            let named = [self.text_of(document), &kinds.join(" ")].join("\n");
            let cause = "its kind is computed, and cannot be evaluated";
            if let Some(diagnostic) = self.reviewer.not_analysed(&named, kind_site, cause) {
                self.merge(diagnostic);
            }
        }
    }

    /// Warns those who set the value that a version with other fields is only the fallback of.
    fn tell_of_fallback(&mut self, document: &ViewText, tree: &Tree) -> Option<()> {
        let segment = self.settable(document, tree, "apiVersion")?;
        let (site, values) = (segment.fetched_at?, self.projector.values?);
        let old = self
            .text_of(document)
            .get(tree.span(tree.get(tree.root(), "apiVersion")?))?;
        let (new, kind) = (
            tree.str_at(tree.root(), "apiVersion")?,
            tree.str_at(tree.root(), "kind")?,
        );
        let route = Route::find(self.projector.target, old.trim_matches(['"', '\'']), kind)?;
        // Where a values file sets it, the change of that file says so.
        let is_set = values.reaches(segment.file) || self.subject.views.iter().any(|view| view.overlay.is_some());
        if route.to_api != new || route.keeps_fields() || is_set {
            return None;
        }
        let names_api = |read: &&Read| read.path.iter().any(|key| key.to_ascii_lowercase().contains("api"));
        let is_assigned_or_here = |read: &&Read| read.site.is_empty() || read.site.start == site;
        let reads = self
            .subject
            .trace(self.projector)
            .reads
            .iter()
            .filter(is_assigned_or_here)
            .filter(names_api);
        let read = reads.min_by_key(|read| (read.site.start != site, Reverse(read.path.len()), &read.path))?;
        let finding = values_override::new_fallback(Site::text(site..site), &Site::path(&read.path), new);
        self.merge(self.reviewer.tell(finding, Proposal::none())?);
        Some(())
    }

    /// Returns the proposals that were accepted in it.
    fn document(&mut self, document: &ViewText, tree: Tree, limit: Option<Reason>) -> Owners {
        let mut scope = self.scope.clone();
        scope.restrict(limit);
        let answers = Answers {
            projector: self.projector,
            subject: self.subject,
            rendered: &self.subject.views[document.view].rendered,
            start: document.span.start,
            outer: self.reviewer.source_map,
        };
        let Reviewed {
            tree,
            review,
            faults,
            ties,
        } = self.reviewer.through(&answers).document(tree, &scope, Some(&answers));
        let owners = accepted(&review.diagnostics);
        self.draft.faults.extend(faults);
        self.draft.ties.extend(ties);
        if document.view == 0 {
            self.draft.notes.absorb(review.notes);
        }
        if !owners.is_empty() && self.write_back(document, &tree, &review.diagnostics, &owners).is_none() {
            self.draft.faults.push(Fault::of_one(&owners, UNWRITABLE));
        }
        if !owners.is_empty() {
            self.tell_of_fallback(document, &tree);
        }
        let version = tree
            .get(tree.root(), "apiVersion")
            .map_or(0, |version| tree.span(version).start);
        let first_validated = self.value_uses.len();
        for hole in &review.holes_to_validate {
            self.note_use(document, hole, 0, None);
        }
        for value_use in &mut self.value_uses[first_validated..] {
            value_use.is_only_validated = true;
        }
        for hole in &review.current_holes {
            self.note_use(
                document,
                hole,
                answers.rendered.site(document.span.start + version),
                None,
            );
        }
        for diagnostic in review.diagnostics {
            for operation in &diagnostic.proposal.operations {
                if let Operation::MigrateValues(hole) = operation {
                    self.note_use(document, hole, diagnostic.position().offset, Some(diagnostic.id()));
                }
            }
            self.merge(diagnostic);
        }
        owners
    }

    /// Adds the edits of one document to the draft. `None` if they cannot be printed.
    fn write_back(
        &mut self,
        document: &ViewText,
        tree: &Tree,
        diagnostics: &[Diagnostic],
        owners: &Owners,
    ) -> Option<()> {
        let mut all_guards: Vec<&Guard> = Vec::new();
        for operation in diagnostics
            .iter()
            .flat_map(|diagnostic| &diagnostic.proposal.operations)
        {
            match operation {
                Operation::Guard(guard) => all_guards.push(guard),
                Operation::DeleteDocument { .. }
                | Operation::CreateDocument(_)
                | Operation::EditText(_)
                | Operation::EditComment(_) => {
                    return None;
                }
                Operation::ChangeTree(_) | Operation::MigrateValues(_) => {}
            }
        }
        let (view, actions) = (&self.subject.views[document.view], self.projector.actions);
        let surrounds = all_guards
            .iter()
            .map(|guard| guards::surround(self.projector, self.subject, tree, guard));
        let printed = tree.edits_around(&surrounds.collect::<Option<Vec<_>>>()?)?;
        let start = document.span.start;
        let carried = Carried {
            rendered: &view.rendered,
            start,
        };
        let mut copies = all_guards.iter().filter(|guard| guard.otherwise.is_some());
        let store = self.projector.library.store;
        if !copies.all(|guard| carried.is_one_action(&tree.span(tree.value(guard.entry)))) {
            return None;
        }
        if !carried.values_stay_in_their_arms(tree, &printed) {
            return None;
        }
        let mut sure_text = None;
        if all_guards.is_empty() && tree.is_sure_to_print() {
            sure_text = text::apply(
                tree.text(),
                &printed.iter().map(|placed| placed.edit.clone()).collect::<Vec<Edit>>(),
            );
        }
        let mut has_new_guard = false;
        for guard in &all_guards {
            has_new_guard |= self
                .guards_seen
                .insert(view.rendered.site(start + tree.span(guard.entry).start));
        }
        self.draft.views.push(MeantView {
            document: ViewDocument {
                root: self.subject.root,
                view: document.view,
                index: document.index,
            },
            meaning: tree.meaning(),
            sure_text,
            unguarded: if has_new_guard {
                Some(guards::data_without(tree, &all_guards)?)
            } else {
                None
            },
            owners: owners.clone(),
        });
        let write_back = WriteBack {
            view,
            subject: self.subject,
            store,
            actions,
        };
        let edit_owners = Ownership::of(diagnostics).of_edits(tree, printed.iter().map(|placed| &placed.edit.span));
        for (PlacedEdit { edit, beside }, owners) in printed.into_iter().zip(edit_owners) {
            let in_view = PlacedEdit {
                edit: edit.shifted(start),
                beside: beside.map(|beside| start + beside),
            };
            let Some(edits) = write_back.edits(in_view) else {
                self.draft.faults.push(Fault::of_one(&owners, UNWRITABLE));
                continue;
            };
            for SourceEdit { file, edit } in edits {
                self.draft.edits.push(OwnedEdit {
                    file,
                    edit,
                    owners: owners.clone(),
                });
            }
        }
        Some(())
    }

    fn note_use(&mut self, document: &ViewText, hole: &FilledHole, object: usize, owner: Option<DiagnosticId>) {
        let Some(path) = self.projector.actions.values_path(hole.hole) else {
            return;
        };
        let rendered = &self.subject.views[document.view].rendered;
        let position = |offset| Position {
            file: self.subject.root.file,
            offset,
        };
        for found in holes_in(self.text_of(document)).filter(|found| found.number == hole.hole) {
            let offset = document.span.start + found.offset;
            self.value_uses.push(ValueUse {
                path: path.clone(),
                hole: hole.clone(),
                action: position(rendered.site(offset)),
                object: position(object),
                owner: owner.clone(),
                is_only_validated: false,
                caller: self.subject.reach.caller,
                subject_index: self.subject_index,
                arm: rendered.segment_at(offset).map_or(0, |segment| segment.arm),
            });
        }
    }

    /// Of the diagnostics that several views give for one thing, keeps the one with the worst fix and the most to say.
    fn merge(&mut self, diagnostic: Diagnostic) {
        let mut known = match self.diagnostics.entry(diagnostic.id()) {
            Entry::Vacant(vacant) => {
                vacant.insert(diagnostic);
                return;
            }
            Entry::Occupied(known) => known,
        };
        if known.get().is_accepted() != diagnostic.is_accepted() {
            let held = if diagnostic.is_accepted() {
                known.get()
            } else {
                &diagnostic
            };
            self.draft
                .faults
                .push(Fault::of_all(&[diagnostic.id()].into(), why_held(held)));
        }
        if weight(&diagnostic) >= weight(known.get()) {
            known.insert(diagnostic);
        }
    }

    /// A view that is not valid YAML is news only if no other view shows that object. If one does, a move that can
    /// change fields cannot be proved.
    fn unread(&mut self, unread: &[(ViewText, ParseError)], seen: &[Seen]) {
        let mut is_told = false;
        for (document, error) in unread {
            let rendered = &self.subject.views[document.view].rendered;
            let is_same_object = |seen: &&Seen| rendered.passes_site(&document.span, seen.kind_site);
            let other_views: Vec<&Seen> = seen.iter().filter(is_same_object).collect();
            let moving = other_views.iter().filter(|seen| !seen.accepted.is_empty());
            let unproved = moving.clone().filter(|seen| seen.has_rewrites);
            self.draft
                .faults
                .extend(unproved.map(|seen| Fault::of_all(&seen.accepted, BRANCH_UNREAD)));
            let names_old_version = self.projector.old_version_in(self.text_of(document)).is_some();
            // A view that is fixed stops speaking for one that has a trigger of its own.
            let is_spoken_for = !other_views.is_empty() && (moving.count() == 0 || names_old_version);
            if !is_spoken_for && !is_told {
                let site = rendered.site(document.span.start + error.offset);
                let cause = match self.subject.views.len() {
                    1 => error.message.clone(),
                    _ => format!("with some of its branches taken, {}", error.message),
                };
                let diagnostic = self.reviewer.not_analysed(self.text_of(document), site, &cause);
                is_told = diagnostic.is_some();
                self.draft.diagnostics.extend(diagnostic);
            }
        }
    }

    /// Whether an object, or an item of a list of them, has fields that change on the way to a later version.
    fn has_rewrites(&self, tree: &Tree) -> bool {
        let catalog = self.projector.target.catalog;
        let mut objects = tree.items_at(tree.root(), "items");
        objects.push(tree.root());
        objects.into_iter().any(|object| {
            let (Some(api), Some(kind)) = (tree.str_at(object, "apiVersion"), tree.str_at(object, "kind")) else {
                return false;
            };
            catalog
                .successors(api, kind)
                .into_iter()
                .any(|hop| !hop.from.entry.rewrite.is_empty())
        })
    }

    /// Makes warnings of the findings in arms that may never be printed. Returns those whose fixes were accepted.
    fn doubt_what_stands_in(&mut self, mut arms: Vec<Span>, advice: &str) -> Vec<DiagnosticId> {
        arms.sort_by_key(|arm| (arm.start, Reverse(arm.end)));
        arms.dedup_by(|inner, outer| inner.end <= outer.end);
        let arms: Vec<Span> = arms
            .iter()
            .map(|arm| self.reviewer.source_map.span_in_file(arm))
            .collect();
        let mut doubted = Vec::new();
        for (id, diagnostic) in &mut self.diagnostics {
            let is_accepted = diagnostic.is_accepted();
            let finding = &mut diagnostic.finding;
            // An arm may hold only the end of a version.
            let Span { start, end } = finding.site.span;
            let next = arms.get(arms.partition_point(|arm| arm.end <= start));
            if next.is_some_and(|arm| arm.start <= start || arm.start < end) && !finding.outlives_fix {
                finding.severity = Severity::Warning;
                *finding = finding.clone().advising(advice);
                doubted.extend(is_accepted.then(|| id.clone()));
            }
        }
        doubted
    }
}

impl<'p> Proposer<'p, '_> {
    fn text_of(&self, document: &ViewText) -> &'p str {
        &self.subject.views[document.view].rendered.text[document.span.clone()]
    }
}

/// What holds a fix back in one view holds it back in all.
fn why_held(diagnostic: &Diagnostic) -> Reason {
    let worst = diagnostic
        .proposal
        .reasons
        .iter()
        .max_by_key(|reason| reason.applicability);
    let is_doubted = diagnostic.held().is_some_and(|held| held.is_unsafe);
    match worst {
        Some(reason) if is_doubted || reason.applicability == Applicability::Manual => reason.clone(),
        _ => BRANCH_UNFIXED,
    }
}

/// A view that only shares another's doubt still has its remarks on a fix that is not made, so it weighs less.
fn weight(diagnostic: &Diagnostic) -> impl Ord {
    let applicability = diagnostic.proposal.applicability();
    let reasons = diagnostic.proposal.reasons.iter();
    let worst = reasons
        .clone()
        .filter(|reason| reason.applicability == applicability)
        .count();
    let remarks = reasons
        .filter(|reason| reason.applicability == Applicability::Safe)
        .count();
    (applicability, worst, Reverse(remarks), diagnostic.details().count())
}
