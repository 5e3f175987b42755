//! What an expression gives, and what that depends on.

use std::borrow::Cow;
use std::rc::Rc;

use super::rendered::Rendered;
use crate::rules::Stability;
use crate::syntax::stand_in::{HOLE, placeholder_number};
use crate::syntax::text;

/// Something below the top-level `.`, such as `.Values.image`. An empty key stands for a list item.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(Rc<str>);

impl Path {
    /// Stands in front of each key. A key that `index` names may hold a dot.
    const SEPARATOR: &str = "\u{1F}";

    pub fn child(&self, key: &str) -> Self {
        Self([&self.0, Self::SEPARATOR, key].concat().into())
    }

    /// `fields` is written as in a template: `.image.tag`.
    pub fn descendant(&self, fields: &str) -> Self {
        let mut path = String::with_capacity(self.0.len() + fields.len());
        path.push_str(&self.0);
        path.extend(
            fields
                .chars()
                .map(|character| if character == '.' { '\u{1F}' } else { character }),
        );
        Self(path.into())
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        text::split_short(&self.0, 0x1F).skip(1)
    }

    /// Its keys below `.Values`, if it leads there.
    pub fn in_values(&self) -> Option<Vec<String>> {
        let mut keys = self.keys();
        (keys.next()? == "Values").then(|| keys.map(str::to_owned).collect())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Debug)]
pub enum Data {
    Unknown,
    Nil,
    Bool(bool),
    Number(f64),
    Text(Rc<Rendered>),
    List(Rc<[Value]>),
    Dict(Rc<[Entry]>),
    /// A map of the values, of which no more is needed than this.
    Map {
        is_empty: bool,
    },
    /// It has not been looked up yet.
    Path(Path),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dependence {
    /// A user can change it.
    pub on_values: bool,
    pub on_cluster: bool,
    pub stability: Stability,
    /// A variable that it reads was assigned in one of several arms that were all walked.
    pub on_arms: bool,
}

impl Dependence {
    const NOTHING: Self = Self {
        on_values: false,
        on_cluster: false,
        stability: Stability::Stable,
        on_arms: false,
    };
    pub const VALUES: Self = Self {
        on_values: true,
        ..Self::NOTHING
    };
    pub const CLUSTER: Self = Self {
        on_cluster: true,
        ..Self::NOTHING
    };
    pub const UNSEEN: Self = Self {
        stability: Stability::Unknown,
        ..Self::NOTHING
    };
    pub const ARMS: Self = Self {
        on_arms: true,
        ..Self::NOTHING
    };

    pub fn and(self, other: Self) -> Self {
        Self {
            on_values: self.on_values || other.on_values,
            on_cluster: self.on_cluster || other.on_cluster,
            stability: self.stability.max(other.stability),
            on_arms: self.on_arms || other.on_arms,
        }
    }

    pub fn add_stability(&mut self, stability: Stability) {
        self.stability = self.stability.max(stability);
    }

    pub fn of_all(values: &[Value]) -> Self {
        values.iter().fold(Self::NOTHING, |all, value| all.and(value.depends))
    }

    /// Whether the default values are only a guess at it. Where a chart lets values override what the cluster
    /// says, they are taken: whoever overrides that answers for it.
    pub fn is_open(self) -> bool {
        self.on_values && !self.on_cluster
    }
}

#[derive(Clone, Debug)]
pub struct Value {
    pub data: Data,
    pub depends: Dependence,
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self {
            data,
            depends: Dependence::NOTHING,
        }
    }
}

impl Data {
    pub fn text(text: &str) -> Self {
        Self::Text(Rc::new(Rendered::made(text)))
    }

    pub fn depending(self, depends: Dependence) -> Value {
        Value { data: self, depends }
    }

    /// The text that printing it gives.
    pub fn printed(&self) -> Option<Rc<Rendered>> {
        match self {
            Self::Text(text) => Some(text.clone()),
            _ => Some(Rc::new(Rendered::made(&self.known()?))),
        }
    }

    /// Its text, if all of it is known.
    pub fn known(&self) -> Option<Cow<'_, str>> {
        let stands_in = |character| placeholder_number(character).is_some() || character == HOLE;
        match self {
            Self::Text(text) if text.text.is_ascii() || !text.text.contains(stands_in) => {
                Some(text.text.as_str().into())
            }
            Self::Bool(flag) => Some(flag.to_string().into()),
            Self::Number(number) => Some(number.to_string().into()),
            _ => None,
        }
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Unknown | Self::Path(_) => None,
            Self::Nil => Some(false),
            Self::Bool(flag) => Some(*flag),
            Self::Number(number) => Some(*number != 0.0),
            Self::Text(_) => self.known().map(|text| !text.is_empty()),
            Self::List(items) => Some(!items.is_empty()),
            Self::Dict(entries) => Some(!entries.is_empty()),
            Self::Map { is_empty } => Some(!is_empty),
        }
    }
}

impl Value {
    /// Its truth, if no value that a user sets could change it.
    pub fn settled(&self) -> Option<bool> {
        if self.depends.is_open() {
            None
        } else {
            self.data.truth()
        }
    }

    pub fn field(&self, key: &str) -> Self {
        match &self.data {
            Data::Path(path) => Data::Path(path.child(key)).depending(self.depends),
            Data::Dict(entries) => match entries.iter().rfind(|entry| entry.key == key) {
                Some(entry) => entry.value.clone(),
                None => Data::Nil.into(),
            },
            _ => Data::Unknown.depending(self.depends),
        }
    }

    /// `fields` is written as in a template: `.image.tag`.
    pub fn fields(self, fields: &str) -> Self {
        if let Data::Path(path) = &self.data {
            return Data::Path(path.descendant(fields)).depending(self.depends);
        }
        fields.split('.').skip(1).fold(self, |value, key| value.field(key))
    }
}
