//! What a schema says, whether it comes from the tables or from a CustomResourceDefinition.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::releases::Releases;
use crate::catalog::version::Version;

type Text = Cow<'static, str>;

/// What a value must be.
#[derive(Debug, PartialEq, Eq)]
pub enum Form {
    Any,
    Boolean,
    Integer,
    Number,
    String,
    Base64,
    Time,
    IntOrString,
    /// A number, with a suffix such as `Mi` or without.
    Quantity,
    List(Box<Form>),
    /// A map whose keys are free.
    Map(Box<Form>),
    /// A structure of the tables, by its number. They refer to each other in circles.
    BuiltIn(usize),
    Custom(Box<Structure>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Field {
    pub name: Text,
    pub form: Form,
    pub releases: Releases,
    pub is_required: bool,
    /// For a list that a strategic merge patch merges: the keys that tell its items apart, the merge key first. A
    /// merged list of scalars has none.
    pub merge_keys: Option<Vec<&'static str>>,
    /// The strings that it, or each of its items, may be. Empty if any will do.
    pub values: Vec<Text>,
}

impl Field {
    /// One that every release has, and about which nothing else is said.
    pub fn new(name: impl Into<Text>, form: Form) -> Self {
        Self {
            name: name.into(),
            form,
            releases: Releases::ALL,
            is_required: false,
            merge_keys: None,
            values: Vec::new(),
        }
    }
}

/// What a release knows of a key.
#[derive(Clone, Copy, Debug)]
pub enum Presence<'s> {
    Known(&'s Field),
    /// This release was the first without it.
    Dropped(Version),
    /// This release is the first with it.
    Later(Version),
    Unknown,
}

/// A map whose keys are fixed.
#[derive(Debug, PartialEq, Eq)]
pub struct Structure {
    /// A field that changed stands once for each run of releases, the oldest first.
    fields: Vec<Field>,
    first_by_name: HashMap<Text, usize>,
    required: Vec<usize>,
    releases: Releases,
    /// A server keeps the keys that it does not know.
    pub keeps_unknown: bool,
}

impl Structure {
    /// Fields of one name must stand together, the oldest first.
    pub fn new(fields: Vec<Field>) -> Self {
        let mut first_by_name = HashMap::with_capacity(fields.len());
        for (index, field) in fields.iter().enumerate() {
            first_by_name.entry(field.name.clone()).or_insert(index);
        }
        let runs = fields.iter().map(|field| field.releases);
        Self {
            first_by_name,
            required: (0..fields.len()).filter(|index| fields[*index].is_required).collect(),
            releases: runs.reduce(Releases::spanning).unwrap_or(Releases::ALL),
            keeps_unknown: false,
            fields,
        }
    }

    /// A structure that `release` does not have, as those of a removed version, answers as the nearest one had it.
    pub fn presence(&self, name: &str, release: Version) -> Presence<'_> {
        let Some(&first) = self.first_by_name.get(name) else {
            return Presence::Unknown;
        };
        let release = self.releases.nearest(release);
        if self.fields[first].releases.contains(release) {
            return Presence::Known(&self.fields[first]);
        }
        let mut presence = Presence::Later(self.fields[first].releases.first);
        for field in &self.fields[first..] {
            if release < field.releases.first || field.name != name {
                break;
            }
            match field.releases.last {
                Some(last) if last < release => presence = Presence::Dropped(last.next()),
                _ => return Presence::Known(field),
            }
        }
        presence
    }

    pub fn field(&self, name: &str, release: Version) -> Option<&Field> {
        match self.presence(name, release) {
            Presence::Known(field) => Some(field),
            _ => None,
        }
    }

    pub fn fields(&self, release: Version) -> impl Iterator<Item = &Field> {
        let release = self.releases.nearest(release);
        self.fields.iter().filter(move |field| field.releases.contains(release))
    }

    pub fn required_fields(&self, release: Version) -> impl Iterator<Item = &Field> {
        let release = self.releases.nearest(release);
        let required = self.required.iter().map(|index| &self.fields[*index]);
        required.filter(move |field| field.releases.contains(release))
    }
}
