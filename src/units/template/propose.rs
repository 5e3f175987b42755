//! Puts each view of a template to the rules, and gathers what they propose.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use hashbrown::HashSet;

use super::actions::{Content, holes_in};
use super::answers::Answers;
use super::document_edits::DocumentEditor;
use super::doubts::Doubts;
use super::projector::Projector;
use super::record::{Read, Usage};
use super::rendered::Segment;
use super::subject::{Subject, ViewText, Viewpoint};
use super::unread::{self, Seen, Unread};
use super::{earlier, kinds, names};
use crate::diagnostic::{
    Applicability, Diagnostic, DiagnosticId, FileId, FilledHole, Operation, Position, Proposal, Reason, Site,
};
use crate::rules::convert::Route;
use crate::rules::{Scope, values_override};
use crate::syntax::stand_in;
use crate::syntax::text;
use crate::syntax::yaml::Tree;
use crate::units::draft::{Draft, Fault, Owners, UNWRITABLE, accepted};
use crate::units::reviewer::{Reviewed, Reviewer};

const BRANCH_UNFIXED: Reason = Reason::fixed(Applicability::Manual, "One of the template's branches has no fix.");
const LOSES_ARMS: Reason = Reason::fixed(
    Applicability::Manual,
    "Some of its fields stand under a test for an old version, which fails on the target: change that test by hand.",
);
const NOT_READ_WHOLE: Reason = Reason::fixed(
    Applicability::Manual,
    "Part of the template was not analysed, so the fix cannot be proved.",
);

/// What is to be done with the values in a hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    Migrate,
    /// They are only compared with the schema.
    Validate,
    /// They would change with their object, whose move is held back.
    Hold,
}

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
    pub treatment: Treatment,
    /// The file whose chart's values they are.
    pub caller: FileId,
    /// The template merges them with others.
    pub is_merged: bool,
    pub(super) subject_index: usize,
    /// The arm that holds the action.
    pub(super) arm: usize,
    /// The action includes a named template, of whose text they are only a part.
    pub(super) is_in_named: bool,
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
            let text = subject.text_of(&document);
            let is_matched = self.viewpoint.matches(self.projector, text, None);
            if !is_matched && !self.reviewer.admits_unmatched(text) {
                continue;
            }
            let parsed = subject.trees.of(text);
            match parsed.parsed() {
                Ok(tree) => {
                    let (kind_site, has_rewrites) = (self.kind_site(&document, tree), self.has_rewrites(tree));
                    let limit = self.limit_of(&document, tree, has_rewrites);
                    self.tell_of_unknown_kind(&document, tree, kind_site);
                    let accepted = self.document(&document, tree.clone(), limit);
                    // A view with no trigger says nothing of the triggers in another.
                    if is_matched || !accepted.is_empty() {
                        seen.push(Seen {
                            kind_site,
                            has_rewrites,
                            accepted,
                        });
                    }
                }
                Err(error) if is_matched => unread.push(Unread {
                    document,
                    error: error.clone(),
                }),
                Err(_) => {}
            }
        }
        unread::tell(self.projector, subject, &self.reviewer, &unread, &seen, self.draft);
        let mut doubts = Doubts {
            diagnostics: &mut self.diagnostics,
            source_map: self.reviewer.source_map,
        };
        self.draft.faults.extend(doubts.cast(self.projector.library, subject));
        self.draft.diagnostics.extend(self.diagnostics.into_values());
    }

    fn kind_site(&self, document: &ViewText, tree: &Tree) -> usize {
        let kind = tree.slot(tree.root(), "kind").unwrap_or(tree.root());
        self.subject.views[document.view]
            .rendered
            .site(document.span.start + tree.span(kind).start)
    }

    /// The best that a fix in one document can be.
    fn limit_of(&self, document: &ViewText, tree: &Tree, has_rewrites: bool) -> Option<Reason> {
        let (api, kind) = (tree.str_at(tree.root(), "apiVersion"), tree.str_at(tree.root(), "kind"));
        if let Some((api, kind)) = api.zip(kind)
            && self.projector.target.catalog.api(api, kind).is_some()
            && earlier::had_other_fields(self.projector, self.subject, document, kind)
        {
            return Some(LOSES_ARMS);
        }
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
            let named = [self.subject.text_of(document), &kinds.join(" ")].join("\n");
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
            .subject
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
        let names_api = |read: &&Read| names::names_api(&read.path);
        let store = self.projector.library.store;
        let is_empty_here = |read: &&Read| {
            let default = values.default_at(store, read.path.iter().map(String::as_str));
            let is_empty =
                default.is_none_or(|found| found.tree.is_null(found.node) || found.tree.str(found.node) == Some(""));
            read.site.start == site && read.usage == Usage::Used && is_empty
        };
        let reads = self
            .subject
            .trace(self.projector)
            .reads
            .iter()
            .filter(|read| read.may_reach(site));
        let read = reads
            .filter(|read| names_api(read) || is_empty_here(read))
            .min_by_key(|read| {
                (
                    !names_api(read),
                    read.site.start != site,
                    Reverse(read.path.len()),
                    &read.path,
                )
            })?;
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
            view: &self.subject.views[document.view],
            transcripts: OnceCell::new(),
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
        if !owners.is_empty() {
            let mut editor = DocumentEditor {
                projector: self.projector,
                subject: self.subject,
                draft: self.draft,
                guards_seen: &mut self.guards_seen,
            };
            if editor.add(document, &tree, &review.diagnostics, &owners).is_none() {
                self.draft.faults.push(Fault::of_one(&owners, UNWRITABLE));
            }
            self.tell_of_fallback(document, &tree);
        }
        let version = tree
            .get(tree.root(), "apiVersion")
            .map_or(0, |version| tree.span(version).start);
        let object = answers.view.rendered.site(document.span.start + version);
        for (holes, treatment) in [
            (&review.holes_to_validate, Treatment::Validate),
            (&review.current_holes, Treatment::Migrate),
            (&review.held_holes, Treatment::Hold),
        ] {
            for hole in holes {
                self.note_use(document, hole, treatment, object, None);
            }
        }
        for diagnostic in review.diagnostics {
            for operation in &diagnostic.proposal.operations {
                if let Operation::MigrateValues(hole) = operation {
                    let object = diagnostic.position().offset;
                    self.note_use(document, hole, Treatment::Migrate, object, Some(diagnostic.id()));
                }
            }
            self.merge(diagnostic);
        }
        owners
    }

    fn note_use(
        &mut self,
        document: &ViewText,
        hole: &FilledHole,
        treatment: Treatment,
        object: usize,
        owner: Option<DiagnosticId>,
    ) {
        let (is_blended, is_merged) = match self.projector.actions.content(hole.hole) {
            Content::Blend(blend) => (true, blend.is_merged),
            _ => (false, false),
        };
        // Only the values of an object that is on its version already are followed that far.
        if is_blended && (treatment != Treatment::Migrate || owner.is_some()) {
            return;
        }
        let paths = self.projector.actions.values_paths(hole.hole);
        let hole = &FilledHole {
            is_whole: hole.is_whole && !is_merged,
            ..hole.clone()
        };
        let rendered = &self.subject.views[document.view].rendered;
        let position = |offset| Position {
            file: self.subject.root.file,
            offset,
        };
        for found in holes_in(self.subject.text_of(document)).filter(|found| found.number == hole.hole) {
            let offset = document.span.start + found.offset;
            let segment = rendered.segment_at(offset);
            self.value_uses.extend(paths.iter().map(|path| ValueUse {
                path: path.clone(),
                hole: hole.clone(),
                action: position(rendered.site(offset)),
                object: position(object),
                owner: owner.clone(),
                treatment,
                caller: self.subject.reach.caller,
                subject_index: self.subject_index,
                arm: segment.map_or(0, |segment| segment.arm),
                is_in_named: segment.is_some_and(|segment| segment.fetched_at.is_some()),
                is_merged,
            }));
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
            self.draft.faults.push(Fault::of_fix(diagnostic.id(), why_held(held)));
        }
        if weight(&diagnostic) >= weight(known.get()) {
            known.insert(diagnostic);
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
