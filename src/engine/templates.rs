//! Templates: runs the rules on every view, and keeps the fixes that all views agree on.
//!
//! The edits of all views are applied together, each view is printed again from the edited files, and it must
//! parse to the tree that its rules made. A fix that fails this is barred, and the round starts over.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::document::UNWRITABLE;
use super::prefilter::Counts;
use super::{Analysis, Job};
use crate::finding::{Finding, Fix, NOT_ANALYSED};
use crate::rules::{FollowedHole, Referee, Ruling, Scope, Template};
use crate::syntax::stand_in::{self, HOLE};
use crate::syntax::text::{self, Edit, Span};
use crate::syntax::yaml::{self, Tree};
use crate::view::{Actions, Library, Projector, Root, SourceEdit, Values, View, ViewTemplate, foreign};

const ARMS_DISAGREE: &str = "The template's branches need different edits, so it must be changed by hand.";
const SHARED: &str = "Its version is defined once for several objects, and one of the others cannot move.";
const BRANCH_UNREAD: &str = "One of the template's branches does not give valid YAML, so the fix cannot be proved.";

/// A finding's file, rule and offset: the same in every view.
pub type Key = (usize, String, usize);

/// A template to analyse.
pub struct Subject<'j> {
    pub root: Root,
    pub job: Job<'j>,
    pub scope: Scope,
    /// The file of its chart's default values.
    pub values: Option<usize>,
    pub is_go: bool,
}

/// What a set of templates needs from whoever holds the files.
pub trait Host {
    fn ruling(&self, file: usize, rule: &str, offset: usize) -> Ruling;

    /// Why a file must not be changed.
    fn frozen(&self, _file: usize) -> Option<&'static str> {
        None
    }

    /// Whether the user asked about this file.
    fn is_wanted(&self, _file: usize) -> bool {
        true
    }

    /// Migrates the values that fill a hole.
    fn follow(&self, _subject: &Subject, _path: &[String], _hole: &FollowedHole) -> Followed {
        Followed::default()
    }

    /// The text of the values files other than the default one.
    fn other_values(&self, _subject: &Subject) -> Vec<&str> {
        Vec::new()
    }

    /// What must go with a change to a default value: the same one in other values files, and a warning.
    fn echoes(&self, _edit: &SourceEdit) -> (Vec<SourceEdit>, Option<Finding>) {
        Default::default()
    }
}

#[derive(Default)]
pub struct Followed {
    pub edits: Vec<SourceEdit>,
    /// Findings about the values themselves, with their files.
    pub findings: Vec<(usize, Finding)>,
    /// What this means for the object's own fix.
    pub ruling: Option<Ruling>,
    /// A warning to go with the object's finding.
    pub warning: Option<Finding>,
}

/// One document of one view.
struct Document<'v> {
    subject: usize,
    view: usize,
    index: usize,
    span: Span,
    /// The tree as the rules left it; `None` if it was not parsed.
    tree: Option<Tree<'v>>,
    applied: Vec<Key>,
    /// For a check, which trusts the printer as it does with plain documents: the text with its edits made.
    edited: Option<String>,
}

#[derive(Default)]
struct Round {
    findings: BTreeMap<Key, Finding>,
    /// Each edit, with the findings that need it.
    edits: Vec<(SourceEdit, Vec<Key>)>,
    bars: Vec<(Key, Ruling)>,
    notes: crate::rules::Notes,
}

impl Round {
    fn bar(&mut self, keys: &[Key], why: &str) {
        self.bars.extend(
            keys.iter()
                .map(|key| (key.clone(), Ruling::Demote(Fix::None, why.to_owned()))),
        );
    }

    fn add(&mut self, file: usize, finding: Finding) -> Key {
        let key = (file, finding.rule.clone(), finding.span.start);
        match self.findings.get(&key) {
            Some(other) if other.applied != finding.applied => {
                let worse = if other.applied { &finding } else { other };
                self.bars
                    .push((key.clone(), Ruling::Demote(worse.fix.max(Fix::Unsafe), String::new())));
            }
            _ => {}
        }
        if self
            .findings
            .get(&key)
            .is_none_or(|other| (finding.fix, finding.message.len()) > (other.fix, other.message.len()))
        {
            self.findings.insert(key.clone(), finding);
        }
        key
    }
}

struct Set<'a, 's> {
    library: &'a Library<'s>,
    subjects: &'a [Subject<'a>],
    values: HashMap<usize, Values<'s>>,
    actions: Actions,
    host: &'a dyn Host,
}

fn default_values<'s>(library: &Library<'s>, subjects: &[Subject]) -> HashMap<usize, Values<'s>> {
    subjects
        .iter()
        .filter_map(|subject| subject.values)
        .map(|file| (file, Values::new(file, library.texts[file])))
        .collect()
}

/// Analyses templates that may share named templates and values. Returns an analysis for each of the files.
pub fn analyse(library: &Library, subjects: &[Subject], host: &dyn Host) -> Vec<Analysis> {
    let set = Set {
        library,
        subjects,
        values: default_values(library, subjects),
        actions: Actions::default(),
        host,
    };
    let mut analyses = vec![Analysis::default(); library.texts.len()];
    let views: Vec<Vec<View>> = subjects
        .iter()
        .map(|subject| set.views(subject, &mut analyses[subject.root.file]))
        .collect();
    let mut bars: HashMap<Key, Ruling> = HashMap::new();
    loop {
        let (mut round, documents) = set.round(&views, &bars);
        round.bars.retain(|(key, ruling)| {
            bars.get(key)
                .is_none_or(|known| known.clone().or(ruling.clone()) != *known)
        });
        let texts = if round.bars.is_empty() {
            set.verify(&mut round, &views, &documents)
        } else {
            None
        };
        if round.bars.is_empty() {
            set.leave_unwanted(&mut round);
        }
        let before = bars.clone();
        for (key, ruling) in std::mem::take(&mut round.bars) {
            let worse = bars.remove(&key).unwrap_or(Ruling::Allow).or(ruling);
            bars.insert(key, worse);
        }
        if bars != before {
            continue;
        }
        let touches_wanted: HashSet<&Key> = round
            .edits
            .iter()
            .filter(|(edit, _)| host.is_wanted(edit.file))
            .flat_map(|(_, owners)| owners)
            .collect();
        for (key, finding) in &round.findings {
            if host.is_wanted(key.0) || touches_wanted.contains(key) || finding.applied {
                analyses[key.0].findings.push(Finding {
                    applied: finding.applied && texts.is_some(),
                    ..finding.clone()
                });
            }
        }
        for (file, new) in texts.into_iter().flatten() {
            analyses[file].edits = text::differences(library.texts[file], &new);
        }
        analyses[0].notes = round.notes;
        return analyses;
    }
}

impl<'s> Set<'_, 's> {
    fn projector<'p, 't>(
        &'p self,
        subject: &'p Subject,
        library: &'p Library<'t>,
        values: &'p HashMap<usize, Values<'t>>,
    ) -> Projector<'p, 't> {
        let settings = &subject.job.profile.settings;
        Projector {
            catalog: subject.job.catalog,
            settings,
            target: settings.target,
            library,
            values: subject.values.and_then(|file| values.get(&file)),
            actions: &self.actions,
        }
    }

    fn views(&self, subject: &Subject, analysis: &mut Analysis) -> Vec<View> {
        let (file, source) = (subject.root.file, self.library.texts[subject.root.file]);
        if !subject.is_go {
            return vec![foreign::view(source, file, &self.actions)];
        }
        let (views, problem) = match self.library.template(file) {
            Err(error) => (Vec::new(), Some((error.offset, error.message.as_str()))),
            Ok(_) => {
                let (views, is_complete) = self.projector(subject, self.library, &self.values).views(subject.root);
                (
                    views,
                    (!is_complete).then_some((0, "it has more combinations of branches than the limit of 256")),
                )
            }
        };
        if let Some((offset, cause)) = problem.filter(|_| self.host.is_wanted(file)) {
            analysis.absorb(
                subject
                    .job
                    .unreadable(source, offset, cause, &|rule, at| self.host.ruling(file, rule, at)),
                0,
            );
        }
        views
    }

    /// Whether a document's text, with that of the values that fill its holes, could match a rule.
    fn is_worth_parsing(&self, subject: &Subject, text: &str) -> bool {
        let prefilter = &subject.job.profile.prefilter;
        let counts = prefilter.count(text);
        let holes = text.split(HOLE).skip(1).filter_map(|rest| {
            rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())]
                .parse()
                .ok()
        });
        let values = subject.values.and_then(|file| self.values.get(&file));
        let filling = holes
            .filter_map(|hole| values?.get(&self.actions.values_path(hole)?))
            .map(|(tree, node)| &tree.text()[tree.span(node)]);
        let mut filling = filling.chain(
            self.host
                .other_values(subject)
                .into_iter()
                .filter(|_| text.contains(HOLE)),
        );
        prefilter.fires(&counts, &Counts::default())
            || subject.job.has_history(text)
                && filling.any(|text| prefilter.fires(&counts, &prefilter.count_keys(text)))
    }

    fn round<'v>(&self, views: &'v [Vec<View>], bars: &HashMap<Key, Ruling>) -> (Round, Vec<Document<'v>>) {
        let (mut round, mut documents) = (Round::default(), Vec::new());
        for (number, (subject, views)) in self.subjects.iter().zip(views).enumerate() {
            let (mut seen, mut unread, first) = (HashSet::new(), Vec::new(), documents.len());
            for (view_number, view) in views.iter().enumerate() {
                for (index, span) in yaml::documents(&view.rendered.text).enumerate() {
                    let text = &view.rendered.text[span.clone()];
                    if !seen.insert((
                        text,
                        view.rendered
                            .sources(&span)
                            .map(|(_, source)| source.start)
                            .sum::<usize>(),
                    )) {
                        continue;
                    }
                    let mut document = Document {
                        subject: number,
                        view: view_number,
                        index,
                        span,
                        tree: None,
                        applied: Vec::new(),
                        edited: None,
                    };
                    match self.is_worth_parsing(subject, text).then(|| stand_in::parse(text)) {
                        Some(Ok(tree)) => self.document(&mut round, &mut document, tree, view, bars),
                        Some(Err(error)) => unread.push((view, document.span.clone(), error)),
                        None => {}
                    }
                    documents.push(document);
                }
            }
            for (view, span, error) in unread {
                self.unread(&mut round, subject, view, &span, &error, &documents[first..], views);
            }
        }
        (round, documents)
    }

    fn document<'v>(
        &self,
        round: &mut Round,
        document: &mut Document<'v>,
        mut tree: Tree<'v>,
        view: &View,
        bars: &HashMap<Key, Ruling>,
    ) {
        let subject = &self.subjects[document.subject];
        let (file, offset, rendered) = (subject.root.file, document.span.start, &view.rendered);
        let ruling = |rule: &str, site: usize| {
            self.host.ruling(file, rule, site).or(bars
                .get(&(file, rule.to_owned(), site))
                .cloned()
                .unwrap_or(Ruling::Allow))
        };
        let referee = |rule: &str, at: usize| ruling(rule, rendered.site(offset + at));
        let values = subject.values.and_then(|file| self.values.get(&file));
        let template = ViewTemplate {
            actions: &self.actions,
            library: self.library,
            values,
            rendered,
            file,
            offset,
        };
        let job = Job {
            wants_edits: true,
            ..subject.job
        };
        let (cx, is_sound) =
            job.rules_with_aliases(&mut tree, &subject.scope, Some(&template as &dyn Template), &referee);
        if document.view == 0 {
            round.notes.absorb(cx.notes);
        }
        for finding in cx.findings {
            let applied = finding.applied;
            let key = round.add(
                file,
                Finding {
                    span: rendered.site_span(&text::shift(&finding.span, offset)),
                    ..finding
                },
            );
            document.applied.extend(applied.then_some(key));
        }
        let warn = |round: &mut Round, warning: Finding, at: usize| {
            subject
                .job
                .report(
                    Finding {
                        span: at..at,
                        ..warning
                    },
                    &ruling,
                )
                .findings
                .into_iter()
                .for_each(|warning| drop(round.add(file, warning)));
        };
        let placed = tree.edits();
        if !subject.job.wants_edits && !placed.is_empty() {
            document.edited = text::apply(
                tree.text(),
                &placed.iter().map(|placed| placed.edit.clone()).collect::<Vec<_>>(),
            );
        }
        let placed = placed.into_iter().map(|placed| yaml::PlacedEdit {
            edit: placed.edit.shifted(offset),
            beside: placed.beside.map(|beside| offset + beside),
        });
        match placed
            .map(|placed| view.write_back(self.library, &self.actions, placed))
            .collect::<Option<Vec<_>>>()
            .filter(|_| is_sound)
        {
            Some(edits) => {
                for edit in edits.into_iter().flatten() {
                    let (echoes, warning) = self.host.echoes(&edit);
                    round.edits.extend(
                        echoes
                            .into_iter()
                            .chain([edit])
                            .map(|edit| (edit, document.applied.clone())),
                    );
                    warning
                        .into_iter()
                        .zip(document.applied.first())
                        .for_each(|(warning, owner)| warn(round, warning, owner.2));
                }
            }
            None => round.bar(suspects(&document.applied), UNWRITABLE),
        }
        for hole in &cx.followed {
            let owner = (file, hole.finding.0.clone(), rendered.site(offset + hole.finding.1));
            let Some(path) = self.actions.values_path(hole.hole) else {
                continue;
            };
            let followed = self.host.follow(subject, &path, hole);
            let mut owners = vec![owner.clone()];
            for (file, finding) in followed.findings {
                let finding = match bars.get(&(file, finding.rule.clone(), finding.span.start)) {
                    Some(Ruling::Demote(fix, why)) => Finding {
                        applied: false,
                        ..finding.demoted(*fix, why)
                    },
                    Some(Ruling::Silence) => continue,
                    _ => finding,
                };
                let applied = finding.applied;
                owners = vec![round.add(file, finding)].into_iter().filter(|_| applied).collect();
            }
            let is_live = |key: &Key| round.findings.get(key).is_some_and(|finding| finding.applied);
            owners.retain(is_live);
            round.edits.extend(
                followed
                    .edits
                    .into_iter()
                    .filter(|_| !owners.is_empty())
                    .map(|edit| (edit, owners.clone())),
            );
            round.bars.extend(followed.ruling.map(|ruling| (owner.clone(), ruling)));
            followed
                .warning
                .into_iter()
                .for_each(|warning| warn(round, warning, owner.2));
        }
        document.tree = Some(tree);
    }

    /// A view that is not valid YAML is news only if no other view shows that object. If one does, a move that
    /// can change fields cannot be proved.
    #[expect(clippy::too_many_arguments, reason = "a view's place takes several values to name")]
    fn unread(
        &self,
        round: &mut Round,
        subject: &Subject,
        view: &View,
        span: &Span,
        error: &yaml::ParseError,
        documents: &[Document],
        views: &[View],
    ) {
        let (file, text) = (subject.root.file, &view.rendered.text[span.clone()]);
        let identity = |view: &View, span: &Span| {
            view.rendered.text[span.clone()]
                .find("\nkind:")
                .map(|at| view.rendered.site(span.start + at + 1))
        };
        let twins: Vec<&Document> = documents
            .iter()
            .filter(|other| other.tree.is_some() && identity(&views[other.view], &other.span) == identity(view, span))
            .collect();
        for twin in twins.iter().filter(|_| subject.job.has_rewrites(text)) {
            round.bar(&twin.applied, BRANCH_UNREAD);
        }
        let is_told = round
            .findings
            .keys()
            .any(|(own, rule, _)| *own == file && rule == NOT_ANALYSED);
        if twins.is_empty() && !is_told {
            let site = view.rendered.site(span.start + error.offset);
            let cause = format!("with some of its branches taken, {}", error.message);
            let analysis = subject.job.unreadable(
                text,
                site,
                if views.len() > 1 { &cause } else { &error.message },
                &|rule, at| self.host.ruling(file, rule, at),
            );
            analysis
                .findings
                .into_iter()
                .for_each(|finding| drop(round.add(file, finding)));
        }
    }

    /// The edited files, if every view of them says what its rules meant. Otherwise bars what is at fault.
    fn verify(
        &self,
        round: &mut Round,
        views: &[Vec<View>],
        documents: &[Document],
    ) -> Option<BTreeMap<usize, String>> {
        let mut edits = std::mem::take(&mut round.edits);
        edits.sort_by_key(|(edit, _)| (edit.file, edit.edit.span.start, edit.edit.span.end));
        let mut pending = BTreeMap::new();
        for group in edits.chunk_by(|a, b| a.0.file == b.0.file) {
            let file = group[0].0.file;
            for pair in group
                .windows(2)
                .filter(|pair| pair[0].0 != pair[1].0 && pair[1].0.edit.span.start < pair[0].0.edit.span.end)
            {
                pair.iter()
                    .for_each(|(_, owners)| round.bar(suspects(owners), ARMS_DISAGREE));
            }
            if let Some(why) = self.host.frozen(file) {
                group.iter().for_each(|(_, owners)| round.bar(owners, why));
            }
            let own: Vec<Edit> = group.iter().map(|(edit, _)| edit.edit.clone()).collect();
            pending.extend(text::apply(self.library.texts[file], &own).map(|text| (file, text)));
        }
        if round.bars.is_empty() && !pending.is_empty() {
            self.compare(round, &edits, &pending, views, documents);
        }
        let mut expanded = BTreeMap::new();
        for (file, text) in pending {
            match self.actions.expand(&text) {
                Some(text) => drop(expanded.insert(file, text)),
                None => edits
                    .iter()
                    .filter(|(edit, _)| edit.file == file && edit.edit.text.contains("{{ kubelift"))
                    .for_each(|(_, owners)| round.bar(owners, UNWRITABLE)),
            }
        }
        round.edits = edits;
        round.bars.is_empty().then_some(expanded)
    }

    fn compare(
        &self,
        round: &mut Round,
        edits: &[(SourceEdit, Vec<Key>)],
        pending: &BTreeMap<usize, String>,
        views: &[Vec<View>],
        documents: &[Document],
    ) {
        let library = self.library.with_texts(pending);
        let values = default_values(&library, self.subjects);
        for same_view in documents.chunk_by(|a, b| (a.subject, a.view) == (b.subject, b.view)) {
            let (subject, old) = (
                &self.subjects[same_view[0].subject],
                &views[same_view[0].subject][same_view[0].view],
            );
            let file = subject.root.file;
            // Definitions and values can reach any template; a template's own text reaches no other.
            if pending.keys().all(|changed| {
                *changed != file
                    && self.subjects.iter().any(|other| {
                        other.root
                            == Root {
                                file: *changed,
                                define: None,
                            }
                    })
                    && !library.texts[*changed].contains("define")
            }) {
                continue;
            }
            let new = if subject.is_go {
                self.projector(subject, &library, &values)
                    .replay(subject.root, &old.choices)
            } else {
                foreign::view(library.texts[file], file, &self.actions)
            };
            let spans: Vec<Span> = yaml::documents(&new.rendered.text).collect();
            for document in same_view {
                let text = spans
                    .get(document.index)
                    .map_or("", |span| &new.rendered.text[span.clone()]);
                let is_as_meant = match &document.tree {
                    _ if document.edited.as_deref() == Some(text) => true,
                    Some(tree) if tree.is_changed() => {
                        stand_in::parse(text).is_ok_and(|written| tree.is_written_as(&written))
                    }
                    _ => {
                        let before = &old.rendered.text[document.span.clone()];
                        // What does not parse was dealt with when it was first read.
                        text.trim() == before.trim()
                            || stand_in::parse(before).map_or(true, |before| {
                                stand_in::parse(text).is_ok_and(|after| before.is_written_as(&after))
                            })
                    }
                };
                if is_as_meant {
                    continue;
                }
                if !document.applied.is_empty() {
                    round.bar(suspects(&document.applied), ARMS_DISAGREE);
                    continue;
                }
                let is_read_here = |edit: &SourceEdit| {
                    old.rendered.sources(&document.span).any(|(file, span)| {
                        file == edit.file && span.start <= edit.edit.span.end && edit.edit.span.start <= span.end
                    })
                };
                let culprits: Vec<_> = edits.iter().filter(|(edit, _)| is_read_here(edit)).collect();
                let culprits = if culprits.is_empty() {
                    edits
                        .iter()
                        .filter(|(edit, owners)| edit.file == file || owners.iter().any(|owner| owner.0 != edit.file))
                        .collect()
                } else {
                    culprits
                };
                culprits.into_iter().for_each(|(edit, owners)| {
                    round.bar(owners, if edit.file == file { ARMS_DISAGREE } else { SHARED })
                });
            }
        }
    }

    /// Of the fixes in files that nobody asked about, keeps those that share an edit with one that was asked for.
    fn leave_unwanted(&self, round: &mut Round) {
        let asked = round.edits.iter().flat_map(|(edit, owners)| {
            owners
                .iter()
                .filter(|owner| self.host.is_wanted(owner.0) || self.host.is_wanted(edit.file))
        });
        let mut needed: HashSet<&Key> = asked.collect();
        if round
            .edits
            .iter()
            .flat_map(|(_, owners)| owners)
            .all(|owner| needed.contains(owner))
        {
            return;
        }
        loop {
            let shared: HashSet<&SourceEdit> = round
                .edits
                .iter()
                .filter(|(_, owners)| owners.iter().any(|owner| needed.contains(owner)))
                .map(|(edit, _)| edit)
                .collect();
            let before = needed.len();
            needed.extend(
                round
                    .edits
                    .iter()
                    .filter(|(edit, _)| shared.contains(edit))
                    .flat_map(|(_, owners)| owners),
            );
            if needed.len() == before {
                break;
            }
        }
        let unwanted = round
            .edits
            .iter()
            .flat_map(|(_, owners)| owners)
            .filter(|owner| !needed.contains(owner));
        round.bars = unwanted.map(|owner| (owner.clone(), Ruling::Silence)).collect();
    }
}

/// Which of a document's fixes to bar first. The move to a new version comes first and matters most, so it is
/// given up last.
fn suspects(applied: &[Key]) -> &[Key] {
    if applied.len() > 1 { &applied[1..] } else { applied }
}

struct Alone<'r>(Referee<'r>);

impl Host for Alone<'_> {
    fn ruling(&self, _: usize, rule: &str, offset: usize) -> Ruling {
        self.0(rule, offset)
    }
}

/// Analyses a template outside a chart, where every value is unknown.
pub(super) fn alone(job: &Job, source: &str, is_go: bool, scope: Scope, referee: Referee) -> Analysis {
    let library = Library::new(vec![source], vec![0]);
    let roots = if is_go {
        library.roots(0, true)
    } else {
        vec![Root { file: 0, define: None }]
    };
    let subjects: Vec<Subject> = roots
        .into_iter()
        .map(|root| Subject {
            root,
            job: *job,
            scope: scope.clone(),
            values: None,
            is_go,
        })
        .collect();
    analyse(&library, &subjects, &Alone(referee)).pop().unwrap_or_default()
}
