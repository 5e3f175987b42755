//! A text that stands by itself, in whichever dialect.

use super::dialect::Dialect;
use super::script;
use super::stream::{self, Documents};
use crate::diagnostic::{FileId, Reason};
use crate::syntax::language::Syntax;
use crate::units::draft::{Draft, Fault};
use crate::units::edited::Edited;
use crate::units::frozen::OTHER_LANGUAGE;
use crate::units::profile::{Environment, Profile};
use crate::units::reviewer::Reviewer;
use crate::units::store::Store;
use crate::units::template::{Language, Templates};

enum Reading<'t> {
    Yaml,
    Script,
    Template(Box<Templates<'t>>),
}

pub struct TextModel<'t> {
    store: &'t Store,
    file: FileId,
    reading: Reading<'t>,
    /// The best that any fix in a template can be.
    template_limit: Option<Reason>,
}

impl<'t> TextModel<'t> {
    pub fn new(
        environment: Environment<'t>,
        profile: &'t Profile,
        store: &'t Store,
        file: FileId,
        syntax: Syntax,
    ) -> Self {
        let template =
            |language| Reading::Template(Box::new(Templates::alone(environment, profile, store, file, language)));
        let mut template_limit = None;
        let reading = match Dialect::of(syntax, &store[file], &profile.prefilter) {
            Dialect::Yaml => Reading::Yaml,
            Dialect::Script => Reading::Script,
            Dialect::GoTemplate => template(Language::Go),
            Dialect::Substituted => template(Language::Foreign),
            Dialect::OtherTemplate => {
                template_limit = Some(Reason::manual(OTHER_LANGUAGE));
                template(Language::Foreign)
            }
        };
        Self {
            store,
            file,
            reading,
            template_limit,
        }
    }

    /// For a text that has been rendered, so that nothing in it is a template.
    pub fn rendered(store: &'t Store, file: FileId) -> Self {
        Self {
            store,
            file,
            reading: Reading::Yaml,
            template_limit: None,
        }
    }

    pub fn file(&self) -> FileId {
        self.file
    }

    pub fn propose(&self, reviewer: &Reviewer, documents: &mut dyn Documents<'t>, draft: &mut Draft) {
        let text = &self.store[self.file];
        match &self.reading {
            Reading::Yaml => stream::propose(reviewer, self.file, text, documents, draft),
            Reading::Script => script::propose(reviewer, self.file, text.as_str(), &documents.scope(0), draft),
            Reading::Template(templates) => {
                let mut scope = documents.scope(0);
                scope.restrict(self.template_limit.clone());
                templates.propose(&|_| *reviewer, &|_| scope.clone(), draft);
            }
        }
    }

    /// What there is to prove beyond the draft's YAML documents.
    pub fn prove(&self, draft: &Draft, edited: &Edited) -> Vec<Fault> {
        if edited.store.shares(self.store, self.file) {
            return Vec::new();
        }
        match &self.reading {
            Reading::Yaml => Vec::new(),
            Reading::Script => script::prove(
                self.file,
                self.store[self.file].as_str(),
                edited.store[self.file].as_str(),
                draft,
            ),
            Reading::Template(templates) => templates.prove(draft, edited),
        }
    }
}
