//! A file that changes by itself.

use super::profile::{Environment, Profile};
use super::source::Source;
use super::store::Store;
use super::text::{Syntax, TextModel, TextUnit};
use super::unit::{OpenUnit, Unit};
use super::whole_file::file_reviewer;
use crate::diagnostic::{FileId, Objections};
use crate::rules::Scope;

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
            scope: source.scope(),
        }
    }
}

impl OpenUnit for PlainFile<'_> {
    fn open<'u>(&'u self, store: &'u Store) -> Box<dyn Unit + 'u> {
        let syntax = Syntax::of(self.name, store[FileId::ONLY].as_str());
        let model = TextModel::new(self.environment, self.profile, store, FileId::ONLY, syntax).named(self.name);
        Box::new(TextUnit {
            reviewer: file_reviewer(self.environment, self.profile, store, FileId::ONLY, Objections::none()),
            scope: self.scope.clone(),
            model,
        })
    }
}
