//! Templates that share named templates and values: those of a chart, or one that stands alone.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};

use super::actions::Actions;
use super::callers::{CONSUMED, Callers};
use super::cluster_tests;
use super::defaults::Defaults;
use super::file_names;
use super::filled::{Filled, Filler};
use super::includers::Includers;
use super::library::Library;
use super::mentions::Mentions;
use super::objects;
use super::projector::{Memory, Projector};
use super::proof::{NamedEdit, Prover, new_text};
use super::propose::{Proposer, ValueUse};
use super::record::Trace;
use super::rendered::Rendered;
use super::services;
use super::stack::ValuesStack;
use super::subject::{Language, Reach, Subject, Viewpoint};
use super::views::{self, Start};
use crate::catalog::Catalog;
use crate::diagnostic::{FileId, Position, Proposal};
use crate::rules::Scope;
use crate::settings::Target;
use crate::syntax::text::{Edit, Span};
use crate::units::draft::{Draft, Fault, OwnedEdit, Root};
use crate::units::edited::Edited;
use crate::units::profile::{Environment, Profile};
use crate::units::reviewer::Reviewer;
use crate::units::store::Store;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Manifests,
    /// Helm only reads its named templates.
    Definitions,
    /// It reads the values, and what it prints is for people.
    Notes,
}

/// A template, and what it reads.
pub struct Reader<'r> {
    pub file: FileId,
    /// The file whose chart's values it sees.
    pub caller: FileId,
    pub trace: &'r Trace,
}

/// The paths below `templates` of the files that templates include. One that is computed is empty.
#[derive(Default)]
pub struct IncludedPaths<'p> {
    pub read: HashSet<&'p str>,
    pub hashed: HashSet<&'p str>,
}

pub struct TemplateFile<'t> {
    pub file: FileId,
    pub language: Language,
    pub purpose: Purpose,
    pub profile: &'t Profile,
    pub values: Option<&'t ValuesStack>,
}

pub struct Templates<'t> {
    catalog: &'t Catalog,
    library: Library<'t>,
    actions: Actions,
    viewpoints: Vec<Viewpoint<'t>>,
    viewpoint_by_file: HashMap<FileId, usize>,
    /// By viewpoint.
    fillers: Vec<OnceCell<Option<Filler>>>,
    subjects: Vec<Subject>,
    /// For each subject, the same with values filled in, where a rule could find something then.
    filled: Vec<Vec<Filled>>,
    notes: Vec<Subject>,
    printed_kinds: RefCell<HashMap<String, bool>>,
}

impl<'t> Templates<'t> {
    /// Of two definitions of one name, that of the later file counts.
    pub fn new(environment: Environment<'t>, store: &'t Store, files: &[TemplateFile<'t>]) -> Self {
        let definers = files.iter().filter(|file| file.purpose != Purpose::Notes);
        let mut templates = Self {
            catalog: environment.catalog,
            library: Library::new(store, definers.map(|file| file.file).collect()),
            actions: Actions::default(),
            viewpoints: Vec::new(),
            viewpoint_by_file: HashMap::new(),
            fillers: Vec::new(),
            subjects: Vec::new(),
            filled: Vec::new(),
            notes: Vec::new(),
            printed_kinds: RefCell::default(),
        };
        let mut objects = Vec::new();
        for file in files {
            let viewpoint = templates.viewpoint_of(file);
            templates.viewpoint_by_file.insert(file.file, viewpoint);
            let reach = |root| Reach {
                start: Start::at_top(root),
                caller: file.file,
                viewpoint,
                limit: None,
                limit_of_rewrites: None,
            };
            let whole = reach(Root {
                file: file.file,
                define: None,
            });
            if file.purpose == Purpose::Notes {
                templates.notes.push(Subject::unrendered(whole, file.language));
                continue;
            }
            let has_tree = file.language == Language::Go && store[file.file].template().is_ok();
            if has_tree {
                objects.extend(templates.library.objects_defined_in(file.file).map(reach));
            }
            if file.purpose == Purpose::Manifests || !has_tree {
                templates.add_subject(environment, whole, file.language);
            }
        }
        for reach in templates.as_called(objects) {
            templates.add_subject(environment, reach, Language::Go);
        }
        templates
    }

    fn add_subject(&mut self, environment: Environment, reach: Reach, language: Language) {
        let viewpoint = &self.viewpoints[reach.viewpoint];
        let projector = self.projector(viewpoint);
        let is_of_interest = |survey: &Rendered| {
            viewpoint.profile.prefilter.is_off()
                || viewpoint.matches(projector, &survey.text, Some(survey))
                || environment.definitions.is_named_in(&survey.text)
        };
        let subject = Subject::new(projector, viewpoint, reach, language, is_of_interest);
        let filler = self.fillers[subject.reach.viewpoint].get_or_init(|| Filler::new(projector));
        let filled = filler.as_ref().map(|filler| filler.fill(projector, &subject));
        self.subjects.push(subject);
        self.filled.push(filled.unwrap_or_default());
    }

    /// Gives named objects what their callers pass, and leaves out those that the target's arms never call.
    fn as_called(&self, objects: Vec<Reach>) -> Vec<Reach> {
        if objects.is_empty() {
            return objects;
        }
        let name_of = |object: &Reach| {
            let Root { file, define } = object.start.root;
            define.map_or("", |index| self.library.defines(file)[index].name.as_str())
        };
        let mut callers = Callers::default();
        for subject in self.subjects.iter().chain(&self.notes) {
            callers.add(&subject.reach, self.trace_of(subject));
        }
        // One object may include another.
        let mut pending: Vec<&Reach> = objects.iter().collect();
        loop {
            let called: Vec<&Reach> = pending
                .extract_if(.., |object| callers.is_called(name_of(object)))
                .collect();
            if called.is_empty() {
                break;
            }
            for object in called {
                if let Some(reach) = callers.reach(name_of(object), object.start.root, self.catalog) {
                    let projector = self.projector(&self.viewpoints[reach.viewpoint]);
                    callers.add(&reach, &views::trace(projector, &reach.start));
                }
            }
        }
        let mentions = OnceCell::new();
        let as_called = |object: Reach| {
            let name = name_of(&object);
            callers.reach(name, object.start.root, self.catalog).or_else(|| {
                let mentions = mentions.get_or_init(|| Mentions::of(&self.library, &self.subjects));
                (!mentions.is_included_by_a_file(name)).then(|| Reach {
                    limit_of_rewrites: mentions.is_handed_on(name).then_some(CONSUMED),
                    ..object
                })
            })
        };
        objects.into_iter().filter_map(as_called).collect()
    }

    /// A template outside a chart, where every value is unknown.
    pub fn alone(
        environment: Environment<'t>,
        profile: &'t Profile,
        store: &'t Store,
        file: FileId,
        language: Language,
    ) -> Self {
        Self::new(
            environment,
            store,
            &[TemplateFile {
                file,
                language,
                purpose: Purpose::Manifests,
                profile,
                values: None,
            }],
        )
    }

    fn viewpoint_of(&mut self, file: &TemplateFile<'t>) -> usize {
        let is_same = |known: &Viewpoint| {
            std::ptr::eq(known.profile, file.profile)
                && known.values.map(std::ptr::from_ref) == file.values.map(std::ptr::from_ref)
        };
        self.viewpoints.iter().position(is_same).unwrap_or_else(|| {
            self.viewpoints.push(Viewpoint {
                profile: file.profile,
                values: file.values,
                memory: Memory::default(),
                values_scans: OnceCell::new(),
                with_old_versions: OnceCell::new(),
            });
            self.fillers.push(OnceCell::new());
            self.viewpoints.len() - 1
        })
    }

    fn projector<'p>(&'p self, viewpoint: &'p Viewpoint<'t>) -> Projector<'p, 't> {
        Projector {
            target: Target {
                catalog: self.catalog,
                settings: &viewpoint.profile.settings,
            },
            library: &self.library,
            values: viewpoint.values,
            overlay: None,
            actions: &self.actions,
            memory: &viewpoint.memory,
        }
    }

    pub(super) fn subjects(&self) -> &[Subject] {
        &self.subjects
    }

    pub(super) fn subjects_and_notes(&self) -> impl Iterator<Item = &Subject> {
        self.subjects.iter().chain(&self.notes)
    }

    pub(super) fn projector_of(&self, subject: &Subject) -> Projector<'_, 't> {
        self.projector(&self.viewpoints[subject.reach.viewpoint])
    }

    /// With the values of the file's own chart. `None` if it is no template.
    pub(super) fn projector_in(&self, file: FileId) -> Option<Projector<'_, 't>> {
        Some(self.projector(&self.viewpoints[*self.viewpoint_by_file.get(&file)?]))
    }

    /// Returns the values that the objects take in, for whoever holds the values files.
    pub fn propose<'r>(
        &self,
        reviewer_of: &dyn Fn(FileId) -> Reviewer<'r>,
        scope_of: &dyn Fn(FileId) -> Scope,
        draft: &mut Draft,
    ) -> Vec<ValueUse> {
        let mut value_uses = Vec::new();
        for (subject_index, subject) in self.subjects.iter().enumerate() {
            for arm in &subject.dropped {
                cluster_tests::tell_of_dropped(
                    arm,
                    self.projector_of(subject),
                    &subject.reach.start,
                    |kind| self.prints_kind(kind),
                    &reviewer_of(subject.root.file),
                    draft,
                );
            }
            for finding in &subject.failures {
                draft
                    .diagnostics
                    .extend(reviewer_of(subject.root.file).tell(finding.clone(), Proposal::none()));
            }
            let filled = &self.filled[subject_index];
            if subject.views.is_empty() && subject.obstacle.is_none() && filled.is_empty() {
                continue;
            }
            let viewpoint = &self.viewpoints[subject.reach.viewpoint];
            if subject.names_key("servicePort") {
                let is_near = |own: &&Subject| own.reach.viewpoint == subject.reach.viewpoint;
                let ports = || services::ports(self.projector(viewpoint), self.subjects.iter().filter(is_near));
                viewpoint.memory.ports.of_services.get_or_init(ports);
            }
            let first = draft.diagnostics.len();
            let proposer = Proposer {
                projector: self.projector(viewpoint),
                viewpoint,
                subject,
                subject_index,
                reviewer: reviewer_of(subject.root.file),
                scope: scope_of(subject.root.file),
                draft,
                value_uses: &mut value_uses,
                diagnostics: BTreeMap::new(),
                guards_seen: HashSet::new(),
            };
            proposer.run();
            let Some(Some(filler)) = self.fillers[subject.reach.viewpoint].get() else {
                continue;
            };
            for filled in filled {
                let (reviewer, scope) = (reviewer_of(subject.root.file), scope_of(subject.root.file));
                let known = &draft.diagnostics[first..];
                let news = filler.diagnostics(self.projector(viewpoint), filled, &reviewer, &scope, known);
                draft.diagnostics.extend(news);
            }
        }
        for subject in &self.subjects {
            if let Some(relapse) = &subject.relapse {
                cluster_tests::propose_for_relapse(relapse, &reviewer_of(subject.root.file), draft);
            }
        }
        value_uses
    }

    /// Whether any template prints an object of this kind on the target.
    fn prints_kind(&self, kind: &str) -> bool {
        let prints_it = |subject: &Subject| {
            if subject.survey.as_ref().is_some_and(|survey| !survey.contains(kind)) {
                return false;
            }
            let projector = self.projector_of(subject);
            let objects = objects::printed(projector, &subject.reach.start);
            objects.iter().any(|object| object.of_type.kind == kind)
        };
        let mut known = self.printed_kinds.borrow_mut();
        *known
            .entry_ref(kind)
            .or_insert_with(|| self.subjects.iter().any(prints_it))
    }

    fn trace_of<'a>(&'a self, subject: &'a Subject) -> &'a Trace {
        subject.trace(self.projector_of(subject))
    }

    /// The templates whose callers are chosen.
    pub fn readers(&self, is_chosen: impl Fn(FileId) -> bool) -> impl Iterator<Item = Reader<'_>> {
        let all = self.subjects_and_notes();
        all.filter(move |subject| is_chosen(subject.reach.caller))
            .map(|subject| Reader {
                file: subject.root.file,
                caller: subject.reach.caller,
                trace: self.trace_of(subject),
            })
    }

    /// The files that hold what the chosen ones print.
    pub fn printed_by(&self, is_chosen: impl Fn(FileId) -> bool) -> impl Iterator<Item = FileId> {
        let chosen = self
            .subjects
            .iter()
            .filter(move |subject| is_chosen(subject.reach.caller));
        chosen.map(|subject| subject.root.file)
    }

    /// The files that define the named template which an edit changes, if it changes one.
    pub fn definers_of(&self, edit: &OwnedEdit) -> impl Iterator<Item = FileId> {
        self.library.rivals(edit.start())
    }

    /// The name of the named template which an edit changes.
    pub fn name_changed_by(&self, edit: &OwnedEdit) -> Option<&str> {
        Some(&self.library.define_at(edit.file, edit.edit.span.start)?.name)
    }

    pub fn included_paths(&self) -> IncludedPaths<'_> {
        let is_in_named = self.library.named_bodies().any(file_names::is_in);
        let may_include = |subject: &&Subject| is_in_named || file_names::is_in(self.library.body(subject.root).nodes);
        let mut paths = IncludedPaths::default();
        for subject in self.subjects_and_notes().filter(may_include) {
            let trace = self.trace_of(subject);
            paths
                .read
                .extend(trace.consumed.iter().filter_map(|name| file_names::path_in(name)));
            paths
                .hashed
                .extend(trace.hashed.iter().filter_map(|name| file_names::path_in(name)));
        }
        paths
    }

    /// The edit that has a value printed with `defaults`. `None` if it is part of a named template's text.
    pub fn edit_for_defaults(&self, value_use: &ValueUse, defaults: &Defaults) -> Option<Edit> {
        let subject = &self.subjects[value_use.subject_index];
        let projector = self.projector_of(subject);
        let is_guarded = subject.needs_value_for(projector, value_use.arm, &value_use.path);
        let print = self
            .library
            .print_at(value_use.action)
            .filter(|_| !value_use.is_in_named)?;
        defaults.edit(self.library.source(value_use.action.file), print, is_guarded)
    }

    /// The actions that bring this part of a file into a view, where the proof sees what becomes of it.
    pub fn fetchers(&self, file: FileId, span: &Span) -> HashSet<Position> {
        let mut fetchers = HashSet::new();
        for subject in &self.subjects {
            for segment in subject.views.iter().flat_map(|view| &view.rendered.segments) {
                if let Some(offset) = segment.fetched_at
                    && segment.touches(file, span)
                {
                    fetchers.insert(Position {
                        file: subject.root.file,
                        offset,
                    });
                }
            }
        }
        fetchers
    }

    pub fn prove(&self, draft: &Draft, edited: &Edited) -> Vec<Fault> {
        let library = self.library.in_store(&edited.store);
        let memories: Vec<Memory> = self.viewpoints.iter().map(|_| Memory::default()).collect();
        let mut meant: HashMap<Root, HashMap<_, _>> = HashMap::new();
        for view in &draft.views {
            meant.entry(view.document.root).or_default().insert(view.document, view);
        }
        let stacks = self.viewpoints.iter().filter_map(|viewpoint| viewpoint.values);
        let values_files: HashSet<FileId> = stacks
            .flat_map(|values| &values.mounts)
            .map(|mount| mount.file)
            .collect();
        let definers: HashSet<FileId> = self.library.definers().iter().copied().collect();
        let define_of = |owned: &OwnedEdit| {
            let is_template = definers.contains(&owned.file);
            is_template.then(|| self.library.define_at(owned.file, owned.edit.span.start))?
        };
        // A template's own text reaches no other.
        let is_shared = |owned: &&OwnedEdit| values_files.contains(&owned.file) || define_of(owned).is_some();
        let shared_edits: Vec<&OwnedEdit> = draft.edits.iter().filter(is_shared).collect();
        let named_edits: Vec<NamedEdit> = shared_edits
            .iter()
            .filter_map(|&owned| {
                Some(NamedEdit {
                    name: &define_of(owned)?.name,
                    owned,
                })
            })
            .collect();
        let has_edited_values = named_edits.len() < shared_edits.len();
        let includers = Includers::of(
            &self.library,
            named_edits.iter().map(|edit| edit.name).collect(),
            &values_files,
        );
        let new_text = new_text(edited);
        let mut faults = Vec::new();
        for (index, subject) in self.subjects_and_notes().enumerate() {
            let before = self.projector_of(subject);
            let after = Projector {
                target: before.target,
                library: &library,
                values: before.values,
                overlay: None,
                actions: before.actions,
                memory: &memories[subject.reach.viewpoint],
            };
            let includes_edits = includers.are_in(self.library.body(subject.root).nodes);
            let prover = Prover {
                subject,
                before,
                after,
                draft,
                edited,
                new_text: &new_text,
                meant: meant.get(&subject.root),
                shared_edits: &shared_edits,
                named_edits: if includes_edits { &named_edits } else { &[] },
                has_edited_values,
            };
            // What the notes print is for people, but they must still render.
            let is_notes = index >= self.subjects.len();
            faults.extend(if is_notes {
                prover.faults_out_of_sight()
            } else {
                prover.faults()
            });
        }
        faults
    }
}
