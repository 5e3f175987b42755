//! A text that stands by itself, in whichever dialect.

use super::dialect::{Dialect, Syntax};
use super::script;
use super::stream::{self, Documents};
use crate::diagnostic::{FileId, Reason};
use crate::rules::Scope;
use crate::units::document::OpenDocument;
use crate::units::draft::{Draft, Fault};
use crate::units::edited::Edited;
use crate::units::profile::{Environment, Profile};
use crate::units::reviewer::Reviewer;
use crate::units::store::Store;
use crate::units::template::{Language, Templates};

const SOPS: &str = "The file is encrypted with SOPS, and any edit would break its signature: decrypt it, fix it, and encrypt it again.";
const OTHER_LANGUAGE: &str = "kubelift does not edit this template language.";

/// Why a file must not be edited, if its text shows a reason.
pub fn why_frozen(text: &str) -> Option<&'static str> {
    let has = |needle: &str| memchr::memmem::find(text.as_bytes(), needle.as_bytes()).is_some();
    if has("ENC[AES256_GCM,") && has("sops") {
        return Some(SOPS);
    }
    let is_ytt = has("#@") && (has("#@ ") || has("#@overlay") || has("#@data/"));
    is_ytt.then_some(OTHER_LANGUAGE)
}

enum Body<'t> {
    Yaml,
    Script,
    Template(Box<Templates<'t>>),
}

pub struct TextModel<'t> {
    store: &'t Store,
    file: FileId,
    body: Body<'t>,
    /// Why no fix can be made in it.
    frozen: Option<&'static str>,
}

/// Documents under a further limit.
struct Limited<'l, 't> {
    inner: &'l mut dyn Documents<'t>,
    frozen: Option<&'static str>,
}

impl<'t> Documents<'t> for Limited<'_, 't> {
    fn scope(&self, start: usize) -> Scope {
        let mut scope = self.inner.scope(start);
        scope.limit = scope.limit.max(self.frozen.map(Reason::manual));
        scope
    }

    fn insists_on(&self, start: usize) -> bool {
        self.inner.insists_on(start)
    }

    fn reviewed(&mut self, document: OpenDocument<'t>) -> Option<OpenDocument<'t>> {
        self.inner.reviewed(document)
    }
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
            |language| Body::Template(Box::new(Templates::alone(environment, profile, store, file, language)));
        let mut frozen = why_frozen(store[file].as_str());
        let body = match Dialect::of(syntax, &store[file], &profile.prefilter) {
            Dialect::Yaml => Body::Yaml,
            Dialect::Script => Body::Script,
            Dialect::GoTemplate => template(Language::Go),
            Dialect::Substituted => template(Language::Foreign),
            Dialect::OtherTemplate => {
                frozen = Some(OTHER_LANGUAGE);
                template(Language::Foreign)
            }
        };
        Self {
            store,
            file,
            body,
            frozen,
        }
    }

    /// For a text that has been rendered, so that nothing in it is a template or a reason to leave it.
    pub fn rendered(store: &'t Store, file: FileId) -> Self {
        Self {
            store,
            file,
            body: Body::Yaml,
            frozen: None,
        }
    }

    pub fn file(&self) -> FileId {
        self.file
    }

    pub fn propose(&self, reviewer: &Reviewer, documents: &mut dyn Documents<'t>, draft: &mut Draft) {
        let mut documents = Limited {
            inner: documents,
            frozen: self.frozen,
        };
        let text = &self.store[self.file];
        match &self.body {
            Body::Yaml => stream::propose(reviewer, self.file, text, &mut documents, draft),
            Body::Script => script::propose(reviewer, self.file, text.as_str(), &documents.scope(0), draft),
            Body::Template(templates) => {
                templates.propose(&|_| *reviewer, &|_| documents.scope(0), draft);
            }
        }
    }

    /// What there is to prove beyond the draft's YAML documents.
    pub fn prove(&self, draft: &Draft, edited: &Edited) -> Vec<Fault> {
        if edited.store.shares(self.store, self.file) {
            return Vec::new();
        }
        match &self.body {
            Body::Yaml => Vec::new(),
            Body::Script => {
                let before = self.store[self.file].as_str();
                Vec::from_iter(script::prove(
                    self.file,
                    before,
                    edited.store[self.file].as_str(),
                    draft,
                ))
            }
            Body::Template(templates) => templates.prove(draft, edited),
        }
    }
}
