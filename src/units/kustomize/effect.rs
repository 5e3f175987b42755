//! What replacements, variables and field specs do to the fields that they name.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::kinds::keeps_name;

/// Stands for text that a build writes and kubelift does not know. No name or label can hold it.
pub const UNKNOWN: &str = "<unknown>";

/// A path can make a map for each of its keys, so a longer one could nest without bound.
const MAX_PATH: usize = 512;

/// What is done where a path leads nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    Create,
    Skip,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// It only names objects.
    None,
    Reads(Reading),
    Replaces(Replacement),
    Writes(FieldSpec),
}

impl Effect {
    pub fn substitutes(&self) -> bool {
        matches!(self, Self::Writes(spec) if spec.write == Write::Substitute)
    }
}

/// One of the pieces of a string that a delimiter parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub delimiter: String,
    pub index: i64,
}

/// The source of a replacement or of a variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// With dots between its keys.
    pub path: String,
    pub piece: Option<Piece>,
}

/// One target of a replacement.
#[derive(Clone, Debug, PartialEq)]
pub struct Replacement {
    /// With dots between their keys.
    pub paths: Vec<String>,
    pub missing: Missing,
    pub piece: Option<Piece>,
    /// `None` if it writes what the source before it has read.
    pub literal: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldSpec {
    /// With slashes between its keys. It passes through lists.
    pub path: String,
    pub missing: Missing,
    pub write: Write,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair {
    pub key: String,
    pub value: String,
}

/// What a transformer does at the end of a field spec's path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Write {
    /// Labels or annotations.
    Pairs(Vec<Pair>),
    Wrap {
        prefix: String,
        suffix: String,
    },
    Set(String),
    SetIfEmpty(String),
    /// It changes strings in a way that depends on other objects, as to follow their names.
    Alter,
    /// It fills in `$(VARIABLES)`.
    Substitute,
    /// Nothing that a fix changes too.
    Nothing,
}

pub fn text_of(scalar: &Value) -> String {
    match scalar {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// An object as a schema should see it: the mark of an unknown text fits no pattern for names, though the text will.
pub fn with_plain_texts(object: &Value) -> Cow<'_, Value> {
    fn has_mark(value: &Value) -> bool {
        match value {
            Value::String(text) => text.contains(UNKNOWN),
            Value::Array(items) => items.iter().any(has_mark),
            Value::Object(map) => map.values().any(has_mark),
            _ => false,
        }
    }
    let plain = || serde_json::from_str(&object.to_string().replace(UNKNOWN, "unknown")).ok();
    has_mark(object)
        .then(plain)
        .flatten()
        .map_or(Cow::Borrowed(object), Cow::Owned)
}

fn is_collection(value: &Value) -> bool {
    value.is_object() || value.is_array()
}

/// The keys of `a.b\.c.[d.e].[name=f].0` and of `a[0].b`.
fn dotted_keys(path: &str) -> Vec<String> {
    let mut keys = vec![String::new()];
    let mut is_in_brackets = false;
    let mut characters = path.chars().take(MAX_PATH).peekable();
    while let Some(character) = characters.next() {
        match character {
            '.' | '[' if !is_in_brackets => {
                is_in_brackets = character == '[';
                keys.push(String::new());
            }
            ']' if is_in_brackets => is_in_brackets = false,
            _ => {
                let escaped = characters.next_if(|next| character == '\\' && *next == '.');
                if let Some(key) = keys.last_mut() {
                    key.push(escaped.unwrap_or(character));
                }
            }
        }
    }
    keys.retain(|key| !key.is_empty());
    keys
}

fn picks_item(key: &str, index: usize, item: &Value) -> bool {
    match key.split_once('=') {
        Some(("", wanted)) => text_of(item) == wanted,
        Some((field, wanted)) => text_of(&item[field]) == wanted,
        None => key == "*" || key.parse() == Ok(index),
    }
}

impl Reading {
    /// Null if the object has no such field.
    pub fn value_in(&self, object: &Value) -> Value {
        let mut node = object;
        for key in dotted_keys(&self.path) {
            node = match node {
                Value::Array(items) => {
                    let picked = items
                        .iter()
                        .enumerate()
                        .find(|(index, item)| picks_item(&key, *index, item));
                    picked.map_or(&Value::Null, |(_, item)| item)
                }
                _ => &node[key],
            };
        }
        let (Some(Piece { delimiter, index }), Some(text)) = (&self.piece, node.as_str()) else {
            return node.clone();
        };
        if text.contains(UNKNOWN) {
            return UNKNOWN.into();
        }
        let index = usize::try_from(*index).ok();
        index.and_then(|index| text.split(delimiter).nth(index)).into()
    }
}

/// How a replacement went at one path. Of several places, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Replaced {
    Unfound,
    Done,
    /// It puts a map or a list there, of which nothing is known.
    Unknown,
}

impl Replacement {
    pub fn write(&self, object: &mut Value, path: &str, value: &Value) -> Replaced {
        self.write_below(object, &dotted_keys(path), value)
    }

    pub fn may_rename(&self) -> bool {
        let names = ["apiVersion", "kind", "metadata", "metadata.name", "metadata.namespace"];
        self.paths
            .iter()
            .any(|path| names.contains(&dotted_keys(path).join(".").as_str()))
    }

    fn write_below(&self, node: &mut Value, keys: &[String], value: &Value) -> Replaced {
        let Some((key, rest)) = keys.split_first() else {
            return self.overwrite(node, value);
        };
        let creates = self.missing == Missing::Create;
        if node.is_null() && creates {
            let is_item = key.contains('=') || key == "*" || key.parse::<usize>().is_ok();
            *node = if is_item { json!([]) } else { json!({}) };
        }
        match node {
            Value::Object(map) if creates || map.contains_key(key) => {
                self.write_below(map.entry(key).or_insert(Value::Null), rest, value)
            }
            Value::Array(items) => {
                if creates
                    && !items
                        .iter()
                        .enumerate()
                        .any(|(index, item)| picks_item(key, index, item))
                {
                    match key.split_once('=') {
                        Some(("", wanted)) => items.push(wanted.into()),
                        Some((field, wanted)) => items.push(json!({ field: wanted })),
                        None if key.parse() == Ok(items.len()) => items.push(Value::Null),
                        None => {}
                    }
                }
                let picked = items
                    .iter_mut()
                    .enumerate()
                    .filter(|(index, item)| picks_item(key, *index, item));
                let outcomes = picked.map(|(_, item)| self.write_below(item, rest, value));
                outcomes.max().unwrap_or(Replaced::Unfound)
            }
            // The path goes on in the YAML or the JSON that the string holds.
            Value::String(text) => {
                text.push_str(UNKNOWN);
                Replaced::Done
            }
            _ => Replaced::Unfound,
        }
    }

    /// A scalar keeps its type.
    fn overwrite(&self, field: &mut Value, value: &Value) -> Replaced {
        if is_collection(field) && value == UNKNOWN {
            return Replaced::Unknown;
        }
        let text = match &self.piece {
            Some(piece) => piece.put(&text_of(field), &text_of(value)),
            None if is_collection(field) || field.is_null() => {
                *field = value.clone();
                return Replaced::Done;
            }
            None => text_of(value),
        };
        if field.is_string() || field.is_null() {
            *field = text.into();
        } else if let Ok(parsed @ (Value::Number(_) | Value::Bool(_))) = serde_json::from_str(&text) {
            *field = parsed;
        }
        Replaced::Done
    }
}

impl Piece {
    fn put(&self, whole: &str, piece: &str) -> String {
        let mut pieces: Vec<&str> = whole.split(&self.delimiter).collect();
        match usize::try_from(self.index) {
            Ok(index) if index < pieces.len() => pieces[index] = piece,
            Ok(_) => pieces.push(piece),
            Err(_) => pieces.insert(0, piece),
        }
        let joined = pieces.join(&self.delimiter);
        // Replacements that feed each other double a text each time.
        if joined.len() > MAX_PATH {
            UNKNOWN.to_owned()
        } else {
            joined
        }
    }
}

impl FieldSpec {
    pub fn apply(&self, object: &mut Value) {
        if matches!(self.write, Write::Wrap { .. }) && object["kind"].as_str().is_some_and(keeps_name) {
            return;
        }
        let path: String = self.path.replace("\\/", "\0").chars().take(MAX_PATH).collect();
        let keys = path.split('/').filter(|key| !key.is_empty());
        let keys: Vec<String> = keys.map(|key| key.replace('\0', "/")).collect();
        each_field(object, &keys, self.missing, &mut |field| self.write.apply(field));
    }

    pub fn makes_selector(&self) -> bool {
        self.path == "spec/selector/matchLabels" && self.missing == Missing::Create
    }

    pub fn may_rename(&self) -> bool {
        matches!(self.path.as_str(), "metadata/name" | "metadata/namespace")
    }
}

/// Visits the fields at a field spec's path. A key that ends in `[]` holds a list, and `*` stands for any key.
pub fn each_field(node: &mut Value, keys: &[impl AsRef<str>], missing: Missing, visit: &mut impl FnMut(&mut Value)) {
    if let Value::Array(items) = node {
        for item in items {
            each_field(item, keys, missing, visit);
        }
        return;
    }
    let Some((key, rest)) = keys.split_first() else {
        return visit(node);
    };
    if missing == Missing::Create && node.is_null() {
        *node = json!({});
    }
    let Value::Object(map) = node else {
        return;
    };
    let (key, list_key) = (key.as_ref(), key.as_ref().strip_suffix("[]"));
    if key == "*" {
        for inner in map.values_mut() {
            each_field(inner, rest, missing, visit);
        }
    } else if missing == Missing::Create && list_key.is_none() {
        each_field(map.entry(key).or_insert(Value::Null), rest, missing, visit);
    } else if let Some(inner) = map.get_mut(list_key.unwrap_or(key)).filter(|inner| !inner.is_null()) {
        each_field(inner, rest, missing, visit);
    }
}

impl Pair {
    pub fn add_to(&self, field: &mut Value) {
        if field.is_null() {
            *field = json!({});
        }
        if let Value::Object(map) = field {
            map.insert(self.key.clone(), self.value.as_str().into());
        }
    }
}

impl Write {
    fn apply(&self, field: &mut Value) {
        match (self, field) {
            (Self::Pairs(pairs), field) => pairs.iter().for_each(|pair| pair.add_to(field)),
            (Self::Wrap { prefix, suffix }, field) => *field = format!("{prefix}{}{suffix}", text_of(field)).into(),
            (Self::Set(text), field) => *field = text.as_str().into(),
            (Self::SetIfEmpty(text), field) if text_of(field).is_empty() => *field = text.as_str().into(),
            (Self::Alter | Self::Substitute, Value::Object(map)) => {
                for inner in map.values_mut().filter(|inner| inner.is_string()) {
                    self.apply(inner);
                }
            }
            (Self::Alter, Value::String(text)) => text.push_str(UNKNOWN),
            (Self::Substitute, Value::String(text)) if text.contains("$(") => text.push_str(UNKNOWN),
            _ => {}
        }
    }
}
