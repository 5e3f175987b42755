//! A file that changes by itself.

use super::document::prove_documents;
use super::draft::{Draft, Fault};
use super::edited::Edited;
use super::embedded::file_reviewer;
use super::profile::{Environment, Profile};
use super::source::Source;
use super::store::Store;
use super::text::{Syntax, TextModel};
use super::unit::{OpenUnit, Unit};
use crate::diagnostic::{FileId, Objections, Reason};
use crate::rules::{self, Scope};

pub struct PlainFile<'p> {
    pub environment: Environment<'p>,
    pub profile: &'p Profile,
    /// Its ending says what it holds, unless it has none that kubelift knows.
    pub name: &'p str,
    pub scope: Scope,
}

impl<'p> PlainFile<'p> {
    pub fn of(environment: Environment<'p>, source: &'p Source) -> Self {
        Self {
            environment,
            profile: &source.profile,
            name: source.name(),
            scope: Scope {
                holds_static_pods: rules::is_static_pod_path(&source.path.to_string_lossy()),
                limit: source.frozen.map(Reason::manual),
                ..Scope::default()
            },
        }
    }
}

impl OpenUnit for PlainFile<'_> {
    fn open<'u>(&'u self, store: &'u Store) -> Box<dyn Unit + 'u> {
        let syntax = Syntax::of(self.name, store[FileId::ONLY].as_str());
        let model = TextModel::new(self.environment, self.profile, store, FileId::ONLY, syntax);
        Box::new(Plain {
            file: self,
            store,
            model,
        })
    }
}

struct Plain<'p> {
    file: &'p PlainFile<'p>,
    store: &'p Store,
    model: TextModel<'p>,
}

impl Unit for Plain<'_> {
    fn propose(&self, objections: &Objections) -> Draft {
        let reviewer = file_reviewer(
            self.file.environment,
            self.file.profile,
            self.store,
            FileId::ONLY,
            objections,
        );
        let mut draft = Draft::default();
        self.model.propose(&reviewer, &mut self.file.scope.clone(), &mut draft);
        draft
    }

    fn prove(&self, draft: &Draft, edited: &Edited) -> Vec<Fault> {
        let mut faults = prove_documents(self.store, draft, edited);
        faults.extend(self.model.prove(draft, edited));
        faults
    }
}
