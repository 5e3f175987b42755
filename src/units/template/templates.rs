//! Templates that share named templates and values: those of a chart, or one that stands alone.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};

use super::actions::Actions;
use super::library::Library;
use super::projector::{Memory, Projector};
use super::proof::Prover;
use super::propose::{Proposer, ValueUse};
use super::record::Trace;
use super::stack::ValuesStack;
use super::subject::{Language, Subject, Viewpoint};
use crate::catalog::Catalog;
use crate::diagnostic::FileId;
use crate::rules::Scope;
use crate::settings::Target;
use crate::units::draft::{Draft, Fault, OwnedEdit, Root};
use crate::units::edited::Edited;
use crate::units::profile::{Environment, Profile};
use crate::units::reviewer::Reviewer;
use crate::units::store::Store;

pub struct TemplateFile<'t> {
    pub file: FileId,
    pub language: Language,
    /// Helm prints it, and does not only read its definitions.
    pub is_printed: bool,
    pub profile: &'t Profile,
    pub values: Option<&'t ValuesStack>,
}

pub struct Templates<'t> {
    catalog: &'t Catalog,
    library: Library<'t>,
    actions: Actions,
    viewpoints: Vec<Viewpoint<'t>>,
    subjects: Vec<Subject>,
}

impl<'t> Templates<'t> {
    /// Of two definitions of one name, that of the later file counts.
    pub fn new(environment: Environment<'t>, store: &'t Store, files: &[TemplateFile<'t>]) -> Self {
        let mut templates = Self {
            catalog: environment.catalog,
            library: Library::new(store, files.iter().map(|file| file.file).collect()),
            actions: Actions::default(),
            viewpoints: Vec::new(),
            subjects: Vec::new(),
        };
        for file in files {
            let index = templates.viewpoint_of(file);
            let viewpoint = &templates.viewpoints[index];
            let projector = templates.projector(viewpoint);
            let is_of_interest = |text: &str| {
                file.profile.prefilter.is_off()
                    || viewpoint.matches(projector, text)
                    || environment.definitions.is_named_in(text)
            };
            let subject = |root| Subject::new(projector, root, file.language, index, is_of_interest);
            let subjects: Vec<Subject> = templates.roots_of(file).into_iter().map(subject).collect();
            templates.subjects.extend(subjects);
        }
        templates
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
                is_printed: true,
                profile,
                values: None,
            }],
        )
    }

    fn roots_of(&self, file: &TemplateFile) -> Vec<Root> {
        let whole = Root {
            file: file.file,
            define: None,
        };
        if file.language == Language::Foreign || self.library.store[file.file].template().is_err() {
            return vec![whole];
        }
        let mut roots: Vec<Root> = self.library.objects_defined_in(file.file).collect();
        if file.is_printed {
            roots.push(whole);
        }
        roots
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
            });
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
            actions: &self.actions,
            memory: &viewpoint.memory,
        }
    }

    /// Returns the values that the objects take in, for whoever holds the values files.
    pub fn propose<'r>(
        &self,
        reviewer_of: &dyn Fn(FileId) -> Reviewer<'r>,
        scope_of: &dyn Fn(FileId) -> Scope,
        draft: &mut Draft,
    ) -> Vec<ValueUse> {
        let mut value_uses = Vec::new();
        for subject in self
            .subjects
            .iter()
            .filter(|subject| !subject.views.is_empty() || subject.obstacle.is_some())
        {
            let viewpoint = &self.viewpoints[subject.viewpoint];
            let proposer = Proposer {
                projector: self.projector(viewpoint),
                viewpoint,
                subject,
                reviewer: reviewer_of(subject.root.file),
                scope: scope_of(subject.root.file),
                draft,
                value_uses: &mut value_uses,
                diagnostics: BTreeMap::new(),
                guards_seen: HashSet::new(),
            };
            proposer.run();
        }
        value_uses
    }

    /// What each template of the chosen files reads, with its file.
    pub fn traces(&self, is_chosen: impl Fn(FileId) -> bool) -> impl Iterator<Item = (FileId, &Trace)> {
        let chosen = self.subjects.iter().filter(move |subject| is_chosen(subject.root.file));
        chosen.map(|subject| {
            (
                subject.root.file,
                subject.trace(self.projector(&self.viewpoints[subject.viewpoint])),
            )
        })
    }

    pub fn prove(&self, draft: &Draft, edited: &Edited) -> Vec<Fault> {
        let library = self.library.in_store(&edited.store);
        let memories: Vec<Memory> = self.viewpoints.iter().map(|_| Memory::default()).collect();
        let meant: HashMap<_, _> = draft.views.iter().map(|meant| (meant.document, meant)).collect();
        let shared_edits: Vec<&OwnedEdit> = draft.edits.iter().filter(|edit| self.is_shared(edit)).collect();
        let mut faults = Vec::new();
        for subject in &self.subjects {
            let before = self.projector(&self.viewpoints[subject.viewpoint]);
            let after = Projector {
                target: before.target,
                library: &library,
                values: before.values,
                actions: before.actions,
                memory: &memories[subject.viewpoint],
            };
            let prover = Prover {
                subject,
                before,
                after,
                draft,
                edited,
                meant: &meant,
                shared_edits: &shared_edits,
            };
            faults.extend(prover.faults());
        }
        faults
    }

    /// Whether an edit lies in a named template or in default values. A template's own text reaches no other.
    fn is_shared(&self, OwnedEdit { file, edit, .. }: &OwnedEdit) -> bool {
        let mut stacks = self.viewpoints.iter().filter_map(|viewpoint| viewpoint.values);
        stacks.any(|values| values.defaults == Some(*file))
            || self.library.is_definer(*file)
                && self
                    .library
                    .defines(*file)
                    .iter()
                    .any(|define| define.span.contains(&edit.span.start))
    }
}
